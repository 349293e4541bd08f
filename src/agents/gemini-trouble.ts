import type { Trouble } from './agent';

const SIGNED_OUT_CODE = 41;

/** Words that say more than the status does. The first match decides. */
const BY_WORDS: [Trouble['kind'], RegExp][] = [
  ['lost-conversation', /^Error resuming session/m],
  ['context', /input token count.* exceeds|context window/i],
  ['login', /API key (not valid|expired)|invalid authentication|invalid_grant/i],
  ['billing', /requires billing|billing account|credits are depleted/i],
  ['usage-limit', /exhausted your|exceeded your current quota|RESOURCE_EXHAUSTED/],
  ['outage', /fetch failed|overloaded|ECONN|ENOTFOUND|ETIMEDOUT|EAI_AGAIN/],
];

/** `text` is the error that the run ended with. The exit code is the HTTP status modulo 256. */
export function geminiTrouble(text: string, code: number | undefined): Trouble | undefined {
  const byCode = code === SIGNED_OUT_CODE ? 'login' : kindOfStatus((code ?? 0) + 256);
  const kind = BY_WORDS.find(([, words]) => words.test(text))?.[0] ?? byCode;
  return kind && { kind, text, ...(kind === 'usage-limit' && { resetsAt: resetIn(text) }) };
}

/** For a line of standard error which says that a request will be tried again. */
export function retryIn(line: string): { attempt: string; trouble: Trouble } | undefined {
  const [, attempt, status] = /^Attempt (\d+) failed(?: with (?:status )?(\d{3}))?/.exec(line) ?? [];
  if (attempt === undefined) return undefined;
  const kind = status === '429' || line.includes('quota') ? 'usage-limit' : 'outage';
  return { attempt, trouble: { kind, text: line } };
}

function kindOfStatus(status: number): Trouble['kind'] | undefined {
  if (status === 401) return 'login';
  if (status === 429) return 'usage-limit';
  return status >= 500 && status <= 504 ? 'outage' : undefined;
}

/** From "reset after 1h59m30s". */
function resetIn(text: string): number | undefined {
  const [, hours = 0, minutes = 0, seconds = 0] =
    /reset after (?:(\d+)h)?(?:(\d+)m(?!s))?(?:(\d+(?:\.\d+)?)s)?/.exec(text) ?? [];
  const wait = Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds);
  return wait > 0 ? Date.now() + Math.ceil(wait) * 1000 : undefined;
}
