import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import type { LaneMemory } from './lane-memory';
import { readSubmodules } from './submodules';
import type { Worktree } from './worktree';

/**
 * Leaves each submodule as it is committed, or as set-up left it. One that has been edited, or is at another commit,
 * is emptied as in a new clone, for set-up to fill again. Returns the ignored files in those that stay.
 */
export async function tidySubmodules(
  worktree: Worktree,
  memory: LaneMemory,
  onStray?: (name: string) => void,
): Promise<string[]> {
  const ignored: string[] = [];
  for (const submodule of await readSubmodules(worktree.git)) {
    const { name } = submodule;
    const folder = path.join(worktree.root, name);
    // It went with the submodule that held it.
    if (!existsSync(folder)) continue;
    if (memory.isIntact(submodule)) {
      const strays = submodule.untracked.filter((file) => !memory.keepsInSubmodule(file));
      for (const file of strays) onStray?.(file);
      worktree.remove(strays);
      ignored.push(...submodule.ignored);
    } else {
      memory.forgetSubmodule(name);
      worktree.remove(readdirSync(folder).map((file) => `${name}/${file}`));
    }
  }
  return ignored;
}
