import type { SprintEvent } from './events';

/** What the user has said to the agents of one story, or of all. */
export interface Guidance {
  /** When it was given, which also identifies it. */
  at: number;
  /** What the agent had asked, if this is an answer. */
  question?: string;
  text: string;
  /** The story whose prompt was the first to hold it. */
  heardIn?: string;
}

export function markHeard(all: Guidance[], { story, guidance }: SprintEvent & { type: 'agent-started' }): Guidance[] {
  return all.map((one) => (one.heardIn === undefined && guidance?.includes(one.at) ? { ...one, heardIn: story } : one));
}
