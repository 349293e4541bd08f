import { t } from '@vscode/l10n';
import { listed, plural } from '../sprint/text';
import { AmbiguousImportError, importError, type ImportResult, type ImportSource, type ReadOptions } from './reading';
import { readItems } from './task-items';
import { fieldsOf, listOf, textOf } from './values';

/** Reads Task Master's tagged format. Its flat format is an ordinary task list, which `readTaskList` handles. */
export function readTaskMaster(source: ImportSource, value: unknown, options: ReadOptions): ImportResult | undefined {
  const top = fieldsOf(value);
  const tagged = Object.entries(top).filter(([, list]) => Array.isArray(fieldsOf(list).tasks));
  // Some prd.json files wrap everything in "prd".
  if (tagged.every(([tag]) => tag === 'prd') || Object.values(top).some(Array.isArray)) return undefined;

  const tasksOf = (tag: string) => listOf(fieldsOf(top[tag]).tasks);
  const tags = tagged.map(([tag]) => tag).filter((tag) => tasksOf(tag).length > 0);
  const alternatives = tags.map((tag) => ({
    label: `${tag} (${plural(tasksOf(tag).length, 'task', 'tasks')})`,
    options: { tag },
  }));
  if (tags.length === 0) return { format: 'Task Master tasks', drafts: [] };
  const tag = options.tag ?? (tags.length === 1 ? tags[0] : 'master');
  if (tag === undefined || !tags.includes(tag)) {
    const cause = t`No tasks have the tag "${tag ?? ''}", and each tag is a separate sprint.`;
    throw new AmbiguousImportError(
      importError(source, 'not-found', cause, t`Use --tag with one of: ${listed(tags, 20)}.`),
      alternatives,
    );
  }

  const { drafts, remarks } = readItems(source, tasksOf(tag));
  const others = tags.filter((other) => other !== tag);
  return {
    format: `Task Master tasks, tag "${tag}"`,
    project: tag === 'master' ? undefined : tag,
    description: textOf(fieldsOf(fieldsOf(top[tag]).metadata).description),
    drafts,
    alternatives,
    remarks:
      others.length === 0 ? remarks : [`Use --tag to import one of the other tags: ${listed(others)}.`, ...remarks],
  };
}
