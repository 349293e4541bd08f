import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { Refusal } from '../sprint/problem';

export const MAX_FILE_MEGABYTES = 16;

/** Keeps a byte-order mark, so that an edit in place can write it back. */
const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

/** The text of a file of the user's, or undefined when there is no such file. */
export function readTextFile(workspace: string, file: string): string | undefined {
  const absolute = path.resolve(workspace, file);
  const stats = statSync(absolute, { throwIfNoEntry: false });
  if (!stats) return undefined;
  const refusal = (cause: string, remedy: string) => new Refusal({ cause, remedy, place: { file } });
  if (!stats.isFile()) throw refusal('This is not a file.', 'Move it out of the way.');
  if (stats.size > MAX_FILE_MEGABYTES * 1024 * 1024) {
    throw refusal(`The file is over the limit of ${MAX_FILE_MEGABYTES} MB.`, 'Move some of it elsewhere.');
  }
  const bytes = readFileSync(absolute);
  try {
    return utf8.decode(bytes);
  } catch {
    throw refusal('The file is not UTF-8 text.', 'Save it with the encoding UTF-8.');
  }
}
