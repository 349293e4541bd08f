// The branch that a sprint is updated from, and that it is merged into in the end.
import { t } from '@vscode/l10n';
import { Branch, type Tip } from '../../git/branch';
import { lastSeen, remoteHead, remoteOf, upstreamName, type Remote } from '../../git/remote';
import type { Revision } from '../../git/repository';
import type { SprintState } from '../../sprint/journal/sprint-state';
import { UserError } from '../../sprint/problem';
import type { Sprint } from '../../sprint/stories/stories';
import { unlessBlank } from '../../sprint/text';
import { aboutRepo } from '../../sprint/wording';
import { previousSprint } from '../../store/archive';
import { Journal } from '../../store/journal';
import { STORIES_FILE } from '../../store/paths';
import type { RepoLocation } from './locations';

type NamedRepo = Pick<RepoLocation, 'name' | 'repository'>;

export interface BaseBranch {
  name: string;
  /** Undefined if only the remote has it. */
  tip?: Tip;
  /** The remote that has the branch, and its name there. `commit` is its tip as of the last fetch. */
  upstream?: { remote: Remote; name: string; commit?: string };
}

/**
 * Returns `baseBranch` if that is set. Otherwise returns the branch that the sprint was made from, or else the default
 * branch. It does not use the network.
 */
export async function baseBranchOf(
  repo: NamedRepo,
  sprintState: SprintState,
  sprint: Pick<Sprint, 'branch' | 'baseBranch'>,
): Promise<BaseBranch> {
  const { baseBranch } = sprint;
  const chosen = unlessBlank(typeof baseBranch === 'object' ? baseBranch[repo.name] : baseBranch);
  const remote = await remoteOf(repo.repository, sprint.branch);
  const defaults = [remote && (await remoteHead(repo.repository, remote)), 'main', 'master'];
  for (const name of chosen === undefined ? [sprintState.baselines.get(repo.name)?.from, ...defaults] : [chosen]) {
    const found = name === undefined || name === sprint.branch ? undefined : await find(repo, name);
    if (found) return found;
  }
  throw new UserError({
    kind: 'no-branch',
    cause: aboutRepo(whyNoBase(chosen, sprint.branch), repo.name),
    remedy: t`Set "baseBranch" in ${STORIES_FILE} to the branch that this work will be merged into.`,
  });
}

function whyNoBase(chosen: string | undefined, branch: string): string {
  if (chosen === undefined) return `${branch} has no base branch.`;
  return chosen === branch ? `${branch} cannot be its own base branch.` : `There is no base branch "${chosen}".`;
}

async function find({ repository }: NamedRepo, name: string): Promise<BaseBranch | undefined> {
  const branch = new Branch(repository, name);
  if (!(await branch.hasValidName())) return undefined;
  const [tip, remote] = await Promise.all([branch.tip(), remoteOf(repository, name)]);
  if (!remote) return tip && { name, tip };
  const nameOnRemote = await upstreamName(repository, name, remote);
  const commit = await lastSeen(repository, remote, nameOnRemote);
  return (tip ?? commit) ? { name, tip, upstream: { remote, name: nameOnRemote, commit } } : undefined;
}

/** Returns the base branch to journal when a sprint begins. A sprint that builds on another has that one's base. */
export async function originalBaseBranch(
  workspace: string,
  repo: NamedRepo & { branch: Branch; tip: Revision },
  isFromHead: boolean,
): Promise<string | undefined> {
  const { repository, branch, name } = repo;
  const baseOfSprint = (other: string) => new Journal(workspace, other).read().baselines.get(name)?.from;
  if (isFromHead) {
    const head = await repository.git.try(['symbolic-ref', '--quiet', 'HEAD']);
    const current = head.stdout.replace(/^refs\/heads\//, '');
    return head.code === 0 ? (baseOfSprint(current) ?? current) : undefined;
  }
  const previous = previousSprint(workspace, branch.name)?.branch;
  if (previous === undefined) return undefined;
  return (await new Branch(repository, previous).tip())?.commit === repo.tip.commit
    ? baseOfSprint(previous)
    : undefined;
}
