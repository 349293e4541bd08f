import type { Ending, Entry, Failure, Landing, Need, Phase, SprintEvent, Work } from './events';
import type { Report } from './report';

export interface Guidance {
  /** What the agent had asked, if this is an answer. */
  question?: string;
  text: string;
}

export interface Attempt {
  number: number;
  of: number;
  phase: Phase;
  since: number;
}

/** All that the journal says of one story. */
export interface StoryRecord {
  attempts: number;
  /** How often the work has met a conflict at the gate. */
  conflicts: number;
  costUsd: number;
  tokens: number;
  guidance: Guidance[];
  attempt?: Attempt;
  work?: Work;
  /** Present while the work awaits the gate, and needs no agent first. */
  report?: Report;
  failure?: Failure;
  need?: Need;
  conversation?: string;
  /** The folder of the latest iteration's prompt and output, relative to the workspace. */
  logs?: string;
  landing?: Landing;
  landed?: Landing & { at: number; ticked: boolean };
}

export interface RunRecord {
  since: number;
  onlyStory?: string;
  iterations: number;
  costUsd: number;
  tokens: number;
  /** What is being done to the branch's tip, between stories. */
  phase?: Phase;
  ending?: Ending;
}

/** The journal, folded. */
export interface Ledger {
  baseline?: string;
  agent?: string;
  iterations: number;
  costUsd: number;
  tokens: number;
  run?: RunRecord;
  stories: Map<string, StoryRecord>;
}

export function emptyLedger(): Ledger {
  return { iterations: 0, costUsd: 0, tokens: 0, stories: new Map() };
}

export function recordOf(ledger: Ledger, id: string): StoryRecord {
  return ledger.stories.get(id) ?? { attempts: 0, conflicts: 0, costUsd: 0, tokens: 0, guidance: [] };
}

/** The step of the fold. It changes the ledger in place, so that a long journal folds in linear time. */
export function enter(ledger: Ledger, { at, event }: Entry): Ledger {
  enterTotals(ledger, at, event);
  if ('story' in event && event.story !== undefined) {
    ledger.stories.set(event.story, advance(recordOf(ledger, event.story), at, event));
  }
  return ledger;
}

function enterTotals(ledger: Ledger, at: number, event: SprintEvent): void {
  const { run } = ledger;
  const totals = run ? [ledger, run] : [ledger];
  switch (event.type) {
    case 'run-started':
      ledger.run = { since: at, onlyStory: event.onlyStory, iterations: 0, costUsd: 0, tokens: 0 };
      break;
    case 'run-ended':
      if (run) run.ending = event.ending;
      break;
    case 'baseline':
      ledger.baseline = event.commit;
      break;
    case 'phase':
      if (run) run.phase = event.story === undefined ? event.phase : undefined;
      break;
    case 'attempt-started':
      if (run) run.phase = undefined;
      break;
    case 'agent-started':
      ledger.agent = event.agent;
      for (const total of totals) total.iterations++;
      break;
    case 'agent-ended':
      for (const total of totals) {
        total.costUsd += event.costUsd;
        total.tokens += event.tokens;
      }
      break;
    default:
  }
}

function advance(record: StoryRecord, at: number, event: SprintEvent): StoryRecord {
  const inPhase = (phase: Phase) => record.attempt && { ...record.attempt, phase };
  switch (event.type) {
    case 'attempt-started': {
      const attempts = record.landed ? 0 : record.attempts;
      const attempt: Attempt = { number: attempts + 1, of: event.of, phase: 'setup', since: at };
      return { ...record, attempts, attempt, landed: undefined };
    }
    case 'phase':
      return { ...record, attempt: inPhase(event.phase) };
    case 'agent-started':
      return { ...record, attempt: inPhase('agent'), logs: event.logs };
    case 'agent-ended': {
      const { conversation, costUsd, tokens } = event;
      return { ...record, conversation, costUsd: record.costUsd + costUsd, tokens: record.tokens + tokens };
    }
    case 'work-saved':
      return { ...record, work: event.work, report: event.report };
    case 'attempt-ended':
      return endAttempt(record, event);
    case 'landing':
      return { ...record, landing: event.landing };
    case 'overtaken':
      return { ...record, landing: undefined };
    case 'landed': {
      if (!record.landing) return record;
      const { attempts, costUsd, tokens, conversation, logs, landing } = record;
      const landed = { ...landing, at, ticked: false };
      return { attempts: attempts + 1, conflicts: 0, costUsd, tokens, guidance: [], conversation, logs, landed };
    }
    case 'ticked':
      return { ...record, landed: record.landed && { ...record.landed, ticked: true } };
    case 'unlanded':
      return { ...record, attempts: 0, landed: undefined };
    case 'retried':
      return retry(record, event.guidance);
    case 'approved':
      return { ...record, need: undefined, failure: undefined };
    default:
      return record;
  }
}

function endAttempt(record: StoryRecord, { counts, failure, need }: SprintEvent & { type: 'attempt-ended' }) {
  // An attempt that was cut off has no verdict: its work still awaits the gate, and the last failure stands.
  const judged = counts || failure !== undefined;
  return {
    ...record,
    attempts: record.attempts + Number(counts),
    conflicts: record.conflicts + Number(failure?.cause === 'conflict'),
    attempt: undefined,
    landing: undefined,
    report: judged ? undefined : record.report,
    failure: failure ?? (need?.reason === 'checkout' ? undefined : record.failure),
    need,
  };
}

function retry(record: StoryRecord, text: string | undefined): StoryRecord {
  const fresh = { ...record, attempts: 0, need: undefined };
  if (text === undefined) return fresh;
  const question = record.need?.reason === 'question' ? record.need.detail : undefined;
  // Guidance is for an agent, so work that awaits the gate goes back to one.
  const report = record.attempt ? record.report : undefined;
  return { ...fresh, report, guidance: [...record.guidance, { question, text }] };
}
