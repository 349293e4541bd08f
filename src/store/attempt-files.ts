// Reads an attempt's logs and screenshots for display, within size limits.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { t } from '@vscode/l10n';
import { UserError } from '../sprint/problem';
import { SCREENSHOTS_FOLDER } from './logs';
import { readRange } from './tail';

/** An abridged log keeps this much of its start and of its end. A prompt fits whole. */
const KEPT_BYTES = { start: 20_000, end: 40_000 };
const MAX_PICTURE_MEGABYTES = 5;
const PICTURE = /\.(png|jpe?g|webp)$/i;

/** Lists the files, oldest first, without links and most empty files. Returns undefined if the folder is missing. */
export function attemptFiles(folder: string): { logs: string[]; screenshots: string[] } | undefined {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return undefined;
  const entriesOf = (inner: string) => readdirSync(path.join(folder, inner), { withFileTypes: true });
  const filesIn = (inner: string): string[] =>
    entriesOf(inner).flatMap((entry) => {
      const name = path.posix.join(inner, entry.name);
      if (entry.isDirectory()) return inner !== '' || name === SCREENSHOTS_FOLDER ? filesIn(name) : [];
      return entry.isFile() ? [name] : [];
    });
  const names = filesIn('')
    .map((name) => ({ name, stats: statSync(path.join(folder, name), { throwIfNoEntry: false }) }))
    .flatMap(({ name, stats }) =>
      stats && (stats.size > 0 || /^(agent|check)\.log$/.test(name)) ? [{ name, at: stats.mtimeMs }] : [],
    )
    .sort((a, b) => a.at - b.at)
    .map(({ name }) => name);
  return {
    logs: names.filter((name) => /^[^/]+\.(log|md)$/.test(name)),
    screenshots: names.filter((name) => PICTURE.test(name)),
  };
}

/** Returns a file's full path. Throws for any name that `attemptFiles` does not list. */
export function attemptFile(folder: string, name: string): string {
  const { logs = [], screenshots = [] } = attemptFiles(folder) ?? {};
  if ([...logs, ...screenshots].includes(name)) return path.join(folder, name);
  throw new UserError({
    kind: 'not-found',
    cause: t`The file ${name} no longer exists.`,
    remedy: t`Old logs are removed to save space.`,
  });
}

/** Returns the whole file, or the start and the end of a long one, cut at line ends where possible. */
export function readAbridged(file: string): string {
  const { size } = statSync(file);
  if (size <= KEPT_BYTES.start + KEPT_BYTES.end) return readRange(file, 0, size).toString();
  const start = readRange(file, 0, KEPT_BYTES.start)
    .toString()
    .replace(/\n[^\n]*$|\uFFFD$/, '');
  const end = readRange(file, size - KEPT_BYTES.end, size)
    .toString()
    .replace(/^[^\n]*\n(?!$)|^\uFFFD+/, '');
  const left = Math.ceil((size - Buffer.byteLength(start + end)) / 1000);
  return `${start}\n[… ${left} KB left out. Open the file to read it all. …]\n${end}`;
}

export function readPicture(file: string): string {
  if (statSync(file).size > MAX_PICTURE_MEGABYTES * 1024 * 1024) {
    throw new UserError({
      kind: 'too-large',
      cause: t`The image is larger than ${MAX_PICTURE_MEGABYTES} MB.`,
      remedy: t`Open the file to see it.`,
    });
  }
  const type = path.extname(file).slice(1).toLowerCase().replace('jpg', 'jpeg');
  return `data:image/${type};base64,${readFileSync(file).toString('base64')}`;
}
