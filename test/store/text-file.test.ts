import assert from 'node:assert/strict';
import { symlinkSync, truncateSync } from 'node:fs';
import path from 'node:path';
import { MAX_FILE_MEGABYTES, readTextFile } from '../../src/store/text-file';
import { cases, folderWith, refusalOf } from '../support/builders';
import { describePosix } from '../support/platform';
import { assertRefused } from '../support/problems';

const NOT_UTF8 = 'The file is not UTF-8 text. Save it with the encoding UTF-8. (a)';
const refusalIn = (folder: string) => refusalOf(() => readTextFile(folder, 'a'));

cases<[Record<string, string | Buffer>, string]>(
  'a text file is refused',
  ([files, message]) => assert.equal(refusalIn(folderWith(files)), message),
  {
    'in UTF-16': [{ a: Buffer.from('\uFEFF{}', 'utf16le') }, NOT_UTF8],
    'in Latin-1': [{ a: Buffer.from('café', 'latin1') }, NOT_UTF8],
    'when it is a folder': [
      { 'a/b': '' },
      'A file was expected, but the path is a folder or a device. Move or rename it. (a)',
    ],
  },
);

describe('a text file', () => {
  it('may be missing', () => assert.equal(readTextFile(folderWith(), 'a/b'), undefined));
  it('keeps its byte-order mark', () => assert.equal(readTextFile(folderWith({ a: '\uFEFFé' }), 'a'), '\uFEFFé'));

  it('invariant 9: it may reach the limit of size, and not pass it', () => {
    const [folder, limit] = [folderWith({ a: '' }), MAX_FILE_MEGABYTES * 1024 * 1024];
    truncateSync(path.join(folder, 'a'), limit);
    assert.equal(readTextFile(folder, 'a')?.length, limit);
    truncateSync(path.join(folder, 'a'), limit + 1);
    assertRefused(() => readTextFile(folder, 'a'), 'too-large', '16 MB', '(a)');
  });
});

describePosix('a text file that the system will not open', () => {
  it("is the user's to fix, so that a run waits for it", () => {
    const folder = folderWith();
    symlinkSync('a', path.join(folder, 'a'));
    assertRefused(() => readTextFile(folder, 'a'), 'unreadable-file', 'ELOOP', '(a)');
  });
});
