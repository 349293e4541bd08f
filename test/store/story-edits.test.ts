import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import type { StoryEdit } from '../../src/sprint/stories/story-edit';
import { STORIES_FILE } from '../../src/store/paths';
import { readSprint } from '../../src/store/stories-file';
import { editStory, setPriorities } from '../../src/store/story-edits';
import { cases, folderWith } from '../support/builders';
import { assertRefused } from '../support/problems';

const TEXT = `\uFEFF{
\t"stories": [
\t\t// The first.
\t\t{ "id": 1, "title": "One", "priority": 3, "acceptance_criteria": [] },
\t\t{
\t\t\t"id": "B",
\t\t\t"title": "Two", // short
\t\t\t"acceptance_criteria": [
\t\t\t\t"first", // why
\t\t\t\t"second",
\t\t\t\t"third",
\t\t\t],
\t\t\t"depends_on": [1],
\t\t\t"mine": { "title": "kept" }
\t\t},
\t\t{ "id": "C", "title": "Three" }
\t]
}`.replaceAll('\n', '\r\n');

const textIn = (workspace: string) => readFileSync(path.join(workspace, STORIES_FILE), 'utf8');

function edit(workspace: string, story: string, key: StoryEdit['key'], to: StoryEdit['to']): void {
  const from = readSprint(workspace).stories.find(({ id }) => id === story)?.[key];
  editStory(workspace, { story, key, from, to });
}

cases(
  'an edit of a story changes only the value meant',
  ([story, key, to, old, now]: [string, StoryEdit['key'], StoryEdit['to'], string, string]) => {
    const workspace = folderWith({ [STORIES_FILE]: TEXT });
    edit(workspace, story, key, to);
    assert.equal(
      textIn(workspace),
      TEXT.replace(old, () => now),
    );
  },
  {
    'a title': ['B', 'title', 'Say "$&"', '"Two"', '"Say \\"$&\\""'],
    'a new key': ['B', 'notes', 'a\nb', '"kept" }', '"kept" },\r\n\t\t\t"notes": "a\\nb"'],
    'a flag': ['C', 'browser', true, '"Three"', '"Three", "browser": true'],
    'no priority': ['1', 'priority', undefined, ' "priority": 3,', ' '],
    'one criterion': ['B', 'acceptanceCriteria', ['first', 'other', 'third'], '"second"', '"other"'],
    'one less': ['B', 'acceptanceCriteria', ['first', 'third'], '\r\n\t\t\t\t"second",', ''],
    'one more': ['B', 'acceptanceCriteria', ['first', 'new', 'second', 'third'], 'why', 'why\r\n\t\t\t\t"new",'],
    'an empty list': ['1', 'acceptanceCriteria', ['a', 'b'], '[]', '["a", "b"]'],
    'a dependency': ['B', 'dependsOn', ['1', 'C'], '[1]', '[1, "C"]'],
    "a first one, spelt as the file's others are": ['C', 'dependsOn', ['1'], '"Three"', '"Three", "depends_on": [1]'],
  },
);

describe('editing stories', () => {
  it('makes any list from any other, spread over both spellings', () => {
    const list = fc.option(fc.array(fc.constantFrom('a', 'b', 'c', 'd', ' a', 'a '), { maxLength: 4 }));
    const wanted = fc.uniqueArray(fc.constantFrom('a', 'b', 'c', 'e', ' a'));
    const check = (one: string[] | null, other: string[] | null, to: string[], indent: number) => {
      const stories = [{ id: 'A', title: 'A', acceptanceCriteria: one, acceptance_criteria: other }];
      const workspace = folderWith({ [STORIES_FILE]: JSON.stringify({ stories }, null, indent) });
      edit(workspace, 'A', 'acceptanceCriteria', to);
      assert.deepEqual(readSprint(workspace).stories[0].acceptanceCriteria, to);
    };
    fc.assert(fc.property(list, list, wanted, fc.nat(2), check));
  });

  it('sets several priorities at once', () => {
    const workspace = folderWith({ [STORIES_FILE]: TEXT });
    setPriorities(workspace, new Map(Object.entries({ C: 0.5, 1: 7 })));
    assert.equal(textIn(workspace), TEXT.replace(': 3', ': 7').replace('"Three"', '"Three", "priority": 0.5'));
  });

  it('refuses a cycle by name, a value that has changed meanwhile, and a story that has gone or has no title', () => {
    const workspace = folderWith({ [STORIES_FILE]: TEXT });
    edit(workspace, 'C', 'dependsOn', ['B']);
    const before = textIn(workspace);
    const editing = (story: string, key: StoryEdit['key'], from: StoryEdit['to'], to: StoryEdit['to']) => () =>
      editStory(workspace, { story, key, from, to });
    assertRefused(editing('1', 'dependsOn', [], ['C']), 'dependency-cycle', '1 → B → C → 1');
    assertRefused(editing('1', 'dependsOn', [], ['Z']), 'not-found', '1', '"Z"');
    assertRefused(editing('B', 'title', 'Old', 'New'), 'outdated', 'B', '"title"');
    assertRefused(editing('Z', 'title', 'Old', 'New'), 'not-found', '"Z"');
    assertRefused(editing('B', 'title', 'Two', ' '), 'empty');
    assertRefused(editing('C', 'establishesCheck', false, true), 'invalid-value', '"establishesCheck"', 'B');
    assert.equal(textIn(workspace), before);
  });
});
