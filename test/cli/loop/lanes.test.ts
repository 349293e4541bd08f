import assert from 'node:assert/strict';
import { createProject } from '../../support/engine/project';

const CONFIG = '.ralph/config.json';

describe('ralph-sprint lanes', () => {
  it('prints the number, and changes nothing else in the file', async () => {
    const project = createProject();
    project.write({ [CONFIG]: '{\n\t"checkScript": "true" // quick\n}\n' });
    assert.equal((await project.ralph('lanes').exits(0)).stdout, '1\n');
    assert.equal((await project.ralph('lanes', '4').exits(0)).stdout, 'Up to 4 agents work at once.\n');
    assert.equal(project.read(CONFIG), '{\n\t"checkScript": "true", // quick\n\t"lanes": 4\n}\n');
    assert.equal((await project.ralph('lanes').exits(0)).stdout, '4\n');
  });

  it('refuses a bad number', async () => {
    const project = createProject();
    const before = project.read(CONFIG);
    for (const count of ['0', '-1', '33', '2.5', 'many', ''])
      await project.refuses(['lanes', count], 'invalid-input', '1', '32');
    assert.equal(project.read(CONFIG), before);
  });

  it("has one lane in the user's own folder", async () => {
    const project = createProject({ config: { isolation: 'checkout', lanes: 3 } });
    await project.refuses(['lanes', '2'], 'unsupported', /config\.json:\d+/, '"isolation"');
    assert.equal((await project.ralph('lanes').exits(0)).stdout, '1\n');
  });

  it('is followed by a running loop', async () => {
    const project = createProject({ stories: ['A', 'B'], agent: { A: 'hold A; work', B: 'hold B; work' } });
    const run = project.ralph('run');
    await project.stage.held('A');
    await project.ralph('lanes', '2').exits(0);
    await project.stage.held('B');
    for (const id of ['A', 'B']) project.stage.release(id);
    assert.match((await run.exits(0)).stdout, /Continuing with 2 lanes/);
  });
});
