import assert from 'node:assert/strict';
import type { ActionContext } from '../../../src/features/action';
import { runAction } from '../../../src/features/actions';
import { MAX_GUIDANCE_LENGTH, retry } from '../../../src/features/stories/actions';
import { createProject } from '../../support/engine/project';
import { assertRefused } from '../../support/problems';

const ASK = `touch src/half.txt; report '{"question": "Which port?"}'`;

const act = (name: 'approve' | 'skip') => (workspace: string, story: string) =>
  runAction(name, { story }, { workspace, prompt: { canAsk: false } } as ActionContext);
const [approve, skip] = [act('approve'), act('skip')];

describe("the user's decisions", () => {
  it('answers a question while the run goes on with other stories', async () => {
    const project = createProject({
      stories: ['A', { id: 'B', dependsOn: ['A'] }, 'C'],
      agent: { A: [ASK, 'work'], C: 'work; hold C' },
    });
    const run = project.ralph('run');
    await project.stage.held('C');
    const [asking, waiting] = (await project.status()).stories;
    assert.deepEqual([asking.reason, asking.detail, waiting.state], ['question', 'Which port?', 'blocked']);

    const { stdout } = await project.ralph('answer', 'A', '--port', '8080 is free').exits(0);
    assert.match(stdout, /The running loop will pick it up/);
    project.stage.release('C');
    await run.exits(0);
    assert.match(project.stage.prompts('A')[1], /Which port\?[^]*--port 8080 is free/);
    assert.deepEqual(project.stage.turns(), ['A#1', 'C#1', 'A#1', 'B#1']);
    assert.ok(project.files().includes('src/half.txt'));
  });

  it('joins a run of chosen stories, which still leaves the others alone', async () => {
    const project = createProject({ stories: ['A', 'B', 'C', 'D'], agent: { A: [ASK, 'work'], B: 'work; hold B' } });
    await project.ralph('run', '--story', 'A').exits(1);
    const run = project.ralph('run', '--story', 'B', '--story', 'C');
    await project.stage.held('B');
    await project.ralph('answer', 'A', '8080').exits(0);
    project.stage.release('B');
    await run.exits(0);
    assert.deepEqual(project.stage.turns().sort(), ['A#1', 'A#1', 'B#1', 'C#1']);
    assert.equal((await project.board()).D, 'ready 0');
  });

  it('runs chosen stories of which one waits for the other', async () => {
    const project = createProject({ stories: ['A', { id: 'B', dependsOn: ['A'] }, 'C'] });
    await project.ralph('run', '--story', 'B', '--story', 'A').exits(0);
    assert.deepEqual(project.stage.turns(), ['A#1', 'B#1']);
  });

  it('skips a story during its attempt, and retry brings it back with its work', async () => {
    const project = createProject({
      stories: ['A', { id: 'B', dependsOn: ['A'] }],
      agent: { A: ['touch src/half.txt; hold A', 'work'] },
    });
    const run = project.ralph('run');
    await project.stage.held('A');
    await project.ralph('skip', 'A').exits(0);
    await run.exits(0);
    assert.deepEqual(await project.board(), { A: 'skipped 0', B: 'done verified 1' });
    assert.deepEqual(project.files(), ['src/B.txt', 'src/base.txt']);
    assert.match(project.stage.prompts('B')[0], /It was skipped/);

    await retry(project.workspace, 'A');
    await project.ralph('run').exits(0);
    assert.ok(project.files().includes('src/half.txt'));
  });

  it('heeds a skip that is typed into stories.json during the attempt', async () => {
    const project = createProject({ agent: { A: 'work; hold A' } });
    const run = project.ralph('run');
    await project.stage.held('A');
    project.writeStories([{ id: 'A', skip: true }]);

    await run.prints(/A was interrupted/);
    await run.exits(0);
    assert.deepEqual(project.log(), []);
  });

  it('refuses what makes no sense, and changes nothing', async () => {
    const project = createProject({ stories: ['A', { id: 'Done', passes: true }] });
    const { workspace } = project;
    const before = project.read('.ralph/stories.json');

    await assertRefused(approve(workspace, 'A'), 'nothing-to-do', 'A');
    await assertRefused(retry(workspace, 'Done'), 'wrong-state', 'Done');
    await assertRefused(skip(workspace, 'Done'), 'wrong-state', 'Done');
    await assertRefused(retry(workspace, 'A', ' '), 'empty');
    await assertRefused(retry(workspace, 'A', 'x'.repeat(MAX_GUIDANCE_LENGTH + 1)), 'too-large');
    assert.equal(project.read('.ralph/stories.json'), before);
  });
});
