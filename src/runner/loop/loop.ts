// The loop rereads the user's files whenever a task has ended or a file has changed, and starts what it can.
import type { Ending } from '../../sprint/journal/events';
import { recordOf } from '../../sprint/journal/sprint-state';
import { catchUserError, UserError } from '../../sprint/problem';
import type { RunLimits } from '../../sprint/scheduling/run-limits';
import type { Config } from '../../sprint/settings/config';
import { plural } from '../../sprint/text';
import { GLYPHS } from '../../sprint/wording';
import { readConfig } from '../../store/config-file';
import { CONFIG_FILE, LEARNINGS_FILE, STORIES_FILE } from '../../store/paths';
import { fileStamp } from '../../store/text-file';
import type { AttemptPlan } from '../attempt/attempt';
import type { RunControls } from '../controls';
import { currentTip } from '../landing/tip';
import type { Run } from '../run';
import { ActiveAttempts } from './active-attempts';
import { Dispatcher } from './dispatcher';

const REREAD_MS = 500;

/** Runs stories until nothing more can start. */
export async function loop(run: Run, controls: RunControls, limits: RunLimits): Promise<Ending> {
  const { intake, plugins } = run;
  const active = new ActiveAttempts(controls);
  const dispatcher = new Dispatcher(run, active, limits);
  const polling = () => plugins.filter((plugin) => plugin.needsPolling?.());
  try {
    for (let lanes: number | undefined; ;) {
      const seen = stampOf(run);
      lanes = rereadLanes(run, lanes);
      for (const plugin of polling()) if (!intake.read(plugins)) await plugin.onPoll?.(active.stories);
      // While an attempt is under way, it reads its own branch's tip when it needs to.
      if (active.isIdle)
        for (const repo of run.repos) if (!repo.branch.isPlainlyAt(repo.tip.commit)) await currentTip(run, repo);
      await intake.followStories();
      controls.signal.throwIfAborted();

      // Nothing is awaited between reading the board and choosing a story, so no story can land in between.
      const problem = intake.read(plugins);
      const checkBudget = dispatcher.budgetCheck(lanes);
      if (!problem) for (const plugin of plugins) plugin.onTick?.(checkBudget);
      active.abortUnwanted((plan) => isUnwanted(run, plan));
      const isPausing = controls.winding === 'pausing';
      if (!problem) {
        controls.hold = undefined;
        const ending = dispatcher.dispatch(lanes, isPausing);
        if (ending) return ending;
      } else if (active.isIdle && problem.endsRun) throw problem.error;
      else if (active.isIdle && isPausing) return { kind: 'paused' };
      else if (!problem.endsRun && dispatcher.hasRoom(lanes)) waitForFix(run, controls, problem.error);

      // Terminals and waits change without any change to a file.
      const isQuiet = !problem && polling().length === 0 && !run.journal.read().run?.waits.length;
      while (!(await controls.waitForWake(REREAD_MS)) && isQuiet && stampOf(run) === seen);
    }
  } catch (error) {
    throw await active.endAll(error);
  }
}

function stampOf({ workspace, journal }: Run): string {
  return [CONFIG_FILE, STORIES_FILE, LEARNINGS_FILE, journal.file].map((file) => fileStamp(workspace, file)).join();
}

/** A file that cannot be read means neither empty nor finished, so the run waits for the user to fix it. */
function waitForFix({ runLog }: Run, controls: RunControls, { problem, message }: UserError): void {
  const isNew = controls.hold?.cause !== problem.cause;
  controls.hold = problem;
  if (isNew) runLog.write(`${GLYPHS['needs-you']} Waiting for you: ${message}`);
}

/**
 * Rereads `lanes` and `checkLanes`, the only settings that can change during a run, and returns the number of lanes.
 * While the file is unreadable, they keep their values.
 */
function rereadLanes({ workspace, config, interactive, checks, runLog }: Run, before?: number): number {
  const now: Pick<Config, 'lanes' | 'checkLanes'> | UserError =
    before === undefined ? config : catchUserError(() => readConfig(workspace));
  if (now instanceof UserError) return before ?? 1;
  // The user's folder and the user's terminal can each hold only one story.
  const lanes = config.isolation === 'checkout' || interactive === 'terminal' ? 1 : now.lanes;
  checks.resize(now.checkLanes ?? lanes);
  runLog.showsStoryIds ||= lanes > 1;
  if (before !== undefined && lanes !== before) runLog.write(`Continuing with ${plural(lanes, 'lane', 'lanes')}`);
  return lanes;
}

/** Whether the user has since taken the story over, or skipped or deleted it. */
function isUnwanted({ journal, board, plugins }: Run, { story, agent, screen }: AttemptPlan): boolean {
  const { id } = story;
  if (plugins.some((plugin) => plugin.isUnwanted?.(story))) return true;
  const { takeOver, reservation } = recordOf(journal.read(), id);
  if (takeOver ? !screen : reservation && agent && !screen) return true;
  return board.cards.find((card) => card.id === id)?.skip ?? true;
}
