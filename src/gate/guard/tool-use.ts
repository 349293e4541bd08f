// Tells whether the check or a commit hook can run a tool, and so whether that tool's settings matter.
import { posix } from 'node:path';
import type { Reach } from './reach/reach';
import type { GitTree } from './trees';

export const PRE_COMMIT_FILE: RegExp = /^\.pre-commit-config\.ya?ml$/;
const PYTEST_SETTINGS = /^(pyproject\.toml|setup\.cfg|tox\.ini|\.?pytest\.(ini|toml))$/;
/** The options of pytest can switch on a plug-in that runs a linter, such as `--mypy`. */
const PYTEST_OPTIONS = /^addopts\b.*(\n[ \t].*)*/gm;
/** A file may be named after a tool that nothing runs, as in `--exclude=tests/test_mypy.yml`. */
const FILE_NAME = /(?<=^|=)[^=]*\.(py|ya?ml|toml|json|md|txt)[\],]*$/;
const HOOK_MANAGER = /"(husky|lint-staged|simple-git-hooks|pre-commit)"/;
const COVERAGE_SETTINGS =
  /(^|\/)(package\.json|pyproject\.toml|setup\.cfg|tox\.ini|\.?pytest\.\w+|\.(nyc|c8|tap|coverage)rc[^/]*|\.simplecov|\.pre-commit-config\.\w+|(spec|test|rails)_helper\.rb|(spec|test)\/support\/.*\.rb|(jest|vite|vitest|nyc)[.-][^/]*)$/;
/** tap requires full coverage by default. */
const COVERAGE_LIMIT =
  /^tap$|threshold|check-?coverage|fail[_-]under|minimum_coverage|coverage_drop|undercover|--100\b|\b(lines|branches|functions|statements)['"]?\s*[:=]\s*\d/i;
/** Settings that are taken from elsewhere may have a limit too. */
const INHERITS = /\b(preset|extends)['"]?\s*:|\.\.\.\w|mergeConfig|Object\.assign/;

export interface ToolUse {
  /** Whether the check calls a program of such a name. */
  calls: (program: RegExp) => boolean;
  /** Whether a command of the check has such a word. */
  names: (word: RegExp) => boolean;
  /** False only if all that the check and the commit hooks run is known, and none of it names the tool. */
  mayRun: (tool: RegExp) => boolean;
  mayRunPreCommit: () => boolean;
  /** False only if all that the check runs is known, and nothing sets a lowest coverage. */
  requiresCoverage: () => boolean;
}

interface CommitHooks {
  /** Tells the files of commit hooks, other than pre-commit's settings. */
  isHook: (file: string) => boolean;
  hasCommitHook: boolean;
}

export function toolUse(tree: GitTree, reach: Reach, { isHook, hasCommitHook }: CommitHooks): ToolUse {
  const names = (word: RegExp) => [...reach.words].some((one) => word.test(one));
  const textsOf = (name: RegExp) =>
    [...tree.files.keys()].filter((file) => name.test(posix.basename(file))).map((file) => tree.text(file) ?? '');

  function mayRun(tool: RegExp): boolean {
    if (!reach.isComplete || names(tool)) return true;
    // Only pre-commit's hooks say what they run, unless they are the project's own.
    const hasOtherHooks = [...tree.files.keys()].some(isHook);
    if (hasOtherHooks || HOOK_MANAGER.test(tree.text('package.json') ?? '')) return true;
    const options = textsOf(PYTEST_SETTINGS).flatMap((text) => text.match(PYTEST_OPTIONS) ?? []);
    return [...(hasCommitHook ? textsOf(PRE_COMMIT_FILE) : []), ...options].some(
      (text) =>
        /\brepo: *['"]?local\b/.test(text) ||
        text.split(/[\s'"]+/).some((word) => tool.test(word.replace(FILE_NAME, ''))),
    );
  }

  function requiresCoverage(): boolean {
    if (!reach.isComplete || names(COVERAGE_LIMIT)) return true;
    return [...tree.files.keys()].some((file) => {
      if (!isHook(file) && !COVERAGE_SETTINGS.test(file)) return false;
      const text = tree.text(file) ?? '';
      // A hook may call any script.
      return isHook(file) ? /test|cov/.test(text) : COVERAGE_LIMIT.test(text) || INHERITS.test(text);
    });
  }

  return {
    calls: (program) => [...reach.tools].some((name) => program.test(name)),
    names,
    mayRun,
    mayRunPreCommit: () => hasCommitHook || mayRun(/pre[-_]commit|^prek$/),
    requiresCoverage,
  };
}
