import assert from 'node:assert/strict';
import { CHECK, createProject } from '../../support/engine/project';

describe('the loop', () => {
  it('invariant 7: an unreadable stories.json holds new picks until it is fixed', async () => {
    const project = createProject({ stories: ['A', 'B'], agent: { A: 'work; hold A' } });
    const run = project.ralph('run');
    await project.stage.held('A');
    project.write({ '.ralph/stories.json': '{\n"stories": [' });
    project.stage.release('A');
    await run.prints(/Waiting for you: .*\(\.ralph\/stories\.json:2/);
    assert.deepEqual(project.stage.turns(), ['A#1']);

    project.writeStories(['A', 'B', 'C']);
    await run.exits(0);
    assert.deepEqual(project.log(), ['A: Story A', 'B: Story B', 'C: Story C']);
  });

  it('invariant 7: a run that is stopped while stories.json is empty has not finished', async () => {
    const project = createProject({ unsandboxed: true, agent: { A: 'work; : >"$HOME/../repo/.ralph/stories.json"' } });
    const run = project.ralph('run');
    await run.prints(/Waiting for you/);
    await project.ralph('stop').exits(0);
    await run.exits(130);

    project.writeStories(['A']);
    assert.deepEqual(await project.board(), { A: 'done verified 1' });
  });

  it('ends when the sprint is given another branch', async () => {
    const project = createProject({ stories: ['A', 'B'], agent: { A: 'work; hold A' } });
    const run = project.ralph('run');
    await project.stage.held('A');
    project.write({ '.ralph/stories.json': project.read('.ralph/stories.json').replace('ralph/test', 'ralph/next') });
    project.stage.release('A');

    assert.match((await run.exits(2)).stderr, /changed from ralph\/test to ralph\/next/);
    assert.deepEqual(await project.board(), { A: 'ready 0', B: 'ready 0' });
  });

  it('invariant 9: a run ends at its limit of iterations, and the next goes on', async () => {
    const project = createProject({ stories: ['A', 'B'], config: { limits: { iterations: 1 } } });
    assert.match((await project.ralph('run').exits(3)).stdout, /limit of 1 iteration. 1 of 2 stories done/);
    await project.ralph('run').exits(0);
    assert.deepEqual(project.stage.turns(), ['A#1', 'B#1']);
  });

  it('invariant 9: a run ends at its limit of time, and charges no attempt', async () => {
    const project = createProject({ agent: { A: 'hold A' }, config: { limits: { runSeconds: 1 } } });
    assert.match((await project.ralph('run').exits(3)).stdout, /limit of 1s/);
    assert.deepEqual(await project.processes(), []);
    assert.deepEqual(await project.board(), { A: 'ready 0' });
  });

  it('invariant 9: an agent is ended at its limit of time, with all that it started', async () => {
    const project = createProject({
      agent: { A: 'nohup hold server >/dev/null 2>&1 & hold A' },
      config: { limits: { agentSeconds: 0.5, attempts: 1 } },
    });
    assert.match((await project.ralph('run').exits(1)).stdout, /limits\.agentSeconds/);
    assert.deepEqual(await project.processes(), []);
  });

  it('invariant 9: a check that hangs has failed, though it exits 0 when it is ended', async () => {
    const project = createProject({
      config: { checkScript: `trap 'exit 0' TERM; hold check; ${CHECK}`, limits: { checkSeconds: 0.5 } },
    });
    await project.refuses('run', 'red-check', 'limits.checkSeconds');
    assert.deepEqual(await project.processes(), []);
  });
});
