import assert from 'node:assert/strict';
import { BRANCH, createProject } from '../../support/engine/project';

describe('the start of the sprint branch', () => {
  it('follows HEAD until an agent has run, so that a red check can be fixed where the user is', async () => {
    const project = createProject({ stories: ['A', 'B'], files: { 'src/old.txt': 'BROKEN' } });
    await project.refuses('run', 'red-check');
    project.commit({ 'src/old.txt': 'fixed' }, 'Fix');
    await project.ralph('run', '1').exits(3);
    project.commit({ 'src/later.txt': '' }, 'Later');
    await project.ralph('run').exits(0);
    assert.deepEqual(project.log(), ['Fix', 'A: Story A', 'B: Story B']);
  });

  it('invariant 3: is left where it is when the user made it', async () => {
    const project = createProject({ files: { 'src/old.txt': 'BROKEN' } });
    project.git('branch', BRANCH);
    await project.refuses('run', 'red-check');
    project.commit({ 'src/old.txt': 'fixed' });
    assert.match((await project.ralph('run').exits(2)).stderr, /commit a fix to that branch/);
    assert.deepEqual(project.log(), []);
  });
});
