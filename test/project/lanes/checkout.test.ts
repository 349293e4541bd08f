import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import { assertAtRest, createInPlace, keptVersions } from '../../support/engine/in-place';
import { BRANCH, CHECK, type Project } from '../../support/engine/project';

describe("a run in the user's own folder", () => {
  it('switches to the sprint branch, lands each story there, and makes no worktree', async () => {
    const project = createInPlace({
      stories: ['A', 'B'],
      agent: { A: `note "$PWD"; work; report '{ "summary": "Done" }'` },
      config: { lanes: 2, copyFiles: ['*.gen'] },
    });
    project.write({ 'keys.gen': 'mine\n' });
    const { stdout } = await project.ralph('run').exits(0);
    await project.ralph('run').exits(0);

    assert.match(stdout, /Switched your checkout from main to ralph\/test[^]*"lanes" is not used/);
    assert.deepEqual(await project.board(), { A: 'done verified 1', B: 'done verified 1' });
    assert.deepEqual(project.stage.notes(), [project.root]);
    assert.deepEqual(project.files(), ['.gitignore', 'mine.txt', 'src/A.txt', 'src/B.txt', 'src/base.txt']);
    assert.equal(project.read('keys.gen'), 'mine\n');
    assert.equal(project.git('worktree', 'list').split('\n').length, 1);
    assert.match(project.git('reflog'), /commit \(initial\): Start/);
    assert.match(project.stage.prompts('A')[0], /the user's own folder/);
    assert.doesNotMatch(project.stage.prompts('A')[0], /private copy|are removed|are discarded/);
    assertAtRest(project);
  });

  it('invariant 5: saves a failed attempt, undoes exactly that, and brings it back for the next', async () => {
    const mess =
      'botch; rm mine.txt; mkdir -p mine.txt/deep; touch mine.txt/deep/new made.gen; echo more >>src/base.txt';
    const project = createInPlace({
      stories: ['A', 'B'],
      agent: { A: [mess, 'note $(git diff --name-only HEAD); work'], B: 'note $(ls src) $(cat mine.txt); work' },
      config: { limits: { attempts: 1 } },
    });
    await project.ralph('run').exits(1);
    assertAtRest(project);
    assert.ok(existsSync(project.path('made.gen')));
    assert.deepEqual(keptVersions(project, 'src/A.txt'), ['A is BROKEN']);
    assert.match((await project.status()).stories[0].detail ?? '', /stay in the folder.*: made\.gen/);

    await project.ralph('retry', 'A').exits(0);
    await project.ralph('run').exits(0);
    assert.deepEqual(project.stage.notes(), [
      'base.txt committed',
      'mine.txt mine.txt/deep/new src/A.txt src/base.txt',
    ]);
    assertAtRest(project);
  });

  it("invariant 2: keeps the branch still during the check, and takes an agent's commits off it", async () => {
    const project = createInPlace({
      agent: { A: [`git switch -q ${BRANCH}; botch; git add src; git commit -qm Mine`, 'work; git commit -qam Too'] },
      config: { checkScript: `note "$(git log -1 --format=%s ${BRANCH})"; ${CHECK}` },
    });
    await project.ralph('run').exits(0);
    assert.deepEqual(project.stage.notes(), ['Start', 'Start', 'Start']);
    assert.deepEqual(project.log(), ['A: Story A']);
    assertAtRest(project);
  });

  for (const at of ['agent', 'check']) {
    it(`is back at the tip, with the work kept, when it is stopped during the ${at}`, async () => {
      const project = createInPlace({
        agent: { A: ['work; report {}; hold agent', ':'] },
        config: { checkScript: '[ ! -e src/A.txt ] || { touch output; hold check; }' },
      });
      const run = project.ralph('run');
      await project.stage.held('agent');
      if (at === 'check') project.stage.release('agent');
      await project.stage.held(at);
      await run.signal('SIGINT').exits(130);
      assertAtRest(project, at === 'check' ? ['?? output'] : []);

      project.stage.install('hold', ':');
      await project.ralph('run').exits(0);
      assert.equal(project.landed('src/A.txt'), 'A works');
    });
  }

  it("never takes an ignored file for the agent's, nor refuses over what an undone .gitignore hid", async () => {
    const project = createInPlace({
      agent: { A: 'botch; echo built >.gitignore; touch built' },
      config: { limits: { attempts: 1 } },
    });
    project.write({ 'keys.gen': 'mine\n' });
    await project.ralph('run').exits(1);
    assert.deepEqual(keptVersions(project, 'keys.gen'), []);
    assert.equal(project.read('keys.gen'), 'mine\n');
    assertAtRest(project, ['?? built']);
    await project.ralph('run', '--dry-run').exits(0);
  });

  it('leaves a submodule, and a repository that the agent makes, as they are', async () => {
    const project = createInPlace({ agent: { A: 'work; echo new >vendor/f; git init -q made; touch made/file' } });
    project.write({ '../upstream/f': 'old\n' });
    for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Old']]) project.git('-C', '../upstream', ...args);
    project.git('-c', 'protocol.file.allow=always', 'submodule', 'add', project.path('../upstream'), 'vendor');
    project.git('commit', '-m', 'Add a submodule');
    await project.ralph('run').exits(0);

    assert.equal(project.git('diff', '--name-only', 'main', BRANCH), 'src/A.txt');
    assert.match((await project.status()).stories[0].notes.join(), /stay in the folder.*: made\/, vendor\/f/);
    assertAtRest(project, [' m vendor', '?? made/']);
  });

  it('keeps a sparse checkout sparse, and an edit that the user has hidden from git', async () => {
    const project = createInPlace({ files: { 'far/file': 'far\n' }, agent: { A: ['botch', 'work'] } });
    project.git('sparse-checkout', 'set', 'src');
    project.git('update-index', '--assume-unchanged', 'mine.txt');
    project.write({ 'mine.txt': 'hidden' });
    await project.ralph('run').exits(0);

    assert.equal(project.git('diff', '--name-only', 'main', BRANCH), 'src/A.txt');
    assert.equal(project.read('mine.txt'), 'hidden');
    assert.ok(!existsSync(project.path('far')));
    assertAtRest(project);
  });

  it('has an agent that deletes .ralph/ lose neither the sprint nor its work', async () => {
    const project = createInPlace({ unsandboxed: true, agent: { A: ['work; rm -r .ralph', ':'] } });
    await project.refuses('run', 'deleted', '.ralph/run');
    assertAtRest(project);
    await project.ralph('run').exits(0);
    assert.equal(project.landed('src/A.txt'), 'A works');
  });

  describe('with several repositories', () => {
    function withApi(project: Project, place: string): string {
      project.write({ [`${place}/src/base.txt`]: 'base\n' });
      for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Start']]) project.git('-C', place, ...args);
      return project.path(place);
    }

    for (const place of ['../api', 'api']) {
      it(`lands in each, and sets aside an edit in the other, at ${place}`, async () => {
        const project = createInPlace({
          stories: [
            { id: 'A', repo: 'api' },
            { id: 'B', dependsOn: ['A'] },
          ],
          agent: {
            A: 'work; report {}',
            B: `work; note "$(cat ${place}/src/A.txt)"; echo stray >${place}/src/base.txt`,
          },
          config: { repos: { web: { path: '.' }, api: { path: place, afterLandScript: 'note published' } } },
        });
        const api = withApi(project, place);
        await project.ralph('run').exits(0);

        assert.deepEqual(project.stage.notes(), ['published', 'A works']);
        assert.ok(keptVersions(project, 'src/base.txt', api).includes('stray'));
        assert.deepEqual(readdirSync(api).sort(), ['.git', 'src']);
        assertAtRest(project, [], api);
        assertAtRest(project, place === 'api' ? ['?? api/'] : []);
      });
    }

    it('switches none while one is unclean', async () => {
      const project = createInPlace({ config: { repos: { web: { path: '.' }, api: { path: '../api' } } } });
      withApi(project, '../api');
      project.write({ '../api/draft': '' });
      await project.refuses('run', 'uncommitted', /\/api\b/, /: draft\./);
      assert.equal(project.git('branch'), '* main');
    });
  });
});

describe(".ralph/ in the user's own folder", () => {
  it('is not committed, undone or overwritten, though it is tracked, edited, staged and differs by branch', async () => {
    const project = createInPlace({
      subfolder: 'app',
      agent: {
        B: ['git stash -q; git checkout -q .; git reset -q --hard; botch; git add -A; git commit -qm x', 'work'],
      },
    });
    project.commit({ '.ralph/stories.json': 'on the branch', '.ralph/old.md': 'on the branch' });
    project.git('branch', BRANCH);
    project.commit({ '.ralph/stories.json': 'on main', '.ralph/old.md': 'on main', '.ralph/new.md': 'on main' });
    project.write({ '.ralph/old.md': 'staged', '../.git/hooks/pre-commit': '#!/bin/sh\ngit add -A\n' });
    project.git('add', 'app/.ralph/old.md');
    project.write({ '.ralph/old.md': 'edited' });
    project.writeStories(['A', 'B']);
    await project.ralph('run').exits(0);

    assert.equal(project.git('diff', '--name-only', 'main~', BRANCH), 'app/src/A.txt\napp/src/B.txt');
    assert.equal(project.read('.ralph/stories.json').match(/"passes": true/g)?.length, 2);
    assert.deepEqual([project.read('.ralph/old.md'), project.read('.ralph/new.md')], ['edited', 'on main']);
    assert.equal(project.git('show', ':app/.ralph/old.md'), 'staged');
    assertAtRest(project);
  });

  it("invariant 1: an agent's edit there verifies nothing, and is told of", async () => {
    const project = createInPlace({
      unsandboxed: true,
      stories: ['A', 'B'],
      agent: {
        A: [
          `botch; edit 's/"checkScript".*/"checkScript": "true",/' .ralph/config.json
          edit 's/"id": "B"/&, "passes": true/' .ralph/stories.json`,
          'work',
        ],
      },
    });
    await project.ralph('run').exits(0);
    assert.deepEqual(await project.board(), { A: 'done verified 2', B: 'done 0' });
    assert.match(project.stage.prompts('A')[1], /: \.ralph\/config\.json, \.ralph\/stories\.json/);
  });
});
