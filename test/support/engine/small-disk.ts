// A disk that can really fill: a small file system in memory, which only the command and its children can see.
import { spawnSync } from 'node:child_process';
import { renameSync, rmSync } from 'node:fs';
import os from 'node:os';
import type { Command } from './command';
import { runWithFault } from './faults';
import type { Project } from './project';

const UNSHARE = ['unshare', '--user', '--map-root-user', '--mount'];
const MOUNT = ['mount', '-t', 'tmpfs', '-o', 'size=4m', 'tmpfs'];

/** The file system ends with the namespace, so what it holds is copied out first. */
const ON_SMALL_DISK = `folder=$1; shift
  mkdir -p "$folder" && cp -a "$folder" "$folder.before" && ${MOUNT.join(' ')} "$folder" || exit 99
  cp -a "$folder.before/." "$folder" && cd "$PWD" || exit 99
  "$@"; code=$?
  rm -f "$folder/filler" && cp -a "$folder" "$folder.after" && exit $code`;

export function canMount(): boolean {
  return spawnSync(UNSHARE[0], [...UNSHARE.slice(1), ...MOUNT, os.tmpdir()]).status === 0;
}

/** Runs with `folder` on a disk that fills up just before an effect. Afterwards it is back on one that has room. */
export async function runOutOfSpace(project: Project, folder: string, at: number): Promise<Command> {
  const fill = { kind: 'script', script: `cat /dev/zero >'${folder}/filler'; true` } as const;
  const run = runWithFault(project, fill, at, [...UNSHARE, 'sh', '-c', ON_SMALL_DISK, 'sh', folder]);
  await run.ended;
  rmSync(folder, { recursive: true });
  renameSync(`${folder}.after`, folder);
  return run;
}
