// Version 0.1.0 made each lane a linked worktree, and kept what it knew of the lane in git's folder for that worktree.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { journalFile } from '../../src/store/paths';
import { laneRoot, shell } from '../support/engine/lane';
import { BRANCH, createProject, type Plan, type Project } from '../support/engine/project';

const SET_UP = 'mkdir -p deps; touch deps/a litter; echo set up >settings.txt';

interface OldLane {
  project: Project;
  root: string;
}

/** A lane that has been set up. With `hasTurn`, A's turn has begun in it. */
async function oldLane(number: number, hasTurn: boolean, plan?: Plan, prepare = ':'): Promise<OldLane> {
  const project = createProject({
    ...plan,
    files: { '.gitignore': 'deps\n', 'settings.txt': 'usual\n' },
    config: { setupScript: SET_UP, copyFiles: ['secret.txt'] },
  });
  shell(project, prepare);
  const [root, base, tree] = [
    await laneRoot(project, number),
    ...project.git('rev-parse', 'HEAD', 'HEAD^{tree}').split('\n'),
  ];
  project.write({ 'secret.txt': 'hush' });
  shell(project, `git branch ${BRANCH}; git worktree add -q --detach ${root}; cp secret.txt ${root}`);
  const record = project.path('.git/worktrees/repo');
  shell(
    project,
    `git submodule -q update --init; ${SET_UP}; cp ${record}/index ${record}/ralph-index; : >${record}/logs/HEAD`,
    root,
  );
  const fromSetup = [
    ['settings.txt', { kind: 'modified', stamp: createHash('sha256').update('set up\n').digest('hex') }],
    ['litter', { kind: 'untracked', stamp: '0 1' }],
    ['deps/', { kind: 'ignored', stamp: 'present' }],
  ];
  const turn = hasTurn ? { branch: BRANCH, story: 'A', base, ignored: ['deps/'] } : undefined;
  const memory = { setupKey: 'a', fromSetup, fromChecks: [], copied: ['secret.txt'], turn, left: { head: base, tree } };
  project.write({ [`${record}/ralph-lane.json`]: JSON.stringify(memory) });
  return { project, root };
}

function reserve({ project, root }: OldLane, lane: number): void {
  const reserved = { workspace: project.workspace, branch: BRANCH, story: 'A', lane };
  project.write({ [path.join(root, '../.reserved.json')]: JSON.stringify(reserved) });
  const event = { type: 'reserved', story: 'A', lane, folder: root, tree: project.git('rev-parse', 'HEAD^{tree}') };
  mkdirSync(path.dirname(project.path(journalFile(BRANCH))), { recursive: true });
  appendFileSync(project.path(journalFile(BRANCH)), `${JSON.stringify({ at: 1, event })}\n`);
}

const changed = (project: Project) => project.git('diff', '--name-only', 'main', BRANCH).split('\n');

describe('a lane of 0.1.0', () => {
  it("invariant 5: gives up the work of a turn that a crash cut off, and the agent's commit leaves the branch", async () => {
    const { project, root } = await oldLane(1, true, { agent: { A: 'work' } });
    shell(
      project,
      `git switch -q ${BRANCH}; echo one >src/one; git add src; git commit -qm Mine; echo two >src/two`,
      root,
    );
    await project.ralph('run').exits(0);

    assert.deepEqual([changed(project), project.log()], [['src/A.txt', 'src/one', 'src/two'], ['A: Story A']]);
    assert.doesNotMatch(project.git('worktree', 'list'), /\n/);
  });

  it('invariant 5: gives up what was staged, though its folder has been deleted', async () => {
    const { project, root } = await oldLane(1, true);
    shell(project, 'echo one >src/one; git add src', root);
    rmSync(path.dirname(root), { recursive: true });
    await project.ralph('run').exits(0);
    assert.deepEqual(changed(project), ['src/A.txt', 'src/one']);
  });

  it("invariant 5: stays reserved, with the user's unsaved edits, commits, index and submodule", async () => {
    const addSubmodule =
      'git config --global protocol.file.allow always; git submodule -q add ./ vendor; git commit -qm Add';
    const lane = await oldLane(101, true, { stories: ['A', 'B'] }, addSubmodule);
    const { project, root } = lane;
    reserve(lane, 101);
    shell(
      project,
      'echo one >src/one; git add src; git commit -qm One; echo two >src/two; git add src; echo three >>src/two; echo mine >vendor/mine',
      root,
    );
    const look = () =>
      shell(
        project,
        'git status --short -- . :!.ralph; git log --oneline; git diff; git -C vendor status --short',
        root,
      );
    const before = look();

    await project.ralph('run').exits(1);
    shell(project, 'git reflog expire --expire=now --all; git gc -q --prune=now');
    assert.deepEqual([look(), shell(project, 'git rev-parse --git-dir', root)], [before, '.git\n']);

    await project.ralph('check-now', 'A').exits(0);
    assert.deepEqual(
      [changed(project), project.landed('src/two')],
      [['src/B.txt', 'src/one', 'src/two'], 'two\nthree'],
    );
  });

  it('is left as it is by a dry run of clean', async () => {
    const { project } = await oldLane(1, false);
    assert.match((await project.ralph('clean', '--dry-run').exits(0)).stdout, /Version 0\.1\.0 created it/);
    assert.match(project.git('worktree', 'list'), /\n/);
  });

  it('is removed by clean, unless somebody has worked in it', async () => {
    const { project, root } = await oldLane(1, false);
    // The migration rounds the time of the lane's record up to a whole millisecond, so the file must be later than that.
    const leftAt = statSync(project.path('.git/worktrees/repo/ralph-lane.json')).ctimeMs;
    do project.write({ [`${root}/src/mine`]: 'mine' });
    while (statSync(`${root}/src/mine`).ctimeMs < leftAt + 2);
    assert.match((await project.ralph('clean').exits(0)).stdout, /not saved in git: src\/mine\./);
    rmSync(`${root}/src/mine`);
    await project.ralph('clean').exits(0);
    assert.deepEqual([existsSync(root), project.git('for-each-ref', 'refs/ralph')], [false, '']);
  });
});
