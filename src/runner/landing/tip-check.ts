// Checks that a branch works before a story changes it. Otherwise each story would fail for something it did not do.
import { t } from '@vscode/l10n';
import { runCheck } from '../../gate/scripts';
import { requireCommittable, tryHook } from '../../gate/steps/commit';
import type { Revision } from '../../git/repository';
import { describeLacks, findLaneLacks } from '../../project/lanes/lane-lacks';
import type { Job, LaneRepo } from '../../project/lanes/lane-repo';
import type { FailingTip } from '../../project/repos/check-cache';
import { branchLabel, nameInJournal, otherReposKey, type Repo } from '../../project/repos/repos';
import type { Card } from '../../sprint/board';
import type { Failure } from '../../sprint/journal/attempt-schemas';
import { UserError } from '../../sprint/problem';
import { plannedOrder } from '../../sprint/scheduling/schedule';
import { repoFor, scriptPath, storiesAffectedByOtherRepos } from '../../sprint/settings/repos';
import { describeBlockedPath } from '../../sprint/settings/sandbox-wording';
import type { Story } from '../../sprint/stories/stories';
import { listed, sentences, shortCommit } from '../../sprint/text';
import { GLYPHS, summarizeFailure } from '../../sprint/wording';
import { configError } from '../../store/config-file';
import { logsFolder } from '../../store/logs';
import { repoSuffix } from '../../store/paths';
import { RunEnd, type Run } from '../run';
import { currentTip } from './tip';

/**
 * Ends the run unless the story's repository passes its check and can be committed to. The first story does this for
 * every repository that has work ahead, so that the user learns of a failing check before they walk away.
 */
export async function checkTips(run: Run, own: Repo, story: Story, signal: AbortSignal): Promise<void> {
  for (const repo of run.repos) {
    const { checkCache } = repo;
    const tip = await currentTip(run, repo);
    const isTried = checkCache.isCommittable;
    // A hook needs the set-up, which a story with establishesCheck may be about to make.
    const planned = isTried || story.establishesCheck ? [] : plannedOrder(run.board);
    const ahead = planned.filter((card) => repoFor(run.repos, card) === repo);
    if (repo !== own && (ahead.length === 0 || run.board.onlyStories !== undefined)) continue;

    if (!story.establishesCheck) await requireGreenTip(run, repo, tip, signal);
    if (isTried) continue;
    await checkCache.tipLock.use(async () => {
      if (checkCache.isCommittable) return;
      await onTip(run, repo, signal, (laneRepo, job) => requireCommittable(run, laneRepo, tip, ahead, job));
      checkCache.isCommittable = !story.establishesCheck;
    }, signal);
  }
}

/** Ends the run if the tip fails its check, unless a story may still fix it. */
export async function requireGreenTip(run: Run, repo: Repo, tip: Revision, signal: AbortSignal): Promise<void> {
  const { checkCache, scripts } = repo;
  if (checkCache.hasPassed(tip, scripts.checkScript)) return;
  await checkCache.tipLock.use(async () => {
    if (checkCache.hasPassed(tip, scripts.checkScript)) return;
    const reposKey = otherReposKey(run, repo);
    const known = knownFailingTip(run, repo, tip)?.failure;
    const failure = known ?? (await onTip(run, repo, signal, (laneRepo, job) => runCheck(run, laneRepo, tip, job)));
    if (failure) await waitForFixOrEnd(run, repo, { tip, failure, reposKey }, signal);
  }, signal);
}

/** Makes the repository's other stories wait if some story may fix the tip, and otherwise ends the run. */
export async function waitForFixOrEnd(run: Run, repo: Repo, failing: FailingTip, signal: AbortSignal): Promise<void> {
  // A commit that has landed since may have fixed it.
  if (failing.tip.commit !== repo.tip.commit || awaitFix(run, repo, failing)) return;
  const lacks = await findLaneLacks(run, repo, failing.failure, signal);
  throw failingTipError(run, repo, failing, describeLacks(lacks, usualRemedy(run, repo, failing.failure)));
}

function usualRemedy({ journal }: Run, repo: Repo, { cause }: Failure): string {
  if (cause === 'setup') return t`Correct "setupScript", and run again.`;
  const { baselines, iterations } = journal.read();
  return baselines.get(repo.name)?.isOwnBranch && iterations === 0
    ? t`Correct "checkScript", commit a fix, or add a story with "establishesCheck".`
    : t`Correct "checkScript", commit a fix to that branch, or add a story with "establishesCheck".`;
}

function knownFailingTip(run: Run, repo: Repo, tip: Revision): FailingTip | undefined {
  const { failingTip } = repo.checkCache;
  return failingTip?.tip.commit === tip.commit && failingTip.reposKey === otherReposKey(run, repo)
    ? failingTip
    : undefined;
}

/** Whether the story has to wait for another to fix its repository's check. */
export function isHeldByTip(run: Run, repo: Repo, story: Story): boolean {
  return knownFailingTip(run, repo, repo.tip) !== undefined && !mayFix(run, repo, story);
}

/** Whether the story may start even though its repository's set-up or check fails. */
export function mayFix(run: Run, repo: Repo, { id, establishesCheck }: Story): boolean {
  return establishesCheck || fixersOf(run, repo).some((card) => card.id === id);
}

/**
 * Whether a story's failure on a base commit is its own fault. If the base fails too, the cause is the machine (a
 * database died, for example) or another repository's work. The base is checked again after the story's `last` attempt
 * has failed, and after any failure once another repository has changed.
 */
export function isToBlame(
  run: Run,
  repo: Repo,
  { story, on: tip, last }: { story: Story; on: Revision; last?: Failure },
  signal: AbortSignal,
): Promise<boolean> {
  const { checkCache, scripts } = repo;
  return checkCache.tipLock.use(async () => {
    const reposKey = otherReposKey(run, repo);
    checkCache.charged.add(story.id);
    if (!last && checkCache.hasPassedWith(tip, scripts.checkScript, reposKey)) return true;

    checkCache.forget(tip);
    const failure = await onTip(run, repo, signal, (laneRepo, job) =>
      last?.cause === 'hook' ? tryHook(laneRepo, tip, job) : runCheck(run, laneRepo, tip, job),
    );
    // The work is tried again on what has landed since.
    if (failure && tip.commit !== repo.tip.commit) return false;
    const refunded = [...checkCache.charged.add(story.id)];
    checkCache.charged.clear();
    const isAwaited = failure && awaitFix(run, repo, { tip, failure, reposKey });
    if (!failure || (isAwaited && mayFix(run, repo, story))) return true;

    for (const id of refunded) run.journal.append({ type: 'refunded', story: id });
    if (isAwaited) return false;
    const refundNote = t`The failed attempts of ${listed(refunded)} do not count.`;
    if (failure.cause === 'hook') {
      throw new UserError({
        kind: 'hook-failed',
        cause: t`The pre-commit hook fails on ${branchLabel(repo)} at ${shortCommit(tip.commit)}, even with no changes.`,
        remedy: t`Fix the hook, or make "setupScript" install what the hook needs, and run again. ${refundNote}`,
        output: failure.output,
      });
    }
    const remedy =
      run.repos.length > 1
        ? t`It passed earlier, so look for what has changed on this machine or in the other repositories, and run again. ${refundNote}`
        : t`It passed earlier, so look for what has changed on this machine, and run again. ${refundNote}`;
    throw failingTipError(run, repo, { tip, failure }, remedy, 'broken-machine');
  }, signal);
}

/** Returns the error that ends the run for a failing tip. */
export function failingTipError(
  run: Run,
  repo: Repo,
  { tip, failure }: Pick<FailingTip, 'tip' | 'failure'>,
  remedy: string = usualRemedy(run, repo, failure),
  kind: 'red-check' | 'broken-machine' = 'red-check',
): RunEnd {
  const { workspace, config } = run;
  const { blocked = [] } = failure;
  const where = t`This was on ${branchLabel(repo)} at ${shortCommit(tip.commit)}, before any story had changed the branch.`;
  // The remedy names a blocked path, which is all that the summary would say.
  const error = blocked.length > 0 ? '' : summarizeFailure(failure);
  const { problem } = configError(workspace, {
    kind: blocked.length > 0 ? 'blocked-path' : kind,
    path: scriptPath(config, repo.name, failure.cause === 'setup' ? 'setupScript' : 'checkScript'),
    cause: sentences(failure.headline, where, error !== '' && t`The error is: ${error.replace(/\.$/, '')}.`),
    remedy: [...blocked.map(describeBlockedPath).filter((text) => !remedy.includes(text)), remedy].join(' '),
  });
  return new RunEnd({
    kind: 'refused',
    problem: { ...problem, output: failure.output },
    failure,
    repo: nameInJournal(repo),
  });
}

function fixersOf({ board, repos }: Run, repo: Repo): Card[] {
  return repos.length === 1 ? [] : storiesAffectedByOtherRepos(board.cards, (card) => repoFor(repos, card) === repo);
}

/** Makes the repository's other stories wait, if some story may fix the tip. Returns whether there is such a story. */
function awaitFix(run: Run, repo: Repo, failing: FailingTip): boolean {
  const fixers = fixersOf(run, repo).map(({ id }) => id);
  if (fixers.length === 0) return false;
  if (repo.checkCache.failingTip?.tip.commit !== failing.tip.commit) {
    run.runLog.write(
      `${GLYPHS['needs-you']} ${branchLabel(repo)} fails with the changes that landed in other repositories, so its other stories wait for ${listed(fixers)}.`,
    );
  }
  repo.checkCache.failingTip = failing;
  return true;
}

/** Runs scripts for no story. */
export function onTip<T>(
  run: Run,
  repo: Repo,
  signal: AbortSignal,
  work: (laneRepo: LaneRepo, job: Job) => Promise<T>,
): Promise<T> {
  const { journal, checks, lanes } = run;
  const job: Job = {
    logs: logsFolder(journal.branch) + repoSuffix(repo.name),
    signal,
    onPhase: (phase, lane) => journal.append({ type: 'phase', phase, repo: nameInJournal(repo), lane }),
  };
  return checks.use(() => lanes.use(repo, undefined, (laneRepo) => work(laneRepo, job)), signal);
}
