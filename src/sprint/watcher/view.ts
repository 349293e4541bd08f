// The Watcher as every screen shows it.
import { t } from '@vscode/l10n';
import type { Board } from '../board';
import { epicsOf } from './epics';
import type { FindingState, WatcherStep } from './events';
import { isCurrent, phaseOf, type WatchPhase } from './next-step';
import type { WatcherSettings } from './settings';
import { findingStateChanges } from './standing';
import { cellKey, type Cell, type Finding, type WatcherState } from './watch';

/** Findings that need no more work are shown only if they are among this many of the latest. */
const MAX_SETTLED = 50;
const UNSETTLED: readonly FindingState[] = ['inbox', 'due', 'open', 'landed', 'unchecked'];

export interface CoverageCell {
  category: string;
  state: 'untested' | 'testing' | 'clean' | 'found' | 'failed';
  /** The ids of its findings that are neither fixed nor dismissed. */
  findings: string[];
  summary?: string;
  /** Whether the result is from an earlier cycle, and needs to be tested again. */
  isOld: boolean;
}

export interface WatcherView {
  running: boolean;
  phase: WatchPhase;
  cycle: number;
  /** What it is doing, or waiting for. */
  doing?: string;
  /** Why it cannot test, or why it stopped by itself. */
  trouble?: string;
  log?: string;
  categories: string[];
  coverage: { epic: string; route: string; cells: CoverageCell[] }[];
  /** The latest first. */
  findings: Finding[];
}

export function toWatcherView(watch: WatcherState, settings: WatcherSettings, board: Board): WatcherView {
  const running = watch.isOn && board.running;
  const latest = running ? watch.latest : undefined;
  const [step, wait] = latest && 'reason' in latest ? [undefined, latest] : [latest];
  const moves = findingStateChanges(watch.findings.values(), board);
  const all = [...watch.findings.values()].map((one) => ({ ...one, state: moves.get(one.id) ?? one.state })).reverse();
  const unsettled = all.filter(({ state }) => UNSETTLED.includes(state));

  const cellOf = (route: string, category: string): CoverageCell => {
    const key = cellKey({ route, category });
    const cell = watch.cells.get(key);
    const own = unsettled.filter((one) => cellKey(one) === key || cell?.findings.includes(one.id)).map(({ id }) => id);
    const findings = [...own, ...(cell?.findings.filter((id) => !watch.findings.has(id)) ?? [])];
    const state = step?.kind === 'test' && cellKey(step) === key ? 'testing' : stateOf(cell, findings);
    return { category, state, findings, summary: cell?.summary, isOld: cell !== undefined && !isCurrent(watch, cell) };
  };
  const { categories } = settings;
  return {
    running,
    phase: phaseOf({ ...watch, latest }, settings),
    cycle: watch.cycle,
    categories,
    log: wait?.log,
    doing: step ? describeStep(step) : wait?.reason === 'trouble' ? undefined : wait?.text,
    trouble: wait?.reason === 'trouble' ? wait.text : watch.trouble,
    coverage: epicsOf(watch.epics, settings).flatMap(({ title: epic, routes }) =>
      routes.map((route) => ({ epic, route, cells: categories.map((category) => cellOf(route, category)) })),
    ),
    findings: all.filter(({ state }, index) => index < MAX_SETTLED || UNSETTLED.includes(state)),
  };
}

function stateOf(cell: Cell | undefined, findings: readonly string[]): CoverageCell['state'] {
  if (findings.length > 0 || cell?.hasMore) return 'found';
  return cell ? (cell.isFailed ? 'failed' : 'clean') : 'untested';
}

export function inboxOf(view: WatcherView | undefined): Finding[] {
  return view?.findings.filter(({ state }) => state === 'inbox').reverse() ?? [];
}

export function describeInbox(view: WatcherView | undefined): string | undefined {
  const { length } = inboxOf(view);
  if (length === 0) return undefined;
  return length === 1 ? t`1 finding needs your approval` : t`${length} findings need your approval`;
}

export function describeStep(step: WatcherStep): string {
  switch (step.kind) {
    case 'discover':
      return t`Exploring the app`;
    case 'test':
      return t`Testing ${step.route} for ${step.category}`;
    case 'retest':
      return t`Testing the fix for ${step.finding}`;
    case 'review':
      return t`Reviewing ${step.epic}`;
    case 'curate':
      return t`Cleaning up the learnings`;
  }
}

export function describeCoverage({ coverage, cycle }: WatcherView): string {
  const cells = coverage.flatMap((row) => row.cells);
  const done = cells.filter(({ summary, isOld, state }) => summary !== undefined && !isOld && state !== 'failed');
  return cells.length === 0
    ? t`no routes yet`
    : cells.length === 1
      ? t`${done.length} of 1 test in cycle ${cycle}`
      : t`${done.length} of ${cells.length} tests in cycle ${cycle}`;
}

export const FINDING_STATES: Record<FindingState, string> = {
  inbox: t`needs your approval`,
  due: t`to be filed`,
  open: t`in the queue`,
  landed: t`landed, to be tested again`,
  fixed: 'fixed',
  unfixed: t`not fixed`,
  unchecked: t`landed, but could not be tested`,
  dismissed: 'dismissed',
  closed: 'closed',
};
