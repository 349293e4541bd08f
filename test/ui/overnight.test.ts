import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { until } from '../support/editor/condition';
import { editorFixture } from '../support/editor/fixture';
import { createProject } from '../support/engine/project';
import { projectWithClaude } from '../support/engine/recorded-claude';

const DONE = 'work; replay success';

describe('the morning after', function () {
  const open = editorFixture(this);

  it('shows what the guard held and what was denied, and goes on from Approve, Send Back and Allow and Retry', async () => {
    const project = projectWithClaude({
      files: {
        'test/add.test.js': "it('adds', () => {\n  assert.equal(add(1, 1), 2);\n});\n",
        'tsconfig.json': '{\n"strict": true\n}\n',
      },
      stories: [
        { id: 'T-1', title: 'Add negative numbers' },
        { id: 'T-2', title: 'Import the old parser' },
        { id: 'T-3', title: 'Pad the totals' },
      ],
      agent: {
        'T-1': ["work; sed -i 's/^it(/it.skip(/' test/add.test.js", 'git checkout HEAD test'],
        'T-2': 'work; sed -i s/true/false/ tsconfig.json',
        'T-3': [
          `botch; replay perm-editonly 's/"command":"node -e [^,]*,[^,]*"/"command":"npm install left-pad"/g'`,
          DONE,
        ],
      },
      config: { limits: { attempts: 1 } },
    });
    const { editor, view } = await open(project);
    await view.button('Start Loop').click();
    await editor.toasts.getByText('3 need you').waitFor();
    await view.story('T-1', 'may weaken the check').getByText("+it.skip('adds'").waitFor();
    await view.story('T-3', 'denied').getByText('Denied: npm install left-pad').waitFor();
    await (await editor.openProblems()).filter({ hasText: 'Ralph T-1' }).waitFor();
    await editor.runCommand('Notifications: Clear All Notifications');
    await view.button('Review', view.story('T-1')).click();
    await editor.activeTab.getByText('T-1: Add negative numbers').waitFor();
    await editor.screenshot('held');

    await view.button('Approve', view.story('T-2')).click();
    await editor.statusItem.getByText('1/3 done').waitFor();
    await view.button('Send Back…').click();
    await editor.quickInput.waitForTitle('Send Back T-1');
    await editor.quickInput.accept('Keep that test');
    await editor.statusItem.getByText('2/3 done').waitFor();
    await view.button('Allow and Retry…').click();
    await editor.quickInput.waitForTitle('Allow and Retry T-3');
    await editor.quickInput.accept();
    await view.story('T-2', 'Done, no code, 1 note').waitFor();
    assert.deepEqual(project.stage.turns(), ['T-1#1', 'T-2#1', 'T-3#1', 'T-1#1', 'T-3#1']);
    assert.deepEqual(JSON.parse(project.read('.ralph/config.json')).permissions, { allow: ['npm install'] });

    await view.story('T-1').click();
    await view.row("Guidance: Keep that test (Guidance was included in T-1's prompt)").waitFor();
    await view.row('Attempts').click();
    await editor.quickInput.waitForTitle('Show Attempts: T-1');
    await editor.screenshot('attempts');
    await editor.quickInput.pick('prompt.md');
    await editor.activeTab.getByText('prompt.md').waitFor();
  });

  it('asks a subscriber about an inherited key, counts down a usage limit, and offers sign-in', async () => {
    const project = projectWithClaude({
      agent: {
        A: [
          `note "key:$ANTHROPIC_API_KEY"; replay usage-limit "s/1798226650/$(($(date +%s) + 7200))/g"`,
          'replay not-logged-in',
        ],
      },
    });
    Object.assign(project.env, { SUBSCRIBER: 'yes', ANTHROPIC_API_KEY: 'made-up-for-tests' });
    const { editor, view } = await open(project);
    await view.button('Start Loop').click();
    await editor.quickInput.waitForPlaceholder(/ANTHROPIC_API_KEY is set/);
    await editor.screenshot('billing');
    await editor.quickInput.pick('Do not use the API key');

    const countdown = view.notice.getByText(/at its usage limit\. Trying again in/);
    await countdown.getByText('1h 59m').waitFor();
    await view.header.getByText('(estimate)').waitFor();
    assert.ok(project.stage.notes().includes('key:'));
    await editor.runCommand('Ralph: Add Guidance');
    await editor.quickInput.pick('Every story');
    await editor.quickInput.message.getByText('later prompts').waitFor();
    await editor.quickInput.accept('Use tabs');
    await view.header.getByText('Guidance will be included in the next prompt').waitFor();
    await editor.screenshot('waiting');
    assert.equal(await editor.toasts.count(), 0);

    await view.button('Retry Now').click();
    await view.header.getByText("Guidance was included in A's prompt").waitFor();
    project.stage.install('claude', 'echo "Asked to: $*"; read -r line');
    await view.button('Sign In').click();
    await editor.terminalText('Asked to: auth login');
  });

  it('promotes the best learnings as an edit for the user to save, and a second window watches the run', async () => {
    const project = createProject({
      stories: ['A', 'B'],
      agent: { B: `echo Pondering B; hold B; work; report '{"learnings": ["Untried"]}'` },
    });
    project.write({ '.ralph/learnings.md': '- Amounts are whole cents\n' });
    const { editor, view } = await open(project);
    await view.button('Start Loop').click();
    await project.stage.held('B');

    const second = await open(project);
    await second.view.story('B', 'Running').getByText('Pondering B').waitFor();
    project.stage.release('B');
    await second.view.notice.getByText('Sprint finished').waitFor();
    assert.deepEqual(project.stage.turns(), ['A#1', 'B#1']);

    await editor.runCommand('Ralph: Promote Learnings');
    await editor.quickInput.pick('AGENTS.md');
    await editor.quickInput.rows.getByText('In the prompts of 2 landed stories').waitFor();
    await editor.screenshot('promote');
    await editor.quickInput.accept();
    await editor.editorText.getByText('Amounts are whole cents').waitFor();
    assert.ok(!existsSync(project.path('AGENTS.md')));
    await editor.runCommand('File: Save');
    await until('it is saved', () => existsSync(project.path('AGENTS.md')) && project.read('AGENTS.md'));
    assert.equal(project.read('AGENTS.md'), '## Learnings\n\n- Amounts are whole cents\n');
  });
});
