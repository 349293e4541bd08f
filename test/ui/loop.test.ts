import assert from 'node:assert/strict';
import { copyExample } from '../example/copy.mjs';
import { until } from '../support/editor/condition';
import { editorFixture } from '../support/editor/fixture';
import { createProject, Project } from '../support/engine/project';

describe('the loop in the editor', function () {
  const open = editorFixture(this);

  it('runs the example from Start Loop to a branch that the user can read and switch to', async () => {
    const project = new Project({ name: 'fair-share' });
    copyExample(project.workspace);
    const { editor, view } = await open(project);
    await editor.statusItem.getByText('Ralph: 0/6 done').waitFor();
    await view.story('FS-3', 'Blocked, after FS-1').waitFor();
    await editor.screenshot('ready');

    await editor.runCommand('Ralph: Start Loop');
    await view.story('FS-2', 'attempt 2 of 3').waitFor();
    await editor.screenshot('running');
    await view.header.getByText('Rehearsal').waitFor();

    await editor.toasts.getByText('Sprint finished: 6 of 6 stories done.').waitFor({ timeout: 180_000 });
    await editor.statusItem.getByText('Ralph: iteration 8 · 6/6 done').waitFor();
    await editor.terminalText(/FS-6 landed as \w{7}/);
    await view.story('FS-2', 'Done').click();
    await view.row('Result').getByText('passed the check · 2 attempts').waitFor();
    await editor.screenshot('finished');
    assert.equal(project.git('rev-list', '--count', 'main..ralph/fair-share'), '6');
    assert.equal(project.git('branch', '--show-current'), 'main');

    await view.button('Review Sprint', view.header).click();
    await editor.activeTab.getByText('ralph/fair-share').waitFor();
    await editor.page.locator('.multiDiffEditor').getByText('Badger pays Toad').first().waitFor();
    await editor.screenshot('changes');

    await view.button('Switch to Sprint Branch').click();
    await view.header.getByText('checked out').waitFor();
    assert.equal(project.git('branch', '--show-current'), 'ralph/fair-share');
  });

  it('shows a run that the command began, and pauses and stops runs', async () => {
    const project = createProject({
      stories: ['A', 'B', 'C'],
      agent: { A: 'echo Pondering A; hold A; work', B: 'echo Pondering B; work; hold B' },
    });
    const { editor, view } = await open(project);
    await view.story('A', 'Ready').waitFor();

    const run = project.ralph('run');
    await view.story('A', 'Building · attempt 1 of 3').getByText('Pondering A').waitFor();
    await editor.statusItem.getByText('Ralph: iteration 1 · 0/3 done').waitFor();
    await editor.runCommand('Ralph: Show Log');
    await editor.terminalText('Pondering A');

    await editor.runCommand('Ralph: Pause After This Story');
    await view.button('Pausing…').waitFor();
    project.stage.release('A');
    await run.exits(130);
    await view.notice.getByText('Paused. 1 of 3 stories done.').waitFor();

    await view.button('Start Loop').click();
    await project.stage.held('B');
    await editor.terminalText('Pondering B');
    await view.button('Stop Loop').click();
    await view.notice.getByText('Stopped. 1 of 3 stories done.').waitFor();
    assert.deepEqual(await project.board(), { A: 'done verified 1', B: 'ready 0', C: 'ready 0' });

    await view.story('C').hover();
    await view.button('Run Story', view.story('C')).click();
    await editor.statusItem.getByText('2/3 done').waitFor();
    await view.button('Start Loop').waitFor();
    assert.deepEqual(project.log(), ['A: Story A', 'C: Story C']);
  });

  it('keeps a landed story done when the user saves edits that began before it landed', async () => {
    const project = createProject({
      stories: [{ id: 'A', passes: false }, 'B'],
      agent: { A: 'hold A; work', B: 'hold "B$(basename "$(mktemp -u)")"' },
    });
    const { editor, view } = await open(project, {
      settings: { 'files.autoSave': 'off', 'files.saveConflictResolution': 'overwriteFileOnDisk' },
    });
    await view.button('Start Loop').click();
    await project.stage.held('A');
    await editor.runCommand('Ralph: Edit Story');
    await editor.quickInput.pick('B: Story B');
    await editor.editorText.getByText('Story B').click();
    await editor.page.keyboard.press('End');
    await editor.page.keyboard.insertText('// mine');

    project.stage.release('A');
    await editor.editorText.getByText('true').waitFor();
    await editor.runCommand('File: Save');
    await until('it is saved', () => project.read('.ralph/stories.json').includes('// mine'));
    assert.deepEqual(await project.board(), { A: 'done verified 1', B: 'running 0' });

    // A stop that comes while the runner is still starting is not lost.
    await view.button('Stop Loop').click();
    await view.button('Start Loop').click();
    await view.button('Stop Loop').click();
    await view.notice.getByText('Stopped. 1 of 2').waitFor();

    await editor.runCommand('Tasks: Run Task');
    await editor.quickInput.pick('ralph');
    await editor.quickInput.pick('ralph: Sprint');
    await view.notice.getByText('Stopped.').waitFor({ state: 'hidden' });
  });

  it('asks once for a missing branch name, and says what stops a run with a button that goes there', async () => {
    const project = createProject({ files: { 'src/old.txt': 'BROKEN\n' } });
    project.write({ '.ralph/stories.json': '{ "project": "My App", "stories": [{ "id": "A", "title": "One" }] }' });
    project.configure({ agent: { kind: 'command', command: ['no-such-agent'] } });
    const { editor, view } = await open(project);

    await view.button('Start Loop').click();
    await editor.toasts.getByText(/^The agent's program "no-such-agent" was not found/).waitFor();
    await editor.toasts.getByRole('button', { name: 'Open config.json' }).click();
    await editor.activeTab.getByText('config.json').waitFor();
    await until('the cursor is on the fault', async () => (await editor.cursor()).line === 4);

    project.configure();
    await view.button('Start Loop').click();
    await editor.quickInput.waitForTitle('Sprint Branch');
    assert.equal(await editor.quickInput.input.inputValue(), 'ralph/my-app');
    await editor.quickInput.accept('work/first');
    await view.notice.getByText('The check failed. This was on work/first').waitFor();
    await (await editor.openProblems()).getByText('it is broken').waitFor();
    await editor.screenshot('red-check');
    assert.deepEqual(project.stage.turns(), []);

    project.stage.script('S-1', ['rm src/old.txt']);
    await view.button('Add a Story to Fix It').click();
    await view.story('S-1', 'Ready').waitFor();
    await view.button('Start Loop').click();
    await view.notice.getByText('Sprint finished: 2 of 2 stories done.').waitFor();
    assert.equal(await editor.problems().count(), 0);
  });
});
