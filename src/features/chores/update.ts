// Update from Base: the base branch is merged into the sprint's, in each repository that lacks something of it.
import { t } from '@vscode/l10n';
import { fetchBranch, type Fetched, type Remote, type RemoteAccess } from '../../git/remote';
import { readBoard } from '../../project/board/live-board';
import { openProject } from '../../project/project';
import { baseBranchOf, type BaseBranch } from '../../project/repos/base-branch';
import type { Repo } from '../../project/repos/repos';
import { UserError } from '../../sprint/problem';
import { repoFor } from '../../sprint/settings/repos';
import { oneLine, shortCommit, shorten } from '../../sprint/text';
import { aboutRepo } from '../../sprint/wording';
import { readSprint } from '../../store/stories-file';
import { locate, type SignIn } from '../../trackers/github/sign-in';
import { addChore, findOpenChore } from './chore';

export interface BaseUpdate {
  /** The ids of the merge chores that are waiting to land. */
  chores: string[];
  /** A sentence for each repository that needs no merge, or whose remote could not be reached. */
  notes: string[];
}

interface Source {
  name: string;
  commit: string;
}

type FetchAccess = RemoteAccess & { signIn: SignIn };

export async function updateFromBase(workspace: string, access: FetchAccess): Promise<BaseUpdate> {
  const project = await openProject(workspace, `chore-${process.pid}`);
  const update: BaseUpdate = { chores: [], notes: [] };
  for (const repo of project.repos) {
    const { repository, branch, tip } = repo;
    const board = await readBoard(workspace);
    const existing = findOpenChore(
      board,
      ({ merges }, card) => merges !== undefined && repoFor(project.repos, card) === repo,
    );
    if (existing) {
      update.chores.push(existing.id);
      continue;
    }
    if (!(await branch.tip())) {
      const cause = aboutRepo(t`There is no branch ${branch.name} yet.`, repo.name);
      throw new UserError({
        kind: 'no-branch',
        cause,
        remedy: t`Start the loop. It creates the branch from your last commit.`,
      });
    }

    const baseBranch = await baseBranchOf(repo, project.journal.read(), readSprint(workspace));
    const { sources, unreachable } = await sourcesOf(repo, baseBranch, access);
    const source = await sourceToMerge(repo, sources);
    if (unreachable !== undefined) update.notes.push(unreachable);
    if (!source) {
      const note =
        unreachable === undefined
          ? t`${branch.name} is up to date with ${baseBranch.name}.`
          : t`${branch.name} is up to date with ${baseBranch.name}, as of the last fetch.`;
      update.notes.push(aboutRepo(note, repo.name));
      continue;
    }
    const [base, tree] = await Promise.all([
      repository.mergeBase(tip.commit, source.commit),
      repository.treeOf(source.commit),
    ]);
    if (base === undefined || tree === undefined) {
      const cause = aboutRepo(t`${source.name} and ${branch.name} have no history in common.`, repo.name);
      throw new UserError({
        kind: 'diverged',
        cause,
        remedy: t`Set "baseBranch" in stories.json, or fetch the rest of a shallow clone.`,
      });
    }
    const description = `git has merged ${source.name} (${shortCommit(source.commit)}) into the sprint's branch, as far as it could. Finish the merge. Keep the intent of both sides, do not drop changes from either side, and change nothing else. The runner creates the merge commit.`;
    const story = { id: 'update', title: `Merge ${source.name}`, description };
    const summary = `This merges commit ${source.commit}.`;
    update.chores.push(await addChore(project, board, repo, { story, base, tree, merges: source.commit, summary }));
  }
  return update;
}

/** Returns the commits to merge from: the remote's base branch, fetched now if possible, and then the local one. */
async function sourcesOf(repo: Repo, { name, tip, upstream }: BaseBranch, access: FetchAccess) {
  const fetched = upstream && (await fetch(repo, upstream.remote, upstream.name, access));
  access.signal.throwIfAborted();
  const commit = fetched?.kind === 'fetched' ? fetched.commit : upstream?.commit;
  const remoteName = `${upstream?.remote.name ?? ''}/${upstream?.name ?? ''}`;
  const sources = [...(commit ? [{ name: remoteName, commit }] : []), ...(tip ? [{ name, commit: tip.commit }] : [])];
  const gitError = fetched?.kind === 'failed' ? shorten(oneLine(fetched.said), 300) : undefined;
  return {
    sources,
    unreachable: gitError === undefined ? undefined : t`${remoteName} could not be fetched (${gitError}).`,
  };
}

/** Fetches a branch. If git cannot do that by itself, it tries again with the user's GitHub account. */
async function fetch({ repository }: Repo, remote: Remote, branch: string, access: FetchAccess): Promise<Fetched> {
  const { signIn, signal } = access;
  const fetched = await fetchBranch(repository, remote, branch, access);
  const hosted = fetched.kind === 'failed' ? await locate(remote, signIn, signal) : undefined;
  const token = hosted?.isHttp ? await signIn.tokenFor(hosted.server, signal) : undefined;
  if (!hosted || token === undefined) return fetched;
  return fetchBranch(repository, remote, branch, { ...access, login: { origin: hosted.server.origin, token } });
}

/**
 * Returns a source that the sprint branch lacks. If it lacks both, that is the one containing the other, or the first.
 */
async function sourceToMerge({ repository, tip }: Repo, sources: Source[]): Promise<Source | undefined> {
  const bases = await Promise.all(sources.map(({ commit }) => repository.mergeBase(tip.commit, commit)));
  const [first, second] = sources.filter(({ commit }, index) => bases[index] !== commit);
  if (!first || !second || first.commit === second.commit) return first;
  return (await repository.mergeBase(first.commit, second.commit)) === first.commit ? second : first;
}
