import { randomUUID } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { t } from '@vscode/l10n';
import type { Node } from 'jsonc-parser';
import { isOpen, unknownStory, type Board } from '../sprint/board';
import { findGraphFault } from '../sprint/graph/graph';
import { unlessUserError, UserError, type Fault, type NewProblem } from '../sprint/problem';
import { describeMisspelling } from '../sprint/stories/key-spelling';
import { storiesSchema, toSprint, type Sprint, type StoriesFile, type StoryEntry } from '../sprint/stories/stories';
import { withFileLock } from './file-lock';
import { insertItem, removeItem, setProperty } from './json-edits';
import { JsonFile } from './json-file';
import { RALPH_FOLDER, STORIES_FILE } from './paths';
import { MAX_FILE_MEGABYTES, requireSetUpFile } from './text-file';
import { writeAtomically } from './whole-file';

interface Opened {
  json: JsonFile;
  sprint: Sprint;
}

/** A cache, because the runner reads the file before it picks each story, and the file rarely changes. */
let lastOpened: Opened | undefined;

function open(workspace: string): Opened {
  const text = requireSetUpFile(workspace, STORIES_FILE);
  return lastOpened?.json.text === text ? lastOpened : (lastOpened = parse(text));
}

function parse(text: string): Opened {
  const json = new JsonFile(STORIES_FILE, text);
  const sprint = toSprint(json.parse(storiesSchema));
  const fault = findGraphFault(sprint.stories);
  if (!fault) return { json, sprint };
  const written = json.nodeAt(fault.path) ? fault.path : [...fault.path.slice(0, -1), 'depends_on'];
  throw json.userError({ ...fault, path: written });
}

export function readSprint(workspace: string): Sprint {
  return open(workspace).sprint;
}

export function readSprintWithText(workspace: string): { sprint: Sprint; text: string } {
  const { sprint, json } = open(workspace);
  return { sprint, text: json.text };
}

/** For a value that is well formed and does not work, such as a branch name that git refuses. */
export function sprintError(workspace: string, fault: Fault): UserError {
  return open(workspace).json.userError(fault);
}

/** Returns the misspelt keys of the file and of the open stories. With `isError`, one of them must not begin. */
export function misspeltKeys(workspace: string, { cards }: Board): { problem: NewProblem; isError: boolean }[] {
  const { sprint, json } = open(workspace);
  return (sprint.misspellings ?? []).flatMap(({ index, ...misspelling }) => {
    const id = index === undefined ? undefined : sprint.stories[index]?.id;
    if (id !== undefined && !cards.some((card) => card.id === id && isOpen(card))) return [];
    const at = index === undefined ? [misspelling.key] : ['stories', index, misspelling.key];
    const { problem } = json.userError({
      kind: 'unknown-key',
      path: at,
      ...describeMisspelling(id ?? path.basename(STORIES_FILE), misspelling),
    });
    return { problem, isError: misspelling.isError };
  });
}

export function requireRightKeys(workspace: string, board: Board): void {
  if (!open(workspace).sprint.misspellings?.some(({ isError }) => isError)) return;
  const fault = misspeltKeys(workspace, board).find(({ isError }) => isError);
  if (fault) throw new UserError(fault.problem);
}

export function placeOfStory(workspace: string, id: string, field: 'title' | 'check' = 'title'): NewProblem['place'] {
  const { json, sprint } = open(workspace);
  return json.placeOf(['stories', indexOf(sprint, id), field]);
}

/** No other process edits the stories until `work` returns. */
export function withStoriesLock<T>(workspace: string, work: () => T): T {
  return withFileLock(path.join(workspace, STORIES_FILE), work);
}

/** Replaces the file's text. It throws, and writes nothing, if the new text could not be read back. */
export function editStories(workspace: string, edit: (opened: Opened) => string): void {
  withStoriesLock(workspace, () => {
    const opened = open(workspace);
    const text = edit(opened);
    if (text === opened.json.text) return;
    const next = requireReadable(text);
    // The user's editor takes no lock, and may have saved the file meanwhile.
    if (requireSetUpFile(workspace, STORIES_FILE) !== opened.json.text) editStories(workspace, edit);
    else {
      write(workspace, text);
      lastOpened = next;
    }
  });
}

export function createSprint(workspace: string, file: StoriesFile): void {
  mkdirSync(path.join(workspace, RALPH_FOLDER), { recursive: true });
  withStoriesLock(workspace, () => write(workspace, `${JSON.stringify(file, null, 2)}\n`));
}

/** Undefined removes the key. */
export function setSprintKey(
  workspace: string,
  key: 'branchName' | 'description' | 'promptLoop' | 'tracker',
  value: unknown,
): void {
  editStories(workspace, ({ json }) => withKey(json.text, [key, value]));
}

export function setStoryFlag(workspace: string, id: string, flag: 'passes' | 'skip', value: boolean): void {
  editStories(workspace, ({ json, sprint }) => {
    const index = indexOf(sprint, id);
    if ((sprint.stories[index]?.[flag] ?? false) === value) return json.text;
    return setProperty(json.text, nodeAt(json, ['stories', index]), flag, value);
  });
}

/** Changes the text of some stories, each from its `{` to its `}`, with the line end and indentation before it. */
export function rewriteStories(
  workspace: string,
  plan: (sprint: Sprint, json: JsonFile) => Map<string, (text: string) => string>,
): void {
  editStories(workspace, ({ json, sprint }) => {
    const edits = plan(sprint, json);
    const nodes = nodeAt(json, ['stories']).children ?? [];
    let [text, copiedTo] = ['', 0];
    for (const [index, { offset, length }] of nodes.entries()) {
      const edit = edits.get(sprint.stories[index]?.id ?? '');
      if (!edit) continue;
      const start = offset - (/\r?\n[ \t]*$/.exec(json.text.slice(Math.max(0, offset - 200), offset))?.[0].length ?? 0);
      text += json.text.slice(copiedTo, start) + edit(json.text.slice(start, offset + length));
      copiedTo = offset + length;
    }
    return text + json.text.slice(copiedTo);
  });
}

/** Sets `passes` for these stories in a text that the user is still editing. Invalid text is returned unchanged. */
export function withPasses(text: string, ids: readonly string[]): string {
  const tick = (old: string, id: string) => {
    const { json, sprint } = parse(old);
    return setProperty(old, nodeAt(json, ['stories', indexOf(sprint, id)]), 'passes', true);
  };
  return unlessUserError(() => ids.reduce(tick, text)) ?? text;
}

/** Throws if the story would make the file invalid, for example because its id is taken. */
export function addStory(workspace: string, story: StoryEntry, where: 'first' | 'last' = 'last'): void {
  editStories(workspace, ({ json, sprint }) =>
    insertItem(json.text, nodeAt(json, ['stories']), where === 'first' ? 0 : sprint.stories.length, story),
  );
}

/** Adds any number at the end, in one edit. The caller has made their ids distinct from the sprint's. */
export function appendStories(workspace: string, stories: readonly StoryEntry[]): void {
  editStories(workspace, ({ json }) => withStories(json, stories));
}

function withStories(json: JsonFile, stories: readonly StoryEntry[]): string {
  // Each insertion would need a new parse, so one placeholder is inserted, and its layout is used for all the stories.
  const [placeholder, list] = [randomUUID(), nodeAt(json, ['stories'])];
  const edited = insertItem(json.text, list, list.children?.length ?? 0, [placeholder]);
  const layout = new RegExp(`\\[(?:(\\r?\\n[ \\t]*))?"${placeholder}"(\\s*)\\]`);
  return edited.replace(layout, (_, inner: string | undefined, lead: string) => {
    const indent = inner?.slice(lead.length);
    return stories.map((story) => JSON.stringify(story, null, indent).replaceAll('\n', lead)).join(`,${lead || ' '}`);
  });
}

export interface StoriesEdit {
  /** By id, the keys to set. Undefined removes a key, or the whole story. */
  changes: ReadonlyMap<string, Partial<StoryEntry> | undefined>;
  added: readonly StoryEntry[];
}

/** The stories as they are written, in the sprint's order. */
export function readEntries(workspace: string): StoryEntry[] {
  return open(workspace).json.parse(storiesSchema).stories;
}

/** Uses one write, because the dependencies may be invalid until every change has been made. */
export function reviseStories(workspace: string, { changes, added }: StoriesEdit): void {
  editStories(workspace, ({ json, sprint }) => {
    let { text } = json;
    // Stories are edited from last to first, so that the offsets of the remaining ones stay correct.
    for (const [index, node] of [...(nodeAt(json, ['stories']).children ?? []).entries()].reverse()) {
      const id = sprint.stories[index]?.id ?? '';
      const [keys, end] = [changes.get(id), node.offset + node.length];
      if (keys) {
        const edited = Object.entries(keys).reduce(withKey, text.slice(node.offset, end));
        text = text.slice(0, node.offset) + edited + text.slice(end);
      } else if (changes.has(id)) text = removeItem(text, node);
    }
    return added.length > 0 ? withStories(new JsonFile(STORIES_FILE, text), added) : text;
  });
}

function withKey(object: string, [key, value]: [string, unknown]): string {
  const json = new JsonFile(STORIES_FILE, object, 'foreign');
  if (value !== undefined) return setProperty(object, json.root, key, value);
  const property = json.nodeAt([key])?.parent;
  return property ? removeItem(object, property) : object;
}

/** Throws if the text could not be read back as a valid sprint. */
export function requireReadable(text: string): Opened {
  if (Buffer.byteLength(text) > MAX_FILE_MEGABYTES * 1024 * 1024) {
    throw new UserError({
      kind: 'too-large',
      cause: t`The sprint would be over the limit of ${MAX_FILE_MEGABYTES} MB.`,
      remedy: t`Split it into smaller sprints.`,
    });
  }
  try {
    return parse(text);
  } catch (error) {
    // The position is dropped, because it refers to a text that is never written.
    throw error instanceof UserError ? new UserError({ ...error.problem, place: undefined }) : error;
  }
}

function indexOf({ stories }: Sprint, id: string): number {
  const index = stories.findIndex((story) => story.id === id);
  if (index < 0) throw unknownStory(id, stories);
  return index;
}

function nodeAt(json: JsonFile, at: Fault['path']): Node {
  const node = json.nodeAt(at);
  if (!node) throw new Error(`There is no ${at.join('.')} in ${STORIES_FILE}.`);
  return node;
}

function write(workspace: string, text: string): void {
  writeAtomically(path.join(workspace, STORIES_FILE), text);
}
