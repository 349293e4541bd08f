import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { NO_REPORT, type Report } from '../../../src/sprint/journal/report';
import { withPromise } from '../../../src/sprint/stories/checkpoints';
import { sprintFolder } from '../../../src/store/paths';
import { cases } from '../../support/builders';
import { BRANCH, createProject, type Plan } from '../../support/engine/project';
import { openTerminal, projectWithScreen } from '../../support/engine/terminal';

const DONE = 'echo LOOP_COMPLETE';

function looping(agent: Plan['agent'], plan: Plan = {}) {
  const project = createProject({ stories: [], agent, ...plan });
  project.write({ 'PROMPT.md': '\uFEFFBuild a shed.\r\nLOOP_COMPLETE\r\n' });
  return project;
}

cases<[Partial<Report>, string, boolean]>(
  'the completion promise',
  ([report, words, isGiven]) =>
    assert.equal(withPromise({ ...NO_REPORT, ...report }, 'LOOP_COMPLETE', words).isComplete ?? false, isGiven),
  {
    'counts alone on a line': [{}, 'All is done.\n  LOOP_COMPLETE\r\n', true],
    'counts in bold, or in a tag': [{}, '**<promise>LOOP_COMPLETE</promise>**', true],
    'counts in the report': [{ promise: 'LOOP_COMPLETE' }, '', true],
    'does not count in a sentence': [{ summary: 'I will say LOOP_COMPLETE later.' }, 'Not LOOP_COMPLETE', false],
    'is not given by alreadyDone': [{ alreadyDone: true }, '', false],
  },
);

describe('a prompt loop', () => {
  it('lands each green iteration, carries a red one and the scratchpad, and ends on a promise that passes', async () => {
    const project = looping({
      'L-1': 'work; echo "The walls are up" >.ralph/scratchpad.md; cat "$STAGE/turns/L-1/1.prompt"',
      'L-2': [`note "$(cat .ralph/scratchpad.md)"; touch src/roof; botch; hold edit; ${DONE}`, `work; ${DONE}`],
    });
    const run = project.ralph('loop');
    await project.stage.held('edit');
    project.write({ 'PROMPT.md': 'Build a barn.' });
    project.stage.release('edit');
    await run.exits(0);

    assert.deepEqual(await project.board(), { 'L-1': 'done verified 1', 'L-2': 'done verified 2' });
    assert.deepEqual(project.files(), ['src/L-1.txt', 'src/L-2.txt', 'src/base.txt', 'src/roof']);
    assert.deepEqual(project.stage.notes(), ['The walls are up']);
    assert.match(project.stage.prompts('L-2')[1], /Build a barn\.[^]*src\/L-2\.txt:1:1: error/);
    const versions = `${sprintFolder(BRANCH)}/prompts`;
    assert.deepEqual(
      readdirSync(project.path(versions)).map((name) => project.read(`${versions}/${name}`)),
      ['Build a shed.\nLOOP_COMPLETE\n', 'Build a barn.\n'],
    );
  });

  it('ends on a promise of its own with no change, and makes no commit for that', async () => {
    const project = looping({ 'L-1': `work; ${DONE}`, 'L-2': `report '{"promise": "Shed built"}'` });
    await project.ralph('loop', '-p', 'Build $(a) shed', '--promise', 'Shed built').exits(0);
    assert.deepEqual([project.log(), (await project.status()).iterations], [['L-1: Checkpoint'], 2]);
    assert.match(project.stage.prompts('L-1')[0], /Build \$\(a\) shed/);
  });

  it('keeps the scratchpad through a crash, and finds the promise in a report that is in a code fence', async () => {
    const fenced = `report '\`\`\`json\n{"promise": "LOOP_COMPLETE"}\n\`\`\`'`;
    const project = looping({
      'L-1': ['echo Half way >.ralph/scratchpad.md; hold agent', `note "$(cat .ralph/scratchpad.md)"; work; ${fenced}`],
    });
    const first = project.ralph('loop');
    await project.stage.held('agent');
    await first.crash();
    await project.ralph('loop', '-n', '1').exits(0);
    assert.deepEqual(project.stage.notes(), ['Half way']);
  });

  it('ends after two iterations with no change, though red work is carried', async () => {
    const project = looping({ 'L-1': ['botch', 'true'] });
    await project.ralph('loop').exits(1);
    assert.deepEqual(await project.board(), { 'L-1': 'needs-you no-change 3' });
  });

  it('ends after five errors in a row, and goes on when asked again', async () => {
    const project = looping({ 'L-1': [...Array(5).fill('botch; echo $RALPH_ATTEMPT >src/try'), `work; ${DONE}`] });
    await project.ralph('loop').exits(1);
    assert.deepEqual(await project.board(), { 'L-1': 'needs-you attempts 5' });
    await project.ralph('loop').exits(0);
  });

  it('stops at a limit, and returns to a checkpoint by a new commit', async () => {
    const project = looping({ 'L-2': 'mkdir test; echo "it(\'a\', () => assert(a))" >test/a.test.js' });
    await project.ralph('loop', '-n', '2').exits(3);
    await project.ralph('return-to', 'L-1').exits(0);
    assert.deepEqual(project.log(), ['L-1: Checkpoint', 'L-2: Checkpoint', 'R-1: Return to L-1']);
    assert.deepEqual([project.files(), project.stage.turns().length], [['src/L-1.txt', 'src/base.txt'], 2]);
    assert.match(project.read(`${sprintFolder(BRANCH)}/scratchpad.md`), /to their state at L-1/);
    await project.refuses(['quick-plan', '--add', 'More'], 'prompt-loop');
  });

  it('sets an unfinished sprint aside only when told to, and needs a prompt first', async () => {
    const project = looping({ 'L-1': `work; ${DONE}` }, { stories: ['A'] });
    await project.refuses(['loop', 'TODO.md', '--archive'], 'empty', 'TODO.md');
    await project.refuses('loop', 'needs-terminal', '1', '--archive');
    await project.ralph('loop', '--archive').exits(0);
    await project.ralph('switch-sprint', BRANCH).exits(0);
    assert.deepEqual(await project.board(), { A: 'ready 0' });
  });

  it('refuses a promise that no line could be, before it writes anything', async () => {
    const project = looping({});
    const before = project.read('.ralph/stories.json');
    for (const promise of ['**', 'All\ndone'])
      await project.refuses(['loop', '--promise', promise], 'invalid-input', 'promise');
    assert.equal(project.read('.ralph/stories.json'), before);
  });

  it("keeps a scratchpad that it finds in the user's checkout", async () => {
    const project = createProject({
      stories: [],
      config: { isolation: 'checkout' },
      agent: { 'L-1': 'work; echo Walls >.ralph/scratchpad.md', 'L-2': `note "$(cat .ralph/scratchpad.md)"; ${DONE}` },
    });
    project.write({ '.ralph/scratchpad.md': 'My own notes' });
    await project.ralph('loop', '-p', 'Build a shed').exits(0);
    const folder = sprintFolder(BRANCH);
    const found = readdirSync(project.path(folder)).filter((name) => name.startsWith('scratchpad-'));
    assert.deepEqual(
      [found.map((name) => project.read(`${folder}/${name}`)), project.stage.notes()],
      [['My own notes'], ['Walls']],
    );
  });

  it('has the answer to a question passed on to later checkpoints', async () => {
    const project = looping({ 'L-1': [`report '{"question": "Which wood?"}'`, `work; ${DONE}`] });
    await project.ralph('loop').exits(1);
    await project.ralph('answer', 'L-1', 'Oak').exits(0);
    await project.ralph('loop').exits(0);
    assert.match(project.stage.prompts('L-1')[1], /still matter into the scratchpad[^]*Oak/);
  });

  it('runs in a terminal too', async () => {
    const project = projectWithScreen({ stories: [], agent: { 'L-1': 'work; echo Noted >.ralph/scratchpad.md' } });
    await project.ralph('loop', '-p', 'Build a shed', '-n', '1').exits(3);
    const run = project.ralph('run', '--in-editor');
    const user = await openTerminal(project, 'L-2');
    await user.run(`cp .ralph/scratchpad.md src/seen; report '{"promise": "LOOP_COMPLETE"}'`);
    await run.exits(0);
    assert.equal(project.landed('src/seen'), 'Noted');
  });
});
