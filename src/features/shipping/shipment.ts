// What a repository has to ship, and the result of shipping it.
import type { Branch, Tip } from '../../git/branch';
import type { Repository } from '../../git/repository';
import { openBranches, startingPoint } from '../../project/board/follow-branches';
import { baseBranchOf, type BaseBranch } from '../../project/repos/base-branch';
import type { NewProblem } from '../../sprint/problem';
import type { Sprint } from '../../sprint/stories/stories';
import { Journal } from '../../store/journal';

export interface Shipment {
  name: string;
  repository: Repository;
  branch: Branch;
  tip: Tip;
  base: BaseBranch;
}

export type ShipResult = { warnings?: string[] } & (
  | { kind: 'shipped'; text: string; url?: string }
  /** The user must finish it, by running `commands` in a shell or by opening `url`. */
  | { kind: 'left'; problem: NewProblem; commands?: string[]; url?: string }
);

/** Returns a shipment for each repository that has work. A branch that is missing has the tip that a run would give it. */
export async function findShipments(workspace: string, sprint: Sprint): Promise<Shipment[]> {
  const journal = new Journal(workspace, sprint.branch);
  const sprintState = journal.read();
  const landed = [...sprintState.stories.values()].flatMap((record) =>
    record.landed?.changed && record.landed.missing !== 'gone' ? record.landed.commit : [],
  );
  const repos = await openBranches(workspace, journal);
  const shipments: Shipment[] = [];
  for (const repo of repos) {
    const own = await repo.branch.tip();
    const tip = own ?? (await startingPoint({ workspace, journal, repos }, repo));
    if (!tip) continue;
    const hasStories = (await repo.repository.ancestorsAmong(landed, tip.commit)).size > 0;
    // The repository may have been renamed in the settings since the last run.
    if (!hasStories && (!own || [...sprintState.baselines.values()].some(({ commit }) => commit === tip.commit)))
      continue;
    const shipment = { ...repo, tip, base: await baseBranchOf(repo, sprintState, sprint) };
    const base = shipment.base.tip?.commit ?? shipment.base.upstream?.commit ?? '';
    if (hasStories || !(await isAncestor(repo.repository, tip.commit, base))) shipments.push(shipment);
  }
  return shipments;
}

/** A second clone has only the remote's branch, and the user may have renamed one repository's. */
export async function makeMissingBranches(workspace: string, sprint: Sprint): Promise<void> {
  for (const { branch, tip } of await findShipments(workspace, sprint))
    if (!(await branch.tip())) await branch.create(tip.commit);
}

/**
 * Compares a commit of the base branch with the sprint. Returns `behind` if merging would give exactly the tree that
 * was checked, `has-it` if merging would change nothing (as after a squash), and otherwise `moved`.
 */
export async function compareWithBase(
  { repository, tip }: Shipment,
  base: string,
): Promise<'behind' | 'has-it' | 'moved'> {
  if (await isAncestor(repository, tip.commit, base)) return 'has-it';
  const merged = await repository.git.try(['merge-tree', '--write-tree', '--no-messages', base, tip.commit]);
  if (merged.code === 0 && merged.stdout === (await repository.treeOf(base))) return 'has-it';
  return (await isAncestor(repository, base, tip.commit)) ? 'behind' : 'moved';
}

export async function isAncestor({ git }: Repository, commit: string, of: string): Promise<boolean> {
  return (await git.try(['merge-base', '--is-ancestor', commit, of])).code === 0;
}
