import { cpSync, existsSync, lstatSync } from 'node:fs';
import path from 'node:path';
import { nulTerminated } from './git';
import type { LaneMemory, Turn } from './lane-memory';
import { covers, readStatus, type Status } from './status';
import type { Worktree } from './worktree';

export interface Snapshot {
  tree: string;
  /** New files that git ignores. They are in no commit, so no check may rely on them. */
  ignored: string[];
}

const SAVED_INDEX = 'ralph-index';

/** The agent may stage, commit or mark files unchanged as it likes: its work is measured against this copy. */
export function rememberIndex(worktree: Worktree): void {
  copyIndex(worktree, 'index', SAVED_INDEX);
}

/** Stages what the lane's files hold that they did not when the turn began. */
export async function takeSnapshot(
  worktree: Worktree,
  memory: LaneMemory,
  turn: Turn,
  ours: string,
): Promise<Snapshot> {
  const { git } = worktree;
  const agentIndex = 'ralph-agent-index';
  if (existsSync(path.join(worktree.gitFolder, 'index'))) copyIndex(worktree, 'index', agentIndex);
  copyIndex(worktree, SAVED_INDEX, 'index');
  const status = await withoutNestedRepositories(worktree, memory);
  const forced = status.ignored.length === 0 ? [] : await forcedIn(worktree, agentIndex, status);

  const edited = status.modified.filter((name) => !memory.keepsEdit(name));
  const added = [...status.untracked, ...forced].filter((name) => !memory.keeps(name) && !memory.fromChecks.has(name));
  const paths = [...edited, ...added].filter((name) => !name.startsWith(ours)).map((name) => name.replace(/\/$/, ''));
  const known = new Set([...turn.ignored, ...paths]);
  const ignored = status.ignored.filter((name) => !covers(known, name) && !memory.keeps(name));
  if (paths.length > 0) {
    await git.run(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], nulTerminated(paths));
  }
  return { tree: await git.run(['write-tree']), ignored };
}

/** Ignored files that the agent added to git all the same. */
async function forcedIn({ git, gitFolder }: Worktree, index: string, status: Status): Promise<string[]> {
  const args = ['ls-files', '-z', '--cached', '--ignored', '--exclude-standard'];
  const { stdout } = await git.try(args, { env: { GIT_INDEX_FILE: path.join(gitFolder, index) } });
  const ignored = new Set(status.ignored);
  return stdout.split('\0').filter((name) => covers(ignored, name));
}

/** A scaffolding tool may run `git init` in the folder that it makes, and git would then record none of its files. */
async function withoutNestedRepositories(worktree: Worktree, memory: LaneMemory): Promise<Status> {
  for (;;) {
    const status = await readStatus(worktree.git);
    const nested = status.untracked
      .filter((name) => name.endsWith('/') && !memory.keeps(name))
      .map((name) => path.join(worktree.root, name, '.git'))
      // A submodule has a file there instead, and is recorded as a submodule.
      .filter((folder) => lstatSync(folder, { throwIfNoEntry: false })?.isDirectory());
    if (nested.length === 0) return status;
    worktree.remove(nested);
  }
}

/** git trusts a file that is older than the index to be unchanged, so a copy must keep its time. */
function copyIndex({ gitFolder }: Worktree, from: string, to: string): void {
  cpSync(path.join(gitFolder, from), path.join(gitFolder, to), { preserveTimestamps: true });
}
