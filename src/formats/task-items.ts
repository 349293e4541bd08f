// Reads the tasks of a JSON or YAML list, accepting the many names that tools give to each field.
import { t } from '@vscode/l10n';
import { listed, oneLine, shorten } from '../sprint/text';
import { importError, type ImportSource, type StoryDraft } from './reading';
import { flagOf, rankOf, stateOf, urgencyOf } from './states';
import { bullets, isFields, listOf, normalizeKey, paragraphs, textAt, textOf, textsOf, valuesAt } from './values';
import type { Fields } from './values';

const NAMES = {
  id: ['id', 'storyid', 'taskid', 'key'],
  title: ['title', 'name', 'task', 'summary', 'story', 'feature'],
  body: ['description', 'details', 'body'],
  criteria: ['acceptancecriteria', 'acceptance', 'criteria', 'verificationcriteria', 'successcriteria'],
  proof: ['teststrategy', 'tests', 'verification'],
  steps: ['steps', 'subtasks'],
  notes: ['notes', 'technicalnotes', 'completionnotes'],
  hints: ['constraints', 'context', 'files', 'blocker', 'blockedreason'],
  needs: ['dependson', 'dependencies', 'blockedby', 'depends', 'deps'],
  flag: ['passes', 'passed', 'completed', 'complete', 'done'],
  status: ['status', 'state'],
  skip: ['skip', 'skipped'],
  priority: ['priority', 'order', 'ordinal'],
  checks: ['check', 'validation', 'testcommand', 'testcommands', 'verifycommand', 'verifycommands'],
};
const KNOWN = new Set(Object.values(NAMES).flat());
const LONGEST_TITLE = 120;

/** Whether an object has a status or a done flag. Tasks have one, and the items of a product document do not. */
export function hasState(item: unknown): boolean {
  if (!isFields(item)) return false;
  const isFlagged = valuesAt(item, NAMES.flag).some((value) => flagOf(value) !== undefined);
  return isFlagged || stateOf(textAt(item, NAMES.status) ?? '') !== undefined;
}

export function hasRank(item: unknown): boolean {
  return isFields(item) && rankOf(valuesAt(item, NAMES.priority)[0]) !== undefined;
}

/** Returns a draft for each item, in order. `handled` names the fields that the caller reads itself. */
export function readItems(
  source: ImportSource,
  items: readonly unknown[],
  handled: readonly string[] = [],
): { drafts: StoryDraft[]; remarks: string[] } {
  const all = items.map((item) => (isFields(item) ? item : { title: typeof item === 'string' ? item : undefined }));
  const priorities = all.map((item) => valuesAt(item, NAMES.priority)[0]);
  // Words and numbers have no common scale, so priorities given as words sort after all numeric ones.
  const lastRank = priorities.reduce((most: number, value) => Math.max(most, rankOf(value) ?? 0), 0);
  const warnings = new Map<string, string[]>();

  const drafts = all.map((item, index) => {
    const draft = toDraft(item);
    if (!draft) {
      const cause = t`Item ${index + 1} of the list has no title or description, so it is not a task.`;
      throw importError(source, 'missing-value', cause, t`Give it a "title", or choose another file.`);
    }
    for (const warning of warningsAbout(item, draft)) {
      if (!warnings.has(warning)) warnings.set(warning, []);
      warnings.get(warning)?.push(draft.id ?? `item ${index + 1}`);
    }
    const urgency = urgencyOf(priorities[index]);
    return { ...draft, priority: rankOf(priorities[index]) ?? (urgency && lastRank + urgency) };
  });

  const keys = [...new Set(all.flatMap((item) => Object.keys(item)))];
  const unread = keys.filter((key) => !KNOWN.has(normalizeKey(key)) && !handled.includes(key) && !key.startsWith('//'));
  const remarks = [...warnings].map(([warning, ids]) => `${warning}: ${listed(ids)}.`);
  return {
    drafts,
    remarks: unread.length === 0 ? remarks : [...remarks, `These fields are not imported: ${listed(unread, 8)}.`],
  };
}

function toDraft(item: Fields): StoryDraft | undefined {
  const all = (names: string[]) => valuesAt(item, names).flatMap(listOf);
  const lines = (names: string[]) => all(names).flatMap((value) => lineOf(value) ?? []);
  const body = paragraphs(...lines(NAMES.body));
  const named = textAt(item, NAMES.title);
  const title = named ?? shorten(oneLine(body.split('\n', 1)[0] ?? ''), LONGEST_TITLE);
  if (oneLine(title) === '') return undefined;

  const criteria = [...lines(NAMES.criteria), ...lines(NAMES.proof)];
  // Steps go in the description if they are subtasks or the item has criteria. Otherwise they serve as the criteria.
  const isPlan = criteria.length > 0 || all(['subtasks']).some(isFields);
  const steps = isPlan ? all(NAMES.steps).flatMap((step) => stepOf(step) ?? []) : [];
  const hints = NAMES.hints.map((name) => bullets(name === 'blockedreason' ? 'blocker' : name, lines([name])));
  const ownCommands = all([...NAMES.criteria, ...NAMES.proof])
    .filter(isFields)
    .flatMap((criterion) => textAt(criterion, ['command', 'testcommand']) ?? []);
  return {
    id: textAt(item, NAMES.id),
    title,
    description: paragraphs(body === title ? undefined : body, bullets('Steps', steps)),
    criteria: isPlan ? criteria : lines(NAMES.steps),
    notes: paragraphs(...lines(NAMES.notes), ...hints),
    needs: valuesAt(item, NAMES.needs).length > 0 ? all(NAMES.needs).flatMap(referenceOf) : undefined,
    checks: [...textsOf(all(NAMES.checks)), ...ownCommands],
    ...progressOf(item),
  };
}

/** A done flag overrides the status, because some tools never update the status. */
function progressOf(item: Fields): Pick<StoryDraft, 'done' | 'skip'> {
  const state = stateOf(textAt(item, NAMES.status) ?? '');
  const skip = state === 'skip' || flagOf(valuesAt(item, NAMES.skip)[0]) === true;
  const flags = valuesAt(item, NAMES.flag);
  const flag = flags.map(flagOf).find((value) => value !== undefined);
  const isDated = flags.some((value) => /^\d{4}-\d\d-\d\d/.test(textOf(value) ?? ''));
  return { done: flag ?? (state ? state === 'done' : isDated && !skip), skip };
}

function warningsAbout(item: Fields, { done }: StoryDraft): string[] {
  const status = textAt(item, NAMES.status);
  const hasOpenPart = valuesAt(item, ['subtasks'])
    .flatMap(listOf)
    .some((part) => isFields(part) && hasState(part) && !progressOf(part).done && !progressOf(part).skip);
  return [
    status && !done && !stateOf(status) && `The status "${shorten(oneLine(status), 30)}" is treated as not done`,
    status &&
      !done &&
      stateOf(status) === 'done' &&
      'These tasks are treated as not done because of their flag, although their status is done',
    done && hasOpenPart && 'These tasks are marked as done, but have a subtask that is not done',
  ].filter((warning) => typeof warning === 'string');
}

function lineOf(value: unknown): string | undefined {
  if (!isFields(value)) return textOf(value);
  const text = textAt(value, ['text', 'assertion', 'criterion', 'title', 'description', 'name', 'step']);
  // The fallback handles objects such as { given, when, then }.
  const parts = Object.entries(value).filter(([key, part]) => typeof part === 'string' && !/^id$|command/i.test(key));
  return text ?? textOf(parts.map(([key, part]) => `${key}: ${String(part)}`).join('; '));
}

function stepOf(step: unknown): string | undefined {
  if (!isFields(step)) return textOf(step);
  const { done, skip } = progressOf(step);
  const texts = new Set([lineOf(step), ...textsOf(valuesAt(step, [...NAMES.body, ...NAMES.proof]))]);
  const text = oneLine([...texts].filter(Boolean).join(' — '));
  return text === '' || skip ? undefined : done ? `(done) ${text}` : text;
}

function referenceOf(value: unknown): string[] {
  if (!isFields(value)) return textsOf(value);
  // beads also lists non-blocking relations as dependencies.
  return (value.type ?? 'blocks') === 'blocks' ? textsOf(textAt(value, ['dependsonid', ...NAMES.id])) : [];
}
