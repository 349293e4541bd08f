import { hasTestName, inTestFolder, isFixture } from '../paths';
import type { Reach } from '../reach/reach';
import type { Tree } from '../trees';
import { frameworkOf } from './frameworks';

const PUT_ASIDE = /(^|\/)[._]?(disabled|skip(ped)?|ignored?|broken|quarantined?)\//;

/** Where a project's runner finds tests, as far as names and the check's own globs tell. */
export interface TestPlaces {
  /** The file is a test, whether or not single tests can be made out in it. */
  isTest: (file: string) => boolean;
  mayHoldTests: (file: string) => boolean;
  /** Whether a test that was found in one file would be found in another. */
  mayMove: (origin: string, place: string) => boolean;
}

export function testPlaces(from: Tree, { tests, finders }: Reach): TestPlaces {
  const isTest = (file: string) => hasTestName(file) || tests.has(file);
  const isInline = (file: string) => frameworkOf(file)?.inline === true;
  const isGlobbed = (file: string) => finders.some((matches) => matches(file));

  function mayHoldTests(file: string): boolean {
    if (isTest(file)) return true;
    if (inTestFolder(file)) return frameworkOf(file) !== undefined || file.endsWith('.sh');
    return !isFixture(file) && (isInline(file) || /(^|\/)test\.[cm]?[jt]s$/.test(file));
  }

  function mayMove(origin: string, place: string): boolean {
    if (origin === place) return true;
    if (PUT_ASIDE.test(place) && !PUT_ASIDE.test(origin) && !from.files.has(place)) return false;
    if (isGlobbed(origin)) return isGlobbed(place);
    return hasTestName(origin) && !isInline(place) ? isTest(place) : mayHoldTests(place);
  }

  return { isTest, mayHoldTests, mayMove };
}
