import assert from 'node:assert/strict';
import { planned, scriptRole } from '../support/engine/planning';
import { createProject } from '../support/engine/project';
import { projectWithClaude } from '../support/engine/recorded-claude';

const NEXT_CENTURY = 4_102_444_800;
const LIMIT = `replay usage-limit 's/1798226650/${NEXT_CENTURY}/g'; exit 1`;
const DONE = 'work; replay success';
const conversationIn = (args = '') => /--(session-id|resume) (\S+)/.exec(args)?.slice(1) ?? [];

describe("an agent's trouble", () => {
  it('invariant 6: a usage limit is waited out with no agent running, and the conversation goes on as one iteration', async () => {
    const project = projectWithClaude({
      agent: { A: [`touch src/half.txt; ${LIMIT}`, 'work; replay resume-after-limit'] },
      config: { limits: { attempts: 1 } },
    });
    const run = project.ralph('run', '1');
    await run.prints(/at its usage limit\. Trying again in \d+h/);
    const { waiting, stories } = await project.status();
    assert.equal(waiting?.until, '2100-01-01T00:00:02.000Z');
    assert.equal((await project.processes()).length, 2, 'Only the runner and its lifeline should be alive.');
    await project.ralph('retry-now').exits(0);
    await run.exits(0);

    assert.deepEqual(conversationIn(project.stage.notes()[1]), ['resume', stories[0].conversation]);
    assert.match(project.stage.prompts('A')[1], /^You were interrupted/);
    assert.ok(project.files().includes('src/half.txt'));
    const { iterations, costUsd, costIsEstimate } = await project.status();
    assert.deepEqual([iterations, costUsd, costIsEstimate], [1, 0.00756, true]);
    assert.match(run.stdout, /A {2}Story A .* tokens · \$0\.01 \(estimate\)/);
  });

  it("a planner's usage limit is waited out too, unless it lasts longer than a run may", async () => {
    const project = projectWithClaude({ stories: [] });
    const soon = `replay usage-limit "s/1798226650/$(($(date +%s) + 1))/g"; exit 1`;
    scriptRole(project, 'planner', soon, { stories: [planned('S-1')] });
    assert.match((await project.ralph('quick-plan', 'Bills').exits(0)).stdout, /usage limit\. Trying again[^]*S-1/);

    const waiting = projectWithClaude({ stories: [] });
    scriptRole(waiting, 'planner', LIMIT);
    await waiting.refuses(['quick-plan', 'Bills'], 'agent-failed', 'planner');
  });

  it('resumes in a later run too, and starts afresh once the user has said more or the conversation is gone', async () => {
    const project = projectWithClaude({ agent: { A: [LIMIT, LIMIT, LIMIT, 'replay resume-unknown; exit 1', DONE] } });
    for (const guidance of [undefined, 'Mind the gap', undefined]) {
      const run = project.ralph('run');
      await run.prints(/usage limit\. Trying/);
      await project.ralph('stop').exits(0);
      await run.exits(130);
      if (guidance) await project.ralph('guide', guidance).exits(0);
    }
    await project.ralph('run').exits(0);

    const ways = project.stage.notes().map((args) => conversationIn(args)[0]);
    assert.deepEqual(ways, ['session-id', 'resume', 'session-id', 'resume', 'session-id']);
    assert.deepEqual(await project.board(), { A: 'done verified 1' });
  });

  it('invariant 6: an outage is tried again after a growing wait, and uses up neither attempts nor iterations', async () => {
    const outage = 'replay slow-500; exit 1';
    const project = projectWithClaude({
      agent: { A: [outage, outage, 'replay usage-limit-apikey; exit 1', DONE] },
      config: { limits: { attempts: 1, iterations: 1 } },
    });
    const run = project.ralph('run');
    await run.prints(/cannot reach its model\. Trying again in 5s[^]*again in 10s/);
    await project.ralph('retry-now').exits(0);
    await run.prints(/usage limit\. Trying again in 20s/);
    await project.ralph('retry-now').exits(0);
    await run.exits(0);
    assert.deepEqual(project.stage.turns(), ['A#1', 'A#1', 'A#1', 'A#1']);
  });

  it('invariant 9: a wait ends with the time of the run', async () => {
    const project = projectWithClaude({ agent: { A: LIMIT }, config: { limits: { runSeconds: 2 } } });
    await project.ralph('run').exits(3);
    assert.deepEqual(await project.board(), { A: 'ready 0' });
  });

  for (const [name, script, ...refusal] of [
    [
      'a login that is lost in mid-sprint, though the agent exits 0',
      'replay not-logged-in',
      'signed-out',
      /claude auth login/,
    ],
    ['a refused key, without sitting through its retries', 'replay slow-401 5q; exec hold retries', 'signed-out'],
    ['a billing error', 'replay quota; exit 1', 'billing', 'Credit balance is too low'],
  ] as const) {
    it(`invariant 6: the run ends at ${name}`, async () => {
      const project = projectWithClaude({ stories: ['A', 'B', 'C'], agent: { A: DONE, B: script } });
      await project.refuses('run', ...refusal);
      assert.deepEqual(await project.board(), { A: 'done verified 1', B: 'ready 0', C: 'ready 0' });
      assert.deepEqual(await project.processes(), []);
    });
  }

  it('invariant 6: three instant failures in a row end the run, whatever their words, and fewer cost nothing', async () => {
    const dies = 'echo "Kaputt" >&2; exit 1';
    const project = createProject({ stories: ['A', 'B'], agent: { A: [dies, dies, 'work'], B: dies } });
    await project.refuses('run', 'agent-failed', '3', 'Kaputt');
    assert.deepEqual(project.stage.turns(), ['A#1', 'A#1', 'A#1', 'B#1', 'B#1', 'B#1']);
    assert.deepEqual(await project.board(), { A: 'done verified 1', B: 'ready 0' });
  });

  it('checks the work of an agent that exits 1, hangs after its result, or goes silent, and notes that', async () => {
    const project = projectWithClaude({
      stories: ['Exits', 'Lingers'],
      agent: { Exits: `${DONE}; exit 1`, Lingers: `${DONE}; exec hold after` },
    });
    await project.ralph('run').exits(0);
    project.configure({ agent: 'claude', limits: { idleSeconds: 1 } });
    project.writeStories(['Exits', 'Lingers', 'Stalls']);
    project.stage.script('Stalls', ['work; replay success 3q; exec hold midway']);
    await project.ralph('run').exits(0);

    const [exits, lingers, stalls] = (await project.status()).stories.map(({ notes }) => notes.join());
    assert.match(exits, /exited with code 1/);
    assert.equal(lingers, '');
    assert.match(stalls, /limits\.idleSeconds/);
  });

  it('suggests splitting a story after a full context, or the same failure twice', async () => {
    const project = projectWithClaude({
      stories: ['Full', 'Same', 'Differs'],
      agent: { Full: ['true', 'replay context; exit 1'], Same: 'botch', Differs: ['true', 'botch'] },
      config: { limits: { attempts: 2 } },
    });
    assert.match((await project.ralph('run').exits(1)).stdout, /Consider splitting the story/);
    const signs = (await project.status()).stories.map(({ advice }) => advice?.split('.')[0]);
    assert.deepEqual(signs, [
      'The agent ran out of context',
      'Two attempts in a row failed in the same way',
      undefined,
    ]);
  });
});
