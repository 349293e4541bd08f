// Turns the user's comments on a diff into guidance for an open story, or into a follow-up to a landed one.
import type { Card } from '../sprint/board';
import { describePlace, type Comment } from '../sprint/review/comments';
import type { StoryEntry } from '../sprint/stories/stories';
import { oneLine, plural, shortCommit, shorten } from '../sprint/text';
import { fenced } from './template';

type StoryText = Pick<StoryEntry, 'title' | 'description' | 'acceptanceCriteria' | 'notes'>;

const PLACES = "Paths are from the repository's root. Lines may have moved, so use the quoted code to find them.";

export function commentsAsGuidance(comments: readonly Comment[]): string {
  const lead = `Act on ${plural(comments.length, 'review comment', 'review comments')} on the work so far.`;
  const each = comments.map((comment, index) => [...context(comment, index), comment.text].join('\n\n'));
  return [lead, ...each, PLACES].join('\n\n');
}

/** With no `landed` story, the comments are on the sprint as a whole. */
export function commentsAsStory(comments: readonly Comment[], landed?: Card): StoryText {
  const commit = landed?.landed?.changed ? `, in commit ${shortCommit(landed.landed.commit)}` : '';
  const subject = landed ? `${landed.id} (${landed.title}), which is on the branch${commit}` : "the sprint's changes";
  const quotes = comments.flatMap((comment, index) => (comment.place ? context(comment, index) : []));
  return {
    title: landed ? `Follow up on ${landed.id}: ${shorten(landed.title, 50)}` : 'Follow up on the review of the sprint',
    description: `The user has reviewed ${subject}. Each criterion is one of their comments. Act on each comment.`,
    acceptanceCriteria: comments.map(({ place, text }) => (place ? `${describePlace(place)}: ${text}` : text)),
    notes: quotes.length > 0 ? [PLACES, ...quotes].join('\n\n') : undefined,
  };
}

function context({ place, code, repliesTo }: Comment, index: number): string[] {
  return [
    `Comment ${index + 1}${place ? `, on ${describePlace(place)}` : ''}:`,
    ...(code?.trim() ? [fenced(code)] : []),
    ...(repliesTo === undefined ? [] : [`It is a reply to: ${oneLine(repliesTo)}`]),
  ];
}
