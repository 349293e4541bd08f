import * as z from 'zod';

const script = z.string().trim().min(1);
const count = z.int().positive();
const amount = z.number().positive();

const claudeAgent = z.strictObject({
  kind: z.literal('claude').describe('Claude Code.'),
  model: script.optional().describe('The model, such as "sonnet". By default, the agent chooses.'),
  path: script.optional().describe('The program, when it is not on the PATH. May start with ~.'),
  args: z.array(z.string()).optional().describe('More arguments for the program.'),
});

const commandAgent = z.strictObject({
  kind: z.literal('command').describe('Any program that takes a prompt on standard input and edits its folder.'),
  command: z.array(z.string().min(1)).min(1).describe('The program and its arguments. No shell reads them.'),
  name: script.optional().describe('What to call this agent on screen.'),
});

const longAgent = z.discriminatedUnion('kind', [claudeAgent, commandAgent]);

const limits = z.strictObject({
  iterations: count.default(100).describe('Agent runs in one run of the loop.'),
  runSeconds: amount.default(43_200).describe('The length of one run of the loop.'),
  costUsd: amount.optional().describe('Dollars in one run. The default of 50 binds only agents that bill by use.'),
  tokens: count.optional().describe('Tokens in one run.'),
  attempts: count.default(3).describe('Attempts at one story before it needs you.'),
  agentSeconds: amount.default(3600).describe('The length of one agent run.'),
  idleSeconds: amount.default(900).describe('How long an agent may print nothing.'),
  checkSeconds: amount.default(1800).describe('The length of one check, set-up or commit.'),
});

const permissions = z.strictObject({
  mode: z
    .enum(['edit', 'all'])
    .default('edit')
    .describe('"edit": read, edit, and run the checks, the set-up and what "allow" lists. "all": anything.'),
  allow: z.array(script).default([]).describe('Command prefixes that the agent may run, such as "npm install".'),
  web: z.boolean().default(false).describe('Whether the agent may search and fetch from the web.'),
});

const guard = z.strictObject({
  mode: z
    .enum(['hold', 'warn', 'off'])
    .default('hold')
    .describe('"hold": such a change waits for your approval. "warn": it lands, with a note. "off": nobody looks.'),
  protect: z.array(script).default([]).describe('Globs of more files that no story may change unasked.'),
});

export const configSchema = z.strictObject({
  $schema: z.string().optional().describe('A JSON schema, for an editor that lacks this extension.'),
  version: z.literal(1).optional().describe('The format of this file.'),
  agent: z
    .union([z.enum(['auto', 'claude']), longAgent])
    .default('auto')
    .describe('The agent that builds stories. "auto" takes the first one that is installed.'),
  checkScript: script
    .nullable()
    .describe('The command that a change must pass to land. With null, nothing is checked or verified.'),
  setupScript: script
    .nullish()
    .describe('Prepares a lane: runs before its first use, and again when a manifest or lock file differs.'),
  copyFiles: z
    .array(script)
    .default([])
    .describe('Globs of untracked or ignored files, such as ".env", to copy into the lane. They are never committed.'),
  lanes: count.default(1).describe('The most agents at work at once.'),
  limits: limits.prefault({}).describe('What ends a run or an attempt.'),
  permissions: permissions.prefault({}).describe('What the agent may do without asking.'),
  guard: guard.prefault({}).describe('What becomes of a change that weakens the check or its tests.'),
  checkRetries: z
    .int()
    .nonnegative()
    .max(10)
    .default(0)
    .describe('Reruns of a failed check. A pass on a rerun is marked flaky.'),
  sharedLearnings: script
    .optional()
    .describe('A second learnings file, shared by a team or across projects. May start with ~.'),
  notifyScript: script
    .optional()
    .describe('Gets an event as JSON on standard input when a story needs you, and when a run ends.'),
  useApiKey: z
    .boolean()
    .optional()
    .describe('Whether the agent gets an API key from your environment. With one, a subscriber is billed by use.'),
  keepAwake: z.boolean().default(true).describe('Whether to keep the machine from sleeping during a run.'),
  commitMessage: script
    .default('{id}: {title}')
    .describe("The subject of a story's commit. {id} and {title} are filled in."),
});

export type Config = z.output<typeof configSchema>;
/** `config.json` as a user writes it, with the defaults left out. */
export type ConfigFile = z.input<typeof configSchema>;
export type AgentConfig = z.output<typeof longAgent>;
export type Permissions = Config['permissions'];
export type Limits = Config['limits'];
