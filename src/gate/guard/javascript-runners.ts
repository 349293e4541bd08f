// The edits to the settings of Jest, Vitest, Mocha, AVA, tap and Playwright that cannot make them accept more.
import { childrenOf, descendantsOf, type Node } from '../../syntax/parser';
import { jsonOf } from './data';
import { json, whole } from './formats';
import { TIMEOUT, type HarmlessEdits } from './harmless';
import { outermost, outside, withSyntax, type SourceSpan } from './source';
import { ancestorsOf, fieldOf } from './tests/syntax-tree';
import { anyOf } from './text-formats';

/** The part of a file in which a runner has its settings. Vitest's is `test`. */
const setting = (...patterns: RegExp[]) =>
  new RegExp(`^((jest|mocha|ava|tap|test)\\.)?(${anyOf(...patterns).source});$`);

/** These decide how long a test may take, how tests share the processors, and what is printed. */
const NEUTRAL = setting(
  new RegExp(`((test|hook|teardown)T|t)imeout=${TIMEOUT}`),
  /(verbose|silent|bail|colors?|diff|inline-diffs|full-trace|logHeapUsage|notify|cache|watch|watchman)=(true|false|\d)/,
  /(serial|fileParallelism|fullyParallel|workerThreads)=(true|false)|pool=(vm)?([tT]hreads|[fF]orks)/,
  /(maxWorkers|maxConcurrency|concurrency|workers|jobs|slow|slowTestThreshold)=\d+%?/,
  /(displayName|\$schema)=[^;]*|reporters?=(default|verbose|dot|spec|list|line|github(-actions)?|junit|html)/,
  /(coverageReporters|coverage\.reporter)=(text(-summary|-lcov)?|lcov(only)?|html|json(-summary)?|clover|cobertura)/,
  /(coverageDirectory|coverage\.reportsDirectory)=(\.\/|<rootDir>\/)?\.?coverage[\w/-]*/,
  /coverage\.provider=v8/,
);
/** These decide what coverage is measured for. */
const MEASURED = setting(
  /(collectCoverage(From)?|coveragePathIgnorePatterns|coverageProvider|coverage\.(enabled|all|include|exclude))=.*/,
);
const STRICTER = setting(
  /(check-leaks|forbid-(only|pending)|forbidOnly|fail-zero|errorOnDeprecated|expect\.requireAssertions)=true/,
);
const LENIENT = setting(
  /(passWithNoTests|forceExit|exit|allowOnly|dangerouslyIgnoreUnhandledErrors)=true|retr(y|ies)=\d+/,
);

/** What coverage is measured for matters only if too little of it can fail the check. */
export function runnerEdits(file: string, requiresCoverage: boolean): HarmlessEdits {
  const neutral = requiresCoverage ? NEUTRAL : anyOf(NEUTRAL, MEASURED);
  return {
    added: anyOf(neutral, STRICTER),
    removed: anyOf(neutral, LENIENT),
    rises: /^jest\.coverageThreshold\.global\.\w+$/,
    accepts(before, after) {
      const [was, is] = [propertiesIn(file, before), propertiesIn(file, after)];
      if (!was || !is) return false;
      const codeWithout = (text: string, own: Property[], others: Property[], oneWay: RegExp) => {
        const known = new Set(others.flatMap(({ settings }) => settings));
        const isHarmless = (key: string) => neutral.test(key) || (oneWay.test(key) && !known.has(key));
        const harmless = own.filter(({ settings }) => settings.length > 0 && settings.every(isHarmless));
        return whole(outside(text, outermost(harmless)), file).reduce((code, { key }) => code + key, '');
      };
      return codeWithout(before, was, is, LENIENT) === codeWithout(after, is, was, STRICTER);
    },
  };
}

/** A property in a program. Its span includes its comma, which would be a syntax error alone. */
interface Property extends SourceSpan {
  settings: string[];
}

/** Undefined if the file is no program. */
function propertiesIn(file: string, text: string): Property[] | undefined {
  return withSyntax(file, text, (_, root) => {
    if (root?.hasError !== false) return undefined;
    return descendantsOf(root, 'pair').map((pair) => ({
      start: pair.startIndex,
      end: (pair.nextSibling?.type === ',' ? pair.nextSibling : pair).endIndex,
      settings: settingsIn(pair),
    }));
  });
}

/** A property as `dotted.name=value;`, once for each value in it. Empty if any part of it is computed. */
function settingsIn(pair: Node): string[] {
  const pairs = [pair, ...ancestorsOf(pair).filter(({ type }) => type === 'pair')].reverse();
  const names = pairs.map((one) => /^['"]?([\w$-]+)['"]?$/.exec(fieldOf(one, 'key')?.text ?? '')?.[1]);
  const value = jsonOf(fieldOf(pair, 'value'));
  if (value === undefined || names.includes(undefined)) return [];
  // An empty list has no value to judge, and an object beside a spread replaces all that the spread has under its name.
  const isBesideSpread = childrenOf(pair.parent).some(({ type }) => type === 'spread_element');
  if (/\[\]|\{\}/.test(value) || (isBesideSpread && value.startsWith('{'))) return [];
  return json(`{"${names.join('.')}":${value}}`, 'settings.json').map(({ key }) => key);
}
