import assert from 'node:assert/strict';
import { projectWithClaude } from '../../support/engine/recorded-claude';

const costing = (dollars: number, keySource = 'ANTHROPIC_API_KEY') =>
  `work; replay success 's/"total_cost_usd":[0-9.]+/"total_cost_usd":${dollars}/; s/"apiKeySource":"[^"]*"/"apiKeySource":"${keySource}"/'`;
const budgets = (notes: string[]) => notes.map((args) => /--max-budget-usd (\S+)/.exec(args)?.[1]);

function sprintCosting(script: string, limits = {}) {
  return projectWithClaude({
    stories: ['A', 'B', 'C'],
    agent: { A: script, B: script, C: script },
    config: { limits },
  });
}

describe('cost', () => {
  it('invariant 9: an agent that bills by use stops at $50, and each is given what is left', async () => {
    const project = sprintCosting(costing(30));
    assert.match((await project.ralph('run').exits(3)).stdout, /limit of \$50\.00. 2 of 3/);
    assert.deepEqual(budgets(project.stage.notes()), ['50.00', '20.00']);
    assert.deepEqual(
      (await project.status()).stories.map(({ costUsd }) => costUsd),
      [30, 30, 0],
    );
  });

  it("binds a subscriber only by a figure of the user's own", async () => {
    const unbound = sprintCosting(costing(30, 'none'));
    assert.match((await unbound.ralph('run').exits(0)).stdout, /\$90\.00 \(estimate\)/);
    await sprintCosting(costing(30, 'none'), { costUsd: 50 }).ralph('run').exits(3);
  });

  it('invariant 6: an agent that is ended by the budget keeps its work, and its attempt', async () => {
    const project = sprintCosting('touch src/half.txt; replay budget; exit 1', { costUsd: 0.01 });
    await project.ralph('run').exits(3);
    assert.equal((await project.board()).A, 'ready 0');
    assert.notEqual(project.git('log', '--all', '--format=%H', '--', 'src/half.txt'), '');
  });

  it('invariant 9: a run stops at its limit of tokens', async () => {
    assert.match(
      (await sprintCosting(costing(0), { tokens: 5000 }).ralph('run').exits(3)).stdout,
      /5000 tokens. 2 of 3/,
    );
  });

  it('warns a subscriber of an inherited key before the first agent, until they choose', async () => {
    const project = projectWithClaude({
      stories: ['A', 'B', 'C'],
      agent: { A: 'work', B: 'work', C: 'work; note "key:$ANTHROPIC_API_KEY"' },
    });
    project.env.ANTHROPIC_API_KEY = 'made-up-for-tests';
    assert.doesNotMatch((await project.ralph('run', '1').exits(3)).stdout, /subscription/);

    project.env.SUBSCRIBER = 'yes';
    assert.match((await project.ralph('run', '1').exits(3)).stdout, /would pay for API usage.*"useApiKey"[^]*▶ B/);

    project.configure({ agent: 'claude', useApiKey: false });
    assert.doesNotMatch((await project.ralph('run').exits(0)).stdout, /subscription/);
    assert.equal(project.stage.notes().at(-1), 'key:');
  });
});
