import { t } from '@vscode/l10n';
import { Branch } from '../../git/branch';
import { switchBranch } from '../../git/checkout';
import type { Repository } from '../../git/repository';
import { openRepositories } from '../../project/repos/locations';
import { Cancelled } from '../../protocol/prompter';
import { UserError } from '../../sprint/problem';
import { SOLE_REPO } from '../../sprint/stories/stories';
import { CONFIG_FILE, STORIES_FILE } from '../../store/paths';
import type { CommandHandlers } from '../commands/commands';
import { askChoice } from '../dialogs/questions';

type Repo = Awaited<ReturnType<typeof openRepositories>>[number];

export const branchCommands: CommandHandlers<'switchToSprintBranch'> = {
  async switchToSprintBranch(folder) {
    const repos = await openRepositories(folder.path);
    const { branch, baselines } = folder.readBoard();
    for (const repo of repos) {
      const tip = await new Branch(repo.repository, branch).tip();
      if (!tip) {
        const wasDeleted = baselines.some(([name]) => name === repo.name);
        const cause = describeMissingBranch(branch, repo, wasDeleted);
        throw new UserError({
          kind: 'no-branch',
          cause,
          remedy: t`Start the loop, which creates the branch from your last commit.`,
        });
      }
      await confirmSprintFiles(repo.repository, branch, tip.commit);
    }
    for (const repo of repos) {
      const output = await switchBranch(repo.repository, branch);
      if (output === undefined) continue;
      const cause =
        repo.name === SOLE_REPO
          ? t`git could not switch to ${branch}.`
          : t`git could not switch to ${branch} in ${repo.name}.`;
      throw new UserError({
        kind: 'git-failed',
        cause,
        remedy: t`Fix the problem that git reports, and try again.`,
        output,
      });
    }
  },
};

function describeMissingBranch(branch: string, { name }: Repo, wasDeleted: boolean): string {
  if (name === SOLE_REPO)
    return wasDeleted ? t`The branch ${branch} has been deleted.` : t`There is no branch ${branch} yet.`;
  return wasDeleted
    ? t`The branch ${branch} has been deleted in ${name}.`
    : t`There is no branch ${branch} in ${name} yet.`;
}

/**
 * Asks first if the sprint's files differ on the branch: a switch removes what was committed after the sprint began.
 */
async function confirmSprintFiles(repository: Repository, branch: string, tip: string): Promise<void> {
  const changed = await repository.changedFiles('HEAD', tip);
  const file = [STORIES_FILE, CONFIG_FILE].find((name) => changed.includes(repository.prefix + name));
  if (file === undefined) return;
  const placeHolder = t`${file} is committed here, and differs on ${branch}. To keep your version, merge that branch instead.`;
  const isSure = await askChoice({ title: t`Switch to Sprint Branch`, placeHolder }, [
    { value: false, label: t`Stay here` },
    { value: true, label: t`Switch anyway`, detail: t`The sprint is restored when you switch back.` },
  ]);
  if (!isSure) throw new Cancelled();
}
