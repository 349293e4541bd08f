// For each kind of step: what the agent is told, what it must report, and how the report is applied.
import type * as z from 'zod';
import { itemsThatFit } from '../../prompts/template';
import type { WatcherBrief } from '../../prompts/watcher-prompt';
import { distinctLearnings } from '../../sprint/learnings';
import { plural } from '../../sprint/text';
import { selectNewFindings } from '../../sprint/watcher/duplicates';
import { epicsOf } from '../../sprint/watcher/epics';
import type { WatcherStep } from '../../sprint/watcher/events';
import { cellKey } from '../../sprint/watcher/watch';
import { GLYPHS } from '../../sprint/wording';
import { readAgentLearnings, replaceLearnings } from '../../store/curation';
import { digestOf } from '../../store/paths';
import { keepEvidence, type ReportedFinding } from './evidence';
import {
  curationSchema,
  discoverySchema,
  retestSchema,
  reviewSchema,
  testSchema,
  untestedViewportFaults,
} from './reports';
import type { WatcherSession } from './session';

const MAX_NOTES = 20;
const LEARNINGS_BYTES = 14_000;
/** After so many fixes that did not work, the user is asked before another is tried. */
const MAX_FAILED_FIXES = 2;

export interface WatcherTask<Report = unknown> {
  brief: Partial<WatcherBrief>;
  schema: z.ZodType<Report>;
  faults(report: Report): string[];
  /** Journals the outcome, and returns a message that describes it. */
  settle(report: Report, at: { tip: string; logs: string }): string;
}

/** Rejects if the tracker cannot be reached, before any tokens are spent. */
export function taskFor(session: WatcherSession, step: WatcherStep): Promise<WatcherTask> {
  switch (step.kind) {
    case 'discover':
      return discovery(session);
    case 'test':
      return test(session, step);
    case 'retest':
      return Promise.resolve(retest(session, step.finding));
    case 'review':
      return review(session, step.epic);
    case 'curate':
      return Promise.resolve(curation(session));
  }
}

/** Returns a digest of the learnings, or undefined if there are fewer than two, which is not worth an iteration. */
export function learningsKey({ run, journal }: WatcherSession): string | undefined {
  const all = [...readAgentLearnings(run.workspace), ...journal.read().notes];
  return all.length > 1 ? digestOf(all.join('\n')) : undefined;
}

async function discovery(session: WatcherSession): Promise<WatcherTask<z.output<typeof discoverySchema>>> {
  const { journal, config, filer, signal } = session;
  const known = await filer.epics(signal);
  return {
    brief: { epics: known },
    schema: discoverySchema,
    faults: ({ epics }) =>
      [...known, ...epics].some(({ routes }) => routes.length > 0) ? [] : ['The report does not list any route.'],
    settle({ epics, notes }, { tip }) {
      note(session, notes);
      const all = epicsOf(journal.append({ type: 'discovered', tip, epics }).epics, config.watcher);
      return `${plural(all.flatMap(({ routes }) => routes).length, 'route', 'routes')} to test, in ${plural(all.length, 'epic', 'epics')}`;
    },
  };
}

async function test(
  session: WatcherSession,
  step: Extract<WatcherStep, { kind: 'test' }>,
): Promise<WatcherTask<z.output<typeof testSchema>>> {
  const { run, journal, config, filer, signal } = session;
  const { viewports, maxFindings, inbox } = config.watcher;
  const { epic, route, category } = step;
  const known = await filer.known(() => run.board, signal);
  const knownOf = (ids: string[]) => ids.filter((id) => known.some((one) => one.id === id));
  return {
    brief: { known },
    schema: testSchema,
    faults: (report) => [
      ...untestedViewportFaults(report, viewports),
      ...(report.outcome === 'found' && report.findings.length + knownOf(report.seen).length === 0
        ? ['The outcome is "found", but the report has no new finding, and "seen" lists no known finding.']
        : []),
    ],
    settle(report, { tip, logs }) {
      const reported = report.findings.map((finding) => ({
        ...finding,
        epic,
        route,
        category,
        failedFixes: [],
        needsApproval: inbox,
        viewports: viewports.filter((name) => finding.viewports.includes(name)),
      }));
      const { fresh, more, ...sifted } = selectNewFindings(reported, known, maxFindings);
      const seen = [...new Set([...sifted.seen, ...knownOf(report.seen)])];
      const findings = numbered(session, logs, fresh);
      note(session, report.notes);
      journal.append({ type: 'tested', tip, route, category, summary: report.summary, findings, seen, more });
      const news = [
        ...findings.map(({ id, title }) => `${id} is new: ${title}${inbox ? ' (waiting for your approval)' : ''}`),
        ...seen.map((id) => `${id} is already known`),
        ...(more > 0
          ? [
              `${plural(more, 'more finding', 'more findings')} not recorded, because of the limit in "watcher.maxFindings"`,
            ]
          : []),
      ];
      return news.length === 0 ? `${GLYPHS.done} ${route} is clean for ${category}` : news.join('\n');
    },
  };
}

function retest(session: WatcherSession, id: string): WatcherTask<z.output<typeof retestSchema>> {
  const { journal, config } = session;
  const finding = journal.read().findings.get(id);
  if (!finding) throw new Error(`The Watcher has no finding ${id}`);
  return {
    brief: { finding },
    schema: retestSchema,
    faults: (report) => (report.outcome === 'fixed' ? untestedViewportFaults(report, config.watcher.viewports) : []),
    settle({ outcome, summary, screenshots, notes }, { logs }) {
      const failedFixes = [...finding.failedFixes, finding.filed?.story ?? id];
      // A server that we did not start may simply not have the fix yet.
      const isDoubtful = failedFixes.length >= MAX_FAILED_FIXES || config.devServer?.command === undefined;
      const needsApproval = config.watcher.inbox || isDoubtful;
      const back = { ...finding, filed: undefined, evidence: summary, screenshots, failedFixes, needsApproval };
      const [again] = numbered(session, logs, outcome === 'fixed' ? [] : [back]);
      note(session, notes);
      journal.append({ type: 'retested', finding: id, summary, again });
      return again
        ? `${GLYPHS.failed} ${id} is not fixed, and is reported again as ${again.id}${needsApproval ? ' (waiting for your approval)' : ''}`
        : `${GLYPHS.done} ${id} is fixed`;
    },
  };
}

async function review(session: WatcherSession, epic: string): Promise<WatcherTask<z.output<typeof reviewSchema>>> {
  const { journal, config, filer, signal } = session;
  const known = await filer.epics(signal);
  const results = (known.find(({ title }) => title === epic)?.routes ?? []).flatMap((route) =>
    config.watcher.categories.map(
      (category) => `${route}, ${category}: ${journal.read().cells.get(cellKey({ route, category }))?.summary ?? ''}`,
    ),
  );
  return {
    brief: { epics: known, results },
    schema: reviewSchema,
    faults: () => [],
    settle({ epics, next, notes }) {
      note(session, notes);
      journal.append({ type: 'reviewed', epic, epics, next });
      return `${epic} is reviewed`;
    },
  };
}

function curation(session: WatcherSession): WatcherTask<z.output<typeof curationSchema>> {
  const { run, journal, config } = session;
  const learnings = itemsThatFit(readAgentLearnings(run.workspace).reverse(), LEARNINGS_BYTES).reverse();
  return {
    brief: { learnings },
    schema: curationSchema,
    faults: ({ changes }) =>
      changes.flatMap(({ replaces }) =>
        replaces.filter((at) => at > learnings.length).map((at) => `There is no learning ${at}.`),
      ),
    settle({ changes, notes }) {
      const edits = changes.map(({ replaces, text }) => ({ old: replaces.map((at) => learnings[at - 1] ?? ''), text }));
      replaceLearnings(run.workspace, edits, config.sharedLearnings);
      if (notes.length > 0) journal.append({ type: 'noted', notes: notes.slice(-MAX_NOTES) });
      journal.append({ type: 'curated', learnings: learningsKey(session) ?? '' });
      return `The learnings are curated, with ${plural(changes.length, 'change', 'changes')}`;
    },
  };
}

function numbered({ run, journal }: WatcherSession, logs: string, reported: readonly ReportedFinding[]) {
  const taken = [
    ...journal.read().findings.keys(),
    ...run.journal.read().stories.keys(),
    ...run.board.cards.map(({ id }) => id),
  ];
  return keepEvidence(run.workspace, logs, reported, taken);
}

/** Builders never see the Watcher's notes, which may contain text from a web page that nobody has approved. */
function note({ journal }: WatcherSession, added: readonly string[]): void {
  if (added.length > 0)
    journal.append({ type: 'noted', notes: distinctLearnings([...journal.read().notes, ...added]).slice(-MAX_NOTES) });
}
