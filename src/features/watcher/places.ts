// Where findings are filed.
import { t } from '@vscode/l10n';
import type { Run } from '../../runner/run';
import type { Config } from '../../sprint/settings/config';
import type { TrackerSource } from '../../sprint/tracking/tracker-schemas';
import type { WatcherSettings } from '../../sprint/watcher/settings';
import { configError } from '../../store/config-file';
import { readSprint } from '../../store/stories-file';
import type { WatchJournal } from '../../store/watch-journal';
import { definitionOf, filingSource } from '../../trackers/catalogue';
import { tokenFor, type Credential } from '../../trackers/credential';
import { FindingFiler } from './finding-filer';
import { logWatcher } from './session';

/**
 * Returns the tracker to file findings in, or undefined to file them in the sprint. By default, a tracker is used only
 * if the builders take new issues from it.
 */
export function trackerFor(
  workspace: string,
  { watcher, tracker }: Pick<Config, 'watcher' | 'tracker'>,
): TrackerSource | undefined {
  const { tracker: source } = readSprint(workspace);
  const isDefault = watcher.fileTo === undefined && source && definitionOf(source).filing?.reachesBuilders(source);
  if (watcher.fileTo !== 'tracker') return isDefault ? source : undefined;
  const found = filingSource(source, tracker?.kind);
  if (found) return found;
  throw configError(workspace, {
    kind: 'missing-value',
    path: ['watcher', 'fileTo'],
    cause: t`No tracker is configured, so findings cannot be filed in one.`,
    remedy: t`Connect Linear, start from GitHub, or set "watcher.fileTo" to "sprint".`,
  });
}

/** `credential` is the tracker's credential, if the editor has passed one. */
export async function filerFor(
  run: Run,
  journal: WatchJournal,
  watcher: WatcherSettings,
  credential?: Credential,
): Promise<FindingFiler> {
  const { workspace, config } = run;
  // A story is marked for the browser by the run's own `devServer`, since that is the one that its builder would get.
  const settings = { ...config, watcher };
  const source = trackerFor(workspace, settings);
  const filing = source && definitionOf(source).filing;
  if (!filing) return new FindingFiler(workspace, journal, settings);
  const onWait = (seconds: number) => logWatcher(run, `Waiting ${Math.ceil(seconds)} s for the tracker's rate limit`);
  return new FindingFiler(workspace, journal, settings, {
    name: filing.name(source, config),
    filing: await filing.open(run, source, { onWait, token: tokenFor(source, credential) }),
  });
}
