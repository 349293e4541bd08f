import { t } from '@vscode/l10n';
import * as z from 'zod';
import { entrySchema, type JournalEntry, type SprintEvent } from '../sprint/journal/events';
import { applyEntry, emptySprintState, type SprintState } from '../sprint/journal/sprint-state';
import { UserError } from '../sprint/problem';
import { JournalFile } from './journal-file';
import { journalFile } from './paths';
import { SpareCopies } from './spare-copies';

/** Compiling the schema saves time only after about this many lines. The compiled schema validates in the same way. */
const COMPILE_AFTER_LINES = 2000;

let compiledSchema: typeof entrySchema | undefined;

/**
 * A sprint's history: an append-only file of JSON lines, and the `SprintState` that results from them.
 *
 * The runner writes what happens, and a command or the editor adds the user's decisions. Each line is one append,
 * and every writer folds what it reads back, so all of them agree on the order.
 */
export class Journal {
  /** Called for each entry that is read from now on, whoever wrote it. */
  onEntry: ((entry: JournalEntry, sprintState: SprintState) => void) | undefined;
  /** Called when the file has been deleted, and put back from its spare copy. */
  onRestore: (() => void) | undefined;
  spares: SpareCopies | undefined;
  /** Relative to the workspace. */
  readonly file: string;
  private readonly lines: JournalFile<JournalEntry>;
  private folded = emptySprintState();

  constructor(
    private readonly workspace: string,
    readonly branch: string,
  ) {
    this.file = journalFile(branch);
    this.lines = new JournalFile(workspace, this.file, (value, line) => parse(value, this.file, line));
  }

  /** Starts keeping a spare copy in this folder. Returns whether the journal was restored from an earlier copy. */
  keepSpares(folder: string, mayRestore: boolean): boolean {
    const spares = new SpareCopies(this.workspace, folder, this.file);
    const wasLost = mayRestore && spares.restore();
    this.read();
    spares.saveJournal(true);
    this.spares = spares;
    return wasLost;
  }

  /** Returns the state, including whatever has been appended since the last call. */
  read(): SprintState {
    const known = this.bytesRead;
    const isSameFile = this.lines.readAppended((entry) => {
      applyEntry(this.folded, entry);
      this.onEntry?.(entry, this.folded);
    });
    if (!isSameFile) {
      if (this.spares?.restore()) this.onRestore?.();
      else this.refold();
      return this.read();
    }
    if (this.bytesRead > known) this.spares?.saveJournal();
    return this.folded;
  }

  /** How many bytes of the file have been applied to the state. */
  get bytesRead(): number {
    return this.lines.bytesRead;
  }

  /** The file's size on disk. */
  get size(): number {
    return this.lines.size;
  }

  append(event: SprintEvent): SprintState {
    // Reading first restores a deleted file, and throws if a newer version has written to it.
    this.read();
    // An event such as `ticked` says that a file was written, so the spare files are saved before the journal.
    this.spares?.saveFiles();
    this.lines.append(event, { flush: event.type === 'landing' });
    return this.read();
  }

  /** Rebuilds the state after the file was replaced. The listener is not called, since the entries are not new. */
  private refold(): void {
    const { onEntry } = this;
    this.folded = emptySprintState();
    this.lines.rewind();
    this.onEntry = undefined;
    try {
      this.read();
    } finally {
      this.onEntry = onEntry;
    }
  }
}

function parse(value: unknown, file: string, line: number): JournalEntry {
  const schema = line <= COMPILE_AFTER_LINES ? entrySchema : (compiledSchema ??= z.compile(entrySchema));
  const entry = schema.safeParse(value);
  if (entry.success) return entry.data;
  throw new UserError({
    kind: 'newer-format',
    place: { file, line },
    cause: t`A line of the journal was written by a newer version of Ralph Sprint, or has been edited.`,
    remedy: t`Update Ralph Sprint, or remove the line.`,
  });
}
