import { spawn } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { childEnvironment } from '../../process/environment';
import { EXIT } from '../../protocol/exit-codes';
import { TRANSLATION_VARIABLE } from '../../protocol/language';
import type { WatchRequest } from '../../protocol/socket';
import { UserError } from '../../sprint/problem';
import { Journal } from '../../store/journal';
import { ensureRunFolder, RUN_FOLDER } from '../../store/paths';
import { trackerToken } from '../trackers/tracker-token';
import type { SprintFolder } from '../workspace/sprint-folder';
import { networkSettings } from './network-settings';

/** The runner's standard error. It is the only record if the runner dies before it can write the journal. */
const ERROR_LOG = `${RUN_FOLDER}/runner.log`;
const POLL_MS = 50;

export interface EditorRunScope {
  stories?: readonly string[];
  iterations?: number;
  interactive?: 'editor';
  watch?: boolean;
  watcher?: Omit<WatchRequest, 'url'>;
}

/**
 * Starts `ralph-sprint run` or `watch`, and returns once the folder has connected to it or it has ended. It is detached
 * and shares no pipe with the editor, so it survives a reload of the window.
 */
export async function startRunner(
  folder: SprintFolder,
  cli: string,
  secrets: vscode.SecretStorage,
  { stories = [], iterations, interactive, watch, watcher }: EditorRunScope,
): Promise<void> {
  const journal = new Journal(folder.path, folder.readBoard().branch);
  const lastRun = journal.read().run?.since;
  const credential = await trackerToken(folder, secrets);
  const runFlags = [
    ...(iterations === undefined ? [] : [String(iterations)]),
    ...stories.map((story) => `--story=${story}`),
    ...(interactive ? ['--in-editor'] : []),
    ...(watch ? ['--watch'] : []),
  ];
  const args = watcher ? ['watch', ...(watcher.afresh ? ['--afresh'] : [])] : ['run', ...runFlags];

  await folder.whileStarting(async () => {
    const input = JSON.stringify({ logins: watcher?.logins, credential, network: networkSettings() });
    const child = spawnDetached(folder.path, [cli, ...args, '--secrets-on-stdin'], input);
    while (!folder.runner && child.code === undefined) {
      await sleep(POLL_MS);
      await folder.refresh();
    }
    if (folder.runner || journal.read().run?.since !== lastRun) return;
    if (child.code === EXIT.busy) {
      throw new UserError({
        kind: 'busy',
        cause: t`Set Up or another run is using the lane.`,
        remedy: t`Wait for it to finish, and then start the loop.`,
      });
    }
    throw new UserError({
      kind: 'other',
      cause: t`The loop could not start.`,
      remedy: t`See the log for the cause.`,
      place: { file: ERROR_LOG },
    });
  });
}

/** The result's `code` is set on exit. Secrets are piped, as other processes can read arguments and the environment. */
function spawnDetached(cwd: string, args: string[], input: string): { code?: number | null } {
  ensureRunFolder(cwd);
  const errors = openSync(path.join(cwd, ERROR_LOG), 'w');
  try {
    const child = spawn(process.execPath, args, {
      cwd,
      env: { ...childEnvironment(), ELECTRON_RUN_AS_NODE: '1', [TRANSLATION_VARIABLE]: vscode.l10n.uri?.fsPath },
      detached: true,
      stdio: ['pipe', 'ignore', errors],
      windowsHide: true,
    });
    const outcome: { code?: number | null } = {};
    child.once('exit', (code) => (outcome.code = code)).once('error', () => (outcome.code = null));
    child.stdin?.on('error', () => undefined).end(input);
    child.unref();
    return outcome;
  } finally {
    closeSync(errors);
  }
}
