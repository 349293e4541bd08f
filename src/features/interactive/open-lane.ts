import { t } from '@vscode/l10n';
import { clearReport } from '../../agent-run/report-file';
import { writePrompt } from '../../agent-run/terminal';
import { readStory, wakeRunner } from '../../project/board/live-board';
import { requireLanes } from '../../project/lanes/checkout-errors';
import type { Job } from '../../project/lanes/lane-repo';
import { claimManualLane, Lanes } from '../../project/lanes/lanes';
import { changeOn } from '../../project/lanes/saved-work';
import { terminalMark } from '../../project/lanes/terminal-claim';
import { openProject } from '../../project/project';
import { requireRepoOf } from '../../project/repos/repos';
import { promptForStory, readBuilderTemplate } from '../../runner/attempt/builder-prompt';
import { recordOf } from '../../sprint/journal/sprint-state';
import { UserError } from '../../sprint/problem';
import { readConfig } from '../../store/config-file';
import { RUN_FOLDER } from '../../store/paths';
import { markReserved } from '../../store/reserved-lanes';

/** Puts a story's work in a lane that is the user's until they hand it back or it lands. Returns the folder. */
export async function openLane(workspace: string, id: string, job: Omit<Job, 'logs'>): Promise<string> {
  const { board, card } = await readStory(workspace, id, 'openLane');
  if (card.reservation) return card.reservation.folder;
  requireLanes(workspace, readConfig(workspace), t`Open Lane needs a second lane.`);

  const { lane: number, claim } = await claimManualLane(workspace);
  try {
    const project = await openProject(workspace, terminalMark(workspace, number));
    const { journal } = project;
    const repo = requireRepoOf(project, card);
    const { tip } = repo;
    const laneRepo = await new Lanes(project).recoveredRepo(number, repo);
    const { lane } = laneRepo;

    const change = await changeOn({ repo, journal }, id, tip);
    const work = recordOf(journal.read(), id).work?.commit;
    // A failing set-up is ignored, since that may be what the user wants to fix.
    await laneRepo.prepare('work', tip.commit, change.tree, { ...job, logs: `${RUN_FOLDER}/lane-${number}` });
    job.signal.throwIfAborted();
    await laneRepo.beginTurn({ branch: board.branch, story: id, base: tip.commit, last: change.tree });
    clearReport(lane);
    const sources = { ...project, builderTemplate: readBuilderTemplate(workspace), board };
    writePrompt(lane, promptForStory(sources, card, { isWatched: true }).prompt);

    const { card: now } = await readStory(workspace, id, 'openLane');
    if (now.reservation) return now.reservation.folder;
    if (now.work !== work)
      throw new UserError({
        kind: 'outdated',
        cause: t`An agent worked on ${id} while the lane was opening.`,
        remedy: t`Try again.`,
      });
    lane.amendTurn({ last: undefined });
    markReserved({ workspace, branch: board.branch, story: id, lane: number });
    journal.append({ type: 'reserved', story: id, lane: number, folder: lane.folder, tree: change.tree });
    await wakeRunner(workspace);
    return lane.folder;
  } finally {
    claim.release();
  }
}
