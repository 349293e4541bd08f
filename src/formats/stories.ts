// Turns drafts into valid stories: each has a unique id, and depends only on stories that exist.
import { t } from '@vscode/l10n';
import { findGraphFault } from '../sprint/graph/graph';
import { groupBy } from '../sprint/group-by';
import { toSprint, type StoryEntry } from '../sprint/stories/stories';
import { listed, oneLine, shorten, unlessBlank } from '../sprint/text';
import { requireTaskCountInLimit } from './limits';
import { importError, type ImportSource, type StoryDraft } from './reading';
import { joinCommands } from './task-list';
import { paragraphs } from './values';

const MAX_DEPENDENCIES = 200_000;
/** Matches ids that are too long for a row of the board, or to type in a command. */
const TOO_LONG_ID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$|^.{81}/i;

export interface ImportedStory extends StoryEntry {
  id: string;
  dependsOn: string[];
}

/** In the result, `check` is the file's unapproved command and `repo` is a path. The caller must resolve both. */
export function toStories(
  source: ImportSource,
  drafts: readonly StoryDraft[],
): { stories: ImportedStory[]; remarks: string[] } {
  requireTaskCountInLimit(source, drafts.length);
  const given = drafts.map(({ id = '' }) => oneLine(id));
  const names = distinctIds(given.map((id, index) => (id === '' || TOO_LONG_ID.test(id) ? `S-${index + 1}` : id)));
  const ids = new Map(drafts.map((draft, index) => [draft, names[index] ?? '']));
  const find = dependencyResolver(drafts);
  const unknown = new Set<string>();
  let count = 0;

  const stories = drafts.map((draft): ImportedStory => {
    const id = ids.get(draft) ?? '';
    const named = (draft.needs ?? []).flatMap((reference) => {
      const found = find(reference);
      if (found.length === 0) unknown.add(`${id} on "${shorten(oneLine(reference), 40)}"`);
      if ((count += found.length) > MAX_DEPENDENCIES) throw tooManyDependencies(source);
      return found;
    });
    if ((count += draft.after?.length ?? 0) > MAX_DEPENDENCIES) throw tooManyDependencies(source);
    const needed = new Set([...(draft.after ?? []), ...named].filter((other) => other !== draft));
    const criteria = [...new Set(draft.criteria?.filter(Boolean))];
    return {
      id,
      title: oneLine(draft.title) || id,
      description: unlessBlank(draft.description),
      acceptanceCriteria: criteria.length > 0 ? criteria : undefined,
      notes: paragraphs(unlessBlank(draft.notes), `Imported from ${draft.file ?? source.file}.`),
      priority: draft.priority,
      dependsOn: [...needed].flatMap((other) => ids.get(other) ?? []),
      repo: draft.repo,
      check: joinCommands(draft.checks ?? []),
      skip: draft.skip === true || undefined,
      passes: draft.done,
    };
  });

  const fault = findGraphFault(toSprint({ stories }).stories);
  if (fault) throw importError(source, fault.kind, fault.cause, fault.remedy);
  const renamed = names.filter((name, index) => given[index] && name !== given[index]);
  const remarks = [
    ...(renamed.length > 0 ? [`Ids that were repeated or too long were changed: ${listed(renamed)}.`] : []),
    ...(unknown.size > 0
      ? [`Dependencies on tasks that are not in the file are removed: ${listed([...unknown])}.`]
      : []),
  ];
  return { stories, remarks };
}

/** Makes ids unique. The first use of an id keeps it, unless it is `taken`. Later uses get a suffix. */
export function distinctIds(wanted: readonly string[], taken: readonly string[] = []): string[] {
  const used = new Set(taken);
  const reserved = new Set([...taken, ...wanted]);
  const suffixes = new Map<string, number>();
  return wanted.map((id) => {
    if (used.size < used.add(id).size) return id;
    let suffix = suffixes.get(id) ?? 2;
    while (reserved.has(`${id}-${suffix}`)) suffix++;
    suffixes.set(id, suffix);
    reserved.add(`${id}-${suffix}`);
    return `${id}-${suffix}`;
  });
}

/**
 * Returns a function that resolves a dependency. It tries the exact id, then a loose id ("7" for "007"), title or
 * description, then a subtask's parent, and last a comma-separated list.
 */
function dependencyResolver(drafts: readonly StoryDraft[]): (reference: string) => StoryDraft[] {
  const loosely = (text: string) =>
    oneLine(text)
      .toLowerCase()
      .replace(/^#|\b0+(?=\d)/g, '');
  const exact = groupBy(drafts, ({ id }) => id);
  const loose = (['id', 'title', 'description'] as const).map((key) =>
    groupBy(drafts, (draft) => loosely(draft[key] ?? '')),
  );
  const one = (text: string) =>
    exact.get(text) ?? (loosely(text) ? loose.map((index) => index.get(loosely(text))).find(Boolean) : undefined);
  return (reference) => {
    const parent = /^(\d+)\.\d+$/.exec(reference)?.[1];
    const found = one(reference) ?? (parent === undefined ? undefined : one(parent));
    if (found) return found;
    const parts = reference.split(',').map(one);
    return parts.every((part) => part !== undefined) ? parts.flat() : [];
  };
}

function tooManyDependencies(source: ImportSource): Error {
  return importError(
    source,
    'too-large',
    t`The tasks have more than ${MAX_DEPENDENCIES} dependencies.`,
    t`Split the file.`,
  );
}
