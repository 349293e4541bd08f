import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { withdrawTakeOver } from '../../features/interactive/actions';
import { shellWord } from '../../process/terminal-text';
import { hasRunner } from '../../project/ownership/link';
import { EXIT } from '../../protocol/exit-codes';
import type { Prompter } from '../../protocol/prompter';
import { toProblem, UserError } from '../../sprint/problem';
import { reservedAround } from '../../store/reserved-lanes';
import type { ActionAdapters } from '../adapter';
import { print, printProblem } from '../terminal/output';
import { OwnTerminal } from '../terminal/own-terminal';
import { openSessionHere, requireKeyboard } from '../terminal/session';
import { interruptSignal } from '../terminal/signals';

const POLL_MS = 100;

export const interactiveAdapters: ActionAdapters<'takeOver' | 'openLane'> = {
  async takeOver(run, { workspace, loop }, input) {
    const story = String(input.story);
    requireKeyboard();
    await run();
    const signal = interruptSignal();
    const terminal = new OwnTerminal(workspace, signal);
    if (await hasRunner(workspace)) print(`Waiting for the loop to release ${story}…`);
    while (await hasRunner(workspace)) {
      if (signal.aborted) {
        await withdrawTakeOver(workspace, story);
        return EXIT.stopped;
      }
      if (terminal.openIfWanted()) {
        await terminal.vacant;
        print(
          `Any new changes go through the gate. ${story} stays reserved for you until it lands. Use take-over, check-now or hand-back.`,
        );
        return EXIT.ok;
      }
      await sleep(POLL_MS);
    }
    await loop.resume({ stories: [story], interactive: true });
    return EXIT.ok;
  },

  /** Only the folder goes to standard output, so that a script can use it. */
  async openLane(run, { prompt }, input) {
    const progress: Prompter['progress'] = (title, work) =>
      prompt.progress(title, (_, signal) => work((step) => process.stderr.write(`${step}…\n`), signal));
    const folder = await run({ prompt: { ...prompt, progress } });
    const story = shellWord(String(input.story));
    process.stderr.write(`When you have fixed it: ralph-sprint check-now ${story}, or hand-back ${story}\n`);
    print(folder);
    return EXIT.ok;
  },
};

/** Runs a reserved lane's agent in an editor terminal. The terminal closes on exit, so a failure waits for Enter. */
export async function runReservedLaneAgent(): Promise<void> {
  const signal = interruptSignal();
  try {
    const reserved = reservedAround(process.cwd());
    if (!reserved)
      throw new UserError({
        kind: 'nothing-to-do',
        cause: 'This lane is not reserved.',
        remedy: 'Take over a story first.',
      });
    if ((await openSessionHere(reserved.workspace, reserved.lane, signal)) !== 'failed') return;
  } catch (error) {
    printProblem(toProblem(error));
  }
  print('\nPress Enter to close this terminal.');
  await once(process.stdin, 'data', { signal }).catch(() => undefined);
  process.stdin.destroy();
}
