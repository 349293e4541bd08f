import * as vscode from 'vscode';
import type { Folders } from './folders';

/** The keys that `when` clauses in package.json use, so that menus offer only what can work now. */
export function publishContextKeys(folders: Folders): vscode.Disposable {
  const published = new Map<string, boolean>();
  const update = () => {
    const { current } = folders;
    const { board, isOnBranch } = current?.state ?? {};
    const keys = {
      hasSprint: current?.hasSprint ?? false,
      running: current?.isRunning ?? false,
      hasBranch: board?.baseline !== undefined,
      isOnBranch: isOnBranch ?? false,
      hasQuestion: board?.cards.some(({ need }) => need?.reason === 'question') ?? false,
      hasApproval: board?.cards.some(({ need }) => need?.reason === 'already-done') ?? false,
      hasManySprints: folders.all.filter((folder) => folder.hasSprint).length > 1,
    };
    for (const [key, value] of Object.entries(keys)) {
      if (published.get(key) !== value) void vscode.commands.executeCommand('setContext', `ralphSprint.${key}`, value);
      published.set(key, value);
    }
  };
  return folders.onDidChange(update);
}
