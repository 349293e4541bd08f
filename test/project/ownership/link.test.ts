import assert from 'node:assert/strict';
import { joinRunner } from '../../../src/project/ownership/link';
import type { LiveStatus } from '../../../src/protocol/socket';
import { until } from '../../support/editor/condition';
import { createProject } from '../../support/engine/project';

describe('a live runner', () => {
  it("says what a story's check has printed last", async () => {
    const checkScript = '[ ! -e src/A.txt ] || { printf "1 passed\\nWatching for changes\\n\\n"; hold check; }';
    const project = createProject({ config: { checkScript } });
    project.ralph('run');
    await project.stage.held('check');
    const link = await joinRunner(project.workspace);
    await until(
      'it tells of the check',
      async () => (await link?.ask('live'))?.activities[0]?.[1] === 'Watching for changes',
    );
    await link?.ask('stop');
    await link?.closed;
  });

  it('says what the agent is doing, and pauses once the story in hand has landed', async () => {
    const project = createProject({
      stories: ['A', 'B'],
      agent: { A: ['hold start; echo Reading the code; botch; hold A', 'work'] },
    });
    const run = project.ralph('run');
    await project.stage.held('start');
    const link = await joinRunner(project.workspace);
    assert.ok(link);
    let told: LiveStatus | undefined;
    link.onChange((live) => (told = live));
    await link.ask('pause');
    project.stage.release('start');
    await until('the runner tells of the agent', () => told?.activities.length);
    assert.deepEqual(told, { activities: [['A', 'Reading the code']], winding: 'pausing' });

    await project.stage.held('A');
    project.stage.release('A');
    await link.closed;
    assert.match((await run.exits(130)).stdout, /Paused. 1 of 2 stories done/);
    assert.deepEqual(project.stage.turns(), ['A#1', 'A#2']);
    assert.equal(await link.ask('live'), undefined);
    assert.equal(await joinRunner(project.workspace), undefined);
  });

  it('refuses a second run; and invariant 6: a stop keeps the work and costs no attempt', async () => {
    const project = createProject({
      agent: { A: [`touch src/half.txt; report '{"question": "Unfinished?"}'; hold A`, 'work'] },
    });
    const run = project.ralph('run');
    await project.stage.held('A');
    assert.match(
      (await project.ralph('run').exits(4)).stderr,
      /Another run is using this workspace.*ralph-sprint stop/,
    );
    const { running, stories } = await project.status();
    assert.deepEqual([running, stories[0].state, stories[0].phase], [true, 'running', 'agent']);

    await project.ralph('stop').exits(0);
    assert.equal(await joinRunner(project.workspace), undefined);
    await run.exits(130);
    assert.deepEqual(await project.processes(), []);

    await project.ralph('run').exits(0);
    assert.deepEqual(project.stage.turns(), ['A#1', 'A#1']);
    assert.ok(project.files().includes('src/half.txt'));
  });

  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    it(`stops on ${signal} during a check, which is then no verdict`, async () => {
      const project = createProject({ config: { checkScript: '[ ! -e src/A.txt ] || hold check' } });
      const run = project.ralph('run');
      await project.stage.held('check');

      assert.match((await run.signal(signal).exits(130)).stdout, /A was interrupted\. Its work is kept/);
      assert.deepEqual(await project.processes(), []);
      assert.deepEqual(project.log(), []);
    });
  }
});
