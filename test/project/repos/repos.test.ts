import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { BRANCH, createProject, type Project } from '../../support/engine/project';
import { cardOf } from '../../support/engine/terminal';
import { APP, LIB, twoRepos } from '../../support/engine/two-repos';
import type { Refusal } from '../../support/problems';

const logOf = (git: Project['git']) => git('log', '--reverse', '--format=%s', `main..${BRANCH}`);

describe('several repositories', () => {
  it('each have their own branch, baseline and scripts, and a story sees what has landed beside it', async () => {
    const { project, lib } = twoRepos({
      app: { checkScript: 'note "app check"; [ ! -e src/APP.txt ] || [ -e ../lib/src/LIB.txt -a -e ../lib/deps ]' },
      lib: { setupScript: 'touch deps', copyFiles: ['.env'] },
      agent: { LIB: 'note "$(cat .env)"; work', APP: 'cat ../lib/src/LIB.txt >src/APP.txt' },
      config: { checkScript: 'note "lib check"' },
    });
    project.write({ '../lib/.env': 'of lib' });
    await project.ralph('run').exits(0);

    assert.deepEqual([project.log(), logOf(lib)], [['APP: Story APP'], 'LIB: Story LIB']);
    assert.equal(project.landed('src/APP.txt'), 'LIB works');
    assert.equal(lib('ls-tree', '-r', '--name-only', BRANCH), 'src/LIB.txt\nsrc/base.txt');
    assert.deepEqual(project.stage.notes(), ['app check', 'lib check', 'of lib', 'lib check', 'app check']);
    assert.match(project.stage.prompts('APP')[0], /Your story is for app\.[^]*- lib: `\.\.\/lib`/);
    assert.ok(
      project.read('.ralph/progress.md').includes(`## ${BRANCH} in lib\n\nBaseline: ${lib('rev-parse', 'main')}`),
    );
    const { stories } = await project.status();
    assert.deepEqual(
      stories.map(({ repo, verified }) => `${repo} ${verified}`),
      ['app true', 'lib true'],
    );
  });

  it('have a queue each', async () => {
    const { project, lib } = twoRepos({
      stories: ['A', LIB],
      app: { checkScript: '[ ! -e src/A.txt ] || hold check' },
      agent: { LIB: 'hold LIB; work' },
      config: { lanes: 2 },
    });
    const run = project.ralph('run');
    await Promise.all([project.stage.held('check'), project.stage.held('LIB')]);
    project.stage.release('LIB');
    await cardOf(project, 'LIB', ({ state }) => state === 'done');
    assert.deepEqual([project.log(), logOf(lib)], [[], 'LIB: Story LIB']);
    project.stage.release('check');
    await run.exits(0);
  });

  it('may lie one inside the other', async () => {
    const agent = { APP: 'cp vendor/lib/src/LIB.txt src/APP.txt' };
    const { project } = twoRepos({ lib: { path: 'vendor/lib' }, agent, config: { lanes: 2 } });
    await project.ralph('run').exits(0);
    assert.deepEqual([project.files(), project.landed('src/APP.txt')], [['src/APP.txt', 'src/base.txt'], 'LIB works']);
  });

  it('may be listed by a workspace that is none of them', async () => {
    const project = createProject({ stories: [LIB], config: { repos: { lib: { path: 'lib' } } } });
    const lib = project.addRepository('lib');
    project.removeFiles('.git');
    await project.ralph('run').exits(0);
    assert.deepEqual([await project.board(), logOf(lib)], [{ LIB: 'done verified 1' }, 'LIB: Story LIB']);
  });

  it('may be listed in the middle of a sprint', async () => {
    const project = createProject();
    await project.ralph('run').exits(0);
    project.addRepository('../lib');
    project.configure({ repos: { lib: { path: '../lib' }, app: { path: '.' } } });
    project.writeStories([{ id: 'A', passes: true }, LIB]);
    assert.equal((await project.board()).A, 'done verified 1');
    await project.ralph('run').exits(0);
    assert.deepEqual(await project.board(), { A: 'done verified 1', LIB: 'done verified 1' });
    assert.ok(project.read('.ralph/progress.md').includes(`in app\n\nBaseline: ${project.git('rev-parse', 'main')}`));
  });

  it('no longer count a story as done once its own branch is reset', async () => {
    const { project, lib } = twoRepos({});
    await project.ralph('run').exits(0);
    lib('branch', '--force', BRANCH, 'main');
    assert.deepEqual(await project.board(), { APP: 'done verified 1', LIB: 'needs-you gone 0' });
  });

  it("are each checked before any agent, and a refusal names the repository's own script", async () => {
    const { project } = twoRepos({ app: { checkScript: 'false' } });
    const line =
      project
        .read('.ralph/config.json')
        .split('\n')
        .findIndex((text) => text.includes('"false"')) + 1;
    await project.refuses('run', 'red-check', `config.json:${line}`, `${BRANCH} (app)`);
    assert.deepEqual(project.stage.turns(), []);
  });

  it('are each checked in place by `check`', async () => {
    const { project } = twoRepos({});
    project.write({ '../lib/src/bad.txt': 'BROKEN' });
    const { diagnostics } = JSON.parse((await project.ralph('check', '--json').exits(1)).stdout);
    assert.deepEqual(
      diagnostics.map(({ repo, file }: Record<string, string>) => [repo, file]),
      [['lib', 'src/bad.txt']],
    );
  });

  const REFUSED: Record<string, [(project: Project) => unknown, ...Refusal]> = {
    'a story for an unknown one': [
      (project) => project.writeStories([{ id: 'A', repo: 'api' }]),
      'not-found',
      /stories\.json:\d+:\d+/,
      'A',
      '"api"',
      'app, lib',
    ],
    'a path that is not there': [(project) => project.removeFiles('../lib'), 'not-found', 'config.json', /\/lib\b/],
    'a folder that is no repository': [
      (project) => project.removeFiles('../lib/.git'),
      'invalid-value',
      /\/lib\b/,
      'git',
    ],
    'one repository twice': [
      (project) => project.configure({ repos: { app: { path: '.' }, lib: { path: 'src' } } }),
      'duplicate',
      'lib',
      'app',
    ],
    'a submodule of another': [
      (project) => {
        project.git('-c', 'protocol.file.allow=always', 'submodule', 'add', project.path('../lib'), 'lib');
        project.configure({ repos: { app: { path: '.' }, lib: { path: 'lib' } } });
      },
      'unsupported',
      'app',
      'lib',
    ],
  };
  for (const [name, [spoil, ...refusal]] of Object.entries(REFUSED)) {
    it(`refuse ${name}, and make no branch`, async () => {
      const { project } = twoRepos({});
      spoil(project);
      await project.refuses('run', ...refusal);
      assert.equal(project.git('branch', '--list', BRANCH), '');
    });
  }
});

describe("an edit outside the story's repository", () => {
  const STRAY = 'echo fixed >../lib/src/base.txt';
  const keptIn = (lib: Project['git'], notes: string[]) =>
    lib('show', `${/as commit (\w+),/.exec(notes[0])?.[1]}:src/base.txt`);

  it('is left out before the check, kept, and told to the user and the next agent', async () => {
    const { project, lib } = twoRepos({
      stories: ['A'],
      app: { checkScript: '[ ! -e src/A.txt ] || grep -q fixed ../lib/src/base.txt src/A.txt' },
      agent: { A: [`work; ${STRAY}`, 'echo fixed >src/A.txt'] },
    });
    const { stdout } = await project.ralph('run').exits(0);
    const [{ notes, attempts }] = (await project.status()).stories;
    for (const text of [stdout, project.stage.prompts('A')[1], notes[0], project.read('.ralph/progress.md')])
      assert.match(text, /Edits in lib, which is not this story's repository, were left out: src\/base\.txt/);
    assert.deepEqual([attempts, keptIn(lib, notes), logOf(lib)], [2, 'fixed', '']);
  });

  it("invariants 2 and 5: comes off that repository's branch, and is reported after a crash too", async () => {
    const commit = `(cd ../lib; git switch -q ${BRANCH}; git commit -qam Mine)`;
    const { project, lib } = twoRepos({ stories: ['A'], agent: { A: [`${STRAY}; ${commit}; hold A`, 'work'] } });
    const run = project.ralph('run');
    await project.stage.held('A');
    await run.crash();
    await project.ralph('run').exits(0);
    assert.deepEqual([keptIn(lib, (await project.status()).stories[0].notes), logOf(lib)], ['fixed', '']);
  });

  it('is reported when it is in no repository at all', async () => {
    const { project } = twoRepos({ stories: ['A', 'B'], agent: { A: 'work; echo x >../compose.yml' } });
    await project.ralph('run').exits(0);
    const [a, b] = (await project.status()).stories;
    assert.match(a.notes.join(), /outside all of the repositories[^]*state.*compose\.yml/);
    assert.deepEqual(b.notes, []);
  });

  it('is reported from a lane that the user works in', async () => {
    const { project, lib } = twoRepos({ stories: ['A'] });
    await project.ralph('open-lane', 'A').exits(0);
    const folder = (await cardOf(project, 'A', (card) => card.reservation)).reservation!.folder;
    project.write({ [`${folder}/src/A.txt`]: 'by hand\n', [`${folder}/../lib/src/base.txt`]: 'fixed\n' });
    await project.ralph('check-now', 'A').exits(0);
    assert.equal(keptIn(lib, (await project.status()).stories[0].notes), 'fixed');
  });
});

describe('afterLandScript', () => {
  const afterLandScript = 'hold publish; [ ! -e "$STAGE/offline" ] && cp src/$RALPH_STORY_ID.txt "$STAGE/artefact"';
  const artefact = ({ stage }: Project) => `${stage.folder}/artefact`;

  it('publishes before dependants start, which are set up afresh, while others go on', async () => {
    const { project } = twoRepos({
      stories: [APP, LIB, 'OTHER'],
      app: { setupScript: 'cat "$STAGE/artefact" >installed || true' },
      lib: { afterLandScript },
      agent: { APP: 'cp installed src/APP.txt' },
      config: { lanes: 2 },
    });
    const run = project.ralph('run');
    await project.stage.held('publish');
    await cardOf(project, 'OTHER', ({ state }) => state === 'done');
    assert.deepEqual(await project.board(), { APP: 'blocked 0', LIB: 'done verified 1', OTHER: 'done verified 1' });
    project.stage.release('publish');
    await run.exits(0);
    assert.equal(project.landed('src/APP.txt'), 'LIB works');
  });

  it('holds only the dependants when it fails, and runs again in the next run', async () => {
    const { project } = twoRepos({
      stories: [APP, LIB, 'OTHER'],
      lib: { afterLandScript: '[ ! -e "$STAGE/offline" ] || { echo "no registry"; exit 1; }' },
      config: { notifyScript: 'note "$(cat)"' },
    });
    project.write({ [`${project.stage.folder}/offline`]: '' });
    assert.match((await project.ralph('run').exits(1)).stdout, /no registry\n.*after-land\.log\n.*retry LIB/);
    assert.deepEqual(await project.board(), { APP: 'blocked 0', LIB: 'done verified 1', OTHER: 'done verified 1' });
    assert.match((await project.status()).stories[1].afterLand?.detail ?? '', /no registry/);
    assert.equal(JSON.parse(project.stage.notes()[0]).story.reason, 'after-land');

    project.removeFiles(`${project.stage.folder}/offline`);
    await project.ralph('run').exits(0);
    assert.deepEqual(project.stage.turns(), ['LIB#1', 'OTHER#1', 'APP#1']);
  });

  it("publishes no commit of the user's that fails the check", async () => {
    const { project, lib } = twoRepos({ stories: [LIB], lib: { afterLandScript: 'note tried; false' } });
    await project.ralph('run').exits(0);
    lib('switch', BRANCH);
    project.write({ '../lib/src/base.txt': 'BROKEN' });
    lib('commit', '--all', '--message=Mine');
    await project.refuses('run', 'red-check', 'ralph/test (lib)');
    assert.deepEqual(project.stage.notes(), ['tried']);
  });

  it('runs again on a retry, in a live run', async () => {
    const { project } = twoRepos({
      stories: [APP, LIB, 'OTHER'],
      lib: { afterLandScript: '! mkdir "$STAGE/tried"' },
      agent: { OTHER: 'hold OTHER; work' },
      config: { lanes: 2 },
    });
    const run = project.ralph('run');
    await cardOf(project, 'LIB', ({ unpublished }) => unpublished?.failure);
    await project.ralph('retry', 'LIB').exits(0);
    await cardOf(project, 'APP', ({ state }) => state === 'done');
    await run.signal('SIGTERM').exits(130);
  });

  it('invariant 4: is not forgotten in a crash', async () => {
    const { project } = twoRepos({ lib: { afterLandScript }, agent: { APP: 'cp "$STAGE/artefact" src/APP.txt' } });
    const run = project.ralph('run');
    await project.stage.held('publish');
    await run.crash();
    assert.ok(!existsSync(artefact(project)));
    await project.ralph('run').exits(0);
    assert.equal(project.landed('src/APP.txt'), 'LIB works');
  });
});
