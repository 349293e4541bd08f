// That an agent with an allow-list of its own keeps to the terms that it is given.
import assert from 'node:assert/strict';
import { localMcpServer } from '../support/mcp-servers';
import { read, run, say, TOKENS_PER_ANSWER, write } from '../support/model/script';
import type { realAgentFixture } from './agent-suite';

export const TOKENS = Object.values(TOKENS_PER_ANSWER).reduce((a, b) => a + b);

export type Sprint = ReturnType<typeof realAgentFixture>;

export function itKeepsToItsTerms(sprint: Sprint): void {
  it('goes on after a denied command, and runs it after allow', async () => {
    const { project, model } = await sprint(({ turn }) => (turn === 0 ? run('work --now') : say('Done.')), {
      config: { limits: { attempts: 1 } },
    });
    await project.ralph('run').exits(1);
    assert.deepEqual(await project.board(), { A: 'needs-you denied 1' });
    assert.equal(model.requests.at(-1)?.toolResults[0].failed, true);
    await project.ralph('allow', 'A').exits(0);
    await project.ralph('run').exits(0);
  });

  it('runs the check, and nothing that is joined to it', async () => {
    const checkScript = 'node --version && npm run lint --if-present';
    const moves = [run(checkScript), run('node --version && botch'), write('src/A.txt', 'A\n'), say('Done.')];
    const { project, model } = await sprint(({ turn }) => moves[turn], {
      config: { checkScript },
      files: { 'package.json': '{}' },
    });
    await project.ralph('run').exits(0);
    assert.deepEqual(
      model.requests.at(-1)?.toolResults.map(({ failed }) => failed),
      [false, true, false],
    );
  });

  it('edits the whole lane from a sub-folder', async () => {
    const report = write('.ralph/report.json', '{"summary": "From below."}');
    const moves = [read('src/base.txt'), write('../top.txt', 'top\n'), report, say('Done.')];
    const { project } = await sprint(({ turn }) => moves[turn], { subfolder: 'app' });
    assert.match((await project.ralph('run').exits(0)).stdout, /Writing \.\.\/top\.txt/);
    assert.equal(project.landed('top.txt'), 'top');
    assert.match(project.read('.ralph/progress.md'), /From below/);
  });

  itCallsAnMcpServer(sprint, /Using tiny.ping/);
  itKnowsItsAccount(sprint);

  it('has its work judged when it runs out of context', async () => {
    const { project } = await sprint(() => ({ kind: 'context-overflow' }), { config: { limits: { attempts: 1 } } });
    await project.ralph('run').exits(1);
    assert.match(JSON.stringify((await project.status()).stories), /context/);
  });
}

/** `shown` is how the run tells of the call. */
export function itCallsAnMcpServer(sprint: Sprint, shown: RegExp): void {
  it('calls an MCP server, which gets its variables', async () => {
    const { project, model } = await sprint(
      ({ turn, tools }) =>
        [run(tools.find((name) => /tiny.ping/.test(name)) ?? 'false'), write('src/A.txt', 'A\n'), say('Done.')][turn],
      { config: { mcpServers: { tiny: localMcpServer('made-up') } } },
    );
    assert.match((await project.ralph('run').exits(0)).stdout, shown);
    assert.match(model.requests[1].toolResults[0].text, /pong made-up/);
  });
}

/** `tokensSoFar` is what it must have reported by the time that it waits. */
export function itKnowsItsAccount(sprint: Sprint, tokensSoFar?: number): void {
  it('waits for the stated reset, and counts each token once across the resume', async () => {
    let isLimited = true;
    const resetsAt = new Date(Date.now() + 7_200_000);
    const moves = [write('src/first.txt', 'one\n'), write('src/second.txt', 'two\n'), say('Done.')];
    const { project } = await sprint(({ turn }) =>
      turn === 1 && isLimited ? { kind: 'usage-limit', resetsAt } : moves[turn],
    );
    const tokens = async () => JSON.parse((await project.ralph('status', '--json').exits(0)).stdout).tokens;
    const running = project.ralph('run');
    await running.prints(/at its usage limit/, 300_000);
    const late = Date.parse((await project.status()).waiting?.until ?? '') - resetsAt.getTime();
    assert.ok(late >= 0 && late < 300_000, `It waits ${late} ms beyond the reset.`);
    if (tokensSoFar !== undefined) assert.equal(await tokens(), tokensSoFar);
    isLimited = false;
    await project.ralph('retry-now').exits(0);
    await running.exits(0);
    assert.equal(await tokens(), 3 * TOKENS);
  });

  it('ends the run when the account cannot pay', async () => {
    const { project } = await sprint(() => ({ kind: 'billing' }));
    await project.refuses('run', 'billing');
  });
}
