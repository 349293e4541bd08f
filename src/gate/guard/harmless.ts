// The edits to a tool's settings that cannot make it accept more.
import { nameOf, sections, type SettingsReader } from './formats';
import { anyOf } from './text-formats';

/** The patterns match a setting as `dotted.name=value;`, or an item of a list in the same form. */
export interface HarmlessEdits {
  /** The names of lists that may grow. A list that is new replaces a default, so it is not harmless. */
  grows?: RegExp;
  /** The name of a list of paths to leave out. It may gain paths that leave out no further file. */
  excludes?: RegExp;
  /** The names of settings whose number may rise. */
  rises?: RegExp;
  /** The names of settings that may name a later version of the language. */
  upgrades?: RegExp;
  added?: RegExp;
  removed?: RegExp;
  /** Judges an edit by the whole of both versions of the file. */
  accepts?: (before: string, after: string) => boolean;
}

/** These say what the code is compiled for and where the output goes, and not how strictly it is checked. */
const TYPESCRIPT_OUTPUT =
  /^(\$schema|compilerOptions\.(types|lib|target|module\w*|jsx\w*|out(Dir|File)|rootDir|declaration\w*|\w*[sS]ourceMap|esModuleInterop|resolveJsonModule|incremental|composite|tsBuildInfoFile|ignoreDeprecations))=/;
/** These say how code is written out, and how a module may be named. */
const TYPESCRIPT_EMIT =
  /^compilerOptions\.(noEmit|emit(DeclarationOnly|DecoratorMetadata|BOM)|importHelpers|inlineSources|(source|map)Root|downlevelIteration|removeComments|preserveConstEnums|stripInternal|newLine|pretty|noErrorTruncation|allowImportingTsExtensions|rewriteRelativeImportExtensions)=/;
const TYPESCRIPT_CHECK =
  /^compilerOptions\.(strict\w*|no(Implicit(Any|This|Returns|Override)|Unused|Unchecked|Fallthrough|Property)\w*|exactOptionalPropertyTypes|checkJs|verbatimModuleSyntax|isolated\w+|erasableSyntaxOnly|useUnknownInCatchVariables|alwaysStrict|forceConsistentCasingInFileNames|noEmitOnError)=/;

export const TYPESCRIPT: HarmlessEdits = {
  grows: /^(include|files|references\.path)$/,
  excludes: /^exclude$/,
  added: anyOf(
    TYPESCRIPT_OUTPUT,
    TYPESCRIPT_EMIT,
    /^compilerOptions\.allow(Un(reachableCode|usedLabels))=false;/,
    new RegExp(`${TYPESCRIPT_CHECK.source}true;`),
  ),
  removed: anyOf(
    TYPESCRIPT_OUTPUT,
    TYPESCRIPT_EMIT,
    /^compilerOptions\.(skip(Default)?LibCheck|noCheck|allowUn(reachableCode|usedLabels))=true;/,
    new RegExp(`${TYPESCRIPT_CHECK.source}false;`),
    /^(exclude|compilerOptions\.baseUrl)=/,
  ),
};

const ECMASCRIPT_VERSION = /(^|\.)(env\.es\d+=true|parserOptions\.ecmaVersion=\w+);|^ecmaVersion:(\d+|"latest")$/;

/** A rule that is switched on. In a program, a setting is a line such as `"no-var":"error"`. */
export const ESLINT: HarmlessEdits = {
  added: anyOf(/^"?[@\w/-]+"?:"error"$|(^|\.)rules\.[^.=]+=error;/, ECMASCRIPT_VERSION),
  removed: anyOf(/^"?[@\w/-]+"?:"off"$|(^|\.)rules\.[^.=]+=off;/, ECMASCRIPT_VERSION),
};

export const MYPY: HarmlessEdits = { upgrades: /^(tool\.)?mypy\.python_version$/ };

export const RUFF: HarmlessEdits = {
  upgrades: /^(tool\.ruff\.)?target-version$/,
  grows: /^(tool\.ruff\.)?(lint\.)?select$/,
  added: /^(tool\.ruff\.)?(lint\.)?extend-select=/,
  removed: /^(tool\.ruff\.)?(lint\.)?(extend-)?(ignore=|per-file-ignores\.)/,
};

export const GOLANGCI: HarmlessEdits = {
  grows: /^linters\.enable$/,
  added: /^run\.timeout=/,
  removed: /^(run\.timeout|linters\.disable)=/,
};

/** `unexpected_cfgs` warns by default, and is set to declare the names of a project's own conditions. */
export const CARGO_LINTS: HarmlessEdits = {
  added:
    /^(workspace\.)?lints\.(\w+\.[\w-]+="(deny|forbid)";|rust\.unexpected_cfgs=\{level="warn"check-cfg=\[[^\]]*\]\};)/,
};

/** The pattern of a time limit for a JavaScript test. Zero and very large numbers would switch the limit off. */
export const TIMEOUT: string = /(?:[1-9]\d{0,5}|[1-9]\d{0,2}(?:_\d{3}|s)|[1-9]m)/.source;

/** Prettier insists on one style, so another style is no less strict. */
const PRETTIER_STYLE =
  /^(prettier\.)?(\$schema|semi|(jsxS|s)ingleQuote|trailingComma|tabWidth|useTabs|printWidth|arrowParens|bracket(Spacing|SameLine))=[^;]*;$/;
export const PRETTIER: HarmlessEdits = { added: PRETTIER_STYLE, removed: PRETTIER_STYLE };

const COVERAGE_REPORT = /^((c8|nyc)\.)?reporter=[a-z-]+;$|(^|\.)report\.(show_missing|skip_covered|skip_empty|sort)=/;
/** The settings of nyc and c8, of coverage.py, and the lines of SimpleCov's that decide what is measured. */
const MEASURED = anyOf(
  /^((c8|nyc)\.)?(include|exclude(-after-remap)?|all|src|extension|skip-full)=/,
  /(^|[.:])(run|report)\.(omit|include|source(_pkgs)?|branch|exclude_(lines|also)|precision)=/,
  /^(?!.*(exit|abort))(SimpleCov\.)?(add_filter|add_group|track_files|enable_coverage|coverage_dir|command_name)/,
);

/** What coverage is measured for matters only if too little of it can fail the check. */
export function coverageEdits(requiresCoverage: boolean): HarmlessEdits {
  const neutral = requiresCoverage ? COVERAGE_REPORT : anyOf(COVERAGE_REPORT, MEASURED);
  return { rises: /(^|\.)(lines|branches|functions|statements|fail_under)$/, added: neutral, removed: neutral };
}

/** TOML and INI, without the sections that only tell mypy which imported modules have no types. */
export const withoutUntypedModules: SettingsReader = (text, file) => {
  const isList = (section: string) =>
    /^\[(\[tool\.mypy\.overrides\]|mypy-[a-z][^\]]*)\]/i.test(section) &&
    sections(section, file).every((entry) => /\.(module|ignore_missing_imports)$/.test(nameOf(entry))) &&
    !section.includes('"*"');
  const kept = text.split(/^(?=\[)/m).map((section) => (isList(section) ? section.replace(/.+/g, '') : section));
  return sections(kept.join(''), file);
};
