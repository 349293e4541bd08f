import assert from 'node:assert/strict';
import { appendFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import type { SprintEvent } from '../../src/sprint/journal/events';
import { BoardReader } from '../../src/store/board-reader';
import { Journal } from '../../src/store/journal';
import { sprintFolder, STORIES_FILE } from '../../src/store/paths';
import { setSprintKey } from '../../src/store/stories-file';
import { boardOf, built, entriesOf, failureOf, folderWith, landed, setBack } from '../support/builders';
import { assertRefused } from '../support/problems';

const JOURNAL = `${sprintFolder('ralph/sprint')}/journal.jsonl`;
const STORIES = { A: {}, B: { dependsOn: ['A'] }, C: { passes: true } };

function workspaceOf(journal = ''): string {
  return folderWith({ [STORIES_FILE]: JSON.stringify({ stories: entriesOf(STORIES) }), [JOURNAL]: journal });
}

const EPISODES = ['A', 'B', 'C', 'gone'].flatMap((story): SprintEvent[][] => [
  built(story, 0.1, 7),
  landed(story, 'Déjà vu 😀'),
  [...landed(story), { type: 'ticked', story }],
  setBack(story, { counts: true, failure: failureOf({ output: '✗ naïve\n\u2028' }) }),
  setBack(story, { counts: true, need: { reason: 'question', detail: '何？' } }),
  setBack(story, { counts: false }),
  [{ type: 'phase', story, phase: 'check' }],
  [{ type: 'retried', story, guidance: 'Again.' }],
  [{ type: 'approved', story }],
  [{ type: 'unlanded', story }],
  [{ type: 'run-started' }, { type: 'baseline', commit: 'base' }, { type: 'phase', phase: 'setup' }],
  [{ type: 'run-ended', ending: { kind: 'paused' } }],
]);

/** As it reaches another process, with no key for an undefined value. */
const sent = (value: unknown) => JSON.parse(JSON.stringify(value));

describe('reading the board', () => {
  it('invariant 8: the board is a pure fold of the stories and the journal, in whatever pieces that arrives', () => {
    const histories = fc.array(fc.constantFrom(...EPISODES), { maxLength: 12 }).map((episodes) => episodes.flat());
    fc.assert(
      fc.property(histories, fc.array(fc.nat(400)), fc.boolean(), (events, sizes, running) => {
        const bytes = Buffer.from(events.map((event, at) => `${JSON.stringify({ at, event })}\n`).join(''));
        const workspace = workspaceOf();
        const reader = new BoardReader(workspace);
        const boards = [];
        let written = 0;
        for (const size of [...sizes, bytes.length]) {
          appendFileSync(path.join(workspace, JOURNAL), bytes.subarray(written, (written += size)));
          const whole = bytes.subarray(0, written).filter((byte) => byte === 0x0a).length;
          boards.push([reader.read(running), boardOf(STORIES, events.slice(0, whole), running)]);
        }
        boards.push([new BoardReader(workspace).read(running), boardOf(STORIES, events, running)]);
        // Compared last, so that a later entry that changed an earlier board would show.
        for (const [read, folded] of boards) assert.deepEqual(sent(read), sent(folded));
      }),
    );
  });

  it('keeps the very objects that have not changed, and knows when the journal has more', () => {
    const workspace = workspaceOf();
    const reader = new BoardReader(workspace);
    const first = reader.read(true);
    assert.equal(reader.read(true), first);
    assert.equal(reader.isBehind(), false);
    for (const event of built('A')) new Journal(workspace, 'ralph/sprint').append(event);
    assert.equal(reader.isBehind(), true);
    assert.deepEqual(
      reader.read(true).cards.map((card, index) => card === first.cards[index]),
      [false, true, true],
    );
    assert.equal(reader.read(false).cards[0].state, 'ready');
  });

  it('takes a new branch for a new sprint, and the old one for the old', () => {
    const workspace = workspaceOf();
    const reader = new BoardReader(workspace);
    for (const event of built('A')) new Journal(workspace, 'ralph/sprint').append(event);
    const iterations = ['ralph/sprint', 'next', 'ralph/sprint'].map((branch) => {
      setSprintKey(workspace, 'branchName', branch);
      return reader.read(false).iterations;
    });
    assert.deepEqual(iterations, [1, 0, 1]);
  });

  it("is not held up by an old sprint's spoilt journal", () => {
    const workspace = workspaceOf('{}\n');
    const reader = new BoardReader(workspace);
    assertRefused(() => reader.read(false), 'newer-format', 'journal.jsonl:1');
    setSprintKey(workspace, 'branchName', 'next');
    assert.equal(reader.read(false).branch, 'next');
  });
});

describe('the last good board', () => {
  const spoil = (workspace: string) => writeFileSync(path.join(workspace, STORIES_FILE), '{ "stories": [');

  it('invariant 7: there is none, and not an empty one, if the stories could never be read', () => {
    const workspace = workspaceOf();
    const reader = new BoardReader(workspace);
    spoil(workspace);
    assertRefused(() => reader.read(false), 'invalid-syntax');
    assert.equal(reader.lastGood(false), undefined);
  });

  it('follows the journal while the stories are unreadable', () => {
    const workspace = workspaceOf();
    const reader = new BoardReader(workspace);
    reader.read(false);
    spoil(workspace);
    for (const event of landed('A')) new Journal(workspace, 'ralph/sprint').append(event);
    assertRefused(() => reader.read(true), 'invalid-syntax');
    assert.deepEqual(
      reader.lastGood(true)?.cards.map(({ state }) => state),
      ['done', 'ready', 'done'],
    );
  });

  it('stays as it was while the journal is unreadable', () => {
    const workspace = workspaceOf();
    const reader = new BoardReader(workspace);
    for (const event of landed('A')) new Journal(workspace, 'ralph/sprint').append(event);
    const board = reader.read(false);
    appendFileSync(path.join(workspace, JOURNAL), '{}\n');
    assertRefused(() => reader.read(false), 'newer-format');
    assert.deepEqual(reader.lastGood(false), board);
  });
});
