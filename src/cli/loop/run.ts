import { setFlagsFromString } from 'node:v8';
import { askAboutApiKey } from '../../agent-run/api-key';
import { runSprint, type SprintRunOptions } from '../../features/loop/run-sprint';
import { readBoard } from '../../project/board/live-board';
import { EXIT, EXIT_BY_ENDING } from '../../protocol/exit-codes';
import { Cancelled } from '../../protocol/prompter';
import { askStartingPoint } from '../../runner/start/old-tip';
import { preview } from '../../runner/start/preview';
import type { RunScope } from '../../runner/start/start';
import { oneLine } from '../../sprint/text';
import { describeEnding } from '../../sprint/wording';
import { readRepoNames } from '../../store/config-file';
import { sprintReviewText } from '../planning/planning-text';
import { isTerminal, print, printProblem } from '../terminal/output';
import { OwnTerminal } from '../terminal/own-terminal';
import { canAsk, terminalPrompter } from '../terminal/prompter';
import { askAboutUnfinished, requireKeyboard } from '../terminal/session';
import { interruptSignal } from '../terminal/signals';
import { boardText } from './board-text';
import { LiveDisplay } from './live-display';

/** With free memory, V8 lets the garbage from heavy output grow to twice the size of everything else. */
const SMALL_HEAP = ['--semi-space-growth-factor=1', '--heap-growing-percent=30'];
/** When the run has grown by this much, V8 is told to optimize for memory. That makes each story slower. */
const FLOOD_BYTES = 25 * 1024 * 1024;

export type RunRequest = Omit<SprintRunOptions, 'signal' | 'onChange'>;

export async function run(workspace: string, request: RunRequest): Promise<number> {
  for (const flag of SMALL_HEAP) setFlagsFromString(flag);
  if (request.interactive === 'terminal') requireKeyboard();
  const signal = interruptSignal();
  try {
    if (canAsk()) await askAboutApiKey(workspace, terminalPrompter(signal), request);
    if (canAsk() && !request.fromOldTip) await askStartingPoint(workspace, terminalPrompter(signal));
  } catch (error) {
    // The run will meet any other problem again, and also shows it on the board.
    if (error instanceof Cancelled) return EXIT.stopped;
  }
  const ending = await (request.interactive === 'terminal' ? runWithUser : runAlone)(workspace, request, signal);

  if (ending.kind === 'busy') {
    const remedy = 'Follow it with "ralph-sprint status", or stop it with "ralph-sprint stop".';
    printProblem({ kind: 'busy', cause: 'Another run is using this workspace.', remedy });
    return EXIT.busy;
  }
  if (ending.kind === 'refused') {
    printProblem(ending.problem);
  } else {
    // A run that is stopped while the stories are unreadable has reported that, and must still exit as stopped.
    const board = await readBoard(workspace).catch(() => undefined);
    if (board) {
      const parts = [
        boardText(board, readRepoNames(workspace)),
        sprintReviewText(workspace, board),
        describeEnding({ ...board, ending }),
      ];
      print(`\n${parts.filter(Boolean).join('\n\n')}`);
    }
  }
  return EXIT_BY_ENDING[ending.kind];
}

function runAlone(workspace: string, request: RunRequest, signal: AbortSignal): ReturnType<typeof runSprint> {
  const display = isTerminal(process.stdout) ? new LiveDisplay(workspace) : undefined;
  const floodSize = process.memoryUsage.rss() + FLOOD_BYTES;
  let isSavingMemory = false;
  return runSprint(workspace, {
    ...request,
    signal,
    onChange: (live, line) => {
      if (!isSavingMemory && process.memoryUsage.rss() > floodSize) {
        isSavingMemory = true;
        setFlagsFromString('--optimize-for-size');
      }
      if (display) display.show(live, line);
      else if (line) print(line.text);
    },
  }).finally(() => display?.close());
}

async function runWithUser(workspace: string, request: RunRequest, signal: AbortSignal): ReturnType<typeof runSprint> {
  const terminal = new OwnTerminal(workspace, signal);
  for (;;) {
    const ending = await runSprint(workspace, { ...request, signal, onChange: (_, line) => terminal.show(line) });
    if (ending.kind === 'limit' || ending.kind === 'refused')
      terminal.alert('The run has ended. Exit the agent to see why.');
    await terminal.vacant;
    if (ending.kind !== 'needs-you' || !(await askAboutUnfinished(workspace, terminal.latest, signal))) return ending;
  }
}

export async function dryRun(workspace: string, scope: RunScope): Promise<number> {
  const { board, agent, order, firstPrompt } = await preview(workspace, scope);
  const prompt = await firstPrompt();
  if (prompt === undefined) {
    print(`No story can start.\n\n${boardText(board)}`);
    return EXIT.ok;
  }
  print(`${agent} would work on ${board.branch}, in this order:\n`);
  for (const [index, { id, title }] of order.entries())
    print(`${String(index + 1).padStart(3)}. ${id}  ${oneLine(title)}`);
  print(`\nThe first prompt (${Buffer.byteLength(prompt)} bytes):\n\n${prompt}`);
  return EXIT.ok;
}
