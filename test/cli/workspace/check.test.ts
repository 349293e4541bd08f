import assert from 'node:assert/strict';
import { createProject } from '../../support/engine/project';

describe('ralph-sprint check', () => {
  it('checks the files of the checkout as they are, and names places from the root of the repository', async () => {
    const project = createProject({ subfolder: 'app' });
    assert.match((await project.ralph('check').exits(0)).stdout, /✓ The check passed/);

    project.write({ 'src/new.txt': 'BROKEN\n' });
    const { stdout } = await project.ralph('check').exits(1);
    assert.match(stdout, /✗ The check failed\.\napp\/src\/new\.txt:1:1: error: it is broken\n$/);
    assert.deepEqual(JSON.parse((await project.ralph('check', '--json').exits(1)).stdout), {
      passed: false,
      diagnostics: [{ file: 'app/src/new.txt', line: 1, column: 1, severity: 'error', message: 'it is broken' }],
    });
  });

  it('points at the log when the output names no place', async () => {
    const project = createProject({ config: { checkScript: 'echo out of cheese; exit 9' } });
    const { diagnostics } = JSON.parse((await project.ralph('check', '--json').exits(1)).stdout);
    assert.equal(diagnostics.length, 1);
    assert.match(project.read(diagnostics[0].file), /out of cheese/);
  });

  it('exits 2 when there is no check', async () => {
    const project = createProject({ config: { checkScript: null } });
    await project.refuses('check', 'missing-value', /config\.json:\d+:\d+/, '"checkScript"');
  });
});
