import type { Agent } from '../agents/agent';
import type { Branch } from '../git/branch';
import type { Template } from '../prompts/template';
import type { Ending } from '../sprint/events';
import type { Journal } from '../store/journal';
import type { Narrator } from './narrator';
import type { Streaks } from './trouble';
import type { Project, Workshop } from './workshop';

/** What each step of a run works with. The settings are read once, so nothing can change the check in mid-run. */
export interface Run extends Project {
  agent: Agent;
  template: Template;
  branch: Branch;
  journal: Journal;
  narrator: Narrator;
  workshop: Workshop;
  streaks: Streaks;
  /** Whether the signer and the hooks have been tried in this run. */
  isCommittable: boolean;
}

/** Ends the run from any depth. The attempt in hand keeps its work, and does not count. */
export class RunEnd extends Error {
  constructor(readonly ending: Ending) {
    super(`The run has ended: ${ending.kind}`);
  }
}
