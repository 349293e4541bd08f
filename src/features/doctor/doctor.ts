import { t } from '@vscode/l10n';
import { tryBrowserSetup } from '../../agent-run/browser/setup';
import type { Branch } from '../../git/branch';
import type { Repository } from '../../git/repository';
import { childEnvironment } from '../../process/environment';
import { followGit } from '../../project/board/follow-git';
import { readBoard } from '../../project/board/live-board';
import { requireUsableCheckouts } from '../../project/lanes/checkouts';
import type { Job } from '../../project/lanes/lane-repo';
import { workspaceMark } from '../../project/ownership/ownership';
import { openProject } from '../../project/project';
import { locateRepos, openRepo } from '../../project/repos/locations';
import { requireBranch, requireCommit, requireIdentity, requireStories } from '../../project/repos/preflight';
import { requireReposOf } from '../../project/repos/repos';
import { uncommittedWarnings } from '../../project/repos/uncommitted';
import { Sandbox } from '../../project/sandbox/sandbox';
import { findingOf, type DoctorFinding } from '../../sprint/checkup';
import { asUserError } from '../../sprint/problem';
import { repoSettings, type RepoSetting } from '../../sprint/settings/repos';
import { isToDo, SOLE_REPO, type Sprint } from '../../sprint/stories/stories';
import { listed, shortCommit } from '../../sprint/text';
import { readConfig } from '../../store/config-file';
import { CONFIG_FILE, STORIES_FILE } from '../../store/paths';
import { misspeltKeys, readSprint, sprintError } from '../../store/stories-file';
import { examineAgents, examinePermissions } from './agents';
import { examineSandbox } from './sandbox';
import { tryScripts } from './scripts';

const MAX_MISSPELLINGS = 10;

export interface DoctorOptions extends Omit<Job, 'logs'> {
  onFinding: (finding: DoctorFinding) => void;
}

/** Checks everything that a run needs, and continues past each problem as far as it can. No agent is given a prompt. */
export async function doctor(workspace: string, { onFinding, ...job }: DoctorOptions): Promise<DoctorFinding[]> {
  const findings: DoctorFinding[] = [];
  const report = (finding: DoctorFinding) => {
    findings.push(finding);
    onFinding(finding);
  };
  /** Reports a finding on one subject. Returns the value of `get`, or undefined if there is a problem. */
  async function examine<T>(
    subject: string,
    get: () => T | Promise<T>,
    describe: (value: T) => string | Promise<string>,
  ) {
    job.signal.throwIfAborted();
    try {
      const value = await get();
      report({ subject, status: 'ok', message: await describe(value) });
      return value;
    } catch (error) {
      const { problem } = asUserError(error);
      report({ ...findingOf(subject, problem), ...(problem.kind === 'no-stories' && { status: 'warning' }) });
      return undefined;
    }
  }

  await followGit(workspace);
  if (process.env.FLATPAK_ID) report(flatpakWarning());
  const config = await examine(
    CONFIG_FILE,
    () => readConfig(workspace),
    () => 'Valid.',
  );
  // A sprint with no stories gets a warning, and its branch and scripts can still be checked.
  const files: { sprint?: Sprint } = {};
  await examine(
    STORIES_FILE,
    () => (files.sprint = readSprint(workspace)),
    (read) => describeSprint(workspace, read),
  );
  const { sprint } = files;
  const board = sprint && (await readBoard(workspace).catch(() => undefined));
  for (const { problem, isError } of board ? misspeltKeys(workspace, board).slice(0, MAX_MISSPELLINGS) : [])
    report({ ...findingOf(STORIES_FILE, problem), status: isError ? 'failed' : 'warning' });
  // Agents come before git, since the search for an agent may extend the PATH.
  const { agents = [], findings: aboutAgents = [] } = config
    ? await examineAgents(workspace, config, sprint?.stories ?? [])
    : {};
  aboutAgents.forEach(report);
  const settings = config ? repoSettings(config) : ([{ name: SOLE_REPO, path: '.' }] as const);
  const usable: boolean[] = [];
  for (const setting of settings) usable.push(await examineRepo(workspace, setting, sprint, examine));
  if (!config || !sprint || usable.includes(false)) return findings;
  const isInPlace = config.isolation === 'checkout';
  if (settings[0].name !== SOLE_REPO || sprint.stories.some(({ repo }) => repo !== undefined)) {
    const arrange = async () => {
      const repos = await locateRepos(workspace, config);
      requireReposOf({ workspace, repos }, (await readBoard(workspace)).cards);
      return repos;
    };
    if (
      !(await examine(t`Repositories`, arrange, (repos) => {
        const names = listed(repos.map(({ name }) => name));
        return isInPlace ? t`The run works in ${names}.` : t`A lane contains ${names}.`;
      }))
    )
      return findings;
  }
  const locations = await locateRepos(workspace, config);
  for (const message of await uncommittedWarnings(config, locations)) {
    const remedy = t`If the stories need them, commit them. If the sprint has started, also update it from its base branch.`;
    report({ subject: t`Uncommitted files`, status: 'warning', message, remedy });
  }
  const sandbox = new Sandbox(workspace, config, locations);
  const aboutSandbox = await examineSandbox(sandbox, config, agents).catch((error: unknown) => [
    findingOf(t`Sandbox`, asUserError(error).problem),
  ]);
  aboutSandbox.forEach(report);
  if (aboutSandbox.some(({ status }) => status === 'failed')) return findings;
  (await examinePermissions({ workspace, config, sandbox }, agents)).forEach(report);
  const inBrowser = sprint.stories.filter((story) => story.browser && isToDo(story));
  if (inBrowser.length > 0) {
    const tryIt = () => tryBrowserSetup({ workspace, sandbox }, config, inBrowser, job.signal);
    await examine(
      t`Browser`,
      tryIt,
      (browserSetup) => t`${browserSetup?.browser ?? ''}, through Playwright's MCP server.`,
    );
  }
  if (isInPlace) {
    const requireFit = async () => requireUsableCheckouts(await openProject(workspace, workspaceMark(workspace)));
    await examine(
      t`Checkout`,
      requireFit,
      () => t`You have no uncommitted changes. A run keeps the checkout on ${sprint.branch}.`,
    );
  }
  report(await tryScripts(workspace, config, sprint, job));
  return findings;
}

function flatpakWarning(): DoctorFinding {
  return {
    subject: 'Flatpak',
    status: 'warning',
    message: t`Ralph Sprint is running inside a Flatpak, which hides the agents and tools that are installed on your system.`,
    remedy: t`Install VS Code without Flatpak, or run "ralph-sprint run" in a terminal outside it.`,
  };
}

function describeSprint(workspace: string, sprint: Sprint): string {
  requireStories(workspace, sprint);
  return sprint.stories.length === 1 ? t`Valid, with 1 story.` : t`Valid, with ${sprint.stories.length} stories.`;
}

type Examine = <T>(
  subject: string,
  get: () => T | Promise<T>,
  describe: (value: T) => string | Promise<string>,
) => Promise<T | undefined>;

/** Checks one repository, and returns whether its scripts can be run. */
async function examineRepo(
  workspace: string,
  setting: Omit<RepoSetting, 'scripts'>,
  sprint: Sprint | undefined,
  examine: Examine,
): Promise<boolean> {
  const { name } = setting;
  const about = (subject: string) => (name === SOLE_REPO ? subject : `${subject} (${name})`);
  const repository = await examine(
    about('git'),
    () => openRepo(workspace, setting, childEnvironment()),
    ({ git }) => git.run(['version']),
  );
  if (!repository) return false;
  await examine(
    about(t`Identity`),
    () => requireIdentity(repository),
    () => identityIn(repository),
  );
  const head = await examine(
    about(t`Repository`),
    () => requireCommit(repository, name),
    () => repository.root,
  );
  if (!sprint || !head) return false;
  const branch = await examine(
    about(t`Branch`),
    () => requireBranch(workspace, repository, sprint.branch),
    (made) => describeBranch(workspace, made),
  );
  return branch !== undefined;
}

async function identityIn({ git }: Repository): Promise<string> {
  return (await git.run(['var', 'GIT_AUTHOR_IDENT'])).replace(/ \d+ \S+$/, '');
}

async function describeBranch(workspace: string, branch: Branch): Promise<string> {
  const tip = await branch.tip();
  if (tip) return t`${branch.name} is at ${shortCommit(tip.commit)}.`;
  const other = await branch.clash();
  if (other === undefined)
    return (await branch.tipOnRemote())
      ? t`${branch.name} will be created from the remote branch.`
      : t`${branch.name} will be created from your last commit.`;
  const cause = t`git cannot create ${branch.name}, because the branch ${other} exists.`;
  throw sprintError(workspace, {
    kind: 'already-exists',
    path: ['branchName'],
    cause,
    remedy: t`Choose another name.`,
  });
}
