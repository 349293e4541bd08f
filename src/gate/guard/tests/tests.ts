import { groupBy } from '../../../sprint/group-by';
import type { GuardFinding } from '../../../sprint/journal/guard-finding';
import { finding, without, type Inspection } from '../findings';
import type { Reach } from '../reach/reach';
import type { Trees } from '../trees';
import { lostTests } from './losses';
import { overlapping } from './outline';
import { pairTests, type Pairs } from './pairing';
import { testPlaces } from './places';
import { newSwitches } from './switches';
import { describeTests, testFileIn, type Test, type Versions } from './test-file';

/** Tests are compared over the whole change, since honest work moves them between files. `losses` are the holds for tests that are gone. */
export function inspectTests(trees: Trees, reach: Reach): Inspection & { losses: GuardFinding[] } {
  const { changed, from, to } = trees;
  const places = testPlaces(from, reach);
  const versions: Versions[] = [];
  const unread: GuardFinding[] = [];
  for (const file of changed.filter(places.mayHoldTests)) {
    const [before, after] = [from.text(file), to.text(file)];
    const isRead = after !== undefined && (before !== undefined || !to.files.has(file));
    if (isRead) versions.push({ file, before: testFileIn(from, file), after: testFileIn(to, file) });
    if (isRead ? testFileIn(from, file).isUnparsed : places.isTest(file)) {
      unread.push(finding(file, 'These tests could not be compared, because the file or the change is too large.', {}));
    }
  }

  const all = (side: 'before' | 'after') => versions.flatMap((each) => each[side].tests);
  const pairs = pairTests(all('before'), all('after'), (old, current) => places.mayMove(old.file, current.file));
  const lost = lostTests(trees, versions, pairs, places);
  const switched = newSwitches(versions, pairs, reach);
  const reported = new Set([...lost.holds, ...lost.notes].map(({ file }) => file));
  const staying = versions.filter(
    ({ file, before }) => !reported.has(file) && (before.tests.length > 0 || places.isTest(file)),
  );
  return {
    holds: [...lost.holds, ...guttedTests(pairs), ...switched.holds],
    notes: [...unread.slice(0, 1), ...lost.notes, ...editedAssertions(staying, versions, pairs), ...switched.notes],
    losses: lost.holds,
  };
}

/** Whether a test used to check something, and now neither checks anything nor calls anything new that might. */
function isGutted(old: Test, current: Test): boolean {
  const count = ({ marks }: Test) => marks.filter(({ kind }) => kind !== 'other-platform').length;
  const isNewlyHeld = count(current) > count(old);
  if (current.checks > 0 || old.uses.size === 0 || isNewlyHeld) return false;
  return current.uses.size === 0 || (old.checks > 0 && [...current.uses].every((name) => old.uses.has(name)));
}

function guttedTests(pairs: Pairs): GuardFinding[] {
  const gutted = [...pairs].filter(([old, current]) => isGutted(old, current));
  return [...groupBy(gutted, ([, { file }]) => file)].map(([file, group]) => {
    const added = group.map(([, current]) => current);
    const removed = group.flatMap(([old]) => (old.assertions.length > 0 ? old.assertions : old));
    return finding(file, describeTests(added, 'emptied'), { removed, added });
  });
}

function editedAssertions(staying: Versions[], all: Versions[], pairs: Pairs): GuardFinding[] {
  const kept = new Set(all.flatMap(({ after }) => after.assertions.map(({ key }) => key)));
  const isHeld = (test: Test) => isGutted(test, pairs.get(test) ?? test);
  return staying.flatMap(({ file, before, after }) => {
    const removed = before.assertions.filter(
      (one) => !kept.has(one.key) && !overlapping(before.tests, one).some(isHeld),
    );
    if (removed.length === 0) return [];
    return finding(file, 'An assertion is edited or removed.', {
      removed,
      added: without(after.assertions, before.assertions),
    });
  });
}
