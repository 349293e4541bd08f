import assert from 'node:assert/strict';
import fc from 'fast-check';
import { getNodeValue } from 'jsonc-parser';
import { insertItem, setProperty } from '../../src/store/json-edits';
import { JsonFile } from '../../src/store/json-file';
import { cases } from '../support/builders';

const rootOf = (text: string) => new JsonFile('a.json', text).root;
const valueOf = (text: string) => JSON.parse(JSON.stringify(getNodeValue(rootOf(text))));
const set = (text: string) => setProperty(text, rootOf(text), 'on', true);

cases<[string, string]>('setting a property', ([before, after]) => assert.equal(set(before), after), {
  'changes only its value': ['\uFEFF{ "on" /* a */ :\tfalse , }', '\uFEFF{ "on" /* a */ :\ttrue , }'],
  'keeps a line a line': ['{ "a": 1 }', '{ "a": 1, "on": true }'],
  'follows tabs and CRLF': ['\uFEFF{\r\n\t"a": 1\r\n}', '\uFEFF{\r\n\t"a": 1,\r\n\t"on": true\r\n}'],
  'keeps a trailing comma': ['{\n    "a": 1,\n}', '{\n    "a": 1,\n    "on": true,\n}'],
  'leaves a comment with its line': ['{\n "a": 1 // one\n}', '{\n "a": 1, // one\n "on": true\n}'],
  'leaves a block comment with its line': ['{\n "a": 1, /* one */\n}', '{\n "a": 1, /* one */\n "on": true,\n}'],
  'does not write into a comment': ['{\n "a": 1 /* one\n */\n}', '{\n "a": 1,\n "on": true /* one\n */\n}'],
  'opens an empty object': ['{}', '{\n  "on": true\n}'],
});

cases<[string, number, string]>(
  'inserting an item',
  ([before, index, after]) => assert.equal(insertItem(before, rootOf(before), index, 0), after),
  {
    'goes first in a line': ['[1, 2]', 0, '[0, 1, 2]'],
    'leaves a comment above the item that it is about': [
      '[ // all\n  // one\n  1\n]',
      0,
      '[ // all\n  0,\n  // one\n  1\n]',
    ],
    'goes between two lines': ['[\n  1, // one\n  2\n]', 1, '[\n  1, // one\n  0,\n  2\n]'],
  },
);

describe('an edit in any layout', () => {
  const gaps = ['', ' ', '\n', '\n\t', '\n    ', ' // a, "b" ]\n', ' /* }, */', '/*\n // , */', ' /* a */ // b\n\t'];
  const layouts = fc.record({
    gaps: fc.array(fc.constantFrom(...gaps), { minLength: 16, maxLength: 16 }),
    count: fc.nat(3),
    trailingComma: fc.boolean(),
    lineEnd: fc.constantFrom('\n', '\r\n'),
    mark: fc.constantFrom('', '\uFEFF'),
  });
  type Layout = typeof layouts extends fc.Arbitrary<infer Value> ? Value : never;

  function write([open, close]: string, member: (n: number) => string, layout: Layout): string {
    const members = Array.from({ length: layout.count }, (_, n) => member(n));
    const tokens = members.flatMap((text) => [text, ',']).slice(0, layout.trailingComma ? undefined : -1);
    const text = [open, ...tokens, close].map((token, n) => token + layout.gaps[n]).join('');
    return layout.mark + `\n${text}`.replaceAll('\n', layout.lineEnd);
  }

  function assertOnlyAdds(before: string, after: string, { lineEnd }: Layout): void {
    const kept = [...after].reduce((matched, character) => matched + Number(character === before[matched]), 0);
    assert.equal(kept, before.length);
    assert.deepEqual(new Set(after.match(/\r?\n/g)), new Set([lineEnd]));
    const comments = /\/\/.*|\/\*[^]*?\*\//g;
    assert.deepEqual(after.match(comments), before.match(comments));
  }

  it('adds the property, and removes no character', () => {
    fc.assert(
      fc.property(layouts, (layout) => {
        const before = write('{}', (n) => `"k${n}": ${n}`, layout);
        assert.deepEqual(valueOf(set(before)), { ...valueOf(before), on: true });
        assertOnlyAdds(before, set(before), layout);
      }),
      { numRuns: 1000 },
    );
  });

  it('adds the item in its place, and removes no character', () => {
    const item = { text: 'a\n$& "b"', list: [1] };
    fc.assert(
      fc.property(layouts, fc.nat(), (layout, place) => {
        const before = write('[]', String, layout);
        const index = place % (layout.count + 1);
        const after = insertItem(before, rootOf(before), index, item);
        assert.deepEqual(valueOf(after), valueOf(before).toSpliced(index, 0, item));
        assertOnlyAdds(before, after, layout);
      }),
      { numRuns: 1000 },
    );
  });
});
