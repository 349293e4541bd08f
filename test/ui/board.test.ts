import assert from 'node:assert/strict';
import { copyFileSync, mkdirSync } from 'node:fs';
import { logsFolder } from '../../src/store/logs';
import { BoardTab } from '../support/editor/board-tab';
import { until } from '../support/editor/condition';
import { editorFixture } from '../support/editor/fixture';
import { BRANCH, createProject } from '../support/engine/project';

describe('the board', function () {
  const open = editorFixture(this);

  it('orders, links and edits stories, and shows their attempts', async () => {
    const project = createProject({
      stories: [
        'A',
        { id: 'B', title: 'Split <b>it</b>', priority: 1 },
        { id: 'C', priority: 2 },
        { id: 'D', priority: 3 },
      ],
      agent: { A: ['echo Botching it; botch', 'echo Fixing it; work; echo more >>src/base.txt'] },
    });
    await project.ralph('run', '--story', 'A').exits(0);
    const file = '.ralph/stories.json';
    const stored = (id: string) => JSON.parse(project.read(file)).stories.find((one: { id: string }) => one.id === id);
    const has = (id: string, key: string, value: unknown) =>
      until(`${key} of ${id} is ${value}`, () => JSON.stringify(stored(id)[key]) === JSON.stringify(value));
    const change = (old: string, now: string) => project.write({ [file]: project.read(file).replace(old, now) });

    const { editor, view } = await open(project, {
      trust: false,
      settings: { 'files.autoSave': 'off' },
      viewport: { width: 1700, height: 900 },
    });
    const { keyboard } = editor.page;
    const press = async (...keys: string[]) => {
      for (const key of keys) await keyboard.press(key);
    };
    await view.story('C').click({ button: 'right' });
    await editor.pickFromMenu('Open Board');
    let board = await BoardTab.find(editor);
    const lists = (ids: string) =>
      until(`Ready has ${ids}`, async () => (await board.column('Ready')).join('') === ids);
    await board.selects('C');
    await board.story('B').getByText('Split <b>it</b>').waitFor();

    // In Restricted Mode it shows logs, and neither edits nor asks git.
    assert.equal(await board.field('Title').isEditable(), false);
    await board.story('A').click();
    await press('a');
    await board.detail.getByText('does not run in Restricted Mode').waitFor();
    await board.button("Agent's steps").click();
    await board.detail.getByText('Fixing it').waitFor();
    await editor.grantTrust();
    board = await BoardTab.open(editor);

    // Columns.
    await board.drag(board.story('D'), board.story('C'), 0.1);
    await lists('BDC');
    assert.deepEqual(
      ['B', 'C', 'D'].map((id) => stored(id).priority),
      [1, 2, 1.5],
    );
    await board.drag(board.story('B'), board.story('A'));
    await board.alert.getByText('Only the gate moves a story to Done').waitFor();
    await board.story('B').click();
    await press('Alt+ArrowDown');
    await lists('DBC');
    await press('ArrowDown', 'Alt+Home');
    await lists('CDB');
    await press('/');
    await board.field('Filter').pressSequentially('split');
    await lists('B');
    await press('Enter');
    await board.selects('B');
    await press('/', 'Escape', 'Escape', '?');
    await board.frame.getByRole('dialog', { name: 'Keys' }).waitFor();
    await editor.screenshot('board-keys');
    await press('Escape');

    // The graph.
    await board.layout.press('2');
    const link = async (from: string, to: string) => {
      await board.story(from).hover();
      await board.drag(board.story(from).getByTitle(`Drag to a story that depends on ${from}`), board.story(to));
    };
    await link('B', 'C');
    await board.story('C', 'depends on B, step 2 of the longest chain').waitFor();
    await board.story('D').click();
    await press('d');
    await editor.quickInput.pick('C: Story C');
    await editor.quickInput.accept();
    await board.story('D', 'step 3').waitFor();
    await link('D', 'B');
    await board.alert.getByText('That dependency would create a cycle: B → C → D → B.').waitFor();
    await editor.screenshot('board-cycle');
    await board.layout.press('ArrowLeft');
    await board.selects('C');
    await board.frame.getByTitle('Remove the dependency of D on C').click();
    await has('D', 'dependsOn', []);

    // Typing outlasts an update, and is kept when the same value has changed meanwhile.
    await board.layout.press('e');
    await board.field('Title').fill('Mine');
    change('Story D', 'Fourth');
    await board.story('D', 'Fourth').waitFor();
    change('Story C', 'Theirs');
    await board.story('C', 'Theirs').waitFor();
    await press('Enter');
    await board.alert.getByText('Theirs').waitFor();
    await editor.screenshot('board-conflict');
    await editor.reload();
    board = await BoardTab.find(editor);
    assert.equal(await board.field('Title').inputValue(), 'Mine');
    await board.button('Keep Mine').click();
    await has('C', 'title', 'Mine');
    await board.field('New criterion').click();
    await keyboard.type('It adds up\nIt rounds');
    await board.detail.getByText('the app and a browser').click();
    await has('C', 'acceptanceCriteria', ['It adds up', 'It rounds']);
    await has('C', 'browser', true);

    // Nor is unsaved text in the file lost.
    await board.button('Open in stories.json').click();
    await editor.editorText.getByText('Mine').first().waitFor();
    await keyboard.type(' ');
    await editor.page.locator('.tab.dirty').waitFor();
    board = await BoardTab.open(editor);
    await board.field('Notes').fill('Mind the cents');
    await press('Control+Enter');
    await board.alert.getByText('There are unsaved changes in stories.json').waitFor();
    await editor.runCommand('File: Save All Files');
    await editor.page.locator('.tab.dirty').waitFor({ state: 'detached' });
    await has('C', 'notes', 'Mind the cents');

    // The timeline, and what each attempt left.
    const logs = (number: number) => project.path(logsFolder(BRANCH, { number, story: 'A' }));
    mkdirSync(`${logs(2)}/screenshots/builder`, { recursive: true });
    copyFileSync(await editor.screenshot('board-form'), `${logs(2)}/screenshots/builder/form.png`);
    project.removeFiles(logs(1));
    await board.layout.press('3');
    await press('Home');
    await board.story('A', 'Failed').waitFor();
    await board.detail.getByText('it is broken').waitFor();
    await board.detail.getByText('logs no longer exist').waitFor();
    await press('ArrowRight');
    await board.story('A', 'Landed').waitFor();
    await board.frame.waitForFunction(() => document.querySelector('img')?.naturalWidth);
    await board.button('Prompt').click();
    await board.detail.locator('pre').getByText('it is broken').waitFor();
    await editor.screenshot('board-attempt');
    await press('Escape', 'Shift+F10');
    await editor.page.getByRole('menuitem', { name: 'Undo Story' }).waitFor();
    await press('Escape');
    await board.button(/^base.txt ?src ?modified/).click();
    await editor.page.locator('.monaco-diff-editor').getByText('more').waitFor();
  });
});
