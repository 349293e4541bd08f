import { t } from '@vscode/l10n';
import { distance } from 'fastest-levenshtein';
import * as z from 'zod';
// Importing this through `z.core` would bundle all of zod's translations.
import { toDotPath } from 'zod/v4/core';
import type { Fault } from '../sprint/problem';
import { shorten } from '../sprint/text';

type Issue = z.core.$ZodIssue;

const KINDS: Partial<Record<string, string>> = {
  string: 'text in double quotes',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list in [ ]',
  object: 'an object in { }',
  record: 'an object in { }',
};

/** Describes the issue that most likely caused the others. A misspelt key, for example, also causes a missing key. */
export function toFault(issues: readonly Issue[], schema: z.ZodType): Fault {
  const all = issues.flatMap(narrow);
  const issue = all.find(({ code }) => code === 'unrecognized_keys') ?? all[0];
  if (!issue) throw new Error('A value was rejected, but no reason was given.');
  const { path } = issue;

  if (issue.code === 'unrecognized_keys') {
    const key = issue.keys[0] ?? '';
    return {
      kind: 'unknown-key',
      path: [...path, key],
      cause: t`The key "${toDotPath([...path, key])}" is not known.`,
      remedy: remedyForKey(key, path, schema),
    };
  }
  if (issue.code === 'too_big' && issue.origin === 'array') {
    return {
      kind: 'too-large',
      path,
      cause: describeLongList(path, Number(issue.maximum)),
      remedy: t`Move some items to another file.`,
    };
  }
  const given = isDiscriminator(issue) ? valueAt(issue.input, path.at(-1)) : issue.input;
  if (given === undefined) {
    return {
      kind: 'missing-value',
      path,
      cause: t`The key "${toDotPath(path)}" is missing.`,
      remedy: t`Add it, as ${wanted(issue)}.`,
    };
  }
  const value = shorten(typeof given === 'number' ? String(given) : JSON.stringify(given), 40);
  return {
    kind: 'invalid-value',
    path,
    cause:
      path.length === 0 ? t`The file cannot be ${value}.` : t`The value of "${toDotPath(path)}" cannot be ${value}.`,
    remedy: t`Make it ${wanted(issue)}.`,
  };
}

/** Of a union's alternatives, the one whose shape the value has is the one that the user meant. */
function narrow(issue: Issue): Issue[] {
  if (issue.code !== 'invalid_union') return [issue];
  const meant = issue.errors.find((errors) =>
    errors.every(({ code, path }) => path.length > 0 || (code !== 'invalid_type' && code !== 'invalid_value')),
  );
  return meant?.flatMap((inner) => narrow({ ...inner, path: [...issue.path, ...inner.path] })) ?? [issue];
}

function wanted(issue: Issue): string {
  return new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(alternatives(issue));
}

function alternatives(issue: Issue): string[] {
  if (issue.code === 'invalid_value') return issue.values.map((value) => JSON.stringify(value));
  if (issue.code !== 'invalid_union') return [describeWanted(issue)];
  if (isDiscriminator(issue)) return issue.options.map((value) => JSON.stringify(value));
  return issue.errors.flatMap((errors) => errors.slice(0, 1).flatMap(alternatives));
}

function describeWanted(issue: Issue): string {
  switch (issue.code) {
    case 'invalid_type':
      return KINDS[issue.expected] ?? issue.expected;
    case 'too_small':
      return issue.origin === 'number' ? `more than ${issue.minimum}` : 'something that is not empty';
    case 'too_big':
      return `at most ${Number(issue.maximum)}`;
    default:
      return issue.message;
  }
}

function isDiscriminator(issue: Issue): issue is Issue & { options: unknown[] } {
  return issue.code === 'invalid_union' && 'options' in issue && Array.isArray(issue.options);
}

function valueAt(object: unknown, key: PropertyKey | undefined): unknown {
  return typeof object === 'object' && object !== null && key !== undefined ? Reflect.get(object, key) : undefined;
}

export function describeLongList(path: Fault['path'], limit: number): string {
  return path.length === 0
    ? t`The file is over the limit of ${limit} items.`
    : t`The list "${toDotPath(path)}" is over the limit of ${limit} items.`;
}

function remedyForKey(key: string, parent: Fault['path'], schema: z.ZodType): string {
  const here = toDotPath(parent);
  const known = knownKeys(schema);
  const siblings = known.filter(({ owner, name }) => owner === here && name !== key).map(({ name }) => name);
  const home = known.find(({ owner, name }) => owner !== here && name === key)?.owner;
  if (home !== undefined) return home === '' ? t`Move it to the top level.` : t`Move it into "${home}".`;
  const spelling = (name: string) => name.toLowerCase().replace(/[-_ ]/g, '');
  const gap = (name: string) => distance(spelling(key), spelling(name));
  const [meant] = siblings.sort((a, b) => gap(a) - gap(b));
  return meant !== undefined && gap(meant) <= Math.max(2, key.length / 3) ? t`Did you mean "${meant}"?` : t`Remove it.`;
}

/** Each key, with the dotted path of the object that it belongs in. */
function knownKeys(schema: z.ZodType): { owner: string; name: string }[] {
  const walk = (node: z.core.JSONSchema._JSONSchema, path: string[]): { owner: string; name: string }[] => {
    if (typeof node === 'boolean') return [];
    const own = Object.entries(node.properties ?? {}).flatMap(([name, value]) => [
      { owner: path.join('.'), name },
      ...walk(value, [...path, name]),
    ]);
    return [...own, ...(node.anyOf ?? node.oneOf ?? []).flatMap((option) => walk(option, path))];
  };
  return walk(z.toJSONSchema(schema, { io: 'input' }), []);
}
