// One round with a tracker sends the updates that are due, reads its items, and updates stories.json.
import { randomUUID } from 'node:crypto';
import type { Project } from '../../project/project';
import { toBoard, type Card } from '../../sprint/board';
import { abridge, shortCommit } from '../../sprint/text';
import { dueUpdate } from '../../sprint/tracking/tracker-record';
import type { TrackerSource, TrackerUpdate, TrackerWrite } from '../../sprint/tracking/tracker-schemas';
import { nameTracker } from '../../sprint/tracking/tracker-wording';
import { describeNeed } from '../../sprint/wording';
import { readEntries, readSprint, reviseStories, setSprintKey } from '../../store/stories-file';
import { definitionOf } from '../../trackers/catalogue';
import { keyOf, type KnownItems, type Tracker, type TrackerListing, type Write } from '../../trackers/tracker';
import { mirror } from './mirror';

const DETAIL_LENGTH = 4000;

/** The user must fix stories.json, and the loop tells them so. It does not count as an outage of the tracker. */
export class UnreadableStories extends Error {}

export class TrackerSync {
  /** The stories that have an attempt in progress or about to start. */
  readonly active = new Set<string>();

  /** The stories whose attempt has ended since the latest round began. */
  readonly justBuilt = new Set<string>();

  /** `waitForOthers` waits for a shared sprint's other runners, which may have commits that this one has not seen. */
  constructor(
    private readonly project: Pick<Project, 'workspace' | 'journal' | 'secrets'>,
    private readonly source: TrackerSource,
    private readonly tracker: Tracker,
    private readonly waitForOthers?: () => Promise<void>,
  ) {}

  /** Whether any of these stories has an update to send. */
  isDue(cards: readonly Card[] = this.cards(), isStarting = false): boolean {
    const { tracker } = this.project.journal.read();
    return cards.some((card) => dueUpdate(this.source, card, tracker, isStarting));
  }

  /** Returns the tracker's remarks. */
  async round(isMoreToCome?: KnownItems['isMoreToCome']): Promise<string[]> {
    const { journal } = this.project;
    const built = new Set(this.justBuilt);
    this.justBuilt.clear();
    const isOurs = ({ stories }: Write) =>
      stories.some((id) => [built, this.justBuilt, this.active].some((ids) => ids.has(id)));
    let { waitForOthers } = this;
    for (const tried = new Set<string>(); ;) {
      await this.sendUpdates();
      const listing = await this.tracker.list({ ...this.known(), isMoreToCome });
      this.applyListing(listing);
      const { begun, written } = journal.read().tracker;
      const writes = (listing.writes ?? []).filter(({ key }) => !written.has(key));
      // A crash left these writes unconfirmed, and the tracker no longer asks for them.
      for (const { key, told } of [...begun.values()]) {
        if (told ?? writes.some((write) => write.key === key)) continue;
        journal.append({ type: 'write-ended', key, ...(!listing.inEffect?.includes(key) && { isDropped: true }) });
      }

      const untried = writes.filter(({ key }) => !tried.has(key));
      if (untried.length === 0) return listing.remarks ?? [];
      const due = waitForOthers ? untried.filter(isOurs) : untried;
      if (due.length === 0) {
        await waitForOthers?.();
        waitForOthers = undefined;
      }
      for (const write of due) {
        tried.add(write.key);
        await this.journalled({ key: write.key, text: write.text }, () => write.send());
      }
    }
  }

  /** Sends every update that is due, starting with any that a crash or an error left unconfirmed. */
  async sendUpdates(): Promise<void> {
    for (let write; (write = this.nextWrite());) {
      const { key, told } = write;
      const known = this.known();
      const card = known.cards.find(({ id }) => id === told?.story);
      await this.journalled(write, async () => {
        if (card && told) await this.tracker.tell({ ...known, card, update: told.news, key });
        return card !== undefined;
      });
    }
  }

  applyListing({ items, goal }: TrackerListing): void {
    const { workspace, journal } = this.project;
    const [cards, sprintState] = [this.cards(), journal.read()];
    const hasUpdateDue = (card: Card) => dueUpdate(this.source, card, sprintState.tracker) !== undefined;
    const isActive = (id: string) => this.active.has(id);
    const edit = mirror(items, { entries: readEntries(workspace), cards, sprintState, hasUpdateDue, isActive });
    // The file is written first. Otherwise, after a crash between the two, a reopened story would be sent as landed.
    reviseStories(workspace, edit);
    for (const story of edit.overruled) journal.append({ type: 'overruled', story });
    if (goal !== undefined && goal !== readSprint(workspace).description) setSprintKey(workspace, 'description', goal);
  }

  private async journalled(write: TrackerWrite, send: () => Promise<boolean>): Promise<void> {
    const { journal } = this.project;
    if (!journal.read().tracker.begun.has(write.key)) journal.append({ type: 'write-begun', write });
    journal.append({ type: 'write-ended', key: write.key, ...(!(await send()) && { isDropped: true }) });
  }

  private nextWrite(): TrackerWrite | undefined {
    const record = this.project.journal.read().tracker;
    const unconfirmed = [...record.begun.values()].find(({ told }) => told);
    if (unconfirmed) return unconfirmed;
    for (const card of this.cards()) {
      const isStarting = this.active.has(card.id) && card.state === 'ready';
      const kind = dueUpdate(this.source, card, record, isStarting);
      if (!kind) continue;
      const update = this.updateOf(kind, card, record.lastUpdates.get(card.id));
      const key = update.kind === 'landed' ? keyOf(card.mirrors ?? '', card.id, update.commit) : randomUUID();
      const news =
        update.kind === 'landed' ? `${card.id} landed as ${shortCommit(update.commit)}.` : `${card.id} is ${kind}.`;
      const text = definitionOf(this.source).logPrefix?.(this.source) ?? `Told ${nameTracker(this.source)}`;
      return { key, text: `${text}: ${news}`, told: { story: card.id, news: update } };
    }
    return undefined;
  }

  private updateOf(kind: TrackerUpdate['kind'], card: Card, last: TrackerUpdate | undefined): TrackerUpdate {
    const { landed, need, failure } = card;
    const safe = (text = '') => abridge(this.project.secrets.mask(text), DETAIL_LENGTH);
    if (landed)
      return {
        kind: 'landed',
        commit: landed.landedAs ?? landed.commit,
        verified: landed.verified,
        summary: safe(landed.summary),
      };
    if (kind === 'undone' && last?.kind === 'landed') return { kind, commit: last.commit };
    if (kind !== 'stuck' || !need) return { kind: kind === 'started' ? kind : 'released' };
    const detail = need.reason === 'attempts' && failure ? `${failure.headline}\n${failure.output}` : need.detail;
    return { kind, headline: describeNeed(need, card), detail: safe(detail) };
  }

  private known(): KnownItems {
    const { journal } = this.project;
    const cards = this.cards().filter(({ mirrors }) => mirrors !== undefined);
    const { written, started } = journal.read().tracker;
    return { branch: journal.branch, cards, written, started };
  }

  private cards(): Card[] {
    const { workspace, journal } = this.project;
    const sprintState = journal.read();
    try {
      const sprint = readSprint(workspace);
      if (sprint.branch === journal.branch) return toBoard(sprint, sprintState, true).cards;
    } catch (cause) {
      throw new UnreadableStories('The stories cannot be read.', { cause });
    }
    throw new UnreadableStories('The stories belong to another sprint.');
  }
}
