import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { laneHome } from '../../src/store/paths';
import { editorFixture } from '../support/editor/fixture';
import { createProject } from '../support/engine/project';

describe('Clean Up', function () {
  const open = editorFixture(this);

  it('shows what it will remove and keep, and removes that once the user agrees', async () => {
    const project = createProject({ stories: ['A', 'B'], agent: { B: 'botch' }, config: { limits: { attempts: 2 } } });
    await project.ralph('run').exits(1);
    const reserved = (await project.ralph('open-lane', 'B').exits(0)).stdout.trim();
    const home = await project.within(async () => laneHome(project.workspace, 1));
    const { editor } = await open(project);

    await editor.runCommand('Ralph: Clean Up');
    assert.match(await editor.dialog.innerText(), /Remove:\s+• Lane 1 \([^]*Keep:\s+• Lane 101: It is reserved for B/);
    await editor.screenshot('clean-up');
    await editor.dialogButton('Cancel').click();

    await editor.runCommand('Ralph: Clean Up');
    await editor.dialog.getByText('Lane 1 (').waitFor();
    assert.ok(existsSync(home));
    await editor.dialogButton('Clean Up').click();
    await editor.toasts.getByText(/Cleaned up, and freed [\d.]+ k?B/).waitFor();
    assert.deepEqual([existsSync(home), existsSync(reserved)], [false, true]);
  });
});
