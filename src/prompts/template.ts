import Mustache from 'mustache';
import { UserError } from '../sprint/problem';
import { abridge } from '../sprint/text';

const CLOSE_EACH = 'Close each {{ with }}, and each {{#name}} with {{/name}}.';

export type TemplateValues = Record<string, string | number | boolean>;

/** A prompt with `{{name}}` for a value, and `{{#name}}…{{/name}}` for a part that is left out when that is empty. */
export interface Template {
  text: string;
  /** Where the user's own template is, relative to the workspace. */
  file: string;
}

/** Values are inserted as they are: they are not escaped, and not parsed as templates. */
export function fill({ file, text }: Template, values: TemplateValues): string {
  const template = { file, text: text.replace(/\r\n?/g, '\n') };
  rejectUnknownNames(template, parse(template), Object.keys(values));
  return Mustache.render(template.text, values, undefined, { escape: String });
}

function parse(template: Template): Mustache.TemplateSpans {
  try {
    return Mustache.parse(template.text);
  } catch (error) {
    const [, cause = String(error), offset = '0'] = /^(.*) at (\d+)$/.exec((error as Error).message) ?? [];
    throw userError(template, startOfFault(cause, template.text.slice(0, Number(offset))), `${cause}.`, CLOSE_EACH);
  }
}

/** Returns the offset of the mistake. For an unclosed tag or section, Mustache reports a position far below it. */
function startOfFault(cause: string, read: string): number {
  if (cause === 'Unclosed tag') return read.lastIndexOf('{{');
  if (!cause.startsWith('Unclosed section')) return read.length;
  const open: number[] = [];
  for (const tag of read.matchAll(/{{\s*([#^/])/g)) {
    if (tag[1] === '/') open.pop();
    else open.push(tag.index);
  }
  return open.at(-1) ?? read.length;
}

function rejectUnknownNames(template: Template, spans: Mustache.TemplateSpans, names: string[]): void {
  for (const [kind, name, offset, , inner] of spans) {
    if (kind === 'text' || kind === '!' || kind === '=') continue;
    // An unclosed tag is parsed up to the end of the next tag.
    if (name.includes('{{')) throw userError(template, offset, 'Unclosed tag.', CLOSE_EACH);
    if (!names.includes(name)) {
      throw userError(template, offset, `{{${name}}} is not a known value.`, `Use one of ${names.join(', ')}.`);
    }
    if (Array.isArray(inner)) rejectUnknownNames(template, inner, names);
  }
}

function userError({ text, file }: Template, offset: number, cause: string, remedy: string): UserError {
  return new UserError({
    kind: 'invalid-syntax',
    cause,
    remedy,
    place: { file, line: text.slice(0, offset).split('\n').length },
  });
}

/** Wraps the text in a code fence that is longer than any run of backticks in it. */
export function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}\n${text}\n${fence}`;
}

export function bullets(items: readonly string[]): string {
  return items.map((item) => `- ${item.replaceAll('\n', '\n  ')}`).join('\n');
}

export function numbered(items: readonly string[]): string {
  return items.map((item, index) => `${index + 1}. ${item.replaceAll('\n', '\n   ')}`).join('\n');
}

/** Returns the leading items that fit in `length`. If even the first is too long, returns it abridged. */
export function itemsThatFit(items: readonly string[], length: number): string[] {
  let used = 0;
  const whole = items.filter((item) => (used += item.length + 3) <= length);
  return whole.length > 0 ? whole : items.slice(0, 1).map((item) => abridge(item, length));
}
