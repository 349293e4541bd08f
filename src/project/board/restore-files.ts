// `git clean` deletes the sprint's files if git does not track them. This puts them back from their spare copies.
import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { t } from '@vscode/l10n';
import { glob } from 'tinyglobby';
import { Repository } from '../../git/repository';
import { childEnvironment } from '../../process/environment';
import { UserError } from '../../sprint/problem';
import { listed } from '../../sprint/text';
import { RALPH_FOLDER } from '../../store/paths';
import { missingFiles, restoreFiles, saveSpareFiles, sparesFolder, wasCleaned } from '../../store/spare-copies';

/** A deletion is over when no file has disappeared for this long. */
const QUIET_MS = 1000;

/**
 * Returns a sentence if it has restored anything. It throws if git has the files, since `git stash pop` and `git switch`
 * would refuse to overwrite a copy.
 */
export async function restoreSprintFiles(workspace: string): Promise<string | undefined> {
  const repository = await Repository.open(workspace, childEnvironment());
  if (!(repository instanceof Repository)) return undefined;
  const folder = sparesFolder(repository.commonFolder, workspace);
  const missing = missingFiles(workspace, folder);
  const [first] = missing;
  if (first === undefined) return undefined;

  const remedy = await howToGetBack(repository, first, statSync(path.join(folder, path.basename(first))).mtimeMs);
  if (remedy !== undefined) {
    const spare = t`There is also a backup in ${path.relative(workspace, folder)}.`;
    throw new UserError({ kind: 'not-set-up', cause: t`The file ${first} is missing.`, remedy: `${remedy} ${spare}` });
  }
  restoreFiles(workspace, folder);
  return t`Restored ${listed(missing)} from the last run's backup.`;
}

/**
 * For a caller that watches the files. While all of `.ralph/` is being deleted, it can look as if `git clean` had run,
 * so this waits for the deletion to end.
 */
export async function restoreIfCleaned(workspace: string): Promise<void> {
  const options = { cwd: path.join(workspace, RALPH_FOLDER), dot: true, onlyFiles: false, followSymbolicLinks: false };
  const count = async () => (await glob('**', options)).length;
  let before: number;
  do {
    before = await count();
    await sleep(QUIET_MS);
  } while ((await count()) < before);
  if (wasCleaned(workspace)) await restoreSprintFiles(workspace);
}

/** Call it when another sprint has become the current one. Otherwise only a run updates the spare copies. */
export async function updateSpareFiles(workspace: string): Promise<void> {
  const repository = await Repository.open(workspace, childEnvironment());
  const folder = repository instanceof Repository ? sparesFolder(repository.commonFolder, workspace) : undefined;
  if (folder !== undefined && existsSync(folder)) saveSpareFiles(workspace, folder);
}

async function howToGetBack({ git, prefix }: Repository, file: string, savedAt: number): Promise<string | undefined> {
  const has = async (commit: string) => (await git.try(['cat-file', '-e', `${commit}:${prefix}${file}`])).code === 0;
  if (await has('HEAD')) return t`Run "git restore ${file}".`;
  const stashedAt = Number(await git.ask(['log', '-1', '--no-show-signature', '--format=%ct', 'refs/stash', '--']));
  if (stashedAt >= Math.floor(savedAt / 1000) && ((await has('refs/stash')) || (await has('refs/stash^3'))))
    return t`The file is in your stash. Run "git stash pop".`;
  const previous = await git.ask(['rev-parse', '--abbrev-ref', '@{-1}']);
  return previous && (await has(previous))
    ? t`The file is on the branch ${previous}. Switch back to that branch.`
    : undefined;
}
