import assert from 'node:assert/strict';
import { appendFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { Tail } from '../../src/store/tail';
import { folderWith } from '../support/builders';

function following() {
  const file = path.join(folderWith(), 'run.log');
  const tail = new Tail(file);
  const after = (text: string | Buffer, write = appendFileSync) => {
    write(file, text);
    return tail.read();
  };
  return { tail, after };
}

describe('following a log', () => {
  it('waits for the file, and gives each line once', () => {
    const { tail, after } = following();
    assert.deepEqual([tail.read(), after('a\n\nb\n'), tail.read(), after('c\n')], [[], ['a', '', 'b'], [], ['c']]);
  });

  it('holds back a line until it is whole, though cut within a character', () => {
    const { after } = following();
    const bytes = Buffer.from('a\n😀\n');
    assert.deepEqual([after(bytes.subarray(0, 4)), after(bytes.subarray(4))], [['a'], ['😀']]);
  });

  it('starts again when the log does', () => {
    const { after } = following();
    assert.deepEqual([after('an old run\n'), after('new\n', writeFileSync)], [['an old run'], ['new']]);
  });

  it('invariant 9: of a flood it gives the latest whole lines', () => {
    const line = 'x'.repeat(999);
    const lines = following().after(`${`${line}\n`.repeat(5000)}last\n`);
    assert.deepEqual([lines.length, new Set(lines)], [1000, new Set([line, 'last'])]);
  });

  it('gets past a line that is too long to hold', () => {
    const { after } = following();
    assert.deepEqual([after('x'.repeat(2_000_000)), after('x\nnext\n')], [[], ['next']]);
  });
});
