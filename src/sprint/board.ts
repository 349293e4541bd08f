import { t } from '@vscode/l10n';
import type { BlockReason, Chore, Failure, Phase } from './journal/attempt-schemas';
import type { Ending, TerminalKind, Wait } from './journal/events';
import type { Guidance } from './journal/guidance';
import { hasTerminal, type Reservation } from './journal/reservation';
import { recordOf, type SprintState } from './journal/sprint-state';
import { isHeld, type Attempt, type Landed, type StoryRecord, type StoryState } from './journal/story-record';
import { toSprintReview, type PendingSprintReview, type SprintReview } from './planning/sprint-review';
import { UserError } from './problem';
import type { Review } from './review/review';
import { maskSecretPatterns } from './secrets';
import type { Holder } from './sharing/shared-schemas';
import { isSameStory } from './stories/identity';
import type { PromptLoop, Sprint, Story } from './stories/stories';
import { listed, shortCommit } from './text';
import { trackerStatus, type TrackerStatus } from './tracking/tracker-record';

const ONLY_TICKED = t`This story is marked as done, but there is no record here of a commit with its work.`;

/** A story as every screen shows it. */
export interface Card extends Story {
  state: StoryState;
  attempts: number;
  verified: boolean;
  costUsd: number;
  tokens: number;
  /** Whether the agent runs on a subscription, which makes the cost an estimate. */
  isEstimate: boolean;
  guidance: Guidance[];
  /** The stories that block this one. */
  blockedBy: string[];
  /** Set while the story is running. */
  attempt?: Attempt;
  /** Set instead of `attempt` while another runner has claimed the story. */
  holder?: Holder;
  /** In a shared sprint, the time that all the runners have spent on it. */
  sharedMs?: number;
  /** Set while the story needs the user. */
  need?: BlockReason;
  /** The latest verdict, while the story is open and that verdict was a failure. */
  failure?: Failure;
  /** The review of the current work. */
  review?: Review;
  chore?: Chore;
  /** Set once the runner has landed the story. */
  landed?: Landed;
  /** Set while the story is done, but its dependants still wait for `afterLandScript`. */
  unpublished?: StoryRecord['unpublished'];
  /** Warnings that did not stop the story. */
  noted: string[];
  /** The commit that holds its work so far. */
  work?: string;
  conversation?: string;
  /** The latest agent that worked on the story. */
  builder?: StoryRecord['agent'];
  /** Set while a lane is reserved for the user. It can remain after the story is done, until the terminal is closed. */
  reservation?: Reservation;
  /** Set while the story is done, and an interactive run has another story to start once this one's terminal is closed. */
  holdsUpRun?: true;
  logs?: string;
}

export interface Board {
  project: string;
  description: string;
  branch: string;
  promptLoop?: PromptLoop;
  tracker?: TrackerStatus;
  /** Whether a live run waits for new work when it has none. */
  isWatching?: boolean;
  /** The commit that the sprint began from in each repository, by its name, once it has run. */
  baselines: [repo: string, commit: string][];
  agent?: string;
  running: boolean;
  /** The phase of a live runner's work on the branch's tip, between stories. */
  phase?: Phase;
  /** The usage limit or outage that a live runner is waiting for, when it has nothing else to do. */
  wait?: Wait;
  /** Waits that do not pause the run, because other work is going on. */
  waitsAside: Wait[];
  /** Warnings about settings that a live run's agents cannot follow. */
  warnings: string[];
  /** Why the latest run had no sandbox, unless the user had turned it off. */
  unsandboxed?: Record<'cause' | 'remedy', string>;
  /** How the latest run ended. `crashed` means that it recorded no ending. */
  ending?: Ending | { kind: 'crashed' };
  /** When the latest run began. */
  since?: number;
  /** The stories that the latest run was limited to, if it was. */
  onlyStories?: string[];
  /** Whether the whole sprint goes on once the user has decided something. */
  isWaitingForUser: boolean;
  interactive?: TerminalKind;
  iterations: number;
  costUsd: number;
  tokens: number;
  isEstimate: boolean;
  /** Guidance that applies to every story. */
  guidance: Guidance[];
  /** What the reviewer found when it compared the finished sprint with its tickets. */
  sprintReview?: SprintReview;
  /** Set while the sprint is finished, and such a review has not been completed. */
  pendingSprintReview?: PendingSprintReview;
  /** In file order. */
  cards: Card[];
}

/** `running` says whether a runner is alive. The journal cannot tell, because the runner may have been killed. */
export function toBoard(sprint: Sprint, sprintState: SprintState, running: boolean): Board {
  const cards = sprint.stories.map((story) => toCard(story, sprintState, running));
  const blocking = new Set(cards.filter((card) => blocksDependants(card) || card.unpublished).map((card) => card.id));
  const checkStories = cards.filter((card) => card.establishesCheck && blocksDependants(card)).map((card) => card.id);
  for (const card of cards.filter(({ state }) => state === 'ready')) {
    const waits = card.establishesCheck ? card.dependsOn : [...new Set([...card.dependsOn, ...checkStories])];
    card.blockedBy = waits.filter((id) => blocking.has(id)).concat(card.waitsFor ?? []);
    if (card.blockedBy.length > 0) card.state = 'blocked';
  }

  const { project, description, branch, promptLoop } = sprint;
  const baselines = [...sprintState.baselines].map(([repo, { commit }]): [string, string] => [repo, commit]);
  const iterations = sprintState.iterations + sprintState.otherIterations;
  const { agent, costUsd, tokens, isEstimate, run } = sprintState;
  const { phase, waits = [], warnings = [] } = running && run && !run.ending ? run : {};
  const isBusy = phase !== undefined || cards.some(({ state, holder }) => state === 'running' && !holder);
  const wait = isBusy ? undefined : waits.toSorted((a, b) => a.until - b.until)[0];
  const ending = running || !run ? undefined : (run.ending ?? { kind: 'crashed' as const });
  const board: Board = {
    project,
    description,
    branch,
    promptLoop,
    baselines,
    agent,
    cards,
    guidance: maskGuidance(sprintState.guidance),
    running,
    phase,
    wait,
    waitsAside: isBusy ? waits : [],
    warnings,
    unsandboxed: run?.unsandboxed,
    ending,
    since: run?.since,
    onlyStories: run?.onlyStories,
    isWaitingForUser: sprintState.isWaitingForUser,
    interactive: run?.interactive,
    iterations,
    costUsd,
    tokens,
    isEstimate,
    ...(sprint.tracker && { tracker: trackerStatus(sprint.tracker, cards, sprintState.tracker) }),
    ...(running && run?.watch && !run.ending && { isWatching: true }),
    ...sprintReviewOf(sprintState, cards, running),
  };
  if (
    running &&
    run?.interactive &&
    !run.ending &&
    cards.some((card) => card.state === 'ready' && isInRun(board, card))
  )
    for (const card of cards) if (card.state === 'done' && card.reservation) card.holdsUpRun = true;
  return board;
}

function sprintReviewOf({ sprintReview: { results, pending } }: SprintState, cards: Card[], running: boolean) {
  const wasCutOff = pending?.kind === 'running' && !running;
  return {
    ...(results.length > 0 && { sprintReview: toSprintReview(results, cards) }),
    ...(pending && !cards.some(isOpen) && { pendingSprintReview: wasCutOff ? { kind: 'due' as const } : pending }),
  };
}

/** Masks secrets in guidance, for display. Agents get the original text. */
function maskGuidance(guidance: readonly Guidance[]): Guidance[] {
  return guidance.map((one) => ({ ...one, text: maskSecretPatterns(one.text), ...(one.comments && { comments: [] }) }));
}

function toCard(story: Story, sprintState: SprintState, running: boolean): Card {
  const record = recordOf(sprintState, story.id);
  const state = stateOf(story, record, running);
  const landed = state === 'done' ? record.landed : undefined;
  const reopened = record.landed !== undefined && state !== 'done';
  const isRewritten = landed && record.text && story.mirrors === undefined && !isSameStory(record.text, story);
  const isInDoubt = isRewritten === true || landed?.missing !== undefined || landed?.isRecheckDue === true;
  // A tracker's closed issue is done on the tracker's word.
  const isOnlyTicked = state === 'done' && story.mirrors === undefined;
  return {
    // `state` comes first because V8 is a hundred times slower to add keys when the spread is first.
    state,
    ...story,
    attempts: reopened ? 0 : record.attempts,
    verified: landed?.verified === true && !isInDoubt,
    costUsd: record.costUsd,
    tokens: record.tokens,
    isEstimate: sprintState.isEstimate,
    guidance: maskGuidance(record.guidance),
    blockedBy: [],
    attempt: state === 'running' ? record.attempt : undefined,
    sharedMs: record.shared?.spentMs,
    holder: state === 'running' && !record.attempt ? record.holder : undefined,
    need: state === 'needs-you' ? (record.need ?? needOf(story, record)) : undefined,
    failure: isOpen({ state }) ? (record.failure ?? regressionOf(story, record)) : undefined,
    review: reopened ? undefined : record.review,
    chore: reopened && !record.landed?.missing ? undefined : record.chore,
    landed,
    unpublished: landed && record.unpublished,
    noted: landed
      ? notesOn(story, landed, isRewritten ? record.text?.title : undefined)
      : [...(isOnlyTicked ? [ONLY_TICKED] : []), ...(record.notes ?? [])],
    work: record.work?.commit,
    conversation: record.conversation,
    builder: record.agent,
    reservation: record.reservation,
    logs: record.logs,
  };
}

function stateOf(story: Story, record: StoryRecord, running: boolean): StoryState {
  if ((running && record.attempt) || record.holder) return 'running';
  const { landed } = record;
  const isReopened = story.passes === false && landed?.ticked && !landed.isUnticked;
  if (landed?.missing === 'gone' && !isReopened) return story.skip ? 'skipped' : 'needs-you';
  if (regressionOf(story, record) && !isReopened && !story.skip) return 'needs-you';
  if ((story.passes && !record.isUndone) || (landed && !isReopened)) return 'done';
  if (story.skip) return 'skipped';
  const { need, reservation, report } = record;
  if (reservation?.due === 'check') return 'ready';
  if (need) return 'needs-you';
  if (!reservation || reservation.due || report) return 'ready';
  return running && hasTerminal(reservation) ? 'running' : 'needs-you';
}

/** Returns the failure of a landed story's own check on the branch. It no longer counts once the user edits the check. */
function regressionOf({ check }: Story, { landed }: StoryRecord): Failure | undefined {
  return landed?.recheck?.command === check && landed?.missing !== 'gone' ? landed?.recheck?.failure : undefined;
}

/** For a story that needs the user, though no attempt has said so. */
function needOf(story: Story, record: StoryRecord): BlockReason {
  const { reservation, landed } = record;
  const regression = regressionOf(story, record);
  if (regression) return { reason: 'regressed', detail: `${regression.headline}\n${regression.output}`.trim() };
  if (landed?.missing !== 'gone') return { reason: 'reserved', detail: reservation?.folder ?? '' };
  return {
    reason: 'gone',
    detail: t`The story landed as ${shortCommit(landed.commit)}, but the branch no longer has that change.`,
  };
}

function notesOn({ id, passes }: Story, landed: Landed, oldTitle: string | undefined): string[] {
  const { notes = [], missing, isUnticked, commit } = landed;
  if (!missing && !isUnticked && oldTitle === undefined) return notes;
  const doubts = [
    missing &&
      t`Commit ${shortCommit(commit)} is no longer on the branch, and it is not clear whether the story's work is still there.`,
    isUnticked &&
      !passes &&
      t`git restored an older version of stories.json, but ${id} is still done. To build it again, retry it.`,
    oldTitle !== undefined &&
      t`The story that landed had the title "${oldTitle}". If this is a different story, set its "passes" to false.`,
  ];
  return [...doubts.filter((doubt) => typeof doubt === 'string'), ...notes];
}

export function isOpen({ state }: { state: StoryState }): boolean {
  return state !== 'done' && state !== 'skipped';
}

/** Whether the latest run may start this story. */
export function isInRun({ onlyStories }: Board, { id }: Card): boolean {
  return onlyStories?.includes(id) ?? true;
}

/** How a run ends once it has nothing more to do. A story whose own check fails counts even if the run left it out. */
export function endingWhenIdle(board: Board): Ending {
  const isWaiting = (card: Card) => card.need?.reason === 'regressed' || (isOpen(card) && isInRun(board, card));
  return { kind: board.cards.some(isWaiting) ? 'needs-you' : 'finished' };
}

export function awaitsApproval({ need }: Card): boolean {
  return need?.reason === 'already-done' || isHeld(need);
}

export function blocksDependants(card: Card): boolean {
  return isOpen(card) && card.need?.reason !== 'already-done';
}

/** Skipped stories are left out, so that a finished sprint reads 5/5. So are undos and merges. */
export function countedCards({ cards }: Pick<Board, 'cards'>): Card[] {
  return cards.filter(({ state, chore }) => state !== 'skipped' && !chore);
}

export function progressOf(board: Pick<Board, 'cards'>): { done: number; total: number } {
  const counted = countedCards(board);
  return { done: counted.filter((card) => card.state === 'done').length, total: counted.length };
}

export function countOf({ cards }: Pick<Board, 'cards'>, state: StoryState): number {
  return cards.filter((card) => card.state === state).length;
}

/** Counts the stories that wait for the user, including those with a permission request or a failed publish. */
export function countNeedingUser({ cards }: Board): number {
  return cards.filter(({ need, attempt, unpublished }) => need ?? attempt?.ask ?? unpublished?.failure).length;
}

export function isFinished({ cards }: Board): boolean {
  return cards.length > 0 && !cards.some(isOpen);
}

export function unknownStory(id: string, stories: readonly { id: string }[]): UserError {
  const ids = listed(
    stories.map((story) => story.id),
    10,
  );
  return new UserError({
    kind: 'not-found',
    cause: t`No story has the id "${id}".`,
    remedy: ids ? t`Use one of ${ids}.` : t`Add the story first.`,
  });
}

export function cardOf({ cards }: Board, id: string): Card {
  const card = cards.find((other) => other.id === id);
  if (!card) throw unknownStory(id, cards);
  return card;
}

export function hasDiff({ landed, work, failure }: Card): boolean {
  return landed?.changed ?? (work ?? failure?.commit) !== undefined;
}

/** Returns a commit whose diff is the story's landed change. */
export function ownCommitOf({ ownCommit, commit }: Pick<Landed, 'ownCommit' | 'commit'>): string {
  return ownCommit ?? commit;
}

/** Whether the story is done, though git has put its `passes` back. */
export function isKeptDone({ landed, passes }: Card): boolean {
  return landed?.isUnticked === true && !passes;
}
