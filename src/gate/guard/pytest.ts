// pytest's settings, and the edits to them that cannot make it accept more.
import { nameOf, sections, statements, type SettingsReader } from './formats';
import type { HarmlessEdits } from './harmless';
import type { SourceEntry } from './source';
import { anyOf } from './text-formats';

const inPytest = ({ source }: RegExp) => new RegExp(`^(tool[.:])?pytest\\.(ini_options\\.)?(${source})`);
const options = (...patterns: RegExp[]) => inPytest(new RegExp(`addopts(${anyOf(...patterns).source});$`));

/** These decide what is printed or recorded, and how tests share the processors. None of them selects a test. */
const NEUTRAL = anyOf(
  inPytest(/(markers|minversion|log_cli\w*|junit_\w+|console_output_style|verbosity_\w+)=/),
  options(
    /-(r[a-zA-Z]+|v+|q+|[lsx])=|--(verbose|quiet|showlocals|no-header|exitfirst)=/,
    /--(color|tb|capture|show-capture|durations|maxfail|dist|numprocesses)=\w+|-n(=?(auto|logical|\d+)|\w+=)/,
    /--junit-?xml=[\w/-]+\.xml|-o=junit_\w+=\w+|--cov-report=[a-z-]*(:skip-covered)?|-p=no:cacheprovider/,
  ),
);

export const PYTEST: HarmlessEdits = {
  rises: inPytest(/(timeout|addopts--cov-fail-under)$/),
  grows: inPytest(/testpaths$/),
  added: anyOf(
    NEUTRAL,
    inPytest(/(xfail_strict|strict\w*)=[tT]rue;|filterwarnings=error[:;]/),
    options(/--(strict(-markers|-config)?|doctest-modules|cov-branch)=|--import-mode=importlib|-W=error|-Werror=/),
  ),
  removed: anyOf(NEUTRAL, inPytest(/filterwarnings=(ignore|always|default|module|once)[:;]/)),
};

const WORD = /[^\s"'[\],]+/g;

/** TOML and INI, with an entry for each of pytest's options and each filter of warnings. */
export const pytestSettings: SettingsReader = (text, file) =>
  sections(text, file).flatMap((entry) => {
    const name = nameOf(entry);
    const value = entry.text.replace(/^[^=:]*[=:]/, '');
    const wordsIn = (part: string) => part.match(WORD)?.join(' ') ?? '';
    const items = (parts: string[], keyOf: (item: string) => string) =>
      parts.filter(Boolean).map((item) => ({
        line: entry.line,
        text: `${name.replace(/.*\./, '')}: ${item}`,
        key: `${name}${keyOf(item)};`,
      }));
    // A word that is no option belongs to the option before it, so a new path is never taken for harmless.
    if (name.endsWith('.addopts'))
      return items(wordsIn(value).split(/ (?=-)/), (option) => option.replace(/[= ]|$/, '='));
    if (name.endsWith('.filterwarnings')) return items(filtersOf(entry, text, file).map(wordsIn), (one) => `=${one}`);
    return entry;
  });

/** In TOML each filter is a string, and in INI it is a line. */
function filtersOf(setting: SourceEntry, text: string, file: string): string[] {
  if (file.endsWith('.toml'))
    return setting.text.slice(setting.text.indexOf('=')).match(/"(?:[^"\\]|\\.)*"|'[^']*'/g) ?? [];
  const rest = text
    .split('\n')
    .slice(setting.line - 1)
    .join('\n');
  const value = /^[^=:]*[=:](.*(?:\n(?:[ \t#;].*|$))*)/m.exec(rest)?.[1] ?? '';
  return value.split('\n').filter((line) => !/^\s*[#;]/.test(line));
}

/**
 * The code in a `conftest.py` that decides which tests run and how they end. A hook that takes nothing, returns nothing
 * and does not use pytest can do no more than a fixture.
 */
export const collectionHooks: SettingsReader = statements(
  /^(collect_ignore|def pytest_(collect|ignore_collect|pycollect|runtest|pyfunc|sessionfinish|cmdline))/,
  /^collect_ignore|^def \w+\(\s*[^\s)]|\bpytest\.|\b(return|yield|raise|sys|os)\b|skip|exit|fail/i,
);
