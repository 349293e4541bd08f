import * as z from 'zod';
import { diagnosticSchema } from './diagnostic';
import { guardFindingSchema } from './guard-finding';
import { problemSchema } from './problem-schema';
import { reportSchema } from './report';

const workSchema = z.object({
  /** The commit of the sprint branch that the work sits on. */
  base: z.string(),
  /** A child of `base`, kept under refs/ralph/. */
  commit: z.string(),
  /** Files that were left with conflict markers when the work was moved to `base`. */
  conflicts: z.array(z.string()),
});
/** A story's change so far. */
export type Work = z.infer<typeof workSchema>;

const failureSchema = z.object({
  cause: z.enum(['no-change', 'setup', 'hook', 'guard', 'check', 'story-check', 'conflict']),
  headline: z.string(),
  /** Abridged; the log has more. */
  output: z.string(),
  /** Relative to the workspace. */
  log: z.string().optional(),
  /** The code that failed, which the diagnostics point into. */
  commit: z.string().optional(),
  diagnostics: z.array(diagnosticSchema),
  /** What the guard held the change for. */
  findings: z.array(guardFindingSchema).optional(),
  /** Why the story may be too big for one agent. */
  tooBig: z.enum(['context', 'repeated']).optional(),
});
export type Failure = z.infer<typeof failureSchema>;

const needSchema = z.object({
  reason: z.enum([
    'attempts',
    'no-change',
    'question',
    'already-done',
    'guard',
    'denied',
    'conflict',
    'commit-message',
    'checkout',
  ]),
  detail: z.string(),
  /** Entries for `permissions.allow` that would have let the agent run what it was denied. */
  allow: z.array(z.string()).optional(),
});
/** Why a story needs the user. */
export type Need = z.infer<typeof needSchema>;

const landingSchema = z.object({
  commit: z.string(),
  /** False when the story was proved to be done already, and `commit` is the tip that it was proved on. */
  changed: z.boolean(),
  verified: z.boolean(),
  summary: z.string().optional(),
  /** A check failed, and passed on a rerun. */
  flaky: z.boolean().optional(),
  /** What did not stop it, and is worth a look. */
  notes: z.array(z.string()).optional(),
});
export type Landing = z.infer<typeof landingSchema>;

const endingSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.enum(['finished', 'needs-you', 'paused', 'stopped']) }),
  z.object({ kind: z.literal('limit'), limit: z.string() }),
  z.object({ kind: z.literal('refused'), problem: problemSchema, failure: failureSchema.optional() }),
]);
/** How a run ended. */
export type Ending = z.infer<typeof endingSchema>;

const phaseSchema = z.enum(['setup', 'agent', 'commit', 'check']);
export type Phase = z.infer<typeof phaseSchema>;

const waitSchema = z.object({
  reason: z.enum(['usage-limit', 'outage']),
  /** In milliseconds since 1970. */
  until: z.number(),
  /** The agent's own message. */
  text: z.string(),
});
/** Why no agent is being started for now. */
export type Wait = z.infer<typeof waitSchema>;

const resumableSchema = z.object({
  conversation: z.string(),
  /** Stands for all that the agent was told. If that has changed, the conversation is out of date. */
  brief: z.string(),
  /** Totals for the conversation so far. */
  costUsd: z.number(),
  tokens: z.number(),
});
/** A conversation that the provider broke off. */
export type Resumable = z.infer<typeof resumableSchema>;

const story = z.string();

const eventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('run-started'), onlyStory: story.optional() }),
  z.object({ type: z.literal('run-ended'), ending: endingSchema }),
  z.object({ type: z.literal('baseline'), commit: z.string(), isOwnBranch: z.boolean().optional() }),
  /** With no story, it is the branch's tip that is being set up or checked. */
  z.object({ type: z.literal('phase'), story: story.optional(), phase: phaseSchema }),
  z.object({ type: z.literal('attempt-started'), story, of: z.number() }),
  z.object({
    type: z.literal('agent-started'),
    story,
    agent: z.string(),
    logs: z.string(),
    /** What the prompt held: guidance by its time, and learnings by their keys. */
    guidance: z.array(z.number()).optional(),
    learnings: z.array(z.string()).optional(),
  }),
  z.object({
    type: z.literal('agent-ended'),
    story,
    conversation: z.string().optional(),
    costUsd: z.number(),
    tokens: z.number(),
    /** On a subscription, the cost is what the same use would have been billed. */
    isEstimate: z.boolean().optional(),
    resumable: resumableSchema.optional(),
  }),
  z.object({ type: z.literal('waiting'), story, wait: waitSchema }),
  z.object({ type: z.literal('wait-ended') }),
  /** With a report, the agent had its whole turn, and the work awaits the gate. */
  z.object({ type: z.literal('work-saved'), story, work: workSchema.optional(), report: reportSchema.optional() }),
  z.object({
    type: z.literal('attempt-ended'),
    story,
    counts: z.boolean(),
    failure: failureSchema.optional(),
    need: needSchema.optional(),
  }),
  /** The story's failures were the machine's, so it has its attempts back. */
  z.object({ type: z.literal('refunded'), story }),
  /** The intent to move the branch. After a crash, git tells whether it moved. */
  z.object({ type: z.literal('landing'), story, landing: landingSchema }),
  z.object({ type: z.literal('landed'), story }),
  /** Someone else moved the branch first, and the attempt goes on. */
  z.object({ type: z.literal('overtaken'), story }),
  /** `passes` and progress.md are written, so from here on `passes: false` is the user reopening the story. */
  z.object({ type: z.literal('ticked'), story }),
  /** The story's commit is no longer on the branch. */
  z.object({ type: z.literal('unlanded'), story }),
  z.object({ type: z.literal('retried'), story, guidance: z.string().optional() }),
  /** With no story, it is for them all. */
  z.object({ type: z.literal('guided'), story: story.optional(), text: z.string() }),
  z.object({ type: z.literal('approved'), story }),
  z.object({ type: z.literal('allowed'), commands: z.array(z.string()) }),
]);
export type SprintEvent = z.infer<typeof eventSchema>;

export const entrySchema = z.object({ at: z.number(), event: eventSchema });
/** One line of the journal. `at` is in milliseconds since 1970. */
export type Entry = z.infer<typeof entrySchema>;
