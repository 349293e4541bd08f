import type { Limits } from './config';
import type { Ledger } from './ledger';
import { dollars, plural } from './text';

export type RunLimits = Pick<Limits, 'iterations' | 'costUsd' | 'tokens'>;

/** The limit that the latest run has reached, in words, if it has reached one. */
export function reachedLimit({ run }: Ledger, { iterations, costUsd, tokens }: RunLimits): string | undefined {
  if (!run) return undefined;
  if (run.iterations >= iterations) return plural(iterations, 'iteration');
  if (costUsd !== undefined && run.costUsd >= costUsd) return dollars(costUsd);
  if (tokens !== undefined && run.tokens >= tokens) return plural(tokens, 'token');
  return undefined;
}
