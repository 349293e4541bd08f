import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { t } from '@vscode/l10n';
import type { BlockedPath } from '../sprint/journal/attempt-schemas';
import { unlessUserError, UserError, type Fault } from '../sprint/problem';
import { MAX_LANES } from '../sprint/settings/choices';
import { configSchema, type Config, type ConfigFile } from '../sprint/settings/config';
import { applyEdit, type ConfigEdit } from './config-edits';
import { withFileLock } from './file-lock';
import { insertItem, setProperty } from './json-edits';
import { JsonFile } from './json-file';
import { CONFIG_FILE, RALPH_FOLDER } from './paths';
import { readTextFile, requireSetUpFile } from './text-file';
import { writeAtomically } from './whole-file';

function openConfig(workspace: string): JsonFile {
  return new JsonFile(CONFIG_FILE, requireSetUpFile(workspace, CONFIG_FILE));
}

export function readConfig(workspace: string): Config {
  return openConfig(workspace).parse(configSchema);
}

/** Returns no names if the settings list none or cannot be read, so that a screen can still show the board. */
export function readRepoNames(workspace: string): string[] {
  return Object.keys(unlessUserError(() => readConfig(workspace))?.repos ?? {});
}

/** For a setting that is well formed and does not work, such as an agent that is not installed. */
export function configError(workspace: string, fault: Fault): UserError {
  return openConfig(workspace).userError(fault);
}

/** Adds command prefixes to `permissions.allow`, and changes nothing else in the file. */
export function allowCommands(workspace: string, prefixes: readonly string[]): void {
  for (const prefix of prefixes) {
    rewriteConfig(workspace, () => {
      const json = openConfig(workspace);
      if (json.parse(configSchema).permissions.allow.includes(prefix)) return json.text;
      const [permissions, allow] = [json.nodeAt(['permissions']), json.nodeAt(['permissions', 'allow'])];
      if (allow) return insertItem(json.text, allow, allow.children?.length ?? 0, prefix);
      if (permissions) return setProperty(json.text, permissions, 'allow', [prefix]);
      return setProperty(json.text, json.root, 'permissions', { allow: [prefix] });
    });
  }
}

/** Applies the edits in one write, and creates the file if it is missing. */
export function editConfig(workspace: string, edits: readonly ConfigEdit[]): void {
  rewriteConfig(workspace, (old = '{}\n') => edits.reduce(applyEdit, old));
}

/** Adds a path to `sandbox.write` or `sandbox.read`. */
export function openInSandbox(workspace: string, { path: place, access }: Pick<BlockedPath, 'path' | 'access'>): void {
  const listed = readConfig(workspace).sandbox[access];
  if (!listed.includes(place))
    editConfig(workspace, [
      [
        ['sandbox', access],
        [...listed, place],
      ],
    ]);
}

function rewriteConfig(workspace: string, edit: (old: string | undefined) => string): void {
  const file = path.join(workspace, CONFIG_FILE);
  withFileLock(file, () => {
    const old = readTextFile(workspace, CONFIG_FILE);
    const text = edit(old);
    mkdirSync(path.join(workspace, RALPH_FOLDER), { recursive: true });
    if (text !== old) writeAtomically(file, text);
  });
}

/** With `"isolation": "checkout"` there is one lane, the user's own folder, whatever `lanes` says. */
export function lanesOf({ isolation, lanes }: Config): number {
  return isolation === 'checkout' ? 1 : lanes;
}

export const LANES_REMEDY: string = t`Use a whole number from 1 to ${MAX_LANES}.`;

/** Returns undefined unless the text is a valid value for `lanes`. */
export function parseLanes(text: string): number | undefined {
  const lanes = /^\d+$/.test(text.trim()) ? Number(text) : 0;
  return lanes >= 1 && lanes <= MAX_LANES ? lanes : undefined;
}

/** Returns the current number of lanes. Throws if the isolation setting does not allow changing it. */
export function requireAdjustableLanes(workspace: string): number {
  const { isolation, lanes } = readConfig(workspace);
  if (isolation === 'lanes') return lanes;
  throw configError(workspace, {
    kind: 'unsupported',
    path: ['isolation'],
    cause: t`Your folder is the only lane, because "isolation" is "checkout".`,
    remedy: t`To use more lanes, remove "isolation".`,
  });
}

/** Parses the number that the user typed, saves it and returns it. */
export function setLanes(workspace: string, text: string): number {
  const lanes = parseLanes(text);
  if (lanes === undefined)
    throw new UserError({
      kind: 'invalid-input',
      cause: t`"${text}" is not a valid number of lanes.`,
      remedy: LANES_REMEDY,
    });
  requireAdjustableLanes(workspace);
  saveConfig(workspace, { lanes });
  return lanes;
}

/** Writes these settings. A file that is there already keeps its comments and its other settings. */
export function saveConfig(workspace: string, settings: Partial<ConfigFile>): void {
  const edit = (text: string, [key, value]: [string, unknown]) =>
    setProperty(text, new JsonFile(CONFIG_FILE, text).root, key, value);
  const entries = Object.entries<unknown>(settings).filter(([, value]) => value !== undefined);
  rewriteConfig(workspace, (old) =>
    old === undefined ? `${JSON.stringify(settings, null, 2)}\n` : entries.reduce(edit, old),
  );
}
