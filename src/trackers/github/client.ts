// A client of GitHub's REST API that uses one server and one token.
import { setTimeout as sleep } from 'node:timers/promises';
import { Octokit } from '@octokit/core';
import { paginateRest } from '@octokit/plugin-paginate-rest';
import { throttling } from '@octokit/plugin-throttling';
import * as z from 'zod';
import { UserError } from '../../sprint/problem';
import { oneLine, shorten } from '../../sprint/text';
import type { Server } from './address';
import type { ResponseCache } from './response-cache';

const Client = Octokit.plugin(paginateRest, throttling);

const REQUEST_MS = 30_000;
const PAUSES_MS = [500, 2000];
const RATE_LIMIT_WAITS = 3;

export interface GitHubSession {
  server: Server;
  token: string;
  signal: AbortSignal;
  /** Give a cache to a client that repeats the same reads. */
  cache?: ResponseCache;
  /** It is called when a wait for a rate limit begins. */
  onWait?: (seconds: number) => void;
}

type Parameters = Record<string, unknown>;

const errorSchema = z.object({ status: z.number().optional(), response: z.unknown().optional(), message: z.string() });

/** Its message contains no token, and it keeps no reference to the request. */
export class GitHubError extends Error {
  constructor(
    message: string,
    /** It is undefined if there was no response. */
    readonly status?: number,
    readonly isLimited = false,
  ) {
    super(message);
  }

  /** A write that fails in this way may still have taken effect. */
  get isUnclear(): boolean {
    return this.status === undefined || this.status >= 500;
  }
}

const REMEDIES: Partial<Record<number, string>> = {
  401: 'Sign in to GitHub again, or renew the token.',
  403: 'Make sure that your token has permission to read and write issues there.',
  404: 'Make sure that the repository exists, and that your token has permission to read and write its issues.',
  410: 'Make sure that the repository has issues turned on.',
  422: 'Fix the problem on GitHub, and run again.',
};

/** Turns an error that no retry would fix into a `UserError`. */
export function withUserErrors<T>(work: Promise<T>): Promise<T> {
  return work.catch((error: unknown) => {
    const remedy = error instanceof GitHubError && !error.isLimited && REMEDIES[error.status ?? 0];
    throw remedy ? new UserError({ kind: 'server-refused', cause: error.message, remedy }) : error;
  });
}

/** Rate limits are waited out. A route is written as in GitHub's documents: `GET /repos/{owner}/{repo}`. */
export class GitHub {
  private readonly octokit: InstanceType<typeof Client>;
  private limitedUntil = 0;

  constructor(private readonly session: GitHubSession) {
    const { server, token, onWait } = session;
    // The plugin's own wait could not be cancelled, so ours is in `fetch`.
    const wait = (seconds: number, { method }: { method: string }, _octokit: unknown, waits: number) => {
      this.limitedUntil = Date.now() + seconds * 1000;
      onWait?.(seconds);
      // After the wait, a write could undo what people have done meanwhile. `retrying` reads again first.
      return method === 'GET' && waits < RATE_LIMIT_WAITS;
    };
    this.octokit = new Client({
      auth: token,
      baseUrl: server.api,
      userAgent: 'ralph-sprint',
      request: { fetch: this.fetch },
      throttle: { onRateLimit: wait, onSecondaryRateLimit: wait, retryAfterBaseValue: 0 },
    });
  }

  read<T>(route: string, parameters: Parameters, schema: z.ZodType<T>): Promise<T> {
    return this.retrying(() => this.send(route, parameters, schema));
  }

  /** Reads every page. */
  list<T>(route: string, parameters: Parameters, item: z.ZodType<T>): Promise<T[]> {
    const all = () => this.octokit.paginate(route, { per_page: 100, ...parameters });
    return this.retrying(() => this.answer(all, z.array(item)));
  }

  /** Sends the request once, with no retry. */
  send<T>(route: string, parameters: Parameters, schema: z.ZodType<T>): Promise<T> {
    return this.answer(async (): Promise<unknown> => (await this.octokit.request(route, parameters)).data, schema);
  }

  /** Retries after an unclear failure or a rate limit. Work that writes must first check whether it already has. */
  async retrying<T>(work: () => Promise<T>): Promise<T> {
    for (const pause of PAUSES_MS) {
      try {
        return await work();
      } catch (error) {
        if (!(error instanceof GitHubError && (error.isUnclear || error.isLimited))) throw error;
        await sleep(pause, undefined, { signal: this.session.signal }).catch(() => undefined);
      }
    }
    return work();
  }

  private async answer<T>(ask: () => Promise<unknown>, schema: z.ZodType<T>): Promise<T> {
    const { server, token, signal } = this.session;
    signal.throwIfAborted();
    const { limitedUntil } = this;
    const parsed = schema.safeParse(
      await ask().catch((error: unknown) => {
        signal.throwIfAborted();
        const { status, response, message } = errorSchema.catch({ message: String(error) }).parse(error);
        const detail = shorten(oneLine(message.replaceAll(token, '[hidden]')), 300);
        if (response === undefined) throw new GitHubError(`${server.host} did not answer (${detail}).`);
        throw new GitHubError(
          `${server.host} answered ${status ?? ''} (${detail}).`,
          status,
          status === 429 || this.limitedUntil !== limitedUntil,
        );
      }),
    );
    if (!parsed.success) throw new GitHubError(`${server.host} did not send a valid GitHub response.`);
    return parsed.data;
  }

  /** The link to a next page could lead anywhere. Across a redirect, `fetch` itself drops the token. */
  private readonly fetch = async (url: string, init: RequestInit): Promise<Response> => {
    const { server, signal, cache } = this.session;
    if (new URL(url).origin !== new URL(server.api).origin) throw new Error('it points to another server');
    if (this.limitedUntil > Date.now()) await sleep(this.limitedUntil - Date.now(), undefined, { signal });
    const send = (more: Record<string, string>) =>
      fetch(url, {
        ...init,
        headers: { ...(init.headers as Record<string, string>), ...more },
        signal: AbortSignal.any([signal, AbortSignal.timeout(REQUEST_MS)]),
      });
    return cache && init.method === 'GET' ? cache.read(url, send) : send({});
  };
}
