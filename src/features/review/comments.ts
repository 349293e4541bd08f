// The user's comments on a diff go to a story's next attempt, or become a story that follows it.
import { isDeepStrictEqual } from 'node:util';
import { t } from '@vscode/l10n';
import { readBoard, record, wakeRunner } from '../../project/board/live-board';
import { commentsAsGuidance, commentsAsStory } from '../../prompts/comments';
import type { RunPlugin } from '../../runner/plugin';
import type { Run } from '../../runner/run';
import type { Board, Card } from '../../sprint/board';
import { isUndelivered } from '../../sprint/journal/guidance';
import { recordOf } from '../../sprint/journal/sprint-state';
import { catchUserError, UserError } from '../../sprint/problem';
import { MAX_COMMENTS_LENGTH, type Comment } from '../../sprint/review/comments';
import { isCheckpoint } from '../../sprint/stories/checkpoints';
import { SOLE_REPO } from '../../sprint/stories/stories';
import { Journal } from '../../store/journal';
import { addStory, setStoryFlag } from '../../store/stories-file';
import { newStoryId } from '../../store/story-ids';

/** If there is no story, or it is no longer in the sprint, the comments become a new story in `repo`. */
export interface CommentTarget {
  story?: string;
  repo: string;
}

/** Returns the id of the story whose agent will get the comments. An open story also gets a new set of attempts. */
export async function sendComments(
  workspace: string,
  to: CommentTarget,
  comments: readonly Comment[],
): Promise<string> {
  const board = await readBoard(workspace);
  const card = board.cards.find(({ id }) => id === to.story);
  const guidance = commentsAsGuidance(comments);
  if (!card || card.state === 'done') {
    requireWithinLimit(guidance);
    const id = addFollowUp(workspace, board, comments, card, to.repo === SOLE_REPO ? undefined : to.repo);
    await wakeRunner(workspace);
    return id;
  }
  const waiting = recordOf(new Journal(workspace, board.branch).read(), card.id).guidance.filter(isUndelivered);
  requireWithinLimit(guidance, ...waiting.map(({ text }) => text));
  setStoryFlag(workspace, card.id, 'skip', false);
  await record(workspace, board, { type: 'retried', story: card.id, guidance, comments: [...comments] });
  return card.id;
}

/** A story may land before any agent has seen the comments on it. They then become a follow-up story. */
export function followUpPlugin(run: Run): RunPlugin {
  return {
    addStory: () => catchUserError(() => followUpUnseenComments(run.workspace, run.journal, run.board)) === true,
  };
}

export function followUpUnseenComments(workspace: string, journal: Journal, board: Board): boolean {
  for (const card of board.cards) {
    if (card.state !== 'done' || card.guidance.length === 0) continue;
    const unseen = recordOf(journal.read(), card.id).guidance.filter(isUndelivered);
    if (unseen.length === 0) continue;
    const comments = unseen.flatMap((one) => one.comments ?? []);
    const as = addFollowUp(workspace, board, comments, card);
    journal.append({ type: 'followed-up', story: card.id, as, guidance: unseen.map(({ at }) => at) });
    return true;
  }
  return false;
}

function addFollowUp(workspace: string, board: Board, comments: readonly Comment[], of?: Card, repo?: string): string {
  const text = commentsAsStory(comments, of);
  // A crash may have come after the story was added and before that was journalled.
  const added = board.cards.find(
    ({ state, title, acceptanceCriteria }) =>
      (state === 'ready' || state === 'blocked') &&
      title === text.title &&
      isDeepStrictEqual(acceptanceCriteria, text.acceptanceCriteria),
  );
  if (added) return added.id;

  const id = newStoryId(
    workspace,
    board.branch,
    board.cards.filter((card) => !isCheckpoint(board, card)),
  );
  const inherited = of && {
    dependsOn: [of.id],
    repo: of.repo,
    priority: of.priority,
    check: of.check,
    agent: of.agent,
    fromTickets: of.fromTickets,
    ...(of.mayChange.length > 0 && { mayChange: of.mayChange }),
    ...(of.browser && { browser: true }),
  };
  addStory(workspace, { id, ...text, repo, ...inherited });
  return id;
}

function requireWithinLimit(...texts: string[]): void {
  if (texts.join('').length <= MAX_COMMENTS_LENGTH) return;
  throw new UserError({
    kind: 'too-large',
    cause: t`The comments for one story, with the code that they quote, are over the limit of ${MAX_COMMENTS_LENGTH} characters.`,
    remedy: t`Shorten them, or delete some.`,
  });
}
