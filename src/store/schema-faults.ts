import { t } from '@vscode/l10n';
import { distance } from 'fastest-levenshtein';
import * as z from 'zod';
// Importing this through `z.core` would bundle all of zod's translations.
import { toDotPath } from 'zod/v4/core';
import type { Fault } from '../sprint/problem';
import { sentences, shorten } from '../sprint/text';

type Issue = z.core.$ZodIssue;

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
  if (issue.code === 'invalid_key') {
    return {
      kind: 'invalid-value',
      path,
      cause: t`The name "${String(path.at(-1))}" is not allowed.`,
      remedy: sentences(...issue.issues.map(adviceFor)),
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
      remedy: sentences(t`Add it.`, adviceFor(issue)),
    };
  }
  const value = shorten(typeof given === 'number' ? String(given) : JSON.stringify(given), 40);
  return {
    kind: 'invalid-value',
    path,
    cause:
      path.length === 0 ? t`The file cannot be ${value}.` : t`The value of "${toDotPath(path)}" cannot be ${value}.`,
    remedy: adviceFor(issue),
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

function adviceFor(issue: Issue): string {
  switch (issue.code) {
    case 'invalid_type':
      return adviceForType(issue.expected);
    case 'invalid_value':
      return adviceForValues(issue.values);
    case 'invalid_union': {
      if (isDiscriminator(issue)) return adviceForValues(issue.options);
      const [first, ...others] = issue.errors.flatMap((errors) => errors.slice(0, 1));
      return sentences(first && adviceFor(first), ...others.map(alternativeFor));
    }
    case 'too_small':
      if (issue.origin !== 'number') return t`Do not leave it empty.`;
      return issue.inclusive ? t`Use ${Number(issue.minimum)} or more.` : t`Use more than ${Number(issue.minimum)}.`;
    case 'too_big':
      return t`Use ${Number(issue.maximum)} or less.`;
    default:
      // A schema with a rule of its own gives the advice as its error.
      return issue.message;
  }
}

function adviceForType(type: string): string {
  const advice: Partial<Record<string, string>> = {
    string: t`Use text in double quotes.`,
    number: t`Use a number.`,
    int: t`Use a whole number.`,
    boolean: t`Use true or false.`,
    array: t`Use a list in [ ].`,
  };
  return advice[type] ?? t`Use an object in { }.`;
}

function adviceForValues(values: readonly unknown[]): string {
  const list = values.map((value) => JSON.stringify(value)).join(', ');
  return values.length === 1 ? t`Use ${list}.` : t`Use one of these values: ${list}.`;
}

/** Names a second form that a value may have. */
function alternativeFor(issue: Issue): string | undefined {
  const advice: Partial<Record<string, string>> = {
    number: t`You can also use a number.`,
    array: t`You can also use a list in [ ].`,
    object: t`You can also use an object in { }.`,
  };
  return issue.code === 'invalid_type' ? advice[issue.expected] : undefined;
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
