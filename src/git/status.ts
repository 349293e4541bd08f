import type { Git } from './git';

/** A worktree compared with its index. A path that ends in a slash stands for a whole folder. */
export interface Status {
  head: string;
  /** Undefined when HEAD is detached. */
  branch: string | undefined;
  /** Edited or deleted. */
  modified: string[];
  /** Those of `modified` that are gone. */
  deleted: string[];
  untracked: string[];
  ignored: string[];
}

export async function readStatus(git: Git): Promise<Status> {
  const records = await git.list([
    ...['status', '--porcelain=v2', '-z', '--branch', '--no-ahead-behind', '--no-renames'],
    ...['--untracked-files=all', '--ignored=matching', '--ignore-submodules=dirty'],
  ]);
  const matching = (pattern: RegExp) => records.flatMap((record) => pattern.exec(record)?.[1] ?? []);
  return {
    head: matching(/^# branch\.oid (.+)/)[0] ?? '',
    branch: matching(/^# branch\.head (?!\(detached\))(.+)/)[0],
    modified: matching(/^(?:1 .[^.](?: \S+){6}|u(?: \S+){9}) (.+)/s),
    deleted: matching(/^1 .D(?: \S+){6} (.+)/s),
    untracked: matching(/^\? (.+)/s),
    ignored: matching(/^! (.+)/s),
  };
}

/** Whether `paths` has this path, or a folder that holds it. */
export function covers(paths: { has(path: string): boolean }, path: string): boolean {
  for (let slash = path.indexOf('/'); slash >= 0; slash = path.indexOf('/', slash + 1)) {
    if (paths.has(path.slice(0, slash + 1))) return true;
  }
  return paths.has(path);
}
