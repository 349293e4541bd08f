// Finds the sprint's repositories on disk, and decides where each goes in a lane.
import { existsSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { t } from '@vscode/l10n';
import { pathInside } from '../../git/paths';
import { Repository } from '../../git/repository';
import { childEnvironment, type Environment } from '../../process/environment';
import { fromHome } from '../../process/program';
import type { UserError, ProblemKind } from '../../sprint/problem';
import { MAX_REPOS, type Config } from '../../sprint/settings/config';
import { repoSettings, type RepoSetting } from '../../sprint/settings/repos';
import { SOLE_REPO } from '../../sprint/stories/stories';
import { configError, readConfig } from '../../store/config-file';
import { CONFIG_FILE, relativeName } from '../../store/paths';
import { withoutTrackerTokens } from '../withheld-tokens';
import { repositoryError, requireRepository } from './preflight';

export interface RepoLocation extends Omit<RepoSetting, 'path'> {
  repository: Repository;
  /** Its root, relative to the lane's home. The first folder of this path contains all the repositories. */
  pathInLane: string;
  /** The roots of the other repositories that are inside this one, relative to its root. */
  nested: string[];
}

/** The repositories, in the order of the settings. */
export type RepoLocations = readonly [RepoLocation, ...RepoLocation[]];

/** Opens the repositories that the settings list. Throws if they cannot all be put in one lane. */
export async function locateRepos(
  workspace: string,
  config: Config,
  env: Environment = childEnvironment(),
): Promise<RepoLocations> {
  const [first, ...others] = repoSettings(config);
  if (others.length >= MAX_REPOS) {
    const cause = t`There are more than ${MAX_REPOS} repositories in "repos".`;
    throw configError(workspace, {
      kind: 'too-large',
      path: ['repos'],
      cause,
      remedy: t`List only the repositories that the sprint needs.`,
    });
  }
  const allowed = withoutTrackerTokens(workspace, env);
  const open = async (setting: RepoSetting) => ({
    ...setting,
    repository: await openRepo(workspace, setting, allowed),
  });
  const [head, ...rest] = await Promise.all([open(first), ...others.map(open)]);
  const all = [head, ...rest];
  const top = all.reduce((folder, { repository }) => commonAncestor(folder, repository.root), head.repository.root);

  const toLocation = async ({ name, scripts, repository }: (typeof all)[number]): Promise<RepoLocation> => {
    const { root, commonFolder, git } = repository;
    const duplicate = all.find((other) => other.repository.commonFolder === commonFolder)?.name ?? name;
    if (duplicate !== name) {
      const remedy = t`List the repository once, with a check that covers both folders.`;
      throw pathError(
        workspace,
        name,
        'duplicate',
        t`${name} and ${duplicate} are in the same git repository.`,
        remedy,
      );
    }
    if (pathInside(top, root) === undefined) {
      throw pathError(
        workspace,
        name,
        'unsupported',
        t`${name} is on a different drive from ${head.name}.`,
        t`Move ${name} next to ${head.name}.`,
      );
    }
    const nested: string[] = [];
    for (const inner of all.filter(
      (other) => other.name !== name && pathInside(root, other.repository.root) !== undefined,
    )) {
      const folder = relativeName(root, inner.repository.root);
      if ((await git.list(['ls-files', '-z', '--', folder])).length > 0) {
        const remedy = t`Remove one of the two from "repos", or use a clone of ${inner.name} that is outside ${name}.`;
        throw pathError(
          workspace,
          inner.name,
          'unsupported',
          t`${name} tracks ${inner.name}, as a submodule or as files.`,
          remedy,
        );
      }
      nested.push(folder);
    }
    return {
      name,
      scripts,
      repository,
      nested,
      pathInLane: path.join(path.basename(top) || 'root', path.relative(top, root)),
    };
  };
  return Promise.all([toLocation(head), ...rest.map(toLocation)]);
}

/** Opens the repositories to read the sprint's commits. This works without a settings file too. */
export function openRepositories(workspace: string): Promise<Pick<RepoLocation, 'name' | 'repository'>[]> {
  const isSetUp = existsSync(path.join(workspace, CONFIG_FILE));
  const settings = isSetUp ? repoSettings(readConfig(workspace)) : [{ name: SOLE_REPO, path: '.' }];
  const env = withoutTrackerTokens(workspace);
  return Promise.all(
    settings.map(async (one) => ({ name: one.name, repository: await openRepo(workspace, one, env) })),
  );
}

export async function openRepo(
  workspace: string,
  setting: Omit<RepoSetting, 'scripts'>,
  env: Environment,
): Promise<Repository> {
  const { name } = setting;
  if (name === SOLE_REPO) return requireRepository(workspace, env);
  const folder = path.resolve(realpathSync.native(workspace), fromHome(setting.path));
  const remedy = t`Correct "path", or clone the repository there.`;
  if (!existsSync(folder))
    throw pathError(workspace, name, 'not-found', t`The folder ${folder} does not exist.`, remedy);
  if (!statSync(folder).isDirectory())
    throw pathError(workspace, name, 'invalid-value', t`The path ${folder} is not a folder.`, remedy);
  const opened = await Repository.open(folder, env);
  if (opened instanceof Repository) return opened;
  const userError = repositoryError(opened);
  if (userError.problem.kind !== 'no-repository') throw userError;
  throw pathError(workspace, name, 'invalid-value', t`The folder ${folder} is not in a git repository.`, remedy);
}

function pathError(workspace: string, name: string, kind: ProblemKind, cause: string, remedy: string): UserError {
  return configError(workspace, { kind, path: ['repos', name, 'path'], cause, remedy });
}

function commonAncestor(folder: string, other: string): string {
  const parent = path.dirname(folder);
  return pathInside(folder, other) !== undefined || parent === folder ? folder : commonAncestor(parent, other);
}
