import { isOpen, toBoard, type Board, type Card } from '../sprint/board';
import type { Ending } from '../sprint/events';
import { recordOf } from '../sprint/ledger';
import { Refusal } from '../sprint/problem';
import { reachedLimit, type RunLimits } from '../sprint/run-limits';
import { nextStory } from '../sprint/schedule';
import type { Sprint } from '../sprint/stories';
import { GLYPHS } from '../sprint/wording';
import { countLearnings } from '../store/learnings-file';
import { pruneLogs } from '../store/logs';
import { noteLanding } from '../store/progress';
import { readSprint, setStoryFlag, sprintRefusal } from '../store/stories-file';
import { attempt } from './attempt';
import type { Run } from './context';
import type { Controls } from './controls';

const REREAD_MS = 500;
/** Measuring the logs takes a moment, so it is done once in so many attempts. */
const PRUNE_EVERY = 10;

/** Runs stories until nothing more can start. With `only`, that one story is all that may. */
export async function loop(run: Run, controls: Controls, limits: RunLimits, only?: string): Promise<Ending> {
  const { journal } = run;
  for (let inHand: string | undefined; ;) {
    const sprint = await readableSprint(run, controls);
    if (!sprint) return { kind: 'paused' };
    const board = toBoard(tickLanded(run, sprint), journal.read(), true);
    const cards = board.cards.filter(({ id }) => only === undefined || id === only);
    if (!nextStory(cards)) return { kind: cards.some(isOpen) ? 'needs-you' : 'finished' };
    controls.signal.throwIfAborted();

    const story = nextStory(controls.winding === 'pausing' ? cards.filter(({ id }) => id === inHand) : cards);
    if (!story) return { kind: 'paused' };
    const ledger = journal.read();
    if (recordOf(ledger, story.id).report === undefined) {
      const limit = reachedLimit(ledger, limits, story.id);
      if (limit !== undefined) return { kind: 'limit', limit };
      // By the wall clock, which goes on while the machine sleeps.
      if (Date.now() < (board.wait?.until ?? 0)) {
        if (controls.winding === 'pausing') return { kind: 'paused' };
        await controls.rest(REREAD_MS);
        continue;
      }
    }

    if (board.wait && Date.now() >= board.wait.until) journal.append({ type: 'wait-ended' });
    if (ledger.attemptsBegun % PRUNE_EVERY === 0) {
      pruneLogs(run.workspace, journal.branch, new Set(board.cards.filter(isOpen).map(({ logs }) => logs)));
    }
    inHand = story.id;
    await attemptWhileWanted(run, controls, board, story);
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

/** Cuts the attempt off if the user skips its story meanwhile, by a command or by editing the file. */
async function attemptWhileWanted(run: Run, controls: Controls, board: Board, story: Card): Promise<void> {
  const unwanted = new AbortController();
  controls.onWake = () => {
    if (isSkipped(run, story.id)) unwanted.abort();
  };
  const rereading = setInterval(controls.onWake, REREAD_MS);
  try {
    await attempt(run, board, story, AbortSignal.any([controls.signal, unwanted.signal]));
  } catch (error) {
    if (error !== unwanted.signal.reason) throw error;
  } finally {
    clearInterval(rereading);
    controls.onWake = undefined;
  }
}

function isSkipped({ workspace, journal }: Run, id: string): boolean {
  try {
    // Reading it tells the listeners of the user's decisions, and notices if it has been deleted.
    journal.read();
    journal.spares?.saveFiles();
    return readSprint(workspace).stories.some((story) => story.id === id && story.skip);
  } catch {
    return false; // The next pick reports it.
  }
}
