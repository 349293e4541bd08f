// The error messages for when a run cannot work in the user's own folder.
import { t } from '@vscode/l10n';
import { CheckoutError } from '../../git/in-place/checkout-error';
import { UserError, type NewProblem } from '../../sprint/problem';
import type { Config } from '../../sprint/settings/config';
import { listed, sentences } from '../../sprint/text';
import { configError } from '../../store/config-file';

const MAX_FILES = 10;

/** Runs `work`, and turns a `CheckoutError` into a `UserError`. */
export async function withCheckoutErrors<T>(work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw error instanceof CheckoutError ? new UserError(checkoutProblem(error)) : error;
  }
}

/**
 * Throws unless the run uses lanes. A feature needs them if the user keeps a story while it is checked elsewhere.
 * `need` is a sentence that names the feature.
 */
export function requireLanes(workspace: string, { isolation }: Pick<Config, 'isolation'>, need: string): void {
  if (isolation === 'lanes') return;
  throw configError(workspace, {
    kind: 'unsupported',
    path: ['isolation'],
    cause: sentences(need, t`Your folder is the only lane when "isolation" is "checkout".`),
    remedy: t`Run headless and answer the story, or stop the loop and commit a fix yourself, or remove the "isolation" setting.`,
  });
}

export function checkoutProblem({ root, problem }: CheckoutError): NewProblem {
  const files = 'files' in problem ? listed(problem.files, MAX_FILES) : '';
  const saved =
    'ref' in problem && problem.ref
      ? t`No file was changed, and the folder's contents are saved as ${problem.ref}.`
      : undefined;
  const withSaved = (cause: string) => (saved === undefined ? cause : `${cause} ${saved}`);
  switch (problem.kind) {
    case 'unclean':
      return {
        kind: 'uncommitted',
        cause: t`The run works directly in ${root}, which has uncommitted changes: ${files}.`,
        remedy: t`Commit them, or stash them with "git stash push --include-untracked -- <files>", and run again.`,
      };
    case 'edited':
      return {
        kind: 'edits-in-the-way',
        cause: t`Files in ${root} were edited outside an agent's turn, and the run did not change them: ${files}.`,
        remedy: t`Commit, stash or restore them, and run again. If a check or a hook writes them, add them to .gitignore instead. The work so far is kept.`,
      };
    case 'in-the-way':
      return {
        kind: 'edits-in-the-way',
        cause: t`Untracked files in ${root} would be overwritten: ${files}.`,
        remedy: t`Move them to another folder, and run again.`,
      };
    case 'switched':
      return {
        kind: 'branch-changed',
        cause: withSaved(t`The checkout in ${root} was switched to ${problem.now} during the run.`),
        remedy: t`Commit, stash or discard the changes that "git status" shows there, and run again.`,
      };
    case 'unfinished':
      return {
        kind: 'git-in-progress',
        cause: withSaved(t`A merge, rebase or similar git operation is in progress in ${root} (${problem.state}).`),
        remedy: t`Finish or abort it, as "git status" says, and run again.`,
      };
    case 'branch-elsewhere':
      return {
        kind: 'branch-changed',
        cause: t`The sprint branch is checked out in ${problem.folder}, so ${root} cannot switch to it.`,
        remedy: t`Switch ${problem.folder} to another branch, and run again.`,
      };
    case 'lent':
      return {
        kind: 'busy',
        cause: t`A run of ${problem.folder} is working in ${root}, or was killed there.`,
        remedy: t`Wait for that run to finish, or run that sprint again to restore the folder.`,
      };
  }
}
