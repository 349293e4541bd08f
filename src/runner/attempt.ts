import { withRemarks } from '../gate/failure';
import type { Tip } from '../git/branch';
import type { Board } from '../sprint/board';
import type { Landing, Need } from '../sprint/events';
import { recordOf } from '../sprint/ledger';
import type { Story } from '../sprint/stories';
import { shorten } from '../sprint/text';
import { chargeFailure, type Setback } from '../sprint/verdict';
import { GLYPHS } from '../sprint/wording';
import { safeName, sprintFolder } from '../store/paths';
import { build, type Delivery } from './builder';
import type { Run } from './context';
import { gate } from './gate';
import { brokenTip, currentTip, requireGreenTip } from './tip';
import { changeOn, isEmpty } from './work';
import type { Job } from './workshop';

/** Takes a story from the tip to a verdict. If it throws, the work is saved and the attempt does not count. */
export async function attempt(run: Run, board: Board, story: Story, signal: AbortSignal): Promise<void> {
  const { journal, config } = run;
  const tip = await currentTip(run);
  if (!story.establishesCheck) await requireGreenTip(run, tip, jobFor(run, undefined, signal));

  journal.append({ type: 'attempt-started', story: story.id, of: config.limits.attempts });
  const { attempts } = recordOf(journal.read(), story.id);
  const again = attempts === 0 ? '' : ` (attempt ${attempts + 1} of ${config.limits.attempts})`;
  run.narrator.say(`${GLYPHS.running} ${story.id}: ${shorten(story.title, 200)}${again}`);
  const job = jobFor(run, story.id, signal);
  try {
    const setback = await judge(run, story, await deliver(run, board, story, tip, job), job);
    if (setback) journal.append({ type: 'attempt-ended', story: story.id, ...setback });
  } catch (error) {
    // Once the branch may have moved, only git can say how the attempt ended, and the next start asks it.
    const { attempt: open, landing } = recordOf(journal.read(), story.id);
    if (open && !landing) journal.append({ type: 'attempt-ended', story: story.id, counts: false });
    throw error;
  }
}

/** The story's work after an agent's turn. Work that was cut off on its way through the gate needs no second agent. */
async function deliver(run: Run, board: Board, story: Story, tip: Tip, job: Job): Promise<Delivery> {
  const change = await changeOn(run, story.id, tip);
  const { report } = recordOf(run.journal.read(), story.id);
  if (report) return { change, report, remarks: [] };

  // Set-up that fails on the story's own work is the agent's to mend.
  const failure = await run.workshop.prepare(tip.commit, change.tree, job);
  if (failure && isEmpty(change) && !story.establishesCheck) throw brokenTip(run, tip, failure);
  return build(run, board, story, change, job);
}

/**
 * Lands the work, or says why not. It goes round again whenever the user has moved the branch, since only the tree
 * that lands may be trusted.
 */
async function judge(run: Run, story: Story, delivery: Delivery, job: Job): Promise<Setback | undefined> {
  const { journal, config } = run;
  const { report, remarks } = delivery;
  let { change } = delivery;
  for (;;) {
    const tip = await currentTip(run);
    if (tip.commit !== change.base.commit && report.question === undefined) {
      if (!story.establishesCheck) await requireGreenTip(run, tip, job);
      change = await changeOn(run, story.id, tip);
    }

    const verdict = await gate(run, story, change, report, job);
    if ('need' in verdict) return { counts: true, need: verdict.need };
    if ('failure' in verdict) {
      const record = recordOf(journal.read(), story.id);
      return chargeFailure(record, withRemarks(verdict.failure, remarks), config.limits.attempts);
    }

    job.signal.throwIfAborted();
    const outcome = await land(run, story, tip, verdict.landing);
    if (outcome === 'landed') return undefined;
    if (outcome !== 'stale') return { counts: false, need: outcome };
  }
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
  const name =
    story === undefined ? 'tip' : `${String(journal.read().iterations + 1).padStart(3, '0')}-${safeName(story)}`;
  return {
    logs: `${sprintFolder(journal.branch)}/logs/${name}`,
    signal,
    onPhase: (phase) => journal.append({ type: 'phase', story, phase }),
  };
}
