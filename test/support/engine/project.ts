import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import which from 'which';
import { listProcesses } from '../../../src/process/process-table';
import { printable } from '../../../src/process/terminal-text';
import type { ConfigFile } from '../../../src/sprint/settings/config';
import { describeProblem, type Problem } from '../../../src/sprint/problem';
import type { StoryEntry } from '../../../src/sprint/stories/stories';
import { BoardReader } from '../../../src/store/board-reader';
import { until } from '../editor/condition';
import { HAS_SANDBOX } from '../platform';
import { assertProblem, type Refusal } from '../problems';
import { CLI, Command } from './command';
import { Stage } from './stage';

export const BRANCH = 'ralph/test';

/** Fails for each file in src/ that says BROKEN, in a compiler's words. */
export const CHECK = `! grep -rls BROKEN src | sed "s|.*|$(pwd -P)/&:1:1: error: it is broken|" | grep .`;

const GIT = which.sync('git');

const KEEP_PROBLEM = path.resolve('test/support/engine/keep-problem.mjs');

export interface Plan {
  /** An id, or a story whose title may be left out. By default, one story: A. */
  stories?: (string | (Partial<StoryEntry> & { id: string }))[];
  /** By story, a shell script for each turn of the agent. By default it runs `work`. stage.ts lists the commands. */
  agent?: Record<string, string | string[]>;
  config?: Partial<ConfigFile>;
  /** Committed on main, relative to the workspace. */
  files?: Record<string, string>;
  /** The name of the repository's folder. */
  name?: string;
  /** The workspace's place in the repository. */
  subfolder?: string;
  /** For a test whose scripts must look or write outside their lane. Any other runs in the sandbox, where there is one. */
  unsandboxed?: boolean;
}

/** A story as `status --json` prints it. */
export interface StoryStatus {
  id: string;
  dependsOn: string[];
  state: string;
  reason?: string;
  detail?: string;
  phase?: string;
  attempts: number;
  verified: boolean;
  commit: string | null;
  costUsd: number;
  repo?: string;
  afterLand?: { state: string; detail?: string };
  flaky: boolean;
  evidence?: { tested: boolean; detail: string; changedTests: string[]; whyChanged?: string };
  notes: string[];
  advice?: string;
  conversation?: string;
  guidance: { delivered: boolean }[];
}

export interface Status extends Pick<StoryStatus, 'costUsd' | 'guidance'> {
  running: boolean;
  iterations: number;
  costIsEstimate: boolean;
  waiting?: { reason: string; until: string };
  stories: StoryStatus[];
}

const open = new Set<Project>();
afterEach(async () => {
  for (const project of open) await project.remove();
  open.clear();
});

/** A repository with one commit on main, and a sprint ready to run. It is removed after the test. */
export function createProject({ stories = ['A'], agent = {}, config, files, ...place }: Plan = {}): Project {
  const project = new Project(place);
  project.initRepository({ 'src/base.txt': 'base\n', ...files });
  project.configure(config);
  project.writeStories(stories);
  for (const [story, turns] of Object.entries(agent)) project.stage.script(story, [turns].flat());
  return project;
}

/** An empty workspace, with a home and a state folder of its own. Nothing of the user's environment reaches it but PATH. */
export class Project {
  /** Holds everything. */
  readonly folder = realpathSync.native(mkdtempSync(path.join(os.tmpdir(), 'ralph-test-')));
  /** It is among the caches, which a script in the sandbox may write. */
  readonly stage = new Stage(path.join(this.folder, 'home', '.cache', 'stage'));
  readonly root: string;
  readonly workspace: string;
  readonly env: NodeJS.ProcessEnv = {
    PATH: [this.stage.bin, process.env.PATH].join(path.delimiter),
    HOME: path.join(this.folder, 'home'),
    RALPH_STATE_DIR: path.join(this.folder, 'state'),
    STAGE: this.stage.folder,
    GIT_CONFIG_NOSYSTEM: '1',
    RALPH_SANDBOX: HAS_SANDBOX ? 'require' : 'off',
  };

  private gitProgram = GIT;

  constructor({ name = 'repo', subfolder = '', unsandboxed }: Pick<Plan, 'name' | 'subfolder' | 'unsandboxed'> = {}) {
    open.add(this);
    if (unsandboxed) this.env.RALPH_SANDBOX = 'off';
    this.root = path.join(this.folder, name);
    this.workspace = path.join(this.root, subfolder);
    mkdirSync(this.workspace, { recursive: true });
    symlinkSync(this.stage.folder, path.join(this.folder, 'stage'), 'junction');
    const settings = '[user]\nname = Tester\nemail = tester@example.invalid\n[init]\ndefaultBranch = main\n';
    this.write({ [path.join(this.folder, 'home', '.gitconfig')]: settings });
  }

  // The user's files. Names are relative to the workspace.

  /** A file that starts with `#!` is made executable. */
  write(files: Record<string, string>): void {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(path.dirname(this.path(name)), { recursive: true });
      writeFileSync(this.path(name), text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
    }
  }

  removeFiles(name: string): void {
    rmSync(this.path(name), { recursive: true });
  }

  read(name: string): string {
    return readFileSync(this.path(name), 'utf8');
  }

  path(name: string): string {
    return path.resolve(this.workspace, name);
  }

  configure(config: Plan['config'] = {}): void {
    const usual = { agent: { kind: 'command', command: ['scripted-agent'] }, checkScript: CHECK };
    this.write({ '.ralph/config.json': JSON.stringify({ ...usual, ...config }, null, 2) });
  }

  writeStories(entries: NonNullable<Plan['stories']>): void {
    const stories = entries
      .map((entry) => (typeof entry === 'string' ? { id: entry } : entry))
      .map((story) => ({ title: `Story ${story.id}`, ...story }));
    this.write({ '.ralph/stories.json': JSON.stringify({ project: 'Test', branchName: BRANCH, stories }, null, 2) });
  }

  // The user's git.

  git(...args: string[]): string {
    return execFileSync(this.gitProgram, args, {
      cwd: this.root,
      env: this.env,
      encoding: 'utf8',
      stdio: 'pipe',
    }).trimEnd();
  }

  initRepository(files: Record<string, string>): void {
    this.git('init', '--template=');
    this.commit(files, 'Start');
  }

  /** Another repository, with one commit. Returns git for it. */
  addRepository(folder: string, files: Record<string, string> = {}): (...args: string[]) => string {
    const git = (...args: string[]) => this.git('-C', this.path(folder), ...args);
    for (const [name, text] of Object.entries({ 'src/base.txt': `base of ${folder}\n`, ...files }))
      this.write({ [`${folder}/${name}`]: text });
    for (const args of [
      ['init', '--template='],
      ['add', '--all'],
      ['commit', '--message=Start'],
    ])
      git(...args);
    return git;
  }

  /** Commits these files, and no others, in the checkout. */
  commit(files: Record<string, string>, message = 'By the user'): void {
    this.write(files);
    this.git('add', '--force', '--', ...Object.keys(files).map((name) => this.path(name)));
    this.git('commit', '--no-verify', '--message', message);
  }

  /** Visits the sprint branch to commit there. */
  commitToSprint(files: Record<string, string>): void {
    this.git('switch', BRANCH);
    this.commit(files);
    this.git('switch', 'main');
  }

  /** The subjects of the sprint branch's commits after the first, oldest first. */
  log(): string[] {
    return this.git('log', '--reverse', '--format=%s', BRANCH, '--').split('\n').slice(1);
  }

  /** The files on the sprint branch, relative to the repository. */
  files(): string[] {
    return this.git('ls-tree', '-r', '-z', '--name-only', BRANCH).split('\0').filter(Boolean);
  }

  /** A file on the sprint branch, less its last line end. */
  landed(name: string): string {
    return this.git('show', `${BRANCH}:${name}`);
  }

  // The command.

  /** Starts `ralph-sprint`. Await `.exits(code)`. */
  ralph(...args: string[]): Command {
    return new Command([process.execPath, CLI, ...args], this.workspace, this.env);
  }

  /**
   * Asserts that the command exits 2 and prints this refusal. Give its arguments, or a run that is under way. The problem
   * is the one that the command threw, or else the one with which the journal says that the run ended.
   */
  async refuses(what: string | readonly string[] | Command, ...refusal: Refusal): Promise<Command> {
    const file = path.join(this.folder, `problem-${randomUUID()}.json`);
    const command =
      what instanceof Command
        ? what
        : new Command([process.execPath, KEEP_PROBLEM, file, CLI, ...[what].flat()], this.workspace, this.env);
    const { stderr } = await command.exits(2);
    const problem: Problem | undefined = existsSync(file) ? JSON.parse(this.read(file)) : this.lastRunProblem();
    assert.ok(problem && stderr.includes(describeProblem(problem)), `It printed another problem:\n${stderr}`);
    assertProblem(problem, ...refusal);
    if (problem.output) assert.ok(stderr.includes(printable(problem.output)), `It left out the output:\n${stderr}`);
    return command;
  }

  private lastRunProblem(): Problem | undefined {
    const { ending } = new BoardReader(this.workspace).read(false);
    return ending?.kind === 'refused' ? ending.problem : undefined;
  }

  async status(): Promise<Status> {
    return JSON.parse((await this.ralph('status', '--json').exits(0)).stdout);
  }

  /** Each story's status in a few words, such as "done verified 1" or "needs-you question 1". The number is its attempts. */
  async board(): Promise<Record<string, string>> {
    const words = ({ state, reason, verified, attempts }: StoryStatus) =>
      [state, reason, verified && 'verified', String(attempts)].filter(Boolean).join(' ');
    return Object.fromEntries((await this.status()).stories.map((story) => [story.id, words(story)]));
  }

  // The machine.

  /** For the user, the engine and every script. */
  useGit(program: string): void {
    this.gitProgram = program;
    this.stage.install('git', `exec '${program}' "$@"`);
  }

  /** Runs shell scripts around each git command of the engine's whose arguments match a shell pattern. */
  aroundGit(pattern: string, { before = ':', after = ':' }): void {
    const real = `'${this.gitProgram}' "$@"`;
    this.stage.install(
      'git',
      `case "$*" in ${pattern}) ${before}; ${real}; code=$?; ${after}; exit $code;; esac\nexec ${real}`,
    );
  }

  /** Leaves only these programs on the PATH. A test of `"agent": "auto"` must call this, lest it find a real agent. */
  limitPrograms(...names: string[]): void {
    for (const name of [...names, ...(HAS_SANDBOX ? ['bwrap'] : [])])
      symlinkSync(which.sync(name), path.join(this.stage.bin, name));
    this.env.PATH = this.stage.bin;
  }

  /** Calls the engine in this process, with the project's environment. */
  async within<T>(work: () => Promise<T>): Promise<T> {
    const { env } = process;
    process.env = this.env;
    try {
      return await work();
    } finally {
      process.env = env;
    }
  }

  /** The ids of the live processes that were started for this project, however indirectly. */
  async processes(): Promise<number[]> {
    const rows = await listProcesses();
    return rows.filter((row) => row.environment().includes(`STAGE=${this.stage.folder}`)).map(({ pid }) => pid);
  }

  async remove(): Promise<void> {
    await until("the project's processes have gone", async () => {
      const left = await this.processes();
      for (const pid of left) kill(pid);
      return left.length === 0;
    });
    rmSync(this.folder, { recursive: true, force: true });
  }
}

function kill(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // It has ended since it was listed.
  }
}
