import type { Limits } from './config';
import type { Ledger } from './ledger';
import { dollars, plural } from './text';

export type RunLimits = Pick<Limits, 'iterations' | 'costUsd' | 'tokens'>;

/** It binds only what is billed by use: a subscriber's cost is an estimate of money that is not spent. */
const DEFAULT_COST_USD = 50;

/** The limit that keeps the latest run from giving this story an agent, in words, if one does. */
export function reachedLimit({ run }: Ledger, limits: RunLimits, story?: string): string | undefined {
  if (!run) return undefined;
  const { iterations, costUsd, tokens } = limits;
  const isResumed = story !== undefined && run.unfinished === story;
  if (run.iterations >= iterations && !isResumed) return plural(iterations, 'iteration');
  if (costUsd === undefined ? run.billedUsd >= DEFAULT_COST_USD : run.costUsd >= costUsd) {
    return dollars(costUsd ?? DEFAULT_COST_USD);
  }
  if (tokens !== undefined && run.tokens >= tokens) return plural(tokens, 'token');
  return undefined;
}

/** What the next agent may spend before the run is at its limit. */
export function budgetLeft({ run, isEstimate }: Ledger, { costUsd }: Pick<Limits, 'costUsd'>): number | undefined {
  if (costUsd !== undefined) return costUsd - (run?.costUsd ?? 0);
  return isEstimate ? undefined : DEFAULT_COST_USD - (run?.billedUsd ?? 0);
}

const FIRST_WAIT_MS = 5000;
const LONGEST_WAIT_MS = 600_000;
/** The provider's clock is not ours. */
const MARGIN_MS = 2000;

/** When to try again: at a stated reset, or else after a wait that doubles with each of the `earlier` ones in a row. */
export function retryTime(now: number, earlier: number, resetsAt?: number): number {
  if (resetsAt !== undefined && resetsAt > now) return resetsAt + MARGIN_MS;
  return now + Math.min(FIRST_WAIT_MS * 2 ** earlier, LONGEST_WAIT_MS);
}
