import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import type { Board } from '../sprint/board';
import { Refusal } from '../sprint/problem';
import { listLogs, type AttemptLogs } from '../store/logs';
import { TRANSCRIPT_FILE } from '../store/paths';
import type { Commands } from './commands';
import { openPlace } from './documents';
import { askChoice, whichStory } from './questions';
import type { RunTasks } from './run-task';

export function logCommands(runs: RunTasks): Commands<'showLog' | 'showAttempts'> {
  return {
    async showLog(folder, id) {
      const { board } = folder.state;
      const card = board?.cards.find((other) => other.id === id);
      if (folder.runner && (!card || card.state === 'running')) {
        runs.reveal(folder);
        return;
      }
      const file = card ? (card.failure?.log ?? (card.logs && `${card.logs}/agent.log`)) : logOfRun(board);
      if (file === undefined || !existsSync(folder.uriOf(file).fsPath)) {
        throw new Refusal({ cause: `There is no log of ${id ?? 'a run'}.`, remedy: 'Start the loop to get one.' });
      }
      await openPlace(folder, { file });
    },

    async showAttempts(folder, id) {
      const title = 'Show Attempts';
      const card = await whichStory(folder, id, {
        title,
        among: ({ logs }) => logs !== undefined,
        none: 'No story has run.',
      });
      const attempts = listLogs(folder.path, folder.readBoard().branch, card.id).filter(
        ({ files }) => files.length > 0,
      );
      if (attempts.length === 0) {
        throw new Refusal({ cause: `There is no log of ${card.id}.`, remedy: 'Run the story to get one.' });
      }
      const file = await askChoice(
        { title: `${title}: ${card.id}`, placeHolder: 'The latest first' },
        attempts.reverse().flatMap(choicesOf),
      );
      await openPlace(folder, { file });
    },
  };
}

/** When the branch itself failed its set-up or its check, that is what the user is looking for. */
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
