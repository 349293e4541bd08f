import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { takeOver } from '../../../src/features/interactive/actions';
import { assertAtRest, createInPlace } from '../../support/engine/in-place';
import { BRANCH, type Project } from '../../support/engine/project';
import { assertRefused, type Refusal } from '../../support/problems';

const UNFIT: Record<string, [(project: Project) => void, ...Refusal]> = {
  'an edit': [(project) => project.write({ 'mine.txt': 'edited' }), 'uncommitted', 'mine.txt'],
  'an untracked file': [(project) => project.write({ 'new/draft': '' }), 'uncommitted', 'new/draft'],
  'a staged change': [(project) => project.git('rm', '-q', 'mine.txt'), 'uncommitted', 'mine.txt'],
  'a merge in progress': [
    (project) => project.write({ '.git/MERGE_HEAD': `${project.git('rev-parse', 'HEAD')}\n` }),
    'git-in-progress',
    'MERGE_HEAD',
  ],
  'an ignored file that the sprint branch tracks': [
    (project) => {
      project.git('branch', BRANCH);
      project.commitToSprint({ 'keys.gen': 'committed' });
      project.write({ 'keys.gen': 'mine' });
    },
    'edits-in-the-way',
    'keys.gen',
  ],
  'the sprint branch in another worktree': [
    (project) => project.git('worktree', 'add', '-b', BRANCH, '../other'),
    'branch-changed',
    /\/other\b/,
  ],
};

describe("the start of a run in the user's own folder", () => {
  for (const [name, [spoil, ...refusal]] of Object.entries(UNFIT)) {
    it(`invariant 3: refuses ${name}, as a dry run does, and changes nothing`, async () => {
      const project = createInPlace();
      spoil(project);
      const look = () => project.git('status', '--ignored', '-v', '--', ':!.ralph') + project.git('for-each-ref');
      const before = look();
      await project.refuses(['run', '--dry-run'], ...refusal);
      await project.refuses('run', ...refusal);
      assert.equal(look(), before);
    });
  }

  it('leaves the way back to the branch that the user was on, and says nothing of lanes for a red check', async () => {
    const project = createInPlace({ config: { checkScript: 'false' } });
    assert.doesNotMatch((await project.ralph('run').exits(2)).stderr, /lane|copyFiles/);
    assertAtRest(project);
    project.git('switch', '-');
    assert.equal(project.git('branch', '--show-current'), 'main');
  });

  it('is not switched by a dry run or by Doctor, nor refused for what their scripts wrote', async () => {
    const config = { setupScript: 'touch installed; echo set-up >mine.txt', checkScript: 'note "$PWD"; touch output' };
    const project = createInPlace({ config });
    assert.match((await project.ralph('run', '--dry-run').exits(0)).stdout, /the user's own folder/);
    assert.match((await project.ralph('doctor').exits(0)).stdout, /The commands pass in your folder/);
    assert.equal(project.git('branch'), '* main');
    assert.deepEqual(project.stage.notes(), [project.root]);

    await project.ralph('run').exits(0);
    assertAtRest(project, ['?? installed', '?? output']);
  });

  it('has Doctor name the files that would refuse it', async () => {
    const project = createInPlace();
    project.write({ draft: '' });
    const doctor = project.ralph('doctor');
    assert.notEqual(await doctor.ended, 0);
    assert.match(doctor.stdout, /uncommitted changes: draft/);
  });

  it('refuses what needs a second lane', async () => {
    const project = createInPlace();
    const refusal: Refusal = ['unsupported', '"isolation"'];
    await project.refuses(['run', '--dry-run', '--interactive'], ...refusal);
    await project.refuses(['open-lane', 'A'], ...refusal);
    await assertRefused(
      project.within(() => takeOver(project.workspace, 'A', 'terminal')),
      ...refusal,
    );
    assert.ok(!existsSync(project.path('../state/lanes')));
  });
});
