import { t } from '@vscode/l10n';
import { runCheck } from '../../gate/scripts';
import { printable } from '../../process/terminal-text';
import { findLaneLacks, type LaneLack } from '../../project/lanes/lane-lacks';
import type { Job, LaneRepo } from '../../project/lanes/lane-repo';
import { Lanes } from '../../project/lanes/lanes';
import { asOwner } from '../../project/ownership/orphans';
import { workspaceMark } from '../../project/ownership/ownership';
import { openProject, type Project } from '../../project/project';
import type { Repo } from '../../project/repos/repos';
import { Sandbox } from '../../project/sandbox/sandbox';
import type { ReportProgress } from '../../protocol/prompter';
import type { Failure } from '../../sprint/journal/attempt-schemas';
import { UserError } from '../../sprint/problem';
import type { SandboxMode } from '../../sprint/settings/choices';
import { repoFor } from '../../sprint/settings/repos';
import { PHASE_NAMES } from '../../sprint/wording';
import { repoSuffix, RUN_FOLDER } from '../../store/paths';
import { whyCheckCannotFail } from './broken-source';
import { tryInPlace } from './checkout-trial';
import { suggestCache } from './survey';
import { checkWarning, testScriptWarning, type TestWarning } from './test-trial';

/** Shows each step with its latest line of output, so that the user can tell a check in watch mode from a slow one. */
export function progressCallbacks(say: ReportProgress): Pick<Job, 'onPhase' | 'onLines'> {
  let step = '';
  return {
    onPhase: (phase) => say((step = PHASE_NAMES[phase])),
    onLines(lines) {
      const line = lines.map(printable).findLast((text) => text.trim() !== '');
      if (line !== undefined) say(step, line);
    },
  };
}

export type TrialFailure = Failure & { repo: string };

export type TrialResult =
  | { kind: 'failed'; failure: TrialFailure; lacks: LaneLack[] }
  /** The check passed, and passed on broken source too. */
  | { kind: 'cannot-fail'; repo: string; cause: string }
  /** `caches` holds, for each repository that was slow, the paths that are worth keeping. */
  | { kind: 'passed'; seconds: number; caches: { repo: string; paths: string[] }[]; warnings: TestWarning[] };

/**
 * Runs each repository's set-up and check in a clean lane, on the commit that a run would start from, and returns the
 * first problem. With `isolation: "checkout"` they run on the user's files as they are. `testScript` is tried only
 * on request, and only in a lane.
 */
export function trial(
  workspace: string,
  job: Omit<Job, 'logs'>,
  { triesTestScript = false, sandboxMode }: { triesTestScript?: boolean; sandboxMode?: SandboxMode } = {},
): Promise<TrialResult> {
  return withProject(workspace, async (opened) => {
    const project = { ...opened, sandbox: new Sandbox(workspace, opened.config, opened.repos, sandboxMode) };
    const lanes = new Lanes(project);
    const passed: TrialResult = { kind: 'passed', seconds: 0, caches: [], warnings: [] };
    for (const repo of project.repos) {
      const logged = { ...job, logs: logsOf(repo) };
      const result = await (project.config.isolation === 'checkout'
        ? tryCheckout(project, repo, logged)
        : lanes.use(repo, undefined, (laneRepo) => tryLane(project, laneRepo, logged, triesTestScript)));
      if (result.kind !== 'passed') return result;
      passed.seconds += result.seconds;
      passed.caches.push(...result.caches);
      passed.warnings.push(...result.warnings);
    }
    return passed;
  });
}

/** Runs one repository's check, without its set-up, in the user's own folder. Call it only if they have agreed. */
export function passesInCheckout(workspace: string, name: string, job: Omit<Job, 'logs'>): Promise<boolean> {
  return withProject(workspace, async (project) => {
    const repo = repoFor(project.repos, { repo: name }) ?? project.repos[0];
    const withoutSetUp = { ...repo, scripts: { ...repo.scripts, setupScript: null } };
    return !(await tryInPlace(project, withoutSetUp, { ...job, logs: `${logsOf(repo)}/checkout` }));
  });
}

async function tryLane(project: Project, laneRepo: LaneRepo, job: Job, triesTestScript: boolean): Promise<TrialResult> {
  const { repo, lane } = laneRepo;
  const started = performance.now();
  const failure = await runCheck(project, laneRepo, repo.tip, { ...job, isWithoutCache: true });
  const seconds = (performance.now() - started) / 1000;
  if (failure) return failedTrial(project, repo, failure, job);
  const paths = repo.scripts.cache.length === 0 ? suggestCache(lane.folder, seconds) : [];
  const cause = await whyCheckCannotFail(laneRepo, job);
  if (cause !== undefined) return { kind: 'cannot-fail', repo: repo.name, cause };
  const warning =
    checkWarning(project.workspace, repo, job, await lane.listFiles()) ??
    (triesTestScript ? await testScriptWarning(laneRepo, job) : undefined);
  const caches = paths.length > 0 ? [{ repo: repo.name, paths }] : [];
  return { kind: 'passed', seconds, caches, warnings: warning ? [warning] : [] };
}

async function tryCheckout(project: Project, repo: Repo, job: Job): Promise<TrialResult> {
  const started = performance.now();
  const failure = await tryInPlace(project, repo, job);
  if (failure) return failedTrial(project, repo, failure, job);
  const seconds = (performance.now() - started) / 1000;
  const warning = checkWarning(project.workspace, repo, job, await repo.repository.files());
  return { kind: 'passed', seconds, caches: [], warnings: warning ? [warning] : [] };
}

async function failedTrial(project: Project, repo: Repo, failure: Failure, { signal }: Job): Promise<TrialResult> {
  const lacks = await findLaneLacks(project, repo, failure, signal);
  return { kind: 'failed', failure: { ...failure, repo: repo.name }, lacks };
}

function logsOf({ name }: Repo): string {
  return `${RUN_FOLDER}/trial${repoSuffix(name)}`;
}

function withProject<T>(workspace: string, work: (project: Project) => Promise<T>): Promise<T> {
  const cause = t`The settings are saved, but cannot be tried while the loop is running.`;
  const ifBusy = new UserError({ kind: 'busy', cause, remedy: t`They take effect in the next run.` });
  return asOwner(workspace, ifBusy, async () => work(await openProject(workspace, workspaceMark(workspace))));
}
