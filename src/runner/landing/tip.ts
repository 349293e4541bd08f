// Reads and moves a sprint branch, which the user can move too.
import { setTimeout as sleep } from 'node:timers/promises';
import { t } from '@vscode/l10n';
import type { BranchMove, Tip } from '../../git/branch';
import type { Revision } from '../../git/repository';
import { shellWord } from '../../process/terminal-text';
import { followBranches } from '../../project/board/follow-branches';
import { branchLabel, type Repo } from '../../project/repos/repos';
import type { BlockReason, Landing } from '../../sprint/journal/attempt-schemas';
import { UserError } from '../../sprint/problem';
import { GLYPHS } from '../../sprint/wording';
import type { SharedBranch } from '../plugin';
import type { Run } from '../run';

const REBASE_POLL_MS = 250;

/** Resolves once the user is not rebasing the branch. */
export async function waitForRebase({ runLog }: Run, repo: Repo, signal: AbortSignal): Promise<void> {
  if (!repo.branch.isBeingRebased()) return;
  runLog.write(`${GLYPHS.blocked} Waiting for you to finish or abort your rebase of ${branchLabel(repo)}`);
  while (repo.branch.isBeingRebased())
    await sleep(REBASE_POLL_MS, undefined, { signal }).catch(() => signal.throwIfAborted());
}

/** Reads the tip, and updates the journal to match it. */
export function currentTip(run: Run, repo: Repo): Promise<Revision> {
  return repo.branchLock.use(() => currentTipLocked(run, repo));
}

/** Like `currentTip`, for a caller that already holds the repository's `branchLock`. */
export async function currentTipLocked(run: Run, repo: Repo): Promise<Revision> {
  return repo.branch.isPlainlyAt(repo.tip.commit) ? repo.tip : followTip(run, repo);
}

async function followTip(run: Run, repo: Repo): Promise<Tip> {
  const tip = await readTip(repo);
  if (tip.commit !== repo.tip.commit) await followBranches(run);
  repo.tip = tip;
  return tip;
}

async function readTip(repo: Repo): Promise<Tip> {
  const { branch } = repo;
  const tip = await branch.tip();
  if (!tip) {
    const renamed = await branch.renamedTo();
    if (renamed !== undefined) {
      const cause = t`The branch ${branchLabel(repo)} was renamed to ${renamed} during the run.`;
      throw new UserError({ kind: 'renamed', cause, remedy: t`Run again to continue.` });
    }
    const restore = `git branch ${shellWord(branch.name)} ${repo.tip.commit}`;
    const cause = t`The branch ${branchLabel(repo)} was deleted during the run.`;
    throw new UserError({
      kind: 'deleted',
      cause,
      remedy: t`Restore it with "${restore}", or run again to create a new branch.`,
    });
  }
  return tip;
}

/**
 * Moves the branch to a commit that has passed the gate on top of `on`. Returns `stale` if the branch has left `on`.
 */
export async function land(
  run: Run,
  repo: Repo,
  story: string,
  { on, revision, landing }: { on: Revision; revision: Revision; landing: Landing },
): Promise<{ kind: 'landed' } | { kind: 'stale' } | { kind: 'needs-user'; need: BlockReason }> {
  const { journal } = run;
  const shared = sharedBranchOf(run);
  if (shared && landing.changed && !(await shared.runPrePushHook(repo, landing.commit))) return { kind: 'stale' };
  return repo.branchLock.use(async () => {
    const { commit, tree } = repo.tip;
    const tip = repo.branch.isPlainlyUnusedAt(commit) ? { commit, tree } : await followTip(run, repo);
    if (tip.commit !== on.commit || repo.branch.isBeingRebased()) return { kind: 'stale' };
    journal.append({ type: 'landing', story, landing });
    const move = await advance(shared, repo, story, tip, landing);
    if (move.kind === 'stale') {
      journal.append({ type: 'overtaken', story });
      return { kind: 'stale' };
    }
    if (move.kind === 'edits-in-the-way') {
      const remedy = t`Commit or stash those edits, or switch to another branch, and retry. No agent will run again.`;
      const detail = `The change passed, but could not land because ${branchLabel(repo)} is checked out and has local edits.\n${move.said}\n${remedy}`;
      return { kind: 'needs-user', need: { reason: 'checkout', detail } };
    }
    repo.tip = revision;
    repo.checkCache.charged.clear();
    journal.append({ type: 'landed', story });
    return { kind: 'landed' };
  });
}

async function advance(
  shared: SharedBranch | undefined,
  repo: Repo,
  story: string,
  tip: Tip,
  landing: Landing,
): Promise<BranchMove> {
  if (!shared) return landing.changed ? repo.branch.advance(tip, landing.commit) : { kind: 'moved' };
  return { kind: (await shared.land(repo, story, landing.commit)) ? 'moved' : 'stale' };
}

export function sharedBranchOf({ plugins }: Run): SharedBranch | undefined {
  return plugins.find((plugin) => plugin.sharedBranch)?.sharedBranch;
}
