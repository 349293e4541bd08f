// Merges locally. It only ever fast-forwards, so the base branch gets exactly the commit that was checked.
import { t } from '@vscode/l10n';
import { Branch } from '../../git/branch';
import { branchLabel } from '../../project/repos/repos';
import { UserError, type NewProblem } from '../../sprint/problem';
import { readSprint } from '../../store/stories-file';
import { compareWithBase, findShipments, type Shipment, type ShipResult } from './shipment';

export function compareWithLocalBase(shipment: Shipment): ReturnType<typeof compareWithBase> {
  const { tip, upstream } = shipment.base;
  return compareWithBase(shipment, tip?.commit ?? upstream?.commit ?? '');
}

export async function needsUpdate(workspace: string): Promise<boolean> {
  const shipments = await findShipments(workspace, readSprint(workspace));
  return (await Promise.all(shipments.map(compareWithLocalBase))).includes('moved');
}

/** Checks all repositories before any is merged, since one's work may need another's. */
export async function requireMergeable(shipments: readonly Shipment[]): Promise<void> {
  for (const shipment of shipments)
    if ((await compareWithLocalBase(shipment)) === 'moved') throw new UserError(moved(shipment));
}

export async function merge(shipment: Shipment): Promise<ShipResult> {
  const { repository, tip, base } = shipment;
  const named = branchLabel(shipment);
  const standing = await compareWithLocalBase(shipment);
  if (standing === 'has-it') return { kind: 'shipped', text: t`${base.name} already has the work of ${named}.` };
  if (standing === 'moved') return { kind: 'left', problem: moved(shipment) };

  const branch = new Branch(repository, base.name);
  if (branch.isBeingRebased())
    return {
      kind: 'left',
      problem: {
        kind: 'git-in-progress',
        cause: t`You are rebasing ${base.name}.`,
        remedy: t`Finish the rebase, and close the sprint again.`,
      },
    };
  // A check may have run since, and the base may no longer be checked out where it was.
  const move =
    base.tip && (await branch.advance({ ...base.tip, checkout: (await branch.tip())?.checkout }, tip.commit));
  if (move?.kind === 'stale') return { kind: 'left', problem: moved(shipment) };
  if (move?.kind === 'edits-in-the-way') {
    const cause = t`Merging ${named} would overwrite your edits on ${base.name}.`;
    const remedy = t`Stash or move your edits, and close the sprint again.`;
    return { kind: 'left', problem: { kind: 'edits-in-the-way', cause, remedy, output: move.said } };
  }
  const output = move ? undefined : await branch.create(tip.commit);
  if (output === undefined) return { kind: 'shipped', text: t`Merged ${named} into ${base.name}.` };
  const cause = t`git could not create the branch ${base.name}.`;
  return {
    kind: 'left',
    problem: { kind: 'git-failed', cause, remedy: t`Create it yourself, and close the sprint again.`, output },
  };
}

function moved(shipment: Shipment): NewProblem {
  return {
    kind: 'base-moved',
    cause: t`${shipment.base.name} has commits that are not on ${branchLabel(shipment)}, so the merged result has not passed the check.`,
    remedy: t`Run "Ralph: Update from Base" or "ralph-sprint update", and close the sprint again. "ralph-sprint close --update" does both.`,
  };
}
