// Works out the edit that makes stories.json match a tracker's list. The user's own stories and fields stay.
import { isDeepStrictEqual } from 'node:util';
import { t } from '@vscode/l10n';
import { isOpen, type Card } from '../../sprint/board';
import { graphFaults } from '../../sprint/graph/graph';
import { recordOf, type SprintState } from '../../sprint/journal/sprint-state';
import { withoutClosing } from '../../sprint/markdown';
import { UserError } from '../../sprint/problem';
import { toStory, type StoryEntry } from '../../sprint/stories/stories';
import { oneLine, shorten } from '../../sprint/text';
import type { StoriesEdit } from '../../store/stories-file';
import type { TrackerItem } from '../../trackers/tracker';

const TITLE_LENGTH = 200;
const MIRRORED = ['id', 'title', 'description', 'acceptanceCriteria', 'priority', 'dependsOn', 'waitsFor', 'mirrors'];

export interface MirrorEdit extends StoriesEdit {
  /** The stories whose state someone has changed in the tracker. */
  overruled: string[];
}

export interface MirroredState {
  entries: readonly StoryEntry[];
  cards: readonly Card[];
  sprintState: SprintState;
  /** Whether the story has an unsent update, in which case the tracker's state for it is out of date. */
  hasUpdateDue: (card: Card) => boolean;
  isActive: (id: string) => boolean;
}

export function mirror(items: readonly TrackerItem[], state: MirroredState): MirrorEdit {
  const { entries, cards, sprintState, hasUpdateDue, isActive } = state;
  const listed = new Map(items.map((item) => [item.id, item]));
  const known = new Set(cards.map(({ id }) => id));
  const needed = new Set(
    cards.flatMap((card) => (card.mirrors !== undefined && listed.has(card.id) ? [] : card.dependsOn)),
  );
  const [wanted, overruled] = [new Map<string, StoryEntry>(), new Array<string>()];

  for (const [index, entry] of entries.entries()) {
    const card = cards[index];
    if (!card) continue;
    const item = listed.get(card.id);
    if (card.mirrors === undefined) {
      if (item) throw takenId(item);
      wanted.set(card.id, entry);
      continue;
    }
    const record = recordOf(sprintState, card.id);
    const lastUpdate = sprintState.tracker.lastUpdates.get(card.id);
    // Work must be judged against the text that it was built from.
    const keepsText = hasUpdateDue(card) || isActive(card.id) || record.report !== undefined;
    const next = { ...entry, ...(item && { ...listingFields(item), ...(!keepsText && textFields(item)) }) };

    if (!hasUpdateDue(card)) {
      const isDoneHere = card.landed !== undefined || (entry.passes === true && !record.isUndone);
      next.inTracker = isDoneHere ? undefined : !item ? 'gone' : item.isDone ? 'done' : undefined;
      const isReopened = item?.isDone === false && lastUpdate?.kind === 'landed' && record.landed?.ticked !== false;
      if (isReopened) next.passes = false;
      if (lastUpdate && (isReopened || next.inTracker)) overruled.push(card.id);
    }
    const isUnedited = Object.keys(entry).every((key) => MIRRORED.includes(key) || key === 'inTracker');
    const isStillNeeded = !isUnedited || sprintState.stories.has(card.id) || needed.has(card.id) || isActive(card.id);
    if (next.inTracker !== 'gone' || isStillNeeded) wanted.set(card.id, next);
  }
  for (const item of listed.values())
    if (!known.has(item.id) && !item.isDone)
      wanted.set(item.id, { id: item.id, ...textFields(item), ...listingFields(item) });
  setDependencies(wanted, listed);

  const changes = new Map<string, Partial<StoryEntry> | undefined>();
  for (const entry of entries) {
    const next = wanted.get(String(entry.id));
    const changed = Object.entries(next ?? {}).filter(([key, value]) => !isDeepStrictEqual(entry[key], value));
    if (!next || changed.length > 0) changes.set(String(entry.id), next && Object.fromEntries(changed));
  }
  return { changes, added: [...wanted].flatMap(([id, entry]) => (known.has(id) ? [] : entry)), overruled };
}

/** Whether the story is still open here, but done or gone in the tracker. */
export function isClosedInTracker(card: Card | undefined): boolean {
  return card?.inTracker !== undefined && isOpen(card);
}

function textFields({ id, title, description, criteria }: TrackerItem) {
  // The title becomes a commit's subject.
  const subject = withoutClosing(shorten(oneLine(title), TITLE_LENGTH)) || id;
  return { title: subject, description: description || undefined, acceptanceCriteria: unlessEmpty(criteria) };
}

function listingFields({ priority, link: mirrors }: TrackerItem) {
  return { priority, mirrors };
}

/** A dependency that is not a story, or that would make a cycle, goes under `waitsFor` and not `dependsOn`. */
function setDependencies(wanted: Map<string, StoryEntry>, listed: ReadonlyMap<string, TrackerItem>): void {
  const stories = [...wanted].map(([id, entry]) => {
    const needs = listed.get(id)?.dependsOn.filter((other) => wanted.has(other) || !listed.get(other)?.isDone);
    return { ...toStory(entry), ...(needs && { dependsOn: [...new Set(needs)] }) };
  });
  const outside = new Map<string, string[]>();
  for (let isValid = false; !isValid;) {
    isValid = true;
    for (const fault of [...graphFaults(stories)]) {
      const edge = 'edges' in fault && fault.edges.findLast(({ index }) => listed.has(stories[index]?.id ?? ''));
      const story = edge && stories[edge.index];
      if (!story) continue;
      isValid = false;
      story.dependsOn = story.dependsOn.filter((other) => other !== edge.dependency);
      outside.set(story.id, [...new Set([...(outside.get(story.id) ?? []), edge.dependency])]);
    }
  }
  for (const { id, dependsOn } of stories) {
    const entry = listed.has(id) && wanted.get(id);
    if (entry) Object.assign(entry, { dependsOn: unlessEmpty(dependsOn), waitsFor: outside.get(id) });
  }
}

function unlessEmpty(list: string[]): string[] | undefined {
  return list.length > 0 ? list : undefined;
}

function takenId({ id }: TrackerItem): UserError {
  return new UserError({
    kind: 'already-exists',
    cause: t`One of your stories has the id ${id}, which the tracker also uses.`,
    remedy: t`Change the id of your story.`,
  });
}
