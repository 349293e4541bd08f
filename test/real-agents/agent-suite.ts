// What every real agent program must do, against the scripted model.
import assert from 'node:assert/strict';
import path from 'node:path';
import type { AgentSetting } from '../../src/sprint/settings/agent-config';
import { createProject, type Plan, type Project } from '../support/engine/project';
import { run, say, write, type Script } from '../support/model/script';
import { startModelServer, type ModelServer } from '../support/model/server';
import { installPackage } from '../support/packages';

export interface RealAgent {
  setting: AgentSetting;
  /** An npm package at a pinned version. */
  spec: string;
  /** Points the program at the model and at nothing else, by the project's environment and the files in its HOME. */
  connect(project: Project, url: string): void;
}

/** Call it in a `describe`. Its function gives a project whose agent talks to a model that follows the script. */
export function realAgentFixture(suite: Mocha.Suite, { setting, spec, connect }: RealAgent) {
  const models: ModelServer[] = [];
  suite.timeout(600_000);
  afterEach(async () => {
    for (const model of models.splice(0)) await model.close();
  });
  return async (script: Script, plan: Plan = {}) => {
    const model = await startModelServer(script);
    models.push(model);
    const project = createProject({ ...plan, config: { agent: setting, ...plan.config } });
    project.env.PATH = [await installPackage(spec), project.env.PATH].join(path.delimiter);
    connect(project, model.url);
    return { project, model };
  };
}

export function itIsAnAgent(sprint: ReturnType<typeof realAgentFixture>): void {
  it('fails a check, repairs it and lands the story', async () => {
    const { project } = await sprint(
      ({ prompt, turn }) => {
        const repairs = prompt.includes('The last attempt did not land');
        const first = repairs ? run('work') : write('src/A.txt', 'BROKEN\n');
        return [first, write('.ralph/report.json', '{"summary": "It is made."}\n'), say('Done.')][turn];
      },
      { config: { permissions: { allow: ['work'] } } },
    );
    assert.match((await project.ralph('run').exits(0)).stdout, /A\.txt[^]*The check failed[^]*Running .*work/);
    assert.deepEqual([project.files(), project.landed('src/A.txt')], [['src/A.txt', 'src/base.txt'], 'A works']);
    assert.match(project.read('.ralph/progress.md'), /It is made/);
    assert.deepEqual(await project.board(), { A: 'done verified 2' });
    assert.ok((await project.status()).stories[0].conversation);
  });

  it('waits at a usage limit, and resumes its conversation', async () => {
    let isLimited = true;
    const resetsAt = new Date(Date.now() + 7_200_000);
    const { project, model } = await sprint(
      ({ turn }) =>
        turn === 0 ? write('src/A.txt', 'half\n') : isLimited ? { kind: 'usage-limit', resetsAt } : say('Done.'),
      { config: { limits: { attempts: 1 } } },
    );
    const running = project.ralph('run');
    await running.prints(/at its usage limit/, 300_000);
    isLimited = false;
    // With no stated reset, the wait may be over by now.
    await project.ralph('retry-now').ended;
    await running.exits(0);
    assert.equal(model.requests.filter(({ turn }) => turn === 0).length, 1);
    assert.equal(project.landed('src/A.txt'), 'half');
  });

  it('ends the run at a lost login', async () => {
    const { project } = await sprint(() => ({ kind: 'unauthorized' }));
    await project.refuses('run', 'signed-out');
    assert.deepEqual(await project.board(), { A: 'ready 0' });
  });

  it('is stopped in the middle of a command, with no process left', async () => {
    const { project } = await sprint(({ turn }) => (turn === 0 ? run('hold command') : say('Done.')), {
      config: { permissions: { mode: 'all' } },
    });
    const running = project.ralph('run');
    await project.stage.held('command', 300_000);
    await project.ralph('stop').exits(0);
    await running.exits(130);
    assert.deepEqual([await project.processes(), await project.board()], [[], { A: 'ready 0' }]);
  });
}
