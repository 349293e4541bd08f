// The checks before a run. Each function throws a `UserError` with the remedy if its check fails.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { t } from '@vscode/l10n';
import { Branch } from '../../git/branch';
import { OLDEST_GIT, Repository, type Revision, type Unusable } from '../../git/repository';
import { childEnvironment, type Environment } from '../../process/environment';
import { UserError } from '../../sprint/problem';
import { SOLE_REPO, type Sprint } from '../../sprint/stories/stories';
import { oneLine } from '../../sprint/text';
import { PLAN_FILE } from '../../store/paths';
import { sprintError } from '../../store/stories-file';

export async function requireRepository(workspace: string, env: Environment = childEnvironment()): Promise<Repository> {
  const opened = await Repository.open(workspace, env);
  if (opened instanceof Repository) return opened;
  throw repositoryError(opened);
}

export function repositoryError(opened: Unusable): UserError {
  const install = `Install git ${OLDEST_GIT.major}.${OLDEST_GIT.minor} or later.`;
  switch (opened.lacks) {
    case 'git':
      return new UserError({ kind: 'missing-program', cause: t`git was not found on the PATH.`, remedy: install });
    case 'recent-git':
      return new UserError({
        kind: 'missing-program',
        cause: t`This version of git is too old (${oneLine(opened.said)}).`,
        remedy: install,
      });
    case 'repository':
      // When git does not trust a repository, such as another account's, its own message names the remedy.
      if (opened.said.includes('safe.directory')) {
        return new UserError({
          kind: 'git-failed',
          cause: t`git does not trust this folder.`,
          remedy: t`Follow the instructions in git's message.`,
          output: opened.said,
        });
      }
      return new UserError({
        kind: 'no-repository',
        cause: t`This folder is not in a git repository.`,
        remedy: t`Run "git init" and commit your files. In an empty folder, Set Up does that for you.`,
      });
  }
}

export async function requireCommit(repository: Repository, name: string = SOLE_REPO): Promise<Revision> {
  const head = await repository.head();
  if (head) return head;
  throw new UserError({
    kind: 'no-commit',
    cause:
      name === SOLE_REPO
        ? t`The repository has no commit to start the sprint from.`
        : t`${name} has no commit to start the sprint from.`,
    remedy: t`Commit your files. In an empty folder, Set Up makes the first commit for you.`,
  });
}

export async function requireIdentity(repository: Repository): Promise<void> {
  if (await repository.hasIdentity()) return;
  throw new UserError({
    kind: 'no-identity',
    cause: t`git does not know who you are, so stories cannot be committed.`,
    remedy: t`Set your name and email with "git config --global user.name" and "git config --global user.email".`,
  });
}

export function requireStories(workspace: string, sprint: Sprint, mayWait = false): void {
  if (sprint.stories.length > 0 || sprint.tracker || mayWait) return;
  const cause = t`The sprint has no stories.`;
  if (existsSync(path.join(workspace, PLAN_FILE))) {
    const remedy = t`A plan is waiting: approve it in the Ralph Sprint view, or with "ralph-sprint approve-plan".`;
    throw new UserError({ kind: 'plan-waiting', cause, remedy });
  }
  const remedy = t`Plan stories with "Ralph: Quick Plan" or "ralph-sprint quick-plan", or write your own.`;
  throw sprintError(workspace, { kind: 'no-stories', path: ['stories'], cause, remedy });
}

export async function requireBranch(workspace: string, repository: Repository, name: string): Promise<Branch> {
  const branch = new Branch(repository, name);
  if (await branch.hasValidName()) return branch;
  throw sprintError(workspace, {
    kind: 'invalid-value',
    path: ['branchName'],
    cause: t`git does not allow "${name}" as a branch name.`,
    remedy: t`Use letters, digits, dashes and slashes, as in "ralph/my-sprint".`,
  });
}
