import { readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { t } from '@vscode/l10n';
import * as z from 'zod';
import type { ImportSource } from '../formats/reading';
import { UserError } from '../sprint/problem';
import { JsonFile } from './json-file';
import { readTextFile } from './text-file';

/** Opens another tool's file or folder for a format reader. Nothing is ever written to it. */
export function openSource(workspace: string, absolute: string): ImportSource {
  const file = nameIn(workspace, absolute);
  const isFolder = namesIn(absolute) !== undefined;
  const text = isFolder ? undefined : readTextFile(workspace, file);
  if (!isFolder && text === undefined) {
    throw new UserError({
      kind: 'not-found',
      cause: t`There is no such file.`,
      remedy: t`Check the path.`,
      place: { file },
    });
  }
  const near = (relative: string) => path.resolve(isFolder ? absolute : path.dirname(absolute), relative);
  return {
    file,
    path: absolute.replaceAll(path.sep, '/'),
    text,
    read: (relative) =>
      isFile(near(relative)) ? readTextFile(workspace, nameIn(workspace, near(relative))) : undefined,
    list: (relative) => namesIn(near(relative)) ?? [],
    parseJson,
  };
}

export function parseJson(file: string, text: string): unknown {
  return new JsonFile(file, text, 'foreign').parse(z.unknown());
}

function nameIn(workspace: string, absolute: string): string {
  const relative = path.relative(workspace, absolute);
  return (relative.startsWith('..') ? absolute : relative || '.').replaceAll(path.sep, '/');
}

function namesIn(folder: string): string[] | undefined {
  try {
    return readdirSync(folder);
  } catch {
    return undefined; // The caller then reads it as a file, which reports the error.
  }
}

function isFile(file: string): boolean {
  try {
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
