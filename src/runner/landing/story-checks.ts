// Runs each landed story's own check on the tip, at a run's end. A later story may have broken what it proved.
import { checkCommit, setUpTree } from '../../gate/scripts';
import type { Job, LaneRepo } from '../../project/lanes/lane-repo';
import { endingWhenIdle, toBoard, type Card } from '../../sprint/board';
import type { Failure } from '../../sprint/journal/attempt-schemas';
import type { Ending } from '../../sprint/journal/events';
import { recordOf } from '../../sprint/journal/sprint-state';
import { repoFor } from '../../sprint/settings/repos';
import { listed } from '../../sprint/text';
import { safeName } from '../../store/paths';
import { readSprint } from '../../store/stories-file';
import type { Run } from '../run';
import { currentTip } from './tip';
import { failingTipError, onTip } from './tip-check';

type Checked = Card & { check: string };

/** Journals each result, and returns how the run ends now. */
export async function recheckStories(run: Run, ending: Ending, signal: AbortSignal): Promise<Ending> {
  let hasRun = false;
  for (const repo of run.repos) {
    const own = run.board.cards.filter(
      (card): card is Checked => card.check !== undefined && !card.skip && repoFor(run.repos, card) === repo,
    );
    if (own.length === 0) continue;
    const { commit } = await currentTip(run, repo);
    const due = own.filter((card) => isDue(run, card, commit));
    if (due.length === 0) continue;
    hasRun = true;
    run.runLog.write(`Running story checks again on the branch: ${listed(due.map(({ id }) => id))}…`);
    await run.lanes.withCheckouts(() =>
      onTip(run, repo, signal, (laneRepo, job) => recheck(run, laneRepo, due, { ...job, onPhase: () => undefined })),
    );
  }
  if (!hasRun || (ending.kind !== 'finished' && ending.kind !== 'needs-you')) return ending;
  return endingWhenIdle(toBoard(readSprint(run.workspace), run.journal.read(), true));
}

/** A check that has failed is always run again, since the user may have fixed something outside the repository. */
function isDue({ journal }: Run, { id, check, state, need }: Checked, tip: string): boolean {
  const { landed } = recordOf(journal.read(), id);
  if (!landed || (state !== 'done' && need?.reason !== 'regressed')) return false;
  const { recheck } = landed;
  if (!recheck) return landed.commit !== tip || landed.landedAs !== undefined;
  return recheck.commit !== tip || recheck.command !== check || recheck.failure !== undefined;
}

async function recheck(run: Run, laneRepo: LaneRepo, cards: readonly Checked[], job: Job): Promise<void> {
  const { repo } = laneRepo;
  const { tip } = repo;
  const unprepared = await setUpTree(laneRepo, 'work', tip, job);
  if (unprepared) throw failingTipError(run, repo, { tip, failure: unprepared });
  for (const { id, check: command } of cards) {
    const logged = { ...job, logs: `${job.logs}/own-checks/${safeName(id)}` };
    const { result } = await laneRepo.check(() => laneRepo.run('story-check', logged, { command }));
    // It may need what the project's check builds, so a failure counts only after that has run.
    if (!result.passed) repo.checkCache.forget(tip);
    const { failure } = result.passed ? {} : await checkCommit(run, laneRepo, tip, logged, { storyCheck: command });
    if (failure && failure.cause !== 'story-check') throw failingTipError(run, repo, { tip, failure });
    run.journal.append({
      type: 'story-checked',
      story: id,
      commit: tip.commit,
      command,
      failure: failure && asRegression(failure),
    });
  }
}

function asRegression(failure: Failure): Failure {
  const headline = `${failure.headline} It passed when the story landed, but does not pass on the branch now.`;
  return { ...failure, headline };
}
