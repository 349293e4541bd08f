// The review of a finished sprint against its tickets: what the journal knows of it, and what the screens say.
import { t } from '@vscode/l10n';
import type { JournalEntry } from '../journal/events';
import type { StoryState } from '../journal/story-record';
import type { Story } from '../stories/stories';
import type { SprintReviewResult, UnmetRequirement } from './sprint-review-schemas';

/** The `role` of the review's `consulted` events. */
export const SPRINT_REVIEWER = 'sprint-reviewer';

export type PendingSprintReview = { kind: 'due' | 'running' } | { kind: 'failed'; detail: string };

export interface SprintReviewRecord {
  /** Oldest first. Each has only the tickets that no later one has reviewed again. */
  results: (SprintReviewResult & { isPlanned: boolean })[];
  /** A review that the latest run has not completed. */
  pending?: PendingSprintReview;
  /** When a runner of this workspace last landed a story. */
  lastLandingAt?: number;
}

export interface SprintReview {
  agent: string;
  summary: string;
  /** `story` is an unfinished story that has the requirement as a criterion. */
  unmet: (UnmetRequirement & { story?: string })[];
  /** These were unmet, and a story that has them as a criterion has been done since. */
  fixed: (UnmetRequirement & { story: string })[];
  /** Whether the plan for `unmet` has yet to be written, as when another plan is waiting. */
  isPlanDue: boolean;
}

/** The part of the board that this file reads. */
interface ReviewedBoard {
  sprintReview?: SprintReview;
  pendingSprintReview?: PendingSprintReview;
}

export function applyToSprintReview(record: SprintReviewRecord, { at, event }: JournalEntry): void {
  switch (event.type) {
    case 'run-started':
      record.pending = undefined;
      break;
    case 'landed':
      record.lastLandingAt = at;
      break;
    case 'sprint-review-due':
      record.pending = { kind: 'due' };
      break;
    case 'sprint-review-started':
      record.pending = { kind: 'running' };
      break;
    case 'consulted':
      if (event.role === SPRINT_REVIEWER) record.pending = { kind: 'due' };
      break;
    case 'sprint-review-failed':
      record.pending = { kind: 'failed', detail: event.detail };
      break;
    case 'sprint-reviewed': {
      const isOther = (ticket: string) => !event.result.tickets.some(({ id }) => id === ticket);
      const earlier = record.results.map((result) => ({
        ...result,
        tickets: result.tickets.filter(({ id }) => isOther(id)),
        unmet: result.unmet.filter(({ ticket }) => isOther(ticket)),
      }));
      const latest = { ...event.result, isPlanned: event.result.unmet.length === 0 };
      record.results = [...earlier.filter(({ tickets }) => tickets.length > 0), latest];
      record.pending = undefined;
      break;
    }
    case 'sprint-review-planned':
      record.results = record.results.map((result) => ({ ...result, isPlanned: true }));
      break;
    default:
  }
}

/** Joins the reviews, and finds the stories that have been added for their unmet requirements. */
export function toSprintReview(
  results: SprintReviewRecord['results'],
  cards: readonly (Story & { state: StoryState })[],
): SprintReview | undefined {
  const latest = results.at(-1);
  if (!latest) return undefined;
  const summary = results.map((result) => result.summary).join('\n\n');
  const isPlanDue = results.some(({ isPlanned }) => !isPlanned);
  const review: SprintReview = { agent: latest.agent, summary, unmet: [], fixed: [], isPlanDue };
  for (const { stories, unmet } of results) {
    const reviewed = new Set(stories);
    const added = cards.filter(({ id, state }) => !reviewed.has(id) && state !== 'skipped');
    for (const one of unmet) {
      const card = added.findLast(({ acceptanceCriteria }) => acceptanceCriteria.includes(one.requirement));
      if (card?.state === 'done') review.fixed.push({ ...one, story: card.id });
      else review.unmet.push(card ? { ...one, story: card.id } : one);
    }
  }
  return review;
}

/** Says in a sentence how the review stands. Returns undefined if the sprint has none. */
export function describeSprintReview(board: ReviewedBoard): string | undefined {
  const { sprintReview: review, pendingSprintReview: pending } = board;
  if (pending?.kind === 'running') return t`Reviewing the sprint against its requirements…`;
  if (pending?.kind === 'failed') return t`The sprint's review gave no result. The next run tries again.`;
  if (pending) return t`The sprint has not been reviewed against its requirements yet.`;
  if (!review) return undefined;
  const [unmet, fixed] = [review.unmet.length, review.fixed.length];
  if (unmet > 0)
    return unmet === 1
      ? t`The sprint's review found 1 unmet requirement.`
      : t`The sprint's review found ${unmet} unmet requirements.`;
  if (fixed > 0)
    return fixed === 1
      ? t`The sprint's review found 1 unmet requirement, which later stories met.`
      : t`The sprint's review found ${fixed} unmet requirements, which later stories met.`;
  return t`The sprint's review found that every requirement is met.`;
}

/** Whether the user should look at the review before they ship the sprint. */
export function isSprintReviewOpen({ sprintReview, pendingSprintReview }: ReviewedBoard): boolean {
  return pendingSprintReview !== undefined || (sprintReview?.unmet.length ?? 0) > 0;
}
