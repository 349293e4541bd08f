// The check of a branch as a whole. It ends a run that used `cache`, since a stale cache can make a check pass on broken
// code, and a run on a branch that the user has rebased. Close Sprint makes it before it ships.
import { t } from '@vscode/l10n';
import { runCheck } from '../../gate/scripts';
import type { Job, LaneRepo } from '../../project/lanes/lane-repo';
import type { Project } from '../../project/project';
import { branchLabel, nameInJournal, type Repo } from '../../project/repos/repos';
import type { Board } from '../../sprint/board';
import type { Failure } from '../../sprint/journal/attempt-schemas';
import { awaitsTipCheck } from '../../sprint/journal/tip-checks';
import type { NewProblem } from '../../sprint/problem';
import { repoFor, scriptPath } from '../../sprint/settings/repos';
import { listed, sentences, shortCommit } from '../../sprint/text';
import { configError } from '../../store/config-file';
import { RunEnd, type Run } from '../run';
import { currentTip } from './tip';
import { onTip } from './tip-check';

/** Ends the run as refused if a branch fails. */
export async function makeLastChecks(run: Run, signal: AbortSignal): Promise<void> {
  const { journal, runLog, board } = run;
  for (const repo of run.repos) {
    const usedCache = journal.read().awaitingCleanCheck.has(repo.name);
    if (!usedCache && waitingStories(run, board, repo).length === 0) continue;
    await currentTip(run, repo);
    if (usedCache) runLog.write(`Checking ${branchLabel(repo)} without the cache…`);
    const red = await run.lanes.withCheckouts(() =>
      onTip(run, repo, signal, (laneRepo, job) => checkTip(run, board, laneRepo, job)),
    );
    if (red) throw new RunEnd({ kind: 'refused', ...red, repo: nameInJournal(repo) });
  }
}

/** Checks `repo.tip` from nothing, and journals the result. Returns undefined if it passed. */
export async function checkTip(
  project: Project,
  board: Board,
  laneRepo: LaneRepo,
  job: Job,
): Promise<{ problem: NewProblem; failure: Failure } | undefined> {
  const { workspace, config, journal } = project;
  const { repo } = laneRepo;
  const { tip, checkCache } = repo;
  const usedCache = journal.read().awaitingCleanCheck.has(repo.name);
  const stories = waitingStories(project, board, repo);
  if (checkCache.usedCache(tip)) checkCache.forget(tip);
  const failure = await runCheck(project, laneRepo, tip, { ...job, isWithoutCache: true });
  journal.append({ type: 'tip-checked', repo: nameInJournal(repo), stories, commit: tip.commit, passed: !failure });
  if (!failure) return undefined;

  const where = usedCache
    ? t`This was on ${branchLabel(repo)} at ${shortCommit(tip.commit)}, without the cache.`
    : t`This was on ${branchLabel(repo)} at ${shortCommit(tip.commit)}.`;
  const fix = t`Commit a fix to that branch, or add a story with "establishesCheck", and try again.`;
  const { problem } = configError(workspace, {
    kind: 'red-check',
    path: scriptPath(config, repo.name, usedCache ? 'cache' : 'checkScript'),
    cause: sentences(
      failure.headline,
      where,
      stories.length > 0 && t`These stories are not verified: ${listed(stories)}.`,
    ),
    remedy: sentences(
      fix,
      usedCache && t`If a tool keeps stale files in a cached path, remove that path from "cache".`,
    ),
  });
  return { problem: { ...problem, output: failure.output }, failure };
}

function waitingStories({ repos }: Project, { cards }: Board, repo: Repo): string[] {
  return cards
    .filter(
      (card) => card.landed && !card.landed.missing && awaitsTipCheck(card.landed) && repoFor(repos, card) === repo,
    )
    .map(({ id }) => id);
}
