// Errors here never quote an id: the editor shows them in a notification, where text can become a command link.
import { t } from '@vscode/l10n';
import type { Position, Range, TextEdit } from 'vscode-languageserver';
import type { SprintState } from '../sprint/journal/sprint-state';
import { UserError, type ProblemKind } from '../sprint/problem';
import {
  dependenciesOn,
  mentionAt,
  rangeOf,
  toId,
  writeId,
  type Mention,
  type StoriesDocument,
} from './stories-document';
import type { DocumentContext } from './surroundings';

/** Throws if the id cannot be renamed, so that the user learns this before typing a new one. */
export function prepareRename(
  document: StoriesDocument,
  position: Position,
  { sprintState }: DocumentContext,
): { range: Range; placeholder: string } {
  const { id, node } = renameTarget(document, position, sprintState);
  return { range: rangeOf(document, node), placeholder: id };
}

export function rename(
  document: StoriesDocument,
  position: Position,
  name: string,
  { sprintState }: DocumentContext,
): TextEdit[] {
  const { id: old, mentions } = renameTarget(document, position, sprintState);
  const id = toId(name);
  if (id === old) return [];
  if (id === undefined) fail('invalid-input', t`An id must be one line of 1 to 100 characters.`, t`Choose another id.`);
  if (document.byId.has(id)) fail('duplicate', t`Another story has that id.`, t`Choose another id.`);
  if (sprintState?.stories.has(id)) {
    fail(
      'already-exists',
      t`An earlier story of this sprint had that id, and this story would inherit its history.`,
      t`Choose another id.`,
    );
  }
  return mentions.map(({ node }) => ({ range: rangeOf(document, node), newText: writeId(id, node) }));
}

/** The id at a position, with every place that changes with it. */
function renameTarget(
  document: StoriesDocument,
  position: Position,
  sprintState: SprintState | undefined,
): Mention & { mentions: Mention[] } {
  const mention = mentionAt(document, position);
  if (!mention) fail('unsupported', t`Only a story's id can be renamed.`, t`Put the cursor on an id.`);
  const { id, node, entry } = mention;
  if (!entry) fail('not-found', t`No story has this id.`, t`Correct the id or remove it.`);
  // The dependants and the history belong to the first story with an id.
  if (document.byId.get(id) !== entry) return { id, node, mentions: [entry.own] };
  requireNoHistory(id, sprintState);
  return { id, node, mentions: [entry.own, ...dependenciesOn(document, id)] };
}

function requireNoHistory(id: string, sprintState: SprintState | undefined): void {
  if (!sprintState)
    fail(
      'unreadable-file',
      t`The journal cannot be read, and it may refer to this story by its id.`,
      t`Run "Ralph: Doctor".`,
    );
  const record = sprintState.stories.get(id);
  if (!record) return;
  const remedy = t`Change its title instead.`;
  if (record.landed)
    fail('landed', t`This story has landed, and its commit and the journal refer to it by this id.`, remedy);
  if (record.attempt ?? record.reservation) {
    fail('story-running', t`This story is in progress. With a new id, it would restart from the beginning.`, remedy);
  }
  fail(
    'wrong-state',
    t`The journal keeps this story's attempts, work and guidance under this id, and they would be lost.`,
    remedy,
  );
}

function fail(kind: ProblemKind, cause: string, remedy: string): never {
  throw new UserError({ kind, cause, remedy });
}
