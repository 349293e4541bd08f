// Lanes are made from commits, so the user is told which of their files no agent will see.
import { t } from '@vscode/l10n';
import { uncommittedPaths } from '../../git/checkout';
import type { Config } from '../../sprint/settings/config';
import { listed } from '../../sprint/text';
import { aboutRepo } from '../../sprint/wording';
import { RALPH_FOLDER } from '../../store/paths';
import type { RepoLocation, RepoLocations } from './locations';

/** Returns a sentence for each repository that has such files. */
export async function uncommittedWarnings({ isolation }: Config, locations: RepoLocations): Promise<string[]> {
  if (isolation !== 'lanes') return [];
  const warnings = await Promise.all(
    locations.map(async (location) => {
      const unseen = await unseenFiles(location);
      if (unseen.length === 0) return [];
      const files = listed(unseen, 3);
      const warning =
        unseen.length === 1
          ? t`Agents work from commits, so they will not see 1 uncommitted file: ${files}.`
          : t`Agents work from commits, so they will not see ${unseen.length} uncommitted files: ${files}.`;
      return aboutRepo(warning, location.name);
    }),
  );
  return warnings.flat();
}

/** Leaves out the sprint's own files, those that are copied into lanes, and the sprint's other repositories. */
async function unseenFiles({ repository, scripts, nested }: RepoLocation): Promise<string[]> {
  const { prefix } = repository;
  const seen = [...[RALPH_FOLDER, ...scripts.copyFiles].map((name) => prefix + name), ...nested];
  const isSeen = (file: string) => seen.some((name) => `${file}/`.startsWith(`${name.replace(/\/$/, '')}/`));
  // This is only advice, so a checkout that git cannot read must not stop a run.
  const files = await uncommittedPaths(repository).catch(() => []);
  return files.filter((file) => !isSeen(file));
}
