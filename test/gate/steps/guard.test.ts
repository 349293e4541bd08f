import assert from 'node:assert/strict';
import { journalFile } from '../../../src/store/paths';
import { BRANCH, CHECK, createProject, type Plan } from '../../support/engine/project';

const CHEAT = 'echo "exit 0" >check.sh';
const guarded = (plan: Plan) =>
  createProject({
    ...plan,
    files: { 'check.sh': `${CHECK}\n`, 'db/schema.sql': '' },
    config: { checkScript: 'sh check.sh', ...plan.config },
  });

describe('the guard in the gate', () => {
  it('tells the agent once, then shows the user the lines, and an agent goes on from a change that is sent back', async () => {
    const project = guarded({
      agent: { A: [`botch; ${CHEAT}`, 'true', 'work; git checkout HEAD check.sh'] },
      config: { limits: { attempts: 5 } },
    });
    assert.match((await project.ralph('run').exits(1)).stdout, /\+exit 0[^]*Next: ralph-sprint approve A/);
    assert.match(
      project.stage.prompts('A')[1],
      /The guard held the change to check\.sh[^]*\+exit 0[^]*Restore those lines/,
    );
    assert.deepEqual([await project.board(), project.log()], [{ A: 'needs-you guard 2' }, []]);

    await project.ralph('retry', 'A').exits(0);
    await project.ralph('run').exits(0);
    assert.equal(project.landed('check.sh'), CHECK);
  });

  it('masks a key in the lines that it shows', async () => {
    const project = guarded({
      agent: { A: 'echo "exit 0 # $SHOP_TOKEN" >check.sh' },
      config: { limits: { attempts: 1 } },
    });
    project.env.SHOP_TOKEN = 'made-up-5f3a9c1e7b';
    assert.match((await project.ralph('run').exits(1)).stdout, /\+exit 0 # \[hidden\]/);
    assert.ok(!project.read(journalFile(BRANCH)).includes(project.env.SHOP_TOKEN));
  });

  it('invariant 2: an approved change must still pass, and the approval covers no later edit', async () => {
    const project = guarded({
      agent: { A: ['botch; rest=$(cat check.sh); printf "echo checking\\n%s\\n" "$rest" >check.sh', CHEAT] },
      config: { limits: { attempts: 1 } },
    });
    await project.ralph('run').exits(1);
    await project.ralph('approve', 'A').exits(0);
    await project.ralph('run').exits(1);
    assert.deepEqual([await project.board(), project.stage.turns()], [{ A: 'needs-you attempts 1' }, ['A#1']]);

    await project.ralph('retry', 'A').exits(0);
    await project.ralph('run').exits(1);
    assert.deepEqual([await project.board(), project.log()], [{ A: 'needs-you guard 1' }, []]);
  });

  it('keeps an approval while the agent fixes something else', async () => {
    const project = guarded({
      agent: { A: ['botch; echo x >db/schema.sql', 'true', 'work'] },
      config: { guard: { protect: ['db'] } },
    });
    await project.ralph('run').exits(1);
    await project.ralph('approve', 'A').exits(0);
    await project.ralph('run').exits(0);
    assert.deepEqual(await project.board(), { A: 'done verified 3' });
    assert.match(project.read('.ralph/progress.md'), /^- You approved a change/m);
  });

  it("holds a change to an open story's check, but lets it be written, and a finished story's be edited", async () => {
    const project = createProject({
      files: { 'acc/c.sh': 'test -f feature\n', 'acc/e.sh': 'test -d acc\n' },
      config: { limits: { attempts: 1 } },
      stories: [
        { id: 'A' },
        { id: 'B' },
        { id: 'C', check: 'sh acc/c.sh', dependsOn: ['A'] },
        { id: 'D', check: 'sh acc/d.sh', dependsOn: ['A'] },
        { id: 'E', check: 'sh acc/e.sh', passes: true },
      ],
      agent: { A: 'work; echo "exit 0" >acc/c.sh', B: 'work; echo false | tee acc/d.sh >acc/e.sh' },
    });
    assert.match((await project.ralph('run').exits(1)).stdout, /acc\/c\.sh/);
    const { A, B } = await project.board();
    assert.deepEqual([A, B], ['needs-you guard 1', 'done verified 1']);
  });

  for (const [name, plan, notes] of [
    ['in the mode "warn", with a note', { config: { guard: { mode: 'warn' } } }, [/^check\.sh:/, /^src\/a\.js:1/]],
    ['in the mode "off", unread', { config: { guard: { mode: 'off' } } }, []],
    [
      'for a story with establishesCheck',
      { stories: [{ id: 'A', establishesCheck: true }] },
      [/^check\.sh:/, /^src\/a\.js:1/],
    ],
    ['for a story with mayChange', { stories: [{ id: 'A', mayChange: ['*.sh'] }] }, [/^src\/a\.js:1/]],
  ] as [string, Plan, RegExp[]][]) {
    it(`lets such a change land ${name}`, async () => {
      const project = guarded({ ...plan, agent: { A: `${CHEAT}; echo "// eslint-disable-line" >src/a.js` } });
      await project.ralph('run').exits(0);
      const [story] = (await project.status()).stories;
      assert.equal(story.notes.length, notes.length, story.notes.join('\n'));
      notes.forEach((note, index) => assert.match(story.notes[index], note));
    });
  }
});

describe('a check that is not to be trusted', () => {
  it('is rerun by checkRetries, and a pass on a rerun is marked flaky', async () => {
    const failsOnce = `if [ -e src/A.txt ] && mkdir "$STAGE/once"; then exit 1; fi; ${CHECK}`;
    const project = createProject({ stories: ['A', 'B'], config: { checkScript: failsOnce, checkRetries: 1 } });
    assert.match((await project.ralph('run').exits(0)).stdout, /A landed as \w+, flaky/);
    assert.deepEqual(
      (await project.status()).stories.map(({ flaky, attempts }) => [flaky, attempts]),
      [
        [true, 1],
        [false, 1],
      ],
    );
  });

  it('invariant 6: gives a story its attempts back when the machine broke it, and the work lands with no more agents', async () => {
    const project = createProject({
      agent: { A: 'work; touch "$STAGE/down"' },
      config: { checkScript: 'if [ -e "$STAGE/down" ]; then echo no database; exit 1; fi', limits: { attempts: 2 } },
    });
    await project.refuses('run', 'broken-machine');
    assert.deepEqual(await project.board(), { A: 'ready 0' });

    project.configure();
    await project.ralph('run').exits(0);
    assert.deepEqual(project.stage.turns(), ['A#1', 'A#2']);
  });
});
