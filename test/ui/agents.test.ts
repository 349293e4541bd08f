import assert from 'node:assert/strict';
import { asksToRun } from '../agents/acp/fixture';
import { until } from '../support/editor/condition';
import { editorFixture } from '../support/editor/fixture';
import { answersIn, projectWithAcp } from '../support/engine/acp';
import { createProject } from '../support/engine/project';

describe('agents in the editor', function () {
  const open = editorFixture(this);

  it('ask for a permission on the board', async () => {
    const steps = [asksToRun('npm install left-pad'), asksToRun('make deploy'), { shell: 'work' }];
    const project = projectWithAcp({ steps }, { config: { limits: { costUsd: 5 } } });
    const { editor, view } = await open(project);
    await view.button('Start Loop').click();
    await view.story('A', 'npm install left-pad').getByText('"Always" allows any "npm install …".').waitFor();
    await view.notice.getByText('3 settings may not take effect').click();
    await view.notice.getByText('The cost limit ("limits.costUsd") cannot be enforced for this agent.').waitFor();
    await editor.statusItem.getByText('1 needs you').waitFor();
    await editor.screenshot('request');
    await view.button('Always').click();
    await view.button('No', view.story('A', 'make deploy')).click();
    await view.notice.getByText('Sprint finished').waitFor();
    assert.deepEqual(answersIn(project), ['allow_once', 'reject_once']);
  });

  it('are examined by Doctor, whose buttons lead to a choice among them', async () => {
    const project = createProject({
      config: { agent: { kind: 'gemini', path: '~/bin/gemini' } },
      files: { 'src/old.txt': 'BROKEN\n' },
    });
    project.stage.install('claude', `case "$1" in --version) echo 2.1.0;; *) echo '{"loggedIn": false}';; esac`);
    project.stage.install('amp', 'echo 0.0.17');
    project.limitPrograms('git', 'sh', 'bash', 'grep', 'sed');
    // The machine's own profile could lead to a real agent.
    project.write({ '../home/.profile': `PATH='${project.env.PATH}'\n` });
    const { editor, view } = await open(project, { env: { ...project.env, SHELL: '/bin/sh' } });
    await editor.runCommand('Ralph: Doctor');
    await view.header.getByText('2 problems need to be fixed.').waitFor();
    await editor.screenshot('doctor');
    await view.button('Show Log').click();
    await editor.activeTab.getByText('check.log').waitFor();

    await view.button('Choose Agent').click();
    await editor.quickInput.rows.getByText('2.1.0 · not signed in').waitFor();
    await editor.quickInput.rows.filter({ hasText: 'Amp' }).getByText('tested only with a mock').waitFor();
    await editor.screenshot('choose-agent');
    await editor.quickInput.pick('Claude Code');
    await editor.toasts.getByText('Claude Code builds the stories. Claude Code is not signed in.').waitFor();
    assert.equal(JSON.parse(project.read('.ralph/config.json')).agent, 'claude');

    await view.button('Run Again').click();
    await view.button('Sign In').click();
    await editor.terminalText(/claude\s+auth\s+login/);
    await view.button('Close').click();
    await view.story('A', 'Ready').waitFor();

    assert.ok(await editor.paletteOffers('Ralph: Sign In to the Agent'));
    await editor.quickInput.cancel();
    await editor.runCommand('Ralph: Choose Agent');
    await editor.quickInput.waitForTitle('Choose Agent');
    await editor.quickInput.input.fill('my own');
    await editor.quickInput.pick('Use a program of my own');
    await editor.quickInput.message.getByText('Enter the program and its arguments').waitFor();
    await editor.quickInput.accept('sh "my agent.sh"');
    await editor.toasts.getByText('sh builds the stories.').waitFor();
    assert.deepEqual(JSON.parse(project.read('.ralph/config.json')).agent.command, ['sh', 'my agent.sh']);
    await until('the palette has no Sign In', async () => !(await editor.paletteOffers('Ralph: Sign In to the Agent')));
  });
});
