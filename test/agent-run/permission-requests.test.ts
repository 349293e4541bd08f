import assert from 'node:assert/strict';
import { asksToRun } from '../agents/acp/fixture';
import { until } from '../support/editor/condition';
import { answersIn, projectWithAcp } from '../support/engine/acp';
import { cardOf } from '../support/engine/terminal';
import { describePosix } from '../support/platform';

const WORK = { shell: 'work' };

describePosix("an agent's request for a permission", () => {
  it('waits on the board for once, no or always, and "always" holds for later requests and stories', async () => {
    const steps = [asksToRun('make docs'), asksToRun('npm install left-pad'), asksToRun('npm install ms'), WORK];
    const config = { notifyScript: 'cat >>"$STAGE/told"' };
    const project = projectWithAcp({ steps }, { stories: ['A', 'B'], config });
    const run = project.ralph('run');
    const reply = async (id: string, text: string, answer: string) => {
      await cardOf(project, id, ({ attempt }) => attempt?.ask?.text === text);
      assert.match((await project.ralph('status').exits(0)).stdout, new RegExp(`${text}\n.*permit ${id} once`));
      await project.ralph('permit', id, answer).exits(0);
    };
    await reply('A', 'make docs', 'once');
    await reply('A', 'npm install left-pad', 'always');
    await reply('B', 'make docs', 'no');
    await run.exits(0);

    const [yes, no] = ['allow_once', 'reject_once'];
    assert.deepEqual(answersIn(project), [yes, yes, yes, no, yes, yes]);
    assert.deepEqual(JSON.parse(project.read('.ralph/config.json')).permissions, { allow: ['npm install'] });
    assert.match(project.read('../stage/told'), /"reason":"permission","detail":"make docs"/);
  });

  it('is denied when nobody answers in time', async () => {
    const project = projectWithAcp(
      { steps: [asksToRun('make docs')] },
      { config: { limits: { attempts: 1, askSeconds: 0.2 } } },
    );
    assert.match((await project.ralph('run').exits(1)).stdout, /Denied: nobody answered/);
    assert.deepEqual([answersIn(project), await project.board()], [['reject_once'], { A: 'needs-you denied 1' }]);
    await project.refuses(['permit', 'A', 'once'], 'nothing-to-do', 'A');
  });

  it('holds up no stop', async () => {
    const project = projectWithAcp({ steps: [asksToRun('make docs')] });
    const run = project.ralph('run');
    await until('it asks', () => run.stdout.includes('asks for permission'));
    await project.ralph('stop').exits(0);
    await run.exits(130);
    assert.deepEqual([await project.processes(), await project.board()], [[], { A: 'ready 0' }]);
  });
});
