import { realpathSync } from 'node:fs';
import path from 'node:path';
import { t } from '@vscode/l10n';
import { scriptFailure } from '../../gate/failure';
import { pathInside } from '../../git/paths';
import type { Environment } from '../../process/environment';
import type { Executor } from '../../process/launch';
import { hostExecutor, runScript, type Script } from '../../project/executor';
import { filesToCopy } from '../../project/lanes/copied-files';
import { saveLaneFiles } from '../../project/lanes/lane-editors';
import { laneEnvironment } from '../../project/lanes/lane-environment';
import { FIRST_MANUAL_LANE } from '../../project/lanes/lanes';
import { locateRepos, type RepoLocation, type RepoLocations } from '../../project/repos/locations';
import { nameInJournal } from '../../project/repos/repos';
import { Sandbox } from '../../project/sandbox/sandbox';
import type { Diagnostic } from '../../sprint/journal/diagnostic';
import { UserError } from '../../sprint/problem';
import { Secrets } from '../../sprint/secrets';
import type { Config } from '../../sprint/settings/config';
import { repoSettings } from '../../sprint/settings/repos';
import { GLYPHS, logDiagnostic } from '../../sprint/wording';
import { configError, readConfig } from '../../store/config-file';
import { ensureRunFolder, laneHome, relativeName, repoSuffix, RUN_FOLDER } from '../../store/paths';
import { readReserved } from '../../store/reserved-lanes';

export interface CheckDiagnostic extends Diagnostic {
  /** The repository that `file` is relative to, when the settings list some. */
  repo?: string;
}

export interface CheckResult {
  passed: boolean;
  diagnostics: CheckDiagnostic[];
  /** Returns the absolute path of a diagnostic's file. */
  fileOf: (finding: CheckDiagnostic) => string;
}

/** Where the user is. */
export interface CheckPlace {
  workspace: string;
  /** Set if they are in one of the workspace's lanes, with the folder that they have open. */
  lane?: { number: number; folder: string };
}

/** The files of one repository that the check runs on. */
interface Target {
  location: RepoLocation;
  root: string;
  executor: Executor;
  env: Environment;
  logName: string;
}

/** Runs the check on the files that the user is working on, as they are. It decides nothing about any story. */
export async function checkFiles(
  { workspace, lane }: CheckPlace,
  signal: AbortSignal,
  onLines?: (lines: string[]) => void,
): Promise<CheckResult> {
  requireCheck(workspace);
  const config = readConfig(workspace);
  const locations = await locateRepos(workspace, config);
  const targets = lane ? [await inLane(workspace, config, locations, lane)] : locations.map(inCheckout);
  const secrets = new Secrets(process.env);
  ensureRunFolder(workspace);

  const diagnostics: CheckDiagnostic[] = [];
  for (const target of targets) {
    const { location } = target;
    const command = location.scripts.checkScript;
    if (command === null) continue;
    if (locations.length > 1) onLines?.([`${GLYPHS.running} ${location.name}`]);
    // Nothing is copied here, but this call makes sure that the secrets in those files are masked.
    await filesToCopy(location, secrets);
    const script = { command, mask: secrets.mask, seconds: config.limits.checkSeconds, signal, onLines };
    diagnostics.push(...(await findingsIn(workspace, target, script)));
  }
  // The path follows the one that the user opened. With its symlinks resolved, it would open a second tab.
  const opened = lane?.folder ?? workspace;
  const fileOf = ({ repo, file }: CheckDiagnostic) => {
    const { root = opened } = targets.find(({ location }) => location.name === repo) ?? targets[0] ?? {};
    return path.resolve(opened, path.relative(realpathSync.native(opened), path.resolve(root, file)));
  };
  return { passed: diagnostics.length === 0, diagnostics, fileOf };
}

function inCheckout(location: RepoLocation): Target {
  const { root, git } = location.repository;
  return { location, root, executor: hostExecutor, env: git.env, logName: `check${repoSuffix(location.name)}` };
}

/** Only the repository that the user is in gets checked. A lane holds an agent's code, so it runs in the sandbox. */
async function inLane(
  workspace: string,
  config: Config,
  repos: RepoLocations,
  { number: lane, folder }: NonNullable<CheckPlace['lane']>,
): Promise<Target> {
  if (lane < FIRST_MANUAL_LANE && !readReserved(workspace, lane)) {
    const cause = t`This lane was returned to the loop, and another story may be using it.`;
    throw new UserError({ kind: 'in-lane', cause, remedy: t`Run the check in your project's own window.` });
  }
  const rootOf = ({ pathInLane }: RepoLocation) =>
    path.join(realpathSync.native(laneHome(workspace, lane)), pathInLane);
  const innermostFirst = repos.toSorted((a, b) => b.pathInLane.length - a.pathInLane.length);
  const repo =
    innermostFirst.find((one) => pathInside(rootOf(one), realpathSync.native(folder)) !== undefined) ?? repos[0];
  if (repo.scripts.checkScript === null) throw noCheckError(workspace);
  await saveLaneFiles(workspace, lane);
  return {
    location: repo,
    root: rootOf(repo),
    executor: new Sandbox(workspace, config, repos).laneExecutor(lane),
    env: laneEnvironment(repo.repository.git.env, { workspace, lane, repo, repos }),
    logName: `check-lane-${lane}`,
  };
}

/** Runs one repository's check. Returns at least one diagnostic if it fails. */
async function findingsIn(
  workspace: string,
  { location, root, executor, env, logName }: Target,
  script: Omit<Script, 'cwd' | 'env' | 'log'>,
): Promise<CheckDiagnostic[]> {
  const { repository } = location;
  const log = path.join(realpathSync.native(workspace), RUN_FOLDER, `${logName}.log`);
  const result = await runScript(executor, { ...script, cwd: path.resolve(root, repository.prefix), env, log });
  if (result.passed) return [];
  const code = { root, folder: repository.subfolder, files: await repository.files(root) };
  const failure = scriptFailure('check', result, code, log);
  const found =
    failure.diagnostics.length > 0 ? failure.diagnostics : [logDiagnostic(failure, relativeName(root, log))];
  return found.map((diagnostic) => ({ ...diagnostic, repo: nameInJournal(location) }));
}

export function requireCheck(workspace: string): void {
  if (repoSettings(readConfig(workspace)).every(({ scripts }) => scripts.checkScript === null))
    throw noCheckError(workspace);
}

function noCheckError(workspace: string): UserError {
  const cause = t`There is no check to run.`;
  return configError(workspace, { kind: 'missing-value', path: ['checkScript'], cause, remedy: t`Set "checkScript".` });
}
