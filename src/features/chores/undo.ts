// Undo Story: a new commit takes a landed story's change back, and the story is then open again.
import { t } from '@vscode/l10n';
import { readStory, record } from '../../project/board/live-board';
import { openProject } from '../../project/project';
import { ownCommitOf, type Board, type Card } from '../../sprint/board';
import { withDependants } from '../../sprint/graph/graph';
import { UserError } from '../../sprint/problem';
import { listed, shortCommit, shorten } from '../../sprint/text';
import { setStoryFlag } from '../../store/stories-file';
import { requireGuidance } from '../stories/actions';
import { addChore, findOpenChore } from './chore';

/** Returns a warning about the stories that depend on this one, if there are any. */
export function dependantsWarning({ cards }: Board, id: string): string | undefined {
  const all = withDependants(cards, id);
  const ids = (matches: (card: Card) => boolean) =>
    cards.filter((card) => card.id !== id && all.has(card.id) && matches(card)).map((card) => card.id);
  const [done, open] = [
    ids(({ state }) => state === 'done'),
    ids(({ state }) => state !== 'done' && state !== 'skipped'),
  ];
  const sentences = [
    done.length > 0 &&
      (done.length === 1
        ? `${listed(done)} was built on ${id}, and will stay on the branch without it.`
        : `${listed(done)} were built on ${id}, and will stay on the branch without it.`),
    open.length > 0 && `${listed(open)} will wait until ${id} lands again.`,
  ];
  return sentences.filter(Boolean).join(' ') || undefined;
}

/**
 * Returns the id of the chore that undoes the story. Returns undefined if the branch has nothing to undo, in which case
 * the story is reopened at once. `reason` goes to the story's next agent.
 */
export async function undoStory(workspace: string, id: string, reason?: string): Promise<string | undefined> {
  const { board, card } = await readStory(workspace, id, 'undoStory');
  const { title, landed } = card;
  if (reason !== undefined) requireGuidance(reason);
  const project = await openProject(workspace, `chore-${process.pid}`);
  const text = `This story landed before, and the user reverted it. ${reason?.trim() ?? ''}`.trim();
  const existing = findOpenChore(board, ({ undoes }) => undoes === id);
  if (reason !== undefined) await record(workspace, board, { type: 'guided', story: id, text });
  if (existing) return existing.id;

  const base = landed?.changed ? ownCommitOf(landed) : undefined;
  const trees = await Promise.all(project.repos.map(async ({ repository }) => base && repository.treeOf(`${base}^`)));
  if (base !== undefined && !trees.some(Boolean)) {
    throw new UserError({
      kind: 'missing-commit',
      cause: t`git no longer has ${shortCommit(base)}, the commit with the change of ${id}.`,
      remedy: t`Add a story that removes the change, or remove it yourself.`,
    });
  }
  for (const [index, repo] of project.repos.entries()) {
    const { repository, tip } = repo;
    const tree = trees[index];
    if (!tree || base === undefined) continue;
    const undone = await repository.replay({ base, commit: await repository.commitTree(tree, base, 'Undo') }, tip);
    if (undone.tree === tip.tree && undone.conflicts.length === 0) break;
    const description = `The user wants ${id} (${shortCommit(base)}) removed from the branch. git has reverted as much of the change as it could. Finish the revert. Do not restore any part of ${id}. Everything that landed after it must still work.`;
    const story = { id: `undo-${shorten(id, 80)}`, title: `Undo "${title}"`, description };
    return addChore(project, board, repo, { story, base, tree, undoes: id, summary: `This reverts commit ${base}.` });
  }
  setStoryFlag(workspace, id, 'passes', false);
  await record(workspace, board, { type: 'reopened', story: id });
  return undefined;
}
