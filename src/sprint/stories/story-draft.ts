// Text that the user has typed in a story's form, and how it converts to and from the story's values.
import { t } from '@vscode/l10n';
import { UserError } from '../problem';
import { oneLine, unlessBlank } from '../text';
import type { Editable } from './story-edit';

/** The content of each field. Criteria have one text box each. */
export type TypedValues = Record<TextKey, string> & { acceptanceCriteria: string[] };
export type TextKey = 'title' | 'description' | 'notes' | 'priority' | 'check' | 'mayChange';
export type DraftKey = keyof TypedValues;

export interface FieldId<Key extends DraftKey = DraftKey> {
  story: string;
  key: Key;
}

/** Typed text that is not in stories.json yet. */
export interface StoryDraft<Key extends DraftKey = DraftKey> extends FieldId<Key> {
  /** The story's value when the typing began. */
  from: Editable[Key];
  typed: TypedValues[Key];
  /** Why the last try to save it failed. */
  error?: string;
}

interface Codec<Key extends DraftKey> {
  show: (value: Editable[Key]) => TypedValues[Key];
  read: (typed: TypedValues[Key]) => Editable[Key];
}

const AS_IT_IS = { show: (text: string) => text, read: (text: string) => text };

const CODECS: { [Key in DraftKey]: Codec<Key> } = {
  title: { ...AS_IT_IS, read: oneLine },
  description: AS_IT_IS,
  notes: AS_IT_IS,
  acceptanceCriteria: {
    show: (criteria) => criteria,
    read: (typed) => [...new Set(typed.filter((criterion) => criterion.trim() !== ''))],
  },
  priority: { show: (priority) => String(priority ?? ''), read: readPriority },
  check: { show: (command) => command ?? '', read: unlessBlank },
  mayChange: {
    show: (globs) => globs.join('\n'),
    read: (typed) => [...new Set(typed.split('\n').flatMap((line) => unlessBlank(line) ?? []))],
  },
};

function readPriority(typed: string): number | undefined {
  if (typed.trim() === '') return undefined;
  if (Number.isFinite(Number(typed))) return Number(typed);
  throw new UserError({
    kind: 'invalid-input',
    cause: t`The priority is not a number.`,
    remedy: t`Type a number, such as 2 or 2.5.`,
  });
}

export function toTyped<Key extends DraftKey>(key: Key, value: Editable[Key]): TypedValues[Key] {
  return CODECS[key].show(value);
}

/** Throws a `UserError` if the text is not a valid value. */
export function fromTyped<Key extends DraftKey>(key: Key, typed: TypedValues[Key]): Editable[Key] {
  return CODECS[key].read(typed);
}

export function isSameField(a: FieldId, b: FieldId): boolean {
  return a.story === b.story && a.key === b.key;
}

export function describeUnsaved({ story, error = '' }: StoryDraft): string {
  return t`Your edit to ${story} is not saved yet. ${error}`;
}
