import { t } from '@vscode/l10n';
import * as z from 'zod';
import { trackerSettingsSchema } from '../tracking/tracker-schemas';
import { watcherSchema } from '../watcher/settings';
import { agentSchema, mcpServersSchema, permissionsSchema, type AgentSetting } from './agent-config';
import { MAX_LANES, SANDBOX_MODES } from './choices';

export const MAX_REPOS = 20;

const script = z.string().trim().min(1);
const count = z.int().positive();
const laneCount = count.max(MAX_LANES);
const amount = z.number().positive();

const limits = z.strictObject({
  iterations: count.default(100).describe('The maximum number of agent runs in one run of the loop.'),
  runSeconds: amount.default(43_200).describe('The time limit for one run of the loop.'),
  costUsd: amount
    .optional()
    .describe('The maximum cost of one run, in US dollars. The default of 50 applies only to agents that bill by use.'),
  tokens: count.optional().describe('The maximum number of tokens in one run.'),
  attempts: count.default(3).describe('The maximum number of attempts at one story before it needs you.'),
  agentSeconds: amount.default(3600).describe('The time limit for one agent run.'),
  idleSeconds: amount.default(900).describe('How long an agent may run without any output.'),
  askSeconds: amount
    .default(300)
    .describe("How long an agent's request for permission waits for your answer before it is denied."),
  leaseSeconds: amount
    .default(120)
    .describe('How long the other runners of a shared sprint wait for this runner after it stops responding.'),
  checkSeconds: amount.default(1800).describe('The time limit for one check, set-up or commit.'),
});

const roles = z.strictObject({
  builder: agentSchema.optional().describe('Builds stories.'),
  refiner: agentSchema.optional().describe('Turns a ticket into requirements.'),
  planner: agentSchema.optional().describe('Turns requirements into stories.'),
  reviewer: agentSchema.optional().describe('Reviews a change that has passed the check.'),
  watcher: agentSchema.optional().describe('Looks for new work.'),
});

const guard = z.strictObject({
  mode: z
    .enum(['hold', 'warn', 'off'])
    .default('hold')
    .describe(
      '"hold": a change that may weaken the check waits for your approval. "warn": the change lands, with a note. "off": the guard is turned off.',
    ),
  protect: z.array(script).default([]).describe('Globs of more files that no story may change without approval.'),
});

const sandbox = z.strictObject({
  mode: z
    .enum(SANDBOX_MODES)
    .optional()
    .describe(
      '"auto" uses the sandbox if it is available. "require" does not run without the sandbox. The default is "auto", except on macOS, where it is "off".',
    ),
  write: z.array(script).default([]).describe('More paths that agents and scripts may write to. May start with ~.'),
  read: z
    .array(script)
    .default([])
    .describe('Hidden paths that agents and scripts may read or use, such as "~/.ssh". May start with ~.'),
});

const review = z.strictObject({
  agent: z
    .boolean()
    .default(false)
    .describe('The reviewer from "roles" reviews each change against the acceptance criteria.'),
  human: z.boolean().default(false).describe('Each change waits for your approval, while other stories continue.'),
});

const cachedPath = script.refine((name) => !/^([/\\~]|\w:)|(^|[/\\])\.\.([/\\]|$)|^\.?\/?(\*\*?)?\/?$/.test(name), {
  error: () => t`Use a path inside the project, such as "target".`,
});

const repository = z.strictObject({
  path: script.describe('The folder of the repository, relative to the workspace. May start with ~.'),
  checkScript: script.nullish().describe('Overrides the top-level "checkScript".'),
  testScript: script.nullish().describe("The part of this repository's check that runs the tests."),
  setupScript: script.nullish().describe('Overrides the top-level "setupScript".'),
  copyFiles: z.array(script).optional().describe('Overrides the top-level "copyFiles".'),
  cache: z.array(cachedPath).optional().describe('Overrides the top-level "cache".'),
  afterLandScript: script.nullish().describe('Overrides the top-level "afterLandScript".'),
});

const promptLoop = z.strictObject({
  file: script.default('PROMPT.md').describe('The file with the prompt for each iteration.'),
  completionPromise: script
    .default('LOOP_COMPLETE')
    .describe('The text that the agent prints on a line of its own when it is done.'),
});

export const devServerSchema = z.strictObject({
  command: script
    .optional()
    .describe(
      'The command that starts the server. {port} is replaced with the port number. Without a command, you start the server yourself.',
    ),
  url: script.describe('The URL of the app. {port} is replaced with the port number.'),
  startSeconds: amount.default(120).describe('How long the server may take to respond after it starts.'),
});

const browser = z.strictObject({
  path: script.optional().describe('The path of Chrome, Chromium or Edge. By default, the first one that is found.'),
  mcpCommand: z
    .array(z.string().min(1))
    .min(1)
    .optional()
    .describe(
      "The program and arguments that start Playwright's MCP server. By default, npx downloads a pinned version.",
    ),
});

export const configSchema = z.strictObject({
  $schema: z.string().optional().describe('A JSON schema, for an editor that does not have this extension.'),
  version: z.literal(1).optional().describe('The format of this file.'),
  agent: agentSchema
    .default('auto')
    .describe('The agent that builds stories. "auto" takes the first one that is installed.'),
  roles: roles.default({}).describe('The agent for each role. A role that is not listed uses the default agent.'),
  fallback: z
    .array(agentSchema)
    .default([])
    .describe('Agents to use, in order, while the default agent waits for its usage limit to reset.'),
  escalate: agentSchema.optional().describe("The agent for a story's last attempt."),
  mcpServers: mcpServersSchema
    .default({})
    .describe('MCP servers that every agent gets, by name, in addition to its own servers.'),
  checkScript: script
    .nullable()
    .describe('The command that a change must pass to land. With null, nothing is checked or verified.'),
  testScript: script
    .nullish()
    .describe('The part of the check that runs the tests, with any build that they need. By default, the whole check.'),
  setupScript: script
    .nullish()
    .describe(
      'Installs what the check needs. It runs in a clean lane before every check, so it must be safe to repeat.',
    ),
  copyFiles: z
    .array(script)
    .default([])
    .describe('Globs of untracked or ignored files, such as ".env", to copy into the lane. They are never committed.'),
  cache: z
    .array(cachedPath)
    .default([])
    .describe(
      'Ignored paths that a lane keeps between checks, such as "target". The run ends with a check without them.',
    ),
  afterLandScript: script
    .nullish()
    .describe(
      'Runs in a lane after a story lands, to publish an artefact. Stories that depend on that story wait for this script.',
    ),
  repos: z
    .record(script, repository)
    .optional()
    .describe("The sprint's repositories, by name. By default, the sprint has only the workspace's repository."),
  lanes: laneCount
    .default(1)
    .describe('The maximum number of agents that work at the same time. A change also applies to a running loop.'),
  checkLanes: laneCount
    .optional()
    .describe(
      'The maximum number of checks that run at the same time. By default, the same as "lanes". Use 1 if the check needs a fixed port.',
    ),
  isolation: z
    .enum(['lanes', 'checkout'])
    .default('lanes')
    .describe(
      '"checkout" works in your own folder, one story at a time, for a project that cannot run in another folder.',
    ),
  remote: script
    .optional()
    .describe('A git remote, such as "origin", through which runners on other machines share the sprint.'),
  limits: limits.prefault({}).describe('The limits that end a run or an attempt.'),
  permissions: permissionsSchema.prefault({}).describe('What the agent may do without asking.'),
  sandbox: sandbox
    .prefault({})
    .describe('The sandbox, which protects your files and your keys from agents and scripts.'),
  guard: guard.prefault({}).describe('What happens to a change that weakens the check or its tests.'),
  review: review.prefault({}).describe('Who must approve a change that has passed the check.'),
  checkRetries: z
    .int()
    .nonnegative()
    .max(10)
    .default(0)
    .describe('How many times to rerun a failed check. A check that passes on a rerun is marked as flaky.'),
  sharedLearnings: script
    .optional()
    .describe('A second learnings file, shared by a team or across projects. May start with ~.'),
  notifyScript: script
    .optional()
    .describe(
      'A command that receives an event as JSON on standard input when a story needs you, and when a run ends.',
    ),
  useApiKey: z
    .boolean()
    .optional()
    .describe(
      'Whether the agent gets an API key from your environment. With an API key, you are billed by use even if you have a subscription.',
    ),
  keepAwake: z.boolean().default(true).describe('Whether to keep the machine from sleeping during a run.'),
  commitMessage: script
    .default('{id}: {title}')
    .describe("The subject of a story's commit. {id} and {title} are replaced with the story's id and title."),
  promptLoop: promptLoop.prefault({}).describe('The default settings for a new prompt loop.'),
  devServer: devServerSchema.optional().describe('The app, for the Watcher and the stories marked "browser".'),
  browser: browser.default({}).describe('The browser for the Watcher and the stories marked "browser".'),
  tracker: trackerSettingsSchema.optional().describe('The issue tracker that your team uses.'),
  watcher: watcherSchema.prefault({}).describe('How the Watcher looks for new work.'),
});

export type Config = z.output<typeof configSchema>;
/** `config.json` as a user writes it, with the defaults left out. */
export type ConfigFile = z.input<typeof configSchema>;
export type Limits = Config['limits'];
export type DevServer = z.output<typeof devServerSchema>;

/** Every agent that the settings name, the usual one first. */
export function agentsIn({ agent, roles, fallback, escalate }: Config): AgentSetting[] {
  return [agent, ...Object.values(roles), ...fallback, escalate].filter((setting) => setting !== undefined);
}
