import type { Branch } from '../git/branch';
import type { Template } from '../prompts/template';
import type { Ending, Screen } from '../sprint/events';
import type { Journal } from '../store/journal';
import type { Crew } from './crew';
import type { Lanes } from './lanes';
import type { Narrator } from './narrator';
import type { Streaks } from './trouble';
import type { Project, Workshop } from './workshop';

/** What each step of a run works with. The settings are read once, so nothing can change the check in mid-run. */
export interface Run extends Project {
  crew: Crew;
  template: Template;
  branch: Branch;
  journal: Journal;
  narrator: Narrator;
  lanes: Lanes;
  /** The lane that the runner has for itself just now. */
  workshop: Workshop;
  streaks: Streaks;
  /** The agents' requests that the user has allowed for the rest of the run. */
  granted: Set<string>;
  /** Where each story's agent opens, unless the run is headless. */
  interactive?: Screen;
  /** Whether the signer and the hooks have been tried in this run. */
  isCommittable: boolean;
}

/** Ends the run from any depth. The attempt in hand keeps its work, and does not count. */
export class RunEnd extends Error {
  constructor(readonly ending: Ending) {
    super(`The run has ended: ${ending.kind}`);
  }
}
