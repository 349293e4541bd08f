import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { OutputLog } from '../../src/process/output-log';
import { folderWith } from '../support/builders';

const newFile = () => path.join(folderWith(), 'logs/check.log');

function kept(writes: string[][]): string {
  const file = newFile();
  const log = new OutputLog(file);
  for (const lines of writes) log.write(lines);
  const text = log.close();
  assert.ok(readFileSync(file, 'utf8') === text, 'The file differs from the text.');
  return text;
}

describe('a log of output', () => {
  it('can be read while it is written, without colours', () => {
    const file = newFile();
    const log = new OutputLog(file);
    log.write(['\x1b[31mred\x1b[0m', '']);
    assert.equal(readFileSync(file, 'utf8'), 'red\n\n');
    assert.equal(log.close(), 'red\n\n');
  });

  it('invariant 9: of a flood it keeps the start and the end, and counts the rest', () => {
    const line = 'x'.repeat(99_999);
    const text = kept([['first'], ...Array.from({ length: 200 }, () => [line]), ['last']]);
    const [start = '', lost, end = ''] = text.split(/\n\[… (\d+) characters left out …\]\n/);
    assert.ok(start.startsWith('first\n') && end.endsWith('\nlast\n'));
    assert.deepEqual([start.length, Number(lost), end.length], [1_500_005, 18_000_006, 500_000]);
  });

  it('loses nothing up to its bound', () => {
    const line = 'x'.repeat(1_999_999);
    assert.ok(kept([[line]]) === `${line}\n`);
  });

  it('cuts no character in half', () => {
    const line = `x${'😀'.repeat(800_000)}`;
    assert.ok(kept([[line]]) === `${line}\n`);
    assert.doesNotMatch(kept([[line, line]]), /\p{Surrogate}/u);
  });
});
