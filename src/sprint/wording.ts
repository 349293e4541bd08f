// The sentences that the command and the editor share, so that one thing has one name everywhere.
import { t } from '@vscode/l10n';
import { countNeedingUser, progressOf, type Board, type Card } from './board';
import { hasNoCode, testState } from './history/concerns';
import type { PastAttempt } from './history/history';
import type { BlockReason, Failure, Phase } from './journal/attempt-schemas';
import { deniedCommands } from './journal/denials';
import type { Diagnostic } from './journal/diagnostic';
import type { Wait } from './journal/events';
import type { GuardFinding } from './journal/guard-finding';
import type { Guidance } from './journal/guidance';
import { hasTerminal } from './journal/reservation';
import type { StoryState } from './journal/story-record';
import { describeProblem } from './problem';
import { dollars, duration, listed, oneLine, sentences, shorten } from './text';

export const STATE_NAMES: Record<StoryState, string> = {
  'needs-you': t`Needs you`,
  running: t`Running`,
  ready: t`Ready`,
  blocked: t`Blocked`,
  done: t`Done`,
  skipped: t`Skipped`,
};

export const PHASE_NAMES: Record<Phase, string> = {
  setup: t`Setting up`,
  agent: t`Building`,
  queue: t`Waiting to land`,
  commit: t`Committing`,
  check: t`Checking`,
  evidence: t`Checking its tests`,
  review: t`Reviewing`,
  'after-land': t`Publishing`,
};

export const ASKING = t`The agent asks for permission`;

export const RECHECK_DUE = t`it passed the check before, and the next run checks it again here`;

export const UNPUBLISHED = t`The story landed, but "afterLandScript" failed`;

/** Labels a name or a title with its repository, if it has one: "main (lib)". */
export function withRepo(name: string, repo: string | undefined): string {
  return repo ? `${name} (${repo})` : name;
}

/** Follows a message with a sentence that names its repository, if it has one. */
export function aboutRepo(message: string, repo: string | undefined): string {
  return repo ? `${message} ${t`The repository is ${repo}.`}` : message;
}

export function describeUnpublished({ id }: Card, failure: Failure): string {
  return t`${id} landed, but is not published. ${describeFailure(failure)}`;
}

/** Says what a blocked story waits for. `unpublished` lists the blockers that have landed but are not yet published. */
export function describeBlock({ blockedBy }: Card, unpublished: readonly string[]): string {
  const open = blockedBy.filter((id) => !unpublished.includes(id));
  if (unpublished.length === 0) return t`Waits for ${listed(open, 3)}`;
  return open.length === 0
    ? t`Waits for ${listed(unpublished, 3)} to be published`
    : t`Waits for ${listed(open, 3)}, and for ${listed(unpublished, 3)} to be published`;
}

/** Says in a word or two what a landed story's tests show. */
export function evidenceWords(card: Card): string[] {
  const state = testState(card);
  return [
    ...(state ? [state === 'tested' ? t`tested` : t`not tested`] : []),
    ...(hasNoCode(card) ? [t`no code`] : []),
    ...(card.landed?.evidence?.changedTests.length ? [t`changes tests`] : []),
  ];
}

export function nameAttempt({ number, part }: Pick<PastAttempt, 'number' | 'part'>): string {
  return part > 1 ? t`Attempt ${number}, part ${part}` : t`Attempt ${number}`;
}

export function describeLanes(lanes: number): string {
  return lanes === 1 ? t`One story runs at a time.` : t`Up to ${lanes} agents work at once.`;
}

export function describeNeed(need: BlockReason, card: Card): string {
  switch (need.reason) {
    case 'attempts':
      return describeFailedAttempts(card);
    case 'no-change':
      return t`The agent changed nothing`;
    case 'question':
      return t`The agent has a question`;
    case 'already-done':
      return t`The agent says this is already done`;
    case 'guard':
      return t`The change may weaken the check`;
    case 'review':
      return card.failure?.cause === 'review'
        ? t`The reviewer requested changes`
        : t`The change passed the check, and needs your review`;
    case 'denied': {
      const { length } = deniedCommands(need);
      return `${describeFailedAttempts(card)}. ${length === 1 ? t`1 command was denied` : t`${length} commands were denied`}`;
    }
    case 'commit-message':
      return t`A git hook rejected the commit message`;
    case 'conflict':
      return t`Its changes conflict with the sprint branch`;
    case 'checkout':
      return t`Landing would overwrite your edits`;
    case 'gone':
      return t`Its work is no longer on the branch`;
    case 'regressed':
      return t`Its own check now fails on the branch`;
    case 'reserved':
      return describeReservation(card);
  }
}

function describeFailedAttempts({ attempts }: Card): string {
  return attempts === 1 ? t`Failed 1 attempt` : t`Failed ${attempts} attempts`;
}

/** Names the commands that Allow and Retry would allow, if there are any. */
export function describeDenied(need: BlockReason): string | undefined {
  const commands = deniedCommands(need).map((command) => shorten(command, 80));
  return commands.length > 0 ? t`Denied: ${listed(commands)}` : undefined;
}

/** Says who has a story that this runner is not working on: the user or another runner. */
export function describeReservation({ reservation, state, holder }: Card): string {
  if (holder) return t`With the runner on ${shorten(oneLine(holder.name), 60)}`;
  if (state === 'done') return t`Landed. Its terminal is still open`;
  return hasTerminal(reservation)
    ? t`You are working on it in a terminal`
    : t`You are working on it in a reserved lane`;
}

/** Describes how the latest run ended, with the board's current counts. */
export function describeEnding(board: Board): string | undefined {
  const { ending } = board;
  const { done, total } = progressOf(board);
  const stuck = countNeedingUser(board);
  const tally = total === 1 ? t`${done} of 1 story done.` : t`${done} of ${total} stories done.`;
  switch (ending?.kind) {
    case undefined:
      return undefined;
    case 'finished':
    case 'needs-you': {
      const chore = describeChore(board);
      const unmet = board.sprintReview?.unmet.length ?? 0;
      if (done === total && stuck === 0) return sentences(chore, describeFinished(total, unmet));
      return sentences(chore, tally, stuck > 0 && (stuck === 1 ? t`1 needs you.` : t`${stuck} need you.`));
    }
    case 'paused':
      return sentences(t`Paused.`, tally);
    case 'stopped':
      return sentences(t`Stopped.`, tally);
    case 'crashed':
      return sentences(t`The last run was interrupted.`, tally, t`Run again to continue.`);
    case 'limit':
      return sentences(t`Reached the limit of ${ending.limit}.`, tally, t`Run again to continue.`);
    case 'refused':
      return describeProblem(ending.problem);
  }
}

function describeFinished(total: number, unmet: number): string {
  return sentences(
    total === 1 ? t`Sprint finished: 1 of 1 story done.` : t`Sprint finished: ${total} of ${total} stories done.`,
    unmet > 0 && (unmet === 1 ? t`1 requirement is not met.` : t`${unmet} requirements are not met.`),
  );
}

/** Describes the result of a run that only landed an undo or a merge. */
function describeChore({ cards, onlyStories }: Board): string {
  const chore = cards.find(({ id, landed, chore }) => chore && landed && onlyStories?.includes(id))?.chore;
  if (!chore) return '';
  return chore.undoes === undefined ? t`The sprint branch was updated from its base.` : t`${chore.undoes} was undone.`;
}

/** A number format is slow to create, so it is created once, on first use. */
let compact: Intl.NumberFormat | undefined;

export function describeUsage({
  costUsd,
  tokens,
  isEstimate,
}: Pick<Card, 'costUsd' | 'tokens' | 'isEstimate'>): string[] {
  const cost = isEstimate ? t`${dollars(costUsd)} (estimate)` : dollars(costUsd);
  return [
    tokens > 0 && t`${(compact ??= new Intl.NumberFormat('en', { notation: 'compact' })).format(tokens)} tokens`,
    costUsd > 0 && cost,
  ].filter((part) => part !== false);
}

export function nameWait({ reason, agent }: Wait): string {
  return reason === 'usage-limit' ? t`${agent} is at its usage limit.` : t`${agent} cannot reach its model.`;
}

export function describeWait(wait: Wait, now: number): string {
  const { until } = wait;
  const day = until - now > 20 * 3_600_000 ? ({ weekday: 'long' } as const) : {};
  const time = new Date(until).toLocaleString('en', { ...day, hour: 'numeric', minute: '2-digit' });
  return t`${nameWait(wait)} Trying again in ${duration(until - now + 999)}, at ${time}.`;
}

/** What the user might do about a story that seems too big. */
export function describeAdvice({ tooBig }: Failure): string | undefined {
  const sign = {
    context: t`The agent ran out of context.`,
    repeated: t`Two attempts in a row failed in the same way.`,
  };
  return tooBig && t`${sign[tooBig]} Consider splitting the story into smaller ones.`;
}

export function describeFinding({ file, line, message }: GuardFinding): string {
  return `${line === undefined ? file : `${file}:${line}`}: ${message}`;
}

/** Says whether the user's guidance has reached an agent. */
export function describeDelivery({ heardIn }: Guidance, isOver: boolean): string {
  if (heardIn !== undefined) return t`Guidance was included in ${heardIn}'s prompt`;
  return isOver
    ? t`Guidance was sent too late to be included in a prompt`
    : t`Guidance will be included in the next prompt`;
}

/** The one diagnostic of a failure whose output names no place in the code. */
export function logDiagnostic(failure: Failure, file: string): Diagnostic {
  return { file, line: 1, column: 1, severity: 'error', message: describeFailure({ ...failure, diagnostics: [] }) };
}

export function describeFailure(failure: Failure): string {
  return `${failure.headline} ${summarizeFailure(failure)}`.trim();
}

/** Returns the cause in one line. For a failure with no summary, that is its first diagnostic or its last line. */
export function summarizeFailure({ summary, diagnostics: [first], output }: Failure): string {
  if (summary !== undefined) return summary;
  if (first) return `${first.file}:${first.line} ${shorten(oneLine(first.message), 200)}`;
  return shorten(oneLine(output.trimEnd().split('\n').at(-1) ?? ''), 200);
}

/** Symbols that start a line of text, so that its meaning is clear without colour. */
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
  return board.iterations > 0 ? t`iteration ${board.iterations} · ${done}/${total} done` : t`${done}/${total} done`;
}

/** Shown in place of a story's id for the Watcher's work. */
export const WATCHER = t`Watcher`;

const STYLES: Partial<Record<string, string>> = {
  [GLYPHS.done]: '32',
  [GLYPHS.failed]: '31',
  [GLYPHS['needs-you']]: '33',
  [GLYPHS.running]: '1',
  [GLYPHS.quote]: '2',
  [GLYPHS.blocked]: '2',
  [GLYPHS.skipped]: '2',
};

/** Colours a line by the glyph that it starts with. */
export function colourLine(line: string): string {
  const style = STYLES[/^ *(.) /.exec(line)?.[1] ?? ''];
  return style === undefined ? line : `\x1b[${style}m${line}\x1b[0m`;
}
