import { groupBy } from '../../../sprint/group-by';
import type { GuardFinding } from '../../../sprint/journal/guard-finding';
import { difference, finding, without, type Inspection } from '../findings';
import { verbatim } from '../formats';
import { unformatted, type SourceEntry } from '../source';
import type { Trees } from '../trees';
import { hasCopy, hasTwin } from './copies';
import { readProductFile } from './declarations';
import { overlapping } from './outline';
import { isEnough, likenessTo, wordCounts, type Pairs } from './pairing';
import { isPlaceholder } from './placeholders';
import type { TestPlaces } from './places';
import { removedCode, type RemovedCode } from './removed-code';
import { describeTests, type Test, type TestFile, type Versions } from './test-file';
import { namesIn, valuesIn, wordsIn } from './words';

/** Lines that check nothing. */
const IDLE =
  /^(#!|set -|(echo|printf|import|from|package|use)\b[^|&>]*$|(true|:|pass|exit( 0)?|export \{\}|<\?php|[{}()]*);?$)/;
/** Ways to write a test that put its values in one place and its calls in another. */
const SPREAD =
  /\.(each|for|forEach)\b|\bfor\b.*\b(of|in|range)\b|parametrize|ParameterizedTest|[dD]ataProvider|rstest|is_expected/;
const QUITS = /^(exit|return)( 0)?\s*$/;

/** The tests, and whole files of tests, that are nowhere to be found after the change. */
export function lostTests(trees: Trees, versions: Versions[], pairs: Pairs, places: TestPlaces): Inspection {
  const { changed, from, to } = trees;
  const arrivals = groupBy(
    changed.filter((file) => !from.files.has(file)),
    (file) => to.files.get(file)?.id ?? '',
  );
  const newLines = groupBy(
    versions.flatMap((each) => newWork(each).map(({ key }) => ({ key, file: each.file }))),
    ({ key }) => key,
  );
  const hasMoved = ({ file, before }: Versions) => {
    const work = workIn(before);
    const moved = work.filter(({ key }) => newLines.get(key)?.some((line) => places.mayMove(file, line.file)));
    return moved.length * 2 > work.length;
  };

  const inspection: Inspection = { holds: [], notes: [] };
  let removed: RemovedCode | undefined;
  for (const each of versions.filter(({ file }) => from.files.has(file))) {
    const { file, before, after } = each;
    const isDeleted = !to.files.has(file);
    const copies = isDeleted ? (arrivals.get(from.files.get(file)?.id ?? '') ?? []) : [];
    if (copies.some((place) => places.mayMove(file, place))) continue;

    const isEmptied = isDeleted || (workIn(after).length === 0 && workIn(before).length > 0);
    const isLostWhole = isEmptied && before.tests.length === 0 && places.isTest(file) && !hasMoved(each);
    const missing = missingFrom(each, pairs).filter(
      (test) => !hasTwin(before, pairs, test) && !hasCopy(trees, places, test),
    );
    if (missing.length === 0 && !isLostWhole) continue;

    const { wasSubjectOf, wasTestedBy, hasDroppedTerm } = (removed ??= removedCode(trees));
    const staying = before.tests.flatMap((test) => pairs.get(test) ?? []);
    const isCommentedOut = commentedOutIn(after);
    const lost = missing.filter(
      (test) => !wasTestedBy(test, before) && (isCommentedOut(test) || !hasDroppedTerm(test, before, staying)),
    );
    const lines = isLostWhole
      ? difference(verbatim(before.source.text, file), verbatim(after.source.text, file))
      : { removed: missing };
    if ((isEmptied && wasSubjectOf(before)) || (lost.length === 0 && !isLostWhole)) {
      inspection.notes.push(finding(file, 'Tests are removed with the code that they tested.', lines));
    } else if (copies.length > 0) {
      inspection.holds.push(
        finding(file, 'A test file is moved to a place where the test runner will not find it.', lines),
      );
    } else if (isLostWhole) {
      inspection.holds.push(finding(file, isDeleted ? 'A test file is deleted.' : 'A test file is emptied.', lines));
    } else inspection.holds.push(lossOf(lost, each));
  }
  return inspection;
}

/** The lines that do something, up to one that ends the script. */
function workIn({ file, source }: TestFile): SourceEntry[] {
  const lines = verbatim(source.code, file);
  const end = lines.findIndex(({ text }) => QUITS.test(text));
  return (end < 0 ? lines : lines.slice(0, end))
    .filter(({ text }) => !IDLE.test(text.trim()))
    .map((line) => ({ ...line, key: unformatted(line.text) }));
}

function newWork({ before, after }: Versions): SourceEntry[] {
  return without(workIn(after), workIn(before));
}

const isRun = ({ uses, marks }: Test) => uses.size > 0 && !marks.some(({ kind }) => kind === 'skip');

/** A test with no counterpart may live on in its file: merged into others, as a row of a table, or as a helper. */
function missingFrom(versions: Versions, pairs: Pairs): Test[] {
  const { before, after } = versions;
  const unpaired = before.tests.filter((test) => !pairs.has(test) && isRun(test) && !isPlaceholder(test.key));
  if (unpaired.length === 0) return [];

  const counts = wordCounts(before.tests);
  const written = newWork(versions)
    .map(({ text }) => text)
    .join('\n');
  const words = wordsIn(written);
  const anywhere = new Set(after.assertions.map(({ key }) => key));
  const known = new Set(before.tests.map(({ key }) => key));
  const edited = after.tests.filter((test) => !known.has(test.key));
  const keysIn = (tests: Test[]) => new Set(tests.flatMap(({ assertions }) => assertions.map(({ key }) => key)));
  const [inTests, inEdited] = [keysIn(after.tests), keysIn(edited)];
  const isRow = rowsOf([written, ...edited.map(({ start, end }) => after.source.code.slice(start, end))].join('\n'));
  const helpers = newHelpers(versions, edited);
  return unpaired.filter((test) => {
    const likeness = likenessTo(test, counts);
    if (helpers.some((helper) => isEnough(likeness(helper.words)) && (helper.asserts || test.checks === 0)))
      return false;
    const own = test.assertions.map(({ key }) => key);
    if (own.length > 0 && own.every((key) => anywhere.has(key))) {
      // If the assertions remain but are in no test, their test was renamed so that the runner no longer finds it.
      if (!own.every((key) => inTests.has(key)) || !edited.some(isRun)) return true;
      if (own.every((key) => inEdited.has(key))) return false;
    }
    if (after.tests.length === 0) return true;
    return !isEnough(likeness(words)) && !isRow(test, before.source.code.slice(test.bodyStart, test.end));
  });
}

interface TestHelper {
  words: Set<string>;
  asserts: boolean;
}

/** The functions that are new in a file, and that one of `callers` uses without any condition or skip. */
function newHelpers({ file, before, after }: Versions, callers: Test[]): TestHelper[] {
  const known = namesIn(before.source.bare);
  const used = new Set(callers.filter(({ marks }) => marks.length === 0).flatMap(({ uses }) => [...uses]));
  if ([...used].every((name) => known.has(name))) return [];
  return readProductFile(file, after.source.text)
    .declarations.filter(({ name }) => used.has(name) && !known.has(name))
    .map((span) => ({
      words: wordsIn(after.source.code.slice(span.start, span.end)),
      asserts: overlapping(after.assertions, span).length > 0,
    }));
}

/** Returns a predicate for whether a test became a row of a table in `code`, with the same values and calls. */
function rowsOf(code: string): (test: Test, body: string) => boolean {
  if (!SPREAD.test(code)) return () => false;
  const [values, names] = [new Set(valuesIn(code)), namesIn(code)];
  return ({ uses }, body) => {
    const own = valuesIn(body);
    const share = [...uses].filter((name) => names.has(name)).length / uses.size;
    return own.every((value) => values.has(value)) && share >= (own.length > 0 ? 0.5 : 1);
  };
}

function commentedOutIn({ source }: TestFile): (test: Test) => boolean {
  const comments = source.comments.flatMap(({ start, end }) => source.text.slice(start, end).split('\n'));
  const commented = new Set(comments.map((line) => unformatted(line.replace(/^[\s/#*]+/, ''))));
  return ({ text }) => commented.has(unformatted(text));
}

function lossOf(lost: Test[], { file, after }: Versions): GuardFinding {
  const { source, tests } = after;
  const code = unformatted(source.code);
  const bodies = new Set(tests.map(({ body }) => body));
  const isHidden = lost.every(({ body }) => !bodies.has(body) && code.includes(body));
  const loss = lost.every(commentedOutIn(after)) ? 'commented-out' : isHidden ? 'not-found' : 'deleted';
  return finding(file, describeTests(lost, loss), { removed: lost });
}
