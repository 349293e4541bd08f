import type { ModelRequest, Reply } from './script';

/** Translates between one vendor's HTTP API and a script. */
export interface WireFormat {
  /** The path that this vendor's agents post their conversations to. */
  path: RegExp;
  decode(body: unknown): Exchange;
}

export interface Exchange {
  request: ModelRequest;
  encode(reply: Reply): HttpResponse;
}

export interface HttpResponse {
  status: number;
  headers: Record<string, string>;
  body: string;
}

export function json(status: number, value: unknown, headers: Record<string, string> = {}): HttpResponse {
  return { status, headers: { 'content-type': 'application/json', ...headers }, body: JSON.stringify(value) };
}

/** Server-sent events, each named for its `type`. */
export function eventStream(events: { type: string; [field: string]: unknown }[]): HttpResponse {
  const body = events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('');
  return { status: 200, headers: { 'content-type': 'text/event-stream' }, body };
}
