import { posix } from 'node:path';
import { ESLINT_FILE, lintsNoLess } from './eslint';
import { elements, json, only, sections, statements, type SettingsReader } from './formats';
import {
  CARGO_LINTS,
  ESLINT,
  GOLANGCI,
  coverageEdits,
  MYPY,
  PRETTIER,
  RUFF,
  TYPESCRIPT,
  withoutUntypedModules,
  type HarmlessEdits,
} from './harmless';
import { inheritedBy } from './inherited';
import { runnerEdits } from './javascript-runners';
import { mayHideSettings } from './moves';
import type { Part } from './parts';
import { folderOf, isFixture, isInert } from './paths';
import { keepsHooks, preCommitSettings } from './pre-commit';
import { collectionHooks, PYTEST, pytestSettings } from './pytest';
import type { Reach } from './reach/reach';
import { isCode } from './text-formats';
import { PRE_COMMIT_FILE, toolUse, type ToolUse } from './tool-use';
import type { GitTree, Trees } from './trees';

const RUNNER = "The test runner's configuration is changed.";
const LINTER = "The linter's configuration is changed.";
const TYPES = "The type checker's configuration is changed.";
const BUILD = "The build's configuration of tests or linters is changed.";
const HOOK = 'A commit hook is changed.';

interface Setting {
  /** Base names. */
  name: RegExp;
  message: string;
  read?: SettingsReader;
  /** What is harmless may depend on what the check runs. */
  harmless?: HarmlessEdits | ((use: ToolUse, file: string) => HarmlessEdits);
  /** A change is only noted if this is false. By default a linter's settings count if any linter may run. */
  isUsed?: (use: ToolUse) => boolean;
  /** It counts only if the check runs this: a formatter is most often no part of a check. */
  tool?: RegExp;
  /** Its tool reads no other file if this one exists, so adding or deleting it counts even if it is empty. */
  hidesOthers?: boolean;
  /** No tool looks for it, so a new one does nothing until something else that is guarded names it. */
  named?: boolean;
}

const inPackage = (keys: RegExp) => ({
  name: /^package\.json$/,
  read: only(json, new RegExp(`^(${keys.source})[.=]`)),
});
const inPython = (tools: RegExp, read = sections) => ({
  name: /^(pyproject\.toml|setup\.cfg|tox\.ini)$/,
  read: only(read, new RegExp(`^(tool[.:])?(${tools.source})[.:=-](?!(.*\\.)?(deps|dependencies)=)`)),
});
const mayRun = (tool: RegExp) => (use: ToolUse) => use.mayRun(tool);
const runsLinter = mayRun(
  /[a-z]lint|golangci|biome|^xo$|standard|ruff|flake8|codestyle|bandit|clippy|clang-tidy|(shell|static)check|rubocop|phpcs|phpmd|checkstyle/i,
);
const runsTypeChecker = mayRun(/mypy|pyright|^ty$|pyrefly|^flow$|steep|phpstan|psalm/);
const measuresPython = mayRun(/cov/);
/** Maven runs integration tests after the phase `package`. */
const runsFailsafe = ({ calls, names }: ToolUse) =>
  !calls(/^mvnw?$/) || names(/^(verify|install|deploy|(post-)?integration-test)$|failsafe|\$/);

const JAVASCRIPT_RUNNER = (use: ToolUse, file: string) => runnerEdits(file, use.requiresCoverage());
const COVERAGE = (use: ToolUse) => coverageEdits(use.requiresCoverage());
const PRE_COMMIT = (use: ToolUse): HarmlessEdits => ({
  accepts: (...texts) => keepsHooks(texts, use.mayRunPreCommit()),
});

const SETTINGS: Setting[] = [
  { message: RUNNER, name: /^(jest|vitest|ava)\.(conf|config|workspace)\.\w+$/, harmless: JAVASCRIPT_RUNNER },
  {
    message: RUNNER,
    name: /^(playwright|cypress|wdio|karma)\.(conf|config|workspace)\.\w+$/,
    harmless: JAVASCRIPT_RUNNER,
    isUsed: mayRun(/playwright|cypress|wdio|karma/),
  },
  {
    message: RUNNER,
    name: /^(jest|vitest|playwright)\.([\w-]+\.config|config\.[\w-]+)\.\w+$/,
    harmless: JAVASCRIPT_RUNNER,
    named: true,
  },
  {
    message: RUNNER,
    name: /^(\.(mocha|tap)rc(\.\w+)?|mocha\.opts|jasmine\.json|\.vscode-test\.\w+)$/,
    harmless: JAVASCRIPT_RUNNER,
  },
  { message: RUNNER, name: /^\.(nyc|c8)rc(\.\w+)?$/, isUsed: mayRun(/nyc|c8|tap/), harmless: COVERAGE },
  { message: RUNNER, ...inPackage(/c8|nyc/), harmless: COVERAGE },
  { message: RUNNER, name: /^\.simplecov$/, harmless: COVERAGE },
  {
    message: RUNNER,
    name: /^\.coveragerc$/,
    read: sections,
    hidesOthers: true,
    isUsed: measuresPython,
    harmless: COVERAGE,
  },
  { message: RUNNER, ...inPython(/coverage/), isUsed: measuresPython, harmless: COVERAGE },
  { message: RUNNER, name: /^\.?pytest\.(ini|toml)$/, read: pytestSettings, harmless: PYTEST, hidesOthers: true },
  { message: RUNNER, name: /^(\.?nextest\.toml|\.rspec)$/ },
  { message: RUNNER, name: /^(phpunit(\.dist)?\.xml|codeception\.yml|behat\.yml)(\.dist)?$/ },
  { message: RUNNER, name: /^(junit-platform\.properties|testng\.xml)$/ },
  { message: RUNNER, name: /^vite\.config\.\w+$/, read: statements(/\btest\s*:\s*\{/), harmless: JAVASCRIPT_RUNNER },
  { message: RUNNER, name: /^angular\.json$/, read: only(json, /\.test\.options\.exclude=/) },
  { message: RUNNER, name: /^bunfig\.toml$/, read: only(sections, /^test\./) },
  { message: RUNNER, name: /^conftest\.py$/, read: collectionHooks },
  {
    message: RUNNER,
    name: /^(spec|rails)_helper\.rb$/,
    read: statements(/\b\w+\.(filter_run|exclude_pattern|pattern\b|failure_exit_code|dry_run)/),
  },
  { message: RUNNER, ...inPackage(/jest|mocha|ava|tap|jasmine/), harmless: JAVASCRIPT_RUNNER },
  { message: RUNNER, ...inPython(/pytest|nosetests/, pytestSettings), harmless: PYTEST },
  { message: RUNNER, ...inPython(/tox|testenv/), isUsed: mayRun(/\btox\b/) },

  {
    message: LINTER,
    name: /^((eslint|stylelint|oxlint|xo)\.config\.\w+|biome\.jsonc?|tslint\.json)$/,
    harmless: ESLINT,
  },
  {
    message: LINTER,
    name: /^\.(eslint|stylelint|oxlint|jshint|markdownlint|shellcheck)(rc|ignore)?(\.\w+)?$/,
    harmless: ESLINT,
  },
  {
    message: LINTER,
    name: /^(\.?ruff\.toml|\.flake8|\.?pylintrc|\.bandit|\.?clippy\.toml|\.clang-tidy)$/,
    harmless: RUFF,
  },
  {
    message: LINTER,
    name: /^(\.golangci\.\w+|staticcheck\.conf|\.rubocop(_todo)?\.yml|\.standard(_todo)?\.yml)$/,
    harmless: GOLANGCI,
  },
  { message: LINTER, name: /^(\.?phpcs|phpmd|checkstyle[\w-]*|pmd[\w-]*|spotbugs[\w-]*)\.xml(\.dist)?$/ },
  { message: LINTER, name: /^eslint-suppressions\.json$/ },
  { message: LINTER, ...inPackage(/eslintConfig|eslintIgnore|stylelint|xo|standard/), harmless: ESLINT },
  { message: LINTER, ...inPython(/ruff|flake8|pylint|pycodestyle|bandit/), harmless: RUFF },
  {
    message: LINTER,
    tool: /^prettier$/,
    name: /^(\.prettier(rc|ignore)(\.\w+)?|prettier\.config\.\w+)$/,
    harmless: PRETTIER,
  },
  { message: LINTER, tool: /^prettier$/, ...inPackage(/prettier/), harmless: PRETTIER },
  { message: LINTER, tool: /^(black|isort)$/, ...inPython(/black|isort/) },
  { message: LINTER, tool: /^(rustfmt|cargo)$/, name: /^\.?rustfmt\.toml$/, isUsed: mayRun(/fmt/) },
  { message: LINTER, tool: /^(php-cs-fixer|pint)$/, name: /^(\.php-cs-fixer(\.dist)?\.php|pint\.json)$/ },

  { message: TYPES, name: /^[jt]sconfig\.json$/, harmless: TYPESCRIPT },
  { message: TYPES, name: /^tsconfig\..+\.json$/, harmless: TYPESCRIPT, named: true },
  { message: TYPES, name: /^(\.flowconfig|pyrightconfig\.json|ty\.toml|Steepfile)$/, isUsed: runsTypeChecker },
  {
    message: TYPES,
    name: /^\.?mypy\.ini$/,
    isUsed: runsTypeChecker,
    read: withoutUntypedModules,
    harmless: MYPY,
    hidesOthers: true,
  },
  { message: TYPES, name: /^(phpstan[\w.-]*\.neon|psalm[\w-]*\.xml)(\.dist)?$/, isUsed: runsTypeChecker },
  {
    message: TYPES,
    ...inPython(/mypy|pyright|basedpyright|ty|pyrefly/, withoutUntypedModules),
    harmless: MYPY,
    isUsed: runsTypeChecker,
  },

  { message: BUILD, name: /^deno\.jsonc?$/, read: only(json, /^(test|lint|exclude|compilerOptions)[.=]/) },
  {
    message: BUILD,
    name: /^Cargo\.toml$/,
    read: only(
      sections,
      /^((workspace\.)?lints(?!\.clippy\.)|profile\.test|workspace\.default-members)[.=]|^(?!bench\.).*\.(test|doctest|harness|autotests)=false/,
    ),
    harmless: CARGO_LINTS,
  },
  {
    message: BUILD,
    name: /^Cargo\.toml$/,
    read: only(sections, /^(workspace\.)?lints\.clippy\./),
    harmless: CARGO_LINTS,
    isUsed: mayRun(/clippy/),
  },
  {
    message: BUILD,
    name: /^pom\.xml$/,
    read: elements(/plugin/, /surefire|checkstyle|pmd|spotbugs|jacoco|failsafe[^]*<phase>(?!integration-test|verify)/),
  },
  { message: BUILD, name: /^pom\.xml$/, read: elements(/plugin/, /failsafe/), isUsed: runsFailsafe },
  {
    message: BUILD,
    name: /^pom\.xml$/,
    read: elements(/skip(?:Tests|ITs)|maven\.test\.[\w.]+|\w+\.skip|testFailureIgnore|testSourceDirectory/),
  },
  { message: BUILD, name: /^maven\.config$/ },
  {
    message: BUILD,
    name: /^build\.gradle(\.kts)?$/,
    read: statements(
      /(?<![\w.])(?:(?:tasks\.)?(?:test|check|checkstyle|pmd|spotbugs|detekt|jacoco(?!TestReport\b)\w*)\s*[{.]|tasks\.\w+\s*[<(]\s*Test\b|gradle\.startParameter)/,
    ),
  },
  {
    message: BUILD,
    name: /^build\.gradle(\.kts)?$/,
    read: statements(/\btasks\.(named|getByName)\b/, /["'](test|check)["']/),
  },
  { message: BUILD, name: /^build\.gradle(\.kts)?$/, read: statements(/\bsourceSets\b/, /\btest\b[^]*\bexclude/) },

  {
    message: HOOK,
    name: /^(\.?lefthook(-local)?\.\w+|\.overcommit\.yml|captainhook\.json)$/,
  },
  {
    message: HOOK,
    name: /^(\.(lintstaged|husky|commitlint)rc|(lint-staged|commitlint)\.config|\.?simple-git-hooks)(\.\w+)?$/,
  },
  { message: HOOK, name: PRE_COMMIT_FILE, read: preCommitSettings, harmless: PRE_COMMIT },
  { message: HOOK, ...inPackage(/husky|lint-staged|simple-git-hooks|pre-commit|commitlint/) },
];

/** What is in such a folder applies to the one above. */
const SETTINGS_FOLDER = /(^|\/)(\.[^/]+|config|support|resources)$/;
const INHERITING = /(conf(ig)?|rc|workspace|biome)[^/]*$/;
const INHERITABLE = /\.([cm]?[jt]s|jsonc?|ya?ml)$/;
const HOOK_FOLDER = /(^|\/)\.(husky|lefthook|githooks)\//;

export interface GuardPlaces {
  /** The folders are relative to the repository. */
  workspace: string;
  hooks: string;
  /** Whether the user has installed a `pre-commit` hook. Without one, no commit runs the tools of pre-commit. */
  hasCommitHook: boolean;
}

const isInHookFolder = (file: string, { hooks }: GuardPlaces) => HOOK_FOLDER.test(file) || file.startsWith(`${hooks}/`);

/** The tools that the check and the commit hooks of a tree may run. */
export function toolsInUse(tree: GitTree, reach: Reach, places: GuardPlaces): ToolUse {
  const hookFiles = SETTINGS.filter(({ message, read }) => message === HOOK && !read);
  const isHook = (file: string) =>
    isInHookFolder(file, places) || hookFiles.some(({ name }) => name.test(posix.basename(file)));
  return toolUse(tree, reach, { isHook, hasCommitHook: places.hasCommitHook });
}

/** The configuration and the hooks among the changed files. */
export function settingsIn(trees: Trees, use: ToolUse, places: GuardPlaces): Part[] {
  const [before, after] = [foldersWithCode(trees.from), foldersWithCode(trees.to)];
  const applying = SETTINGS.filter(({ tool }) => !tool || use.calls(tool));
  return trees.changed.flatMap((file): Part[] => {
    if (isFixture(file) || isInert(file)) return [];
    if (isInHookFolder(file, places)) return [{ file, message: HOOK }];
    // Settings that are added or deleted with all the code under them belong to that package, and weaken nothing else.
    const folder = folderOf(file).replace(SETTINGS_FOLDER, '');
    const isNew = !trees.from.files.has(file);
    const goesWithCode = isNew ? !before.has(folder) : !trees.to.files.has(file) && !after.has(folder);
    return applying
      .filter(({ name }) => name.test(posix.basename(file)))
      .filter(({ message, named }) => (message === HOOK && folder === '') || !(goesWithCode || (named && isNew)))
      .map((setting) => partOf(trees, file, setting, use));
  });
}

const harmlessGiven = ({ harmless }: Setting, use: ToolUse, file: string) =>
  typeof harmless === 'function' ? harmless(use, file) : harmless;

function partOf(trees: Trees, file: string, setting: Setting, use: ToolUse): Part {
  const { message, read, tool, hidesOthers } = setting;
  const known = harmlessGiven(setting, use, file);
  const harmless: HarmlessEdits | undefined = ESLINT_FILE.test(file)
    ? { ...known, accepts: (...texts) => lintsNoLess(trees, file, texts) }
    : known;
  const isUsed = setting.isUsed ?? (message === LINTER && !tool ? runsLinter : undefined);
  const comesOrGoes = trees.from.files.has(file) !== trees.to.files.has(file);
  return {
    file,
    message,
    read: hidesOthers && comesOrGoes ? undefined : read,
    harmless: harmless && mayHideSettings(trees, file) ? undefined : harmless,
    isUnused: isUsed?.(use) === false,
  };
}

/** The changed files that the configuration of a JavaScript tool took settings from. */
export function inheritedSettings({ changed, from }: Trees, use: ToolUse): Part[] {
  if (!changed.some((file) => from.files.has(file) && INHERITABLE.test(file))) return [];
  const ruleOf = (file: string) => SETTINGS.find(({ name }) => name.test(posix.basename(file)));
  const configurations = [...from.files.keys()]
    .filter((file) => INHERITING.test(file) && !isFixture(file))
    .flatMap((file) => {
      const rule = ruleOf(file);
      if (!rule || rule.read || rule.tool) return [];
      return { file, message: rule.message, harmless: harmlessGiven(rule, use, file) };
    });
  const edited = new Set(changed);
  return inheritedBy(from, configurations, (file) => ruleOf(file) !== undefined).filter(({ file }) => edited.has(file));
}

function foldersWithCode({ files }: GitTree): Set<string> {
  const folders = new Set<string>();
  for (const file of [...files.keys()].filter(isCode)) {
    for (let folder = folderOf(file); !folders.has(folder); folder = folderOf(folder)) folders.add(folder);
  }
  return folders;
}
