// The checks that must pass before the Watcher starts.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { t } from '@vscode/l10n';
import { AgentPool } from '../../agent-run/agent-pool';
import { requireBrowserSetup } from '../../agent-run/browser/setup';
import type { WatchRequest } from '../../protocol/socket';
import { UserError, type ProblemKind } from '../../sprint/problem';
import type { Config } from '../../sprint/settings/config';
import { documentsOf, watcherSchema } from '../../sprint/watcher/settings';
import { configError } from '../../store/config-file';
import { CONFIG_FILE } from '../../store/paths';
import { readSprint } from '../../store/stories-file';
import { WatchJournal } from '../../store/watch-journal';
import { loginFault } from './logins';
import { trackerFor } from './places';

const START_SECONDS = 60;

/** Returns the Watcher's agents and its settings, with `devServer` set to the app to test. It runs nothing. */
export async function requireWatchable(
  workspace: string,
  own: Config,
  { url: givenUrl, logins }: WatchRequest,
): Promise<{ config: Config; agentPool: AgentPool }> {
  if (!watcherSchema.shape.url.safeParse(givenUrl).success)
    throw new UserError({
      kind: 'invalid-input',
      cause: t`"${givenUrl ?? ''}" is not a valid URL.`,
      remedy: t`Use a URL such as "http://localhost:3000".`,
    });
  const url = givenUrl ?? own.watcher.url;
  const config = url === undefined ? own : { ...own, devServer: { url, startSeconds: START_SECONDS } };
  if (!config.devServer) {
    throw new UserError({
      kind: 'missing-value',
      place: { file: CONFIG_FILE },
      cause: t`The Watcher has no app to test.`,
      remedy: t`Add "devServer", such as { "command": "npm run dev -- --port {port}", "url": "http://localhost:{port}" }, or set "watcher.url" to the URL of a running app.`,
    });
  }
  if (/^\w+:\/\/[^/]*@/.test(config.devServer.url))
    throw new UserError({
      kind: 'invalid-input',
      cause: t`The app's URL contains a login, which the agent would see.`,
      remedy: t`Remove the login from the URL.`,
    });
  for (const [name, value] of Object.entries(logins)) {
    const remedy = loginFault(value);
    if (remedy !== undefined)
      throw new UserError({ kind: 'invalid-input', cause: t`The value of ${name} is too short to be hidden.`, remedy });
  }
  requireBrowserSetup(workspace, config);
  requireSettings(workspace, config);
  trackerFor(workspace, config);
  if (readSprint(workspace).promptLoop)
    throw new UserError({
      kind: 'prompt-loop',
      cause: t`Findings cannot be added to a prompt loop.`,
      remedy: t`Start a new sprint for the Watcher.`,
    });
  new WatchJournal(workspace).read();
  return {
    config,
    agentPool: await AgentPool.resolve(workspace, { ...config, escalate: undefined }, [], { role: 'watcher' }),
  };
}

function requireSettings(workspace: string, { watcher, isolation, repos = {} }: Config): void {
  const refuse = (kind: ProblemKind, at: string[], cause: string, remedy: string) =>
    configError(workspace, { kind, path: at, cause, remedy });
  if (isolation === 'checkout')
    throw refuse(
      'unsupported',
      ['isolation'],
      t`The Watcher needs a lane of its own, but runs are set to work directly in your folder.`,
      t`Remove "isolation".`,
    );
  if (watcher.repo !== undefined && !Object.hasOwn(repos, watcher.repo))
    throw refuse(
      'not-found',
      ['watcher', 'repo'],
      t`There is no repository named "${watcher.repo}".`,
      t`Use a name from "repos", or remove "watcher.repo".`,
    );
  for (const [, file] of documentsOf(watcher)) {
    if (!existsSync(path.resolve(workspace, file)))
      throw refuse(
        'not-found',
        ['watcher', file === watcher.prd ? 'prd' : 'docs'],
        t`The file ${file} does not exist.`,
        t`Fix the path, or remove it.`,
      );
  }
}
