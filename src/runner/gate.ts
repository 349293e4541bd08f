import { conflictFailure, guardFailure, noChangeFailure } from '../gate/failure';
import type { Revision } from '../git/repository';
import type { Failure, Landing, Need } from '../sprint/events';
import { recordOf } from '../sprint/ledger';
import type { Report } from '../sprint/report';
import type { Story } from '../sprint/stories';
import { commit } from './commit';
import type { Run } from './context';
import { guard } from './guard';
import { isEmpty, keep, saveChange, type Change } from './work';
import type { Job } from './workshop';

export type Verdict = { landing: Landing } | { failure: Failure } | { need: Need };

/** Judges a change on the tip that it would land on. This is the only way to a verified story. */
export async function gate(run: Run, story: Story, change: Change, report: Report, job: Job): Promise<Verdict> {
  if (report.question !== undefined) return { need: { reason: 'question', detail: report.question } };
  if (isEmpty(change)) {
    return report.alreadyDone ? proveDone(run, story, change.base, report, job) : { failure: noChangeFailure() };
  }
  const savedCommit = () => recordOf(run.journal.read(), story.id).work?.commit ?? change.base.commit;
  if (change.conflicts.length > 0) return { failure: conflictFailure(change.conflicts, savedCommit()) };

  const made = await makeCommit(run, story, change, report, job);
  if ('failure' in made) return { failure: { ...made.failure, commit: savedCommit() } };
  if ('need' in made) return made;
  if (made.tree === change.base.tree) return { failure: noChangeFailure() };

  const { holds, notes } = await guard(run, story, change.base, made);
  const failure = holds.length > 0 ? guardFailure(holds, made.commit) : await check(run, story, made, job);
  if (failure) {
    // Problems opens this very commit, and the next attempt goes on from what the hooks made of the work.
    await keep(run, story.id, made.commit);
    const work = { base: change.base.commit, commit: made.commit, conflicts: [] };
    run.journal.append({ type: 'work-saved', story: story.id, work, report });
    return { failure };
  }
  return { landing: { ...landingOf(run, made, report, true), notes } };
}

/** The commit comes before the check, because a hook may rewrite it. Set-up comes first, because a hook may need it. */
async function makeCommit(run: Run, story: Story, change: Change, report: Report, job: Job): ReturnType<typeof commit> {
  const { workshop } = run;
  const failure = await workshop.prepare(change.base.commit, change.tree, job);
  if (failure) return { failure };
  const tree = await workshop.withLocks(change.base.commit, change.tree);
  if (tree !== change.tree) await saveChange(run, story.id, { ...change, tree }, report);
  return commit(run, story, report.summary, job);
}

async function check({ workshop, config }: Run, story: Story, revision: Revision, job: Job) {
  const failure =
    config.checkScript === null ? undefined : await workshop.check(revision, 'check', config.checkScript, job);
  if (failure || story.check === undefined) return failure;
  return workshop.check(revision, 'story-check', story.check, job);
}

/** The project's check passed before the story began, so only the story's own can prove the claim. */
async function proveDone(run: Run, story: Story, tip: Revision, report: Report, job: Job): Promise<Verdict> {
  const failure = story.check === undefined ? undefined : await check(run, story, tip, job);
  if (story.check !== undefined && !failure) return { landing: landingOf(run, tip, report, false) };
  const claim = report.summary ?? 'The agent changed nothing, and says that the story was done already.';
  const detail = failure ? `${claim}\n\n${failure.headline}\n${failure.output}`.trim() : claim;
  return { need: { reason: 'already-done', detail } };
}

function landingOf({ config, workshop }: Run, revision: Revision, { summary }: Report, changed: boolean): Landing {
  const flaky = workshop.wasFlaky(revision) || undefined;
  return { commit: revision.commit, changed, verified: config.checkScript !== null, summary, flaky };
}
