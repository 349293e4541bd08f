import path from 'node:path';
import { glob } from 'tinyglobby';
import { scriptFailure, type ScriptCause } from '../gate/failure';
import { runScript, type Script, type ScriptResult } from '../gate/script';
import { NO_HOOKS, QUIET } from '../git/git';
import { Lane } from '../git/lane';
import { locksFor, setupKey } from '../git/manifests';
import type { Repository, Revision } from '../git/repository';
import type { Environment } from '../process/environment';
import type { Config } from '../sprint/config';
import type { Failure, Phase } from '../sprint/events';
import { Refusal } from '../sprint/problem';
import { CONFIG_FILE, lanesFolder, RUN_FOLDER } from '../store/paths';

const AMEND = ['--amend', '--no-edit', '--allow-empty', '--cleanup=verbatim'];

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
}

/** A lane, with the project's scripts to run in it. Each step returns its failure, or nothing. */
export class Workshop {
  readonly env: Environment;
  /** Each tree and command that has passed in this run. */
  private readonly passed = new Set<string>();

  private constructor(
    private readonly project: Project,
    readonly lane: Lane,
    number: number,
  ) {
    this.env = { ...project.repository.git.env, RALPH_LANE: String(number) };
  }

  static async open(project: Project, commit: string, number = 1): Promise<Workshop> {
    const { workspace, repository } = project;
    const root = path.join(lanesFolder(workspace), String(number), path.basename(repository.root));
    return new Workshop(project, await Lane.open(repository, root, commit), number);
  }

  /** Puts a tree in the lane, as a change to `base`, with the copied files and its set-up. */
  async prepare(base: string, tree: string, job: Job): Promise<Failure | undefined> {
    const { setupScript } = this.project.config;
    await this.lane.show(base, tree);
    await this.lane.copyIn(await this.filesToCopy());
    if (!setupScript) return undefined;
    const key = await setupKey(this.lane, setupScript);
    if (this.lane.isSetUpFor(key)) return undefined;
    job.onPhase('setup');
    return this.judge('setup', await this.lane.setUp(key, () => this.run('setup', job, setupScript)), job);
  }

  /** The prepared tree, with any lock file that set-up brought in line with its change to a manifest. */
  async withLocks(base: string, tree: string): Promise<string> {
    const { repository, config } = this.project;
    const written = this.lane.setupChanges();
    const locks = written.length === 0 ? [] : locksFor(await repository.changedFiles(base, tree), written);
    return locks.length === 0 ? tree : this.lane.adopt(locks, () => setupKey(this.lane, config.setupScript ?? ''));
  }

  /** Commits the prepared tree as the user would, with their hooks and signing. */
  async commit(message: string, job: Job): Promise<Revision | Failure> {
    job.onPhase('commit');
    // A relative hooks folder, as husky sets, is ignored by git and so is missing from a lane.
    const hooks = ['-c', `core.hooksPath=${this.project.repository.hooksFolder}`];
    const command = ['git', ...QUIET, ...hooks, 'commit', '--quiet', '--cleanup=whitespace', '--file=-'] as const;
    const amend = ['git', ...QUIET, ...NO_HOOKS, 'commit', '--quiet', ...AMEND] as const;
    const result = await this.lane.commit(
      () => this.run('hook', job, command, message),
      () => this.run('hook', job, amend),
    );
    return (await this.judge('hook', result, job)) ?? { commit: result.commit, tree: result.tree };
  }

  hasPassed({ tree }: Revision, script: string): boolean {
    return this.passed.has(`${tree} ${script}`);
  }

  /** Sets a commit up and runs a check on it, unless its tree has passed that check already. */
  async check(
    revision: Revision,
    cause: 'check' | 'story-check',
    script: string,
    job: Job,
  ): Promise<Failure | undefined> {
    if (this.hasPassed(revision, script)) return undefined;
    let failure = await this.prepare(revision.commit, revision.tree, job);
    if (!failure) {
      job.onPhase('check');
      failure = await this.judge(cause, await this.lane.check(() => this.run(cause, job, script)), job);
    }
    if (!failure) this.passed.add(`${revision.tree} ${script}`);
    return failure && { ...failure, commit: revision.commit };
  }

  /** Whether the project works at a commit, before any story has changed it. */
  async verify(revision: Revision, job: Job): Promise<Failure | undefined> {
    const { checkScript } = this.project.config;
    if (checkScript === null) return this.prepare(revision.commit, revision.tree, job);
    return this.check(revision, 'check', checkScript, job);
  }

  private run(cause: ScriptCause, job: Job, command: Script['command'], input?: string): Promise<ScriptResult> {
    const { workspace, config } = this.project;
    const log = path.join(workspace, logOf(cause, job));
    const seconds = config.limits.checkSeconds;
    return runScript({ command, input, log, seconds, cwd: this.lane.folder, env: this.env, signal: job.signal });
  }

  private async judge(cause: ScriptCause, result: ScriptResult, job: Job): Promise<Failure | undefined> {
    if (result.passed) return undefined;
    const folder = this.project.repository.prefix.replace(/\/$/, '');
    const code = { root: this.lane.root, folder, files: await this.lane.files() };
    return scriptFailure(cause, result, code, logOf(cause, job));
  }

  /** Relative to the repository. */
  private async filesToCopy(): Promise<string[]> {
    const { workspace, repository, config } = this.project;
    if (config.copyFiles.length === 0) return [];
    const ignore = ['**/.git', '**/.git/**', `${RUN_FOLDER}/**`];
    const found = await glob(config.copyFiles, { cwd: workspace, dot: true, ignore });
    const names = found.map((name) => path.posix.join(repository.prefix, name));
    const outside = names.find((name) => name.startsWith('../'));
    if (outside === undefined) return names;
    throw new Refusal({
      place: { file: CONFIG_FILE },
      cause: `"copyFiles" matches ${outside}, which is outside the repository.`,
      remedy: 'Have "setupScript" copy it instead.',
    });
  }
}

function logOf(cause: ScriptCause, job: Job): string {
  return `${job.logs}/${cause === 'hook' ? 'commit' : cause}.log`;
}
