// Keeps the local sprint branch in sync with the remote's. Neither ever loses a commit.
import { t } from '@vscode/l10n';
import type { SharedRefs } from '../../git/shared-refs';
import { shellWord } from '../../process/terminal-text';
import type { Project } from '../../project/project';
import { originalBaseBranch } from '../../project/repos/base-branch';
import { branchLabel, nameInJournal, type Repo } from '../../project/repos/repos';
import { UserError } from '../../sprint/problem';
import { noteBaseline } from '../../store/progress';

/** Starts the local branch at the remote's tip, if it is missing or nothing has been built on it. */
export async function startFromRemote({ workspace, journal }: Project, repo: Repo, theirs: string): Promise<void> {
  const { repository, branch, name } = repo;
  const [found, { baselines, iterations }] = [await branch.tip(), journal.read()];
  const baseline = baselines.get(name);
  const isUntouched = baseline?.isOwnBranch && iterations === 0 && found?.commit === baseline.commit;
  if (found && !(isUntouched && found.checkout === undefined && found.commit !== theirs)) return;

  const commit = (await repository.mergeBase('HEAD', theirs)) ?? theirs;
  const gitError = await branch.create(theirs, found?.commit);
  if (gitError !== undefined)
    throw new UserError({
      kind: 'git-failed',
      cause: t`git could not create ${branchLabel(repo)}.`,
      remedy: t`Fix the problem that git reports.`,
      output: gitError,
    });
  repo.tip = { commit: theirs, tree: (await repository.treeOf(theirs)) ?? '' };
  noteBaseline(workspace, repo.branch.name, commit, repo.name);
  journal.append({
    type: 'baseline',
    repo: nameInJournal(repo),
    commit,
    from: await originalBaseBranch(workspace, repo, true),
  });
}

/** Fast-forwards the branch to the remote's tip. Returns the local tip, which is ahead if it has commits to push. */
export async function fastForwardToRemote(repo: Repo, refs: SharedRefs, theirs: string): Promise<string | undefined> {
  const { repository, branch } = repo;
  const remote = refs.remote.name;
  const ours = await branch.tip();
  if (!ours) return undefined;
  // It catches up once the user has finished.
  if (branch.isBeingRebased()) return theirs;
  const common = ours.commit === theirs ? theirs : await repository.mergeBase(ours.commit, theirs);
  if (common === ours.commit) {
    const move = ours.commit === theirs ? undefined : await branch.advance(ours, theirs);
    if (move?.kind === 'stale') return fastForwardToRemote(repo, refs, theirs);
    if (move?.kind === 'edits-in-the-way') {
      const cause = t`${branchLabel(repo)} is checked out, and what has landed on ${remote} would overwrite your edits.`;
      throw new UserError({
        kind: 'edits-in-the-way',
        cause,
        remedy: t`Commit or stash them, or switch to another branch.`,
        output: move.said,
      });
    }
    await refs.agreeOn(theirs);
    return theirs;
  }

  const agreed = await refs.agreedTip();
  const isRewritten = agreed !== undefined && (await repository.mergeBase(agreed, theirs)) !== agreed;
  if (common === theirs && !isRewritten) return ours.commit;
  throw new UserError({
    kind: 'diverged',
    cause: isRewritten
      ? t`${branchLabel(repo)} has been rewritten on ${remote}.`
      : t`${branchLabel(repo)} has diverged: the local branch and ${remote} each have commits that the other does not have.`,
    remedy: isRewritten
      ? t`To use the remote's version, run "git branch --force ${shellWord(branch.name)} ${theirs}". To restore your version, push your branch.`
      : t`Switch to the branch, and run "git pull --no-rebase ${shellWord(remote)} ${shellWord(branch.name)}".`,
  });
}
