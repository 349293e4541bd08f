import { stripVTControlCharacters } from 'node:util';
import { GLYPHS } from '../sprint/wording';

const STYLES: Partial<Record<string, string>> = {
  [GLYPHS.done]: '32',
  [GLYPHS.failed]: '31',
  [GLYPHS['needs-you']]: '33',
  [GLYPHS.running]: '1',
  [GLYPHS.quote]: '2',
  [GLYPHS.blocked]: '2',
  [GLYPHS.skipped]: '2',
};

/** Text from an agent or a story must not move a terminal's cursor or set its title. */
export function printable(text: string): string {
  return stripVTControlCharacters(text).replace(/[^\P{Cc}\t\n]/gu, '');
}

/** For a command that the user may paste into a shell. */
export function shellWord(text: string): string {
  return /^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** Colours a line by the glyph that it starts with. */
export function colourLine(line: string): string {
  const style = STYLES[/^ *(.) /.exec(line)?.[1] ?? ''];
  return style === undefined ? line : `\x1b[${style}m${line}\x1b[0m`;
}
