import assert from 'node:assert/strict';
import type { Locator } from 'playwright-core';
import { assertHas } from '../support/builders';
import { violationsAround } from '../support/editor/accessibility';
import { BoardTab } from '../support/editor/board-tab';
import { until } from '../support/editor/condition';
import { editorFixture } from '../support/editor/fixture';
import { twoRepos } from '../support/engine/two-repos';

const FILE = '.ralph/stories.json';

describe("the board's form", function () {
  const open = editorFixture(this);

  it('loses nothing that is typed, however the user leaves', async () => {
    const { project } = twoRepos({ stories: ['A', 'B'], agent: { A: 'hold A' } });
    const stored = (id: string) => JSON.parse(project.read(FILE)).stories.find((one: { id: string }) => one.id === id);
    const has = (key: string, value: unknown, id = 'A') =>
      until(`${key} of ${id} is ${value}`, () => JSON.stringify(stored(id)[key]) === JSON.stringify(value), 20_000);
    const keybindings = Object.entries({
      f6: 'workbench.action.closeActiveEditor',
      f8: 'ralphSprint.startLoop',
      f9: 'workbench.action.reloadWindow',
    }).map(([key, command]) => ({ key, command }));
    const { editor, view } = await open(project, { keybindings, viewport: { width: 1500, height: 1000 } });
    const { keyboard } = editor.page;
    const tab = (name: string) => editor.page.locator('.tabs-container .tab').filter({ hasText: name });
    let board = await BoardTab.open(editor);
    const type = async (field: string, text: string, story = 'A') => {
      await board.story(story).click();
      await board.field(field).fill('');
      await keyboard.type(text);
    };

    // Another card, and another layout.
    await type('Description', 'Add a tip');
    await board.story('B').click();
    await has('description', 'Add a tip');
    await type('Priority', '1');
    await board.tab('Graph').click();
    await has('priority', 1);
    await board.tab('Columns').click();

    // The list of repositories and a check box, by keyboard.
    await board.story('B').click();
    await board.frame.getByRole('combobox', { name: 'Repository' }).focus();
    for (const key of ['Enter', 'ArrowDown', 'Enter']) await keyboard.press(key);
    await has('repo', 'lib', 'B');
    const checkbox = (name: string, checked?: boolean) => board.frame.getByRole('checkbox', { name, checked });
    await checkbox('browser').press('Space');
    await has('browser', true, 'B');
    await checkbox('browser', true).waitFor();
    assert.deepEqual(await violationsAround(board.detail), []);

    // Two choices, of which the second is made before the first is saved. Edits are saved in order.
    const pressAtOnce = (control: Locator, keys: string[]) =>
      control.evaluate((element, all) => {
        for (const key of all)
          element.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true, composed: true }));
      }, keys);
    await pressAtOnce(checkbox('browser'), [' ', ' ']);
    await pressAtOnce(board.frame.getByRole('combobox', { name: 'Repository' }), [
      'Enter',
      'ArrowUp',
      'Enter',
      'Enter',
      'ArrowDown',
      'Enter',
    ]);
    await board.field('Notes').fill('After the choices');
    await board.field('Notes').press('Escape');
    await has('notes', 'After the choices', 'B');
    assertHas(stored('B'), { browser: true, repo: 'lib' });

    // A screen reader clicks the hidden input.
    await checkbox('browser', true).dispatchEvent('click');
    await has('browser', false, 'B');
    await checkbox('browser', false).waitFor();

    // Closing the tab, and going to another.
    await type('Notes', 'Mind the cents');
    await keyboard.press('F6');
    await has('notes', 'Mind the cents');
    board = await BoardTab.open(editor);
    await board.story('A').click();
    await board.button('Open in stories.json').click();
    await editor.activeTab.getByText('stories.json').waitFor();
    board = await BoardTab.open(editor);
    await type('New criterion', 'It adds up\nIt rounds');
    await tab('stories.json').click();
    await has('acceptanceCriteria', ['It adds up', 'It rounds']);

    // A value that is refused, and one that has changed in the file, are kept when the tab closes.
    board = await BoardTab.open(editor);
    await type('Priority', 'soon');
    await board.field('Notes').fill('Mine');
    project.write({ [FILE]: project.read(FILE).replace('Mind the cents', 'Theirs') });
    await keyboard.press('F6');
    await editor.toasts.getByText('Your edit to A is not saved yet.').waitFor();
    await editor.screenshot('form-unsaved');
    await view.button('Show My Edit').click();
    board = await BoardTab.find(editor);
    await board.alert.getByText('Theirs').waitFor();
    assert.equal(await board.field('Priority').inputValue(), 'soon');
    await editor.screenshot('form-refused-light');
    await editor.setTheme('Dark Modern');
    await editor.screenshot('form-refused-dark');
    await board.button('Keep Mine').click();
    await has('notes', 'Mine');
    await board.field('Priority').press('Escape');
    await view.button('Show My Edit').waitFor({ state: 'detached' });
    assert.equal(await board.field('Priority').inputValue(), '1');

    await type('Notes', 'Kept after Escape');
    await keyboard.press('Escape');
    await has('notes', 'Kept after Escape');

    // Hiding the editor group.
    await type('Title', 'Tips');
    await editor.runCommand('View: Toggle Maximized Panel');
    await has('title', 'Tips');
    await editor.runCommand('View: Toggle Panel Visibility');

    // A reload and a run, each started by a key, so that the field never loses the focus.
    board = await BoardTab.open(editor);
    await type('Notes', 'Before the reload');
    await Promise.all([editor.page.waitForEvent('load'), keyboard.press('F9')]);
    await has('notes', 'Before the reload');
    await editor.ready();
    board = await BoardTab.open(editor);
    await type('Notes', 'Before the run');
    await keyboard.press('F8');
    await project.stage.held('A');
    assert.match(project.stage.prompts('A')[0], /Before the run/);
  });
});
