import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { offerToSave } from '../../../src/project/lanes/lane-editors';
import { laneAround } from '../../../src/store/reserved-lanes';
import { CLI, Command } from '../../support/engine/command';
import { createProject } from '../../support/engine/project';

describe('a lane with unsaved edits in an editor', () => {
  it('is saved before each command takes its files, and a file that cannot be saved stops the command', async () => {
    const project = createProject();
    const lane = (await project.ralph('open-lane', 'A').exits(0)).stdout.trim();
    const home = await project.within(async () => laneAround(lane)!);
    let text: string | undefined;
    const window = await offerToSave(home, async () => {
      if (text === undefined) return ['mine.txt'];
      writeFileSync(`${lane}/src/mine.txt`, text);
      return [];
    });
    try {
      for (const command of ['check-now', 'hand-back'])
        await project.refuses([command, 'A'], 'unsaved-edits', 'mine.txt');

      text = 'BROKEN';
      const check = await new Command([process.execPath, CLI, 'check'], lane, project.env).exits(1);
      assert.match(check.stdout, /^src\/mine\.txt:1:1: error: it is broken/m);
      await project.ralph('check').exits(0);

      text = 'Typed';
      await project.ralph('check-now', 'A').exits(0);
      assert.equal(project.landed('src/mine.txt'), 'Typed');
    } finally {
      window.release();
    }
  });
});
