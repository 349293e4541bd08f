import { isOpen, toBoard, type Board } from '../sprint/board';
import type { Ending } from '../sprint/events';
import { recordOf } from '../sprint/ledger';
import { Refusal } from '../sprint/problem';
import { reachedLimit, type RunLimits } from '../sprint/run-limits';
import type { Sprint } from '../sprint/stories';
import { GLYPHS } from '../sprint/wording';
import { countLearnings } from '../store/learnings-file';
import { pruneLogs } from '../store/logs';
import { noteLanding } from '../store/progress';
import { readSprint, setStoryFlag, sprintRefusal } from '../store/stories-file';
import { attempt, type Choice } from './attempt';
import { choose } from './choice';
import type { Run } from './context';
import type { Controls } from './controls';
import { Attendant } from './hands-on/attendant';
import { takeFreeLane } from './recovery';

const REREAD_MS = 500;
/** Measuring the logs takes a moment, so it is done once in so many attempts. */
const PRUNE_EVERY = 10;

/** Runs stories until nothing more can start. With `only`, that one story is all that may. */
export async function loop(run: Run, controls: Controls, limits: RunLimits, only?: string): Promise<Ending> {
  const { journal } = run;
  const attendant = new Attendant(run);
  for (let inHand: string | undefined; ;) {
    const sprint = await readableSprint(run, controls);
    if (!sprint) return { kind: 'paused' };
    const ticked = tickLanded(run, sprint);
    await attendant.tend(ticked);
    // By the wall clock, which goes on while the machine sleeps.
    for (const { key, until } of journal.read().run?.waits ?? []) {
      if (Date.now() >= until) journal.append({ type: 'wait-ended', key });
    }

    const ledger = journal.read();
    const board = toBoard(ticked, ledger, true);
    const cards = board.cards.filter(({ id, reservation }) => only === undefined || id === only || reservation);
    const choice = choose(run, cards, ledger);
    if (choice === 'nothing')
      return { kind: cards.some((card) => isOpen(card) && card.id === (only ?? card.id)) ? 'needs-you' : 'finished' };
    controls.signal.throwIfAborted();

    const isPausing = controls.winding === 'pausing';
    if (choice === 'attend' || choice === 'wait') {
      if (isPausing && (choice === 'wait' || !cards.some((card) => card.reservation && isOpen(card))))
        return { kind: 'paused' };
      const limit = choice === 'wait' ? reachedLimit(ledger, limits, ledger.run?.unfinished) : undefined;
      if (limit !== undefined) return { kind: 'limit', limit };
      await controls.rest(REREAD_MS);
      continue;
    }

    const { story, agent } = choice;
    const { reservation, takeOver } = recordOf(ledger, story.id);
    if (isPausing && story.id !== inHand && !reservation) return { kind: 'paused' };
    const limit = agent && !takeOver ? reachedLimit(ledger, limits, story.id) : undefined;
    if (limit !== undefined) return { kind: 'limit', limit };

    if (ledger.attemptsBegun % PRUNE_EVERY === 0) {
      pruneLogs(run.workspace, journal.branch, new Set(board.cards.filter(isOpen).map(({ logs }) => logs)));
    }
    // The settings have changed since the user asked, to an agent that has no screen.
    if (takeOver && !choice.screen) journal.append({ type: 'withdrawn', story: story.id });
    inHand = story.id;
    await takeFreeLane(run);
    await attemptWhileWanted(run, controls, board, choice);
  }
}

/** A file that cannot be read is neither empty nor finished, so the run waits for it. Undefined if paused meanwhile. */
async function readableSprint(
  { workspace, branch, journal, narrator }: Run,
  controls: Controls,
): Promise<Sprint | undefined> {
  let sprint: Sprint | undefined;
  while (!sprint) {
    // If all of .ralph/ has gone, this puts it back.
    journal.read();
    try {
      sprint = readSprint(workspace);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (controls.winding === 'pausing') return undefined;
      const isNews = controls.hold?.cause !== error.problem.cause;
      controls.hold = error.problem;
      if (isNews) narrator.say(`${GLYPHS['needs-you']} Waiting for you: ${error.message}`);
      await controls.rest(REREAD_MS);
    }
  }
  controls.hold = undefined;
  if (sprint.branch === branch.name) return sprint;
  throw sprintRefusal(workspace, {
    path: ['branchName'],
    cause: `The sprint's branch was changed from ${branch.name} to ${sprint.branch} during the run.`,
    remedy: 'Run again to start on the new one.',
  });
}

/** Writes what has landed to progress.md and stories.json, and returns the sprint as it then is. */
function tickLanded({ workspace, journal }: Run, sprint: Sprint): Sprint {
  const ledger = journal.read();
  const ticked = sprint.stories.map((story) => {
    const { landed, learnings = [] } = recordOf(ledger, story.id);
    if (landed?.ticked !== false) return story;
    noteLanding(workspace, story, landed);
    setStoryFlag(workspace, story.id, 'passes', true);
    journal.append({ type: 'ticked', story: story.id });
    countLearnings(workspace, learnings, 'landed');
    return { ...story, passes: true };
  });
  return { ...sprint, stories: ticked };
}

/** Cuts the attempt off if the user meanwhile takes its story, or skips it by a command or by editing the file. */
async function attemptWhileWanted(run: Run, controls: Controls, board: Board, choice: Choice): Promise<void> {
  const unwanted = new AbortController();
  controls.onWake = () => {
    if (isUnwanted(run, choice)) unwanted.abort();
  };
  const rereading = setInterval(controls.onWake, REREAD_MS);
  try {
    await attempt(run, board, choice, AbortSignal.any([controls.signal, unwanted.signal]));
  } catch (error) {
    if (error !== unwanted.signal.reason) throw error;
  } finally {
    clearInterval(rereading);
    controls.onWake = undefined;
  }
}

function isUnwanted({ workspace, journal }: Run, { story: { id }, agent, screen }: Choice): boolean {
  try {
    // Reading it tells the listeners of the user's decisions, and notices if it has been deleted.
    const { takeOver, reservation } = recordOf(journal.read(), id);
    journal.spares?.saveFiles();
    if (takeOver ? !screen : reservation && agent) return true;
    return readSprint(workspace).stories.some((story) => story.id === id && story.skip);
  } catch {
    return false; // The next pick reports it.
  }
}
