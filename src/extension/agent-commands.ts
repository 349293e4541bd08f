import * as vscode from 'vscode';
import { retryNow } from '../runner/decisions';
import { requireAgent } from '../runner/preflight';
import { Refusal } from '../sprint/problem';
import { readConfig } from '../store/config-file';
import type { Commands } from './commands';

export const agentCommands: Commands<'retryNow' | 'signIn'> = {
  retryNow: (folder) => retryNow(folder.path),

  signIn(folder) {
    const { name, signIn } = requireAgent(folder.path, readConfig(folder.path));
    if (!signIn) throw new Refusal({ cause: `${name} has no sign-in that we know.`, remedy: 'Run it in a terminal.' });
    const [shellPath, ...shellArgs] = signIn;
    vscode.window.createTerminal({ name: `Sign in to ${name}`, cwd: folder.path, shellPath, shellArgs }).show();
  },
};
