import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { countNeedingUser } from '../../sprint/board';
import { describeInbox, inboxOf } from '../../sprint/watcher/view';
import type { Folders } from '../workspace/folders';

/** A webview can have a badge only once it has been opened, so this one belongs to a tree that is never shown. */
export function showBadge(folders: Folders): vscode.Disposable {
  const view = vscode.window.createTreeView<vscode.TreeItem>('ralphSprint.badge', {
    treeDataProvider: { getChildren: () => [], getTreeItem: (item) => item },
  });
  const update = () => {
    const { board, watcher } = folders.current?.state ?? {};
    const [stories, findings] = [board ? countNeedingUser(board) : 0, inboxOf(watcher).length];
    const needing = stories === 1 ? t`1 story needs you` : t`${stories} stories need you`;
    const calls = [stories > 0 && needing, describeInbox(watcher)];
    const value = stories + findings;
    view.badge = value === 0 ? undefined : { value, tooltip: calls.filter(Boolean).join('. ') };
  };
  return vscode.Disposable.from(view, folders.onDidChange(update));
}
