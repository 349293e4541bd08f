import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { GRACE_MS } from '../../../src/git/in-place/memory';
import { until } from '../../support/editor/condition';
import { assertAtRest, createInPlace, keptVersions } from '../../support/engine/in-place';
import { BRANCH, type Project } from '../../support/engine/project';

const HELD_CHECK = '[ ! -e src/A.txt ] || hold check';

/** Runs, and does something while a script holds. */
async function meanwhile(project: Project, at: string, act: () => void, code: number): Promise<string> {
  const run = project.ralph('run');
  await project.stage.held(at);
  act();
  project.stage.release(at);
  return (await run.exits(code)).stderr;
}

describe("invariant 3: in the user's own folder, outside an agent's turn", () => {
  it('a new file is neither committed nor undone, and does not refuse the next run', async () => {
    const project = createInPlace({
      stories: ['A', 'B'],
      agent: { B: ['botch; git add -A', 'work'] },
      config: { checkScript: `touch output; ${HELD_CHECK}; ! grep -rq BROKEN src` },
    });
    project.write({ '.git/hooks/pre-commit': '#!/bin/sh\ngit add -A\n' });
    await meanwhile(project, 'check', () => project.write({ draft: 'mine' }), 0);
    assert.equal(project.git('diff', '--name-only', 'main', BRANCH), 'src/A.txt\nsrc/B.txt');
    assertAtRest(project, ['?? draft', '?? output']);
    await project.ralph('run').exits(0);
  });

  for (const at of ['check', 'hook']) {
    it(`an edit during the ${at} stays, and ends the run before the commit counts`, async () => {
      const project = createInPlace({ config: { checkScript: at === 'check' ? HELD_CHECK : 'true' } });
      if (at === 'hook') project.write({ '.git/hooks/pre-commit': '#!/bin/sh\nhold hook; git add -A\n' });
      const said = await meanwhile(project, at, () => project.write({ 'mine.txt': 'typed' }), 2);
      assert.match(said, /outside an agent's turn.*: mine\.txt\./);
      assert.deepEqual(project.log(), []);
      assert.equal(project.read('mine.txt'), 'typed');
      assertAtRest(project, [' M mine.txt']);

      project.git('commit', '-am', 'Mine');
      await project.ralph('run').exits(0);
      assert.deepEqual(project.log(), ['Mine', 'A: Story A']);
      assert.deepEqual(project.stage.turns(), ['A#1']);
    });
  }

  it("a hook's rewrite of the attempt's file lands, and one that it does not stage is saved and undone", async () => {
    const project = createInPlace();
    project.write({ '.git/hooks/pre-commit': '#!/bin/sh\necho hook >src/A.txt; git add src; echo later >src/A.txt\n' });
    assert.match((await project.ralph('run').exits(0)).stdout, /saved as refs\/ralph\/checkout\/\w+: src\/A\.txt/);
    assert.equal(project.read('src/A.txt'), 'hook\n');
    assert.ok(keptVersions(project, 'src/A.txt').includes('later'));
    assertAtRest(project);
  });

  it("set-up's edit lasts for the run, and is then saved and undone", async () => {
    const project = createInPlace({
      stories: ['A', 'B'],
      config: { setupScript: 'note set-up; echo set-up >mine.txt', checkScript: 'grep set-up mine.txt' },
    });
    await project.ralph('run').exits(0);
    assert.deepEqual(project.stage.notes(), ['set-up', 'set-up', 'set-up']);
    assert.ok(keptVersions(project, 'mine.txt').includes('set-up'));
    assert.equal(project.landed('mine.txt'), 'committed');
    assertAtRest(project);
  });

  for (const isTracked of [true, false]) {
    it(`${isTracked ? 'a tracked' : 'an untracked'} lock file lands with the change to its manifest`, async () => {
      const project = createInPlace({
        files: { 'go.mod': 'old\n', ...(isTracked && { 'go.sum': 'old\n' }) },
        agent: { A: ['botch; echo new >go.mod', 'work'] },
        config: { setupScript: 'cp go.mod go.sum', limits: { attempts: 1 } },
      });
      await project.ralph('run').exits(1);
      await project.ralph('retry', 'A').exits(0);
      await project.ralph('run').exits(0);
      assert.equal(project.landed('go.sum'), 'new');
      assertAtRest(project);
    });
  }
});

describe("when HEAD in the user's own folder is not where it was left", () => {
  for (const [at, move] of [
    ['agent', ['switch', 'other']],
    ['agent', ['switch', '--detach', 'other']],
    ['check', ['switch', 'other']],
  ] as const) {
    it(`after "git ${move.join(' ')}" during the ${at}, the run saves the files, touches none, and ends`, async () => {
      const project = createInPlace({
        agent: { A: at === 'agent' ? 'work; hold agent' : 'work' },
        config: { checkScript: at === 'check' ? HELD_CHECK : 'true' },
      });
      project.git('switch', '--create', 'other');
      project.commit({ 'other.txt': 'other' });
      project.git('switch', 'main');
      const look = () => project.git('status', '--short', '--branch', '--', ':!.ralph');
      let left = '';
      const act = () => {
        project.git(...move);
        left = look();
      };
      assert.match(await meanwhile(project, at, act, 2), /was switched to \w+ during.*saved as refs\/ralph\/checkout/);
      assert.equal(look(), left);
      assert.deepEqual(keptVersions(project, 'src/A.txt'), ['A works']);

      project.git('clean', '--force', 'src');
      await project.ralph('run').exits(0);
      assert.equal(project.git('diff', '--name-only', 'main', BRANCH), 'src/A.txt');
      assert.deepEqual(await project.board(), { A: 'done verified 1' });
    });
  }

  it('before a story, that story does not start', async () => {
    const project = createInPlace({
      unsandboxed: true,
      stories: ['A', 'B'],
      agent: { A: 'work; mv .ralph/stories.json .ralph/away' },
    });
    const run = project.ralph('run');
    await run.prints(/Waiting for you/);
    project.git('switch', 'main');
    project.write({ '.ralph/stories.json': project.read('.ralph/away') });
    await project.refuses(run, 'branch-changed', 'main');
    assert.deepEqual(project.stage.turns(), ['A#1']);
    assert.equal(project.git('branch', '--show-current'), 'main');
  });
});

describe("invariant 4: after a kill in the user's own folder", () => {
  async function crashed(at: 'agent' | 'check'): Promise<Project> {
    const project = createInPlace({
      agent: { A: [`work; report {}; ${at === 'agent' ? 'hold agent' : ''}`, ':'] },
      config: { checkScript: at === 'check' ? HELD_CHECK : 'true' },
    });
    const run = project.ralph('run');
    await project.stage.held(at);
    await run.crash();
    const { mtimeMs } = statSync(project.path('.git/ralph-checkout.json'));
    await until('an edit would be later than the kill', () => Date.now() > mtimeMs + GRACE_MS + 50);
    return project;
  }

  for (const at of ['agent', 'check'] as const) {
    it(`during the ${at}, later edits are left alone and refuse the run, and the work is kept`, async () => {
      const project = await crashed(at);
      project.write({ 'mine.txt': 'typed', draft: 'typed' });
      await project.refuses('run', 'uncommitted', /: mine\.txt, draft\./);
      assertAtRest(project, [' M mine.txt', '?? draft']);

      project.git('stash', 'push', '--include-untracked', '--', 'mine.txt', 'draft');
      await project.ralph('run').exits(0);
      assert.equal(project.git('diff', '--name-only', 'main', BRANCH), 'src/A.txt');
    });
  }

  it("a later edit of the attempt's own file is not undone", async () => {
    const project = await crashed('check');
    project.write({ 'src/A.txt': 'typed' });
    await project.refuses('run', 'uncommitted');
    assert.equal(project.read('src/A.txt'), 'typed');
  });

  it("a later commit on the branch is the user's, and stays on it", async () => {
    const project = await crashed('agent');
    const { mtimeMs } = statSync(project.path('.git/ralph-checkout.json'));
    await until('the reflog can tell it from the turn', () => Date.now() > mtimeMs + GRACE_MS + 1000);
    project.git('switch', BRANCH);
    project.commit({ 'mine.txt': 'typed' }, 'Mine');
    await project.refuses('run', 'uncommitted', 'src/A.txt');
    assert.deepEqual(project.log(), ['Mine']);
  });

  it('a run in lanes puts the folder back too, and starts no branch from the unchecked commit', async () => {
    const project = await crashed('check');
    project.configure();
    project.write({ '.ralph/stories.json': project.read('.ralph/stories.json').replace(BRANCH, 'ralph/next') });
    await project.ralph('run').exits(1);
    assert.equal(project.git('log', '--format=%s', 'ralph/next'), 'Start');
    assertAtRest(project);
  });
});
