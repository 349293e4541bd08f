import { marked, childEnvironment } from '../../process/environment';
import { recordOf } from '../../sprint/ledger';
import { Refusal } from '../../sprint/problem';
import { Secrets } from '../../sprint/secrets';
import { readConfig } from '../../store/config-file';
import { Journal } from '../../store/journal';
import { RUN_FOLDER } from '../../store/paths';
import { markReserved, readReserved } from '../../store/reserved-lanes';
import { brief, readBuilderTemplate } from '../briefing';
import { openCard, readBoard, wakeRunner } from '../decisions';
import { FIRST_HAND_LANE } from '../lanes';
import { requireBranch, requireRepository } from '../preflight';
import { saveInterruptedTurn } from '../recovery';
import { clearReport } from '../report-file';
import { startingPoint } from '../start';
import { changeOn } from '../work';
import { Workshop, type Job } from '../workshop';
import { writePrompt } from './reserve';
import { claimSeat, seatMark, type SeatClaim } from './seat-claim';

/** Puts a story's work in a lane that is the user's until they hand it back or it lands. Returns the folder. */
export async function openLane(workspace: string, id: string, job: Omit<Job, 'logs'>): Promise<string> {
  const { board, card } = await requireAtRest(workspace, id);
  if (card.reservation) return card.reservation.folder;

  const { lane: number, claim } = await claimHandLane(workspace);
  try {
    const repository = await requireRepository(workspace, marked(childEnvironment(), seatMark(workspace, number)));
    const journal = new Journal(workspace, board.branch);
    const branch = await requireBranch(workspace, repository, board.branch);
    const tip = await startingPoint(repository, await branch.tip(), journal.read());
    const project = { workspace, repository, config: readConfig(workspace), secrets: new Secrets(process.env) };
    const workshop = await Workshop.open(project, tip.commit, number);
    const { lane } = workshop;
    await saveInterruptedTurn(project, lane);

    const change = await changeOn({ repository, journal }, id, tip);
    const work = recordOf(journal.read(), id).work?.commit;
    // Set-up that fails may be the very thing that the user has come to mend.
    await workshop.prepare(tip.commit, change.tree, { ...job, logs: `${RUN_FOLDER}/lane-${number}` });
    job.signal.throwIfAborted();
    await lane.beginTurn({ branch: board.branch, story: id, base: tip.commit, last: change.tree });
    clearReport(lane);
    const sources = { ...project, template: readBuilderTemplate(workspace) };
    writePrompt(lane, brief(sources, board, card, journal.read(), true).prompt);

    const { card: now } = await requireAtRest(workspace, id);
    if (now.reservation) return now.reservation.folder;
    if (now.work !== work)
      throw new Refusal({ cause: `An agent has worked on ${id} meanwhile.`, remedy: 'Try again.' });
    lane.amendTurn({ last: undefined });
    markReserved({ workspace, branch: board.branch, story: id, lane: number });
    journal.append({ type: 'reserved', story: id, lane: number, folder: lane.folder, tree: change.tree });
    await wakeRunner(workspace);
    return lane.folder;
  } finally {
    claim.release();
  }
}

async function requireAtRest(workspace: string, id: string) {
  const board = await readBoard(workspace);
  const card = openCard(board, id);
  if (card.state !== 'running' || card.reservation) return { board, card };
  throw new Refusal({ cause: `${id} is running.`, remedy: 'Take it over, or stop the loop first.' });
}

async function claimHandLane(workspace: string): Promise<{ lane: number; claim: SeatClaim }> {
  for (let lane = FIRST_HAND_LANE; ; lane++) {
    const claim = await claimSeat(workspace, lane);
    if (claim && !readReserved(workspace, lane)) return { lane, claim };
    claim?.release();
  }
}
