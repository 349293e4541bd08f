// What Close Sprint makes sure of before it ships: that the board is true, and that each tip has passed the check.
import { readBoard } from '../../project/board/live-board';
import { Checkouts, requireUsableCheckouts } from '../../project/lanes/checkouts';
import type { Job } from '../../project/lanes/lane-repo';
import { Lanes } from '../../project/lanes/lanes';
import { workspaceMark } from '../../project/ownership/ownership';
import { openProject, type Project } from '../../project/project';
import { branchLabel, type Repo } from '../../project/repos/repos';
import { checkTip } from '../../runner/landing/last-check';
import { writeLandings } from '../../runner/loop/intake';
import { recover } from '../../runner/start/recovery';
import { UserError } from '../../sprint/problem';
import { logsFolder } from '../../store/logs';
import { repoSuffix } from '../../store/paths';
import { readSprint } from '../../store/stories-file';
import type { ShipContext } from './pull-request';
import type { Shipment } from './shipment';

/** Does what a run does as it starts. Call it as the workspace's owner. */
export async function recoverFromCrash(workspace: string, say: ShipContext['say']): Promise<void> {
  const project = await openProject(workspace, workspaceMark(workspace));
  const checkouts = new Checkouts(project, say);
  await checkouts.recover();
  const lanes = new Lanes(project, project.config.isolation === 'checkout' ? checkouts : undefined);
  await recover({ ...project, lanes });
  await lanes.close();
  writeLandings(project, readSprint(workspace));
}

/** Checks each tip that the gate has not, such as one that ends in the user's own commit. It throws if one fails. */
export async function requireGreenTips(
  workspace: string,
  shipments: readonly Shipment[],
  { say, signal }: ShipContext,
): Promise<void> {
  const opened = await openProject(workspace, workspaceMark(workspace));
  const { awaitingCleanCheck, passedCommits } = opened.journal.read();
  const unchecked = opened.repos.filter((repo) => {
    const shipment = shipments.find(({ name }) => name === repo.name);
    if (!shipment || repo.scripts.checkScript === null) return false;
    // The branch may have moved again, and this is the commit that will be shipped.
    repo.tip = shipment.tip;
    return awaitingCleanCheck.has(repo.name) || !passedCommits.has(repo.tip.commit);
  });
  if (unchecked.length === 0) return;

  const board = await readBoard(workspace);
  const lanes = await openLanes(opened, say);
  const check = (repo: Repo) => {
    say(`Checking ${branchLabel(repo)}`);
    const job: Job = { logs: logsFolder(board.branch) + repoSuffix(repo.name), signal, onPhase: () => undefined };
    return lanes.withCheckouts(() => lanes.use(repo, undefined, (laneRepo) => checkTip(opened, board, laneRepo, job)));
  };
  try {
    for (const repo of unchecked) {
      const red = await check(repo);
      if (red) throw new UserError({ ...red.problem, kind: 'cannot-ship' });
    }
  } finally {
    await lanes.close();
  }
}

async function openLanes(project: Project, say: ShipContext['say']): Promise<Lanes> {
  if (project.config.isolation === 'lanes') return new Lanes(project);
  await requireUsableCheckouts(project);
  const checkouts = new Checkouts(project, say);
  await checkouts.switchToSprint();
  return new Lanes(project, checkouts);
}
