import assert from 'node:assert/strict';
import { editorFixture } from '../support/editor/fixture';
import { planned, REQUIREMENTS, scriptRole, sprintVerdict } from '../support/engine/planning';
import { createProject } from '../support/engine/project';
import { APPROVE, BY_REVIEWER } from '../support/engine/review';
import { projectWithScreen } from '../support/engine/terminal';

describe('planning', function () {
  const open = editorFixture(this);

  it('takes a ticket to stories, splits one that is stuck, and sets the sprint aside for a prompt loop', async () => {
    const project = createProject({
      stories: [],
      agent: { 'S-1': 'botch', 'L-2': 'work; echo LOOP_COMPLETE' },
      config: { limits: { attempts: 1 } },
    });
    const questions = [
      { question: 'Which format should <b>bills</b> have?', suggestions: ['CSV', 'PDF'] },
      { question: 'Who may export them?', suggestions: ['Anyone'] },
    ];
    scriptRole(project, 'refiner', { questions }, { requirements: REQUIREMENTS });
    const first = planned('S-1', { mayChange: ['check.sh'] });
    scriptRole(
      project,
      'planner',
      { stories: [first] },
      { stories: [first, planned('S-2', { dependsOn: ['S-1'] })] },
      { stories: [planned('S-3'), planned('S-4', { dependsOn: ['S-3'] })] },
    );
    const { editor, view } = await open(project);
    const { quickInput } = editor;
    const plan = view.frame.getByRole('region', { name: 'Plan' });
    await view.button('Quick Plan').waitFor();

    await editor.runCommand('Ralph: Add Ticket');
    await quickInput.waitForTitle('Add Ticket');
    await quickInput.accept('Export bills');
    await view.button('Refine').click();
    await view.frame.getByText('Which format should <b>bills</b> have?').waitFor();
    await view.button('CSV').click();
    await view.frame.getByText('Who may export them?').waitFor();
    await view.button('Something Else…').click();
    await quickInput.waitForTitle('Answer Ticket');
    await quickInput.accept('Only the owner');
    await editor.page.getByText('Bills can be exported.').waitFor();
    assert.match(project.stage.prompts('refiner')[1], /CSV[^]*Only the owner/);
    await editor.screenshot('ticket-refined');

    await view.button('Approve').click();
    await view.button('Plan').click();
    await plan.getByText('check.sh').waitFor();
    await view.button('Ask for Changes…').click();
    await quickInput.waitForTitle('Ask for Changes');
    await quickInput.accept('Add a second');
    await plan.getByText('Story S-2').waitFor();
    await view.button('Approve Plan').click();
    await view.button('Start Loop').click();

    await view.button('Split', view.story('S-1')).click();
    await plan.getByText('These stories replace S-1, also in the dependencies of S-2.').waitFor();
    await editor.screenshot('split');
    await view.button('Approve Plan').click();
    await view.story('S-3', 'Ready').waitFor();

    await editor.runCommand('Ralph: Loop on Prompt');
    await quickInput.pick('Type a prompt…');
    await quickInput.message.getByText('What should the agents do?').waitFor();
    await quickInput.accept('Tidy the shed');
    await quickInput.pick('Archive it');
    await view.notice.getByText('Sprint finished: 2 of 2').waitFor();
    await editor.screenshot('prompt-loop');

    await editor.runCommand('Ralph: Switch Sprint');
    await quickInput.pick('Test');
    await view.story('S-3', 'Ready').waitFor();
  });

  it("takes a proposed check, and shows what the sprint's review found unmet", async () => {
    const project = createProject({ stories: [], config: BY_REVIEWER });
    const check = {
      checkScript: 'test -d src && ! grep -r BROKEN src',
      testScript: '! grep -r BROKEN src',
      reason: 'CI needs <b>src</b>.',
    };
    scriptRole(project, 'planner', { requirements: REQUIREMENTS, stories: [planned('S-1')], checks: [check] });
    project.stage.script('review-S-1', [APPROVE]);
    project.stage.script('review-', [sprintVerdict('The file has a header row.')]);
    await project.ralph('quick-plan', 'Export bills').exits(0);
    const { editor, view } = await open(project);
    await view.frame.getByText('CI needs <b>src</b>.').waitFor();
    await editor.screenshot('proposed-check');
    await view.button('Approve with New Check').click();
    await view.button('Start Loop').click();
    await view.frame.getByRole('region', { name: 'Sprint review' }).getByText('has a header row').first().waitFor();
    await view.button('Approve Plan').waitFor();
    await view.notice.getByText('1 requirement is not met').waitFor();
    await editor.screenshot('sprint-review');
    assert.match(project.read('.ralph/config.json'), /test -d src/);
  });

  it("plans from a document on the agent's own screen, and sees what the command does with no word from the watcher", async () => {
    const project = projectWithScreen({ stories: [], files: { 'idea.md': '# Sheds' } });
    project.stage.install(
      'propose',
      `grep -q Sheds .ralph/prompt.md && report '${JSON.stringify({ stories: [planned('A', { check: 'test -e src' })] })}'`,
    );
    // The watcher may miss these folders, as it does for certain here.
    const settings = { 'ralphSprint.planInTerminal': true, 'files.watcherExclude': { '**/.ralph/run/**': true } };
    const { editor, view } = await open(project, { settings });
    await view.button('Quick Plan').waitFor();
    await editor.runCommand('Ralph: Plan from Document');
    await editor.quickInput.pick('idea.md');
    await editor.terminalText('Screen is up');
    await view.frame.getByText('Planning…').waitFor();
    await editor.typeInTerminal('propose');
    await view.button('Approve Plan').waitFor();
    await editor.runCommand('Ralph: Approve Plan');
    await editor.dialog.getByText('Runs: test -e src').waitFor();
    await editor.screenshot('plan-confirm');
    await editor.dialogButton('Approve').click();
    await view.story('A', 'Ready').waitFor();

    project.stage.script('A', ['hold agent']);
    project.ralph('run');
    await view.story('A', 'Running').waitFor();
  });
});
