import { t } from '@vscode/l10n';
import { UserError } from '../sprint/problem';
import { watchEntrySchema, type WatchEvent } from '../sprint/watcher/events';
import { applyWatchEvent, emptyWatcherState, type WatcherState } from '../sprint/watcher/watch';
import { JournalFile } from './journal-file';
import { WATCHER_FOLDER } from './paths';

export const WATCH_JOURNAL_FILE = `${WATCHER_FOLDER}/journal.jsonl`;

/** Relative to the workspace. It holds the finding's page and its screenshots. */
export function findingFolder(id: string): string {
  return `${WATCHER_FOLDER}/findings/${id}`;
}

export function findingFile(id: string): string {
  return `${findingFolder(id)}/${id}.md`;
}

/** The Watcher's journal, which all sprints share. As with a sprint's, any process may append the user's decisions. */
export class WatchJournal {
  private readonly lines: JournalFile<WatchEvent>;
  private folded = emptyWatcherState();

  constructor(workspace: string) {
    this.lines = new JournalFile(workspace, WATCH_JOURNAL_FILE, parse);
  }

  /** How many bytes have been read. Zero after a read means that the Watcher has never run. */
  get bytesRead(): number {
    return this.lines.bytesRead;
  }

  read(): WatcherState {
    while (!this.lines.readAppended((event) => applyWatchEvent(this.folded, event))) {
      this.folded = emptyWatcherState();
      this.lines.rewind();
    }
    return this.folded;
  }

  append(event: WatchEvent): WatcherState {
    this.lines.append(event, { flush: true });
    return this.read();
  }
}

function parse(value: unknown, line: number): WatchEvent {
  const { data } = watchEntrySchema.safeParse(value);
  if (data) return data.event;
  throw new UserError({
    kind: 'newer-format',
    place: { file: WATCH_JOURNAL_FILE, line },
    cause: t`A line of the Watcher's journal was written by a newer version of Ralph Sprint, or has been edited.`,
    remedy: t`Update Ralph Sprint, or remove the line.`,
  });
}
