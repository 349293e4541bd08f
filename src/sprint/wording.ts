// The sentences that the command and the editor share, so that one thing has one name everywhere.
import { countOf, progressOf, type Board, type Card, type State } from './board';
import type { Diagnostic } from './diagnostic';
import type { Failure, Need, Phase } from './events';
import { describeProblem } from './problem';
import { dollars, oneLine, plural, shorten } from './text';

export const STATE_NAMES: Record<State, string> = {
  'needs-you': 'Needs you',
  running: 'Running',
  ready: 'Ready',
  blocked: 'Blocked',
  done: 'Done',
  skipped: 'Skipped',
};

export const PHASE_NAMES: Record<Phase, string> = {
  setup: 'Setting up',
  agent: 'Building',
  commit: 'Committing',
  check: 'Checking',
};

export function describeNeed({ reason }: Need, { attempts }: Card): string {
  switch (reason) {
    case 'attempts':
      return `Failed ${plural(attempts, 'attempt')}`;
    case 'no-change':
      return 'The agent changed nothing';
    case 'question':
      return 'The agent has a question';
    case 'already-done':
      return 'The agent says this is already done';
    case 'conflict':
      return 'It conflicts with the branch';
    case 'checkout':
      return 'Landing would overwrite your edits';
  }
}

/** What became of the latest run, as the board stands now. */
export function describeEnding(board: Board): string | undefined {
  const { ending } = board;
  const { done, total } = progressOf(board);
  const stuck = countOf(board, 'needs-you');
  const tally = `${done} of ${plural(total, 'story', 'stories')} done`;
  switch (ending?.kind) {
    case undefined:
      return undefined;
    case 'finished':
    case 'needs-you':
      if (done === total) return `Sprint finished: ${tally}.`;
      return stuck > 0 ? `${tally}. ${plural(stuck, 'needs', 'need')} you.` : `${tally}.`;
    case 'paused':
      return `Paused with ${tally}.`;
    case 'stopped':
      return `Stopped with ${tally}.`;
    case 'crashed':
      return `The last run was cut off with ${tally}. Run again to go on.`;
    case 'limit':
      return `Reached the limit of ${ending.limit} with ${tally}. Run again to go on.`;
    case 'refused':
      return describeProblem(ending.problem);
  }
}

export function describeUsage({ costUsd, tokens }: { costUsd: number; tokens: number }): string[] {
  const compact = new Intl.NumberFormat('en', { notation: 'compact' });
  return [tokens > 0 && `${compact.format(tokens)} tokens`, costUsd > 0 && dollars(costUsd)].filter(
    (part) => part !== false,
  );
}

/** The one diagnostic of a failure whose output names no place in the code. */
export function logDiagnostic({ headline, output }: Failure, file: string): Diagnostic {
  const lastLine = oneLine(output.trimEnd().split('\n').at(-1) ?? '');
  return { file, line: 1, column: 1, severity: 'error', message: `${headline} ${shorten(lastLine, 200)}`.trim() };
}

/** A failure in a line, with its first finding. */
export function describeFailure(failure: Failure): string {
  const [first] = failure.diagnostics;
  if (!first) return logDiagnostic(failure, '').message;
  return `${failure.headline} ${first.file}:${first.line} ${shorten(oneLine(first.message), 200)}`;
}

/** How a line of text starts, so that it reads without colour. */
export const GLYPHS = {
  'needs-you': '!',
  running: '▶',
  ready: '○',
  blocked: '◌',
  done: '✓',
  skipped: '–',
  failed: '✗',
  quote: '│',
} as const;

/** "iteration 2 · 1/5 done" */
export function describeProgress(board: Board): string {
  const { done, total } = progressOf(board);
  return `${board.iterations > 0 ? `iteration ${board.iterations} · ` : ''}${done}/${total} done`;
}
