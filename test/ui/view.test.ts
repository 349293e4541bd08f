import assert from 'node:assert/strict';
import { until } from '../support/editor/condition';
import { editorFixture } from '../support/editor/fixture';
import { BRANCH, createProject } from '../support/engine/project';

describe('the view', function () {
  const open = editorFixture(this);

  it('follows a reset of the branch by itself, and restores the work', async () => {
    const project = createProject();
    await project.ralph('run').exits(0);
    const { editor, view } = await open(project);
    await view.story('A', 'Done').waitFor();
    project.git('branch', '--force', BRANCH, 'main');
    await view.story('A', 'no longer on the branch').waitFor();
    await editor.screenshot('work-gone');
    await view.button('Restore').click();
    await view.story('A', 'Done').waitFor();
    assert.deepEqual([project.log(), project.stage.turns()], [['A: Story A'], ['A#1']]);
  });

  it('asks git about the landed commits again only once the branch has moved', async () => {
    const project = createProject({ stories: ['A'] });
    await project.ralph('run').exits(0);
    project.aroundGit('*rev-list\\ --stdin*', { after: 'note asked' });
    const { view } = await open(project);
    await until('git has been asked', () => project.stage.notes().length > 0);
    const retitle = async (title: string, state: string) => {
      project.writeStories([{ id: 'A', title, passes: true }]);
      await view.story('A', `${title}, ${state}`).waitFor();
    };
    for (const title of ['One', 'Two', 'Three']) await retitle(title, 'Done');
    project.git('branch', '--force', BRANCH, 'main');
    await retitle('Four', 'Needs you');
    assert.deepEqual(project.stage.notes(), ['asked', 'asked']);
  });

  it('draws only a part of a long sprint, and reaches the rest by keys and by scrolling', async () => {
    const stories = Array.from({ length: 600 }, (_, index) => ({
      id: `S-${index + 1}`,
      acceptanceCriteria: [
        'A criterion that is long enough to take several lines of a narrow side bar, and so is tall',
      ],
    }));
    const { editor, view } = await open(createProject({ stories }));
    const isOnScreen = (id: string) =>
      until(`${id} is on the screen`, () =>
        view.story(id).evaluate((row) => {
          const { left, top, height } = row.getBoundingClientRect();
          return row.contains(document.elementFromPoint(left + 50, top + height / 2));
        }),
      );
    await view.story('S-1').click();
    await view.row('Criterion: ').waitFor();
    await view.tree.press('End');
    await isOnScreen('S-600');
    await isOnScreen('S-585');
    assert.ok((await view.labels()).length < 100);
    await view.tree.pressSequentially('s-300');
    await isOnScreen('S-300');
    await isOnScreen('S-290');
    const place = await view.story('S-300').evaluate((row) => [row.ariaPosInSet, row.ariaSetSize]);
    assert.deepEqual(place, ['300', '600']);
    await editor.screenshot('long-sprint');

    await view.tree.evaluate((tree) => tree.scrollTo(0, 0));
    await isOnScreen('S-10');
    assert.equal(await view.focused(), 'S-300: Story S-300, Ready');
    await view.tree.press('ArrowUp');
    await isOnScreen('S-299');

    await editor.runCommand('View: Show Explorer');
    await editor.viewFrame.waitFor({ state: 'detached' });
    await editor.openView();
    await isOnScreen('S-299');
    await isOnScreen('S-290');
  });

  it('works by keyboard, as a native tree does', async () => {
    const project = createProject({
      stories: [
        { id: 'A', title: 'Read a bill', passes: true },
        { id: 'B', title: 'Split it', acceptanceCriteria: ['The shares add up'], dependsOn: ['A'] },
        { id: 'C', title: `A title that is far too long for a narrow side bar ${'x'.repeat(80)}`, dependsOn: ['B'] },
      ],
    });
    const { editor, view } = await open(project);
    const { keyboard } = editor.page;
    const reaches = async (keys: string[], label: string) => {
      for (const key of keys) await keyboard.press(key);
      await until(`the focus is on "${label}"`, async () => (await view.focused())?.startsWith(label));
    };

    await view.button('Start Loop').focus();
    await reaches(['Tab', 'ArrowDown'], 'B: Split it, Ready');
    await reaches(['ArrowRight', 'ArrowRight'], 'Criterion: The shares add up');
    await reaches(['ArrowDown'], 'Done: After A: Read a bill');
    await reaches(['Enter'], 'A: Read a bill, Done, unverified');
    await reaches(['ArrowLeft', 'ArrowLeft', 'End'], 'Done, 1');
    await reaches(['Home'], 'Ready, 1');
    await reaches(['n', 'a', 'r'], 'C: A title');
    await keyboard.press('Space');
    await view.row('Ready: After B').waitFor();
    assert.ok(await view.tree.evaluate((tree) => tree.scrollWidth <= tree.clientWidth), 'It scrolls sideways.');
    await keyboard.press('Tab');
    await view.button('Edit Story', view.story('C')).and(view.frame.locator(':focus')).waitFor();
    await editor.screenshot('keyboard');

    await keyboard.press('Escape');
    await keyboard.press('Shift+F10');
    await editor.pickFromMenu('Skip Story');
    await view.row('Skipped, 1').waitFor();
    assert.equal((await project.board()).C, 'skipped 0');

    // Hidden, the page is thrown away. A click on the status bar brings it back as it was.
    await editor.runCommand('View: Show Explorer');
    await editor.viewFrame.waitFor({ state: 'detached' });
    await editor.statusItem.click();
    await view.row('Criterion: The shares add up').waitFor();
    await view.story('B').click();
    await keyboard.press('Enter');
    await editor.activeTab.getByText('stories.json').waitFor();
    const line =
      project
        .read('.ralph/stories.json')
        .split('\n')
        .findIndex((text) => text.includes('Split it')) + 1;
    await until('the cursor is on the story', async () => (await editor.cursor()).line === line);
  });

  it('follows the files, keeps the last good board over a bad one, and adds stories', async () => {
    const project = createProject();
    const { editor, view } = await open(project);
    await view.story('A').waitFor();
    project.writeStories(['A', { id: 'B', dependsOn: ['A'] }]);
    await view.story('B', 'Blocked').waitFor();

    project.write({ '.ralph/stories.json': '{\n  "stories": [\n    { "id": "A" "title": "One" }\n  ]\n}' });
    await view.notice.getByText('.ralph/stories.json:3:17').waitFor();
    assert.deepEqual(await view.labels(), [
      'Ready, 1',
      'A: Story A, Ready',
      'Blocked, 1',
      'B: Story B, Blocked, after A',
    ]);
    await view.button('Open stories.json').click();
    await until('the cursor is on the fault', async () => (await editor.cursor()).column === 17);
    await editor.screenshot('bad-file');

    project.writeStories([{ id: 'T-1', dependsOn: ['T-1'] }]);
    await view.notice.getByText('wait for each other: T-1 → T-1').waitFor();
    project.writeStories(['T-1']);
    await view.notice.waitFor({ state: 'hidden' });

    await editor.runCommand('Ralph: Add Story');
    await editor.quickInput.waitForPlaceholder('Title');
    await editor.quickInput.accept('Say "hello"');
    await editor.quickInput.waitForPlaceholder('Acceptance criterion 1');
    await editor.quickInput.accept('It greets');
    await editor.quickInput.waitForPlaceholder('Acceptance criterion 2');
    await editor.quickInput.accept();
    await editor.quickInput.pick('T-1: Story T-1');
    await editor.quickInput.accept();
    await view.story('T-2', 'Say "hello", Blocked, after T-1').waitFor();
    assert.deepEqual(JSON.parse(project.read('.ralph/stories.json')).stories[1].acceptanceCriteria, ['It greets']);
  });
});
