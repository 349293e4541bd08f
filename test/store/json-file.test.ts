import assert from 'node:assert/strict';
import { JsonFile } from '../../src/store/json-file';
import { cases, refusalOf } from '../support/builders';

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
      'a:1:1: This is a Markdown code fence, and not JSON. Remove the lines with ```.',
    ],
    'with no-break spaces': [
      '{\n\u00A0\u00A0"a": 1\n}',
      'a:2:1: This is a no-break space. Replace each one with a plain space.',
    ],
  },
);
