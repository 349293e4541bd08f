import assert from 'node:assert/strict';
import { opencode } from '../../src/agents/opencode';
import { OPENCODE } from '../support/model/opencode';
import { run, say, write } from '../support/model/script';
import { itIsAnAgent, realAgentFixture } from './agent-suite';
import { itGoesOnAfterItsTerminalHasClosed } from './screen-suite';
import { itKeepsToItsTerms } from './terms-suite';

describe('OpenCode', function () {
  const sprint = realAgentFixture(this, OPENCODE);
  itIsAnAgent(sprint);
  itGoesOnAfterItsTerminalHasClosed(sprint);
  itKeepsToItsTerms(sprint);

  for (const web of [true, false]) {
    it(`is ${web ? '' : 'not '}offered the web with "web": ${web}`, async () => {
      const { project, model } = await sprint(({ turn }) => [write('src/A.txt', 'A\n'), say('Done.')][turn], {
        config: { permissions: { web } },
      });
      await project.ralph('run').exits(0);
      const offered = model.requests[0].tools.filter((name) => name.startsWith('web'));
      assert.deepEqual(offered, web ? ['webfetch', 'websearch'] : []);
    });
  }

  it('shows a command while it runs', async () => {
    const { project } = await sprint(({ turn }) => (turn === 0 ? run('hold command && work') : say('Done.')), {
      config: { permissions: { allow: ['hold', 'work'] } },
    });
    const running = project.ralph('run');
    await project.stage.held('command', 300_000);
    await running.prints(/Running hold command/);
    project.stage.release('command');
    await running.exits(0);
  });

  it('goes on after it is refused a file outside the lane', async () => {
    const { project, model } = await sprint(
      ({ turn }) => [write('../outside.txt', 'x\n'), write('src/A.txt', 'A\n'), say('Done.')][turn],
    );
    await project.ralph('run').exits(0);
    assert.equal(model.requests[1].toolResults[0].failed, true);
  });

  it('is ended by the cost limit within a story', async () => {
    const { project } = await sprint(({ turn }) => write(`src/${turn}.txt`, 'x\n'), {
      config: { limits: { costUsd: 0.01 } },
    });
    assert.match((await project.ralph('run').exits(3)).stdout, /limit of \$0\.01/);
  });

  it('tells its version and its login without asking the model', async () => {
    const { project, model } = await sprint(() => say('Done.'));
    const agent = opencode.create({ kind: 'opencode' }, 'opencode');
    assert.deepEqual(await agent.health(project.env, project.root), { version: '1.19.5', isSignedIn: true });
    const { isSignedIn } = await agent.health({ ...project.env, ANTHROPIC_API_KEY: undefined }, project.root);
    assert.deepEqual([isSignedIn, model.requests], [undefined, []]);
  });
});
