import { existsSync, statfsSync } from 'node:fs';

/** With less than this free, a failure is taken to be the disk's. */
const MIN_FREE_BYTES = 1_000_000;

/** Programs tell of a full disk in many ways, and some not at all, so the disk itself is asked. */
export function requireRoom(...folders: string[]): void {
  for (const folder of folders.filter((name) => existsSync(name))) {
    const { blocks, bavail, bsize } = statfsSync(folder);
    // Some network file systems give no figures.
    if (blocks > 0 && bavail * bsize < MIN_FREE_BYTES) throw new Error(`ENOSPC: there is no room in ${folder}`);
  }
}
