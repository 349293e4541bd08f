import * as vscode from 'vscode';
import { callsOnUser } from '../sprint/board';
import { plural } from '../sprint/text';
import type { Folders } from './folders';

/** A webview can have a badge only once it has been opened, so this one belongs to a tree that is never shown. */
export function showBadge(folders: Folders): vscode.Disposable {
  const view = vscode.window.createTreeView<vscode.TreeItem>('ralphSprint.badge', {
    treeDataProvider: { getChildren: () => [], getTreeItem: (item) => item },
  });
  const update = () => {
    const board = folders.current?.state.board;
    const value = board ? callsOnUser(board) : 0;
    view.badge = value === 0 ? undefined : { value, tooltip: `${plural(value, 'story needs', 'stories need')} you` };
  };
  return vscode.Disposable.from(view, folders.onDidChange(update));
}
