import * as vscode from 'vscode';
import { Refusal } from '../sprint/problem';

/** A workspace's own files name the programs that we run, and git too runs what a repository's settings name. */
export function requireTrust(): void {
  if (vscode.workspace.isTrusted) return;
  throw new Refusal({
    kind: 'untrusted',
    cause: 'Nothing runs in Restricted Mode.',
    remedy: 'Trust this workspace first.',
  });
}
