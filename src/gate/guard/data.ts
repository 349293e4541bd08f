// Reads a file of settings as the object that its tool gets, whether it is JSON, YAML or JavaScript.
import { parse as parseJson } from 'jsonc-parser';
import { parse as parseYaml } from 'yaml';
import { z } from 'zod';
import { languageOf } from '../../syntax/languages';
import { childrenOf, type Node } from '../../syntax/parser';
import { withSyntax } from './source';
import { fieldOf } from './tests/syntax-tree';

const DEEPEST = 20;
export const EXPORT: RegExp = /^(export default|module\.exports ?=)/;
const Data = z.record(z.string(), z.unknown());

/** Undefined if the text is no object, or is a program that computes any part of it. */
export function dataIn(text: string, file: string): Record<string, unknown> | undefined {
  const json = languageOf(file) ? withSyntax(file, text, (_, root) => root && jsonOf(exportedObject(root))) : text;
  if (json === undefined) return undefined;
  try {
    // A file such as `.eslintrc` may be in either format.
    const isJson = /\.jsonc?$/.test(file) || (!/\.ya?ml$/.test(file) && /^\s*[{/]/.test(json));
    return Data.safeParse(isJson ? parseJson(json) : parseYaml(json, { logLevel: 'error' })).data;
  } catch {
    // The text is not YAML, or is nested too deeply.
    return undefined;
  }
}

/** A node's children, without comments. */
export const codeIn = (node: Node | undefined): Node[] => childrenOf(node).filter(({ type }) => type !== 'comment');

/** The value that a program exports, if it does nothing else but perhaps give that value a name. */
function exportedObject(root: Node): Node | undefined {
  const [last, first, ...others] = codeIn(root).reverse();
  const exported = fieldOf(last, 'value') ?? fieldOf(last?.firstNamedChild, 'right');
  if (!EXPORT.test(last?.text ?? '') || others.length > 0) return undefined;
  if (!first) return exported;
  const [variable, another] = codeIn(first);
  return !another && fieldOf(variable, 'name')?.text === exported?.text ? fieldOf(variable, 'value') : undefined;
}

/** A literal as JSON. Undefined for any other code. */
export function jsonOf(node: Node | undefined, depth = 0): string | undefined {
  if (!node || depth > DEEPEST) return undefined;
  const { type, text } = node;
  if (/^(true|false|null)$/.test(type)) return text;
  if (type === 'number') return /^(0|[1-9][\d_]*)(\.\d+)?$/.test(text) ? text.replaceAll('_', '') : undefined;
  if (type === 'property_identifier') return `"${text}"`;
  // An escaped backslash is written alike in both languages.
  if (type === 'string') return /^.([^"\\]|\\\\)*.$/.test(text) ? `"${text.slice(1, -1)}"` : undefined;
  const items = codeIn(node).map((child) => jsonOf(child, depth + 1));
  if (items.includes(undefined)) return undefined;
  if (type === 'pair') return items.join(':');
  if (type === 'array') return `[${items.join()}]`;
  return type === 'object' ? `{${items.join()}}` : undefined;
}
