// Syncs one repository's stories with the remote. The caller must hold the repository's `branchLock`.
import { isDeepStrictEqual } from 'node:util';
import { t } from '@vscode/l10n';
import { lacksWorkflowRight, namedRemote, type RemoteAccess } from '../../git/remote';
import { SharedRefs, type RefNote, type RefUpdate, type RemoteRefs } from '../../git/shared-refs';
import { followBranches } from '../../project/board/follow-branches';
import { keepUnderRef } from '../../project/lanes/saved-work';
import type { Project } from '../../project/project';
import { branchLabel, type Repo } from '../../project/repos/repos';
import { recordOf } from '../../sprint/journal/sprint-state';
import { emptyRecord } from '../../sprint/journal/story-record';
import { UserError } from '../../sprint/problem';
import { repoFor } from '../../sprint/settings/repos';
import type { Holder, SharedStory } from '../../sprint/sharing/shared-schemas';
import { isDone, isSameState, toShared } from '../../sprint/sharing/shared-story';
import { aboutRepo } from '../../sprint/wording';
import type { Journal } from '../../store/journal';
import { safeName } from '../../store/paths';
import { readSprint, setStoryFlag } from '../../store/stories-file';
import { fastForwardToRemote, startFromRemote } from './branches';
import { commitsOf, parseSharedEntry, serializeSharedEntry, type SharedEntry } from './entry';

/** When two pushes collide, the remote may reject one before a fetch shows the other, so a push is tried this often. */
const MAX_PUSHES = 4;
/**
 * A server may serve fetches while pushes fail. These messages come from curl, ssh or the server, and are not
 * translated.
 */
const OUTAGE =
  /\b(HTTP|error:) (5\d\d|429)\b|internal server error|timed out|connection (reset|refused|closed)|could not resolve/i;
const UNTOUCHED = toShared(emptyRecord());

/** A network failure, which says nothing about the state of the sprint. */
export class RemoteUnreachableError extends UserError {}

export interface MirrorCallbacks {
  /** This workspace's id, which distinguishes our claims from those of others. */
  id: string;
  isClaimedByUs: (story: string) => boolean;
  hasExpired: (note: RefNote, holder: Holder) => boolean;
  /** Removes from the branch what an agent has committed there. */
  cleanBranch?: (repo: Repo) => Promise<unknown>;
}

export class Mirror {
  private fetched: RemoteRefs = { notes: new Map() };
  /** The tip of the local branch at the last pull. */
  private ours: string | undefined;
  private readonly entries = new WeakMap<RefNote, SharedEntry>();

  private constructor(
    private readonly project: Project,
    readonly repo: Repo,
    readonly refs: SharedRefs,
    private readonly callbacks: MirrorCallbacks,
  ) {}

  static async open(project: Project, repo: Repo, name: string, callbacks: MirrorCallbacks): Promise<Mirror> {
    const { repository, branch } = repo;
    const remote = await namedRemote(repository, name);
    if (remote)
      return new Mirror(
        project,
        repo,
        new SharedRefs(repository, remote, branch.name, safeName(branch.name)),
        callbacks,
      );
    throw new UserError({
      kind: 'no-remote',
      cause: aboutRepo(t`git has no remote "${name}".`, repo.name),
      remedy: t`Add it with "git remote add", or use another remote.`,
    });
  }

  get tip(): string | undefined {
    return this.fetched.tip;
  }

  /** The local tip, if the remote lacks it. */
  get unpushedTip(): string | undefined {
    return this.ours === this.tip ? undefined : this.ours;
  }

  /** Call it at the start of a run, before the branch is created or moved. */
  async join(access: RemoteAccess): Promise<void> {
    await this.fetch(access);
    if (this.tip !== undefined) await startFromRemote(this.project, this.repo, this.tip);
  }

  /** Updates the branch from the remote, and then journals what other runners have written about each story. */
  async pull(access: RemoteAccess, isRetry = false): Promise<void> {
    const { repo, refs } = this;
    await this.fetch(access);
    await this.callbacks.cleanBranch?.(repo);
    const { tip } = this;
    if (tip === undefined) forgetHolders(this.project.journal, (story) => this.isInRepo(story));
    if (tip === undefined) this.ours = (await repo.branch.tip())?.commit;
    else
      this.ours = tip === this.ours && repo.branch.isPlainlyAt(tip) ? tip : await fastForwardToRemote(repo, refs, tip);
    // If the remote has no branch, its story refs are left over from an earlier sprint of the same name.
    const notes = tip === undefined ? [] : [...this.fetched.notes.values()];
    const changed = notes
      .map((note) => this.read(note))
      .filter(({ story, state }) => !isSameState(state, this.lastSynced(story)));
    const claimed = changed.flatMap(({ state }) => state.landed?.commit ?? []);
    const held = await repo.branch.holding(claimed);
    const lost = new Set(claimed.filter((commit) => !held.has(commit)));
    // A fetch may see a story's ref move, and not yet the branch.
    if (lost.size > 0 && !isRetry) return this.pull(access, true);
    for (const note of notes) await this.importEntry(note);
    if (lost.size > 0) await followBranches(this.project);
  }

  entryOf(story: string): SharedEntry | undefined {
    const note = this.fetched.notes.get(safeName(story));
    return note && this.read(note);
  }

  /** Whether the story's local state equals the remote's. */
  isInSync(story: string): boolean {
    return isSameState(toShared(recordOf(this.project.journal.read(), story)), this.entryOf(story)?.state ?? UNTOUCHED);
  }

  /** Whether the remote's branch has something that this commit lacks. */
  async isAheadOf(commit: string): Promise<boolean> {
    const { tip } = this;
    return tip !== undefined && (await this.repo.repository.mergeBase(tip, commit)) !== tip;
  }

  /** Creates or fast-forwards the remote's branch. Returns false if another runner came first. */
  pushBranch(tip: string, access: RemoteAccess): Promise<boolean> {
    const stale =
      this.tip === undefined ? [...this.fetched.notes].map(([name, { commit }]) => ({ name, from: commit })) : [];
    return this.send({ tip, notes: stale }, access);
  }

  /**
   * Pushes the entries, and the branch if `tip` is given. If another runner has moved any of those refs since the last
   * fetch, it pushes nothing and returns false.
   */
  async push(entries: readonly SharedEntry[], access: RemoteAccess, tip?: string): Promise<boolean> {
    const { journal } = this.project;
    const written = new Map<string, RefNote>();
    for (const entry of entries)
      written.set(safeName(entry.story), await this.refs.write(serializeSharedEntry(entry), commitsOf(entry.state)));
    const notes = [...written].map(([name, { commit }]) => ({
      name,
      from: this.fetched.notes.get(name)?.commit,
      to: commit,
    }));
    if (!(await this.send({ tip, notes }, access))) return false;
    this.fetched = { ...this.fetched, notes: new Map([...this.fetched.notes, ...written]) };
    for (const { story, state } of entries)
      if (!isSameState(state, this.lastSynced(story))) journal.append({ type: 'shared', story, state });
    return true;
  }

  /** git's output does not say whether a failed push lost a race, or even took effect. A new fetch shows that. */
  private async send(update: RefUpdate, access: RemoteAccess): Promise<boolean> {
    for (let count = 1; ; count++) {
      const gitError = await this.refs.push(update, access);
      if (gitError === undefined) {
        this.fetched = { ...this.fetched, tip: update.tip ?? this.tip };
        return true;
      }
      await this.fetch(access);
      const at = (name: string) => this.fetched.notes.get(name)?.commit;
      const written = update.notes.filter(({ to }) => to !== undefined);
      if (written.length > 0 && written.every(({ name, to }) => at(name) === to)) return true;
      if (update.notes.some(({ name, from }) => at(name) !== from)) return false;
      if (update.tip !== undefined && (await this.isAheadOf(update.tip))) return false;
      if (count < MAX_PUSHES) continue;
      if (OUTAGE.test(gitError)) throw this.unreachable(gitError);
      throw new UserError({
        kind: 'server-refused',
        cause: t`${this.refs.remote.name} rejected a push for ${branchLabel(this.repo)}.`,
        remedy: lacksWorkflowRight(gitError)
          ? t`A story changes a workflow, so use a token that is allowed to push workflows, and run again. On GitHub Actions, save the token as the secret RALPH_PUSH_TOKEN.`
          : t`Make sure that you have permission to push to that branch and to refs/ralph-shared/, and run again. The work is kept.`,
        output: gitError,
      });
    }
  }

  private async fetch(access: RemoteAccess): Promise<void> {
    const fetched = await this.refs.fetch(access);
    if (typeof fetched === 'string') throw this.unreachable(fetched);
    this.fetched = fetched;
  }

  private unreachable(output: string): RemoteUnreachableError {
    const cause = aboutRepo(t`${this.refs.remote.name} cannot be reached.`, this.repo.name);
    return new RemoteUnreachableError({
      kind: 'unreachable',
      cause,
      remedy: t`Make sure that "git fetch" works here without asking for a password.`,
      output,
    });
  }

  private async importEntry(note: RefNote): Promise<void> {
    const { project, repo, callbacks } = this;
    const { workspace, journal } = project;
    const { story, state, holder } = this.read(note);
    if (callbacks.isClaimedByUs(story)) return;
    const isOurs = holder?.id === callbacks.id;
    const record = recordOf(journal.read(), story);
    if (!isOurs && !isSameState(state, this.lastSynced(story))) {
      for (const commit of state.landed ? [] : commitsOf(state)) await keepUnderRef({ journal, repo }, story, commit);
      // A run sets `passes` for a landed story, as it does for its own landings.
      const passes = isDone(state);
      const hasChanged = !state.landed && passes !== (record.isUndone ?? isDone(toShared(record)));
      if (hasChanged && readSprint(workspace).stories.some(({ id }) => id === story))
        setStoryFlag(workspace, story, 'passes', passes);
      journal.append({ type: 'shared', story, state, writtenAt: note.writtenAt });
    }
    const other = holder && !isOurs && !callbacks.hasExpired(note, holder) ? holder : undefined;
    if (!isDeepStrictEqual(other, record.holder)) journal.append({ type: 'held-elsewhere', story, holder: other });
  }

  private isInRepo(story: string): boolean {
    const { workspace, repos } = this.project;
    return readSprint(workspace).stories.some((one) => one.id === story && repoFor(repos, one) === this.repo);
  }

  private lastSynced(story: string): SharedStory {
    return recordOf(this.project.journal.read(), story).shared ?? UNTOUCHED;
  }

  private read(note: RefNote): SharedEntry {
    const entry = this.entries.get(note) ?? parseSharedEntry(note, this.refs.remote.name);
    this.entries.set(note, entry);
    return entry;
  }
}

/**
 * Clears other runners' claims when no more updates will come. Otherwise their stories would show as running forever.
 */
export function forgetHolders(journal: Journal, matches: (story: string) => boolean = () => true): void {
  for (const [story, { holder }] of [...journal.read().stories])
    if (holder && matches(story)) journal.append({ type: 'held-elsewhere', story });
}
