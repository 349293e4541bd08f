import { setTimeout } from 'node:timers/promises';

const POLL_INTERVAL = 100;

/** Asks until the answer is truthy, and returns it. For what a locator cannot wait for, such as a file or a commit. */
export async function until<T>(what: string, ask: () => T | Promise<T>, timeout = 60_000): Promise<NonNullable<T>> {
  const deadline = Date.now() + timeout;
  do {
    const answer = await ask();
    if (answer) return answer;
    await setTimeout(POLL_INTERVAL);
  } while (Date.now() < deadline);
  throw new Error(`Waited ${timeout / 1000} s in vain until ${what}.`);
}
