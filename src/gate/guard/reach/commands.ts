// What is known of single commands: which only read, and which of their edits cannot make them accept more.
import { TIMEOUT } from '../harmless';

const PATH = /[\w.][\w./*-]*|"[\w.*][^"]*"|'[\w.*][^']*'/.source;
const LINTER = 'oxlint|stylelint|prettier (--check|-c)|biome (check|ci|lint)';
/**
 * These only read. Each option is listed, because others write files, as `--fix` and `--suppress-all` do. A test runner
 * has no path, because it would execute any program that it is given.
 */
const INSPECTIONS = [
  `eslint( (${PATH}|--max-warnings[ =]\\d+|--report-unused-disable-directives|--ext[ =][\\w.,]+))*`,
  `(${LINTER}|xo|standard)( (${PATH}))*`,
  `(vue-)?tsc( (-p|--project) (${PATH}))? --noEmit( (-p|--project) (${PATH}))?`,
  'tsd|tstyche',
  '(jest|mocha|ava|vitest( run| --run)?|node --test)( --(ci|coverage|typecheck|check-leaks|forbid-only|forbid-pending|recursive|exit|forceExit|passWithNoTests))*',
  'npm audit( --production| --omit[ =]dev)?',
].map((pattern) => new RegExp(`^(npx )?(${pattern})$`));
/** A linter that is given no path reads everything, so its first path narrows it. */
const LINTS_PATHS = new RegExp(`^(npx )?(eslint|${LINTER}) (${PATH})`);
const PATHS = new RegExp(`^( (${PATH}))+$`);
/** The whole project covers any of its folders. It may not cover a file or a glob, which can have any ending. */
const LINTS_FOLDERS = /^((?:npx )?(?:eslint|oxlint|prettier --check))(?: \w[\w/-]*)+(?= --|$)/;
/** Outside quotes, a shell may take `**` for `*`, and so lose the files of the folder itself. */
const QUOTED_GLOB =
  /(?<=^(?:npx )?(?:eslint|mocha|ava|tape?|node --test)(?: [\w./*-]+)* ["'][\w./-]+\/)\*\.(?=[\w.]+["'])/;
/** A glob after one of these options may leave files out. */
const EXCLUDES = /ignore|exclude|skip/;

/** Matches a program's options, unless one could stand between another option and a value. Jest's may take many. */
const optionsOf = (program: string, options: string) =>
  new RegExp(
    `(?<=^(?:npx |(?:c8|nyc)(?: [^"']*)? )?(?:${program})(?: [^"']*)?)(?:(?<! -[\\w-]+|jest.* -.*) (?:${options})(?= |$)(?! (?:true|false)\\b)| (?:${options})(?= --\\w|$))`,
    'g',
  );
/** These decide how long a test may take, how tests share the processors, what is printed and when a tool stops. */
const NEUTRAL = [
  /^cross-env (?=\w+=)/,
  optionsOf('mocha|jest', '--bail|--colors?'),
  optionsOf('jest|ava', '--verbose'),
  optionsOf('jest|vitest', '--silent|--maxWorkers[ =]\\d+%?|--runInBand|--logHeapUsage'),
  optionsOf('ava', '--serial|--concurrency[ =]\\d+'),
  optionsOf('mocha', '--enable-source-maps|--inline-diffs|--full-trace'),
  new RegExp(
    `(?<=^(?:(?:c8|nyc) )?(?:mocha|ava|tap|jest|vitest)(?: [^"']*)?) --(?:timeout|testTimeout)[ =](?:${TIMEOUT}|1[0-6]m)(?= |$)`,
    'g',
  ),
  optionsOf('mocha|vitest', '(?:--reporter[ =]|-R )(?:spec|dot|verbose)'),
  optionsOf('node', '--test-reporter=(?:spec|dot|tap)|--enable-source-maps'),
  optionsOf('eslint|tsc', '--color|--pretty'),
  /(?<=^(?:c8|nyc)(?: --\S+| -r \S+)*) (?:--merge-async|(?:--reporter[ =]|-r )(?:text|text-summary|lcov|html))(?= )/g,
];
/** These let a run pass that would hang or fail without them. */
const LENIENT = optionsOf('mocha|jest|vitest', '--exit|--forceExit|--passWithNoTests');
/** These only add ways to fail. */
const STRICTER = [
  optionsOf('vitest', '--typecheck|--coverage'),
  optionsOf('jest', '--coverage|--ci'),
  optionsOf('mocha', '--check-leaks|--forbid-only|--forbid-pending'),
  optionsOf('eslint', '--max-warnings[ =]0|--report-unused-disable-directives'),
];

export const isInspection = (command: string): boolean => INSPECTIONS.some((pattern) => pattern.test(command));

export function withoutNeutralOptions(command: string): string {
  return NEUTRAL.reduce((text, options) => text.replace(options, ''), command);
}

/** Whether a command is the same, drops its lenient options, gains strict ones, or is given more paths. */
export function isAsStrict(before: string, after: string): boolean {
  if (after === before || after === before.replace(LENIENT, '')) return true;
  if (STRICTER.some((options) => before === after.replace(options, ''))) return true;
  if (after === before.replace(LINTS_FOLDERS, '$1 .') && isInspection(before)) return true;
  if (after === before.replace(QUOTED_GLOB, '**/*.') && !EXCLUDES.test(before)) return true;
  return (
    isInspection(before) &&
    LINTS_PATHS.test(before) &&
    after.startsWith(before) &&
    PATHS.test(after.slice(before.length))
  );
}
