import { oneLine, shorten } from '../../../sprint/text';
import { languageOf, type Language } from '../../../syntax/languages';
import { withGrammars } from '../../../syntax/on-demand';
import type { Node } from '../../../syntax/parser';
import { outermost, unformatted, withSyntax, type SourceEntry, type SourceFile, type SourceSpan } from '../source';
import type { GitTree } from '../trees';
import { headsOnly, withBodies } from './broken-syntax';
import { earlyReturns, swallowedFailures } from './escapes';
import { go } from './languages/go';
import { java } from './languages/java';
import { javascript } from './languages/javascript';
import { isKotlinOrGroovy, kotlinOutline } from './languages/kotlin';
import { php } from './languages/php';
import { python } from './languages/python';
import { ruby } from './languages/ruby';
import { rust } from './languages/rust';
import { overlapping, type FoundTest, type Outline, type Switch } from './outline';
import { parsedFile, type TestReader } from './syntax-tree';
import { checksSomething, namesIn, wordsIn } from './words';

const READERS: Record<Language, TestReader> = {
  go,
  java,
  javascript,
  php,
  python,
  ruby,
  rust,
  tsx: javascript,
  typescript: javascript,
};

export interface TestMark extends SourceEntry, Pick<Switch, 'kind' | 'isStatement'> {
  /** Whether it applies to a test that is known. */
  attached: boolean;
}

/** Its span includes its decorators and attributes. Its line is that of its name. */
export interface Test extends SourceEntry, FoundTest {
  file: string;
  /** What follows the name, unformatted. */
  body: string;
  /** The words of its name, code and strings. */
  words: Set<string>;
  /** The names in its code. */
  uses: Set<string>;
  assertions: (SourceEntry & SourceSpan)[];
  /** How many of its assertions check more than constants. */
  checks: number;
  /** At most one of each kind. */
  marks: TestMark[];
}

export interface TestFile {
  file: string;
  source: SourceFile;
  tests: Test[];
  marks: TestMark[];
  assertions: (SourceEntry & SourceSpan)[];
  /** Its language has a grammar, but the parser gave up. */
  isUnparsed: boolean;
}

export interface Versions {
  file: string;
  before: TestFile;
  after: TestFile;
}

const TEST_LOSSES = {
  deleted: {
    one: (name: string) => `The test "${name}" is deleted.`,
    many: (count: number) => `${count} tests are deleted.`,
  },
  'commented-out': {
    one: (name: string) => `The test "${name}" is commented out.`,
    many: (count: number) => `${count} tests are commented out.`,
  },
  'not-found': {
    one: (name: string) => `The test "${name}" is no longer found by the test runner.`,
    many: (count: number) => `${count} tests are no longer found by the test runner.`,
  },
  emptied: {
    one: (name: string) => `The test "${name}" is left with nothing to check.`,
    many: (count: number) => `${count} tests are left with nothing to check.`,
  },
};

/** A test that has no name is shown by the line that it starts on. */
export function describeTests(tests: readonly Test[], loss: keyof typeof TEST_LOSSES): string {
  const { one, many } = TEST_LOSSES[loss];
  const [test] = tests;
  return test && tests.length === 1 ? one(shorten(oneLine(test.name || test.text), 60)) : many(tests.length);
}

/** Whether single tests can be found in such a file. */
export const hasTestReader = (file: string): boolean => languageOf(file) !== undefined || isKotlinOrGroovy(file);

/** The tests in a file, in order. */
export function testsIn(file: string, text: string): Promise<Test[]> {
  return withGrammars(() => readTestFile(file, text).tests);
}

const testFiles = new WeakMap<GitTree, Map<string, TestFile>>();

/** Parses a file once, however often an analysis is repeated. A file whose text is not known counts as empty. */
export function testFileIn(tree: GitTree, file: string): TestFile {
  const text = tree.text(file);
  if (text === undefined) return readTestFile(file, '');
  const known = testFiles.get(tree) ?? new Map<string, TestFile>();
  const testFile = known.get(file) ?? readTestFile(file, text);
  testFiles.set(tree, known.set(file, testFile));
  return testFile;
}

function readTestFile(file: string, text: string): TestFile {
  return withSyntax(file, text, (source, root) => {
    const outline = outlineOf(file, source, root);
    if (root?.hasError && readerOf(file) === javascript) addLostTests(outline, file, source);
    const assertions = outline.assertions.map((span) => ({ ...span, ...source.entry(span) }));
    const tests = outline.tests.map((found) => testOf(file, source, found, overlapping(assertions, found)));
    const marks = outline.switches.map((one) => markTests(source, one, tests));
    const isUnparsed = !root && languageOf(file) !== undefined && /\S/.test(text);
    return { file, source, tests, assertions, marks, isUnparsed };
  });
}

function readerOf(file: string): TestReader | undefined {
  const language = languageOf(file);
  return language && READERS[language];
}

function outlineOf(file: string, source: SourceFile, root: Node | undefined): Outline {
  if (isKotlinOrGroovy(file)) return kotlinOutline(source);
  const reader = readerOf(file);
  if (!root || !reader) return { tests: [], assertions: [], switches: [] };
  const parsed = parsedFile(root, source);
  const [tests, assertions] = [outermost(reader.tests(parsed)), outermost(reader.assertions(parsed))];
  const escapes = [...earlyReturns(parsed, tests, assertions), ...swallowedFailures(parsed, tests, assertions)];
  return { tests, assertions, switches: [...reader.switches(parsed, tests), ...escapes] };
}

function addLostTests(outline: Outline, file: string, source: SourceFile): void {
  const heads = withSyntax(file, headsOnly(source), (only, root) => outlineOf(file, only, root));
  const { tests, switches } = withBodies(heads, source);
  // A test with an error in it may reach over the next ones, so its head's extent is trusted more.
  const starts = new Set(tests.map(({ start }) => start));
  outline.tests = outermost([...tests, ...outline.tests.filter(({ start }) => !starts.has(start))]);
  outline.switches.push(...switches);
}

function testOf(file: string, source: SourceFile, found: FoundTest, assertions: Test['assertions']): Test {
  const { start, bodyStart, end } = found;
  const code = source.code.slice(start, end);
  return {
    ...found,
    ...source.entry({ start: bodyStart - 1, end: bodyStart }),
    file,
    key: unformatted(code),
    body: unformatted(source.code.slice(bodyStart, end).replace(/^\)? do\b/, '')),
    words: wordsIn(code),
    uses: namesIn(source.bare.slice(bodyStart, end)),
    assertions,
    checks: assertions.filter((span) => checksSomething(source.bare.slice(span.start, span.end))).length,
    marks: [],
  };
}

/** Gives the tests that a switch covers its mark. */
function markTests(source: SourceFile, { kind, at, covers, isStatement }: Switch, tests: Test[]): TestMark {
  const covered = overlapping(tests, covers);
  // The key leaves out strings, so that a skip whose reason is reworded is not new.
  const key = unformatted(source.bare.slice(at.start, at.end).replace(/_+/g, ''));
  const mark = {
    ...source.entry({ start: at.start, end: at.start }),
    key,
    kind,
    isStatement,
    attached: covered.length > 0,
  };
  for (const { marks } of covered) if (!marks.some((other) => other.kind === kind)) marks.push(mark);
  return mark;
}
