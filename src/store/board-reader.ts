import { toBoard, type Board } from '../sprint/board';
import type { Ledger } from '../sprint/ledger';
import type { Sprint } from '../sprint/stories';
import { Journal } from './journal';
import { readSprint } from './stories-file';

/** Reads a workspace's board again and again, folding only what the journal has gained since the last time. */
export class BoardReader {
  private journal: Journal | undefined;
  private last: { sprint: Sprint; ledger: Ledger } | undefined;

  constructor(private readonly workspace: string) {}

  read(running: boolean): Board {
    const { branch } = readSprint(this.workspace);
    if (this.journal?.branch !== branch) this.journal = new Journal(this.workspace, branch);
    // The runner ticks a story before it journals that. With stories older than the ledger, it could seem reopened.
    const ledger = this.journal.read();
    const sprint = readSprint(this.workspace);
    if (sprint.branch !== branch) return this.read(running);
    this.last = { sprint, ledger };
    return toBoard(sprint, ledger, running);
  }

  /** For when `read` refuses: the last stories that could be read, with as much of the journal as can be. */
  lastGood(running: boolean): Board | undefined {
    if (!this.last) return undefined;
    try {
      if (this.journal?.branch === this.last.sprint.branch) this.last.ledger = this.journal.read();
    } catch {
      // `read` has reported it.
    }
    return toBoard(this.last.sprint, this.last.ledger, running);
  }
}
