import assert from 'node:assert/strict';
import { until } from '../support/editor/condition';
import { editorFixture } from '../support/editor/fixture';
import { Review } from '../support/editor/review';
import { BRANCH, createProject } from '../support/engine/project';

const QUESTION = 'Should a token last an hour, or until the user signs out?';

describe('stories that need the user', function () {
  const open = editorFixture(this);

  it('show their cause in each theme, and go on when it is fixed', async () => {
    const project = createProject({
      stories: [
        { id: 'T-1', title: 'Sign in with a link' },
        { id: 'T-2', title: 'Encrypt stored tokens', dependsOn: ['T-1'] },
        { id: 'T-3', title: 'Expire old sessions', acceptanceCriteria: ['An expired session is sent to sign in'] },
        { id: 'T-4', title: 'Show the last sign-in' },
        { id: 'T-5', title: 'Rotate the signing key', dependsOn: ['T-2'] },
      ],
      agent: {
        'T-2': ['botch', 'botch', 'work'],
        'T-3': [`report '{"question": "${QUESTION}"}'`, 'work'],
        'T-4': `report '{"alreadyDone": true, "summary": "The profile page shows it already."}'`,
      },
      config: { limits: { attempts: 2 } },
    });
    const { editor, view } = await open(project);
    await view.button('Start Loop').click();
    await editor.toasts.getByText('1 of 5 stories done. 3 need you.').waitFor();
    await view.story('T-2', 'Failed 2 attempts').getByText('src/T-2.txt:1 it is broken').waitFor();
    await view.story('T-3', 'has a question').getByText(QUESTION).waitFor();
    await editor.statusItem.getByText('1/5 done · 3 need you').waitFor();
    await editor.runCommand('View: Show Explorer');
    await editor.reload();
    await editor.activityIcon.getByText('3', { exact: true }).waitFor();
    await editor.openView();

    // The file is in neither the checkout nor, by now, the lane.
    await (await editor.openProblems()).filter({ hasText: 'Ralph T-2' }).getByText('it is broken').click();
    await editor.activeTab.getByText('T-2.txt (T-2)').waitFor();
    await editor.editorText.getByText('T-2 is BROKEN').waitFor();

    await editor.runCommand('Notifications: Clear All Notifications');
    for (const theme of ['Dark Modern', 'Dark High Contrast', 'Light High Contrast', 'Light Modern']) {
      await editor.setTheme(theme);
      await editor.screenshot(`needs-you-${theme.toLowerCase().replaceAll(' ', '-')}`);
    }

    await view.button('Show Log', view.story('T-2')).click();
    await editor.activeTab.getByText('check.log').waitFor();

    await view.button('Approve').click();
    await editor.statusItem.getByText('2/5 done').waitFor();
    await view.button('Answer…').click();
    await editor.quickInput.message.getByText(QUESTION).waitFor();
    await editor.quickInput.accept('An hour');
    await editor.toasts.getByText('3 of 5 stories done. 1 needs you.').waitFor();
    assert.match(project.stage.prompts('T-3')[1], /An hour/);

    await view.button('Skip', view.story('T-2')).click();
    await editor.quickInput.pick('Skip only T-2');
    await view.notice.getByText('Sprint finished: 4 of 4').waitFor();
    await editor.runCommand('Ralph: Retry with Guidance');
    await editor.quickInput.pick('T-2: Encrypt stored tokens');
    await editor.quickInput.waitForTitle('Retry T-2');
    await editor.quickInput.accept('Use the key ring');
    await view.notice.getByText('Sprint finished: 5 of 5').waitFor();
    assert.match(project.stage.prompts('T-2')[2], /Use the key ring/);
    await view.story('T-4', 'Done, unverified').waitFor();
    await editor.openProblems();
    await until('Problems is empty', async () => (await editor.problems().count()) === 0);
  });

  it("invariant 10: an agent's and a story's text stays text in the view, a notification and an input box", async () => {
    const text = '<img src=x onerror=alert(1)> [here](command:workbench.action.closeWindow) $(zap)';
    const project = createProject({
      stories: [{ id: 'A', title: text }, 'B'],
      agent: { A: `report '{"question": "${text}"}'`, B: 'hold B' },
    });
    const { editor, view } = await open(project);
    await view.button('Start Loop').click();

    const toast = editor.toasts.filter({ hasText: 'A needs you' });
    await toast.getByText('command:workbench.action.closeWindow').waitFor();
    assert.equal(await toast.locator('.notification-list-item-message a').count(), 0);
    await view.story('A', 'Needs you').locator('.title').getByText(text, { exact: true }).waitFor();
    assert.equal(await view.frame.locator('img').count(), 0);

    await toast.getByRole('button', { name: 'Answer…' }).click();
    await editor.quickInput.message.getByText('command:workbench.action.closeWindow').waitFor();
    assert.equal(await editor.quickInput.message.locator('a').count(), 0);
    await editor.quickInput.cancel();

    await editor.runCommand('Ralph: Edit Story');
    await editor.quickInput.rows.getByText('$(zap)').waitFor();
  });

  it('go on after an answer or comments, also when the last run was of one story', async () => {
    const ask = `report '{"question": "${QUESTION}"}'`;
    const project = createProject({ stories: ['A', 'B', 'C', 'D'], agent: { A: [ask, 'work'] } });
    await project.ralph('run', '--story=A', '--story=B').exits(1);
    await project.ralph('run', '--story=C').exits(0);
    const { editor } = await open(project, { viewport: { width: 1500, height: 1100 } });
    await editor.runCommand('Ralph: Answer Question');
    await editor.quickInput.pick('A: Story A');
    await editor.quickInput.waitForTitle('Answer A');
    await editor.quickInput.accept('An hour');
    await editor.toasts.getByText('3 of 4 stories done').waitFor();

    const diff = new Review(editor);
    await diff.openSprint(BRANCH);
    await diff.comment('A works', 'Say more of A');
    await diff.comment('B works', 'Say more of B');
    await diff.send();
    await editor.statusItem.getByText('5/6 done').waitFor();
    assert.equal((await project.board()).D, 'ready 0');
  });
});
