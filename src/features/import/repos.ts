// Gives the repositories of an imported sprint their names in config.json.
import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { t } from '@vscode/l10n';
import untildify from 'untildify';
import type { ImportedRepo, ImportedSetting } from '../../formats/reading';
import { distinctIds } from '../../formats/stories';
import { fieldsOf, textOf } from '../../formats/values';
import { UserError } from '../../sprint/problem';
import { MAX_REPOS } from '../../sprint/settings/config';
import { relativeName } from '../../store/paths';

export interface PlacedRepos {
  /** Maps each path in the source to a name. It is empty when the workspace's own repository is the only one. */
  names: Map<string, string>;
  settings: ImportedSetting[];
  commands: ImportedSetting[];
  remarks: string[];
}

/** `listed` is "repos" as config.json has it now. */
export function placeRepos(
  workspace: string,
  repos: ImportedRepo[],
  listed: unknown,
  hasStories: boolean,
): PlacedRepos {
  const placeOf = (folder: string) => realPath(path.resolve(workspace, untildify(folder)));
  const scripts = ({ checkScript, setupScript }: ImportedRepo, ...at: string[]) => [
    { path: [...at, 'checkScript'], value: checkScript },
    { path: [...at, 'setupScript'], value: setupScript },
  ];
  const placed: PlacedRepos = { names: new Map(), settings: [], commands: [], remarks: [] };
  const entries = Object.entries(fieldsOf(listed));
  const known = new Map(entries.map(([name, repo]) => [placeOf(textOf(fieldsOf(repo).path) ?? '.'), name]));
  const here = placeOf('.');
  if (known.size === 0 && repos.every((repo) => placeOf(repo.path) === here)) {
    return { ...placed, commands: repos.flatMap((repo) => scripts(repo)) };
  }

  // A story that names no repository uses the first one, and the sprint's existing stories name none.
  const own = repos.find((repo) => placeOf(repo.path) === here);
  const first = own ?? (hasStories && known.size === 0 ? { name: path.basename(here), path: '.' } : undefined);
  for (const repo of new Set([...(first ? [first] : []), ...repos])) {
    const place = placeOf(repo.path);
    const slug = repo.name.match(/[\p{L}\p{N}]+/gu)?.join('-') ?? 'repo';
    const name = known.get(place) ?? distinctIds([slug], [...known.values()]).join('');
    if (!known.has(place)) {
      const relative = relativeName(here, place) || '.';
      placed.settings.push({ path: ['repos', name], value: { path: existsSync(place) ? relative : repo.path } });
      if (!existsSync(place)) placed.remarks.push(t`There is no folder ${repo.path}. Correct the path of "${name}".`);
    }
    if (known.set(place, name).size > MAX_REPOS) {
      throw new UserError({
        kind: 'too-large',
        cause: t`The sprint would have more than ${MAX_REPOS} repositories.`,
        remedy: t`Split the sprint.`,
      });
    }
    placed.names.set(repo.path, name);
    placed.commands.push(...scripts(repo, 'repos', name));
  }
  return placed;
}

/** Resolves symlinks if the file exists. */
export function realPath(file: string): string {
  return existsSync(file) ? realpathSync.native(file) : file;
}
