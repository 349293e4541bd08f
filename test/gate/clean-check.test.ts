import assert from 'node:assert/strict';
import { BRANCH, CHECK, createProject, type Plan } from '../support/engine/project';

/** Like tsc, this builds into an ignored folder and never empties it. */
const BUILD = 'mkdir -p dist && cp src/*.sh dist/ && sh dist/main.sh';
const BUILT = { '.gitignore': 'dist/\n', 'src/util.sh': 'answer=42\n', 'src/main.sh': '. dist/util.sh\n' };
const RENAME = 'mv src/util.sh src/maths.sh';
const IMPORT = 'echo ". dist/maths.sh" >src/main.sh';
const ONLY_THERE = /passes in the folder where the last agent wrote it[^]*stale build output/;

describe('a check at the gate', () => {
  const FALSE_PASSES: Record<string, Plan> = {
    'stale build output': { files: BUILT, config: { checkScript: BUILD }, agent: { A: RENAME } },
    'a package that is not declared': {
      files: { '.gitignore': 'deps/\n' },
      config: { setupScript: 'mkdir -p deps', checkScript: '[ ! -e src/A.txt ] || [ -e deps/extra ]' },
      agent: { A: 'work; touch deps/extra' },
    },
    'what set-up made from an older schema': {
      files: { '.gitignore': 'client\n', schema: 'email\n' },
      config: { setupScript: 'cp schema client', checkScript: 'grep email client' },
      agent: { A: 'echo address >schema' },
    },
    'an empty folder': {
      config: { checkScript: '[ ! -e src/A.txt ] || [ -d uploads ]' },
      agent: { A: 'work; mkdir uploads' },
    },
  };
  for (const [name, plan] of Object.entries(FALSE_PASSES)) {
    it(`invariant 13: does not see ${name}, and tells the next agent why it failed`, async () => {
      const project = createProject({ ...plan, config: { ...plan.config, limits: { attempts: 2 } } });
      await project.ralph('run').ended;
      assert.deepEqual(project.log(), []);
      assert.match(project.stage.prompts('A')[1], ONLY_THERE);
    });
  }

  it("does not blame the clean copy for work that fails in the agent's folder too", async () => {
    const project = createProject({
      files: BUILT,
      config: { checkScript: BUILD },
      agent: { A: ['echo false >src/main.sh', IMPORT + `; ${RENAME}`] },
    });
    await project.ralph('run').exits(0);
    assert.match(project.stage.prompts('A')[1], /The check failed/);
    assert.doesNotMatch(project.stage.prompts('A')[1], ONLY_THERE);
  });

  it('invariant 13: has the commit, all of it, and copyFiles, and nothing else', async () => {
    const project = createProject({
      files: { '.gitignore': 'out/\n.env\nCLAUDE.local.md\n', 'hidden/test.txt': '' },
      config: { copyFiles: ['.env'], checkScript: 'note $(find . -path ./.git -prune -o -print | LC_ALL=C sort)' },
      agent: { A: 'work; mkdir -p out empty/too; touch out/a; git init -q src; report {}' },
    });
    project.write({ '.env': '', 'CLAUDE.local.md': '' });
    project.git('sparse-checkout', 'set', 'src');
    await project.ralph('run').exits(0);
    assert.equal(
      project.stage.notes().at(-1),
      '. ./.env ./.gitignore ./hidden ./hidden/test.txt ./src ./src/A.txt ./src/base.txt',
    );
  });

  it("is not failed by another story's build output", async () => {
    const project = createProject({
      stories: ['A', 'B'],
      files: { '.gitignore': 'dist/\n' },
      config: { checkScript: 'mkdir -p dist && cp src/* dist && ! grep -r BROKEN dist', limits: { attempts: 1 } },
      agent: { A: 'botch' },
    });
    await project.ralph('run').exits(1);
    assert.deepEqual(await project.board(), { A: 'needs-you attempts 1', B: 'done verified 1' });
  });

  it('costs a story one set-up, and hands its lane to the next agent as it is', async () => {
    const project = createProject({
      stories: ['A', 'B'],
      files: { '.gitignore': 'deps\nbuilt\n' },
      config: { setupScript: 'note set-up; touch deps', checkScript: 'note "check $CI"; touch built' },
      agent: { A: 'work', B: 'work; note "agent has" built deps "$(ls built deps | wc -l | xargs)"' },
    });
    project.write({ '.git/hooks/pre-commit': '#!/bin/sh\ntest -e deps' });
    await project.ralph('run').exits(0);
    const pair = ['set-up', 'check true'];
    assert.deepEqual(project.stage.notes(), [...pair, ...pair, 'agent has built deps 2', ...pair]);
  });

  it('invariant 13: does not see what a commit hook has built', async () => {
    const project = createProject({
      files: { '.gitignore': 'deps/\n' },
      config: {
        setupScript: 'mkdir deps',
        checkScript: '[ ! -e src/A.txt ] || [ -e deps/built ]',
        limits: { attempts: 1 },
      },
    });
    project.write({ '.git/hooks/pre-commit': '#!/bin/sh\ntouch deps/built' });
    await project.ralph('run').exits(1);
  });

  it('invariant 13: has the change at HEAD for a set-up that builds from there', async () => {
    const project = createProject({
      files: { '.gitignore': 'build\n' },
      config: {
        setupScript: 'mkdir build; git archive HEAD | tar -x -C build',
        checkScript: `cd build && ${CHECK}`,
      },
      agent: { A: ['botch', 'work'] },
    });
    await project.ralph('run').exits(0);
    assert.deepEqual([project.landed('src/A.txt'), project.log()], ['A works', ['A: Story A']]);
  });

  it("takes in the lock file that set-up has made, and not an installed package's", async () => {
    const project = createProject({
      config: { setupScript: 'mkdir -p node_modules/a; touch node_modules/a/yarn.lock yarn.lock' },
      agent: { A: 'echo {} >package.json' },
    });
    await project.ralph('run').exits(0);
    assert.deepEqual(project.files(), ['package.json', 'src/base.txt', 'yarn.lock']);
  });

  it("cleans nothing in the user's own folder, and the report says so", async () => {
    const project = createProject({ files: { '.gitignore': 'deps/\n' }, config: { isolation: 'checkout' } });
    project.write({ 'deps/mine': 'mine' });
    await project.ralph('run').exits(0);
    assert.equal(project.read('deps/mine'), 'mine');
    assert.match((await project.ralph('report').exits(0)).stdout, /the checks were not clean/);
  });
});

describe('a check that rewrites the change', () => {
  const FIX = 'if grep -qs BROKEN src/A.txt; then edit s/BROKEN/fixed/ src/A.txt; fi';

  for (const isolation of ['lanes', 'checkout'] as const) {
    it(`invariant 2: has its edits committed and checked, with isolation ${isolation}`, async () => {
      const project = createProject({
        config: { isolation, checkScript: `note "$(git show HEAD:src/A.txt)"; ${FIX}; rm -f src/junk; ${CHECK}` },
        agent: { A: 'botch; touch src/junk' },
      });
      await project.ralph('run').exits(0);
      assert.deepEqual(project.stage.notes(), ['', 'A is BROKEN', 'A is fixed']);
      assert.deepEqual([project.files(), project.landed('src/A.txt')], [['src/A.txt', 'src/base.txt'], 'A is fixed']);
      assert.match((await project.status()).stories[0].notes.join(), /rewrote src\/A\.txt, src\/junk/);
    });
  }

  it('gets its second run even if it failed, as a fixer does when it has changed something', async () => {
    const project = createProject({ config: { checkScript: `${CHECK} || { ${FIX}; false; }` }, agent: { A: 'botch' } });
    await project.ralph('run').exits(0);
    assert.deepEqual(await project.board(), { A: 'done verified 1' });
  });

  it('is guarded again', async () => {
    const project = createProject({
      config: {
        checkScript: `[ ! -e src/A.txt ] || printf '<<<<<<< a\\n1\\n=======\\n2\\n>>>>>>> b\\n' >src/A.txt`,
        limits: { attempts: 1 },
      },
    });
    await project.ralph('run').exits(1);
    assert.match((await project.status()).stories[0].detail ?? '', /conflict markers/);
  });

  it('invariant 2: lands nothing if it rewrites the change each time', async () => {
    const project = createProject({
      config: { checkScript: '[ ! -e src/A.txt ] || echo again >>src/A.txt', limits: { attempts: 1 } },
    });
    await project.ralph('run').exits(1);
    assert.match((await project.status()).stories[0].detail ?? '', /keeps rewriting src\/A\.txt/);
  });

  it('leaves an edit to another file for the next agent to make', async () => {
    const project = createProject({
      files: { schema: 'one\n', client: 'one\n' },
      config: { setupScript: 'true', checkScript: 'cp schema client && git diff --exit-code' },
      agent: { A: ['echo two >schema', 'cp schema client'] },
    });
    await project.ralph('run').exits(0);
    assert.deepEqual([project.landed('client'), project.stage.turns()], ['two', ['A#1', 'A#2']]);
  });

  it('keeps its edits to other files out of the commit', async () => {
    const project = createProject({ stories: ['A', 'B'], config: { checkScript: 'echo formatted >src/base.txt' } });
    await project.ralph('run').exits(0);
    assert.equal(project.git('diff', '--name-only', 'main', BRANCH), 'src/A.txt\nsrc/B.txt');
  });
});

describe('cache', () => {
  it('is kept between checks, except for the last one', async () => {
    const checkScript = 'note $(ls -d deps .next/* 2>/dev/null); mkdir -p deps .next/cache .next/out';
    const project = createProject({
      stories: ['A', 'B'],
      files: { '.gitignore': 'deps\n.next\n' },
      config: { cache: ['deps/', '.next/cache'], checkScript },
    });
    await project.ralph('run').exits(0);
    assert.deepEqual(project.stage.notes(), ['', '.next/cache deps', '.next/cache deps', '']);
    await project.ralph('close', '--merge').exits(0);
  });

  it('sees a new time on each file that changed, even if the agent kept an old one', async () => {
    const project = createProject({
      files: { '.gitignore': 'out\n' },
      config: {
        cache: ['out'],
        checkScript: 'mkdir -p out; if [ -e src/A.txt ]; then note $(find src -newer old); fi',
        setupScript: 'touch -t 202001010000 old',
      },
      agent: { A: 'work; touch -t 200101010000 src/A.txt' },
    });
    await project.ralph('run').exits(0);
    assert.match(project.stage.notes()[0], /src\/A\.txt/);
  });

  it('invariant 13: cannot end in a finished sprint or a merge when it is stale, until the branch is fixed', async () => {
    const project = createProject({
      files: BUILT,
      config: { cache: ['dist'], checkScript: BUILD },
      agent: { A: RENAME },
    });
    await project.refuses('run', 'red-check');
    assert.deepEqual(await project.board(), { A: 'done 1' });
    assert.match((await project.ralph('report').exits(0)).stdout, /failed a check without the cache/);
    await project.refuses('run', 'red-check');
    await project.refuses(['close', '--merge'], 'cannot-ship', '"cache"');

    project.commitToSprint({ 'src/main.sh': '. dist/maths.sh\n' });
    await project.ralph('run').exits(0);
    assert.deepEqual(await project.board(), { A: 'done 1' });
    await project.ralph('close', '--merge').exits(0);
  });

  it('invariant 13: still needs its last check after the user has rebased the branch', async () => {
    const project = createProject({
      files: BUILT,
      config: { cache: ['dist'], checkScript: BUILD },
      agent: { A: RENAME },
    });
    await project.refuses('run', 'red-check');
    project.commit({ 'src/more.txt': '' });
    project.git('rebase', '-q', 'main', BRANCH);
    project.git('switch', '-q', 'main');
    await project.refuses('run', 'red-check');
    await project.refuses(['close', '--merge'], 'cannot-ship');
  });

  it('leaves the last check to the next run after a stop, and verifies again after a fault of the machine', async () => {
    const checkScript = '[ -e deps ] || [ ! -e src/A.txt ] || { hold last; [ ! -e "$STAGE/down" ]; } && mkdir -p deps';
    const project = createProject({ files: { '.gitignore': 'deps\n' }, config: { cache: ['deps'], checkScript } });
    const run = project.ralph('run');
    await project.stage.held('last');
    await run.signal('SIGTERM').exits(130);

    project.write({ '../stage/down': '' });
    await project.refuses(['close', '--merge'], 'cannot-ship');
    await project.refuses('run', 'red-check');
    project.removeFiles('../stage/down');
    await project.ralph('run').exits(0);
    assert.deepEqual(await project.board(), { A: 'done verified 1' });
  });

  it('must name a path inside the project', async () => {
    for (const name of ['/tmp/target', '../target', '~/.cache', 'C:\\target', '.', '**']) {
      await createProject({ config: { cache: [name] } }).refuses('run', 'invalid-value', '"cache[0]"');
    }
  });
});
