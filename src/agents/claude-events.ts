import path from 'node:path';
import * as z from 'zod';
import type { AgentEvent } from './agent';

const text = z.string().optional().catch(undefined);
const count = z.number().catch(0);

const toolInput = z
  .object({
    command: text,
    file_path: text,
    notebook_path: text,
    pattern: text,
    url: text,
    query: text,
    description: text,
  })
  .catch({});

const block = z
  .discriminatedUnion('type', [
    z.object({ type: z.literal('text'), text: z.string() }),
    z.object({ type: z.literal('tool_use'), name: z.string(), input: toolInput }),
  ])
  .optional()
  .catch(undefined);

/** Only what we use. Other events and fields come and go between versions. */
const lineSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('system'),
    subtype: z.string(),
    session_id: text,
    attempt: count,
    max_retries: count,
  }),
  z.object({ type: z.literal('assistant'), message: z.object({ content: z.array(block) }), error: text }),
  z.object({
    type: z.literal('result'),
    is_error: z.boolean().catch(false),
    result: text,
    errors: z.array(z.string()).catch([]),
    terminal_reason: text,
    total_cost_usd: count,
    usage: z.record(z.string(), z.unknown()).catch({}),
    modelUsage: z.record(z.string(), z.record(z.string(), z.unknown())).catch({}),
    permission_denials: z.array(z.object({ tool_name: z.string(), tool_input: toolInput })).catch([]),
  }),
]);
type Line = z.infer<typeof lineSchema>;

const VERBS: Partial<Record<string, string>> = {
  Bash: 'Running',
  Read: 'Reading',
  Write: 'Writing',
  Edit: 'Editing',
  NotebookEdit: 'Editing',
  Glob: 'Looking for',
  Grep: 'Searching for',
  WebFetch: 'Fetching',
  WebSearch: 'Searching the web for',
  Task: 'Delegating:',
};

/** One line of `claude --output-format stream-json`, as our events. */
export function readClaudeLine(json: string, cwd: string): AgentEvent[] {
  const line = parse(json);
  switch (line?.type) {
    case undefined:
      return [];
    case 'system':
      if (line.subtype === 'init' && line.session_id) return [{ type: 'conversation', id: line.session_id }];
      if (line.subtype !== 'api_retry') return [];
      return [{ type: 'doing', text: `Waiting for the model (try ${line.attempt} of ${line.max_retries})` }];
    case 'assistant':
      // An error in the guise of a message is repeated by the result.
      if (line.error !== undefined) return [];
      return line.message.content.flatMap((part): AgentEvent[] => {
        if (part?.type !== 'tool_use') return part ? [{ type: 'said', text: part.text }] : [];
        const verb = VERBS[part.name] ?? `Using ${part.name}`;
        return [{ type: 'doing', text: `${verb} ${subjectOf(part.input, cwd) ?? ''}`.trim() }];
      });
    case 'result':
      return readResult(line, cwd);
  }
}

function parse(json: string): Line | undefined {
  try {
    return lineSchema.safeParse(JSON.parse(json)).data;
  } catch {
    return undefined; // A wrapper's banner, or a line that was too long to keep.
  }
}

function readResult(result: Line & { type: 'result' }, cwd: string): AgentEvent[] {
  const events: AgentEvent[] = result.permission_denials.map(({ tool_name, tool_input }) => ({
    type: 'denied',
    text: tool_input.command ?? `${tool_name} ${subjectOf(tool_input, cwd) ?? ''}`.trim(),
  }));
  events.push({ type: 'usage', costUsd: result.total_cost_usd, tokens: tokensOf(result) });
  // A failed run also has the subtype "success".
  if (result.is_error) {
    const reason = [result.result, ...result.errors, result.terminal_reason].find(Boolean);
    events.push({ type: 'error', text: reason ?? 'It failed.' });
  }
  return events;
}

/** `modelUsage` is the fuller count: it has subagents, and the last call before a stop. */
function tokensOf({ usage, modelUsage }: Line & { type: 'result' }): number {
  const sum = (counts: Record<string, unknown>, keys: string[]) =>
    keys.reduce((total, key) => total + count.parse(counts[key]), 0);
  const models = Object.values(modelUsage);
  if (models.length === 0) {
    return sum(usage, ['input_tokens', 'output_tokens', 'cache_read_input_tokens', 'cache_creation_input_tokens']);
  }
  const keys = ['inputTokens', 'outputTokens', 'cacheReadInputTokens', 'cacheCreationInputTokens'];
  return models.reduce((total, model) => total + sum(model, keys), 0);
}

function subjectOf(input: z.infer<typeof toolInput>, cwd: string): string | undefined {
  const file = input.file_path ?? input.notebook_path;
  if (file !== undefined) return path.relative(cwd, path.resolve(cwd, file));
  return input.command ?? input.pattern ?? input.url ?? input.query ?? input.description;
}
