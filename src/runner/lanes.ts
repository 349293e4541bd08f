import { laneNumbers, readReserved } from '../store/reserved-lanes';
import { Workshop, type Passes, type Project } from './workshop';

/** Lanes from this number up are for work by hand. The runner never takes one, so anyone may while it runs. */
export const FIRST_HAND_LANE = 101;

/** The lanes that one process has opened. */
export class Lanes {
  private readonly opened = new Map<number, Workshop>();
  private readonly passes: Passes = new Map();

  /** A lane that has yet to be made starts at `commit`. */
  constructor(
    private readonly project: Project,
    private readonly commit: string,
  ) {}

  async at(number: number): Promise<Workshop> {
    const workshop = this.opened.get(number) ?? (await Workshop.open(this.project, this.commit, number, this.passes));
    this.opened.set(number, workshop);
    return workshop;
  }

  /** For a lane that another process may use meanwhile. */
  forget(number: number): void {
    this.opened.delete(number);
  }

  /** The lowest, since an agent knows its conversations, and the user's trust, by the folder. */
  free(): Promise<Workshop> {
    let number = 1;
    while (readReserved(this.project.workspace, number)) number++;
    return this.at(number);
  }

  /** The numbers of all that the runner may have left work in. */
  unreserved(): number[] {
    const { workspace } = this.project;
    return laneNumbers(workspace).filter((number) => number < FIRST_HAND_LANE && !readReserved(workspace, number));
  }
}
