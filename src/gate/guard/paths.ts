import { posix } from 'node:path';
import type { Trees } from './trees';

const INERT = /\.(md|mdx|rst|txt|adoc|png|jpe?g|gif|svg|ico|webp|woff2?|pdf)$/i;
const FIXTURE =
  /(^|\/)(_*fixtures?_*|testdata|test[-_]data|__snapshots__|__mocks__|node_modules|vendor|third[-_]party)\//i;
const TEST_FOLDER = /(^|\/)(tests?|specs?|e2e|t|cypress|[a-z]+Test)\//;
const TEST_NAMES = [
  /[._-](test|spec|cy)\.([cm]?[jt]sx?|sh|bash|zsh|ps1|lua|exs|dart|c|cc|cpp|pl|sql)$/,
  /(^|\/)test[_-][^/]+\.(sh|bash|c|cc|cpp|lua|R)$/,
  /(^|\/)__tests__\/.+\.[cm]?[jt]sx?$/,
  /(^|\/)(test_[^/]*|[^/]+_test|tests)\.py$/,
  /_test\.go$/,
  /(^|\/)tests\/[^/]+\.rs$/,
  /(^|\/)(Test[A-Z]\w*|\w*(Tests?|TestCase|IT))\.java$/,
  /(Test|Cest)\.php$/,
  /(_test|_spec|(^|\/)test_[^/]+)\.rb$/,
  /(^|\/)[^/]*[Tt]ests?\/(.+\/)?\w+(Tests?|Spec)\.(kt|scala|groovy|cs|fs|swift)$/,
  /\.(bats|feature)$|(^|\/)t\/[^/]+\.t$/,
];
/** Matches scripts such as `run-test.sh`, which are named like tests but only run or support them. */
const RUNNER = /(^|\/)(run|ci)[_-](\w+[_-])?test\.\w+$|(^|\/)test[_-](all|runner|helpers?|utils?|lib)\.\w+$/;

const OUTPUT_FOLDER = /^(dist|build|out|coverage|node_modules)$/;
const ONE_NAME = /^(?:\*\*\/|\.\/|\/)?(\.?\w[\w.-]*)(?:\/(?:\*\*(?:\/\*)?)?)?$/;

/** Prose and pictures, which nothing runs. */
export const isInert = (file: string): boolean => INERT.test(file);

/** Data for tests, or other people's code. */
export const isFixture = (file: string): boolean => FIXTURE.test(file);

export const inTestFolder = (file: string): boolean => TEST_FOLDER.test(file) && !isFixture(file);

/** Whether a runner would take it for a test by its name alone. */
export function hasTestName(file: string): boolean {
  return TEST_NAMES.some((name) => name.test(file)) && !isFixture(file) && !RUNNER.test(file);
}

const isUncommitted = ({ from, to }: Trees, name: string) =>
  [...from.files.keys(), ...to.files.keys()].every((file) => !`/${file}/`.includes(`/${name}/`));

/** Whether a pattern is one name that `.gitignore` already had, and that no committed path has. */
export function isIgnoredByGit(trees: Trees, pattern: string): boolean {
  const name = ONE_NAME.exec(pattern)?.[1];
  const lines = trees.from.text('.gitignore')?.split('\n') ?? [];
  return (
    name !== undefined && lines.some((line) => ONE_NAME.exec(line.trim())?.[1] === name) && isUncommitted(trees, name)
  );
}

/** Whether a tool may leave out one more pattern: it is within one of `known`, or is output that is not committed. */
export function leavesOutNoMore(trees: Trees, pattern: string, known: readonly string[]): boolean {
  const name = ONE_NAME.exec(pattern)?.[1] ?? '';
  if (OUTPUT_FOLDER.test(name)) return isUncommitted(trees, name);
  // An exception may have taken some files back out of a known pattern.
  if (pattern.includes('..') || known.some((one) => one.startsWith('!'))) return false;
  const folders = known.map((one) => one.replace(/\/(\*\*(\/\*)?)?$/, '')).filter((one) => !one.includes('*'));
  return folders.some((folder) => pattern.startsWith(`${folder}/`));
}

/** Empty at the root. */
export const folderOf = (file: string): string => file.slice(0, Math.max(0, file.lastIndexOf('/')));

/** The root of the repository stands for `/`. */
export const resolve = (folder: string, name: string): string => posix.resolve('/', folder, name).slice(1);
