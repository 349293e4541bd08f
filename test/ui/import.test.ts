import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { editorFixture } from '../support/editor/fixture';
import { planned, REQUIREMENTS, scriptRole } from '../support/engine/planning';
import { createProject, Project } from '../support/engine/project';

const PRD = JSON.stringify({
  project: 'Bakery',
  verifyCommand: 'make test',
  userStories: [
    { id: 'US-1', title: 'List the loaves', passes: true },
    { id: 'US-2', title: 'Take an order', passes: false, test_command: 'make orders' },
    { id: 'US-3', title: 'Print a receipt', passes: false },
  ],
});

describe('Import', function () {
  const open = editorFixture(this);

  it('goes from the empty view, through a preview and a ticked command, to a board, and replaces that from a file elsewhere', async () => {
    const project = new Project({ name: 'bakery' });
    project.initRepository({ 'prd.json': PRD, 'specs/001-a-till-that-takes-cards-and-coins/tasks.md': '' });
    const { editor, view } = await open(project);
    await view.button('Import prd.json').waitFor();
    await editor.screenshot('import-offer');

    await view.button('Import prd.json').click();
    await editor.quickInput.waitForTitle('Import: prd.json');
    await editor.page.getByText('3 stories, 1 done but unverified').waitFor();
    await editor.screenshot('import-preview');
    await editor.quickInput.pick('Import');
    await editor.quickInput.waitForTitle('Import: Commands');
    await editor.quickInput.pick('checkScript');
    await editor.screenshot('import-commands');
    assert.ok(!existsSync(project.path('.ralph')));
    await editor.quickInput.widget.getByRole('button', { name: 'OK' }).click();

    await view.story('US-2', 'Ready').waitFor();
    await view.story('US-3', 'Blocked').waitFor();
    await editor.toasts.getByText('Imported 3 stories, 1 command from prd.json').waitFor();
    await editor.screenshot('import-board');
    assert.deepEqual(JSON.parse(project.read('.ralph/config.json')), { checkScript: 'make test' });
    assert.doesNotMatch(project.read('.ralph/stories.json'), /make orders/);
    assert.equal(project.read('prd.json'), PRD);

    const tagged = (title: string) => ({ tasks: [{ id: 1, title, status: 'pending' }] });
    project.write({ '../elsewhere/tasks.json': JSON.stringify({ oven: tagged('Light it'), van: tagged('Fuel it') }) });
    await editor.runCommand('Ralph: Import');
    await editor.quickInput.pick('Browse…');
    await editor.quickInput.input.and(editor.page.locator('[aria-label*="Folder path"]')).waitFor();
    // The dialog writes its first folder into the box once it has listed that.
    await editor.quickInput.rows.getByText('.git', { exact: true }).waitFor();
    await editor.quickInput.pick('..');
    await editor.quickInput.pick('elsewhere');
    await editor.quickInput.pick('tasks.json');
    await editor.quickInput.pick('van (1 task)');
    await editor.page.getByText('Fuel it').waitFor();
    await editor.screenshot('import-replace');
    await editor.quickInput.pick('Replace the sprint');
    await editor.toasts.getByText('The old sprint is archived').waitFor();
    await view.frame.getByText('Fuel it').waitFor();

    await editor.runCommand('Ralph: New Sprint');
    await editor.quickInput.waitForTitle('New Sprint');
    await editor.quickInput.accept('Empty');
    await view.button('Add Story').waitFor();
    await editor.screenshot('import-no-stories');
    await view.button('Import prd.json').click();
    await editor.quickInput.pick('Import');
    await editor.quickInput.waitForTitle('Import: Commands');
    await editor.quickInput.widget.getByRole('button', { name: 'OK' }).click();
    await view.story('US-2', 'Ready').waitFor();
  });

  it('offers Plan from Document for a file that it is unsure of, or cannot read', async () => {
    const project = createProject({ stories: [] });
    project.write({
      'plan.md': '# Orders\n\n## Overview\n\nSell by phone.\n\n## Steps\n\n1. Take an order\n2. Print a receipt\n',
      'todo.md': 'Sell more rye.\n',
    });
    scriptRole(project, 'planner', { requirements: REQUIREMENTS, stories: [planned('A')] });
    const { editor, view } = await open(project);
    await view.button('Import todo.md').click();
    await editor.toasts.getByRole('button', { name: 'Plan from Document' }).waitFor();
    await editor.screenshot('import-refused');

    await view.button('Import plan.md').click();
    await editor.quickInput.waitForTitle('Import: plan.md');
    await editor.page.getByText('Branch: ralph/orders').waitFor();
    await editor.screenshot('import-unsure');
    await editor.quickInput.pick('Plan from Document');
    await view.button('Approve Plan').waitFor();
    assert.match(project.stage.prompts('planner')[0] ?? '', /Sell by phone/);
  });

  it('plans from a file that it cannot read, by the button of its error', async () => {
    const project = createProject({ stories: [] });
    project.write({ 'todo.md': 'Sell more rye.\n' });
    scriptRole(project, 'planner', { requirements: REQUIREMENTS, stories: [planned('A')] });
    const { editor, view } = await open(project);
    await view.button('Import todo.md').click();
    await editor.toasts.getByRole('button', { name: 'Plan from Document' }).click();
    await view.button('Approve Plan').waitFor();
    assert.match(project.stage.prompts('planner')[0] ?? '', /Sell more rye/);
  });
});
