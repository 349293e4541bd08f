import assert from 'node:assert/strict';
import { existsSync, rmSync } from 'node:fs';
import { takeOver } from '../../../src/features/interactive/actions';
import { offerToSave } from '../../../src/project/lanes/lane-editors';
import { laneAround } from '../../../src/store/reserved-lanes';
import { until } from '../../support/editor/condition';
import { CLI, Command } from '../../support/engine/command';
import type { Project } from '../../support/engine/project';
import { cardOf, openTerminal, projectWithScreen } from '../../support/engine/terminal';
import { describePosix } from '../../support/platform';
import { assertRefused } from '../../support/problems';

const screens = (project: Project) => project.stage.notes().filter((note) => note.startsWith('screen'));
const conversationIn = (note: string) => /--(?:session-id|resume) (\S+)/.exec(note)?.[1];
const takeOverInEditor = (project: Project, id: string) =>
  project.within(() => takeOver(project.workspace, id, 'editor'));

async function inTerminal(plan: Parameters<typeof projectWithScreen>[0] = {}) {
  const project = projectWithScreen(plan);
  const run = project.ralph('run', '--in-editor');
  return { project, run, user: await openTerminal(project, 'A') };
}

describePosix('an agent in a terminal', () => {
  it('gets its prompt in a file, and goes on in one conversation until its report passes the gate', async () => {
    const { project, run, user } = await inTerminal({ stories: [{ id: 'A', notes: 'The word is swordfish.' }] });
    assert.match(
      project.read(`${user.folder}/.ralph/prompt.md`),
      /The user is watching[^]*swordfish[^]*the user's approval/,
    );
    assert.match(screens(project)[0], /^screen Read \.ralph\/prompt\.md .*and do the story that it describes\. --/);
    assert.doesNotMatch(screens(project)[0], /swordfish|Story A/);

    await user.run(`botch; report '{}'`);
    await until('the prompt has the failure', () =>
      project.read(`${user.folder}/.ralph/prompt.md`).includes('src/A.txt:1:1: error'),
    );
    assert.match(project.read(`${user.folder}/.ralph/prompt.md`), /You may run the commands that start/);
    assert.deepEqual(await project.board(), { A: 'running 1' });

    await user.run(`work; report '{"summary": "Fixed.", "learnings": ["Mind the gap"]}'`);
    await run.exits(0);
    assert.deepEqual(await project.board(), { A: 'done verified 2' });
    assert.deepEqual(project.files(), ['src/A.txt', 'src/base.txt']);
    assert.match(project.read('.ralph/progress.md') + project.read('.ralph/learnings.md'), /Fixed[^]*Mind the gap/);
    assert.equal(screens(project).length, 1);
    await user.run('note still here');
  });

  it("has the user's unsaved edits in its lane saved when it reports", async () => {
    const { project, run, user } = await inTerminal();
    const window = await offerToSave(await project.within(async () => laneAround(user.folder)!), async () => {
      project.write({ [`${user.folder}/src/mine.txt`]: 'Typed' });
      return [];
    });
    try {
      await user.run(`work; report '{}'`);
      await run.exits(0);
    } finally {
      window.release();
    }
    assert.equal(project.landed('src/mine.txt'), 'Typed');
  });

  it('is checked on what it had written, while the user types on', async () => {
    const checkScript = 'if [ -e src/A.txt ]; then hold check; fi; ! grep -r BROKEN src';
    const { project, run, user } = await inTerminal({ config: { checkScript } });
    await user.run('work; git add src');
    await project.ralph('check-now', 'A').exits(0);
    await project.stage.held('check');
    await user.run('botch; git status --short | xargs note');
    project.stage.release('check');
    await run.exits(0);
    assert.equal(project.landed('src/A.txt'), 'A works');
    assert.match(project.stage.notes().at(-1)!, /^AM src\/A\.txt/);
  });

  it('keeps its lane while its terminal lives, and what was typed after the landing', async () => {
    const { project, run, user } = await inTerminal({ stories: ['A', 'B', 'C'] });
    await user.run(`work; report '{}'`);
    await cardOf(project, 'A', ({ state }) => state === 'done');
    await user.run('echo afterthought >late.txt');
    await run.crash();
    await project.ralph('run', '1').exits(3);
    assert.equal(project.read(`${user.folder}/late.txt`), 'afterthought\n');

    user.quit();
    await user.terminal.exits(0);
    assert.match((await project.ralph('run').exits(0)).stdout, /A's lane was edited after the story landed/);
    assert.deepEqual(project.files(), ['src/A.txt', 'src/B.txt', 'src/C.txt', 'src/base.txt']);
    assert.match(project.git('log', '--glob=refs/ralph', '--name-only', '--format='), /late\.txt/);
  });

  it('goes to the gate when its terminal is closed, and the next story then gets the same lane', async () => {
    const { project, run, user } = await inTerminal({ stories: ['A', 'B'] });
    await user.run('work; (trap "" HUP; sleep 600 &)');
    await user.terminal.signal('SIGHUP').exits(0);
    const next = await openTerminal(project, 'B');
    assert.equal(next.folder, user.folder);
    await next.run('work; (sleep 600 &)');
    next.terminal.signal('SIGKILL');
    await run.exits(0);
    assert.deepEqual(await project.board(), { A: 'done verified 1', B: 'done verified 1' });
    assert.deepEqual(await project.processes(), []);
  });

  it('costs nothing and opens nothing more when it is closed with no change', async () => {
    const { project, run, user } = await inTerminal({ stories: ['A', 'B'] });
    user.quit();
    assert.match((await run.exits(1)).stdout, /Next: ralph-sprint take-over A, check-now A, or hand-back A/);
    assert.deepEqual(await project.board(), { A: 'needs-you reserved 0', B: 'ready 0' });
  });

  for (const forgets of [false, true]) {
    it(`opens again after a failure, in ${forgets ? 'a new conversation if its own is lost' : 'its conversation'}`, async () => {
      const { project, run, user } = await inTerminal();
      await user.run('botch');
      user.quit();
      await run.exits(1);
      assert.deepEqual(await project.board(), { A: 'needs-you reserved 1' });

      if (forgets) project.write({ [`${project.stage.folder}/forgets`]: '' });
      await takeOverInEditor(project, 'A');
      const again = await openTerminal(project, 'A');
      const [first, second, third] = screens(project);
      assert.match(second, new RegExp(`prompt.md again.* --resume ${conversationIn(first)}`));
      assert.equal(third?.includes('--session-id') ?? false, forgets);
      await again.run('grep -q "A.txt:1:1: error" .ralph/prompt.md && work');
      await project.ralph('check-now', 'A').exits(0);
      assert.deepEqual(await project.board(), { A: 'done verified 2' });
    });
  }

  it('is held by the same guard', async () => {
    const { project, run, user } = await inTerminal({
      files: { 'check.sh': 'true\n' },
      config: { checkScript: 'sh check.sh' },
    });
    await user.run(`work; echo : >check.sh; report '{}'`);
    await cardOf(project, 'A', ({ need }) => need?.reason === 'guard');
    await project.ralph('approve', 'A').exits(0);
    await run.exits(0);
    assert.equal(project.landed('check.sh'), ':');
  });

  it('gets a conflict with the branch in its own lane', async () => {
    const { project, run, user } = await inTerminal();
    project.commitToSprint({ 'src/base.txt': 'theirs\n' });
    await user.run(`echo ours >src/base.txt; report '{}'`);
    await until('the lane has the conflict', () =>
      /conflict with the work so far/.test(project.read(`${user.folder}/.ralph/prompt.md`)),
    );
    assert.match(project.read(`${user.folder}/src/base.txt`), /theirs\n=+\nours/);
    await user.run(`echo both >src/base.txt; report '{}'`);
    await run.exits(0);
    assert.deepEqual([project.landed('src/base.txt'), await project.board()], ['both', { A: 'done verified 1' }]);
  });

  it('is ended by a stop after its runner was killed', async () => {
    const { project, run, user } = await inTerminal();
    await run.kill();
    assert.equal((await project.ralph('stop').exits(0)).stdout, 'Stopped.\n');
    await user.terminal.exits(0);
    assert.deepEqual(await project.processes(), []);
  });

  it('outlives a runner that is killed', async () => {
    const { project, run, user } = await inTerminal();
    await run.kill();
    await user.run(`work; report '{}'`);
    await project.ralph('run').exits(0);
    await user.run('true');
    assert.deepEqual([project.stage.turns(), await project.board()], [[], { A: 'done verified 1' }]);
  });

  it('is ended by a stop, with its work kept', async () => {
    const { project, run, user } = await inTerminal({ agent: { A: 'replay success' } });
    await user.run('work');
    await project.ralph('stop').exits(0);
    await Promise.all([run.exits(130), user.terminal.exits(0)]);
    assert.deepEqual([await project.processes(), await project.board()], [[], { A: 'ready 0' }]);
    await project.ralph('run').exits(0);
    assert.equal(project.landed('src/A.txt'), 'A works');
  });

  it('is refused for an agent that has no screen', async () => {
    const project = projectWithScreen({ config: { agent: { kind: 'command', command: ['scripted-agent'] } } });
    await project.refuses(['run', '--in-editor'], 'unsupported', 'scripted-agent');
  });
});

describePosix('Take Over and Hand Back', () => {
  it('stop a headless agent, resume it in its folder with its work, and return it to the loop', async () => {
    const project = projectWithScreen({
      agent: { A: ['pwd | xargs note; echo half >half.txt; hold A', 'work; replay success'] },
    });
    const run = project.ralph('run');
    await project.stage.held('A');
    await takeOverInEditor(project, 'A');
    const user = await openTerminal(project, 'A');
    const [headless, folder, screen] = project.stage.notes();
    assert.equal(user.folder, folder);
    assert.match(screen, new RegExp(`I have joined you.* --resume ${conversationIn(headless)}`));

    await user.run('echo more >>half.txt');
    await project.ralph('hand-back', 'A').exits(0);
    await Promise.all([user.terminal.exits(0), run.exits(0)]);
    assert.match(project.stage.notes().at(-1)!, new RegExp(`^--print.* --resume ${conversationIn(headless)}`));
    assert.match(project.stage.prompts('A')[1], /Nobody is watching/);
    assert.deepEqual([project.landed('half.txt'), await project.board()], ['half\nmore', { A: 'done verified 1' }]);
  });

  it('land nothing half done for a user who only looked, whatever agent and model that run was given', async () => {
    const config = { agent: { kind: 'command' as const, command: ['true'] } };
    const project = projectWithScreen({ agent: { A: 'echo half >half.txt; hold A' }, config });
    const first = project.ralph('run', '--agent', 'claude', '--model', 'opus');
    await project.stage.held('A');
    await first.signal('SIGTERM').exits(130);
    await takeOverInEditor(project, 'A');
    const run = project.ralph('run');
    (await openTerminal(project, 'A')).quit();
    await run.exits(1);
    assert.match(screens(project)[0], new RegExp(`--resume ${conversationIn(project.stage.notes()[0])}`));
    assert.deepEqual(await project.board(), { A: 'needs-you reserved 0' });
  });

  it('leave a story headless for the rest of an interactive run', async () => {
    const { project, run } = await inTerminal();
    await project.ralph('hand-back', 'A').exits(0);
    await run.exits(0);
    assert.deepEqual([screens(project).length, project.stage.turns()], [1, ['A#1']]);
  });

  it('stop nothing when the agent has no screen', async () => {
    const project = projectWithScreen({
      agent: { A: 'hold A; work' },
      config: { agent: { kind: 'command', command: ['scripted-agent'] } },
    });
    const run = project.ralph('run');
    await project.stage.held('A');
    await assertRefused(takeOverInEditor(project, 'A'), 'unsupported', 'scripted-agent', 'Open Lane');
    project.stage.release('A');
    await run.exits(0);
    assert.deepEqual(project.stage.turns(), ['A#1']);
  });
});

describePosix('Open Lane', () => {
  async function stuckAndOpened(stories = ['A']) {
    const config = { limits: { attempts: 1 }, setupScript: 'touch installed' };
    const project = projectWithScreen({ stories, config, agent: { A: ['botch; echo kept >kept.txt', 'work'] } });
    await project.ralph('run', '--story', 'A').exits(1);
    return { project, lane: (await project.ralph('open-lane', 'A').exits(0)).stdout.trim() };
  }

  it("restores a story's work, leaves it alone while others run, and sends the fix through the gate", async () => {
    const { project, lane } = await stuckAndOpened(['A', 'B']);
    assert.equal(project.read(`${lane}/src/A.txt`), 'A is BROKEN\n');
    assert.ok(existsSync(`${lane}/installed`));
    project.write({ [`${lane}/src/A.txt`]: 'Still BROKEN\n' });
    await project.ralph('run').exits(1);
    assert.deepEqual(await project.board(), { A: 'needs-you reserved 1', B: 'done verified 1' });
    assert.match((await project.ralph('check-now', 'A').exits(1)).stdout, /The check failed/);
    assert.equal(project.read(`${lane}/src/B.txt`), 'B works\n');

    project.write({ [`${lane}/src/A.txt`]: 'By hand\n' });
    await project.ralph('check-now', 'A').exits(0);
    assert.deepEqual([project.landed('src/A.txt'), project.landed('kept.txt')], ['By hand', 'kept']);
    assert.deepEqual([project.stage.turns(), (await project.board()).A], [['A#1', 'B#1'], 'done verified 3']);
    assert.ok(!project.files().includes('installed'));
  });

  it('works while the loop is busy with another story', async () => {
    const project = projectWithScreen({ stories: ['B', 'A'], agent: { B: 'hold B; work' } });
    const run = project.ralph('run');
    await project.stage.held('B');
    await project.refuses(['open-lane', 'B'], 'story-running', 'B');
    const lane = (await project.ralph('open-lane', 'A').exits(0)).stdout.trim();
    project.write({ [`${lane}/mine.txt`]: 'mine\n' });
    await project.ralph('check-now', 'A').exits(0);
    project.stage.release('B');
    await run.exits(0);
    assert.deepEqual([project.files(), project.stage.turns()], [['mine.txt', 'src/B.txt', 'src/base.txt'], ['B#1']]);
  });

  it('is no workspace of its own to a command that is typed in it', async () => {
    const project = projectWithScreen({ stories: ['A', 'B'] });
    project.git('add', '.ralph');
    project.git('commit', '-m', 'Plan');
    const lane = (await project.ralph('open-lane', 'A').exits(0)).stdout.trim();
    const inLane = (...args: string[]) => new Command([process.execPath, CLI, ...args], lane, project.env);
    project.write({ [`${lane}/mine.txt`]: 'mine\n' });
    await inLane('check-now', 'A').exits(0);
    assert.match((await inLane('run').exits(2)).stderr, /This folder is a lane/);
    assert.deepEqual(await project.board(), { A: 'done verified 1', B: 'ready 0' });
  });

  it('loses no earlier work when the lane is deleted', async () => {
    const { project, lane } = await stuckAndOpened();
    rmSync(lane, { recursive: true });
    await project.ralph('run').exits(0);
    assert.equal(project.landed('kept.txt'), 'kept');
  });
});
