import { t } from '@vscode/l10n';
import type { Board } from '../board';
import { TRACKER_KINDS } from './tracker-kinds';
import type { TrackerSource } from './tracker-schemas';

export const WATCHING = t`Waiting for new work. Waiting costs nothing.`;

export function nameTracker(source: TrackerSource): string {
  return 'path' in source ? source.path : TRACKER_KINDS[source.kind].name;
}

export function describeEmpty({ source, outage }: NonNullable<Board['tracker']>): string {
  const name = nameTracker(source);
  return outage
    ? t`${name} could not be read, so some stories may be missing.`
    : t`Stories come from ${name}. Each run looks there for new stories.`;
}

/** Returns undefined while the stories and the tracker agree, or a live run is about to make them agree. */
export function describeTracker({ tracker, running }: Pick<Board, 'tracker' | 'running'>): string | undefined {
  if (!tracker) return undefined;
  const { source, outage, unsent } = tracker;
  const name = nameTracker(source);
  const soon =
    unsent === 1 ? t`1 update will be sent to ${name} then.` : t`${unsent} updates will be sent to ${name} then.`;
  const later =
    unsent === 1
      ? t`1 update will be sent to ${name} in the next run.`
      : t`${unsent} updates will be sent to ${name} in the next run.`;
  const due = unsent > 0 && (running ? soon : later);
  if (!outage) return (!running && due) || undefined;
  const sentences = [
    outage.reason === 'rate-limit' ? t`${name}'s rate limit was reached.` : outage.text,
    outage.readAt === undefined
      ? t`The list may be out of date.`
      : t`The list may be out of date. It was last read at ${timeOf(outage.readAt)}.`,
    running && outage.until !== undefined && t`Trying again at ${timeOf(outage.until)}.`,
    (!running || outage.until !== undefined) && due,
  ];
  return sentences.filter(Boolean).join(' ');
}

/** Whether a run that waits for new work has nothing else to do. */
export function isIdling({ isWatching, phase, cards, tracker }: Board): boolean {
  const hasWork = cards.some(({ state }) => state === 'running' || state === 'ready');
  return isWatching === true && phase === undefined && !hasWork && !tracker?.outage;
}

function timeOf(at: number): string {
  const isToday = new Date(at).toDateString() === new Date().toDateString();
  const day = isToday ? {} : ({ month: 'short', day: 'numeric' } as const);
  return new Date(at).toLocaleString('en', { ...day, hour: 'numeric', minute: '2-digit' });
}
