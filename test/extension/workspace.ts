import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { copyExample } from '../example/copy.mjs';

export const folder = vscode.workspace.workspaceFolders![0]!;

export function uriOf(file: string): vscode.Uri {
  return vscode.Uri.joinPath(folder.uri, file);
}

/** The window has one workspace for the whole suite: the example, with its rehearsal. */
export async function openExample(): Promise<vscode.Extension<unknown>> {
  if (!existsSync(uriOf('.ralph').fsPath)) copyExample(folder.uri.fsPath, { fast: true });
  const extension = vscode.extensions.getExtension('ralph-sprint.ralph-sprint')!;
  await extension.activate();
  return extension;
}

/** Our diagnostics, each with its file. */
export function problems(): (vscode.Diagnostic & { uri: vscode.Uri })[] {
  return vscode.languages
    .getDiagnostics()
    .flatMap(([uri, diagnostics]) => diagnostics.map((diagnostic) => ({ ...diagnostic, uri })))
    .filter(({ source }) => source?.startsWith('Ralph'));
}

/** Does something that starts a `ralph` task, and gives that task and its exit code. */
export async function taskOf(start: () => Thenable<unknown>): Promise<vscode.TaskProcessEndEvent> {
  let subscription: vscode.Disposable | undefined;
  const ended = new Promise<vscode.TaskProcessEndEvent>((resolve) => {
    subscription = vscode.tasks.onDidEndTaskProcess(resolve);
  });
  await start();
  return ended.finally(() => subscription?.dispose());
}
