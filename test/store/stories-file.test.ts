import assert from 'node:assert/strict';
import { chmodSync, lstatSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { MAX_STORIES } from '../../src/sprint/stories/stories';
import { STORIES_FILE } from '../../src/store/paths';
import * as file from '../../src/store/stories-file';
import { assertHas, cases, folderWith, refusalOf } from '../support/builders';
import { describePosix } from '../support/platform';
import { assertRefused } from '../support/problems';

const textOf = (...stories: string[]) => `{ "stories": [\n${stories.join(',\n')}\n] }\n`;
const workspaceOf = (...stories: string[]) => folderWith({ [STORIES_FILE]: textOf(...stories) });
const read = (workspace: string) => readFileSync(path.join(workspace, STORIES_FILE), 'utf8');
const A = '{ "id": "A", "title": "a" }';

cases<[string, string, string]>(
  'a bad story',
  ([story, position, message]) =>
    assert.equal(
      refusalOf(() => file.readSprint(workspaceOf(A, story))),
      `${message} (${STORIES_FILE}:${position})`,
    ),
  {
    'with no title': [
      '{ "id": "B" }',
      '3:1',
      'The key "stories[1].title" is missing. Add it. Use text in double quotes.',
    ],
    'with no id': [
      '{ "title": "b" }',
      '3:1',
      'The key "stories[1].id" is missing. Add it. Use text in double quotes. You can also use a number.',
    ],
    'with an id of two lines': [
      '{ "id": "B\\nC", "title": "b" }',
      '3:3',
      'The value of "stories[1].id" cannot be "B\\nC". Use one line of 1 to 100 characters.',
    ],
    'with a flag in quotes': [
      '{ "passes": "false", "id": "B", "title": "b" }',
      '3:3',
      'The value of "stories[1].passes" cannot be "false". Use true or false.',
    ],
    'that is only text': ['"Do it"', '3:1', 'The value of "stories[1]" cannot be "Do it". Use an object in { }.'],
    'with a taken id': [A, '3:3', 'Two stories have the id "A". Change one of the ids.'],
    'with an unknown dependency, in snake case': [
      '{ "id": "B", "title": "b",\n"depends_on": ["C"] }',
      '4:1',
      'B depends on "C", but no story has that id. Correct the id or remove it.',
    ],
    'in a cycle': [
      '{ "id": "B", "title": "b",\n"dependsOn": ["B"] }',
      '4:1',
      'These stories wait for each other: B → B. Remove one of those dependencies.',
    ],
  },
);

describe('stories.json', () => {
  it('invariant 7: missing, empty or cut short, it is never an empty sprint', () => {
    assertRefused(() => file.readSprint(folderWith()), 'not-set-up', '.ralph/stories.json');
    const whole = textOf(A).trim();
    const workspace = workspaceOf();
    for (let length = 0; length < whole.length; length++) {
      writeFileSync(path.join(workspace, STORIES_FILE), whole.slice(0, length));
      assert.match(
        refusalOf(() => file.readSprint(workspace)),
        / \(\.ralph\/stories\.json:\d+:\d+\)$/,
      );
    }
  });

  it('holds a bounded number of stories', () => {
    const workspace = workspaceOf(...Array.from({ length: MAX_STORIES + 1 }, (_, id) => `{"id":${id},"title":"a"}`));
    assertRefused(() => file.readSprint(workspace), 'too-large', 'stories.json:1:3', '"stories"', '10000');
  });

  it('is changed in the one value, and read afresh', () => {
    const story = (passes: boolean) => `{ "id": 2, "title": "b", "mine": { "passes": false }, "passes": ${passes} }`;
    const workspace = workspaceOf(A, story(false));
    file.setStoryFlag(workspace, '2', 'passes', true);
    assert.equal(read(workspace), textOf(A, story(true)));
    assertHas(file.readSprint(workspace).stories[1], { passes: true });
  });

  it('does not gain a flag that says what it says already', () => {
    const workspace = workspaceOf(A);
    file.setStoryFlag(workspace, 'A', 'skip', false);
    assert.equal(read(workspace), textOf(A));
  });

  it('lists its ids for one that it lacks', () => {
    const message = refusalOf(() => file.setStoryFlag(workspaceOf(A), 'a', 'skip', true));
    assert.equal(message, 'No story has the id "a". Use one of A.');
  });

  it('can be built up from nothing', () => {
    const workspace = folderWith();
    const [first, last] = [
      { id: 'F', title: 'f' },
      { id: 'L', title: 'l', dependsOn: ['F'] },
    ];
    file.createSprint(workspace, { stories: [] });
    file.addStory(workspace, { id: 'M', title: 'm' });
    file.addStory(workspace, first, 'first');
    file.addStory(workspace, last);
    file.setSprintKey(workspace, 'branchName', 'work');
    const expected = { stories: [first, { id: 'M', title: 'm' }, last], branchName: 'work' };
    assert.equal(read(workspace), `${JSON.stringify(expected, null, 2)}\n`);
    assert.deepEqual(file.placeOfStory(workspace, 'M'), { file: STORIES_FILE, line: 9, column: 7 });
  });

  it('is left alone by a story that would spoil it', () => {
    const workspace = workspaceOf(A);
    const add = () => file.addStory(workspace, { id: 'A', title: 'again' });
    assertRefused(add, 'duplicate', '"A"');
    assert.doesNotMatch(refusalOf(add), /stories\.json/);
    assert.equal(read(workspace), textOf(A));
  });
});

describePosix('a linked stories.json', () => {
  it('stays a link, and keeps its mode', () => {
    const workspace = folderWith({ 'plan.json': textOf(A), '.ralph/.gitignore': '' });
    const [plan, link] = [path.join(workspace, 'plan.json'), path.join(workspace, STORIES_FILE)];
    chmodSync(plan, 0o600);
    symlinkSync(plan, link);
    file.setStoryFlag(workspace, 'A', 'skip', true);
    assert.match(readFileSync(plan, 'utf8'), /"skip": true/);
    assert.deepEqual([lstatSync(link).isSymbolicLink(), statSync(plan).mode & 0o777], [true, 0o600]);
  });
});
