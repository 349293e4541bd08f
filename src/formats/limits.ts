import { t } from '@vscode/l10n';
import { MAX_STORIES } from '../sprint/stories/stories';
import { importError, type ImportSource } from './reading';

const MAX_PROSE = 1_000_000;
const MAX_LINES = 30_000;

export function requireTaskCountInLimit(source: ImportSource, count: number): void {
  if (count <= MAX_STORIES) return;
  throw importError(
    source,
    'too-large',
    t`There are more than ${MAX_STORIES} tasks, which is the limit for a sprint.`,
    t`Split the file.`,
  );
}

/** Rejects long or deeply nested text. Markdown and YAML parsers are far slower than JSON's, and they recurse. */
export function requireParsableSize(source: ImportSource, text: string): void {
  if (text.length > MAX_PROSE || text.split('\n', MAX_LINES + 1).length > MAX_LINES) {
    const cause = t`The text is over the limit of ${MAX_PROSE} characters or ${MAX_LINES} lines for Markdown and YAML.`;
    throw importError(source, 'too-large', cause, t`Split the file.`);
  }
  requireTaskCountInLimit(source, text.match(/^[ \t]*(?:[-*+]|\d+[.)]) \[.\]/gm)?.length ?? 0);
  const deep = /^(?:[ \t]{0,3}(?:>|[-*+][ \t]|\d{1,9}[.)][ \t])){50}|^[ \t]{200,}[-*+\d]|(?:[[{] ?){100}/m.exec(text);
  if (!deep) return;
  throw importError(
    source,
    'too-large',
    t`The content is nested too deeply.`,
    t`Use fewer levels of nesting.`,
    text.slice(0, deep.index).split('\n').length,
  );
}
