// The files that a lane gets from the user's checkout, and not from git.
import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { t } from '@vscode/l10n';
import picomatch from 'picomatch';
import { escapePath, glob } from 'tinyglobby';
import { INSTRUCTION_FILES } from '../../agents/instruction-files';
import { Git } from '../../git/git';
import { Nested } from '../../git/nested';
import type { Repository } from '../../git/repository';
import { readStatus, type Status } from '../../git/status';
import { UserError } from '../../sprint/problem';
import type { Secrets } from '../../sprint/secrets';
import { CONFIG_FILE, RALPH_FOLDER, RUN_FOLDER } from '../../store/paths';
import type { RepoLocation } from '../repos/locations';
import type { Repo } from '../repos/repos';

/** A larger file holds data and not settings, so it is not searched for secrets. */
const MAX_SETTINGS_BYTES = 100_000;

const LOCAL_SETTINGS = /(^|\/)(\.env(\.[^/]+)?|\.npmrc|\.dev\.vars|local\.properties|auth\.json)$/;

/** Whether a file's name says that it holds one person's settings for a project. */
export function isLocalSetting(name: string): boolean {
  return LOCAL_SETTINGS.test(name);
}

/** Returns the files that `copyFiles` names, relative to the repository. Secrets in them are masked from now on. */
export async function filesToCopy({ repository, scripts, nested }: RepoLocation, secrets: Secrets): Promise<string[]> {
  if (scripts.copyFiles.length === 0) return [];
  const ignore = ['**/.git', '**/.git/**', `${RUN_FOLDER}/**`];
  const found = await glob(scripts.copyFiles, { cwd: repository.folder, dot: true, ignore });
  const names = found
    .map((name) => path.posix.join(repository.prefix, name))
    .filter((name) => !nested.some((folder) => name.startsWith(`${folder}/`)));
  const outside = names.find((name) => name.startsWith('../'));
  if (outside !== undefined) {
    throw new UserError({
      kind: 'invalid-value',
      place: { file: CONFIG_FILE },
      cause: t`A file outside the repository cannot be copied to a lane, but "copyFiles" names ${outside}.`,
      remedy: t`Copy it in "setupScript" instead.`,
    });
  }
  // A file that git tracks is code, and comes from the branch instead.
  const tracked = new Set(await repository.git.list(['ls-files', '-z']));
  return readable(repository, names, secrets).filter((name) => !tracked.has(name));
}

/** Returns the user's instructions for agents that git does not track. */
export async function instructionsToCopy(repo: Repo, secrets: Secrets): Promise<string[]> {
  return readable(repo.repository, await (repo.instructions ??= findInstructions(repo)), secrets);
}

async function findInstructions(repo: RepoLocation): Promise<string[]> {
  const { root } = repo.repository;
  const isInstruction = picomatch(
    INSTRUCTION_FILES.map((pattern) => `**/${pattern}`),
    { dot: true },
  );
  const { untracked, ignored } = await untrackedInCheckout(repo);
  const names = [...untracked, ...ignored];
  // git lists an ignored folder as one name. Only an agent's own folder is searched, and never one like node_modules.
  const tops = new Set(INSTRUCTION_FILES.map((pattern) => pattern.split('/')[0]));
  const folders = names.filter((name) => name.endsWith('/') && name.split('/').some((part) => tops.has(part)));
  const ignore = ['**/node_modules/**', '**/worktrees/**', '**/.git/**'];
  const inside = await glob(
    folders.map((folder) => `${escapePath(folder)}**`),
    { cwd: root, dot: true, ignore },
  );
  return [...names, ...inside].filter((name) => isInstruction(name));
}

/** Lists what the user's checkout has and a lane lacks. A folder that git ignores is one name that ends in a slash. */
export function untrackedInCheckout({
  repository,
  nested,
}: Pick<RepoLocation, 'repository' | 'nested'>): Promise<Status> {
  const { root, prefix, git } = repository;
  const reader = new Git(root, { ...git.env, GIT_OPTIONAL_LOCKS: '0' });
  return readStatus({ git: reader, nested: new Nested(root, [...nested, prefix + RALPH_FOLDER]) });
}

/** Returns those that are files, and masks the secrets in them from now on. */
function readable({ root }: Repository, names: readonly string[], secrets: Secrets): string[] {
  return names.filter((name) => {
    const stats = statSync(path.join(root, name), { throwIfNoEntry: false });
    if (!stats?.isFile()) return false;
    if (stats.size <= MAX_SETTINGS_BYTES) secrets.learnFrom(readFileSync(path.join(root, name), 'utf8'));
    return true;
  });
}
