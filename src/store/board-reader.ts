import { toBoard, type Board } from '../sprint/board';
import { Journal } from './journal';
import { readSprint } from './stories-file';

/** Reads a workspace's board again and again, folding only what the journal has gained since the last time. */
export class BoardReader {
  private journal: Journal | undefined;

  constructor(private readonly workspace: string) {}

  read(running: boolean): Board {
    // The runner ticks a story before it journals that. Read in the other order, a landed story could seem reopened.
    const before = this.journal?.read();
    const sprint = readSprint(this.workspace);
    if (before && this.journal?.branch === sprint.branch) return toBoard(sprint, before, running);
    this.journal = new Journal(this.workspace, sprint.branch);
    return this.read(running);
  }
}
