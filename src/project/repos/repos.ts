// The sprint's repositories, each with its branch.
import type { Branch } from '../../git/branch';
import type { Revision } from '../../git/repository';
import { Semaphore } from '../../process/semaphore';
import { isOpen, type Card } from '../../sprint/board';
import { unknownRepoFault } from '../../sprint/graph/graph';
import { repoFor } from '../../sprint/settings/repos';
import { SOLE_REPO, type Story } from '../../sprint/stories/stories';
import { withRepo } from '../../sprint/wording';
import type { Journal } from '../../store/journal';
import { readSprint, sprintError } from '../../store/stories-file';
import { startingPoint, type BranchIn, type Followed } from '../board/follow-branches';
import { CheckCache } from './check-cache';
import type { RepoLocation, RepoLocations } from './locations';
import { requireBranch, requireCommit } from './preflight';

export interface Repo extends RepoLocation {
  branch: Branch;
  /** Where the branch was last seen or moved to, or where it is about to be created. */
  tip: Revision;
  /** Held while the branch is read or moved, so that `tip` never goes back. */
  branchLock: Semaphore;
  checkCache: CheckCache;
  /** The untracked instructions for agents in its checkout, which are looked for once. */
  instructions?: Promise<string[]>;
}

export type Repos = readonly [Repo, ...Repo[]];

type Named = Pick<RepoLocation, 'name'>;

interface Listing<R> {
  workspace: string;
  repos: readonly R[];
}

/** Adds the sprint branch to each repository, and changes nothing in git. Each `tip` is where a run would start. */
export async function withBranches(workspace: string, locations: RepoLocations, journal: Journal): Promise<Repos> {
  const withBranch = async (location: RepoLocation) => ({
    ...location,
    branch: await requireBranch(workspace, location.repository, journal.branch),
  });
  const [first, ...rest] = locations;
  const repos = await Promise.all([withBranch(first), ...rest.map(withBranch)]);
  const toRepo = async (repo: (typeof repos)[number]): Promise<Repo> => {
    const tip = await firstTip({ workspace, journal, repos }, repo);
    return { ...repo, tip, branchLock: new Semaphore(1), checkCache: new CheckCache() };
  };
  return Promise.all([toRepo(repos[0]), ...repos.slice(1).map(toRepo)]);
}

/**
 * A branch that the runner created follows HEAD until an agent has run. So a user who has to fix the check, or to
 * commit some edits, can do that on their own branch and run again.
 */
async function firstTip(project: Followed, repo: BranchIn): Promise<Revision> {
  const { name, repository, branch } = repo;
  const tip = await branch.tip();
  if (!tip) return (await startingPoint(project, repo)) ?? requireCommit(repository, name);
  const { baselines, iterations } = project.journal.read();
  const baseline = baselines.get(name);
  const isUntouched = baseline?.isOwnBranch && iterations === 0 && tip.commit === baseline.commit;
  return (isUntouched && tip.checkout === undefined ? await repository.head() : undefined) ?? tip;
}

export function requireRepoOf<R extends Named>({ workspace, repos }: Listing<R>, story: Pick<Story, 'id' | 'repo'>): R {
  const repo = repoFor(repos, story);
  if (repo) return repo;
  const names = repos.map(({ name }) => name).filter((name) => name !== SOLE_REPO);
  const index = readSprint(workspace).stories.findIndex(({ id }) => id === story.id);
  throw sprintError(workspace, unknownRepoFault(story, index, names));
}

/**
 * Returns the repositories of the open stories. A done or skipped story may name one that the settings no longer list.
 */
export function requireReposOf<R extends Named>(project: Listing<R>, cards: readonly Card[]): Set<R> {
  return new Set(cards.filter(isOpen).map((card) => requireRepoOf(project, card)));
}

/** Returns a key that changes when another repository lands or publishes, which may affect this one's check. */
export function otherReposKey({ repos, journal }: { repos: Repos; journal: Journal }, repo: Repo): string {
  const others = repos.filter((other) => other !== repo);
  return others.map(({ name, tip }) => `${tip.tree} ${journal.read().published.get(name) ?? ''}`).join();
}

/** Returns a text such as "ralph/shop", or "ralph/shop in api" if the settings list repositories. */
export function branchLabel({ name, branch }: Pick<Repo, 'name' | 'branch'>): string {
  return withRepo(branch.name, name);
}

/** Returns the name for a journal event, which leaves it out when the settings list no repositories. */
export function nameInJournal({ name }: RepoLocation): string | undefined {
  return name === SOLE_REPO ? undefined : name;
}
