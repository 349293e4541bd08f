// The Watcher as a `RunPlugin`. Every run has it, because the user may start the Watcher at any time.
import { setTimeout as sleep } from 'node:timers/promises';
import { requireBrowserSetup, tryStartup } from '../../agent-run/browser/setup';
import type { WatchRequest } from '../../protocol/socket';
import type { RunControls } from '../../runner/controls';
import { currentTip } from '../../runner/landing/tip';
import { isHeldByTip } from '../../runner/landing/tip-check';
import type { BudgetCheck, RunPlugin } from '../../runner/plugin';
import type { Run } from '../../runner/run';
import type { Card } from '../../sprint/board';
import { toProblem, UserError } from '../../sprint/problem';
import { retryTime, type BusyAgent } from '../../sprint/scheduling/run-limits';
import { repoFor } from '../../sprint/settings/repos';
import { findingsIn } from '../../sprint/watcher/watch';
import { GLYPHS, WATCHER } from '../../sprint/wording';
import { readConfig } from '../../store/config-file';
import { WatchJournal } from '../../store/watch-journal';
import type { Credential } from '../../trackers/credential';
import { syncStoryStates } from './finding-filer';
import { filerFor } from './places';
import { requireWatchable } from './preflight';
import { logWatcher, type WatcherSession } from './session';
import { WatcherSteps } from './steps';

/** How often to check for a commit by the user, or for the end of a wait. */
const POLL_MS = 2000;

interface ActiveSession {
  request: WatchRequest;
  aborter: AbortController;
  /** Undefined while the session is starting. */
  ready?: { session: WatcherSession; steps: WatcherSteps };
}

export class Watcher implements RunPlugin {
  busyAgent: BusyAgent | undefined;
  private readonly journal: WatchJournal;
  private readonly closing = new AbortController();
  private active: ActiveSession | undefined;
  private checkBudget: BudgetCheck = () => undefined;
  private working: Promise<void> | undefined;
  private filing: Promise<void> | undefined;
  private polling: Promise<void> | undefined;
  private filingFault = { times: 0, until: 0 };

  constructor(
    private readonly run: Run,
    private readonly controls: RunControls,
    private readonly credential?: Credential,
  ) {
    this.journal = new WatchJournal(run.workspace);
  }

  onTick(checkBudget: BudgetCheck): void {
    this.checkBudget = checkBudget;
    try {
      this.tick();
    } catch (error) {
      // While the Watcher is off, its unreadable journal must not block the builders.
      if (this.active ?? this.controls.watcher) this.stopWithError(error);
    }
  }

  /** If the check fails on the tip, no finding could be built, so the run is allowed to end and report that. */
  expectsWork(cards: readonly Card[]): boolean {
    const isHeld = (card: Card) => {
      const repo = repoFor(this.run.repos, card);
      return card.state === 'ready' && repo !== undefined && isHeldByTip(this.run, repo, card);
    };
    return this.controls.watcher !== undefined && !cards.some(isHeld);
  }

  mayFile(): boolean {
    if ((this.active?.ready?.session ?? this.run).config.watcher.fileTo === 'sprint') return false;
    try {
      return this.controls.watcher !== undefined || findingsIn(this.journal.read(), 'inbox', 'due').length > 0;
    } catch {
      // Nothing is filed from a journal that cannot be read.
      return false;
    }
  }

  isBusy(): boolean {
    return (this.working ?? this.filing) !== undefined;
  }

  async close(): Promise<void> {
    this.closing.abort();
    this.active?.aborter.abort();
    await Promise.all([this.working, this.filing, this.polling]);
    if (this.active) this.journal.append({ type: 'stopped' });
  }

  private tick(): void {
    const { run, journal, controls } = this;
    this.endIfUnwanted();
    // A runner that was killed could not record that the Watcher stopped.
    if (!this.active && journal.read().isOn) journal.append({ type: 'stopped' });
    syncStoryStates(journal, run.board);
    if (!this.filing && Date.now() >= this.filingFault.until && findingsIn(journal.read(), 'due').length > 0)
      this.filing = this.file().finally(() => this.ended('filing'));
    if (this.working || controls.winding) return;

    const { active } = this;
    if (!active) {
      if (controls.watcher) this.begin(this.startSession(controls.watcher));
    } else if (active.ready && !this.filing) {
      const step = active.ready.steps.next();
      if (step && active.ready.session.pickAgent()) this.begin(active.ready.steps.take(step));
    }
  }

  private endIfUnwanted(): void {
    if (this.active && this.active.request !== this.controls.watcher) this.active.aborter.abort();
    if (this.active?.aborter.signal.aborted && !this.working) this.endSession();
  }

  private begin(work: Promise<void>): void {
    this.working = work
      .catch((error: unknown) => {
        if (error !== this.active?.aborter.signal.reason) this.stopWithError(error);
      })
      .finally(() => this.ended('working'));
  }

  private ended(task: 'working' | 'filing'): void {
    this[task] = undefined;
    if (task === 'working') this.busyAgent = undefined;
    this.controls.wake();
  }

  private async startSession(request: WatchRequest): Promise<void> {
    const { run, journal } = this;
    const active: ActiveSession = (this.active = { request, aborter: new AbortController() });
    const { signal } = active.aborter;
    if (request.afresh && journal.read().tip !== undefined) journal.append({ type: 'cycle-begun' });
    journal.append({ type: 'started' });
    run.runLog.showsStoryIds = true;
    const { config, agentPool } = await requireWatchable(run.workspace, readConfig(run.workspace), request);
    await tryStartup(run, requireBrowserSetup(run.workspace, config), signal);
    signal.throwIfAborted();
    const { name, lacks } = agentPool.defaultAgent;
    logWatcher(
      run,
      `Watching with ${name}${lacks.mcp === undefined ? '' : `. ${lacks.mcp} It needs a browser of its own.`}`,
    );

    const filer = await filerFor(run, journal, config.watcher, this.credential);
    const pickAgent = () => {
      const [agent, allowed] = [agentPool.pickDefault(run.journal.read()), this.checkBudget()];
      if (!agent || !allowed || this.controls.winding) return undefined;
      this.busyAgent = { story: WATCHER, ...allowed };
      return { agent, ...allowed };
    };
    const session = {
      run,
      config,
      journal,
      filer,
      logins: request.logins,
      signal,
      pickAgent,
    };
    active.ready = { session, steps: new WatcherSteps(session) };
    this.polling ??= this.poll();
  }

  private endSession(trouble?: string): void {
    this.active = undefined;
    logWatcher(this.run, trouble === undefined ? 'Stopped' : `${GLYPHS['needs-you']} Stopped. ${trouble}`);
    this.journal.append({ type: 'stopped', trouble });
  }

  /** Stops the Watcher. The builders continue after a `UserError`, and any other error fails the run. */
  private stopWithError(error: unknown): void {
    this.active?.aborter.abort();
    this.controls.watcher = undefined;
    try {
      if (!(error instanceof UserError)) throw error;
      this.endSession(this.run.secrets.mask(error.message));
    } catch (fault) {
      if (!(fault instanceof UserError)) this.controls.fail(fault);
    }
  }

  /** Files the due findings. Every run does this, even with the Watcher off. */
  private async file(): Promise<void> {
    const { run, journal } = this;
    const signal = AbortSignal.any([this.closing.signal, this.controls.signal]);
    try {
      const filer = await filerFor(run, journal, readConfig(run.workspace).watcher, this.credential);
      await filer.fileDue(run.journal.branch, signal, ({ id }, story) =>
        logWatcher(run, story === id ? `${id} is filed` : `${id} is filed as ${story}`),
      );
      this.filingFault.times = 0;
      for (const plugin of run.plugins) plugin.onFiled?.();
    } catch (error) {
      const { times } = this.filingFault;
      this.filingFault = { times: times + 1, until: retryTime(Date.now(), times) };
      if (!signal.aborted && times === 0)
        logWatcher(
          run,
          `${GLYPHS['needs-you']} A finding could not be filed, and will be filed later. ${toProblem(error).cause}`,
        );
    }
  }

  private async poll(): Promise<void> {
    const { run, controls } = this;
    const { signal } = this.closing;
    try {
      for (;;) {
        await sleep(POLL_MS, undefined, { signal });
        // The loop does not call `onTick` while it waits for a file to be fixed.
        this.endIfUnwanted();
        if (!this.active || this.working) continue;
        for (const repo of run.repos) await currentTip(run, repo);
        controls.wake();
      }
    } catch (error) {
      if (!signal.aborted) controls.fail(error);
    }
  }
}
