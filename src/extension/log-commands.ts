import { existsSync } from 'node:fs';
import type { Board } from '../sprint/board';
import { Refusal } from '../sprint/problem';
import { TRANSCRIPT_FILE } from '../store/paths';
import type { Commands } from './commands';
import { openPlace } from './documents';
import type { RunTasks } from './run-task';

export function logCommands(runs: RunTasks): Commands<'showLog'> {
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
  };
}

/** When the branch itself failed its set-up or its check, that is what the user is looking for. */
function logOfRun(board: Board | undefined): string {
  return (board?.ending?.kind === 'refused' ? board.ending.failure?.log : undefined) ?? TRANSCRIPT_FILE;
}
