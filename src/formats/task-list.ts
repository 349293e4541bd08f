// Reads prd.json dialects, the three-file plugin's stories and roadmap, Ralphban, Ralphdex, and similar lists.
import { t } from '@vscode/l10n';
import { listed } from '../sprint/text';
import { chainByPriority } from './order';
import { importError, type ImportResult, type ImportSource, type StoryDraft } from './reading';
import { hasRank, hasState, readItems } from './task-items';
import { bullets, fieldsOf, isFields, listOf, normalizeKey, paragraphs, textAt, textOf, textsOf } from './values';
import { plainText, valuesAt, type Fields } from './values';

/** A list with any other name counts as a task list only if its items have a status or a done flag. */
const LIST_NAMES = ['userstories', 'stories', 'tasks'];
const CHECK_NAMES = ['verifycommand', 'verifycommands', 'qualitygates', 'qualitychecks', 'testcommand'];

export function readTaskList(source: ImportSource, value: unknown): ImportResult | undefined {
  const outer = fieldsOf(value);
  const top = isFields(outer.prd) ? outer.prd : outer;
  const [name, items] = findList(source, Array.isArray(value) ? { '': value } : top) ?? [];
  if (name === undefined || !items) return undefined;

  const { drafts, remarks } = readItems(source, items, ['parentId']);
  const isRoadmap = name === 'phases';
  const isRalphdex = name === 'tasks' && top.version === 2;
  if (isRalphdex) waitForChildren(items, drafts);
  // Ralphban and feature lists have no order, since the agent picks any task, so they are not chained.
  else if (items.some(hasRank) || isRoadmap || LIST_NAMES.includes(normalizeKey(name))) chainByPriority(drafts);

  const check = valuesAt(top, CHECK_NAMES).flatMap(commandsIn);
  const setUp = valuesAt(top, ['setupcommand', 'setupscript', 'installcommand']).flatMap(commandsIn);
  return {
    format: isRalphdex ? 'Ralphdex tasks' : isRoadmap ? 'a roadmap' : `a list of ${name || 'tasks'}`,
    project: textAt(top, ['name', 'project', 'projectname', 'title']) ?? textOf(fieldsOf(top.project).name),
    description: paragraphs(
      textAt(top, ['description', 'goal']),
      textAt(top, ['notes']),
      bullets('For every story', textsOf(valuesAt(top, ['acceptancecriteria']).flat())),
    ),
    branchName: textAt(top, ['branchname', 'branch']),
    drafts,
    commands: [
      { path: ['checkScript'], value: joinCommands(check) },
      { path: ['setupScript'], value: joinCommands(setUp) },
    ],
    learnings: learningsBeside(source),
    remarks: isRoadmap
      ? ['Each phase becomes one story, which may be too big for one agent run.', ...remarks]
      : remarks,
  };
}

/** Joins the commands into one that passes only if all of them do. */
export function joinCommands(commands: readonly string[]): string | undefined {
  const distinct = [...new Set(commands)];
  if (distinct.length < 2) return distinct[0];
  // Parentheses keep a `cd` or an `||` in one command from affecting the next.
  return distinct.map((command) => (/[;|&\n]|^cd /.test(command) ? `(${command})` : command)).join(' && ');
}

function findList(source: ImportSource, top: Fields): [string, unknown[]] | undefined {
  const lists = Object.entries(top).flatMap(([name, value]): [string, unknown[]][] => {
    const isNamed = LIST_NAMES.includes(normalizeKey(name));
    if (isNamed && isFields(value) && Object.values(value).every(hasState)) {
      return [[name, Object.entries(value).map(([id, item]) => ({ id, ...fieldsOf(item) }))]];
    }
    if (!Array.isArray(value)) return [];
    // The list may hold epics or phases, each with its own stories.
    const inner = isNamed ? [] : value.flatMap((group) => valuesAt(fieldsOf(group), LIST_NAMES).flatMap(listOf));
    if (inner.some(hasState)) return [['stories', inner]];
    const isEmpty = value.length === 0 && ['', 'features', 'units', 'phases'].includes(name);
    return isNamed || isEmpty || value.some(hasState) ? [[name, value]] : [];
  });
  const filled = lists.filter(([, items]) => items.length > 0);
  const named = filled.filter(([name]) => LIST_NAMES.includes(normalizeKey(name)));
  const likely = named.length > 0 ? named : filled;
  if (likely.length < 2) return likely[0] ?? lists[0];
  const names = listed(likely.map(([name]) => `"${name}"`));
  throw importError(
    source,
    'ambiguous',
    t`There are several lists that could be the tasks: ${names}.`,
    t`Import a copy of the file that has only one of these lists.`,
  );
}

/** Accepts a command, a list of commands, or a map from names to commands. */
function commandsIn(value: unknown): string[] {
  const commandOf = (one: unknown) => (isFields(one) ? textAt(one, ['command', 'cmd', 'run']) : one);
  const all = isFields(value) && !commandOf(value) ? Object.values(value).flat() : listOf(value);
  return textsOf(all.map(commandOf).filter((command) => typeof command === 'string'));
}

function waitForChildren(items: readonly unknown[], drafts: readonly StoryDraft[]): void {
  const byId = new Map(drafts.map((draft) => [draft.id, draft]));
  for (const [index, { id, needs }] of drafts.entries()) {
    const parentId = textOf(fieldsOf(items[index]).parentId);
    const parent = parentId === undefined || needs?.includes(parentId) ? undefined : byId.get(parentId);
    if (parent && id !== undefined) (parent.needs ??= []).push(id);
  }
}

/** Returns the three-file plugin's `learnings.txt`, and the Codebase Patterns of snarktank's `progress.txt`. */
function learningsBeside(source: ImportSource): string {
  const lines = plainText(source.read('progress.txt') ?? '').split('\n');
  const start = lines.findIndex((line) => /^#{1,6} +Codebase Patterns/i.test(line));
  const rest = start < 0 ? [] : lines.slice(start + 1);
  const end = rest.findIndex((line) => /^(#{1,2} |---)/.test(line));
  return paragraphs(plainText(source.read('learnings.txt') ?? ''), rest.slice(0, end < 0 ? undefined : end).join('\n'));
}
