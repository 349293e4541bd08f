import { existsSync } from 'node:fs';
import path from 'node:path';
import { t } from '@vscode/l10n';
import { hasRunner } from '../../project/ownership/link';
import { asOwner } from '../../project/ownership/orphans';
import { UserError } from '../../sprint/problem';
import { lanesFolder, RUN_FOLDER } from '../../store/paths';
import { sweepLanes } from './lanes';
import { sweepLogs } from './logs';
import type { CleanResult } from './outcome';
import { sweepRefs } from './refs';
import { Sweep, type SweepOptions } from './sweep';

/** Removes lanes and old logs, never through a link, and never unsaved work. */
export async function clean(workspace: string, options: SweepOptions): Promise<CleanResult> {
  const sweep = new Sweep(options);
  // Taking ownership of a folder that has never had a run would leave files in it.
  if (![path.join(workspace, RUN_FOLDER), lanesFolder(workspace)].some((folder) => existsSync(folder)))
    return sweep.outcome;
  await requireNoRunner(workspace);

  const sweepAll = async () => {
    await sweepLanes(workspace, sweep);
    await sweepLogs(workspace, sweep);
    if (options.refs) await sweepRefs(workspace, sweep);
    return sweep.outcome;
  };
  const ifBusy = new UserError({
    kind: 'busy',
    cause: t`Another command is using the lanes.`,
    remedy: t`Clean up after that command finishes.`,
  });
  // A dry run kills no processes, so it must keep a killed runner's claim, which is needed to find its orphans.
  return options.dryRun ? sweepAll() : asOwner(workspace, ifBusy, sweepAll);
}

async function requireNoRunner(workspace: string): Promise<void> {
  if (!(await hasRunner(workspace))) return;
  throw new UserError({
    kind: 'busy',
    cause: t`Nothing can be cleaned up while the loop is running.`,
    remedy: t`Wait for the loop to finish, or stop it with "ralph-sprint stop" or Stop Loop.`,
  });
}
