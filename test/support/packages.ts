import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';

/**
 * Installs a program from npm once, and returns the folder that it is in. It is outside the project, because an agent
 * is too large for every `npm install`, and a hook manager would install itself in our repository.
 */
export async function installPackage(spec: string, flags: string[] = []): Promise<string> {
  const packages = join(homedir(), '.cache', 'ralph-sprint-ci', 'packages');
  const prefix = join(packages, spec.replace(/^@.*\//, ''));
  if (!existsSync(prefix)) {
    await mkdir(packages, { recursive: true });
    // Installed aside and then renamed, so that an install that was cut short is never taken for a whole one.
    const staging = await mkdtemp(`${prefix}-`);
    try {
      await execa('npm', ['install', '--prefix', staging, '--no-audit', '--no-fund', ...flags, spec], {
        stdin: 'ignore',
      });
      await rename(staging, prefix);
    } catch (error) {
      // Another run may have got there first.
      if (!existsSync(prefix)) throw error;
    } finally {
      await rm(staging, { recursive: true, force: true });
    }
  }
  return join(prefix, 'node_modules', '.bin');
}
