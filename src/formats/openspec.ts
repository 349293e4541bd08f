// Reads an OpenSpec change: a folder with tasks.md, a proposal, specs, and sometimes a design.
import { t } from '@vscode/l10n';
import { listed } from '../sprint/text';
import { readPlan } from './markdown-plan';
import { isOpen } from './order';
import { outlineOf, splitFrontMatter } from './outline';
import { importError, notTasksError, sourceAt, type ImportResult, type ImportSource } from './reading';

/** Specs may be in folders within folders, but a link must not make the search endless. */
const MAX_DEPTH = 4;

/** The source may be the change's folder, its tasks.md or its proposal.md, or a folder that has only that change. */
export function readOpenSpec(source: ImportSource): ImportResult | undefined {
  if (source.text === undefined && /\/openspec(\/changes)?$/.test(source.path)) return readOnlyChange(source);
  if (source.text !== undefined && !/\/(tasks|proposal)\.md$/.test(source.path)) return undefined;
  const specs = specsIn(source, 'specs', MAX_DEPTH);
  const isChange = source.path.includes('/openspec/changes/') || specs.length > 0;
  if (!isChange || source.read('proposal.md') === undefined) return undefined;

  const tasks = sourceAt(source, 'tasks.md');
  const dialect = { format: 'an OpenSpec change', companions: ['proposal.md', ...specs, 'design.md'] };
  const result = readPlan(tasks, outlineOf(tasks, splitFrontMatter(tasks.text ?? '').body), dialect);
  if (!result) {
    throw notTasksError(
      sourceAt(source, 'proposal.md'),
      t`This OpenSpec change has no tasks yet.`,
      t`Write its tasks.md.`,
    );
  }
  const isArchived = source.path.includes('/changes/archive/') && result.drafts.some(isOpen);
  return {
    ...result,
    project: tasks.path.split('/').at(-2),
    document: tasks.file,
    doubts: [
      ...(result.doubts ?? []),
      ...(isArchived ? ['The change is archived, so its open tasks may be finished or dropped.'] : []),
    ],
  };
}

function readOnlyChange(source: ImportSource): ImportResult | undefined {
  const folder = source.path.endsWith('/changes') ? '.' : 'changes';
  const names = source.list(folder).filter((name) => source.read(`${folder}/${name}/proposal.md`) !== undefined);
  const changes = names.sort().map((name) => sourceAt(source, `${folder}/${name}`));
  if (changes.length < 2) return changes[0] && readOpenSpec(changes[0]);
  const cause = t`There are several OpenSpec changes, and each one is a separate sprint.`;
  throw importError(source, 'ambiguous', cause, t`Import one of: ${listed(changes.map(({ file }) => file))}.`);
}

function specsIn(source: ImportSource, folder: string, depth: number): string[] {
  const names = depth === 0 ? [] : source.list(folder).sort();
  return names.flatMap((name) =>
    name.endsWith('.md') ? `${folder}/${name}` : specsIn(source, `${folder}/${name}`, depth - 1),
  );
}
