import { t } from '@vscode/l10n';
import { storyChoice } from '../../features/action';
import type { BoardParams, BoardResult, RequestName } from '../../protocol/board';
import { UserError } from '../../sprint/problem';
import { prioritiesFor } from '../../sprint/stories/priority';
import { isMirrored, type Editable } from '../../sprint/stories/story-edit';
import { readSprint } from '../../store/stories-file';
import { editStory, setPriorities, storyIn } from '../../store/story-edits';
import { askSeveral } from '../dialogs/questions';
import { requireTrust } from '../trust';
import type { SprintFolder } from '../workspace/sprint-folder';
import { requireEditableStories } from './story-drafts';

export type BoardHandlers<Names extends RequestName> = {
  [Name in Names]: (params: BoardParams<Name>) => BoardResult<Name> | Promise<BoardResult<Name>>;
};

export function editRequests(folder: SprintFolder): BoardHandlers<'edit' | 'move' | 'link' | 'pickDependencies'> {
  const { path: workspace } = folder;
  /** Returns the story, or throws if its tracker would overwrite a change to this key. */
  const ownStory = (id: string, key: keyof Editable) => {
    const story = storyIn(readSprint(workspace), id);
    if (!isMirrored(story, key)) return story;
    const cause = t`${id} comes from a tracker, which would overwrite this change.`;
    throw new UserError({
      kind: 'tracker-owned',
      cause,
      remedy: t`Make the change in the tracker: ${story.mirrors ?? ''}`,
    });
  };
  const dependenciesOf = (story: string) => ownStory(story, 'dependsOn').dependsOn;
  return {
    edit: (edit) => editing(folder, () => editStory(workspace, edit)),

    move: ({ story, ...place }) =>
      editing(folder, () => {
        ownStory(story, 'priority');
        const { cards } = folder.readBoard();
        const state = cards.find(({ id }) => id === story)?.state;
        const column = cards.filter((card) => card.state === state || card.id === place.other);
        setPriorities(workspace, prioritiesFor(column, story, place));
      }),

    link: ({ story, dependency, isWanted }) =>
      editing(folder, () => {
        const from = dependenciesOf(story);
        const to = isWanted ? [...new Set([...from, dependency])] : from.filter((id) => id !== dependency);
        editStory(workspace, { story, key: 'dependsOn', from, to });
      }),

    async pickDependencies({ story }) {
      requireTrust();
      const from = dependenciesOf(story);
      const choices = folder
        .readBoard()
        .cards.filter(({ id }) => id !== story)
        .map((card) => ({ ...storyChoice(card), picked: from.includes(card.id) }))
        .sort((a, b) => Number(b.picked) - Number(a.picked));
      const placeHolder = t`Select the stories that must be done first, and press Enter`;
      const picked = await askSeveral({ title: t`Dependencies of ${story}`, placeHolder }, choices);
      const to = [...new Set([...from.filter((id) => picked.includes(id)), ...picked])];
      await editing(folder, () => editStory(workspace, { story, key: 'dependsOn', from, to }));
    },
  };
}

/** The page gets the new board before each reply, so it never shows the old value in between. */
export function draftRequests(folder: SprintFolder): BoardHandlers<'typeDraft' | 'saveDraft' | 'discardDraft'> {
  const { drafts, state } = folder;
  const branch = state.board?.branch ?? '';
  return {
    typeDraft: (draft) => drafts.type(branch, draft),

    async saveDraft({ overwrite, ...field }) {
      drafts.save(branch, field, overwrite);
      await folder.refresh();
    },

    async discardDraft(field) {
      drafts.discard(branch, field);
      await folder.refresh();
    },
  };
}

/** Applies an edit. The page gets the new board before the reply, so it never shows the old value in between. */
async function editing(folder: SprintFolder, edit: () => void): Promise<void> {
  requireEditableStories(folder.uriOf('.'));
  try {
    edit();
  } finally {
    await folder.refresh();
  }
  await folder.runner?.ask('wake');
}
