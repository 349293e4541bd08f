import path from 'node:path';
import { scriptFailure, type ScriptCause } from '../gate/failure';
import { runScript, type Script, type ScriptResult } from '../gate/script';
import { requireRoom } from '../git/disk';
import { Lane } from '../git/lane';
import { locksFor, setupKey } from '../git/manifests';
import type { Repository, Revision } from '../git/repository';
import type { Environment } from '../process/environment';
import type { Config } from '../sprint/config';
import type { Failure, Phase } from '../sprint/events';
import type { Secrets } from '../sprint/secrets';
import { laneHome } from '../store/paths';
import { filesToCopy } from './copied-files';
import { leavingNoStrays } from './lane-strays';

/** Who a step is done for. */
export interface Job {
  /** The folder for its logs, relative to the workspace. */
  logs: string;
  signal: AbortSignal;
  onPhase: (phase: Phase) => void;
}

export interface Project {
  workspace: string;
  repository: Repository;
  config: Config;
  secrets: Secrets;
}

type Step = Pick<Script, 'command'> & Partial<Pick<Script, 'input' | 'env' | 'seconds'>> & { rerun?: number };

/** Each tree and command that has passed in this run, in whichever lane, and whether only on a rerun. */
export type Passes = Map<string, { isFlaky: boolean }>;

/** A lane, with the project's scripts to run in it. Each step returns its failure, or nothing. */
export class Workshop {
  readonly env: Environment;

  private constructor(
    private readonly project: Project,
    readonly lane: Lane,
    readonly number: number,
    private readonly passes: Passes,
  ) {
    this.env = { ...project.repository.git.env, RALPH_LANE: String(number) };
  }

  static async open(project: Project, commit: string, number: number, passes: Passes = new Map()): Promise<Workshop> {
    const { workspace, repository } = project;
    const root = path.join(laneHome(workspace, number), path.basename(repository.root));
    return new Workshop(project, await Lane.open(repository, root, commit), number, passes);
  }

  /** Puts a tree in the lane, as a change to `base`, with the copied files and its set-up. */
  async prepare(base: string, tree: string, job: Job): Promise<Failure | undefined> {
    const { setupScript } = this.project.config;
    await this.lane.show(base, tree);
    await this.lane.copyIn(await filesToCopy(this.project));
    if (!setupScript) return undefined;
    const key = await setupKey(this.lane, setupScript);
    if (this.lane.isSetUpFor(key)) return undefined;
    job.onPhase('setup');
    const result = await this.lane.setUp(key, () => this.run('setup', job, { command: setupScript }));
    return result.passed ? undefined : this.failureOf('setup', result, job);
  }

  /** The prepared tree, with any lock file that set-up brought in line with its change to a manifest. */
  async withLocks(base: string, tree: string): Promise<string> {
    const { repository, config } = this.project;
    const written = this.lane.setupChanges();
    const locks = written.length === 0 ? [] : locksFor(await repository.changedFiles(base, tree), written);
    return locks.length === 0 ? tree : this.lane.adopt(locks, () => setupKey(this.lane, config.setupScript ?? ''));
  }

  hasPassed({ tree }: Revision, script: string): boolean {
    return this.passes.has(`${tree} ${script}`);
  }

  wasFlaky({ tree }: Revision): boolean {
    return [...this.passes].some(([key, { isFlaky }]) => isFlaky && key.startsWith(tree));
  }

  /** For when the machine itself is in doubt. */
  forgetPasses(): void {
    this.passes.clear();
  }

  /** Sets a commit up and runs a check on it, unless its tree has passed that check already. */
  async check(
    revision: Revision,
    cause: 'check' | 'story-check',
    script: string,
    job: Job,
  ): Promise<Failure | undefined> {
    if (this.hasPassed(revision, script)) return undefined;
    const { commit, tree } = revision;
    for (let rerun = 0; ; rerun++) {
      const unprepared = await this.prepare(commit, tree, job);
      if (unprepared) return { ...unprepared, commit };
      job.onPhase('check');
      const result = await this.lane.check(() => this.run(cause, job, { command: script, rerun }));
      if (result.passed) {
        this.passes.set(`${tree} ${script}`, { isFlaky: rerun > 0 });
        return undefined;
      }
      if (rerun === this.project.config.checkRetries)
        return { ...(await this.failureOf(cause, result, job, rerun)), commit };
    }
  }

  /** Whether the project works at a commit, before any story has changed it. */
  async verify(revision: Revision, job: Job): Promise<Failure | undefined> {
    const { checkScript } = this.project.config;
    if (checkScript === null) return this.prepare(revision.commit, revision.tree, job);
    return this.check(revision, 'check', checkScript, job);
  }

  run(cause: ScriptCause, job: Job, { env, rerun, ...step }: Step): Promise<ScriptResult> {
    const { workspace, config, secrets } = this.project;
    return leavingNoStrays(workspace, this.number, () =>
      runScript({
        ...{ seconds: config.limits.checkSeconds, ...step, cwd: this.lane.folder, env: { ...this.env, ...env } },
        ...{ log: path.join(workspace, logOf(cause, job, rerun)), mask: secrets.mask, signal: job.signal },
      }),
    );
  }

  async failureOf(cause: ScriptCause, result: ScriptResult, job: Job, rerun?: number): Promise<Failure> {
    requireRoom(this.lane.root, this.project.repository.commonFolder);
    const folder = this.project.repository.prefix.replace(/\/$/, '');
    const code = { root: this.lane.root, folder, files: await this.lane.files() };
    return scriptFailure(cause, result, code, logOf(cause, job, rerun));
  }
}

function logOf(cause: ScriptCause, job: Job, rerun = 0): string {
  return `${job.logs}/${cause === 'hook' ? 'commit' : cause}${rerun === 0 ? '' : `-rerun-${rerun}`}.log`;
}
