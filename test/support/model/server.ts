import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json as readJson } from 'node:stream/consumers';
import { anthropic } from './anthropic';
import { chatCompletions } from './chat-completions';
import { generateContent } from './generate-content';
import { responses } from './responses';
import { say, type ModelRequest, type Script } from './script';
import { json, type HttpResponse } from './wire-format';

const FORMATS = [anthropic, chatCompletions, responses, generateContent];

export interface ModelServer {
  url: string;
  /** The requests that the script was given, in the order that they arrived. */
  requests: ModelRequest[];
  /** Drops any reply that is still held. Rejects with the script's error if it threw, as a failed assertion does. */
  close(): Promise<void>;
}

/** Starts a model on loopback that does as the script says, for real agent programs to talk to. */
export async function startModelServer(script: Script): Promise<ModelServer> {
  const requests: ModelRequest[] = [];
  const errors: unknown[] = [];

  async function respond(incoming: IncomingMessage): Promise<HttpResponse> {
    const [path = ''] = (incoming.url ?? '').split('?');
    const format = FORMATS.find((candidate) => candidate.path.test(path));
    if (!format || incoming.method !== 'POST') return refusal(404, `${path} is not scripted.`);
    const body = await readJson(incoming);
    try {
      const { request, encode } = format.decode(body);
      // Agents ask for titles and summaries on the side, and offer no tools when they do.
      if (request.tools.length === 0) return encode(say('A scripted conversation'));
      requests.push(request);
      return encode(await script(request));
    } catch (error) {
      errors.push(error);
      throw error;
    }
  }

  const server = createServer(async (incoming, outgoing) => {
    // An agent soon gives up on a 400, whereas it would retry a 500 for minutes.
    const { status, headers, body } = await respond(incoming).catch((error) => refusal(400, String(error)));
    outgoing.writeHead(status, headers).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
      if (errors.length > 0) throw errors[0];
    },
  };
}

function refusal(status: number, message: string): HttpResponse {
  return json(status, { error: { message } });
}
