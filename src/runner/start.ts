// From a workspace to a run that is ready for its first story.
import path from 'node:path';
import type { Branch, Tip } from '../git/branch';
import type { Repository, Revision } from '../git/repository';
import { childEnvironment, marked } from '../process/environment';
import { isOpen, toBoard, type Board } from '../sprint/board';
import type { Config } from '../sprint/config';
import type { Screen } from '../sprint/events';
import type { Ledger } from '../sprint/ledger';
import type { Sprint, Story } from '../sprint/stories';
import { oneLine } from '../sprint/text';
import { GLYPHS } from '../sprint/wording';
import { RUN_FOLDER, workspaceKey } from '../store/paths';
import { noteBaseline } from '../store/progress';
import { sprintRefusal } from '../store/stories-file';
import { meteredKeyWarning } from './api-key';
import { readBuilderTemplate } from './briefing';
import type { Run } from './context';
import { Crew, type Overrides } from './crew';
import { requireRunnable } from './decisions';
import { noScreen } from './hands-on/seat';
import { Lanes } from './lanes';
import { workspaceMark } from './ownership';
import {
  requireBranch,
  requireCommit,
  requireIdentity,
  requireOneRepository,
  requireRepository,
  requireStories,
} from './preflight';
import { shortfalls } from './shortfalls';

export type Setting = Pick<Run, 'workspace' | 'journal' | 'narrator' | 'secrets'>;

/** What a run is asked for, beyond its settings. */
export interface Scope extends Overrides {
  /** Run this story and no other. */
  story?: string;
  /** Open each story's agent there, and not headless. */
  interactive?: Screen;
}

export async function hireFor(
  workspace: string,
  config: Config,
  stories: readonly Story[],
  scope: Scope,
): Promise<Crew> {
  const crew = await Crew.hire(workspace, config, stories, scope);
  const [first] = scope.story === undefined ? [] : stories;
  const agent = first ? crew.ownAgent(first) : crew.usual;
  if (scope.interactive && !agent.inTerminal) throw noScreen(agent.name);
  return crew;
}

/** The stories that a run may come to. */
export function storiesIn({ cards }: Board, { story }: Scope): Story[] {
  return cards.filter((card) => isOpen(card) && card.id === (story ?? card.id));
}

export async function startRun(setting: Setting, config: Config, sprint: Sprint, scope: Scope): Promise<Run> {
  const { workspace, journal, narrator, secrets } = setting;
  requireStories(workspace, sprint);
  requireOneRepository(workspace, config);
  // This comes first, since it may widen the PATH that git and the scripts get.
  const stories = storiesIn(toBoard(sprint, journal.read(), false), scope);
  const crew = await hireFor(workspace, config, stories, scope);
  const repository = await requireRepository(workspace, marked(childEnvironment(), workspaceMark(workspace)));
  const branch = await requireBranch(workspace, repository, sprint.branch);
  await requireIdentity(repository);
  const template = readBuilderTemplate(workspace);

  // With the branch gone as well as the journal, the user is starting afresh.
  const found = await branch.tip();
  if (journal.keepSpares(path.join(repository.commonFolder, 'ralph', workspaceKey(workspace)), found !== undefined)) {
    narrator.say(
      `${GLYPHS['needs-you']} ${RUN_FOLDER} had been deleted. The sprint's history is restored from a spare copy.`,
    );
  }
  if (scope.story !== undefined) requireRunnable(toBoard(sprint, journal.read(), false), scope.story);
  const tip = await placeBranch(setting, repository, branch, found);
  narrator.say(`Running ${oneLine(sprint.project) || 'the sprint'} on ${branch.name} with ${crew.usual.name}`);
  const members = crew.membersFor(stories);
  const warning = await meteredKeyWarning(workspace, config, members);
  if (warning !== undefined) {
    narrator.say(`${GLYPHS['needs-you']} ${warning} To leave it out, set "useApiKey" to false in config.json.`);
  }
  const warnings = shortfalls(config, members, scope.interactive !== undefined);
  if (warnings.length > 0) journal.append({ type: 'warned', warnings });

  const project = { workspace, repository, config, secrets };
  const lanes = new Lanes(project, tip.commit);
  return {
    ...{ ...project, crew, template, branch, journal, narrator, lanes, workshop: await lanes.free() },
    ...{
      interactive: scope.interactive,
      streaks: { waits: 0, falseStarts: 0 },
      granted: new Set(),
      isCommittable: false,
    },
  };
}

/**
 * A branch that we made follows HEAD until an agent has run. So a user whose check was red, or who had edits to
 * commit, does that where they are and runs again.
 */
export async function startingPoint(repository: Repository, tip: Tip | undefined, ledger: Ledger): Promise<Revision> {
  if (!tip) return requireCommit(repository);
  const isUntouched = ledger.isOwnBranch && ledger.iterations === 0 && tip.commit === ledger.baseline;
  return (isUntouched && tip.checkout === undefined ? await repository.head() : undefined) ?? tip;
}

async function placeBranch(
  { workspace, journal }: Setting,
  repository: Repository,
  branch: Branch,
  tip: Tip | undefined,
) {
  const start = await startingPoint(repository, tip, journal.read());
  const isMoved = start.commit !== tip?.commit;
  const said = isMoved ? await branch.create(start.commit, tip?.commit) : undefined;
  if (said !== undefined) {
    const cause = `git could not make the branch ${branch.name} (${oneLine(said)}).`;
    throw sprintRefusal(workspace, { path: ['branchName'], cause, remedy: 'Choose another name.' });
  }
  if (isMoved || journal.read().baseline === undefined) {
    noteBaseline(workspace, branch.name, start.commit);
    journal.append({ type: 'baseline', commit: start.commit, isOwnBranch: isMoved });
  }
  return start;
}
