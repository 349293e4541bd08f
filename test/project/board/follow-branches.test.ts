import assert from 'node:assert/strict';
import { existsSync, rmSync } from 'node:fs';
import { shell } from '../../support/engine/lane';
import { BRANCH, createProject, type Plan, type Project } from '../../support/engine/project';

const VERIFIED = { A: 'done verified 1', B: 'done verified 1' };
const UNVERIFIED = { A: 'done 1', B: 'done 1' };
const MOVE_MAIN = 'echo other >other.txt; git add other.txt; git commit -qm Other';
const onBranch = (script: string) => `git switch -q ${BRANCH}; ${script}; git switch -q main`;
const rebase = (edit: string) => onBranch(`GIT_EDITOR=true GIT_SEQUENCE_EDITOR='edit "${edit}"' git rebase -qi main`);

/** B has replaced one of A's files. */
async function finished(plan?: Plan): Promise<Project> {
  const project = createProject({
    stories: ['A', 'B'],
    agent: { A: 'work; echo first >src/shared', B: 'work; echo second >src/shared' },
    ...plan,
  });
  await project.ralph('run').exits(0);
  return project;
}

const commits = async (project: Project) => (await project.status()).stories.map(({ commit }) => commit);

describe('invariant 15: work that is still on a rewritten branch', () => {
  const REWRITES: Record<string, [script: string, board: object, commits: [string, string]]> = {
    'a rebase': [`${MOVE_MAIN}; ${onBranch('git rebase -q main')}`, UNVERIFIED, ['~', '']],
    'new messages': [onBranch('git rebase -qx "git commit -q --amend -m Reworded" main'), VERIFIED, ['~', '']],
    'an amend': [
      onBranch('echo mine >>src/B.txt; git commit -qa --amend --no-edit'),
      { ...VERIFIED, B: 'done 1' },
      ['~', ''],
    ],
    'a rebase onto a base that has moved their folder': [
      `git mv src lib; git commit -qm Move; ${onBranch('git -c merge.directoryRenames=true rebase -q main')}`,
      UNVERIFIED,
      ['~', ''],
    ],
    'a squash': [rebase('2s/^pick/squash/'), VERIFIED, ['', '']],
    'a fixup': [rebase('2s/^pick/fixup/'), VERIFIED, ['', '']],
    'a squash with a new message': [onBranch('git reset -q --soft main; git commit -qm All'), VERIFIED, ['', '']],
    'a squash-merge, and more work on those lines': [
      `${MOVE_MAIN}; git merge -q --squash ${BRANCH}; git commit -qm All; echo third >src/shared; git commit -qam More; git branch -f ${BRANCH}`,
      UNVERIFIED,
      ['~', '~'],
    ],
  };
  for (const [name, [script, board, places]] of Object.entries(REWRITES)) {
    it(`stays done after ${name}, and is verified once the branch has passed`, async () => {
      const project = await finished();
      shell(project, script);
      assert.deepEqual(await project.board(), board);
      assert.deepEqual(
        await commits(project),
        places.map((place) => project.git('rev-parse', BRANCH + place)),
      );
      await project.ralph('run').exits(0);
      assert.deepEqual([await project.board(), project.stage.turns()], [VERIFIED, ['A#1', 'B#1']]);
    });
  }

  for (const name of ['a rebase', 'a squash', 'a squash with a new message']) {
    it(`is undone by itself after ${name}, even once git has collected its garbage`, async () => {
      const project = await finished();
      shell(project, REWRITES[name][0]);
      await project.status();
      shell(project, 'git reflog expire --expire=now --all; git gc -q --prune=now');
      await project.ralph('undo', 'B').exits(0);
      assert.deepEqual(
        [project.landed('src/shared'), project.files().filter((file) => /[AB]/.test(file))],
        ['first', ['src/A.txt']],
      );
    });
  }

  it('is not verified if the rebased branch fails', async () => {
    const project = await finished();
    project.commit({ 'src/other.txt': 'BROKEN' });
    shell(project, onBranch('git rebase -q main'));
    await project.refuses('run', 'red-check');
    assert.deepEqual(await project.board(), UNVERIFIED);
  });

  it('stays done in the base once the branch is merged and deleted, and the sprint goes on from there', async () => {
    const project = await finished();
    shell(
      project,
      `git merge -q --squash ${BRANCH}; git commit -qm All; git branch -D ${BRANCH}; git switch -qc old main~`,
    );
    assert.deepEqual(await project.board(), VERIFIED);
    project.writeStories([
      { id: 'A', passes: true },
      { id: 'B', passes: true },
      { id: 'C', dependsOn: ['B'] },
    ]);
    await project.ralph('run').exits(0);
    assert.equal(project.git('rev-parse', `${BRANCH}~`), project.git('rev-parse', 'main'));
  });

  it('stays done, with a note, where only a part of it can be found', async () => {
    const project = await finished({ stories: ['A'], agent: { A: 'printf "one\\ntwo\\nthree\\n" >src/A.txt' } });
    shell(project, onBranch('git reset -q --soft main; edit s/two/zwei/ src/A.txt; git commit -qam Mine'));
    const [{ state, verified, notes }] = (await project.status()).stories;
    assert.deepEqual([state, verified], ['done', false]);
    assert.match(notes.join(), /not clear whether the story's work is still there/);
  });

  it('stays done, with a note, after an amend that takes out one of its files', async () => {
    const project = await finished();
    shell(project, onBranch('git rm -q src/B.txt; git commit -q --amend --no-edit'));
    assert.match((await project.status()).stories[1].notes.join(), /not clear/);
  });

  it('is not looked for on a remote that is behind, when the base has it all', async () => {
    const project = await finished();
    shell(
      project,
      `git update-ref refs/remotes/origin/${BRANCH} ${BRANCH}~; git merge -q ${BRANCH}; git branch -d ${BRANCH}`,
    );
    await project.ralph('run').exits(0);
    assert.deepEqual(await project.board(), VERIFIED);
  });

  it('is done again when its undo is reset away', async () => {
    const project = await finished();
    await project.ralph('undo', 'B').exits(0);
    project.git('branch', '-f', BRANCH, `${BRANCH}~`);
    assert.deepEqual(await project.board(), { 'undo-B': 'needs-you gone 0', A: VERIFIED.A, B: 'done verified 0' });
    project.git('branch', '-f', BRANCH, `${BRANCH}@{1}`);
    assert.equal((await project.board()).B, 'ready 0');
  });

  it('stays as it was where git cannot be asked', async () => {
    const project = await finished();
    rmSync(project.path('.git'), { recursive: true });
    assert.deepEqual(await project.board(), VERIFIED);
  });
});

describe('invariant 15: work that has left the branch', () => {
  const GONE = 'needs-you gone 0';
  for (const [name, [script, board]] of Object.entries({
    'a reset': [`git branch -f ${BRANCH} ${BRANCH}~`, { ...VERIFIED, B: GONE }],
    'a reset, and other work in its files': [
      `git branch -f ${BRANCH} main; ${onBranch('echo mine >src/shared; git add src; git commit -qm Mine')}`,
      { A: GONE, B: GONE },
    ],
    'a rebase that drops it': [`${MOVE_MAIN}; ${rebase('2d')}`, { A: 'done 1', B: GONE }],
    'a revert': [onBranch('git revert --no-edit HEAD'), { ...VERIFIED, B: GONE }],
    'a revert and a rebase': [
      `${MOVE_MAIN}; ${onBranch('git revert --no-edit HEAD; git rebase -q main')}`,
      { A: 'done 1', B: GONE },
    ],
    'a deletion of the branch': [`git branch -D ${BRANCH}`, { A: GONE, B: GONE }],
  } as const)) {
    it(`is not done after ${name}, until the user puts the branch back`, async () => {
      const project = await finished();
      const tip = project.git('rev-parse', BRANCH);
      shell(project, script);
      assert.deepEqual(await project.board(), board);
      project.git('branch', '-f', BRANCH, tip);
      assert.deepEqual(await project.board(), VERIFIED);
    });
  }

  it('is not done, from the first look, though a later story has changed the same file', async () => {
    const project = await finished({
      files: { list: '1\n2\n3\n4\n5\n' },
      agent: { A: 'work; edit s/1/a/ list', B: 'work; edit s/5/b/ list' },
    });
    shell(project, rebase('1d'));
    for (let look = 0; look < 2; look++) assert.deepEqual(await project.board(), { A: GONE, B: 'done 1' });
  });

  async function reset(): Promise<Project> {
    const project = createProject({ stories: ['A', { id: 'B', dependsOn: ['A'] }, { id: 'C', dependsOn: ['B'] }] });
    await project.ralph('run', '2').exits(3);
    project.git('branch', '-f', BRANCH, 'main');
    assert.match((await project.ralph('run').exits(1)).stdout, /Next: ralph-sprint restore A/);
    assert.deepEqual(await project.board(), { A: GONE, B: GONE, C: 'blocked 0' });
    return project;
  }

  it('holds up its dependants, and is restored through the gate with no agent', async () => {
    const project = await reset();
    shell(project, 'git reflog expire --expire=now --all; git gc -q --prune=now');
    await project.refuses(['restore', 'C'], 'nothing-to-do', 'C');
    await project.ralph('restore', 'B').exits(0);
    assert.deepEqual(await project.board(), { ...VERIFIED, C: 'ready 0' });
    assert.deepEqual(
      [project.log(), project.stage.turns()],
      [
        ['A: Story A', 'B: Story B'],
        ['A#1', 'B#1'],
      ],
    );
  });

  it('is built again on a retry', async () => {
    const project = await reset();
    await project.ralph('retry', 'A').exits(0);
    await project.ralph('run').exits(1);
    assert.deepEqual(await project.board(), { A: 'done verified 1', B: GONE, C: 'blocked 0' });
    assert.deepEqual(project.stage.turns(), ['A#1', 'B#1', 'A#1']);
  });

  it('keeps a dependant that is being built from landing', async () => {
    const project = createProject({ stories: ['A', { id: 'B', dependsOn: ['A'] }], agent: { B: 'work; hold B' } });
    const run = project.ralph('run');
    await project.stage.held('B');
    project.git('branch', '-f', BRANCH, 'main');
    project.stage.release('B');
    await run.exits(1);
    assert.deepEqual(project.log(), []);
    await project.ralph('restore').exits(0);
    await project.ralph('run').exits(0);
    assert.deepEqual([await project.board(), project.stage.turns()], [VERIFIED, ['A#1', 'B#1']]);
  });
});

describe('a second clone', () => {
  async function cloned(options: string, committed = '.ralph'): Promise<Project> {
    const first = createProject({ stories: ['A', { id: 'B', dependsOn: ['A'] }] });
    await first.ralph('run', '1').exits(3);
    shell(first, `git add ${committed}; git commit -qm Progress`);
    const second = createProject();
    rmSync(second.root, { recursive: true });
    shell(second, `git clone -q ${options} file://${first.root} repo`, second.folder);
    return second;
  }

  it("goes on from the remote's sprint branch", async () => {
    const project = await cloned('');
    await project.ralph('run').exits(0);
    assert.deepEqual(await project.board(), { A: 'done verified 0', B: 'done verified 1' });
    assert.deepEqual(project.files(), ['src/A.txt', 'src/B.txt', 'src/base.txt']);
  });

  it("merges the remote's sprint branch with no run", async () => {
    const project = await cloned('');
    await project.ralph('close', '--update').exits(0);
    assert.equal(project.git('show', 'main:src/A.txt'), 'A works');
  });

  it('says that it cannot tell where the work is, if it has no progress.md', async () => {
    const project = await cloned('--single-branch', '.ralph/stories.json .ralph/config.json');
    assert.deepEqual(await project.board(), { A: 'done 0', B: 'ready 0' });
    assert.match((await project.ralph('status').exits(0)).stdout, /Note on A: .*no record here of a commit/);
  });

  it('invariant 15: does not call a story done whose branch was never fetched, until it has been', async () => {
    const project = await cloned('--single-branch');
    shell(project, 'edit "s/Story A/Story a./" .ralph/stories.json');
    assert.deepEqual(await project.board(), { A: 'needs-you gone 0', B: 'blocked 0' });
    await project.refuses('restore', 'missing-commit');
    project.git('fetch', 'origin', `${BRANCH}:refs/remotes/origin/${BRANCH}`);
    await project.ralph('run').exits(0);
    assert.deepEqual(project.files(), ['src/A.txt', 'src/B.txt', 'src/base.txt']);
  });
});

describe('a renamed branch', () => {
  const filesOn = (project: Project, branch: string) => project.git('ls-tree', '-r', '--name-only', branch).split('\n');

  it('is followed with all of its history, there and back', async () => {
    const project = createProject({ stories: ['A', 'B', 'C'] });
    await project.ralph('run', '1').exits(3);
    project.git('branch', '-m', BRANCH, 'one');
    project.git('branch', '-m', 'one', 'feature/shop');
    await project.ralph('run', '1').exits(3);
    assert.match(project.read('.ralph/stories.json'), /"branchName": "feature\/shop"/);
    project.git('branch', '-m', 'feature/shop', BRANCH);
    await project.ralph('run').exits(0);
    assert.deepEqual([await project.board(), project.log().length], [{ ...VERIFIED, C: 'done verified 1' }, 3]);
    assert.equal(existsSync(project.path('.ralph/archive')), false);
  });

  for (const isCrashed of [false, true]) {
    it(`is followed ${isCrashed ? 'after a crash' : 'by a live run'}, and the work in hand is kept`, async () => {
      const project = createProject({ stories: ['A', 'B'], agent: { B: ['touch src/half; hold B; work', 'work'] } });
      const run = project.ralph('run');
      await project.stage.held('B');
      if (isCrashed) await run.crash();
      project.git('branch', '-m', BRANCH, 'shop');
      if (!isCrashed) project.stage.release('B');
      await (isCrashed ? project.ralph('run') : run).exits(0);
      assert.deepEqual(filesOn(project, 'shop'), ['src/A.txt', 'src/B.txt', 'src/base.txt', 'src/half']);
      assert.equal(project.git('branch', '--list', BRANCH), '');
    });
  }
});

describe("the user's rebase of the branch", () => {
  it('holds up a landing, which is then checked on the new tip', async () => {
    const project = createProject({ stories: ['A', 'B'], agent: { B: 'work; hold B' } });
    const run = project.ralph('run');
    await project.stage.held('B');
    shell(project, `git switch -q ${BRANCH}; GIT_SEQUENCE_EDITOR='edit s/^pick/edit/' git rebase -qi main`);
    project.stage.release('B');
    await run.prints(/Waiting for you to finish or abort your rebase/);
    shell(project, 'git commit -q --amend -m Reworded; git rebase --continue');
    await run.exits(0);
    assert.deepEqual([project.log(), await project.board()], [['Reworded', 'B: Story B'], VERIFIED]);
  });
});
