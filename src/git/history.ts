// Reading what is in commits, for the editor to show.
import { execa } from 'execa';
import type { Repository } from './repository';

/** An added file has no `before`, and a deleted one no `after`. */
export interface FileChange {
  before?: string;
  after?: string;
}

export async function changesBetween({ git }: Repository, from: string, to: string): Promise<FileChange[]> {
  const args = ['diff-tree', '-r', '-z', '--name-status', '--find-renames', '--ignore-submodules', '--end-of-options'];
  const fields = await git.list([...args, from, to]);
  const changes: FileChange[] = [];
  for (let status; (status = fields.shift());) {
    const first = fields.shift();
    const after = status.startsWith('R') ? fields.shift() : first;
    changes.push({ before: status === 'A' ? undefined : first, after: status === 'D' ? undefined : after });
  }
  return changes;
}

/** Undefined when the repository has no such commit, or the commit no such file. */
export async function fileAt({ git }: Repository, commit: string, file: string): Promise<Uint8Array | undefined> {
  const { failed, stdout } = await execa('git', ['cat-file', 'blob', '--end-of-options', `${commit}:${file}`], {
    cwd: git.cwd,
    env: git.env,
    extendEnv: false,
    encoding: 'buffer',
    stripFinalNewline: false,
    reject: false,
  });
  return failed ? undefined : stdout;
}
