import assert from 'node:assert/strict';
import { BoardTab } from '../support/editor/board-tab';
import { until } from '../support/editor/condition';
import { editorFixture } from '../support/editor/fixture';
import { createProject } from '../support/engine/project';
import { projectWithClaude } from '../support/engine/recorded-claude';

describe("the view's notices and marks", function () {
  const open = editorFixture(this);

  it('follow an error, saved work, a stuck story, a moved base and an undo', async () => {
    const project = createProject({
      files: { 'src/old.txt': 'BROKEN\n' },
      stories: ['A', 'ASKS', 'C'],
      agent: { ASKS: `report '{ "question": "Which currency?" }'`, C: ['work; hold C', 'work'] },
    });
    const identity = project.read('../home/.gitconfig');
    project.write({ '../home/.gitconfig': '[user]\nuseConfigOnly = true\n' });
    await project.ralph('run').exits(2);
    const { editor, view } = await open(project, { viewport: { width: 1500, height: 900 } });
    const error = view.notice.getByText('The last run stopped with this error');

    // A fix that git can confirm removes the notice.
    await view.notice.getByText('git does not know who you are').waitFor();
    project.write({ '../home/.gitconfig': identity });
    const board = await BoardTab.open(editor);
    await error.waitFor({ state: 'detached' });

    // A change that may be a fix makes it quiet, and it can be dismissed.
    await project.ralph('run').exits(2);
    await error.waitFor();
    await editor.screenshot('notice-error');
    project.commit({ 'src/old.txt': 'fine\n' });
    await view.notice.getByText('may be fixed now').waitFor();
    await editor.screenshot('notice-may-be-fixed');
    await view.button('Dismiss').click();
    await view.notice.waitFor({ state: 'detached' });

    project.ralph('run');
    await project.stage.held('C');
    await project.ralph('stop').exits(0);
    await view.story('C', 'work saved').waitFor();
    await board.story('C', 'work saved').click();
    await board.detail.getByText('The work so far is saved.').waitFor();
    await view.button('Sprint Report').waitFor();
    await view.button('Close Sprint…').waitFor();
    assert.equal(await view.button('Update from Base').count(), 0);

    project.commit({ 'README.md': 'Bills\n' });
    await view.notice.getByText('main has 1 commit that is not in the sprint branch.').waitFor();
    await editor.screenshot('notice-stuck-light');
    await editor.setTheme('Dark Modern');
    await editor.screenshot('notice-stuck-dark');
    await view.button('Update from Base').click();
    await board.story('update', 'Done').waitFor();
    await view.notice.getByText('The sprint branch was updated from its base.').waitFor();
    assert.equal(await view.button('Update from Base').count(), 0);

    await board.story('A').click();
    await board.button('Undo…').click();
    await editor.quickInput.accept('');
    await board.story('undo-A', 'Done').click();
    await board.detail.getByRole('heading', { name: 'undo-A' }).waitFor();
    await board.detail.getByRole('button', { name: 'Review', exact: true }).waitFor();
    assert.equal(await board.button('Undo…').count(), 0);
    await board.button('More Actions…').click();
    await editor.page.getByRole('menuitem', { name: 'Review Story' }).waitFor();
    await editor.screenshot('notice-undo');
    assert.equal(await editor.page.getByRole('menuitem', { name: 'Undo Story' }).count(), 0);
  });

  it('follow a sign-in', async () => {
    const project = projectWithClaude({ agent: { A: 'replay not-logged-in' } });
    project.stage.install(
      'claude',
      `case "$*" in
        --version) echo 2.1.358;;
        'auth status') printf '{"loggedIn": %s}\\n' "$(cat "$STAGE/signed-in" || echo false)"; note status;;
        'auth login') echo true >"$STAGE/signed-in";;
        *) exec scripted-agent;;
      esac`,
    );
    const asked = () => project.stage.notes().length;
    await project.ralph('run').exits(2);
    const { editor, view } = await open(project);
    const error = view.notice.getByText('The last run stopped with this error');
    const mayBeFixed = view.notice.getByText('may be fixed now');

    async function failAgain() {
      await project.ralph('run').exits(2);
      await error.waitFor();
    }

    // The agent confirms the sign-in, so the notice goes.
    await error.waitFor();
    await until('the editor has asked the agent', () => asked() > 0);
    await view.button('Sign In').click();
    await view.notice.waitFor({ state: 'detached' });

    // With an expired token, the agent says all along that it is signed in. Only Sign In makes the notice quiet.
    await failAgain();
    await view.button('Sign In').click();
    await mayBeFixed.waitFor();

    // So does a sign-in in a terminal of the user's own.
    await failAgain();
    await editor.runCommand('Terminal: Create New Terminal');
    project.write({ '../home/.claude/.credentials.json': '{}' });
    await editor.runCommand('Terminal: Kill All Terminals');
    await mayBeFixed.waitFor();
  });
});
