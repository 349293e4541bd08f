import { setTimeout as sleep } from 'node:timers/promises';
import type { Live } from '../protocol/socket';
import type { Ending } from '../sprint/events';
import type { Problem } from '../sprint/problem';
import { RunEnd } from './context';

/** How the outside steers a run: from a signal, a socket or a clock. */
export class Controls {
  winding: Live['winding'];
  hold: Problem | undefined;
  /** Called when the stories or the journal have been changed from outside. */
  onWake: (() => void) | undefined;
  private readonly aborter = new AbortController();
  private waker = new AbortController();

  /** Its reason is the `RunEnd` to end with. */
  get signal(): AbortSignal {
    return this.aborter.signal;
  }

  end(ending: Ending): void {
    this.winding = 'stopping';
    this.aborter.abort(new RunEnd(ending));
    this.wake();
  }

  pause(): void {
    this.winding ??= 'pausing';
    this.wake();
  }

  wake(): void {
    this.waker.abort();
    this.waker = new AbortController();
    this.onWake?.();
  }

  /** Waits until woken, or for so long at most. */
  async rest(milliseconds: number): Promise<void> {
    this.signal.throwIfAborted();
    await sleep(milliseconds, undefined, { signal: this.waker.signal }).catch(() => undefined);
    this.signal.throwIfAborted();
  }
}
