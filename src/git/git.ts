import { devNull } from 'node:os';
import { execa } from 'execa';
import type { Environment } from '../process/environment';
import { requireRoom } from './disk';

/** Our bookkeeping is not the user's doing, so it runs none of their hooks and starts nothing that outlives it. */
export const QUIET = ['gc.auto=0', 'maintenance.auto=false', 'core.fsmonitor=false'].flatMap((item) => ['-c', item]);
export const NO_HOOKS = ['-c', `core.hooksPath=${devNull}`];
const PLUMBING = [...QUIET, ...NO_HOOKS, '--literal-pathspecs'];

export interface GitResult {
  /** Undefined when git could not be started. */
  code: number | undefined;
  stdout: string;
  stderr: string;
}

export interface GitOptions {
  input?: string;
  env?: Environment;
}

export class GitError extends Error {
  constructor(args: readonly string[], { stderr }: GitResult) {
    super(`git ${args[0] ?? ''} failed: ${stderr}`);
  }
}

/** git's plumbing, in one folder. */
export class Git {
  constructor(
    readonly cwd: string,
    readonly env: Environment,
  ) {}

  /** A full disk throws all the same, lest it be taken for git's answer. */
  async try(args: readonly string[], { input, env }: GitOptions = {}): Promise<GitResult> {
    const { exitCode, stdout, stderr, originalMessage } = await execa('git', [...PLUMBING, ...args], {
      cwd: this.cwd,
      env: { ...this.env, ...env },
      extendEnv: false,
      ...(input === undefined ? { stdin: 'ignore' } : { input }),
      // Out of reach of a terminal's Ctrl+C, which must let the work be saved.
      detached: process.platform !== 'win32',
      reject: false,
    });
    if (exitCode !== 0 && stderr !== '') requireRoom(this.cwd, this.env.GIT_DIR ?? this.cwd);
    return { code: exitCode, stdout, stderr: stderr || (originalMessage ?? '') };
  }

  async run(args: readonly string[], options?: GitOptions): Promise<string> {
    const result = await this.try(args, options);
    if (result.code !== 0) throw new GitError(args, result);
    return result.stdout;
  }

  /** For a command with `-z`. */
  async list(args: readonly string[]): Promise<string[]> {
    return (await this.run(args)).split('\0').filter(Boolean);
  }
}

/** Input for a command with `-z --stdin`. */
export function nulTerminated(paths: readonly string[]): GitOptions {
  return { input: paths.map((path) => `${path}\0`).join('') };
}
