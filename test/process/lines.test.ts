import assert from 'node:assert/strict';
import fc from 'fast-check';
import { LineSplitter, MAX_LINE_LENGTH } from '../../src/process/lines';

function linesOf(pieces: string[]): string[] {
  const splitter = new LineSplitter();
  return [...pieces.flatMap((piece) => splitter.push(piece)), ...splitter.end()];
}

describe('splitting lines', () => {
  it('gives the same lines wherever the text is cut', () => {
    const piece = fc.string({ unit: fc.constantFrom('a', '\n', '\r', '\u2028', '\uD83D', '\uDE00'), maxLength: 4 });
    fc.assert(
      fc.property(fc.array(piece), (pieces) => {
        const lines = pieces.join('').split('\n');
        assert.deepEqual(linesOf(pieces), lines.at(-1) === '' ? lines.slice(0, -1) : lines);
      }),
    );
  });

  it('invariant 9: it drops the rest of an endless line, and goes on with the next', () => {
    const half = 'x'.repeat(MAX_LINE_LENGTH / 2);
    const lengths = linesOf(['a', half, half, half, 'b\nnext']).map((line) => line.length);
    assert.deepEqual(lengths, [MAX_LINE_LENGTH, 4]);
  });
});
