import assert from 'node:assert/strict';
import path from 'node:path';
import { attemptFile, attemptFiles, readAbridged, readPicture } from '../../src/store/attempt-files';
import { folderWith } from '../support/builders';
import { assertRefused } from '../support/problems';

describe("an attempt's files", () => {
  it('are its logs and its screenshots, and nothing beside them can be asked for', () => {
    const files = {
      'prompt.md': 'Do it',
      'check.log': '',
      'commit.log': '',
      'screenshots/builder/a.png': 'png',
      'screenshots/builder/page.yml': 'x',
    };
    const folder = folderWith(files);
    const { logs = [], screenshots } = attemptFiles(folder) ?? {};
    assert.deepEqual([logs.sort(), screenshots], [['check.log', 'prompt.md'], ['screenshots/builder/a.png']]);
    assert.equal(readPicture(attemptFile(folder, 'screenshots/builder/a.png')), 'data:image/png;base64,cG5n');
    assertRefused(() => attemptFile(folder, '../prompt.md'), 'not-found');
    assert.equal(attemptFiles(path.join(folder, 'pruned')), undefined);
  });

  it('are read within bounds (invariant 9)', () => {
    const lines = Array.from({ length: 50_000 }, (_, index) => `line ${index}\n`).join('');
    const folder = folderWith({ 'a.log': lines, 'b.log': '€'.repeat(100_000), 'big.png': Buffer.alloc(6_000_000) });
    const [text, wide] = ['a.log', 'b.log'].map((name) => readAbridged(path.join(folder, name)));
    assert.match(text, /^line 0\n[^[]*\nline \d+\n\[… \d+ KB left out.*\]\nline \d+\n[^[]*line 49999\n$/);
    assert.ok(text.length < 61_000);
    assert.match(wide, /^€+\n\[.*\]\n€+$/);
    assertRefused(() => readPicture(path.join(folder, 'big.png')), 'too-large', '5 MB');
  });
});
