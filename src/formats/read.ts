// Detects a file's format. Tools use the same file names, so the content decides, and the path only breaks ties.
import { t } from '@vscode/l10n';
import { UserError } from '../sprint/problem';
import { listed } from '../sprint/text';
import { readBacklog } from './backlog';
import { readBeads } from './beads';
import { readBmad } from './bmad';
import { readCursorPlan } from './cursor';
import { readFixPlan } from './fix-plan';
import { readGsdPlan, readGsdRoadmap } from './gsd';
import { readKiro } from './kiro';
import { requireParsableSize, requireTaskCountInLimit } from './limits';
import { readPlan, type Dialect } from './markdown-plan';
import { readOpenSpec } from './openspec';
import { chainFiles } from './order';
import { readOrchestrator } from './orchestrator';
import { descendantsOf, isBox, outlineOf, splitFrontMatter, type OutlineNode } from './outline';
import { readPromptFile } from './prompt-file';
import { readRalphctl } from './ralphctl';
import { readRalphyConfig, readRalphyTasks, withRalphy } from './ralphy';
import {
  importError,
  namesIn,
  notTasksError,
  sourceAt,
  type ImportResult,
  type ImportSource,
  type ReadOptions,
} from './reading';
import { readSpecKit } from './spec-kit';
import { readTaskList } from './task-list';
import { readTaskMaster } from './task-master';
import { paragraphs, plainText } from './values';
import { readWatcher } from './watcher';
import { parseYaml } from './yaml-text';

/** Returns undefined if the content is not in the reader's format. */
type Reader<T> = (source: ImportSource, content: T, options: ReadOptions) => ImportResult | undefined;

const DATA_READERS: Reader<unknown>[] = [
  readWatcher,
  readBeads,
  readRalphctl,
  readTaskMaster,
  readRalphyTasks,
  readTaskList,
  readOrchestrator,
  readRalphyConfig,
];
const MARKDOWN_READERS: Reader<OutlineNode>[] = [
  readFixPlan,
  readSpecKit,
  readKiro,
  readGsdPlan,
  readGsdRoadmap,
  readPromptFile,
  readOtherPlan,
];
/** The files that stand for the folder that they are in. */
const MAIN_FILES = [/\/tasks\.(md|json)$/, /\/\.planning\/ROADMAP\.md$/, /\/\.beads\/(issues|beads)\.jsonl$/];
const CHOOSE_ANOTHER = 'Choose a task file, such as a prd.json or a Markdown checklist.';

export function read(source: ImportSource, options: ReadOptions): ImportResult {
  if (source.text === undefined) return readFolder(source, options);
  const text = plainText(source.text);
  if (text.trim() === '') throw importError(source, 'empty', t`The file is empty.`, CHOOSE_ANOTHER);
  const extension = /\.(jsonl|json|ya?ml|md)[^/.]*(\.example|\.bak)?$/i.exec(source.path)?.[1]?.toLowerCase();
  if (extension === 'jsonl') return readData(source, parseLines(source, text), options);
  if (extension?.startsWith('y')) return readBmad(source) ?? readData(source, parseYaml(source, text), options);
  const isJson = extension ? extension === 'json' : /^(\{|\/[/*]|\[\s*[{"])/.test(text.trimStart());
  if (isJson) return readData(source, source.parseJson(source.file, text), options);
  if (extension === undefined) refuseTable(source, text);
  return (
    readCursorPlan(source) ??
    readBacklog(source) ??
    readOpenSpec(source) ??
    readBmad(source) ??
    readMarkdown(source, options)
  );
}

function first<T>(readers: Reader<T>[], ...given: Parameters<Reader<T>>): ImportResult | undefined {
  for (const reader of readers) {
    const result = reader(...given);
    if (result) return result;
  }
  return undefined;
}

function readData(source: ImportSource, value: unknown, options: ReadOptions): ImportResult {
  const result = first(DATA_READERS, source, value, options);
  if (result) return result;
  const cause = t`The file is not a task list: it has no "stories", "userStories" or "tasks", and no other list whose items say whether they are done.`;
  throw notTasksError(source, cause, CHOOSE_ANOTHER);
}

/** Each team chooses its own columns and statuses, so we do not guess at what a tracker's export means. */
function refuseTable(source: ImportSource, text: string): void {
  const top = text.split('\n', 5).join('\n');
  const has = (column: string) => new RegExp(`(^|[,;\t])"?${column}"?([,;\t]|$)`, 'im').test(top);
  const remedy = t`Write the work as a Markdown checklist.`;
  if (has('Issue key') || (has('Summary') && has('Issue Type')))
    throw notTasksError(source, t`The file is a CSV export from Jira, which Import does not read.`, remedy);
  if (has('Title') && (has('Cycle Number') || (has('ID') && has('Team')))) {
    const cause = t`The file is a CSV export from Linear, which Import does not read.`;
    throw notTasksError(source, cause, t`Use Connect Linear to work on the issues directly.`);
  }
  if (/\.[ct]sv$/i.test(source.path))
    throw notTasksError(source, t`The file is a CSV table, which Import does not read.`, remedy);
}

function readMarkdown(source: ImportSource, options: ReadOptions): ImportResult {
  const { matter, body } = splitFrontMatter(source.text ?? '');
  const result = first(MARKDOWN_READERS, source, outlineOf(source, body), options);
  const overview = /^(?:overview|description|summary|goal):.*(?:\n[ \t].*)*/gm;
  if (result) return { ...result, context: paragraphs(...(matter.match(overview) ?? []), result.context) };
  const cause = t`The file is not a task list: it has no task checkboxes, task headings, or lists under headings such as "To do".`;
  throw notTasksError(source, cause, t`Write each task as a line that starts with "- [ ]".`);
}

function readOtherPlan(source: ImportSource, root: OutlineNode): ImportResult | undefined {
  return withRalphy(source, (amend) => readPlan(source, root, { amend }));
}

function readFolder(source: ImportSource, options: ReadOptions): ImportResult {
  const names = namesIn(source, '.');
  const main = names.find((name) => MAIN_FILES.some((like) => like.test(`${source.path}/${name}`)));
  const readMain = (file: ImportSource) => ({ document: file.file, ...read(file, options) });
  const result =
    readOpenSpec(source) ??
    (main !== undefined && source.read(main) !== undefined ? readMain(sourceAt(source, main)) : undefined) ??
    readBacklog(source) ??
    readBmad(source) ??
    withRalphy(source, (amend) => readPages(source, names, amend));
  if (!result) throw importError(source, 'empty', t`The folder has no Markdown file with checkboxes.`, CHOOSE_ANOTHER);
  return result;
}

/** Reads a folder of checklists, such as ralphy's, one after another. Its other pages are their context. */
function readPages(source: ImportSource, names: readonly string[], amend: Dialect['amend']): ImportResult | undefined {
  const files = names.filter((name) => /\.md$/i.test(name));
  requireTaskCountInLimit(source, files.length);
  const pages = files.map((name) => sourceAt(source, name));
  requireParsableSize(source, pages.map(({ text }) => text).join('\n'));
  const parts = pages.map((page) => {
    const root = outlineOf(page, splitFrontMatter(page.text ?? '').body);
    const plan = descendantsOf(root).some(isBox) ? readPlan(page, root, { amend }) : undefined;
    return { file: page.file, plan, context: plan ? plan.context : root.page.trim() };
  });
  const drafts = parts.flatMap(({ file, plan }) => plan?.drafts.map((draft) => Object.assign(draft, { file })) ?? []);
  if (drafts.length === 0) return undefined;
  // A dependency on a task of another file is still only a name, and it replaces the order of the files.
  if (!drafts.some(({ needs }) => needs)) chainFiles(parts.map(({ plan }) => plan?.drafts ?? []));
  const others = parts.flatMap(({ file, plan }) => (plan ? [] : file));
  return {
    format: 'a folder of Markdown checklists',
    project: parts.find(({ plan }) => plan)?.plan?.project,
    context: paragraphs(...parts.map(({ file, context }) => context && `# From ${file}\n\n${context}`)),
    drafts,
    remarks:
      others.length > 0 ? [`These files have no task checkboxes, and are treated as context: ${listed(others)}.`] : [],
    doubts: parts.flatMap(({ file, plan }) => plan?.doubts?.map((doubt) => `${file}: ${doubt}`) ?? []),
  };
}

function parseLines(source: ImportSource, text: string): unknown[] {
  const lines = text.trimEnd().split('\n');
  requireTaskCountInLimit(source, lines.length);
  return lines.flatMap((line, index) => {
    try {
      return line.trim() === '' ? [] : [source.parseJson(source.file, line)];
    } catch (error) {
      throw error instanceof UserError
        ? importError(source, error.problem.kind, error.problem.cause, error.problem.remedy, index + 1)
        : error;
    }
  });
}
