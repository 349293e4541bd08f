// Checks the workspace, and builds a `Run` that is ready for its first story.
import { t } from '@vscode/l10n';
import { AgentPool, type AgentOverrides } from '../../agent-run/agent-pool';
import { agentWarnings, permissionWarnings } from '../../agent-run/agent-warnings';
import { meteredKeyWarning } from '../../agent-run/api-key';
import { tryBrowserSetup } from '../../agent-run/browser/setup';
import { Interruptions } from '../../agent-run/interruptions';
import { PermissionRequests } from '../../agent-run/permission-requests';
import type { ResolvedAgent } from '../../agent-run/resolved-agent';
import { noTerminalError } from '../../agent-run/terminal';
import { childEnvironment, marked } from '../../process/environment';
import { Semaphore } from '../../process/semaphore';
import { shellWord } from '../../process/terminal-text';
import { followBranches } from '../../project/board/follow-branches';
import { followStories } from '../../project/board/follow-stories';
import { requireLanes } from '../../project/lanes/checkout-errors';
import { checkoutOf, Checkouts, requireUsableCheckouts } from '../../project/lanes/checkouts';
import { Lanes } from '../../project/lanes/lanes';
import { originalBaseBranch } from '../../project/repos/base-branch';
import { locateRepos, type RepoLocation, type RepoLocations } from '../../project/repos/locations';
import { requireBranch, requireIdentity, requireStories } from '../../project/repos/preflight';
import {
  branchLabel,
  nameInJournal,
  requireReposOf,
  withBranches,
  type Repo,
  type Repos,
} from '../../project/repos/repos';
import { uncommittedWarnings } from '../../project/repos/uncommitted';
import { Sandbox } from '../../project/sandbox/sandbox';
import { requireStory } from '../../protocol/commands/command';
import { refuseToRun } from '../../protocol/commands/loop';
import type { WatchRequest } from '../../protocol/socket';
import { isOpen, toBoard, type Board } from '../../sprint/board';
import type { TerminalKind } from '../../sprint/journal/events';
import { describeProblem } from '../../sprint/problem';
import type { Config } from '../../sprint/settings/config';
import { MAX_ERRORS } from '../../sprint/stories/checkpoints';
import type { Sprint, Story } from '../../sprint/stories/stories';
import { listed, oneLine } from '../../sprint/text';
import { GLYPHS } from '../../sprint/wording';
import { archivePrevious } from '../../store/archive';
import type { Journal } from '../../store/journal';
import { ARCHIVE_FOLDER, RUN_FOLDER } from '../../store/paths';
import { noteBaseline } from '../../store/progress';
import { sparesFolder } from '../../store/spare-copies';
import { misspeltKeys, requireRightKeys, sprintError } from '../../store/stories-file';
import { readBuilderTemplate } from '../attempt/builder-prompt';
import type { RunControls } from '../controls';
import { LandingQueue } from '../landing/landing-queue';
import { currentTip } from '../landing/tip';
import { Intake } from '../loop/intake';
import type { RunPlugin } from '../plugin';
import type { Run } from '../run';
import { leftBehind, startFromOldTip } from './old-tip';

const MAX_KEY_WARNINGS = 5;

export type RunContext = Pick<Run, 'workspace' | 'journal' | 'runLog' | 'secrets'>;

/** The options of one run that do not come from the settings. */
export interface RunScope extends AgentOverrides {
  /** Run these stories and no others. */
  stories?: readonly string[];
  /** Open each story's agent in this kind of terminal, instead of running it headless. */
  interactive?: TerminalKind;
  /** Make a new branch from the last sprint's tip, and not from HEAD. */
  fromOldTip?: boolean;
  /** Overrides the `remote` setting. */
  remote?: string;
  /** Wait for new work when there is none. */
  watch?: boolean;
  /** Start the Watcher too. The sprint may then be empty. */
  watcher?: WatchRequest;
}

export async function resolveAgents(
  workspace: string,
  config: Config,
  stories: readonly Story[],
  scope: RunScope,
): Promise<AgentPool> {
  if (scope.interactive) requireLanes(workspace, config, t`An interactive run needs a second lane.`);
  const agentPool = await AgentPool.resolve(workspace, config, stories, scope);
  const [first] = scope.stories ? stories : [];
  const agent = first ? agentPool.ownAgent(first) : agentPool.defaultAgent;
  if (scope.interactive && !agent.inTerminal) throw noTerminalError(agent.name);
  return agentPool;
}

/** Returns the open stories that this run may work on. */
export function storiesIn({ cards }: Board, { stories }: RunScope): Story[] {
  return cards.filter((card) => isOpen(card) && (stories?.includes(card.id) ?? true));
}

/** Throws if one of the chosen stories could never start in this run. */
export function requireRunnable(board: Board, { stories = [] }: RunScope): void {
  for (const id of stories) requireStory(board, id, { refuse: (card) => refuseToRun(card, board, stories) });
}

/** Makes the plugins of a run. It is called before the sprint branches are made or moved. */
export type PluginFactory = (run: Run, controls: RunControls) => Promise<RunPlugin[]>;

export async function startRun(
  context: RunContext,
  config: Config,
  sprint: Sprint,
  scope: RunScope & { createPlugins: PluginFactory; mark: string },
  controls: RunControls,
): Promise<Run> {
  const { workspace, journal, runLog, secrets } = context;
  requireStories(workspace, sprint, scope.watch ?? scope.watcher !== undefined);
  await followStories(workspace, journal);
  // This comes first, since it may extend the PATH that git and the scripts get.
  const stories = storiesIn(toBoard(sprint, journal.read(), false), scope);
  const agentPool = await resolveAgents(workspace, config, stories, scope);
  const locations = await locateRepos(workspace, config, marked(childEnvironment(), scope.mark));
  const sandbox = new Sandbox(workspace, config, locations);
  const agents = agentPool.agentsFor(stories);
  await Promise.all([undefined, ...agents].map((agent) => sandbox.covers(agent)));
  const browserSetup = await tryBrowserSetup({ workspace, sandbox }, config, stories, controls.signal);
  const builderTemplate = readBuilderTemplate(workspace);
  await backUpJournal(context, locations[0]);
  await recoverCheckouts({ ...context, sandbox }, config, locations);
  await leavePreviousSprint(context, scope);

  const repos = await requireRepos(workspace, locations, journal, toBoard(sprint, journal.read(), false));
  await followBranches({ workspace, journal, repos });
  const board = toBoard(sprint, journal.read(), false);
  requireRunnable(board, scope);
  requireRightKeys(workspace, board);
  const project = { workspace, config, repos, journal, secrets, sandbox };
  const checkouts = config.isolation === 'checkout' ? new Checkouts(project, (text) => runLog.write(text)) : undefined;
  if (checkouts) await requireUsableCheckouts(project);

  const intake = new Intake(project, board);
  const plugins: RunPlugin[] = [];
  const queues = new Map<Repo, LandingQueue>();
  const run: Run = {
    ...project,
    get board() {
      return intake.board;
    },
    intake,
    agentPool,
    builderTemplate,
    runLog,
    plugins,
    interactive: scope.interactive,
    interruptions: new Interruptions(project, sprint.promptLoop && MAX_ERRORS),
    permissionRequests: new PermissionRequests(project),
    lanes: new Lanes(project, checkouts),
    checks: new Semaphore(1),
    queueOf(repo) {
      const queue = queues.get(repo) ?? new LandingQueue(() => currentTip(run, repo));
      queues.set(repo, queue);
      return queue;
    },
  };
  plugins.push(...(await scope.createPlugins(run, controls)));
  for (const repo of repos) await placeBranch(context, repo);
  await checkouts?.switchToSprint();
  await announce(run, scope, agents, browserSetup !== undefined);
  for (const warning of await uncommittedWarnings(config, locations))
    runLog.write(`${GLYPHS['needs-you']} ${oneLine(warning)}`);
  return run;
}

/** Logs what is running, and warns of settings that these agents cannot honour. */
async function announce(
  run: Run,
  scope: RunScope,
  agents: readonly ResolvedAgent[],
  needsBrowser: boolean,
): Promise<void> {
  const { workspace, config, journal, runLog, board, agentPool } = run;
  const remote = scope.remote ?? config.remote;
  const shared = remote === undefined ? '' : `, shared through ${remote}`;
  runLog.write(
    `Running ${oneLine(board.project) || 'the sprint'} on ${board.branch} with ${agentPool.defaultAgent.name}${shared}`,
  );
  const billing = await meteredKeyWarning(workspace, config, agents);
  if (billing !== undefined)
    runLog.write(
      `${GLYPHS['needs-you']} ${billing} To use your subscription, set "useApiKey" to false in config.json.`,
    );
  const warnings = [
    ...misspeltKeys(workspace, board)
      .slice(0, MAX_KEY_WARNINGS)
      .map(({ problem }) => describeProblem(problem)),
    ...agentWarnings(config, agents, scope.interactive !== undefined, needsBrowser),
    ...(await permissionWarnings(run, agents)),
  ];
  if (warnings.length > 0) journal.append({ type: 'warned', warnings });
  const lacks = await Promise.all([undefined, ...agents].map((agent) => run.sandbox.lack(agent)));
  const lack = lacks.find(Boolean);
  if (lack) journal.append({ type: 'unsandboxed', cause: lack.cause, remedy: lack.remedy });
}

/** Throws unless every repository has a git identity, and every open story's repository is listed. */
export async function requireRepos(
  workspace: string,
  locations: RepoLocations,
  journal: Journal,
  board: Board,
): Promise<Repos> {
  requireReposOf({ workspace, repos: locations }, board.cards);
  await Promise.all(locations.map(({ repository }) => requireIdentity(repository)));
  return withBranches(workspace, locations, journal);
}

/**
 * Recovers the checkouts that a killed runner had borrowed, whatever `isolation` is now. It must come before a new
 * branch is created, since HEAD may be a commit that has not been checked.
 */
async function recoverCheckouts(
  { runLog, ...context }: RunContext & Pick<Run, 'sandbox'>,
  config: Config,
  locations: RepoLocations,
): Promise<void> {
  const { workspace, journal } = context;
  if (!locations.some((location) => checkoutOf(workspace, location).isBorrowed)) return;
  const repos = await withBranches(workspace, locations, journal);
  await new Checkouts({ ...context, config, repos }, (text) => runLog.write(text)).recover();
}

/** Archives the last sprint if `branchName` has changed, since a new name means a new sprint. */
async function leavePreviousSprint(
  { workspace, journal, runLog }: RunContext,
  { fromOldTip }: RunScope,
): Promise<void> {
  const archived = archivePrevious(workspace, journal.branch);
  if (archived !== undefined) runLog.write(`The last sprint is archived in ${ARCHIVE_FOLDER}/${archived}`);
  if (fromOldTip) await startFromOldTip(workspace);
  const { branch = '', shownAsDone = [] } = (await leftBehind(workspace)) ?? {};
  if (shownAsDone.length === 0) return;
  runLog.write(
    `${GLYPHS['needs-you']} ${journal.branch} is missing the work of ${listed(shownAsDone)}, which the board shows as done. To add that work, switch to ${journal.branch} and run "git merge ${shellWord(branch)}".`,
  );
}

async function backUpJournal({ workspace, journal, runLog }: RunContext, { repository }: RepoLocation): Promise<void> {
  const branch = await requireBranch(workspace, repository, journal.branch);
  // If the branch is gone as well as the journal, the user wants to start over.
  const mayRestore = (await branch.tip()) !== undefined;
  if (!journal.keepSpares(sparesFolder(repository.commonFolder, workspace), mayRestore)) return;
  runLog.write(
    `${GLYPHS['needs-you']} ${RUN_FOLDER} was deleted. The sprint's history has been restored from a backup.`,
  );
}

async function placeBranch({ workspace, journal }: RunContext, repo: Repo): Promise<void> {
  const { branch, name, tip: start } = repo;
  const found = await branch.tip();
  const isMoved = start.commit !== found?.commit;
  const gitError = isMoved ? await branch.create(start.commit, found?.commit) : undefined;
  if (gitError !== undefined) {
    const cause = t`git could not create the branch ${branchLabel(repo)} (${oneLine(gitError)}).`;
    throw sprintError(workspace, { kind: 'git-failed', path: ['branchName'], cause, remedy: t`Choose another name.` });
  }
  const { baselines, stories } = journal.read();
  if (!isMoved && baselines.has(name)) return;

  // The repository may have been listed or renamed, or the branch deleted, since the sprint began.
  const hasWork = [...stories.values()].some(({ landed }) => landed && !landed.missing);
  const [earlier] =
    isMoved && !hasWork ? [] : await branch.holding([...baselines.values()].map(({ commit }) => commit));
  // A branch that continues a remote's began where that left HEAD's history.
  const fork = isMoved ? await repo.repository.mergeBase('HEAD', start.commit) : undefined;
  const commit = earlier ?? fork ?? start.commit;
  noteBaseline(workspace, repo.branch.name, commit, repo.name);
  const renamed = [...baselines.values()].find((baseline) => baseline.commit === earlier);
  const from = renamed?.from ?? (await originalBaseBranch(workspace, repo, isMoved));
  journal.append({
    type: 'baseline',
    repo: nameInJournal(repo),
    commit,
    isOwnBranch: isMoved && !hasWork && commit === start.commit,
    from,
  });
}
