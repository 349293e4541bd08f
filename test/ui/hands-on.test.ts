import assert from 'node:assert/strict';
import { editorFixture } from '../support/editor/fixture';
import { SprintView } from '../support/editor/sprint-view';
import { projectWithScreen } from '../support/engine/terminal';

describe('working on a story yourself', function () {
  const open = editorFixture(this);

  it('takes over, checks, hands back, and goes from one terminal to the next', async () => {
    const project = projectWithScreen({
      stories: [
        { id: 'T-1', title: 'Sign in with a link' },
        { id: 'T-2', title: 'Encrypt stored tokens' },
        { id: 'T-3', title: 'Expire old sessions' },
      ],
      agent: { 'T-1': ['botch; hold T-1', 'work'] },
    });
    const { editor, view } = await open(project);
    await editor.runCommand('Ralph: Run Story');
    await editor.quickInput.pick('T-1: Sign in with a link');
    await project.stage.held('T-1');
    await view.story('T-1').hover();
    await view.button('Take Over').click();
    await editor.terminalText('Screen is up');
    await view.story('T-1', 'You are working on it in a terminal').waitFor();
    await editor.screenshot('taken-over');
    await view.button('Check Now').click();
    await editor.toasts.getByText('T-1: The check failed.').waitFor();
    await view.button('Hand Back').click();
    await editor.statusItem.getByText('1/3 done').waitFor();

    await editor.runCommand('Ralph: Start Loop (Interactive)');
    await view.story('T-2', 'You are working on it in a terminal').waitFor();
    await editor.terminalText('Screen is up');
    await editor.typeInTerminal(`work; report '{}'`);
    await view.button('Close Terminal and Continue').waitFor();
    await editor.screenshot('landed-in-terminal');
    await view.button('Close Terminal and Continue').click();

    await view.story('T-3', 'You are working on it in a terminal').waitFor();
    await editor.terminalText(/^Screen is up$/);
    await editor.typeInTerminal('work');
    await editor.terminalText('ok 1');
    await editor.runCommand('Terminal: Kill the Active Terminal Instance');
    await view.notice.getByText('Sprint finished: 3 of 3 stories done.').waitFor();
    assert.deepEqual(project.stage.turns(), ['T-1#1', 'T-1#1']);
  });

  it('runs one story in a terminal that is named for it, and no other', async () => {
    const project = projectWithScreen({ stories: ['A', 'B'] });
    const { editor, view } = await open(project);
    await editor.runCommand('Ralph: Run Story in Terminal');
    await editor.quickInput.pick('B: Story B');
    await editor.terminalText('Screen is up');
    await editor.page.locator('.part.panel').getByText('B: Story B').first().waitFor();
    await editor.typeInTerminal(`work; report '{}'`);
    await editor.toasts.getByText('1 of 2 stories done.').waitFor();
    await view.button('Start Loop').waitFor();
    assert.deepEqual(await project.board(), { A: 'ready 0', B: 'done verified 1' });
  });

  it('opens a lane in a window, whose view sends the fix through the gate', async () => {
    const project = projectWithScreen({ agent: { A: 'botch' }, config: { limits: { attempts: 1 } } });
    await project.ralph('run').exits(1);
    const { editor, view } = await open(project);
    const lane = await editor.newWindow(async () => {
      await editor.runCommand('Ralph: Open Lane');
      await editor.quickInput.pick('A: Story A');
    });
    await view.story('A', 'You are working on it in a reserved lane').waitFor();

    await lane.statusItem.waitFor();
    const laneView = new SprintView(await lane.openView());
    await lane.runCommand('Go to File...');
    await lane.quickInput.waitForPlaceholder('Search files by name');
    await lane.quickInput.input.fill('A.txt');
    await lane.quickInput.pick('A.txt');
    await lane.editorText.getByText('BROKEN').click();
    await lane.page.keyboard.press('Control+A');
    await lane.page.keyboard.type('Fixed by hand');
    await lane.screenshot('lane');
    await laneView.button('Check Now').click();
    await view.notice.getByText('Sprint finished').waitFor();
    assert.equal(project.landed('src/A.txt'), 'Fixed by hand');
  });
});
