// Changes as tables, inspected without git.
import assert from 'node:assert/strict';
import { inspectTrees, type GuardRules, type Inspection } from '../../../src/gate/guard/guard';
import { Trees } from '../../../src/gate/guard/trees';
import { cases } from '../../support/builders';

/** A file's new text, a replacement within its old text, or null for its deletion. */
type Edit = string | [string | RegExp, string] | null;
export type Files = Record<string, string>;
export type Edits = Record<string, Edit>;

/** Returns a function that makes one replacement in a file. */
export const editsOf =
  (file: string) =>
  (old: string | RegExp, current: string): Edits => ({ [file]: [old, current] });

export interface Project extends Partial<GuardRules> {
  files: Files;
  workspace?: string;
  hasCommitHook?: boolean;
}

export function inspect(
  { files, workspace = '', hasCommitHook = true, ...rules }: Project,
  edits: Edits,
): Promise<Inspection> {
  const blob = (text: string) => ({ id: `:${text}`, mode: '100644' });
  const changes = Object.entries(edits).map(([file, edit]) => {
    const text = Array.isArray(edit) ? files[file]?.replace(edit[0], () => edit[1]) : edit;
    assert.notEqual(text ?? undefined, files[file], `The edit changes nothing in ${file}.`);
    return [file, typeof text === 'string' ? blob(text) : undefined] as const;
  });
  const trees = new Trees(
    new Map(Object.entries(files).map(([file, text]) => [file, blob(text)])),
    new Map(changes),
    async (ids) => new Map(ids.map((id) => [id, id.slice(1)])),
  );
  return inspectTrees(
    trees,
    { workspace, hooks: 'git-hooks', hasCommitHook },
    { scripts: [], protect: [], mayChange: [], ...rules },
  );
}

export interface Verdicts {
  /** The first file of the edits is held, with such a message. */
  held?: Record<string, [RegExp, Edits]>;
  noted?: Record<string, [RegExp, Edits]>;
  /** With neither a hold nor a note. */
  passes?: Record<string, Edits>;
}

export function verdicts(title: string, project: Project, { held = {}, noted = {}, passes = {} }: Verdicts): void {
  const finds =
    (kind: keyof Inspection) =>
    async ([message, edits]: [RegExp, Edits]) => {
      const inspection = await inspect(project, edits);
      assert.deepEqual(
        inspection[kind].map(({ file }) => file),
        Object.keys(edits).slice(0, 1),
      );
      assert.match(inspection[kind][0]?.message ?? '', message);
      if (kind === 'notes') assert.deepEqual(inspection.holds, []);
    };
  describe(title, () => {
    cases('holds', finds('holds'), held);
    cases('notes', finds('notes'), noted);
    cases('passes', async (edits) => assert.deepEqual(await inspect(project, edits), { holds: [], notes: [] }), passes);
  });
}
