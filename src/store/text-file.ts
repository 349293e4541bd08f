import { appendFileSync, readFileSync, statSync, truncateSync } from 'node:fs';
import path from 'node:path';
import { t } from '@vscode/l10n';
import { UserError, type ProblemKind } from '../sprint/problem';

export const MAX_FILE_MEGABYTES = 16;

/** Keeps a byte-order mark, so that an edit in place can write it back. */
const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

/** The text of a file of the user's, or undefined when there is no such file. */
export function readTextFile(workspace: string, file: string): string | undefined {
  const absolute = path.resolve(workspace, file);
  const userError = (cause: string, remedy: string, kind: ProblemKind = 'unreadable-file') =>
    new UserError({ kind, cause, remedy, place: { file } });
  try {
    const stats = statSync(absolute);
    if (!stats.isFile())
      throw userError(t`A file was expected, but the path is a folder or a device.`, t`Move or rename it.`);
    if (stats.size > MAX_FILE_MEGABYTES * 1024 * 1024) {
      throw userError(
        t`The file is over the limit of ${MAX_FILE_MEGABYTES} MB.`,
        t`Move some of its content to another file.`,
        'too-large',
      );
    }
    return utf8.decode(readFileSync(absolute));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === undefined) throw error;
    if (code === 'ENOENT') return undefined;
    throw code === 'ERR_ENCODING_INVALID_ENCODED_DATA'
      ? userError(t`The file is not UTF-8 text.`, t`Save it with the encoding UTF-8.`)
      : userError(
          t`The file cannot be read (${code}).`,
          t`Check its permissions, and the folders and links in its path.`,
        );
  }
}

/** The text of a file that Set Up makes. */
export function requireSetUpFile(workspace: string, file: string): string {
  const text = readTextFile(workspace, file);
  if (text !== undefined) return text;
  throw new UserError({
    kind: 'not-set-up',
    cause: t`There is no ${file}.`,
    remedy: t`Run "Ralph: Set Up" in the editor, or "ralph-sprint init".`,
  });
}

/** Returns a value that changes when the file is written, replaced or removed. */
export function fileStamp(workspace: string, file: string): string {
  try {
    const { ino, size, ctimeMs } = statSync(path.resolve(workspace, file));
    return `${ino} ${size} ${ctimeMs}`;
  } catch {
    return ''; // Reading the file will report the error.
  }
}

/** Appends to a file whose text is `old`, using the file's line endings. A new file gets the title first. */
export function appendText(file: string, old: string, title: string, text: string): void {
  const before = old === '' ? title : old.endsWith('\n') ? '' : '\n';
  const size = statSync(file, { throwIfNoEntry: false })?.size ?? 0;
  try {
    appendFileSync(file, (before + text).replaceAll('\n', old.includes('\r\n') ? '\r\n' : '\n'));
  } catch (error) {
    // A full disk may have stored only a part. That is removed, because the next run writes the whole text again.
    if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) > size) truncateSync(file, size);
    throw error;
  }
}
