// The board's edits of stories.json. Each changes only its own values, and leaves every other character as it is.
import { t } from '@vscode/l10n';
import { findNodeAtLocation, parseTree, type Node } from 'jsonc-parser';
import { unknownStory } from '../sprint/board';
import { graphFaults } from '../sprint/graph/graph';
import { UserError } from '../sprint/problem';
import type { Sprint, Story } from '../sprint/stories/stories';
import { isSameValue, type StoryEdit } from '../sprint/stories/story-edit';
import { insertItem, removeItem, setProperty } from './json-edits';
import type { JsonFile } from './json-file';
import { reviseStories, rewriteStories, withStoriesLock } from './stories-file';

const OTHER_SPELLINGS: Partial<Record<StoryEdit['key'], string>> = {
  acceptanceCriteria: 'acceptance_criteria',
  dependsOn: 'depends_on',
};

/** Throws if the value is no longer the one that the user saw, or if the edit would make the sprint invalid. */
export function editStory(workspace: string, { story: id, key, from, to }: StoryEdit): void {
  rewriteStories(workspace, (sprint, json) => {
    const now = storyIn(sprint, id)[key];
    if (isSameValue(now, to)) return new Map();
    if (!isSameValue(now, from)) {
      throw new UserError({
        kind: 'outdated',
        cause: t`${id} has changed since you started editing: stories.json has another value for "${key}".`,
        remedy: t`Check the new value, and try again.`,
      });
    }
    if (key === 'title' && String(to).trim() === '')
      throw new UserError({ kind: 'empty', cause: t`A story needs a title.`, remedy: t`Type a title.` });
    if (key === 'dependsOn' && Array.isArray(to)) rejectCycle(sprint, id, to);
    if (!Array.isArray(to)) return new Map([[id, (text: string) => setValue(text, key, to)]]);
    const items = key === 'dependsOn' ? asWritten(to, sprint, json) : [...new Set(to)];
    return new Map([[id, (text: string) => setList(text, spellingsOf(key, json), items)]]);
  });
}

export function setPriorities(workspace: string, priorities: ReadonlyMap<string, number | undefined>): void {
  const edits = [...priorities].map(([id, to]) => [id, (text: string) => setValue(text, 'priority', to)] as const);
  rewriteStories(workspace, () => new Map(edits));
}

/** The stories that depended on it get its dependencies, so that they keep their place in the order. */
export function deleteStory(workspace: string, id: string): void {
  withStoriesLock(workspace, () => {
    rewriteStories(workspace, (sprint, json) => {
      const inherited = storyIn(sprint, id).dependsOn;
      const edits = sprint.stories
        .filter(({ dependsOn }) => dependsOn.includes(id))
        .map(({ id: dependant, dependsOn }) => {
          const ids = [...dependsOn.filter((other) => other !== id), ...inherited];
          const [spellings, items] = [spellingsOf('dependsOn', json), asWritten(ids, sprint, json)];
          return [dependant, (text: string) => setList(text, spellings, items)] as const;
        });
      return new Map(edits);
    });
    reviseStories(workspace, { changes: new Map([[id, undefined]]), added: [] });
  });
}

export function storyIn({ stories }: Pick<Sprint, 'stories'>, id: string): Story {
  const story = stories.find((one) => one.id === id);
  if (!story) throw unknownStory(id, stories);
  return story;
}

function rejectCycle({ stories }: Sprint, id: string, dependsOn: string[]): void {
  // The edited story goes first, so that the message lists the cycle starting from it.
  const edited = [{ ...storyIn({ stories }, id), dependsOn }, ...stories.filter((story) => story.id !== id)];
  for (const { kind, cause } of graphFaults(edited)) {
    if (kind !== 'cycle') continue;
    const cycle = cause.slice(cause.indexOf(':') + 1);
    throw new UserError({
      kind: 'dependency-cycle',
      cause: t`That dependency would create a cycle:${cycle}`,
      remedy: t`Remove one of the other dependencies in the cycle first.`,
    });
  }
}

/** An id that the file gives as a number is a number in `dependsOn` too. */
function asWritten(ids: readonly string[], { stories }: Sprint, json: JsonFile): Item[] {
  const indexes = new Map(stories.map(({ id }, index) => [id, index]));
  const isNumber = (id: string) => json.nodeAt(['stories', indexes.get(id) ?? -1, 'id'])?.type === 'number';
  return [...new Set(ids)].map((id) => (isNumber(id) ? Number(id) : id));
}

/** Returns the key's spellings in the order that they are read, and the one to use for a story that has neither. */
function spellingsOf(key: StoryEdit['key'], json: JsonFile): Spellings {
  const other = OTHER_SPELLINGS[key];
  if (other === undefined) return { all: [key], usual: key };
  const isUsed = (name: string) =>
    json.nodeAt(['stories'])?.children?.some((story) => findNodeAtLocation(story, [name]));
  return { all: [key, other], usual: isUsed(other) && !isUsed(key) ? other : key };
}

type Item = string | number;

interface Spellings {
  all: string[];
  usual: string;
}

function objectOf(text: string): Node {
  const node = parseTree(text, [], { allowTrailingComma: true });
  if (!node) throw new Error('A story has no text.');
  return node;
}

function setValue(text: string, key: string, value: unknown): string {
  const story = objectOf(text);
  if (value !== undefined) return setProperty(text, story, key, value);
  const property = findNodeAtLocation(story, [key])?.parent;
  return property ? removeItem(text, property) : text;
}

/** Edits one item at a time, so that the others keep their lines and their comments. */
function setList(text: string, spellings: Spellings, wanted: readonly Item[]): string {
  for (let last = ''; last !== text;) [last, text] = [text, stepTowards(text, spellings, wanted)];
  return text;
}

function stepTowards(text: string, { all, usual }: Spellings, wanted: readonly Item[]): string {
  const story = objectOf(text);
  const lists = all.flatMap((key) => findNodeAtLocation(story, [key]) ?? []);
  const items = lists.flatMap(({ children = [] }) => children);
  const [has, wants] = [items.map(({ value }) => String(value)), wanted.map(String)];

  if (has.length > wants.length) {
    const spare = items.find((_, index) => !wants.includes(has[index] ?? '') || has.indexOf(has[index] ?? '') < index);
    return spare ? removeItem(text, spare) : text;
  }
  if (has.length < wants.length) {
    const index = Math.min(
      has.length,
      Math.max(
        0,
        wants.findIndex((item) => !has.includes(item)),
      ),
    );
    const beside = items[index - 1] ?? items[0];
    const list =
      beside?.parent ?? lists.find((node) => /\/[/*]/.test(text.slice(node.offset, node.offset + node.length)));
    if (!list) return setValue(text, all.find((key) => findNodeAtLocation(story, [key])) ?? usual, wanted.slice(0, 1));
    return insertItem(text, list, beside && index > 0 ? (list.children ?? []).indexOf(beside) + 1 : 0, wanted[index]);
  }
  const index = has.findIndex((item, at) => item !== wants[at]);
  const item = items[index];
  return item
    ? text.slice(0, item.offset) + JSON.stringify(wanted[index]) + text.slice(item.offset + item.length)
    : text;
}
