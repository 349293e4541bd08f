import { closeSync, fstatSync, fsyncSync, mkdirSync, openSync, readSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { entrySchema, type Entry, type SprintEvent } from '../sprint/events';
import { emptyLedger, enter, type Ledger } from '../sprint/ledger';
import { Refusal } from '../sprint/problem';
import { ensureRunFolder, sprintFolder } from './paths';

const NEWLINE = 0x0a;

/**
 * A sprint's history: a file of JSON lines that only grows, and the ledger that they fold to.
 *
 * The runner writes what happens, and a command or the editor adds the user's decisions. Each line is one append,
 * and every writer folds what it reads back, so all of them agree on the order.
 */
export class Journal {
  /** Called for each entry that is read from now on, whoever wrote it. */
  onEntry: ((entry: Entry, ledger: Ledger) => void) | undefined;
  private readonly file: string;
  private folded = emptyLedger();
  private inode = 0;
  private offset = 0;
  private lines = 0;

  constructor(
    private readonly workspace: string,
    readonly branch: string,
  ) {
    this.file = `${sprintFolder(branch)}/journal.jsonl`;
  }

  /** The ledger, with whatever has been appended since the last call. */
  read(): Ledger {
    const stats = statSync(this.path, { throwIfNoEntry: false });
    const size = stats?.size ?? 0;
    if (stats?.ino !== this.inode || size < this.offset) {
      [this.folded, this.inode, this.offset, this.lines] = [emptyLedger(), stats?.ino ?? 0, 0, 0];
    }
    if (size === this.offset) return this.folded;

    const bytes = this.using('r', (descriptor) => readRange(descriptor, this.offset, size));
    // A last line with no end is still being written, or was torn by a crash.
    for (let start = 0, end; (end = bytes.indexOf(NEWLINE, start)) >= 0; start = end + 1) {
      const entry = this.parse(bytes.toString('utf8', start, end));
      this.offset += end + 1 - start;
      this.lines++;
      if (!entry) continue;
      enter(this.folded, entry);
      this.onEntry?.(entry, this.folded);
    }
    return this.folded;
  }

  append(event: SprintEvent): Ledger {
    if (this.offset === 0) {
      ensureRunFolder(this.workspace);
      mkdirSync(path.dirname(this.path), { recursive: true });
    }
    this.using('a+', (descriptor) => {
      const { size } = fstatSync(descriptor);
      const isTorn = size > 0 && readRange(descriptor, size - 1, size)[0] !== NEWLINE;
      // The mark spoils a torn line that lacks only its end: nobody acted on it, so it must not come true later.
      writeFileSync(descriptor, `${isTorn ? '~\n' : ''}${JSON.stringify({ at: Date.now(), event })}\n`);
      if (event.type === 'landing') fsyncSync(descriptor);
    });
    return this.read();
  }

  private get path(): string {
    return path.join(this.workspace, this.file);
  }

  private using<T>(flags: string, use: (descriptor: number) => T): T {
    const descriptor = openSync(this.path, flags);
    try {
      return use(descriptor);
    } finally {
      closeSync(descriptor);
    }
  }

  private parse(line: string): Entry | undefined {
    let value: unknown;
    try {
      value = JSON.parse(line);
    } catch {
      return undefined; // Torn by a crash, before anything that it announced was done.
    }
    const entry = entrySchema.safeParse(value);
    if (entry.success) return entry.data;
    throw new Refusal({
      place: { file: this.file, line: this.lines + 1 },
      cause: 'This line of the journal was written by a newer Ralph Sprint, or has been edited.',
      remedy: 'Update Ralph Sprint, or remove the line.',
    });
  }
}

function readRange(descriptor: number, start: number, end: number): Buffer {
  const buffer = Buffer.allocUnsafe(end - start);
  return buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, start));
}
