import assert from 'node:assert/strict';
import fc from 'fast-check';
import { abridge, duration, listed, shorten } from '../../src/sprint/text';

describe('cut text', () => {
  const texts = fc.string({ unit: fc.constantFrom('a', '😀', '\n'), maxLength: 60, size: 'max' });

  for (const cut of [shorten, abridge]) {
    it(`fits, and has no half of a character, after ${cut.name}`, () => {
      fc.assert(
        fc.property(texts, fc.integer({ min: 1, max: 70 }), (text, length) => {
          const result = cut(text, length);
          assert.ok(result.length <= length);
          assert.doesNotMatch(result, /\p{Cs}/u);
          assert.equal(result === text, text.length <= length);
        }),
        { numRuns: 500 },
      );
    });
  }

  it('keeps the start and the end when abridged', () => {
    assert.equal(abridge('first ' + '.'.repeat(99) + ' last', 15), 'first\n[…]\n last');
  });

  it('counts what a list leaves out', () => {
    assert.deepEqual([listed(['a', 'b'], 2), listed(['a', 'b', 'c'], 2)], ['a, b', 'a, b and 1 more']);
  });
});

describe('a duration', () => {
  it('has two units at most', () => {
    const shown = [-5, 59_999, 60_000, 3_599_000, 3_660_000, 90_000_000].map(duration);
    assert.deepEqual(shown, ['0s', '59s', '1m 00s', '59m 59s', '1h 01m', '25h 00m']);
  });
});
