import { recordOf, type SprintState } from '../journal/sprint-state';
import type { Limits } from '../settings/config';
import { dollars, plural } from '../text';

export type RunLimits = Pick<Limits, 'iterations' | 'costUsd' | 'tokens'>;

/** This default limits only what is billed by use, since a subscriber's cost is an estimate and not money spent. */
const DEFAULT_COST_USD = 50;

/** An agent that has been given a story, in whichever lane. */
export interface BusyAgent {
  story: string;
  /** The most that it may spend, if there is a limit. */
  budgetUsd?: number;
}

/** Describes the run limit that prevents starting an agent for this story, if any. Agents that are busy count too. */
export function reachedLimit(
  sprintState: SprintState,
  limits: RunLimits,
  story?: string,
  busy: readonly BusyAgent[] = [],
): string | undefined {
  const { run } = sprintState;
  if (!run) return undefined;
  const { iterations, costUsd, tokens } = limits;
  const isNew = (id: string | undefined) => id === undefined || !run.unfinished.has(id);
  const isCounted = (id: string) => ['agent', 'review'].includes(recordOf(sprintState, id).attempt?.phase ?? '');
  const starting = busy.filter((one) => isNew(one.story) && !isCounted(one.story));
  if (run.iterations + starting.length >= iterations && isNew(story))
    return plural(iterations, 'iteration', 'iterations');
  if (costUsd === undefined ? run.billedUsd >= DEFAULT_COST_USD : run.costUsd >= costUsd) {
    return dollars(costUsd ?? DEFAULT_COST_USD);
  }
  if (tokens !== undefined && run.tokens >= tokens) return plural(tokens, 'token', 'tokens');
  return undefined;
}

/**
 * Returns the next agent's budget. Money that is neither spent nor promised is divided equally among the free lanes, so
 * that together they stay within the run's limit. Returns 'wait' if the share is too small to be useful until another
 * agent ends, and undefined if there is no limit.
 */
export function budgetShare(
  { run, isEstimate }: SprintState,
  { costUsd }: Pick<Limits, 'costUsd'>,
  busy: readonly BusyAgent[],
  lanes: number,
): number | 'wait' | undefined {
  if (costUsd === undefined && isEstimate) return undefined;
  const left = costUsd === undefined ? DEFAULT_COST_USD - (run?.billedUsd ?? 0) : costUsd - (run?.costUsd ?? 0);
  const promised = busy.reduce((sum, { budgetUsd = 0 }) => sum + budgetUsd, 0);
  const share = (left - promised) / Math.max(1, lanes - busy.length);
  if (busy.length === 0 || share >= left / lanes / 4) return share;
  // The user never set the default limit, so it must not keep newly added lanes idle.
  return costUsd === undefined ? left / lanes : 'wait';
}

const FIRST_WAIT_MS = 5000;
const LONGEST_WAIT_MS = 600_000;
/** Added to a reset time, because the provider's clock may differ from ours. */
const MARGIN_MS = 2000;

/** Returns when to retry: at the stated reset, or after a delay that doubles with each `earlier` wait in a row. */
export function retryTime(now: number, earlier: number, resetsAt?: number): number {
  if (resetsAt !== undefined && resetsAt > now) return resetsAt + MARGIN_MS;
  return now + Math.min(FIRST_WAIT_MS * 2 ** earlier, LONGEST_WAIT_MS);
}
