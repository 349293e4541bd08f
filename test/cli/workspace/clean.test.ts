import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, lstatSync, readdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { Lane } from '../../../src/git/lane/lane';
import { requireCommit, requireRepository } from '../../../src/project/repos/preflight';
import { laneHome, safeName, sprintFolder } from '../../../src/store/paths';
import { BRANCH, createProject, Project, type Plan } from '../../support/engine/project';
import { itLinux } from '../../support/platform';

const LOGS = `${sprintFolder(BRANCH)}/logs`;

function homeOf(project: Project, lane = 1): Promise<string> {
  return project.within(async () => laneHome(project.workspace, lane));
}

function shell(project: Project, cwd: string, script: string): void {
  execFileSync('sh', ['-ec', script], { cwd, env: project.env, stdio: 'pipe' });
}

async function afterRun(plan?: Plan, code = 0): Promise<{ project: Project; home: string; root: string }> {
  const project = createProject(plan);
  await project.ralph('run').exits(code);
  const home = await homeOf(project);
  return { project, home, root: path.join(home, 'repo') };
}

async function clean(project: Project, ...flags: string[]): Promise<string> {
  return (await project.ralph('clean', ...flags).exits(0)).stdout;
}

describe('ralph-sprint clean', () => {
  it("removes lanes and old logs, and leaves journals, refs, open stories' logs and the user's worktrees", async () => {
    const { project, home } = await afterRun(
      {
        stories: ['A', 'B'],
        agent: { B: 'botch; report {}' },
        files: { '.gitignore': 'node_modules\n.env\nout.txt\n' },
        config: {
          setupScript: 'mkdir -p node_modules; head -c 2000000 /dev/zero >node_modules/big; touch made',
          checkScript: 'touch out.txt litter; ! grep -r BROKEN src',
          limits: { attempts: 2 },
        },
      },
      1,
    );
    const other = sprintFolder('ralph/other');
    project.write({ [`${other}/journal.jsonl`]: '', [`${other}/logs/001-X/agent.log`]: 'old' });
    project.git('worktree', 'add', '--detach', '../unplugged');
    rmSync(project.path('../unplugged'), { recursive: true });
    const [refs, board] = [
      project.git('for-each-ref').replace(/\n.*refs\/ralph\/lanes\/.*/, ''),
      await project.board(),
    ];
    const logs = readdirSync(project.path(LOGS));

    assert.match(await clean(project, '--dry-run'), /^Would remove:\n {2}Lane 1 \(2\.\d MB\)[^]*would free 2\.\d MB/);
    assert.ok(existsSync(home));
    assert.deepEqual(readdirSync(project.path(LOGS)), logs);

    assert.match(
      await clean(project),
      /logs of 2 attempts[^]*latest logs of B: The story is still open\.\nFreed 2\.\d MB/,
    );
    assert.ok(!existsSync(home));
    assert.deepEqual(readdirSync(project.path('.git/worktrees')), ['unplugged']);
    assert.deepEqual(
      readdirSync(project.path(LOGS)),
      logs.filter((name) => /^003-B|^tip/.test(name)),
    );
    assert.deepEqual(readdirSync(project.path(other)), ['journal.jsonl']);
    assert.deepEqual([project.git('for-each-ref'), await project.board()], [refs, board]);
    assert.match(await clean(project), /nothing to remove/);

    project.stage.script('B', ['grep BROKEN src/B.txt && work', 'grep BROKEN src/B.txt && work']);
    await project.ralph('retry', 'B').exits(0);
    await project.ralph('run').exits(0);
  });

  it('removes a lane that holds, staged, work that is under a ref', async () => {
    const { project, home } = await afterRun(
      { agent: { A: `work; git add -A; git commit -qm mine; report '{"question":"?"}'` } },
      1,
    );
    await clean(project);
    assert.ok(!existsSync(home));
  });

  it('unlinks links, and follows none', async () => {
    const { project, home, root } = await afterRun({ files: { '.gitignore': 'node_modules\n' } });
    project.write({ 'node_modules/precious': '', '../elsewhere/repo/precious': '' });
    symlinkSync(project.path('node_modules'), path.join(root, 'node_modules'), 'junction');
    symlinkSync(project.path('../elsewhere'), await homeOf(project, 2), 'junction');
    renameSync(project.path(LOGS), project.path('../logs'));
    symlinkSync(project.path('../logs'), project.path(LOGS), 'junction');
    const logs = readdirSync(project.path('../logs'));

    assert.match(await clean(project), /Lane 2, a link to .*elsewhere/);
    for (const gone of [home, await homeOf(project, 2), project.path(LOGS)])
      assert.equal(lstatSync(gone, { throwIfNoEntry: false }), undefined);
    for (const name of ['node_modules/precious', '../elsewhere/repo/precious'])
      assert.ok(existsSync(project.path(name)));
    assert.deepEqual(readdirSync(project.path('../logs')), logs);
  });

  const COMMIT = 'echo mine >src/base.txt; git commit -qam mine';
  for (const [name, script, reason] of [
    ['an edit', 'echo mine >src/base.txt', /not saved in git: src\/base\.txt/],
    ['a new file', 'touch mine', /not saved in git: mine/],
    ['a staged file', 'touch mine; git add mine', /not saved in git: mine/],
    ['an ignored file', 'mkdir notes; touch notes/mine', /not saved in git: notes\/mine/],
    ['an edit of a copied file', 'echo mine >.env', /not saved in git: \.env/],
    ['a commit', COMMIT, /The only copy of the commit \w{7} is in \S+\. Run "git fetch/],
    ['a commit that HEAD has left', `${COMMIT}; git checkout -q HEAD~`, /The only copy of the commit \w{7}/],
    ['a stash', 'echo mine >src/base.txt; git stash -q', /The only copy of the commit \w{7}/],
    ['files of which it has no record', 'rm -r ../.records', /git does not track .*repo\./],
  ] as const) {
    it(`invariant 5: keeps a lane with ${name}`, async () => {
      const project = createProject({ files: { '.gitignore': 'notes/\n.env\n' }, config: { copyFiles: ['.env'] } });
      project.write({ '.env': '' });
      await project.ralph('run').exits(0);
      const root = path.join(await homeOf(project), 'repo');
      assert.match(await clean(project, '--dry-run'), /Would remove:\n {2}Lane 1/);
      shell(project, root, script);
      assert.match(await clean(project), reason);
      assert.ok(existsSync(path.join(root, 'src/A.txt')));
    });
  }

  it('removes a lane once its commit has been fetched as it says, and spares a folder that was set aside', async () => {
    const { project, home, root } = await afterRun();
    shell(project, root, 'git commit -q --allow-empty -m mine; mkdir ../repo.lost-1; touch ../repo.lost-1/precious');
    shell(project, project.root, /Run "(git fetch .*)" in your checkout/.exec(await clean(project))?.[1] ?? 'false');
    assert.match(await clean(project), /Kept:\n.*repo\.lost-1: git no longer tracks/);
    assert.deepEqual(readdirSync(home, { recursive: true }), ['repo.lost-1', 'repo.lost-1/precious']);
  });

  it('keeps a lane with work in a submodule, and otherwise removes its clone too', async () => {
    const project = createProject();
    project.git('-c', 'protocol.file.allow=always', 'submodule', 'add', './', 'vendor');
    project.git('commit', '-m', 'Add a submodule');
    await project.ralph('run').exits(0);
    const vendor = path.join(await homeOf(project), 'repo/vendor');
    shell(project, vendor, 'touch mine');
    assert.match(await clean(project), /not saved in git: vendor\/mine/);
    shell(project, vendor, 'git switch -c mine; git add mine; git commit -m mine; git checkout HEAD~');
    assert.match(await clean(project), /The only copy of the commit \w{7} is in \S+vendor\. Push the commit/);
    shell(project, vendor, 'git push origin mine');
    assert.match(await clean(project), /Removed:\n {2}Lane 1/);
    assert.ok(!existsSync(vendor));
    project.git('-C', 'vendor', 'fsck');
  });

  it('finds several repositories, at any depth and one in another', async () => {
    const project = createProject();
    const home = await homeOf(project, 3);
    const places = ['.', 'libs/api', '../tools'];
    for (const place of places.slice(1)) project.git('clone', '.', place);
    for (const place of places) {
      const repository = await requireRepository(project.path(place), project.env);
      const { commit, tree } = await requireCommit(repository);
      const lane = await Lane.open(repository, home, path.join('a/repo', place), place === '.' ? ['libs/api'] : []);
      await lane.reset(commit, tree);
    }
    const mine = path.join(home, 'a/repo/libs/api/mine');
    project.write({ [mine]: '' });
    assert.match(await clean(project), /changes in \S+libs\/api that are not saved in git: mine/);

    rmSync(mine);
    await clean(project);
    assert.ok(!existsSync(home));
    for (const place of places) assert.equal(project.git('-C', place, 'for-each-ref', 'refs/ralph'), '');
  });

  itLinux("refuses while a loop runs, ends a killed one's orphans, and keeps unsaved and reserved lanes", async () => {
    const project = createProject({ stories: ['A', 'B'], agent: { A: 'work; hold agent' } });
    const folder = (await project.ralph('open-lane', 'B').exits(0)).stdout.trim();
    const run = project.ralph('run');
    await project.stage.held('agent');
    await project.refuses('clean', 'busy', 'ralph-sprint stop');

    await run.crash();
    await clean(project, '--dry-run');
    assert.notDeepEqual(await project.processes(), []);
    assert.match(
      await clean(project),
      /Lane 1: Its work on A has not been saved.*run[^]*Lane 101: It is reserved for B/,
    );
    assert.deepEqual(await project.processes(), []);
    assert.ok(existsSync(folder) && existsSync(path.join(await homeOf(project), 'repo/src/A.txt')));
  });

  for (const merge of ['git merge -q --no-ff -m Merge', 'git merge -q --squash']) {
    it(`removes with --refs only the refs of done stories, once their sprint is closed and in main by "${merge}"`, async () => {
      const { project } = await afterRun(
        { stories: ['A', 'B', 'C'], agent: { C: 'botch' }, config: { limits: { attempts: 1 } } },
        1,
      );
      const owners = () => [
        ...new Set(project.git('for-each-ref', 'refs/ralph/ralph-test*/*/*').match(/(?<=\/)[ABC](?=-)/g)),
      ];
      const leftOver = project.git('commit-tree', '-m', 'Left in the lane by B', `${BRANCH}^{tree}`);
      project.git('update-ref', `refs/ralph/${safeName(BRANCH)}/${safeName('B')}/left`, leftOver);
      await project.ralph('new-sprint', 'Next').exits(0);
      project.git('merge', '--ff-only', `${BRANCH}^`);
      assert.match(await clean(project, '--refs'), /Kept:\s+The refs of ralph\/test: main does not have all/);

      shell(
        project,
        project.root,
        `${merge} ${BRANCH}; git diff --cached --quiet || git commit -qm Squash; git branch -D ${BRANCH}`,
      );
      await clean(project);
      assert.match(await clean(project, '--refs', '--dry-run'), /Would remove:\s+The refs of ralph\/test/);
      assert.deepEqual(owners(), ['A', 'B', 'C']);
      await clean(project, '--refs');
      assert.deepEqual(owners(), ['B', 'C']);
      assert.equal(project.git('for-each-ref', '--format=%(objectname)', 'refs/ralph/*/B-*/*'), leftOver);
    });
  }

  it('invariant 7: keeps every log while the stories cannot be read', async () => {
    const { project } = await afterRun();
    const logs = readdirSync(project.path(LOGS));
    project.write({ '.ralph/stories.json': '{' });
    assert.match(await clean(project), /The logs: The sprint could not be read.*stories\.json/);
    assert.deepEqual(readdirSync(project.path(LOGS)), logs);
  });

  it('leaves nothing in a folder that has never had a run', async () => {
    const project = new Project();
    assert.match(await clean(project), /nothing to remove/);
    assert.deepEqual(readdirSync(project.workspace), []);
  });
});
