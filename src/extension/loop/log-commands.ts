import { existsSync } from 'node:fs';
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { countOf, type Board, type Card } from '../../sprint/board';
import { UserError } from '../../sprint/problem';
import { listLogs, type AttemptLogs } from '../../store/logs';
import { TRANSCRIPT_FILE } from '../../store/paths';
import type { CommandHandlers } from '../commands/commands';
import { openPlace } from '../dialogs/documents';
import { askChoice, whichStory } from '../dialogs/questions';
import type { SprintFolder } from '../workspace/sprint-folder';
import type { RunTasks } from './run-task';

export function logCommands(runs: RunTasks): CommandHandlers<'showLog' | 'showAttempts'> {
  return {
    async showLog(folder, { story: id }) {
      const { board, lanes = 1 } = folder.state;
      const card = board?.cards.find((other) => other.id === id);
      // The run's terminal mixes the output of all stories, so with several lanes the story's own log is opened.
      const isShared = lanes > 1 || (board !== undefined && countOf(board, 'running') > 1);
      const own = isShared && card?.attempt ? latestLog(folder, card) : undefined;
      if (own !== undefined) return openPlace(folder, { file: own });
      if (folder.runner && (!card || card.state === 'running')) {
        runs.reveal(folder);
        return;
      }
      const file = card
        ? ((card.failure ?? card.unpublished?.failure)?.log ?? (card.logs && `${card.logs}/agent.log`))
        : logOfRun(board);
      if (file === undefined || !existsSync(folder.uriOf(file).fsPath)) {
        const isElsewhere = card && !card.logs && (card.holder ?? card.sharedMs) !== undefined;
        if (isElsewhere) {
          throw new UserError({
            kind: 'not-found',
            cause: t`There is no log of ${card.id} here.`,
            remedy: t`The log is on the machine that ran the story.`,
          });
        }
        const cause = id === undefined ? t`There is no log of a run.` : t`There is no log of ${id}.`;
        throw new UserError({ kind: 'not-found', cause, remedy: t`Start the loop to create a log.` });
      }
      await openPlace(folder, { file });
    },

    async showAttempts(folder, { story }) {
      const title = t`Show Attempts`;
      const card = await whichStory('showAttempts', folder, story);
      const attempts = listLogs(folder.path, folder.readBoard().branch, card.id).filter(
        ({ files }) => files.length > 0,
      );
      if (attempts.length === 0) {
        throw new UserError({
          kind: 'not-found',
          cause: t`There is no log of ${card.id}.`,
          remedy: t`Run the story to create a log.`,
        });
      }
      const file = await askChoice(
        { title: `${title}: ${card.id}`, placeHolder: t`Select a file to open. The latest attempt is first.` },
        attempts.reverse().flatMap(choicesOf),
      );
      await openPlace(folder, { file });
    },
  };
}

/** Returns the check's log while the story is being checked, and otherwise the agent's log. */
function latestLog(folder: SprintFolder, { logs, attempt }: Card): string | undefined {
  const names = logs === undefined ? [] : [...(attempt?.phase === 'check' ? ['check.log'] : []), 'agent.log'];
  return names.map((name) => `${logs ?? ''}/${name}`).find((file) => existsSync(folder.uriOf(file).fsPath));
}

/** Returns the log of the branch's failed set-up or check if that stopped the run, and otherwise the transcript. */
function logOfRun(board: Board | undefined): string {
  return (board?.ending?.kind === 'refused' ? board.ending.failure?.log : undefined) ?? TRANSCRIPT_FILE;
}

function choicesOf({ folder, files }: AttemptLogs) {
  const time = new Date(files[0]?.writtenAt ?? 0).toLocaleString(vscode.env.language);
  return [
    { value: folder, label: time, kind: vscode.QuickPickItemKind.Separator },
    ...files
      .filter(({ size }) => size > 0)
      .map(({ name, size }) => ({
        value: `${folder}/${name}`,
        label: name,
        description: `${Math.ceil(size / 1000)} KB`,
      })),
  ];
}
