import { once } from 'node:events';
import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import path from 'node:path';
import { t } from '@vscode/l10n';
import { removeAll } from '../../git/lane/files';
import { Lane, LaneError } from '../../git/lane/lane';
import { RECORDS } from '../../git/lane/memory';
import { recordedWorktrees } from '../../git/lane/old-worktree';
import { LOST } from '../../git/nested';
import type { Revision } from '../../git/repository';
import { FULL_DISK, toProblem, UserError } from '../../sprint/problem';
import { oneLine, shorten } from '../../sprint/text';
import { Journal } from '../../store/journal';
import { laneHome, lanesFolder } from '../../store/paths';
import { laneNumbers, readReserved } from '../../store/reserved-lanes';
import type { Project } from '../project';
import type { Repo } from '../repos/repos';
import type { Checkouts } from './checkouts';
import { saveInterruptedTurns } from './interrupted';
import { LaneRepo, type Job } from './lane-repo';
import { claimTerminal, type TerminalClaim } from './terminal-claim';

/** Lanes from this number up are for manual work. The runner never takes one, so they can be claimed during a run. */
export const FIRST_MANUAL_LANE = 101;

/** What an agent left in a lane could not be saved to a ref. */
export class UnsavedWork extends Error {
  constructor({ message }: LaneError, folder: string) {
    super(
      `The agent's latest work could not be saved (${shorten(oneLine(message), 300)}). Its files are in ${folder}.`,
    );
  }
}

/** A lane that is kept, and set up, for an agent that will start on a tree. Call one of these, and wait for it. */
export interface SpareLane {
  /** Frees the lane once it is set up. */
  handOver(): Promise<void>;
  cancel(): Promise<void>;
}

/** The lanes that one process has opened. Each has a `LaneRepo` for every repository. */
export class Lanes {
  private readonly opened = new Map<number, LaneRepo<Lane>[]>();
  private readonly busy = new Set<number>();
  /** Lanes that could be neither cleaned nor moved away, as on Windows while a program has a file open in one. */
  private readonly broken = new Set<number>();
  /** For each tree whose spare lane is wanted now and is still being set up, the end of that set-up. */
  private readonly almostSetUp = new Map<string, Promise<void>>();

  /** With `checkouts`, all work happens in the user's own folders. Lanes of earlier runs are still recovered. */
  constructor(
    private readonly project: Project,
    private readonly checkouts?: Checkouts,
  ) {}

  /**
   * Runs `work` in a free lane: the `wanted` one if possible, and otherwise the lowest. The choice matters because an
   * agent stores its conversations, and the user's trust, by folder. If the lane cannot be cleaned, it is replaced and
   * `work` runs once more. If an agent's work cannot be saved, it is replaced and this throws `UnsavedWork`.
   */
  async use<T>(repo: Repo, wanted: number | undefined, work: (laneRepo: LaneRepo) => Promise<T>): Promise<T> {
    const inPlace = this.checkouts?.laneRepos.find((one) => one.repo === repo);
    if (inPlace) return work(inPlace);

    for (let isFirst = true; ; isFirst = false) {
      let number = wanted !== undefined && wanted < FIRST_MANUAL_LANE && this.isFree(wanted) ? wanted : 1;
      while (!this.isFree(number)) number++;
      this.busy.add(number);
      try {
        return await work(await this.recoveredRepo(number, repo));
      } catch (error) {
        if (this.opened.get(number)?.some(({ lane }) => lane.isGone)) {
          const remedy = t`Run again to create a new lane. The work from before the last agent started is kept.`;
          throw new UserError({ kind: 'deleted', cause: t`The lane was deleted during the run.`, remedy });
        }
        if (!isLanesFault(error) || !(isFirst || error.turn)) throw error;
        const folder = await this.setAside(number, error);
        if (error.turn) throw new UnsavedWork(error, folder);
      } finally {
        this.busy.delete(number);
      }
    }
  }

  /** Returns a free lane that is set up for this tree already, as one is that has just checked it. */
  setUpFor(repo: Repo, tree: string): number | undefined {
    return this.of(repo).find((one) => this.isFree(one.number) && one.isSetUpFor(tree))?.number;
  }

  /** Puts a tree in a lane as a change to `commit`, and sets it up. If that fails, its next user runs set-up again. */
  setUpAhead(repo: Repo, { commit, tree }: Revision, { logs, signal }: Pick<Job, 'logs' | 'signal'>): SpareLane {
    const [cancelled, released] = [new AbortController(), new AbortController()];
    const isReleased = once(released.signal, 'abort');
    const job = { logs, signal: AbortSignal.any([signal, cancelled.signal]), onPhase: () => undefined };
    const ended = this.use(repo, this.setUpFor(repo, tree), async (laneRepo) => {
      await laneRepo.prepare('work', commit, tree, job);
      await isReleased;
    }).catch(() => undefined);
    return {
      handOver: async () => {
        this.almostSetUp.set(tree, ended);
        released.abort();
        await ended;
        this.almostSetUp.delete(tree);
      },
      cancel() {
        cancelled.abort();
        released.abort();
        return ended;
      },
    };
  }

  /** Like `setUpFor`, but the first caller waits for a spare lane whose set-up has begun. */
  async claimSetUp(repo: Repo, tree: string): Promise<number | undefined> {
    const ended = this.almostSetUp.get(tree);
    this.almostSetUp.delete(tree);
    await ended;
    return this.setUpFor(repo, tree);
  }

  /**
   * Runs an attempt or an `afterLandScript`. If the run works in the user's folders, they are borrowed until it ends.
   */
  withCheckouts<T>(work: () => Promise<T>): Promise<T> {
    return this.checkouts ? this.checkouts.borrow(work) : work();
  }

  /** Call it at the end of a run. */
  async close(): Promise<void> {
    await this.checkouts?.close();
    // The next run finds a lane that cannot be cleaned, and replaces it.
    await Promise.allSettled([...this.opened.values()].flat().map(({ lane }) => lane.discardAgentFiles()));
  }

  /** Saves any interrupted work in a lane, and returns one of its repositories. */
  async recoveredRepo(number: number, repo: Repo): Promise<LaneRepo<Lane>> {
    await this.recover(number);
    const laneRepo = (await this.reposIn(number)).find((one) => one.repo === repo);
    if (!laneRepo) throw new Error(`Lane ${number} does not contain ${repo.repository.root}`);
    for (const { lane } of this.of(repo)) laneRepo.lane.learnFrom(lane);
    return laneRepo;
  }

  /** Saves any interrupted work in a lane. If that cannot be done, the lane is replaced, and its story says so. */
  async recover(number: number): Promise<void> {
    try {
      await saveInterruptedTurns(this.project, await this.reposIn(number));
    } catch (error) {
      if (!isLanesFault(error) || !error.turn) throw error;
      const { branch, story } = error.turn;
      const { message: note } = new UnsavedWork(error, await this.setAside(number, error));
      const { workspace, journal } = this.project;
      (branch === journal.branch ? journal : new Journal(workspace, branch)).append({ type: 'noted', story, note });
    }
  }

  async reposIn(number: number): Promise<LaneRepo<Lane>[]> {
    return this.opened.get(number) ?? this.open(number);
  }

  /** Drops what is cached about a lane, because another process may use it next. */
  forget(number: number): void {
    this.opened.delete(number);
  }

  /** Returns the numbers of all unreserved lanes in which a runner may have left work. */
  unreserved(): number[] {
    const { workspace, repos } = this.project;
    // An agent in the user's own folder also keeps scratch files in a lane's home, so a home may have no repository.
    const isMade = (number: number) => existsSync(path.join(laneHome(workspace, number), repos[0].pathInLane));
    // git may still have the record of a worktree of version 0.1.0 that has been deleted.
    mkdirSync(lanesFolder(workspace), { recursive: true });
    const lanes = realpathSync.native(lanesFolder(workspace));
    const roots = repos.flatMap(({ repository }) => [...recordedWorktrees(repository).keys()]);
    const recorded = roots.map((root) => parseInt(path.relative(lanes, root))).filter((number) => number > 0);
    return [...new Set([...laneNumbers(workspace), ...recorded])].filter(
      (number) => number < FIRST_MANUAL_LANE && !readReserved(workspace, number) && (!this.checkouts || isMade(number)),
    );
  }

  private of(repo: Repo): LaneRepo<Lane>[] {
    return [...this.opened.values()].flat().filter((one) => one.repo === repo);
  }

  private isFree(number: number): boolean {
    return !this.busy.has(number) && !this.broken.has(number) && !readReserved(this.project.workspace, number);
  }

  /** Moves a lane's files out of the way, and returns their new place. They are deleted unless they hold unsaved work. */
  private async setAside(number: number, { turn }: LaneError): Promise<string> {
    const [first] = await this.reposIn(number);
    const top = first?.top ?? '';
    const aside = turn ? `${top}${LOST}${Date.now()}` : path.join(top, '..', `.removed-${Date.now()}`);
    this.forget(number);
    try {
      await rename(top, aside);
    } catch {
      this.broken.add(number);
      return top;
    }
    await removeAll(path.join(top, '..', RECORDS));
    // `clean` names whatever is left, such as files that a container wrote as root.
    if (!turn) await removeAll(aside).catch(() => undefined);
    return aside;
  }

  private async open(number: number): Promise<LaneRepo<Lane>[]> {
    const { workspace, repos, sandbox } = this.project;
    const isSandboxed = await sandbox.isWorking();
    const laneRepos: LaneRepo<Lane>[] = [];
    // Outer repositories come first, because a new one must begin in an empty folder.
    for (const repo of repos.toSorted((a, b) => a.pathInLane.length - b.pathInLane.length)) {
      const lane = await Lane.open(
        repo.repository,
        laneHome(workspace, number),
        repo.pathInLane,
        repo.nested,
        isSandboxed,
      );
      laneRepos.push(new LaneRepo(this.project, repo, lane, number, laneRepos));
    }
    this.opened.set(number, laneRepos);
    return laneRepos;
  }
}

/** A new lane would not help on a full disk, and the work in this one can be saved once there is room. */
function isLanesFault(error: unknown): error is LaneError {
  return error instanceof LaneError && toProblem(error) !== FULL_DISK;
}

/** Claims the first free lane for manual work. */
export async function claimManualLane(workspace: string): Promise<{ lane: number; claim: TerminalClaim }> {
  for (let lane = FIRST_MANUAL_LANE; ; lane++) {
    const claim = await claimTerminal(workspace, lane);
    if (claim && !readReserved(workspace, lane)) return { lane, claim };
    claim?.release();
  }
}
