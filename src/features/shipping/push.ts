// Pushes the sprint branch for a pull request.
import { t } from '@vscode/l10n';
import { fetchBranch, lacksWorkflowRight, pushBranch, type Failed, type RemoteAccess } from '../../git/remote';
import { shellWord } from '../../process/terminal-text';
import { branchLabel } from '../../project/repos/repos';
import { Cancelled } from '../../protocol/prompter';
import type { NewProblem } from '../../sprint/problem';
import { STORIES_FILE } from '../../store/paths';
import type { Route } from './route';
import { compareWithBase, type Shipment } from './shipment';

/** `warnings` say what the pull request's readers should know about its base. */
export type Push = { warnings: string[] } & (
  { kind: 'pushed' | 'has-it' } | { kind: 'refused' | 'failed'; problem: NewProblem }
);

export async function push(
  shipment: Shipment,
  route: Route,
  access: Record<'from' | 'to', RemoteAccess>,
): Promise<Push> {
  const { repository, branch } = shipment;
  const { from, to, base } = route;
  const named = branchLabel(shipment);
  const fetched = await fetchBranch(repository, to, base, access.to);
  if (fetched.kind === 'no-branch') {
    const cause = t`${to.name} has no branch ${base} to merge ${named} into.`;
    const remedy = t`Push that branch, or set "baseBranch" in ${STORIES_FILE}, and close the sprint again.`;
    return { kind: 'refused', problem: { kind: 'no-branch', cause, remedy }, warnings: [] };
  }
  if (fetched.kind !== 'fetched') return failure(fetched, t`git could not reach ${to.name} for ${named}.`, []);
  const standing = await compareWithBase(shipment, fetched.commit);
  if (standing === 'has-it') return { kind: 'has-it', warnings: [] };

  const warnings = await unpushedBase(shipment, fetched.commit);
  if (standing === 'moved') {
    warnings.push(
      t`${base} has commits that are not on ${named}, so the merged result has not passed the check. To check it, run Update from Base.`,
    );
  }
  const pushed = await pushBranch(repository, from, branch.name, access.from);
  if (pushed.kind === 'pushed') return { kind: 'pushed', warnings };
  if (pushed.kind !== 'behind') return failure(pushed, t`git could not push ${named} to ${from.name}.`, warnings);
  const cause = t`${from.name} has commits on ${named} that your local branch does not have, and Ralph Sprint never force-pushes.`;
  const pull = `git pull --no-rebase ${shellWord(from.name)} ${shellWord(branch.name)}`;
  return {
    kind: 'refused',
    problem: { kind: 'diverged', cause, remedy: t`Switch to the branch, run "${pull}", and close the sprint again.` },
    warnings: [],
  };
}

/** The sprint was made from the user's own copy of the base, which may be ahead of the remote's. */
async function unpushedBase({ repository, tip, base }: Shipment, remoteBase: string): Promise<string[]> {
  const { git } = repository;
  const shared = base.tip && (await git.try(['merge-base', base.tip.commit, tip.commit])).stdout;
  const count = shared ? Number(await git.run(['rev-list', '--count', shared, `^${remoteBase}`, '--'])) : 0;
  return count > 0
    ? [
        count === 1
          ? t`The branch also contains 1 commit of ${base.name} that had not been pushed.`
          : t`The branch also contains ${count} commits of ${base.name} that had not been pushed.`,
      ]
    : [];
}

function failure(result: Failed, cause: string, warnings: string[]): Push {
  if (result.kind === 'cancelled') throw new Cancelled();
  const remedy = lacksWorkflowRight(result.said)
    ? t`The sprint changes a workflow. Give your token permission to push workflows, for example with "gh auth refresh --scopes workflow", and close the sprint again.`
    : t`Fix the problem, and close the sprint again.`;
  return { kind: 'failed', problem: { kind: 'git-failed', cause, remedy, output: result.said }, warnings };
}
