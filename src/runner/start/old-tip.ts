// A new sprint's branch is made from HEAD, which lacks the last sprint's work until the user has merged that.
import { t } from '@vscode/l10n';
import { Branch } from '../../git/branch';
import { openRepositories } from '../../project/repos/locations';
import { requireBranch } from '../../project/repos/preflight';
import type { Prompter } from '../../protocol/prompter';
import { UserError } from '../../sprint/problem';
import { listed, oneLine } from '../../sprint/text';
import { previousSprint } from '../../store/archive';
import { Journal } from '../../store/journal';
import { readProgress } from '../../store/progress';
import { readSprint } from '../../store/stories-file';

export interface LeftBehind {
  /** The last sprint's branch. */
  branch: string;
  /** The stories that landed there, and that the new branch would lack. */
  stories: string[];
  /** Those of them that the new sprint shows as done. */
  shownAsDone: string[];
}

/**
 * Returns the last sprint's work that the new branch would lack. Returns undefined if none, or once that branch exists.
 */
export async function leftBehind(workspace: string): Promise<LeftBehind | undefined> {
  const sprint = readSprint(workspace);
  const previous = previousSprint(workspace, sprint.branch);
  if (!previous) return undefined;

  const lacking = new Set<string>();
  for (const { repository } of await openRepositories(workspace)) {
    const [old, fresh] = await Promise.all(
      [previous, sprint].map(({ branch }) => new Branch(repository, branch).tip()),
    );
    if (!old || fresh) continue;
    const { stdout } = await repository.git.try(['rev-list', old.commit, '^HEAD', '--']);
    for (const commit of stdout.split('\n')) lacking.add(commit);
  }
  const records = [...new Journal(workspace, previous.branch).read().stories];
  const stories = records.flatMap(([id, { landed }]) => (landed && lacking.has(landed.commit) ? id : []));
  // The board follows git for each story that progress.md knows.
  const progress = readProgress(workspace);
  const shownAsDone = sprint.stories
    .filter((story) => story.passes && stories.includes(story.id) && !progress.landingOf(story))
    .map(({ id }) => id);
  return stories.length > 0 ? { branch: previous.branch, stories, shownAsDone } : undefined;
}

/** Creates the new branch at the last sprint's tip, in each repository that has the old branch but not the new one. */
export async function startFromOldTip(workspace: string): Promise<void> {
  const { branch: name } = readSprint(workspace);
  const previous = previousSprint(workspace, name);
  if (!previous) return;
  for (const { repository } of await openRepositories(workspace)) {
    const branch = await requireBranch(workspace, repository, name);
    const old = await new Branch(repository, previous.branch).tip();
    const gitError = old && !(await branch.tip()) ? await branch.create(old.commit) : undefined;
    if (gitError === undefined) continue;
    throw new UserError({
      kind: 'git-failed',
      cause: t`git could not create the branch ${name} (${oneLine(gitError)}).`,
      remedy: t`Choose another name.`,
    });
  }
}

/** Asks where the new branch should start, if starting from HEAD would leave work behind. */
export async function askStartingPoint(workspace: string, ask: Pick<Prompter, 'choose'>): Promise<void> {
  const left = await leftBehind(workspace);
  if (!left) return;
  const hint = t`${listed(left.stories, 3)} landed on ${left.branch}, which you have not merged.`;
  const withoutWork =
    left.shownAsDone.length > 0
      ? t`The new branch will not include that work, although the board shows it as done.`
      : t`The new branch will not include that work.`;
  const isFromOld = await ask.choose({ title: 'Starting point', hint }, [
    { value: true, label: `Start from ${left.branch}`, detail: t`The new sprint builds on that work.` },
    { value: false, label: 'Start from your last commit', detail: withoutWork },
  ]);
  if (isFromOld) await startFromOldTip(workspace);
}
