// This is separate from problem.ts so that the webview can describe a problem without loading zod.
import * as z from 'zod';

/** Problems of one class share a kind. Journals store these names, so never rename or remove one. */
const kindSchema = z.enum([
  // What the user gave.
  'invalid-input',
  'empty',
  'too-large',
  'not-found',
  'ambiguous',
  'already-exists',
  'needs-terminal',
  'nothing-to-do',
  'unsupported',
  'outdated',
  'unsaved-edits',
  // A file or a setting.
  'not-set-up',
  'unreadable-file',
  'newer-format',
  'invalid-syntax',
  'unknown-key',
  'missing-value',
  'invalid-value',
  'duplicate',
  'dependency-cycle',
  'invalid-plan',
  'not-tasks',
  'deleted',
  // The state of the sprint, or of a story.
  'busy',
  'no-stories',
  'plan-waiting',
  'prompt-loop',
  'in-lane',
  'story-running',
  'story-reserved',
  'story-blocked',
  'landed',
  'not-landed',
  'tracker-owned',
  'wrong-state',
  // git.
  'no-repository',
  'no-commit',
  'no-identity',
  'no-branch',
  'no-remote',
  'missing-commit',
  'renamed',
  'branch-changed',
  'base-moved',
  'diverged',
  'uncommitted',
  'edits-in-the-way',
  'git-in-progress',
  'git-locked',
  'git-failed',
  'hook-failed',
  'commit-message',
  // The check, and the machine that runs it.
  'red-check',
  'cannot-ship',
  'broken-machine',
  'blocked-path',
  'no-sandbox',
  'missing-program',
  'disk-full',
  'untrusted',
  // An agent.
  'no-agent',
  'signed-out',
  'billing',
  'no-session',
  'agent-failed',
  'no-report',
  // A server, or another process.
  'unreachable',
  'server-refused',
  'no-token',
  'no-linear',
  'closed-issue',
  // Anything else, such as a bug.
  'other',
]);

export const problemSchema = z.object({
  /** What is wrong, as a sentence. */
  cause: z.string(),
  /** What the user can do about it, as a sentence. */
  remedy: z.string(),
  /** Where to fix it. The file is relative to the workspace, and positions start at 1. */
  place: z.object({ file: z.string(), line: z.number().optional(), column: z.number().optional() }).optional(),
  /** What a program printed. */
  output: z.string().optional(),
  /** A problem that an earlier release stored may have no kind. */
  kind: kindSchema.optional(),
});

/** Something that only the user can fix. */
export type Problem = z.infer<typeof problemSchema>;

/** Says what went wrong to code and to tests, which must not depend on a problem's wording. */
export type ProblemKind = z.infer<typeof kindSchema>;

/** Whatever creates a problem gives it a kind. */
export type NewProblem = Problem & { kind: ProblemKind };
