import assert from 'node:assert/strict';
import fc from 'fast-check';
import * as z from 'zod';
import { JsonFile } from '../../src/store/json-file';
import { MAX_DEPTH, MAX_ITEMS } from '../../src/store/plain-json';
import { cases, refusalOf } from '../support/builders';
import { assertRefused, type Refusal } from '../support/problems';

cases<[string, string]>(
  'pasted JSON is refused with its cause',
  ([text, message]) =>
    assert.equal(
      refusalOf(() => new JsonFile('a', text)),
      message,
    ),
  {
    'in a code fence': [
      '```json\n{}\n```\n',
      'The file has a Markdown code fence, which is not JSON. Remove the lines with ```. (a:1:1)',
    ],
    'with no-break spaces': [
      '{\n\u00A0\u00A0"a": 1\n}',
      'The file has a no-break space, which JSON does not allow. Replace each one with a plain space. (a:2:1)',
    ],
  },
);

const zeros = (count: number) => JSON.stringify(Array<number>(count).fill(0));
const nested = (depth: number) => '['.repeat(depth) + ']'.repeat(depth);

/** A comment keeps a text from the native parser. */
describe('a JSON file, with a comment and without', () => {
  const readings = (text: string) =>
    [text, `${text} // note`].map((one) => () => JSON.stringify(new JsonFile('a', one).parse(z.unknown())));

  it('has the same value', () => {
    const check = (text: string) => {
      for (const read of readings(text)) assert.equal(read(), JSON.stringify(JSON.parse(text)));
    };
    fc.assert(fc.property(fc.json(), check));
    for (const text of [zeros(MAX_ITEMS), nested(MAX_DEPTH), '{"a": "\\": 1"}', '{"__proto__": 1}']) check(text);
  });

  cases<[string, ...Refusal]>(
    'has the same refusal',
    ([text, ...refusal]) => {
      for (const read of readings(text)) assertRefused(read, ...refusal);
    },
    {
      'a repeated key': ['[{"a": 1, "a" : 2}]', 'duplicate', 'a:1:11', '"a"'],
      'a repeated key, spelt another way': ['{"a": {"b": 1}, "\\u0061": 2}', 'duplicate', 'a:1:17', '"a"'],
      'too deep': [nested(MAX_DEPTH + 1), 'too-large', 'a:1:101', '100'],
      'a long list': [`{"a": [{"b": ${zeros(MAX_ITEMS + 1)}}]}`, 'too-large', 'a:1:9', '"a[0].b"', '10000'],
      'a long list and nothing else': [zeros(MAX_ITEMS + 1), 'too-large', 'a:1:1', '10000'],
    },
  );
});
