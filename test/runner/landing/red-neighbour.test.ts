import assert from 'node:assert/strict';
import { CHECK } from '../../support/engine/project';
import { cardOf } from '../../support/engine/terminal';
import { APP, LIB, twoRepos } from '../../support/engine/two-repos';

describe("a check that another repository's story has turned red", () => {
  const app = { checkScript: `{ [ ! -e ../lib/src/LIB.txt ] || [ -e src/APP.txt ]; } && ${CHECK}` };

  it('invariant 6: is left to the story that follows it, and costs the others nothing', async () => {
    const { project } = twoRepos({ stories: [LIB, 'OTHER', APP], app, config: { limits: { attempts: 2 } } });
    assert.match(
      (await project.ralph('run').exits(0)).stdout,
      /\(app\) fails with the changes that landed.*wait for APP/,
    );
    assert.deepEqual(project.log(), ['APP: Story APP', 'OTHER: Story OTHER']);
    assert.equal((await project.board()).OTHER, 'done verified 1');
  });

  it('does not refuse a later run, and counts against the follower', async () => {
    const agent = { APP: 'echo no >src/wrong.txt' };
    const { project } = twoRepos({ stories: [LIB, 'OTHER', APP], app, agent, config: { limits: { attempts: 1 } } });
    await project.ralph('run', '1').exits(3);
    await project.ralph('run').exits(1);
    assert.deepEqual(await project.board(), { LIB: 'done verified 1', OTHER: 'ready 0', APP: 'needs-you attempts 1' });
    assert.deepEqual(project.stage.turns(), ['LIB#1', 'APP#1']);
  });

  it('invariant 6: costs nothing to a story that it fails only once, before the follower lands', async () => {
    const { project } = twoRepos({
      stories: [LIB, 'OTHER', APP],
      app,
      config: { lanes: 2 },
      agent: { OTHER: 'hold OTHER; work', APP: 'hold APP; work' },
    });
    const run = project.ralph('run');
    await Promise.all([project.stage.held('OTHER'), project.stage.held('APP')]);
    project.stage.release('OTHER');
    await run.prints(/wait for APP/);
    project.stage.release('APP');
    await run.exits(0);
    assert.deepEqual(project.stage.turns().sort(), ['APP#1', 'LIB#1', 'OTHER#1']);
    assert.equal((await project.board()).OTHER, 'done verified 1');
  });

  it('is left to the follower, though a story that was checked earlier has landed since', async () => {
    const { project } = twoRepos({
      stories: [LIB, 'OTHER', APP],
      config: { lanes: 2 },
      app: { checkScript: `[ ! -e src/OTHER.txt ] || hold check; ${app.checkScript}` },
      agent: { LIB: 'hold LIB; work', APP: 'hold APP; work' },
    });
    const run = project.ralph('run');
    await Promise.all([project.stage.held('LIB'), project.stage.held('check')]);
    project.stage.release('LIB');
    await project.stage.held('APP');
    project.stage.release('check');
    await cardOf(project, 'OTHER', ({ state }) => state === 'done');
    await run.signal('SIGTERM').exits(130);
    await project.ralph('run').exits(0);
    assert.deepEqual(project.log(), ['OTHER: Story OTHER', 'APP: Story APP']);
  });

  it('holds the others, and does not end the run, when it is set-up that fails', async () => {
    const { project } = twoRepos({
      stories: [LIB, 'OTHER', APP],
      app: { setupScript: app.checkScript },
      lib: { afterLandScript: 'true' },
    });
    await project.ralph('run').exits(0);
    assert.deepEqual(project.stage.turns(), ['LIB#1', 'APP#1', 'OTHER#1']);
  });

  it('holds nothing once that repository has fixed it', async () => {
    const { project } = twoRepos({
      stories: [LIB, 'OTHER', APP, { id: 'UNDO', repo: 'lib' }],
      app,
      agent: { APP: `report '{"question":"Is that meant?"}'`, UNDO: 'rm src/LIB.txt' },
    });
    await project.ralph('run').exits(1);
    assert.equal((await project.board()).OTHER, 'done verified 1');
  });
});
