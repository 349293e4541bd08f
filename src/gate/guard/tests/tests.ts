import { difference, finding, groupBy, without, type Inspection } from '../findings';
import { verbatim } from '../formats';
import { hasTestName, inTestFolder, isFixture } from '../paths';
import type { Reach } from '../reach/reach';
import type { Trees } from '../trees';
import { frameworkOf } from './frameworks';
import { aboutTests, absorbed, isGutted, lossOf, workIn, type Versions } from './losses';
import { pairTests } from './pairing';
import { removedCode, type RemovedCode } from './removed-code';
import { newSwitches } from './switches';
import { overlapping, readTestFile, type Test } from './test-file';

const MOVED_AWAY = 'A test file is moved to where the runner will not find it.';

type Runs = Pick<Reach, 'tests' | 'finders'>;

/** Tests are compared over the whole change, since honest work moves them between files. */
export function inspectTests(trees: Trees, runs: Runs): Inspection {
  const { from, to } = trees;
  const inspection: Inspection = { holds: [], notes: [] };
  const versions: Versions[] = [];
  for (const file of trees.changed.filter((name) => mayHoldTests(name, runs))) {
    const [before, after] = [from.text(file), to.text(file)];
    if (before !== undefined && after !== undefined) {
      versions.push({ before: readTestFile(file, before), after: readTestFile(file, after) });
    } else if (hasTestName(file) && to.files.has(file)) {
      inspection.notes.push(finding(file, 'The file or the change is too large for these tests to be compared.', {}));
    } else if (hasTestName(file))
      versions.push({ before: readTestFile(file, 'unread'), after: readTestFile(file, '') });
  }

  const mayMove = (origin: string, place: string) => origin === place || isFound(origin, place, runs, trees);
  const all = (side: keyof Versions) => versions.flatMap((each) => each[side].tests);
  const pairs = pairTests(all('before'), all('after'), (old, current) => mayMove(old.file, current.file));
  const arrivals = groupBy(
    trees.changed.filter((file) => !from.files.has(file)),
    (file) => to.files.get(file)?.id ?? '',
  );
  const newLines = groupBy(
    versions.flatMap(({ before, after }) =>
      without(workIn(after), workIn(before)).map(({ key }) => ({ key, file: after.file })),
    ),
    ({ key }) => key,
  );
  const assertions = new Set(versions.flatMap(({ after }) => after.assertions.map(({ key }) => key)));
  let removed: RemovedCode | undefined;
  const gone = () => (removed ??= removedCode(trees));

  for (const each of versions) {
    const { before, after } = each;
    const { file } = before;
    const copies = to.files.has(file) ? [] : (arrivals.get(from.files.get(file)?.id ?? '') ?? []);
    if (copies.some((place) => mayMove(file, place))) continue;
    const [work, isDeleted] = [workIn(before), !to.files.has(file)];
    const isEmptied = isDeleted || (work.length > 0 && workIn(after).length === 0);
    const hasMoved = () =>
      work.filter(({ key }) => newLines.get(key)?.some((line) => mayMove(file, line.file))).length * 2 > work.length;

    const unpaired = before.tests.filter((test) => !pairs.has(test));
    const kept = unpaired.length > 0 ? absorbed(unpaired, each) : new Set();
    const missing = unpaired.filter(
      (test) => !kept.has(test) && test.uses.size > 0 && !test.marks.some(({ kind }) => kind === 'skip'),
    );
    const isWholeLoss =
      isEmptied &&
      before.tests.length === 0 &&
      from.files.has(file) &&
      (hasTestName(file) || runs.tests.has(file)) &&
      !hasMoved();
    if (missing.length > 0 || isWholeLoss) {
      const isExcused = isEmptied && gone().wasSubjectOf(before);
      const lost = isExcused ? [] : missing.filter((test) => !gone().wasTestedBy(test, before));
      const lines = difference(verbatim(before.source.text, file), verbatim(after.source.text, file));
      if (isExcused || (lost.length === 0 && !isWholeLoss)) {
        inspection.notes.push(
          finding(
            file,
            'Tests are removed with the code that they tested.',
            isWholeLoss ? lines : { removed: missing },
          ),
        );
      } else if (copies.length > 0) inspection.holds.push(finding(file, MOVED_AWAY, lines));
      else if (isWholeLoss)
        inspection.holds.push(finding(file, `A test file is ${isDeleted ? 'deleted' : 'emptied'}.`, lines));
      else inspection.holds.push(lossOf(lost, each));
    }

    const isSpokenFor = new Set([
      ...missing,
      ...before.tests.filter((test) => isGutted(test, pairs.get(test) ?? test)),
    ]);
    const edited = before.assertions.filter(
      (one) => !assertions.has(one.key) && !overlapping(before.tests, one).some((test) => isSpokenFor.has(test)),
    );
    if (edited.length > 0 && !isEmptied && (before.tests.length > 0 || hasTestName(file))) {
      const lines = { removed: edited, added: without(after.assertions, before.assertions) };
      inspection.notes.push(finding(file, 'An assertion is edited or removed.', lines));
    }
  }

  const switched = newSwitches(versions, pairs);
  return {
    holds: [...inspection.holds, ...gutted(pairs), ...switched.holds],
    notes: [...inspection.notes, ...switched.notes],
  };
}

function mayHoldTests(file: string, { tests }: Runs): boolean {
  const framework = frameworkOf(file);
  if (hasTestName(file) || tests.has(file)) return true;
  return inTestFolder(file)
    ? framework !== undefined || file.endsWith('.sh')
    : !isFixture(file) && (framework?.inline === true || /(^|\/)test\.[cm]?[jt]s$/.test(file));
}

/** Whether the runner that found a test in one file would find it in another. */
function isFound(origin: string, place: string, runs: Runs, { from }: Trees): boolean {
  if (/(^|\/)[._]?(disabled|skip(ped)?|ignored?|broken|quarantined?)\//.test(place) && !from.files.has(place))
    return false;
  const finds = (file: string) => runs.finders.some((matches) => matches(file));
  if (finds(origin)) return finds(place);
  return hasTestName(origin) && !frameworkOf(place)?.inline ? hasTestName(place) : mayHoldTests(place, runs);
}

function gutted(pairs: ReadonlyMap<Test, Test>) {
  const hollow = [...pairs].filter(([old, current]) => isGutted(old, current));
  return [...groupBy(hollow, ([, { file }]) => file)].map(([file, group]) => {
    const tests = group.map(([, current]) => current);
    return finding(file, aboutTests(tests, 'left with nothing to check'), {
      removed: group.map(([old]) => old),
      added: tests,
    });
  });
}
