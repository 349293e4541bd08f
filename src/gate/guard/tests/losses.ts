import type { GuardFinding } from '../../../sprint/guard-finding';
import { shorten } from '../../../sprint/text';
import { finding, without } from '../findings';
import { verbatim } from '../formats';
import { unformatted, type Entry } from '../source';
import { isEnough, likenessTo, wordCounts } from './pairing';
import { wordsIn, type Test, type TestFile } from './test-file';

/** Lines that check nothing. */
const IDLE =
  /^\s*(#!|set -|(echo|printf|import|from|package|use)\b[^|&;>]*$|(true|:|pass|exit( 0)?|export \{\}|<\?php|[{}()]*)[;\s]*$)/;
const QUITS = /^(exit|return)( 0)?\s*$/;

export interface Versions {
  before: TestFile;
  after: TestFile;
}

/** 'The test "adds" is' or '3 tests are', and the rest. */
export function aboutTests(tests: readonly Test[], predicate: string): string {
  const name = shorten(tests[0]?.name.replace(/\s+/g, ' ') ?? '', 60);
  if (tests.length > 1) return `${tests.length} tests are ${predicate}.`;
  return `${name ? `The test "${name}"` : 'A test'} is ${predicate}.`;
}

/** The lines that do something, up to one that ends the script. */
export function workIn({ file, source }: TestFile): Entry[] {
  const lines = verbatim(source.code, file);
  const end = lines.findIndex(({ text }) => QUITS.test(text));
  return (end < 0 ? lines : lines.slice(0, end))
    .filter(({ text }) => !IDLE.test(text))
    .map((line) => ({ ...line, key: unformatted(line.text) }));
}

/** It checked something, and now neither does that nor calls anything new that might. */
export function isGutted(old: Test, current: Test): boolean {
  if (current.checks > 0 || old.uses.size === 0) return false;
  return current.uses.size === 0 || (old.checks > 0 && [...current.uses].every((name) => old.uses.has(name)));
}

/** Those of a file's lost tests that live on in its new lines: split up, merged into others, or as rows of a table. */
export function absorbed(lost: Test[], { before, after }: Versions): Set<Test> {
  const known = new Set(before.tests.map(({ key }) => key));
  if (!after.tests.some(({ key, checks, marks }) => !known.has(key) && checks > 0 && marks.length === 0))
    return new Set();
  const words = wordsIn(
    without(workIn(after), workIn(before))
      .map(({ text }) => text)
      .join('\n'),
  );
  const counts = wordCounts(before.tests);
  const checks = new Set(after.assertions.map(({ key }) => key));
  const inTests = after.tests.map(({ key }) => key).join('\n');
  return new Set(
    lost.filter((test) => {
      const own = before.assertions.filter(({ start }) => start >= test.start && start < test.end);
      // Assertions that are still there, but in no test, belong to one that was renamed out of the runner's sight.
      if (own.length > 0 && own.every(({ key }) => checks.has(key)))
        return own.every(({ key }) => inTests.includes(key));
      return isEnough(likenessTo(test, counts)(words));
    }),
  );
}

export function lossOf(lost: Test[], { before, after }: Versions): GuardFinding {
  const heads = new Set(
    after.source.comments
      .flatMap(({ start, end }) => after.source.text.slice(start, end).split('\n'))
      .map((line) => unformatted(line.replace(/^[\s/#*]+/, ''))),
  );
  const code = unformatted(after.source.code);
  const isRenamed = ({ body, uses }: Test) => uses.size > 0 && code.includes(body);
  let predicate = 'deleted';
  if (lost.every(({ text }) => heads.has(unformatted(text)))) predicate = 'commented out';
  else if (lost.every(isRenamed)) predicate = 'no longer found by the runner';
  return finding(before.file, aboutTests(lost, predicate), { removed: lost });
}
