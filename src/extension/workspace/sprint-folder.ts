import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import type { RunnerLink } from '../../project/ownership/link';
import type { DoctorReport, FolderState } from '../../protocol/folder-state';
import type { LiveStatus } from '../../protocol/socket';
import type { Board } from '../../sprint/board';
import { toProblem } from '../../sprint/problem';
import { isKnownAgent } from '../../sprint/settings/choices';
import { agentsIn } from '../../sprint/settings/config';
import { BoardReader } from '../../store/board-reader';
import { lanesOf, readConfig } from '../../store/config-file';
import { FilePoll } from '../../store/file-poll';
import { journalFile, PLANNING_FOLDER, RALPH_FOLDER } from '../../store/paths';
import { readPlanning } from '../../store/planning';
import { userLaneAround } from '../../store/reserved-lanes';
import { WATCH_JOURNAL_FILE } from '../../store/watch-journal';
import { WatcherReader } from '../../store/watcher-reader';
import { StoryDrafts } from '../pages/story-drafts';
import { BaseFollower } from './base-follower';
import { GitFollower } from './git-follower';
import { HeadWatcher } from './head-watcher';
import { LastError } from './last-error';

/** Changes within this time are read together. */
const DEBOUNCE_MS = 50;
const IDLE: LiveStatus = { activities: [] };

/** One workspace folder's sprint, kept in sync with its `.ralph/` and its runner, no matter who started the runner. */
export class SprintFolder implements vscode.Disposable {
  state: FolderState = {};
  live = IDLE;
  runner: RunnerLink | undefined;
  readonly drafts: StoryDrafts;
  readonly lastError: LastError;

  private readonly stateChanged = new vscode.EventEmitter<FolderState>();
  private readonly liveChanged = new vscode.EventEmitter<void>();
  /** Fires with the previous state. */
  readonly onDidChange = this.stateChanged.event;
  /** Also fires when the run's transcript has grown. */
  readonly onDidChangeLive = this.liveChanged.event;

  /** The lane's number, if the window is open on a lane. */
  readonly lane: number | undefined;
  /** If the window is open on a lane, this is the lane's workspace, which has the real board. */
  private readonly uri: vscode.Uri;
  private readonly reader: BoardReader;
  private readonly watcherReader: WatcherReader;
  private readonly head: HeadWatcher;
  private readonly git: GitFollower;
  private readonly base: BaseFollower;
  /** The file watcher misses a folder that is created together with its parent, and everything written in it later. */
  private readonly poll = new FilePoll(() => this.refreshSoon());
  private readonly subscriptions: vscode.Disposable;
  private joining: Promise<void> | undefined;
  private debounceTimer: NodeJS.Timeout | undefined;
  private starting: Promise<void> | undefined;
  private checkup: DoctorReport | undefined;
  private settings: Pick<FolderState, 'repos' | 'lanes' | 'remote' | 'trackerKind' | 'isKnown'> = {};
  private isDisposed = false;

  constructor(
    readonly workspaceFolder: vscode.WorkspaceFolder,
    private readonly memory: vscode.Memento,
    storage: vscode.Uri,
  ) {
    const around = userLaneAround(workspaceFolder.uri.fsPath);
    this.lane = around?.lane;
    this.uri = around ? vscode.Uri.file(around.workspace) : workspaceFolder.uri;
    this.reader = new BoardReader(this.path);
    this.watcherReader = new WatcherReader(this.path);
    this.git = new GitFollower(this.path);
    this.base = new BaseFollower(this.path);
    this.lastError = new LastError(this.path, memory, () => this.refreshSoon());
    this.drafts = new StoryDrafts(this.uri, storage, () => {
      this.refreshSoon();
      void this.runner?.ask('wake');
    });
    this.head = new HeadWatcher(this.path, () => this.refreshSoon());
    const pattern = new vscode.RelativePattern(this.uri, `{${RALPH_FOLDER},${RALPH_FOLDER}/**}`);
    const watcher = vscode.workspace.createFileSystemWatcher(pattern);
    const onFile = ({ path }: vscode.Uri) => {
      if (!path.endsWith('.log')) this.refreshSoon();
    };
    this.subscriptions = vscode.Disposable.from(
      watcher,
      watcher.onDidCreate(onFile),
      watcher.onDidChange(onFile),
      watcher.onDidDelete(onFile),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.refreshSoon()),
      // The file watcher does not work in a folder in `files.watcherExclude`, or on some network drives.
      vscode.workspace.onDidSaveTextDocument(({ uri }) => onFile(uri)),
      vscode.window.onDidChangeWindowState(() => this.refreshSoon()),
      this.head,
      this.lastError.signIn,
      this.poll,
      this.stateChanged,
      this.liveChanged,
    );
    void this.refresh();
  }

  get path(): string {
    return this.uri.fsPath;
  }

  get id(): string {
    return this.workspaceFolder.uri.toString();
  }

  get hasSprint(): boolean {
    const { board, problem } = this.state;
    return board !== undefined || (problem !== undefined && problem.kind !== 'not-set-up');
  }

  get isRunning(): boolean {
    return this.runner !== undefined || this.starting !== undefined;
  }

  /** Takes a path relative to the folder. */
  uriOf(file: string): vscode.Uri {
    return vscode.Uri.joinPath(this.uri, file);
  }

  /** Reads the board from the files now. Unlike `state`, it throws if they cannot be read. */
  readBoard(): Board {
    const board = this.reader.read(this.isRunning);
    // Restricted Mode never connects to a runner, so a run that looks crashed may still be running.
    return !vscode.workspace.isTrusted && board.ending?.kind === 'crashed' ? { ...board, ending: undefined } : board;
  }

  async refresh(): Promise<void> {
    await (this.joining ??= this.join().finally(() => (this.joining = undefined)));
    this.drafts.retry();
    this.publish(true);
    void this.followGit();
  }

  /** Shows the loop as running from the moment that it is asked for. */
  async whileStarting(start: () => Promise<void>): Promise<void> {
    this.starting = start();
    this.publish();
    try {
      await this.starting;
    } finally {
      this.starting = undefined;
      await this.refresh();
    }
  }

  /** Resolves once a starting loop accepts requests, or has failed to start. */
  async started(): Promise<void> {
    await this.starting?.catch(() => undefined);
  }

  showCheckup(checkup: DoctorReport | undefined): void {
    this.checkup = checkup;
    this.publish();
  }

  async filterTo(repo: string | undefined): Promise<void> {
    await this.memory.update(`filter:${this.id}`, repo);
    this.publish();
  }

  async dismissLastError(): Promise<void> {
    if (this.state.board) await this.lastError.clear(this.state.board);
    this.publish();
  }

  dispose(): void {
    this.isDisposed = true;
    this.drafts.saveAll();
    clearTimeout(this.debounceTimer);
    this.subscriptions.dispose();
    this.runner?.close();
  }

  private refreshSoon(): void {
    if (this.isDisposed) return;
    this.debounceTimer ??= setTimeout(() => {
      this.debounceTimer = undefined;
      void this.refresh();
    }, DEBOUNCE_MS);
  }

  private async join(): Promise<void> {
    if (this.runner || !vscode.workspace.isTrusted) return;
    const { joinRunner } = await import('../engine');
    const runner = await joinRunner(this.path);
    const live = await runner?.ask('live');
    if (!runner || !live || this.isDisposed) {
      runner?.close();
      return;
    }
    this.runner = runner;
    this.onLiveStatus(live);
    runner.onChange((next) => this.onLiveStatus(next));
    void runner.closed.then(() => {
      this.runner = undefined;
      this.onLiveStatus(IDLE);
    });
  }

  private async followGit(): Promise<void> {
    if (!vscode.workspace.isTrusted) return;
    try {
      if (await this.git.update(this.state.board, this.settings.repos)) this.refreshSoon();
      if (await this.base.update(this.state)) this.refreshSoon();
      if (await this.lastError.update(this.state)) this.refreshSoon();
    } catch {
      // Git errors are reported when a run starts.
    }
  }

  private onLiveStatus(live: LiveStatus): void {
    this.live = live;
    // The runner already batches its events, so they are published without a delay.
    if (this.runner && this.reader.isBehind()) this.publish();
    else this.refreshSoon();
    this.liveChanged.fire();
  }

  /**
   * Updates `state`. Tickets are read only `withPlanning`: a runner's event changes none and must not wait for them.
   */
  private publish(withPlanning = false): void {
    const before = this.state;
    const { board, problem } = this.readFiles();
    const { repos = [] } = this.settings;
    if (board && !this.isDisposed) {
      this.head.watch(repos);
      const files = [journalFile(board.branch), PLANNING_FOLDER, WATCH_JOURNAL_FILE];
      const refFiles = new Set([...this.git.refFiles, ...this.base.refFiles]);
      this.poll.follow([...files.map((file) => this.uriOf(file).fsPath), ...refFiles]);
    }
    const wanted = this.memory.get<string>(`filter:${this.id}`);
    const filter = repos.length > 1 ? repos.find(({ name }) => name === wanted)?.name : undefined;
    const standing = board && this.head.standing(board.branch);
    const planning = withPlanning ? readPlanning(this.path, board) : before.planning;
    const watcher = board && this.watcherReader.read(board);
    const notices = board && {
      movedBases: this.base.moved(board),
      lastError: this.lastError.stateOf(board, this.base.status),
      unsaved: this.drafts.failed(board.branch),
    };
    const { settings, checkup } = this;
    this.state = { board, problem, planning, watcher, ...settings, filter, ...standing, ...notices, checkup };
    if (!isDeepStrictEqual(before, this.state)) this.stateChanged.fire(before);
  }

  private readFiles(): FolderState {
    let board: Board | undefined;
    try {
      board = this.readBoard();
      const config = readConfig(this.path);
      const repos = Object.entries(config.repos ?? {}).map(([name, { path }]) => ({ name, path }));
      const isKnown = {
        builder: isKnownAgent(config.roles.builder ?? config.agent),
        any: agentsIn(config).some(isKnownAgent),
      };
      const { remote, tracker } = config;
      this.settings = { repos, lanes: lanesOf(config), remote, trackerKind: tracker?.kind, isKnown };
      return { board };
    } catch (error) {
      const problem = toProblem(error);
      const isGone = problem.kind === 'not-set-up' && !this.isRunning;
      return { board: board ?? (isGone ? undefined : this.reader.lastGood(this.isRunning)), problem };
    }
  }
}
