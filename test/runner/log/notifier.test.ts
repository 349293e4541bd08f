import assert from 'node:assert/strict';
import { createProject } from '../../support/engine/project';

describe('notifyScript', () => {
  it("hears of a story that needs the user and of the run's end, and of nothing else", async () => {
    const project = createProject({
      stories: ['A', { id: 'B', title: '$(touch owned)' }],
      agent: { A: ['botch', 'work'], B: `report '{"question": "Which port?"}'` },
      config: { notifyScript: 'note "$(cat)"' },
    });
    await project.ralph('run').exits(1);
    const sprint = { project: 'Test', branch: 'ralph/test', done: 1, total: 2 };
    assert.deepEqual(
      project.stage.notes().map((line) => JSON.parse(line)),
      [
        {
          event: 'needs-you',
          message: 'B needs you. The agent has a question.',
          ...sprint,
          story: { id: 'B', title: '$(touch owned)', reason: 'question', detail: 'Which port?' },
        },
        {
          event: 'run-ended',
          message: '1 of 2 stories done. 1 needs you.',
          ...sprint,
          ending: 'needs-you',
          exitCode: 1,
        },
      ],
    );
  });

  it('hears of a stories.json that cannot be read', async () => {
    const project = createProject({ config: { notifyScript: 'note "$(cat)"' } });
    project.write({ '.ralph/stories.json': '{ "stories": [' });
    await project.refuses('run', 'invalid-syntax');
    const { message, ...rest } = JSON.parse(project.stage.notes()[0]);
    assert.match(message, /stories\.json/);
    assert.deepEqual(rest, { event: 'run-ended', ending: 'refused', exitCode: 2 });
  });

  it('hears of a refusal, and changes nothing by failing', async () => {
    const project = createProject({ config: { checkScript: 'false', notifyScript: 'note "$(cat)"; exit 9' } });
    assert.match((await project.ralph('run').exits(2)).stdout, /"notifyScript" failed/);
    assert.match(JSON.parse(project.stage.notes()[0]).message, /The check failed\. This was on ralph\/test/);
  });
});
