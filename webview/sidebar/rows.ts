// The tree as a flat list, in which each row knows its place.
import { t } from '@vscode/l10n';
import { fixButton, publishButton, type CommandButton } from '../../src/protocol/buttons';
import { repoLabel } from '../../src/protocol/repo-label';
import { isOpen as isUnfinished, type Board, type Card } from '../../src/sprint/board';
import { hasTerminal } from '../../src/sprint/journal/reservation';
import type { StoryState } from '../../src/sprint/journal/story-record';
import { byPriority } from '../../src/sprint/scheduling/schedule';
import { plural, shortCommit } from '../../src/sprint/text';
import { describeBlock, describeDelivery, describeUsage, STATE_NAMES, RECHECK_DUE } from '../../src/sprint/wording';
import { evidenceLines } from '../story/evidence';
import { groupOf, GROUPS, passesFilter, type StoryFilter } from '../story/groups';
import { markOf, type StoryMark } from '../story/marks';
import type { StoryContext } from '../story/standing';

interface Place {
  key: string;
  parent?: string;
  level: number;
  position: number;
  siblings: number;
}

interface Content {
  /** The text that type-ahead search matches. */
  text: string;
  /** Undefined for a row that cannot be expanded. */
  isOpen?: boolean;
  /** What Enter does. */
  action?: CommandButton;
  /** The story that Enter, or a click, moves to. */
  leadsTo?: string;
}

type Detail = Content & { kind: 'detail'; mark: StoryMark; label: string };
type Body = (Content & ({ kind: 'group'; count: number } | ({ kind: 'story'; card: Card } & StoryContext))) | Detail;
export type Row = Place & Body;

/** The rows that the user has opened or closed, by key. */
export type Folds = Partial<Record<string, boolean>>;

export const groupKey = (state: StoryState): string => `group:${state}`;
export const storyKey = (id: string): string => `story:${id}`;

/** Stories are grouped as they were in `layout`, and shown as they are in `board`. */
export function rowsOf(board: Board, layout: Board, folds: Folds, storyFilter: StoryFilter): Row[] {
  const cards = new Map(board.cards.map((card) => [card.id, card]));
  const placed = new Map(layout.cards.map((card) => [card.id, groupOf(card, layout)]));
  const sorted = board.cards.filter((card) => passesFilter(card, storyFilter)).sort(byPriority);
  const groups = GROUPS.map((state) => ({
    state,
    members: sorted.filter((card) => (placed.get(card.id) ?? groupOf(card, board)) === state),
  })).filter(({ members }) => members.length > 0);

  const isOver = groups[0]?.state === 'done' || groups[0]?.state === 'skipped';
  return groups.flatMap(({ state, members }, index): Row[] => {
    const key = groupKey(state);
    const isOpen =
      folds[key] ??
      (isOver || (state !== 'done' && state !== 'skipped') || members.some((card) => hasTerminal(card.reservation)));
    const place = { key, level: 1, position: index + 1, siblings: groups.length };
    const group: Row = { ...place, kind: 'group', text: STATE_NAMES[state], count: members.length, isOpen };
    const stories = (isOpen ? members : []).flatMap((card, at) => {
      const under = { key: storyKey(card.id), parent: key, level: 2, position: at + 1, siblings: members.length };
      return storyRows(card, under, cards, folds[under.key] ?? false, storyFilter);
    });
    return [group, ...stories];
  });
}

function storyRows(
  card: Card,
  place: Place,
  cards: ReadonlyMap<string, Card>,
  isOpen: boolean,
  storyFilter: StoryFilter,
): Row[] {
  const action: CommandButton = card.need
    ? fixButton(card, card.need)
    : card.unpublished?.failure
      ? publishButton(card)
      : { title: t`Edit Story`, command: 'editStory', story: card.id };
  const home = repoLabel(storyFilter.repos, card);
  const repo = storyFilter.filter === undefined ? home : undefined;
  const landed = card.blockedBy.filter((id) => cards.get(id)?.unpublished);
  const waits = landed.length > 0 ? describeBlock(card, landed) : undefined;
  const details = isOpen ? detailsOf(card, cards, home) : [];
  return [
    // With the spread first, V8 is many times slower to add the rest, and this runs for every story at each update.
    { kind: 'story', card, repo, waits, text: `${card.id} ${card.title}`, isOpen, action, ...place },
    ...details.map((detail, index) => ({
      ...detail,
      key: `${index}:${place.key}`,
      parent: place.key,
      level: 3,
      position: index + 1,
      siblings: details.length,
    })),
  ];
}

function detailsOf(card: Card, cards: ReadonlyMap<string, Card>, repo: string | undefined): Detail[] {
  const detail = (label: string, icon: string, text: string | undefined, more?: Partial<Detail>): Detail[] =>
    text?.trim() ? [{ kind: 'detail', label, mark: { icon, tone: 'quiet' }, text: text.trim(), ...more }] : [];
  const dependencies = [...new Set([...card.dependsOn, ...card.blockedBy])].flatMap((id) => cards.get(id) ?? []);
  const changes: CommandButton = { title: t`Review Story`, command: 'reviewStory', story: card.id };
  const details = [
    detail(t`Description`, 'note', card.description),
    ...card.acceptanceCriteria.map((criterion) => detail(t`Criterion`, 'circle-small-filled', criterion)),
    detail(t`Story check`, 'beaker', card.check),
    detail(t`Repository`, 'repo', repo),
    detail(t`Agent`, 'hubot', card.builder?.name),
    ...dependencies.map((other) =>
      detail(STATE_NAMES[other.state], '', t`After ${other.id}: ${other.title}`, {
        mark: markOf(other),
        leadsTo: other.id,
      }),
    ),
    ...card.guidance.map((one) =>
      detail(t`Guidance`, 'person', `${one.text} (${describeDelivery(one, !isUnfinished(card))})`),
    ),
    detail(t`Summary`, 'comment', card.landed?.summary),
    ...evidenceLines(card).map((line): Detail => ({ kind: 'detail', ...line })),
    ...card.noted.map((note) => detail(t`Note`, 'info', note)),
    detail(t`Result`, 'git-commit', resultOf(card), {
      action: card.landed?.changed || card.work ? changes : undefined,
    }),
    detail(t`Attempts`, 'history', card.logs && t`Prompts and output…`, {
      action: { title: t`Show Attempts`, command: 'showAttempts', story: card.id },
    }),
  ].flat();
  return details.length > 0 ? details : detail(t`Criteria`, 'info', t`No description or criteria yet.`);
}

function resultOf(card: Card): string {
  const { state, landed, verified, attempts, work } = card;
  const commit =
    landed && (landed.changed ? shortCommit(landed.commit) : t`Already done at ${shortCommit(landed.commit)}`);
  const passed = landed?.flaky ? t`passed the check, but not every time` : t`passed the check`;
  const proof = verified
    ? passed
    : landed
      ? landed.isRecheckDue
        ? RECHECK_DUE
        : t`not checked`
      : t`Marked as done, and not checked`;
  const what = state === 'done' ? [commit, proof] : [work !== undefined && t`Work so far`];
  return [...what, attempts > 0 && plural(attempts, t`attempt`, t`attempts`), ...describeUsage(card)]
    .filter(Boolean)
    .join(' · ');
}
