// The user's decisions in a diff: send the comments to an agent, or approve the change.
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { continueLoop } from '../../features/loop/continue-loop';
import { sendComments } from '../../features/review/comments';
import { Cancelled } from '../../protocol/prompter';
import type { Board } from '../../sprint/board';
import { groupBy } from '../../sprint/group-by';
import { UserError } from '../../sprint/problem';
import { commentSchema, isUnsent, type Diff, type KeptComment } from '../../sprint/review/comments';
import { plural, sentences } from '../../sprint/text';
import { editComments, readComments } from '../../store/comments-file';
import { execute } from '../commands/command-ids';
import type { CommandHandlers } from '../commands/commands';
import type { EditorActions } from '../commands/editor-actions';
import { saveSprintFiles } from '../dialogs/documents';
import { buttonFor, SHOW_SPRINT, tell } from '../dialogs/messages';
import { askChoice } from '../dialogs/questions';
import type { SprintFolder } from '../workspace/sprint-folder';
import { addComment, isReply } from './comment-commands';
import type { CommentView } from './comment-view';
import type { Comments } from './comments';
import { diffOf } from './revisions';

/** The comments for one story, or the comments in one repository that belong to no story. */
type Batch = [KeptComment, ...KeptComment[]];

const MAX_RECEIPTS = 5;

interface Receipt {
  count: number;
  /** `story` is the story that the comments were written for. `sentTo` is the story that received them. */
  story?: string;
  sentTo: string;
}

export function reviewDecisions(
  comments: Comments,
  actions: EditorActions,
): CommandHandlers<'sendToAgent' | 'approveChange'> {
  let isSending = false;
  return {
    async sendToAgent(folder, { story }, given) {
      const view = await comments.view();
      if (isReply(given)) await addComment(folder, view, given);
      const diff = diffOf(isReply(given) ? given.thread.uri : given);
      const ids = await whichComments(folder, diff ?? (story === undefined ? undefined : { story }));
      // A second click must not send them again.
      if (isSending) return;
      isSending = true;
      await send(folder, view, actions, ids).finally(() => (isSending = false));
    },

    async approveChange(folder, _args, given) {
      const { story } = diffOf(given) ?? {};
      const count = story === undefined ? 0 : unsentIn(folder, { story }).length;
      if (count > 0) await confirmApproval(story ?? '', count);
      await execute('approve', { folder: folder.id, story });
    },
  };
}

/**
 * A story's scope covers every comment for that story. The sprint's scope covers those written in the sprint's diff.
 */
function unsentIn(folder: SprintFolder, scope?: Pick<Diff, 'story'>): KeptComment[] {
  const isIn = ({ story, diff }: KeptComment) =>
    !scope || (scope.story === undefined ? diff.story === undefined : story === scope.story);
  return readComments(folder.path, folder.readBoard().branch).filter((one) => isUnsent(one) && isIn(one));
}

async function whichComments(folder: SprintFolder, scope?: Pick<Diff, 'story'>): Promise<Set<string>> {
  const unsent = unsentIn(folder, scope);
  if (unsent.length === 0) {
    const inScope =
      scope?.story === undefined
        ? t`There is no unsent comment on the sprint's diff.`
        : t`There is no unsent comment on ${scope.story}.`;
    throw new UserError({
      kind: 'nothing-to-do',
      cause: scope ? inScope : t`There is no unsent comment.`,
      remedy: t`In Review Story or Review Sprint, press the + beside a line to add a comment.`,
    });
  }
  const batches = batchesOf(unsent);
  const choice = (label: string, value: KeptComment[]) => ({
    label,
    value,
    description: plural(value.length, t`comment`, t`comments`),
  });
  const chosen =
    scope || batches.length === 1
      ? unsent
      : await askChoice({ title: t`Send to Agent`, placeHolder: t`Which comments?` }, [
          choice(t`All`, unsent),
          ...batches.map((batch) => choice(batch[0].story ?? t`A new story ${batch[0].diff.repo}`.trim(), batch)),
        ]);
  return new Set(chosen.map(({ id }) => id));
}

function batchesOf(comments: readonly KeptComment[]): Batch[] {
  return [...groupBy(comments, ({ story, diff }) => JSON.stringify([story, diff.repo])).values()];
}

/** Each batch is marked as sent once it has arrived, so a failure leaves the rest as they were. */
async function send(folder: SprintFolder, view: CommentView, actions: EditorActions, ids: Set<string>): Promise<void> {
  if (view.threads.comments.some(({ note, mode }) => ids.has(note.id) && mode === vscode.CommentMode.Editing))
    throw new UserError({
      kind: 'unsaved-edits',
      cause: t`You are still editing a comment.`,
      remedy: t`Save or cancel your edit first.`,
    });
  await saveSprintFiles(folder);
  const { branch } = folder.readBoard();
  const receipts: Receipt[] = [];
  try {
    for (const batch of batchesOf(unsentIn(folder).filter(({ id }) => ids.has(id)))) {
      const [{ story, diff }] = batch;
      const said = batch.map((one) => commentSchema.parse(one));
      const sentTo = await sendComments(folder.path, { story, repo: diff.repo }, said);
      editComments(folder.path, branch, (all) =>
        all.map((one) => (batch.some(({ id }) => id === one.id) ? { ...one, sentTo } : one)),
      );
      receipts.push({ count: batch.length, story, sentTo });
    }
  } finally {
    await view.update();
    if (receipts.length > 0) await confirmSending(folder, actions, receipts);
  }
}

async function confirmSending(
  folder: SprintFolder,
  actions: EditorActions,
  receipts: readonly Receipt[],
): Promise<void> {
  const board = folder.readBoard();
  const stories = receipts.map(({ sentTo }) => sentTo);
  await folder.started();
  const status = await continueLoop(actions.contextOf(folder), stories);
  const canStart =
    status === 'stopped' && board.cards.some(({ id, state }) => stories.includes(id) && state === 'ready');
  const told = receipts.slice(0, MAX_RECEIPTS).map((receipt) => describeReceipt(receipt, board));
  const more = receipts.length - MAX_RECEIPTS;
  if (more > 0) told.push(more === 1 ? t`Sent comments to 1 more story.` : t`Sent comments to ${more} more stories.`);
  const text = told.join(' ');
  tell('Information', text, canStart ? buttonFor({ title: t`Start Loop`, command: 'startLoop' }, folder) : SHOW_SPRINT);
}

function describeReceipt({ count, story, sentTo }: Receipt, { cards }: Board): string {
  if (story === undefined)
    return count === 1
      ? t`Sent 1 comment as the new story ${sentTo}.`
      : t`Sent ${count} comments as the new story ${sentTo}.`;
  if (sentTo !== story)
    return count === 1
      ? t`Sent 1 comment on ${story} as the new story ${sentTo}.`
      : t`Sent ${count} comments on ${story} as the new story ${sentTo}.`;
  const isRunning = cards.some(({ id, state }) => id === story && state === 'running');
  return sentences(
    count === 1
      ? t`Sent 1 comment to the next attempt at ${story}.`
      : t`Sent ${count} comments to the next attempt at ${story}.`,
    isRunning && t`If the current attempt lands, a follow-up story is created instead.`,
  );
}

async function confirmApproval(story: string, unsent: number): Promise<void> {
  const placeHolder =
    unsent === 1 ? t`You have 1 unsent comment on this story.` : t`You have ${unsent} unsent comments on this story.`;
  const isSure = await askChoice({ title: t`Approve ${story}`, placeHolder }, [
    {
      value: true,
      label: t`Approve anyway`,
      detail: t`If you send your comments after the story lands, they become a follow-up story.`,
    },
    { value: false, label: t`Go back` },
  ]);
  if (!isSure) throw new Cancelled();
}
