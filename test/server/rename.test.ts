import assert from 'node:assert/strict';
import { prepareRename, rename } from '../../src/server/rename';
import type { SprintEvent } from '../../src/sprint/journal/events';
import type { ProblemKind } from '../../src/sprint/problem';
import { built, cases, failureOf, landed, setBack } from '../support/builders';
import { assertRefused } from '../support/problems';
import { around, edited, fileOf, open, story } from './documents';

function renamed(text: string, name: string, surroundings = around()): string {
  const [document, position] = open(text);
  return edited(document, rename(document, position, name, surroundings));
}

const two = fileOf(story('|A'), story('B'));

describe('rename', () => {
  it('changes the id and each dependency on it, and nothing else', () => {
    const text = (id: string) =>
      fileOf(`{ "id": ${id} /* A */ }`, story('B', `"dependsOn": [${id},], "notes": "A"`), `{ "depends_on": [${id}] }`);
    assert.equal(renamed(text('"A"').replace('["A', '["|A'), ' say "hi" '), text('"say \\"hi\\""'));
  });

  it('keeps a number a number, where that is the same id', () => {
    const text = (own: string, other: string) => fileOf(`{ "id": ${own} }`, story('B', `"dependsOn": [${other}]`));
    assert.equal(renamed(text('|1', '"1"'), '7'), text('7', '"7"'));
    assert.equal(renamed(text('|1', '1'), '007'), text('"007"', '"007"'));
  });

  it('changes only the second of two stories with one id, even if the first has landed', () => {
    const text = (id: string) => fileOf(story('A'), `{ "id": "${id}" }`, story('B', '"dependsOn": ["A"]'));
    assert.equal(renamed(text('|A'), 'C', around(landed('A'))), text('C'));
  });

  it('invariant 7: does not take an unreadable journal for an empty one', () => {
    assertRefused(() => renamed(two, 'C', { ...around(), sprintState: undefined }), 'unreadable-file');
  });
});

cases<[name: string, kind: ProblemKind]>(
  'rename refuses a name',
  ([name, kind]) => assertRefused(() => renamed(two, name, around(landed('Deleted'))), kind),
  {
    'that is taken': [' B', 'duplicate'],
    'that is blank': [' ', 'invalid-input'],
    'that is too long': ['x'.repeat(101), 'invalid-input'],
    'with a control character': ['a\tb', 'invalid-input'],
    'that the journal knows': ['Deleted', 'already-exists'],
  },
);

cases<[text: string, events: SprintEvent[], kind: ProblemKind]>(
  'rename refuses at once',
  ([text, events, kind]) => assertRefused(() => prepareRename(...open(text), around(events)), kind),
  {
    'a story that has landed': [two, landed('A'), 'landed'],
    'a story that is running': [two, built('A'), 'story-running'],
    'a story that has been tried': [two, setBack('A', { counts: true, failure: failureOf() }), 'wrong-state'],
    'an unknown id': [fileOf(story('A', '"dependsOn": ["|X"]')), [], 'not-found'],
    'what is no id': [fileOf(story('A', '"notes": "|A"')), [], 'unsupported'],
  },
);
