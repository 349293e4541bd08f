import assert from 'node:assert/strict';
import { BRANCH, CHECK, createProject, type Project } from '../../support/engine/project';
import { describePosix } from '../../support/platform';

const TEST = "it('adds', () => assert.equal(add(1, 1), 2));\n";
const subjects = (project: Project) =>
  project.git('log', '--first-parent', '--reverse', '--format=%s', BRANCH).split('\n').slice(1);

describePosix('Undo Story', () => {
  it('lands a revert with no agent, tests and all, warns of dependants, and reopens the story', async () => {
    const project = createProject({
      stories: ['A', { id: 'B', dependsOn: ['A'] }],
      agent: { A: `work; mkdir -p test; echo "${TEST}" >test/a.test.js` },
    });
    await project.ralph('run').exits(0);
    const before = project.git('rev-parse', BRANCH);

    const { stdout } = await project.ralph('undo', 'A', '--reason', 'Use a table').exits(0);
    assert.match(stdout, /B was built on A[^]*1\/2 done[^]*A was undone\. 1 of 2 stories done/);
    assert.deepEqual(await project.board(), { 'undo-A': 'done verified 1', A: 'ready 0', B: 'done verified 1' });
    assert.deepEqual(project.files(), ['src/B.txt', 'src/base.txt']);
    assert.equal(project.git('rev-parse', `${BRANCH}^`), before);
    await project.refuses(['undo', 'A'], 'not-landed', 'A');
    await project.refuses(['undo', 'undo-A'], 'unsupported', 'undo-A');

    await project.ralph('run').exits(0);
    assert.deepEqual(project.stage.turns(), ['A#1', 'B#1', 'A#1']);
    assert.match(project.stage.prompts('A')[1], /the user reverted it. Use a table/);
    await project.ralph('undo', 'A').exits(0);
    assert.deepEqual(subjects(project).slice(2), ['undo-A: Undo "Story A"', 'A: Story A', 'undo-A-2: Undo "Story A"']);
  });

  it('invariant 2: gives an agent a revert that is red, and the story stays done until one lands', async () => {
    const project = createProject({
      stories: ['A', 'B'],
      agent: { 'undo-A': ['true', 'echo alone >src/B.txt'] },
      config: { checkScript: '[ -e src/A.txt ] || ! grep -s works src/B.txt', limits: { attempts: 2 } },
    });
    await project.ralph('run').exits(0);
    await project.ralph('undo', 'A').exits(1);
    assert.deepEqual(await project.board(), {
      'undo-A': 'needs-you attempts 2',
      A: 'done verified 1',
      B: 'done verified 1',
    });

    await project.ralph('retry', 'undo-A').exits(0);
    await project.ralph('undo', 'A').exits(0);
    const [undo, story] = (await project.status()).stories;
    assert.deepEqual(
      [undo.notes, story.state],
      [["These files have edits in addition to git's own changes: src/B.txt"], 'ready'],
    );
  });

  it('counts only once the change is gone from a file that a later story has changed', async () => {
    const project = createProject({
      stories: ['A', 'B'],
      agent: {
        B: 'echo more >>src/A.txt',
        'undo-A': ['echo other >src/base.txt', 'git checkout -q HEAD src/base.txt; echo more >src/A.txt'],
      },
    });
    await project.ralph('run').exits(0);
    await project.ralph('undo', 'A').exits(0);
    const [first, second] = project.stage.prompts('undo-A');
    assert.match(first, /This is an undo[^]*could not remove the change of A from these files[^]*src\/A\.txt/);
    assert.doesNotMatch(first, /what both sides meant/);
    assert.match(second, /The change of A is still in src\/A\.txt/);
    assert.equal(project.landed('src/A.txt'), 'more');
  });

  it('does not count if the agent puts a file back to make the check pass', async () => {
    const project = createProject({
      stories: ['A', 'B'],
      agent: { A: 'work; touch src/extra', 'undo-A': 'git checkout -q HEAD src/A.txt' },
      config: { checkScript: '[ -e src/A.txt ] || [ ! -e src/B.txt ]', limits: { attempts: 2 } },
    });
    await project.ralph('run').exits(0);
    assert.doesNotMatch((await project.ralph('undo', 'A').exits(1)).stdout, /A was undone/);
    assert.equal((await project.board()).A, 'done verified 1');
  });

  it('follows a file that a later story has moved', async () => {
    const project = createProject({
      stories: ['A', 'B'],
      agent: { B: 'mv src/A.txt src/moved.txt', 'undo-A': ['touch src/other', 'rm src/moved.txt src/other'] },
    });
    await project.ralph('run').exits(0);
    await project.ralph('undo', 'A').exits(0);
    assert.deepEqual(project.files(), ['src/base.txt']);
  });

  it('lets the user approve an undo that keeps a part which a later story needs', async () => {
    const project = createProject({
      stories: ['A', 'B'],
      agent: { A: 'work; echo lib >>src/base.txt', 'undo-A': 'git checkout -q HEAD src/base.txt' },
      config: { checkScript: '[ ! -e src/B.txt ] || grep lib src/base.txt' },
    });
    await project.ralph('run').exits(0);
    assert.match((await project.ralph('undo', 'A').exits(1)).stdout, /was removed, except from src\/base\.txt/);
    await project.ralph('approve', 'undo-A').exits(0);
    await project.ralph('undo', 'A').exits(0);
    assert.deepEqual([project.files(), (await project.board()).A], [['src/B.txt', 'src/base.txt'], 'ready 0']);
  });

  it('only reopens a story that has no commit of its own', async () => {
    const project = createProject({ stories: [{ id: 'A', passes: true }] });
    assert.match((await project.ralph('undo', 'A').exits(0)).stdout, /A is open again/);
    assert.deepEqual(await project.board(), { A: 'ready 0' });
  });

  it('invariant 4: reopens the story once, after a kill in the middle of the landing', async () => {
    const project = createProject();
    await project.ralph('run').exits(0);
    project.aroundGit('*"ralph: land"*', { after: 'kill -9 $PPID' });
    await project.ralph('undo', 'A').exits('SIGKILL');
    project.aroundGit('never', {});
    await project.ralph('run').exits(0);
    assert.deepEqual(subjects(project), ['A: Story A', 'undo-A: Undo "Story A"', 'A: Story A']);
  });
});

describePosix('Update from Base', () => {
  it("merges what the remote has, with the user's hooks and no agent, past the guard", async () => {
    const project = createProject({ files: { 'test/old.test.js': TEST }, config: { review: { human: true } } });
    await project.ralph('run').exits(1);
    await project.ralph('approve', 'A').exits(0);
    await project.ralph('run').exits(0);
    assert.match((await project.ralph('update').exits(0)).stdout, /is up to date with main/);

    const [remote, other] = [project.path('../remote.git'), project.path('../other')];
    project.git('clone', '--bare', '.', remote);
    project.git('remote', 'add', 'origin', remote);
    project.git('clone', remote, other);
    for (const args of [['rm', 'test/old.test.js'], ['commit', '-m', 'Retire a test'], ['push']])
      project.git('-C', other, ...args);
    project.write({ '.git/hooks/commit-msg': '#!/bin/sh\necho "Hooked: yes" >>"$1"\n' });
    await project.ralph('update').exits(0);

    assert.equal(project.git('rev-parse', `${BRANCH}^2`), project.git('-C', other, 'rev-parse', 'HEAD'));
    assert.match(
      project.git('log', '-1', '--format=%an%n%B', BRANCH),
      /^Tester\nupdate: Merge origin\/main\n[^]*Hooked: yes$/,
    );
    assert.deepEqual(project.files(), ['src/A.txt', 'src/base.txt']);
    assert.deepEqual(
      [await project.board(), project.stage.turns()],
      [{ update: 'done verified 1', A: 'done verified 1' }, ['A#1']],
    );

    project.removeFiles('../remote.git');
    assert.match((await project.ralph('update').exits(0)).stdout, /could not be fetched[^]*as of the last fetch/);
  });

  for (const isolation of ['lanes', 'checkout'] as const) {
    it(`gives conflicts to an agent, which may not drop the base's tests (${isolation})`, async () => {
      const project = createProject({
        agent: {
          A: 'echo ours >src/base.txt',
          update: [
            'grep -q "<<<<" src/base.txt && echo both >src/base.txt; mv test/new.test.js "$STAGE"',
            'mkdir -p test; mv "$STAGE/new.test.js" test',
          ],
        },
        config: { isolation, checkScript: CHECK },
      });
      await project.ralph('run').exits(0);
      project.git('switch', 'main');
      project.commit({ 'src/base.txt': 'theirs\n', 'test/new.test.js': TEST });
      assert.match(
        (await project.ralph('update').exits(0)).stdout,
        /conflicts with the branch in src\/base.txt[^]*The guard held/,
      );
      assert.equal(project.git('rev-parse', `${BRANCH}^2`), project.git('rev-parse', 'main'));
      assert.deepEqual(
        [project.landed('src/base.txt'), project.files()],
        ['both', ['src/base.txt', 'test/new.test.js']],
      );
      assert.equal(project.git('status', '--porcelain', '--', ':!.ralph'), '');
    });
  }

  it("guards a file that conflicted, and asks for the user's approval of what an agent resolved", async () => {
    const project = createProject({
      files: { 'test/a.test.js': TEST },
      agent: { A: 'echo // ours >>test/a.test.js', update: [': >test/a.test.js', 'git checkout HEAD test; work'] },
    });
    await project.ralph('run').exits(0);
    project.commit({ 'test/a.test.js': `${TEST}// theirs\n` });
    project.configure({ review: { human: true } });
    assert.match((await project.ralph('update').exits(1)).stdout, /The guard held the change to test\/a.test.js/);
    assert.match((await project.board()).update, /^needs-you review/);
  });

  it('records a merge that changes no file, signed, and never lands a red one', async () => {
    const project = createProject({ agent: { 'update-2': 'true' }, config: { limits: { attempts: 2 } } });
    await project.ralph('run').exits(0);
    project.commit({ 'src/A.txt': 'A works\n' });
    project.stage.install(
      'signer',
      `cat >/dev/null; echo "\n[GNUPG:] SIG_CREATED " >&2; echo "-----BEGIN PGP SIGNATURE-----"`,
    );
    project.git('config', 'commit.gpgsign', 'true');
    project.git('config', 'gpg.program', 'signer');
    await project.ralph('update').exits(0);
    assert.match(project.git('cat-file', 'commit', BRANCH), /\nparent .*\nparent [^]*\ngpgsig /);

    project.commit({ 'src/theirs.txt': 'BROKEN\n' });
    await project.ralph('update').exits(1);
    assert.deepEqual(subjects(project), ['A: Story A', 'update: Merge main']);
  });
});
