// From a workspace to a run that is ready for its first story.
import path from 'node:path';
import type { Branch, Tip } from '../git/branch';
import type { Repository, Revision } from '../git/repository';
import { childEnvironment, marked } from '../process/environment';
import { toBoard } from '../sprint/board';
import type { Config } from '../sprint/config';
import type { Ledger } from '../sprint/ledger';
import type { Sprint } from '../sprint/stories';
import { oneLine } from '../sprint/text';
import { GLYPHS } from '../sprint/wording';
import { RUN_FOLDER, workspaceKey } from '../store/paths';
import { noteBaseline } from '../store/progress';
import { sprintRefusal } from '../store/stories-file';
import { meteredKeyWarning } from './api-key';
import { readBuilderTemplate } from './briefing';
import type { Run } from './context';
import { requireRunnable } from './decisions';
import { workspaceMark } from './ownership';
import {
  requireAgent,
  requireBranch,
  requireCommit,
  requireIdentity,
  requireRepository,
  requireStories,
} from './preflight';
import { Workshop } from './workshop';

export type Setting = Pick<Run, 'workspace' | 'journal' | 'narrator' | 'secrets'>;

export async function startRun(setting: Setting, config: Config, sprint: Sprint, only?: string): Promise<Run> {
  const { workspace, journal, narrator, secrets } = setting;
  requireStories(workspace, sprint);
  const repository = await requireRepository(workspace, marked(childEnvironment(), workspaceMark(workspace)));
  const branch = await requireBranch(workspace, repository, sprint.branch);
  const agent = requireAgent(workspace, config);
  await requireIdentity(repository);
  const template = readBuilderTemplate(workspace);

  // With the branch gone as well as the journal, the user is starting afresh.
  const found = await branch.tip();
  if (journal.keepSpares(path.join(repository.commonFolder, 'ralph', workspaceKey(workspace)), found !== undefined)) {
    narrator.say(
      `${GLYPHS['needs-you']} ${RUN_FOLDER} had been deleted. The sprint's history is restored from a spare copy.`,
    );
  }
  if (only !== undefined) requireRunnable(toBoard(sprint, journal.read(), false), only);
  const tip = await placeBranch(setting, repository, branch, found);
  narrator.say(`Running ${oneLine(sprint.project) || 'the sprint'} on ${branch.name} with ${agent.name}`);
  const warning = await meteredKeyWarning(workspace, config, agent);
  if (warning !== undefined) {
    narrator.say(`${GLYPHS['needs-you']} ${warning} To leave it out, set "useApiKey" to false in config.json.`);
  }

  const project = { workspace, repository, config, secrets };
  const workshop = await Workshop.open(project, tip.commit);
  const streaks = { waits: 0, falseStarts: 0 };
  return { ...project, agent, template, branch, journal, narrator, workshop, streaks, isCommittable: false };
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
