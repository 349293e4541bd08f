import { t } from '@vscode/l10n';
import type { PromptContext } from '../../prompts/planning-prompts';
import type { Run } from '../../runner/run';
import { isOpen } from '../../sprint/board';
import { toProblem, UserError } from '../../sprint/problem';
import { retryTime } from '../../sprint/scheduling/run-limits';
import { listed } from '../../sprint/text';
import type { WatcherStep, WatcherWait } from '../../sprint/watcher/events';
import { nextStep } from '../../sprint/watcher/next-step';
import { describeStep } from '../../sprint/watcher/view';
import { GLYPHS } from '../../sprint/wording';
import { WATCHER_FOLDER } from '../../store/paths';
import { runWatcherIteration } from './iteration';
import { logWatcher, type WatcherSession } from './session';
import { learningsKey, taskFor } from './tasks';

const MAX_TRIES = 3;
/** The Watcher stops after this many steps in a row produce no usable report. */
const MAX_LOST_STEPS = 2;

/** Takes a session's steps, one at a time, and keeps count of those that go wrong. */
export class WatcherSteps {
  private missed: { step: string; tries: number; rejected: PromptContext['rejected'] } | undefined;
  private lostSteps = 0;
  /** A failure that costs no tokens is retried after a growing delay, or as soon as something lands. */
  private stall: { tip: string; times: number; until: number } | undefined;

  constructor(private readonly session: WatcherSession) {}

  /** The step to take now, if there is one. */
  next(): WatcherStep | undefined {
    const { session, stall } = this;
    const { run, config, journal } = session;
    const tip = tipOf(run);
    if (stall?.tip === tip && Date.now() < stall.until) return undefined;
    const outlook = { tip, stories: run.board.cards.filter(isOpen).length, learnings: () => learningsKey(session) };
    const next = nextStep(journal.read(), config.watcher, outlook);
    if (next === 'new-cycle') {
      logWatcher(run, `Cycle ${journal.append({ type: 'cycle-begun', tip }).cycle} begins`);
      return this.next();
    }
    if ('kind' in next) return next;
    this.rest(next);
    return undefined;
  }

  /** Runs one step. Throws a `UserError` when the Watcher should stop. */
  async take(step: WatcherStep): Promise<void> {
    const { session } = this;
    const tip = tipOf(session.run);
    const missed = this.missed?.step === JSON.stringify(step) ? this.missed : undefined;
    const task = await taskFor(session, step).catch((error: unknown) => {
      session.signal.throwIfAborted();
      this.stallAt(tip, { text: toProblem(error).cause });
    });
    if (!task) return;
    const number = (missed?.tries ?? 0) + 1;
    const outcome = await runWatcherIteration(session, { step, task, number, rejected: missed?.rejected });
    if (outcome.kind === 'postponed') return;
    if (outcome.kind === 'stalled') {
      this.stallAt(tip, outcome.wait);
      return;
    }
    this.stall = this.missed = undefined;
    if (outcome.kind === 'reported') {
      this.lostSteps = 0;
      logWatcher(session.run, task.settle(outcome.report, { tip, logs: outcome.logs }));
      return;
    }
    const reason = listed(outcome.rejected.faults, 3);
    logWatcher(session.run, `${GLYPHS.failed} The report cannot be used. ${reason}`);
    if (number < MAX_TRIES) this.missed = { step: JSON.stringify(step), tries: number, rejected: outcome.rejected };
    else this.giveUp(step, tip, reason);
  }

  private giveUp(step: WatcherStep, tip: string, reason: string): void {
    this.session.journal.append({ type: 'gave-up', step, tip, reason });
    if (++this.lostSteps < MAX_LOST_STEPS && step.kind !== 'discover') return;
    throw new UserError({
      kind: 'no-report',
      cause: t`The step "${describeStep(step)}" did not produce a usable report in ${MAX_TRIES} tries. ${reason}`,
      remedy: t`Look in ${WATCHER_FOLDER}/logs, or set "roles.watcher" to a stronger agent.`,
    });
  }

  private stallAt(tip: string, trouble: Omit<WatcherWait, 'reason'>): void {
    const times = this.stall?.times ?? 0;
    this.stall = { tip, times: times + 1, until: retryTime(Date.now(), times) };
    this.rest({ ...trouble, reason: 'trouble' });
  }

  private rest(rest: WatcherWait): void {
    const { run, journal } = this.session;
    const { latest } = journal.read();
    if (latest && 'reason' in latest && latest.text === rest.text) return;
    journal.append({ type: 'rested', rest });
    const log = rest.log === undefined ? '' : ` See ${rest.log}`;
    logWatcher(run, `${rest.reason === 'trouble' ? GLYPHS['needs-you'] : GLYPHS.blocked} Waiting. ${rest.text}${log}`);
  }
}

/** Identifies the tips by their trees, so that a new sprint on the same code does not count as a change. */
function tipOf({ repos }: Run): string {
  return repos.map(({ tip }) => tip.tree).join(' ');
}
