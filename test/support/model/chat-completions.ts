import { randomUUID } from 'node:crypto';
import path from 'node:path';
import * as z from 'zod';
import { TOKENS_PER_ANSWER, type ModelRequest, type Reply } from './script';
import { json, type HttpResponse, type WireFormat } from './wire-format';

const Parts = z.array(z.object({ text: z.string().optional() }));
const Content = z.union([z.string(), Parts.transform((parts) => parts.map(({ text }) => text).join('\n'))]);

const Body = z.object({
  model: z.string(),
  stream: z.boolean().default(false),
  messages: z.array(z.object({ role: z.string(), content: Content.nullish().transform((text) => text ?? '') })),
  tools: z.array(z.object({ function: z.object({ name: z.string() }) })).default([]),
});
type Body = z.infer<typeof Body>;

/** The format has no mark for a failed tool call, so this goes by Copilot's words. */
const FAILURE = /^(Permission (denied|to)|Tool '.*' does not exist)/;

/** OpenAI's Chat Completions API, with Copilot CLI's names for tools. */
export const chatCompletions: WireFormat = {
  path: /^\/v1\/chat\/completions$/,
  decode(value) {
    const body = Body.parse(value);
    return { request: toRequest(body), encode: (reply) => toResponse(reply, body) };
  },
};

function toRequest(body: Body): ModelRequest {
  const [prompt = ''] = textsOf('user', body);
  return {
    prompt: prompt.replace(/^<current_datetime>.*\s*/, ''),
    turn: textsOf('assistant', body).length,
    toolResults: textsOf('tool', body).map((text) => ({ text, failed: FAILURE.test(text) })),
    tools: body.tools.map((tool) => tool.function.name),
  };
}

function textsOf(role: string, { messages }: Body): string[] {
  return messages.filter((message) => message.role === role).map(({ content }) => content);
}

function toResponse(reply: Reply, body: Body): HttpResponse {
  switch (reply.kind) {
    case 'say':
      return completion({ content: reply.text }, body);
    case 'read':
      return toolCall('view', { path: absolute(reply.path, body) }, body);
    case 'write':
      return toolCall('create', { path: absolute(reply.path, body), file_text: reply.content }, body);
    case 'run':
      // A tool that no other move stands for, such as an MCP server's, is run by its name.
      if (body.tools.some((tool) => tool.function.name === reply.command)) return toolCall(reply.command, {}, body);
      return toolCall('bash', { command: reply.command, description: 'Run a command' }, body);
    case 'usage-limit': {
      const seconds = Math.max(0, Math.ceil((reply.resetsAt.getTime() - Date.now()) / 1000));
      const details = { type: 'usage_limit_reached', resets_at: Math.ceil(reply.resetsAt.getTime() / 1000) };
      const body = { error: { ...details, message: 'The usage limit has been reached' } };
      return json(429, body, { 'retry-after': String(seconds) });
    }
    case 'unauthorized':
      return error(401, 'invalid_api_key', 'Incorrect API key provided.');
    case 'server-error':
      return error(500, 'server_error', 'The server had an error.');
    case 'billing':
      return error(429, 'insufficient_quota', 'You exceeded your current quota, please check your billing details.');
    case 'context-overflow':
      return error(400, 'context_length_exceeded', 'Your input exceeds the context window of this model.');
  }
}

/** Copilot's tools take whole paths, and it tells the model where it is. */
function absolute(file: string, body: Body): string {
  const folder = /Current working directory: (.+)/.exec(textsOf('system', body).join('\n'))?.[1];
  return folder === undefined ? file : path.resolve(folder, file);
}

function toolCall(name: string, input: object, body: Body): HttpResponse {
  const call = { index: 0, id: `call_${randomUUID()}`, type: 'function' };
  return completion({ tool_calls: [{ ...call, function: { name, arguments: JSON.stringify(input) } }] }, body);
}

function completion(answer: { content: string } | { tool_calls: object[] }, { model, stream }: Body): HttpResponse {
  const { input, cachedInput, output } = TOKENS_PER_ANSWER;
  const usage = {
    prompt_tokens: input + cachedInput,
    prompt_tokens_details: { cached_tokens: cachedInput },
    completion_tokens: output,
    total_tokens: input + cachedInput + output,
  };
  const head = { id: `chatcmpl-${randomUUID()}`, created: 1, model };
  const message = { role: 'assistant', ...answer };
  const ending = { index: 0, finish_reason: 'content' in answer ? 'stop' : 'tool_calls' };
  if (!stream) return json(200, { ...head, object: 'chat.completion', choices: [{ ...ending, message }], usage });

  const chunks = [
    { choices: [{ index: 0, delta: message, finish_reason: null }] },
    { choices: [{ ...ending, delta: {} }], usage },
  ].map((chunk) => JSON.stringify({ ...head, object: 'chat.completion.chunk', ...chunk }));
  const body = [...chunks, '[DONE]'].map((data) => `data: ${data}\n\n`).join('');
  return { status: 200, headers: { 'content-type': 'text/event-stream' }, body };
}

function error(status: number, code: string, message: string): HttpResponse {
  return json(status, { error: { type: code, code, message } });
}
