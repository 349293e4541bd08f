import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { carryComments, sprintDiffs, storyDiffs, type StoryDiff } from '../../features/review/diffs';
import { changesBetween } from '../../git/history';
import { openRepositories } from '../../project/repos/locations';
import type { CommandArguments } from '../../protocol/commands/catalogue';
import { hasDiff, type Card } from '../../sprint/board';
import { riskyStories } from '../../sprint/history/concerns';
import { OUTCOME_NAMES, outcomeOf } from '../../sprint/history/timeline';
import { UserError } from '../../sprint/problem';
import type { Diff } from '../../sprint/review/comments';
import { repoFor } from '../../sprint/settings/repos';
import { oneLine, shortCommit, shorten } from '../../sprint/text';
import { nameAttempt } from '../../sprint/wording';
import { HistoryReader } from '../../store/history-reader';
import type { CommandHandlers } from '../commands/commands';
import { tell } from '../dialogs/messages';
import { askChoice, whichStory } from '../dialogs/questions';
import type { SprintFolder } from '../workspace/sprint-folder';
import { reviewUri, sideUri } from './revisions';

type Repos = Awaited<ReturnType<typeof openRepositories>>;

export const reviewCommands: CommandHandlers<'reviewStory' | 'reviewSprint' | 'openChanges'> = {
  reviewStory,
  reviewSprint,
  // Users' key bindings may refer to this command.
  openChanges: (folder, { story }) => (story === undefined ? reviewSprint(folder) : reviewStory(folder, { story })),
};

async function reviewStory(folder: SprintFolder, { story: id, commit }: CommandArguments): Promise<void> {
  const card = await whichStory('reviewStory', folder, id);
  const { branch } = folder.readBoard();
  const repos = await openRepositories(folder.path);
  const repo = repoFor(repos, card);
  const all = repo ? await storyDiffs(repo, branch, card, new HistoryReader(folder.path, branch).read()) : [];
  const fitting = all.filter(({ versions }) => commit === undefined || versions.some((one) => one.commit === commit));
  const chosen = id === undefined && fitting.length > 1 ? await whichAttempt(card.id, fitting) : fitting[0];
  if (!chosen && (commit !== undefined || hasDiff(card))) {
    const cause = t`git could not find this work of ${card.id}.`;
    throw new UserError({
      kind: 'missing-commit',
      cause,
      remedy: t`Check that config.json still names the story's repository.`,
    });
  }
  const attempt = chosen && (all.length > 1 || !card.landed) ? ` · ${nameAttempt(chosen.latest)}` : '';
  const isOpen = chosen && (await open(folder, repos, `${card.id}: ${card.title}${attempt}`, [chosen.diff]));
  if (!isOpen) tell('Information', t`${card.id} changed nothing.`);
}

async function reviewSprint(folder: SprintFolder): Promise<void> {
  const board = folder.readBoard();
  const repos = await openRepositories(folder.path);
  const diffs = await sprintDiffs(repos, board);
  for (const diff of diffs) await carryComments(folder.path, repos, diff);
  const isOpen = await open(folder, repos, board.branch, diffs, riskyStories(board.cards));
  if (!isOpen) tell('Information', t`Nothing has landed on ${board.branch} yet.`);
}

function whichAttempt(id: string, diffs: readonly StoryDiff[]): Promise<StoryDiff> {
  return askChoice(
    { title: t`Review ${id}`, placeHolder: t`Which attempt?` },
    diffs.map((value) => {
      const { commit, failure, summary } = value.latest;
      const description = `${OUTCOME_NAMES[outcomeOf(value.latest)]} · ${shortCommit(commit)}`;
      const detail = shorten(oneLine(failure?.headline ?? summary ?? ''), 200);
      return { value, label: nameAttempt(value.latest), description, detail };
    }),
  );
}

/** Returns whether there was anything to show. The files of the `first` stories come first, in that order. */
async function open(
  folder: SprintFolder,
  repos: Repos,
  title: string,
  diffs: readonly Diff[],
  first: readonly Card[] = [],
): Promise<boolean> {
  const files = [];
  for (const repo of repos) {
    const diff = diffs.find((one) => one.repo === repo.name);
    if (!diff) continue;
    for (const { before, after } of await changesBetween(repo.repository, diff.from, diff.to)) {
      const index = first.findIndex(
        (card) =>
          repoFor(repos, card) === repo && card.landed?.facts?.files.some(({ file }) => file === (after ?? before)),
      );
      const resource = {
        originalUri: before && sideUri(folder, diff, 'from', before),
        modifiedUri: after && sideUri(folder, diff, 'to', after),
      };
      files.push({ resource, rank: index < 0 ? first.length : index });
    }
  }
  const resources = files.sort((a, b) => a.rank - b.rank).map(({ resource }) => resource);
  if (resources.length === 0) return false;
  // `vscode.changes` calls this with a random URI, from which the title bar could not tell which diff is open.
  const multiDiffSourceUri = reviewUri(folder, diffs);
  await vscode.commands.executeCommand('_workbench.openMultiDiffEditor', { multiDiffSourceUri, title, resources });
  return true;
}
