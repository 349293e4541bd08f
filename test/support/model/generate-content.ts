import * as z from 'zod';
import { TOKENS_PER_ANSWER, type ModelRequest, type Reply } from './script';
import { json, type HttpResponse, type WireFormat } from './wire-format';

const Part = z.object({
  text: z.string().optional(),
  functionResponse: z
    .object({ response: z.object({ output: z.string().optional(), error: z.string().optional() }) })
    .optional(),
});

const Body = z.object({
  contents: z.array(z.object({ role: z.string(), parts: z.array(Part) })),
  tools: z.array(z.object({ functionDeclarations: z.array(z.object({ name: z.string() })).default([]) })).default([]),
});

/** What Gemini CLI puts in the model's mouth when it resumes after a failure. */
const FILLER = '[The previous response was interrupted';

/** The Gemini API, with Gemini CLI's names for tools. */
export const generateContent: WireFormat = {
  path: /:streamGenerateContent$/,
  decode(value) {
    const request = toRequest(Body.parse(value));
    return { request, encode: (reply) => toResponse(reply, request) };
  },
};

function toRequest({ contents, tools }: z.infer<typeof Body>): ModelRequest {
  const fromUser = contents.filter(({ role }) => role === 'user').flatMap(({ parts }) => parts);
  return {
    prompt: fromUser.find(({ text }) => text && !text.startsWith('<session_context>'))?.text ?? '',
    turn: contents.filter(({ role, parts }) => role === 'model' && !parts[0]?.text?.startsWith(FILLER)).length,
    toolResults: fromUser
      .flatMap(({ functionResponse }) => functionResponse?.response ?? [])
      .map(({ output = '', error }) => ({ text: error ?? output, failed: error !== undefined })),
    tools: tools.flatMap(({ functionDeclarations }) => functionDeclarations.map(({ name }) => name)),
  };
}

function toResponse(reply: Reply, { tools }: ModelRequest): HttpResponse {
  switch (reply.kind) {
    case 'say':
      // In pieces, as from the service.
      return answer({ text: reply.text.slice(0, 2) }, { text: reply.text.slice(2) });
    case 'read':
      return call('read_file', { file_path: reply.path });
    case 'write':
      return call('write_file', { file_path: reply.path, content: reply.content });
    case 'run':
      // A tool that no other move stands for, such as an MCP server's, is run by its name.
      if (tools.includes(reply.command)) return call(reply.command, {});
      return call('run_shell_command', { command: reply.command });
    case 'usage-limit': {
      const delay = `${Math.ceil((reply.resetsAt.getTime() - Date.now()) / 1000)}s`;
      const type = 'type.googleapis.com/google.rpc';
      return error(429, `You have exhausted your capacity on this model. Your quota will reset after ${delay}.`, [
        { '@type': `${type}.ErrorInfo`, reason: 'QUOTA_EXHAUSTED', domain: 'cloudcode-pa.googleapis.com' },
        { '@type': `${type}.RetryInfo`, retryDelay: delay },
      ]);
    }
    case 'unauthorized':
      return error(401, 'Request had invalid authentication credentials.');
    case 'server-error':
      return error(500, 'An internal error has occurred.');
    case 'billing':
      return error(403, 'This API method requires billing to be enabled.');
    case 'context-overflow':
      return error(400, 'The input token count (1250000) exceeds the maximum number of tokens allowed (1048576).');
  }
}

function call(name: string, args: object): HttpResponse {
  return answer({ functionCall: { name, args } });
}

function answer(...parts: object[]): HttpResponse {
  const { input, cachedInput, output } = TOKENS_PER_ANSWER;
  const usageMetadata = {
    promptTokenCount: input + cachedInput,
    cachedContentTokenCount: cachedInput,
    candidatesTokenCount: output,
    totalTokenCount: input + cachedInput + output,
  };
  const chunks = parts.map((part, index) => {
    const content = { role: 'model', parts: [part] };
    const isLast = index === parts.length - 1;
    return isLast ? { candidates: [{ content, finishReason: 'STOP' }], usageMetadata } : { candidates: [{ content }] };
  });
  const body = chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join('');
  return { status: 200, headers: { 'content-type': 'text/event-stream' }, body };
}

function error(code: number, message: string, details?: object[]): HttpResponse {
  return json(code, { error: { code, message, details } });
}
