// The user's own checkout, which is changed only when they ask.
import { execa } from 'execa';
import type { Repository } from './repository';

/** The file that changes when the user switches branch. */
export function headFile({ git }: Repository): Promise<string> {
  return git.run(['rev-parse', '--path-format=absolute', '--git-path', 'HEAD']);
}

/** Empty when HEAD is detached. */
export function currentBranch({ git }: Repository): Promise<string> {
  return git.run(['branch', '--show-current']);
}

/** Switches as the user would, with their hooks. Returns what git said, if it refused. */
export async function switchBranch({ git }: Repository, name: string): Promise<string | undefined> {
  const options = { cwd: git.cwd, env: git.env, extendEnv: false, stdin: 'ignore', reject: false } as const;
  const { failed, stderr } = await execa('git', ['switch', '--no-guess', '--end-of-options', name], options);
  return failed ? stderr : undefined;
}

export async function setIdentity({ git }: Repository, name: string, email: string): Promise<void> {
  await git.run(['config', '--global', '--', 'user.name', name]);
  await git.run(['config', '--global', '--', 'user.email', email]);
}
