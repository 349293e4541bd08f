// Reads the issues.jsonl that beads exports. It also has deleted issues, epics, and records that are no work.
import { plural } from '../sprint/text';
import { flattenIssues } from './issue-tree';
import { outlineOf } from './outline';
import type { ImportResult, ImportSource } from './reading';
import { readItems } from './task-items';
import { labelledCriteria } from './task-text';
import { fieldsOf, listOf, paragraphs, textOf, type Fields } from './values';

const NO_WORK = /^(message|event|gate|agent|role|rig|slot|convoy|merge-request)$/;
const CONTAINER = /^(epic|molecule|milestone)$/;
/** The statuses that only beads has. A pinned issue is a lasting note. */
const STATUSES: Partial<Record<string, string>> = { pinned: 'skipped', hooked: 'open' };

export function readBeads(source: ImportSource, value: unknown): ImportResult | undefined {
  const records = Array.isArray(value) ? value.map(fieldsOf) : [];
  if (!records.some((record) => 'issue_type' in record && 'id' in record)) return undefined;
  // A merge can leave several lines for one issue.
  const latest = new Map<unknown, Fields>();
  for (const record of records.filter((one) => 'title' in one)) {
    if ((textOf(record.updated_at) ?? '') >= (textOf(latest.get(record.id)?.updated_at) ?? ''))
      latest.set(record.id, record);
  }
  const issues = [...latest.values()].filter(isWork);
  const gone = new Set([...latest.values()].filter((record) => !isWork(record)).map(({ id }) => textOf(id)));

  const items = issues.map(({ id, title, description, design, notes, status, priority, dependencies, ...rest }) => ({
    id,
    title,
    notes: paragraphs(textOf(notes), ...listOf(rest.comments).map(commentOf)),
    priority,
    dependencies,
    description: paragraphs(textOf(description), textOf(design) && `Design:\n\n${textOf(design) ?? ''}`),
    status: STATUSES[textOf(status) ?? ''] ?? status,
    criteria: criteriaOf(source, textOf(rest.acceptance_criteria), textOf(description)),
  }));
  const read = readItems(source, items);
  const { drafts, remarks } = flattenIssues(
    read.drafts.map((draft, index) => {
      const { dependencies, issue_type: type } = issues[index] ?? {};
      const parent = listOf(dependencies).find((one) => fieldsOf(one).type === 'parent-child');
      return {
        draft: { ...draft, needs: draft.needs?.filter((id) => !gone.has(id)) },
        parentId: textOf(fieldsOf(parent).depends_on_id),
        isEpic: CONTAINER.test(textOf(type) ?? ''),
      };
    }),
  );
  const left =
    gone.size > 0
      ? [`Issues that are deleted or are not tasks are not imported: ${plural(gone.size, 'issue', 'issues')}.`]
      : [];
  return { format: 'beads issues', drafts, remarks: [...read.remarks, ...remarks, ...left] };
}

function commentOf(comment: unknown): string | undefined {
  const text = textOf(fieldsOf(comment).text);
  return text && `Comment: ${text}`;
}

function isWork({
  status,
  issue_type: type,
  deleted_at: deletedAt,
  ephemeral,
  is_template: isTemplate,
}: Fields): boolean {
  return status !== 'tombstone' && !deletedAt && !ephemeral && !isTemplate && !NO_WORK.test(textOf(type) ?? '');
}

/** The criteria are Markdown, in a field of their own or in the description. */
function criteriaOf(source: ImportSource, field: string | undefined, description = ''): string[] {
  // A field that has more than a list is kept in one piece.
  if (field !== undefined && /^(?![-*+] |\d+[.)] |\s|$)/m.test(field)) return [field];
  const markdown = field === undefined ? description : `# Criteria\n\n${field}`;
  return labelledCriteria(outlineOf(source, markdown)).map(({ text }) => text);
}
