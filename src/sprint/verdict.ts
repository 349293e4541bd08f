import type { Failure, Need, SprintEvent } from './events';
import type { StoryRecord } from './ledger';

/** How an attempt that did not land ended. */
export type Setback = Omit<SprintEvent & { type: 'attempt-ended' }, 'type' | 'story'>;

/** What a failure costs a story, and whether the story now needs the user. */
export function chargeFailure(record: StoryRecord, failure: Failure, limit: number): Setback {
  // The first conflict is the branch's doing, not the agent's.
  const counts = failure.cause !== 'conflict' || record.conflicts > 0;
  if (!counts || record.attempts + 1 < limit) return { counts, failure };
  const reason: Need['reason'] =
    failure.cause === 'no-change' || failure.cause === 'conflict' ? failure.cause : 'attempts';
  return { counts, failure, need: { reason, detail: `${failure.headline}\n${failure.output}`.trim() } };
}
