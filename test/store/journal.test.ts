import assert from 'node:assert/strict';
import { appendFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { SprintEvent } from '../../src/sprint/journal/events';
import { recordOf } from '../../src/sprint/journal/sprint-state';
import { Journal } from '../../src/store/journal';
import { RUN_FOLDER, sprintFolder } from '../../src/store/paths';
import { folderWith } from '../support/builders';
import { assertRefused } from '../support/problems';

const NAME = `${sprintFolder('work')}/journal.jsonl`;
const said = (guidance: string): SprintEvent => ({ type: 'retried', story: 'A', guidance });
const line = (text: string) => `${JSON.stringify({ at: 1, event: said(text) })}\n`;
const heard = (journal: Journal) => recordOf(journal.read(), 'A').guidance.map(({ text }) => text);

function start(content: string | Buffer = '') {
  const workspace = folderWith({ [NAME]: content });
  return { workspace, file: path.join(workspace, NAME), open: () => new Journal(workspace, 'work') };
}

describe('the journal', () => {
  it('writes nothing when it is read, and keeps itself out of git when it is written', () => {
    const workspace = folderWith();
    const journal = new Journal(workspace, 'work');
    assert.deepEqual([heard(journal), readdirSync(workspace)], [[], []]);
    journal.append(said('a'));
    assert.equal(readFileSync(path.join(workspace, '.ralph/.gitignore'), 'utf8'), 'run/\n');
  });

  it('belongs to one branch', () => {
    assert.deepEqual(heard(new Journal(start(line('a')).workspace, 'Work')), []);
  });

  it('gives two writers one order, and tells each entry once', () => {
    const { open } = start();
    const [runner, editor] = [open(), open()];
    const told: SprintEvent[] = [];
    runner.onEntry = ({ event }) => told.push(event);
    runner.append(said('a'));
    editor.append(said('b\n\u2028'));
    runner.append(said('c'));
    for (const journal of [runner, editor, open()]) assert.deepEqual(heard(journal), ['a', 'b\n\u2028', 'c']);
    assert.deepEqual(told, ['a', 'b\n\u2028', 'c'].map(said));
  });

  it('folds each entry once when a listener reads too', () => {
    const journal = start(line('a') + line('b') + line('c')).open();
    journal.onEntry = () => journal.read();
    assert.deepEqual(heard(journal), ['a', 'b', 'c']);
  });

  it('waits for the end of a line that is being written', () => {
    const { file, open } = start(line('a').trim());
    const journal = open();
    assert.deepEqual(heard(journal), []);
    appendFileSync(file, '\n');
    assert.deepEqual(heard(journal), ['a']);
  });

  it('invariant 4: a line torn at any byte never comes true, and spoils no other', () => {
    const { file, open } = start();
    const torn = Buffer.from(line('é😀'));
    for (let length = 1; length < torn.length; length++) {
      writeFileSync(file, Buffer.concat([Buffer.from(line('a')), torn.subarray(0, length)]));
      open().append(said('b'));
      assert.deepEqual(heard(open()), ['a', 'b']);
    }
  });

  it('invariant 7: an entry that it cannot understand is refused each time, until it is removed', () => {
    const { file, open } = start(`${line('a')}{"at":2,"event":{"type":"reviewed"}}\n${line('b')}`);
    const journal = open();
    for (let time = 0; time < 2; time++) assertRefused(() => journal.read(), 'newer-format', `${NAME}:2`);
    writeFileSync(file, line('a') + line('b'));
    assert.deepEqual(heard(journal), ['a', 'b']);
  });

  it('reads megabytes in pieces, with lines longer than a piece, and still refuses a bad line by its number', () => {
    const texts = ['a', 'é'.repeat(2_000_000), 'b'];
    const filler = `${JSON.stringify({ at: 1, event: { type: 'phase', story: 'A', phase: 'check' } })}\n`.repeat(
      20_000,
    );
    const { file, open } = start(texts.map((text) => line(text) + filler).join(''));
    assert.deepEqual(heard(open()), texts);
    appendFileSync(file, '{"at":1,"event":{"type":"phase","phase":"lunch"}}\n');
    assertRefused(() => open().read(), 'newer-format', 'journal.jsonl:60004');
  });

  it('starts over when another takes its place, whatever its size', () => {
    const { file, open } = start();
    const journal = open();
    for (const texts of [['a'], ['b'], ['c', 'd'], ['e'], []]) {
      writeFileSync(file, texts.map(line).join(''));
      assert.deepEqual(heard(journal), texts);
    }
  });

  it('goes on after git clean has removed its folder', () => {
    const { workspace, open } = start();
    const journal = open();
    journal.append(said('a'));
    rmSync(path.join(workspace, RUN_FOLDER), { recursive: true });
    journal.append(said('b'));
    assert.deepEqual([heard(journal), heard(open())], [['b'], ['b']]);
  });
});
