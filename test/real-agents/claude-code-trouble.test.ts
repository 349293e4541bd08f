import assert from 'node:assert/strict';
import path from 'node:path';
import { createProject, type Plan } from '../support/engine/project';
import { claudeCodeEnvironment, installClaudeCode } from '../support/model/claude-code';
import { run, say, TOKENS_PER_ANSWER, write, type Reply, type Script } from '../support/model/script';
import { startModelServer, type ModelServer } from '../support/model/server';

const TOKENS = Object.values(TOKENS_PER_ANSWER).reduce((a, b) => a + b);

describe('Claude Code in trouble', () => {
  let model: ModelServer;
  afterEach(() => model.close());

  async function sprint(script: Script, config: Plan['config'] = {}, login?: 'subscription') {
    model = await startModelServer(script);
    const project = createProject({ config: { agent: 'claude', ...config } });
    const PATH = [await installClaudeCode(), project.env.PATH].join(path.delimiter);
    Object.assign(project.env, { PATH }, claudeCodeEnvironment(model.url, login));
    return project;
  }

  it('hits a usage limit in mid-story, waits for the reset, resumes and lands', async () => {
    let resetsAt: Date | undefined;
    const moves = [write('src/first.txt', 'one\n'), write('src/second.txt', 'two\n'), say('Done.')];
    const project = await sprint(
      ({ toolResults }) => {
        if (toolResults.length === 1) resetsAt ??= new Date(Date.now() + 10_000);
        return resetsAt && Date.now() < resetsAt.getTime()
          ? { kind: 'usage-limit', resetsAt }
          : moves[toolResults.length];
      },
      { limits: { attempts: 1 } },
      'subscription',
    );
    assert.match((await project.ralph('run').exits(0)).stdout, /at its usage limit/);

    // It asked nothing during the wait, and afterwards it remembered its first edit.
    assert.deepEqual(
      model.requests.map(({ toolResults }) => toolResults.length),
      [0, 1, 1, 2],
    );
    assert.deepEqual(project.files(), ['src/base.txt', 'src/first.txt', 'src/second.txt']);
    const status = JSON.parse((await project.ralph('status', '--json').exits(0)).stdout);
    assert.deepEqual([status.iterations, status.tokens, status.costIsEstimate], [1, 3 * TOKENS, true]);
    assert.deepEqual(await project.board(), { A: 'done verified 1' });
  });

  it('is ended by the cost limit within a story, across an outage, and goes on in the next run', async () => {
    let [isDown, isEndless] = [true, true];
    const project = await sprint(
      ({ toolResults: { length } }): Reply => {
        if (length === 4 && isDown) {
          isDown = false;
          return { kind: 'server-error' };
        }
        return isEndless ? write(`src/${length}.txt`, 'x\n') : say('Done.');
      },
      { limits: { costUsd: 0.05, attempts: 1 } },
    );
    assert.match((await project.ralph('run').exits(3)).stdout, /cannot reach its model[^]*limit of \$0\.05/);
    const { costUsd, costIsEstimate } = await project.status();
    assert.ok(!costIsEstimate && costUsd >= 0.05 && costUsd < 0.06, `It spent ${costUsd}.`);

    isEndless = false;
    await project.ralph('run').exits(0);
    assert.deepEqual(await project.board(), { A: 'done verified 1' });
  });

  it('is denied a command, and runs it after allow', async () => {
    const project = await sprint(({ turn }) => (turn === 0 ? run('work --now') : say('Done.')));
    await project.ralph('run').exits(1);
    assert.deepEqual(await project.board(), { A: 'needs-you denied 3' });
    await project.ralph('allow', 'A').exits(0);
    await project.ralph('run').exits(0);
  });

  it('ends the run at a refused key, and warns a subscriber of that key', async () => {
    const project = await sprint(() => ({ kind: 'unauthorized' }), {}, 'subscription');
    project.env.ANTHROPIC_API_KEY = 'made-up-for-tests';
    const { stdout } = await project.refuses('run', 'signed-out');
    assert.match(stdout, /would pay for API usage/);
    assert.deepEqual(await project.board(), { A: 'ready 0' });
  });
});
