import { withRemarks } from '../gate/failure';
import type { Tip } from '../git/branch';
import type { Board } from '../sprint/board';
import type { Failure, Landing, Need, Screen } from '../sprint/events';
import { recordOf } from '../sprint/ledger';
import { NO_REPORT } from '../sprint/report';
import { plannedOrder } from '../sprint/schedule';
import type { Story } from '../sprint/stories';
import { shorten } from '../sprint/text';
import { chargeFailure, type Setback } from '../sprint/verdict';
import { GLYPHS } from '../sprint/wording';
import { addLearnings } from '../store/learnings-file';
import { logsFolder } from '../store/logs';
import { build, type Delivery } from './builder';
import { requireCommittable } from './commit';
import type { Run } from './context';
import type { Member } from './crew';
import { gate } from './gate';
import { reserveForTerminal } from './hands-on/reserve';
import { brokenTip, currentTip, requireGreenTip, requireSoundMachine } from './tip';
import { copeWith } from './trouble';
import { changeOn, isEmpty, type Change } from './work';
import type { Job } from './workshop';

const MAX_NOTES = 20;

/** What a story is to get. With no agent, its work awaits the gate already. With a screen, it goes to the user. */
export interface Choice {
  story: Story;
  agent?: Member;
  screen?: Screen;
}

/**
 * Takes a story from the tip to a verdict, or as far as a terminal. If it throws, the work is saved and the attempt
 * does not count.
 */
export async function attempt(
  run: Run,
  board: Board,
  { story, agent, screen }: Choice,
  signal: AbortSignal,
): Promise<void> {
  const { journal, config } = run;
  const tip = await currentTip(run);
  const onTip = jobFor(run, undefined, signal);
  if (!story.establishesCheck) await requireGreenTip(run, tip, onTip);
  // A hook needs the set-up, which a story with establishesCheck may be about to make.
  const next = story.establishesCheck || run.isCommittable ? [] : plannedOrder(board);
  if (!run.isCommittable) await requireCommittable(run, tip, next, onTip);
  run.isCommittable ||= !story.establishesCheck;

  journal.append({ type: 'attempt-started', story: story.id, of: config.limits.attempts });
  const { number = 1, of = 1 } = recordOf(journal.read(), story.id).attempt ?? {};
  const again = number === 1 ? '' : ` (attempt ${number} of ${of})`;
  run.narrator.say(`${GLYPHS.running} ${story.id}: ${shorten(story.title, 200)}${again}`);
  const job = jobFor(run, story.id, signal);
  try {
    const start = await changeOn(run, story.id, tip);
    if (agent) await prepare(run, story, tip, start, job);
    if (agent && screen) {
      await reserveForTerminal(run, board, story, { agent, screen, start }, job);
      return;
    }
    const delivery = agent ? await build(run, board, story, { agent, start }, job) : delivered(run, story, start);
    const setback = 'change' in delivery ? await judge(run, story, delivery, job) : { counts: false };
    if (setback) journal.append({ type: 'attempt-ended', story: story.id, ...setback });
    if (agent && 'kind' in delivery) copeWith(run, agent, story.id, delivery);
  } catch (error) {
    // Once the branch may have moved, only git can say how the attempt ended, and the next start asks it.
    const { attempt: open, landing } = recordOf(journal.read(), story.id);
    if (open && !landing) journal.append({ type: 'attempt-ended', story: story.id, counts: false });
    throw error;
  }
}

/** Set-up that fails on the story's own work is the agent's to mend. */
async function prepare(run: Run, story: Story, tip: Tip, change: Change, job: Job): Promise<void> {
  const failure = await run.workshop.prepare(tip.commit, change.tree, job);
  if (failure && isEmpty(change) && !story.establishesCheck) throw brokenTip(run, tip, failure);
}

/** Work that the user has sent, or that was cut off on its way through the gate, needs no agent first. */
function delivered({ workspace, config, journal }: Run, story: Story, change: Change): Delivery {
  const { report = NO_REPORT } = recordOf(journal.read(), story.id);
  // A crash may have come between the saving of the report and of what it teaches.
  addLearnings(workspace, report.learnings, config.sharedLearnings);
  return { change, report, remarks: [], obstacles: {} };
}

/**
 * Lands the work, or says why not. It goes round again whenever the user has moved the branch, since only the tree
 * that lands may be trusted.
 */
async function judge(run: Run, story: Story, delivery: Delivery, job: Job): Promise<Setback | undefined> {
  const { report, remarks } = delivery;
  let { change } = delivery;
  for (;;) {
    const tip = await currentTip(run);
    if (tip.commit !== change.base.commit && report.question === undefined) {
      if (!story.establishesCheck) await requireGreenTip(run, tip, job);
      change = await changeOn(run, story.id, tip);
    }

    const verdict = await gate(run, story, change, report, job);
    if ('need' in verdict) return { counts: verdict.need.reason !== 'commit-message', need: verdict.need };
    if ('failure' in verdict) return charge(run, story, tip, verdict.failure, delivery, job);

    job.signal.throwIfAborted();
    const notes = [...remarks, ...(verdict.landing.notes ?? [])].slice(0, MAX_NOTES);
    const outcome = await land(run, story, tip, { ...verdict.landing, notes: notes.length > 0 ? notes : undefined });
    if (outcome === 'landed') return undefined;
    if (outcome !== 'stale') return { counts: false, need: outcome };
  }
}

/** Ends the run instead, at no cost to the story, if the machine is to blame. */
async function charge(
  run: Run,
  story: Story,
  tip: Tip,
  failure: Failure,
  delivery: Delivery,
  job: Job,
): Promise<Setback> {
  const record = recordOf(run.journal.read(), story.id);
  const setback = chargeFailure(
    record,
    withRemarks(failure, delivery.remarks),
    run.config.limits.attempts,
    delivery.obstacles,
  );
  const isShared = ['check', 'setup', 'hook'].includes(failure.cause);
  if (setback.need && isShared && !story.establishesCheck) await requireSoundMachine(run, story.id, tip, failure, job);
  return setback;
}

async function land(
  { journal, branch }: Run,
  story: Story,
  tip: Tip,
  landing: Landing,
): Promise<'landed' | 'stale' | Need> {
  journal.append({ type: 'landing', story: story.id, landing });
  const move = landing.changed ? await branch.advance(tip.commit, landing.commit) : { kind: 'moved' as const };
  if (move.kind === 'stale') {
    journal.append({ type: 'overtaken', story: story.id });
    return 'stale';
  }
  if (move.kind === 'edits-in-the-way') {
    const remedy = 'Commit or stash those edits, or switch to another branch, and retry. No agent will run again.';
    return {
      reason: 'checkout',
      detail: `The change passed, and ${branch.name} is checked out.\n${move.said}\n${remedy}`,
    };
  }
  journal.append({ type: 'landed', story: story.id });
  return 'landed';
}

function jobFor({ journal }: Run, story: string | undefined, signal: AbortSignal): Job {
  return {
    logs: logsFolder(journal.branch, story === undefined ? undefined : { number: journal.read().attemptsBegun, story }),
    signal,
    onPhase: (phase) => journal.append({ type: 'phase', story, phase }),
  };
}
