// The settings that say which agent runs, and what it may do.
import { t } from '@vscode/l10n';
import * as z from 'zod';
import { KNOWN_KINDS } from './choices';

const text = z.string().trim().min(1);
const commandLine = z
  .array(z.string().min(1))
  .min(1)
  .describe('The program and its arguments. They are not passed through a shell.');
const name = text.optional().describe('The display name of this agent.');
const model = text.optional().describe('The model, such as "sonnet". By default, the agent chooses.');

/** `q` is Kiro's old name. */
const knownName = z.enum([...KNOWN_KINDS, 'q']);

const knownAgent = z.strictObject({
  kind: knownName.describe('The name of a supported agent.'),
  model,
  path: text.optional().describe('The path of the program, if it is not on the PATH. May start with ~.'),
  args: z.array(z.string()).optional().describe('More arguments for the program.'),
});

const commandAgent = z.strictObject({
  kind: z.literal('command').describe('Any program that takes a prompt on standard input and edits its folder.'),
  command: commandLine,
  name,
});

const acpAgent = z.strictObject({
  kind: z.literal('acp').describe('Any program that supports the Agent Client Protocol.'),
  command: commandLine,
  name,
  model,
  authMethod: text
    .optional()
    .describe(
      'The id of the sign-in method to call at each start, such as "cursor_login". By default, none is called.',
    ),
});

const longAgent = z.discriminatedUnion('kind', [knownAgent, commandAgent, acpAgent]);

export const agentSchema = z.union([z.enum(['auto', ...knownName.options]), longAgent]);

export const permissionsSchema = z.strictObject({
  mode: z
    .enum(['edit', 'sandboxed', 'all'])
    .default('edit')
    .describe(
      '"edit": read, edit, and run the checks, the set-up and the commands in "allow". "sandboxed": run any command in the sandbox, or the same as "edit" if there is no sandbox. "all": do anything.',
    ),
  allow: z.array(text).default([]).describe('Command prefixes that the agent may run, such as "npm install".'),
  web: z.boolean().default(false).describe('Whether the agent may search and fetch from the web.'),
});

const localServer = z.strictObject({
  command: text.describe('The program of a server that communicates over standard input and output.'),
  args: z.array(z.string()).default([]).describe('The arguments for the program.'),
  env: z.record(z.string(), z.string()).default({}).describe("Variables to add to the server's environment."),
});

const remoteServer = z.strictObject({
  url: z
    .url({ error: () => t`Use a web address, such as "https://example.com/mcp".` })
    .describe('The URL of an HTTP server.'),
  headers: z.record(z.string(), z.string()).default({}).describe('Headers to send to the server.'),
});

export const mcpServersSchema = z.record(
  z.string().regex(/^[A-Za-z][\w-]*$/, {
    error: () => t`Start it with a letter, and use only letters, digits, dashes and underscores.`,
  }),
  z.union([localServer, remoteServer]),
);

export type AgentSetting = z.output<typeof agentSchema>;
export type AgentConfig = z.output<typeof longAgent>;
export type KnownAgentConfig = z.output<typeof knownAgent>;
export type Permissions = z.output<typeof permissionsSchema>;
export type McpServers = z.output<typeof mcpServersSchema>;
