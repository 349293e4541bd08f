import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { restoreIfCleaned } from '../../../src/project/board/restore-files';
import { shell } from '../../support/engine/lane';
import { createProject, type Project } from '../../support/engine/project';

async function halfDone(): Promise<Project> {
  const project = createProject({ stories: ['A', 'B'] });
  await project.ralph('run', '1').exits(3);
  return project;
}

describe("the sprint's untracked files", () => {
  it('come back after git clean, for any command', async () => {
    const project = await halfDone();
    project.git('clean', '-fd');
    assert.deepEqual(await project.board(), { A: 'done verified 1', B: 'ready 0' });
  });

  it('come back after git clean, for the editor', async () => {
    const project = await halfDone();
    const stories = project.read('.ralph/stories.json');
    project.git('clean', '-fd');
    await restoreIfCleaned(project.workspace);
    assert.equal(project.read('.ralph/stories.json'), stories);
  });

  it('stay deleted if the editor sees the whole folder being deleted from a slow disk', async () => {
    const project = await halfDone();
    const logs = Array.from({ length: 30 }, (_, index) => `.ralph/run/sprints/old/${index}.log`);
    project.write(Object.fromEntries(logs.map((file) => [file, 'text'])));
    for (const file of ['.gitignore', 'config.json']) project.removeFiles(`.ralph/${file}`);
    const restoring = restoreIfCleaned(project.workspace);
    for (const file of [...logs, '.ralph/run']) {
      await sleep(50);
      project.removeFiles(file);
    }
    await restoring;
    assert.equal(existsSync(project.path('.ralph/config.json')), false);
  });

  it("come back as the next sprint's after a close", async () => {
    const project = await halfDone();
    await project.ralph('close', '--archive', '--carry').exits(0);
    project.git('clean', '-fd');
    assert.deepEqual(await project.board(), { B: 'ready 0' });
  });

  it('come back for a run, though git clean has taken the journal too', async () => {
    const project = await halfDone();
    project.git('clean', '-fdx');
    assert.match((await project.ralph('run').exits(0)).stdout, /Restored \.ralph\/config\.json/);
    assert.deepEqual(await project.board(), { A: 'done verified 1', B: 'done verified 1' });
  });

  it('are left in a stash, which keeps prompts and logs out of git, and can be popped', async () => {
    const project = await halfDone();
    project.git('stash', '-u');
    assert.equal(shell(project, 'git add -A; git status --short'), '');
    for (const command of ['status', 'run']) await project.refuses(command, 'not-set-up', 'git stash pop');
    project.git('stash', 'pop');
    await project.ralph('run').exits(0);
  });
});
