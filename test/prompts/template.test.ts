import assert from 'node:assert/strict';
import { fill } from '../../src/prompts/template';
import { cases, refusalOf } from '../support/builders';

const filled = (text: string) => fill({ file: 'own.md', text }, { id: '<A> & $&', goal: 'Win', notes: '' });

cases<[string, string]>("a user's template", ([text, prompt]) => assert.equal(filled(text), prompt), {
  'gets values unescaped': ['{{id}}, {{ goal }}{{! a remark }}', '<A> & $&, Win'],
  'leaves out the part for an empty value': ['{{#notes}}\na\n{{/notes}}\n{{^notes}}\nb\n{{/notes}}\n', 'b\n'],
  'may have any line ends': ['a\r\n{{#goal}}\rb\r\n{{/goal}}\rc', 'a\nb\nc'],
});

cases<[string, RegExp]>(
  'a refused template has its line named',
  ([text, message]) =>
    assert.match(
      refusalOf(() => filled(text)),
      message,
    ),
  {
    'for an unknown value': [
      'a\r\n{{gaol}}\r\nb',
      /^{{gaol}} is not a known value\. Use one of id, goal, notes\. \(own\.md:2\)$/,
    ],
    'for one in a part that is left out': ['{{#notes}}\n\n{{x}}\n{{/notes}}', /^{{x}} .*\(own\.md:3\)$/],
    'for a part that is never closed': [
      'a\n{{#goal}}\n{{#goal}}b{{/goal}}\nc\n',
      /^Unclosed section "goal"\. Close.*\(own\.md:2\)$/,
    ],
    'for one inside another': ['{{#id}}\n{{^goal}}\nb\n{{/id}}\n', /^Unclosed section "goal".*\(own\.md:2\)$/],
    'for a part that was never opened': ['a\n{{/goal}}\nb\n', /^Unopened section "goal".*\(own\.md:2\)$/],
    'for a last tag that is not closed': [
      '{{id}}\n{{goal}\nb\n',
      /^Unclosed tag\. Close each {{ with }}.*\(own\.md:2\)$/,
    ],
    'for a tag that runs into the next': [
      'a\n{{goal}\nb\n{{id}}\n',
      /^Unclosed tag\. Close each {{ with }}.*\(own\.md:2\)$/,
    ],
  },
);
