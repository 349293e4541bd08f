// Handles the board's requests for the Watcher's files, which are read on demand.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { UserError } from '../../sprint/problem';
import { readPicture } from '../../store/attempt-files';
import { WATCHER_FOLDER } from '../../store/paths';
import { findingFolder } from '../../store/watch-journal';
import type { SprintFolder } from '../workspace/sprint-folder';
import type { BoardHandlers } from './board-edits';

export function findingRequests(folder: SprintFolder): BoardHandlers<'evidence' | 'openEvidence' | 'openWatcherLog'> {
  const uriOf = (file: string) => {
    const uri = folder.uriOf(file);
    if (path.posix.normalize(file).startsWith(`${WATCHER_FOLDER}/`) && existsSync(uri.fsPath)) return uri;
    throw new UserError({
      kind: 'not-found',
      cause: t`The file no longer exists.`,
      remedy: t`It was in ${WATCHER_FOLDER}.`,
    });
  };
  return {
    evidence: ({ finding, name }) => readPicture(uriOf(`${findingFolder(finding)}/${name}`).fsPath),

    async openEvidence({ finding, name }) {
      await vscode.commands.executeCommand('vscode.open', uriOf(`${findingFolder(finding)}/${name}`));
    },

    async openWatcherLog({ log }) {
      await vscode.commands.executeCommand('vscode.open', uriOf(log));
    },
  };
}
