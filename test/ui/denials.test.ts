import assert from 'node:assert/strict';
import { BoardTab } from '../support/editor/board-tab';
import { editorFixture } from '../support/editor/fixture';
import { projectWithClaude } from '../support/engine/recorded-claude';

const DONE = 'work; replay success';

const denied = (command: string) => `replay perm-editonly 's/"command":"node -e [^,]*,[^,]*"/"command":"${command}"/g'`;

describe('denied commands', function () {
  const open = editorFixture(this);

  it('are offered with the last failure or with a question, in the view, on the board and in a notification', async () => {
    const asks = `report '{"question": "May I run the generator? The client cannot be built without it."}'`;
    const project = projectWithClaude({
      stories: [
        { id: 'T-1', title: 'Pad the totals' },
        { id: 'T-2', title: 'Generate the client' },
        { id: 'T-3', title: 'Keep the run going' },
      ],
      agent: {
        'T-1': [`botch; ${denied('npm install left-pad')}`, denied('mv a.js pad.js'), DONE],
        'T-2': [`${asks}; ${denied('pnpm codegen')}`, DONE],
        'T-3': `hold T-3; ${DONE}`,
      },
      config: { limits: { attempts: 2 } },
    });
    const { editor, view } = await open(project);
    await view.button('Start Loop').click();
    await project.stage.held('T-3');
    const [failed, asking] = [view.story('T-1', '2 commands were denied'), view.story('T-2', 'has a question')];
    await failed.getByText('Denied: npm install left-pad, mv a.js pad.js').waitFor();
    await failed.getByText('it is broken').waitFor();
    await view.button('Retry with Guidance…', failed).waitFor();
    await view.button('Answer…', asking).waitFor();
    await view.button('Allow and Retry…', asking).waitFor();
    const toast = editor.toasts.filter({ hasText: 'Denied: pnpm codegen' });
    await toast.getByRole('button', { name: 'Answer…' }).waitFor();
    await editor.screenshot('denied');

    await toast.getByRole('button', { name: 'Allow and Retry…' }).click();
    await editor.quickInput.waitForTitle('Allow and Retry T-2');
    await editor.quickInput.accept();
    await view.story('T-2', 'has a question').waitFor({ state: 'detached' });
    await editor.runCommand('Notifications: Clear All Notifications');

    const board = await BoardTab.open(editor);
    await board.story('T-1').click();
    await board.detail.getByText('Denied: npm install left-pad').waitFor();
    await editor.screenshot('denied-board');
    await board.detail.getByRole('button', { name: 'Allow and Retry…' }).click();
    await editor.quickInput.waitForTitle('Allow and Retry T-1');
    await editor.quickInput.accept();
    project.stage.release('T-3');
    await editor.statusItem.getByText('3/3 done').waitFor();
    const { permissions } = JSON.parse(project.read('.ralph/config.json'));
    assert.deepEqual(permissions.allow, ['pnpm codegen', 'npm install', 'mv']);
  });
});
