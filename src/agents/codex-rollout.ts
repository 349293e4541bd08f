// Codex's own record of a conversation. It alone has the tokens of a turn that was cut short, and a limit's exact end.
import { closeSync, fstatSync, openSync, readdirSync, readSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { parseLine } from './stream';

/** A count follows every answer, so the latest is near the end of what may be a very large file. */
const TAIL_BYTES = 2 ** 21;

const limitWindow = z.object({ used_percent: z.number(), resets_at: z.number() }).nullish().catch(undefined);

const countSchema = z.object({
  payload: z.object({
    type: z.literal('token_count'),
    info: z.object({ total_token_usage: z.object({ input_tokens: z.number(), output_tokens: z.number() }) }).nullish(),
    rate_limits: z.object({ primary: limitWindow, secondary: limitWindow }).nullish(),
  }),
});

/** `tokens` is for the whole conversation. `resetsAt` is when the last of the limits that are used up ends. */
export function readRollout(home: string, thread: string): { tokens?: number; resetsAt?: number } {
  const counts = lastLines(path.join(home, 'sessions'), thread)
    .flatMap((line) => parseLine(countSchema, line)?.payload ?? [])
    .reverse();
  const usage = counts.find(({ info }) => info)?.info?.total_token_usage;
  const limits = counts[0]?.rate_limits;
  const resets = [limits?.primary, limits?.secondary].flatMap((limit) =>
    limit && limit.used_percent >= 100 ? limit.resets_at * 1000 : [],
  );
  return {
    tokens: usage && usage.input_tokens + usage.output_tokens,
    resetsAt: resets.length > 0 ? Math.max(...resets) : undefined,
  };
}

function lastLines(sessions: string, thread: string): string[] {
  let file: number | undefined;
  try {
    const names = readdirSync(sessions, { recursive: true, encoding: 'utf8' });
    const name = names.find((candidate) => candidate.endsWith(`-${thread}.jsonl`));
    if (name === undefined) return [];
    file = openSync(path.join(sessions, name), 'r');
    const tail = Buffer.alloc(TAIL_BYTES);
    const length = readSync(file, tail, { position: Math.max(0, fstatSync(file).size - TAIL_BYTES) });
    return tail.toString('utf8', 0, length).split('\n');
  } catch {
    // It can be told to keep no record.
    return [];
  } finally {
    if (file !== undefined) closeSync(file);
  }
}
