// Writing, editing and deleting comments. The editor gives each command the thread or the comment that it is for.
import { randomUUID } from 'node:crypto';
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { storyOfLines } from '../../features/review/diffs';
import { toProblem, UserError } from '../../sprint/problem';
import type { KeptComment } from '../../sprint/review/comments';
import { abridge, unlessBlank } from '../../sprint/text';
import { editComments } from '../../store/comments-file';
import type { CommandHandler, CommandHandlers } from '../commands/commands';
import type { SprintFolder } from '../workspace/sprint-folder';
import { commentsOf, ShownComment } from './comment-threads';
import type { CommentView } from './comment-view';
import type { Comments } from './comments';
import { sideOf } from './revisions';

type Names = 'addComment' | 'editComment' | 'saveComment' | 'cancelCommentEdit' | 'deleteComment';

/** Limits the quoted code, which only has to identify the place. The comment's own text is never cut. */
const MAX_CODE_LENGTH = 2000;

export function commentCommands(comments: Comments): CommandHandlers<Names> {
  const onComment =
    (act: (comment: ShownComment, replace: (text?: string) => void) => void): CommandHandler =>
    async (folder, _args, comment) => {
      if (!(comment instanceof ShownComment)) return;
      const { id } = comment.note;
      act(comment, (text) =>
        editComments(folder.path, folder.readBoard().branch, (all) =>
          all.flatMap((one) => (one.id !== id ? one : text === undefined ? [] : { ...one, text })),
        ),
      );
      await (await comments.view()).update();
    };

  return {
    async addComment(folder, _args, reply) {
      if (isReply(reply)) await addComment(folder, await comments.view(), reply);
    },
    editComment: onComment((comment) => comment.setEditing(true)),
    cancelCommentEdit: onComment((comment) => comment.setEditing(false)),
    saveComment: onComment((comment, replace) => {
      replace(unlessBlank(comment.body));
      comment.setEditing(false);
    }),
    deleteComment: onComment((_comment, replace) => replace()),
  };
}

export function isReply(given: unknown): given is vscode.CommentReply {
  return typeof given === 'object' && given !== null && 'thread' in given && 'text' in given;
}

export async function addComment(folder: SprintFolder, view: CommentView, reply: vscode.CommentReply): Promise<void> {
  const { thread } = reply;
  const [text, side] = [unlessBlank(reply.text), sideOf(thread.uri)];
  if (text === undefined || !side) return;
  const { diff } = side;
  const lines = { line: thread.range.start.line + 1, endLine: thread.range.end.line + 1 };
  const place = { file: thread.uri.path.slice(1), side: side.side, ...lines };
  const document = await vscode.workspace.openTextDocument(thread.uri);
  const code = abridge(
    document.getText(new vscode.Range(lines.line - 1, 0, lines.endLine, 0)).trimEnd(),
    MAX_CODE_LENGTH,
  );
  const remarks = commentsOf(thread).flatMap(({ note }) =>
    note.kind === 'remark' ? [note.label, note.text].filter(Boolean).join(': ') : [],
  );
  const repliesTo = unlessBlank(abridge(remarks.join('\n'), MAX_CODE_LENGTH));
  const story = diff.story ?? (await storyOfLines(folder.path, diff, place));
  const comment: KeptComment = { id: randomUUID(), diff, story, place, code, repliesTo, text };
  try {
    editComments(folder.path, diff.branch, (all) => [...all, comment]);
  } catch (error) {
    // The editor clears its input box even if the command fails.
    await vscode.env.clipboard.writeText(text);
    const { cause, ...problem } = toProblem(error);
    throw new UserError({
      ...problem,
      cause: t`Your comment could not be saved, so it was copied to the clipboard. ${cause}`,
    });
  }
  view.threads.adopt(thread, lines);
  await view.update();
  if (diff.branch === folder.state.board?.branch) return;
  throw new UserError({
    kind: 'outdated',
    cause: t`This diff belongs to another sprint, ${diff.branch}, so your comment was saved in that sprint.`,
    remedy: t`Switch to that sprint to send the comment.`,
  });
}
