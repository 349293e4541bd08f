import assert from 'node:assert/strict';
import type { Project } from '../../support/engine/project';
import { projectWithClaude } from '../../support/engine/recorded-claude';

const DONE = 'work; replay success';

const denied = (command: string) => `replay perm-editonly 's/"command":"node -e [^,]*,[^,]*"/"command":"${command}"/g'`;

/** The commands that each of a story's prompts names as denied. */
const toldOf = (project: Project, story: string) =>
  project.stage.prompts(story).map((prompt) => /were denied these.*\n\n```\n([^`]*)\n```/.exec(prompt)?.[1]);

async function needOf(project: Project): Promise<unknown[]> {
  const [{ reason, detail, allow }] = JSON.parse((await project.ralph('status', '--json').exits(0)).stdout).stories;
  return [reason, detail, allow];
}

describe('a denied command', () => {
  it('is told to every later attempt, and the story lands without the user', async () => {
    const project = projectWithClaude({ agent: { A: [`botch; ${denied('pnpm lint')}`, 'botch', DONE] } });
    await project.ralph('run').exits(0);
    assert.deepEqual(toldOf(project, 'A'), [undefined, 'pnpm lint', 'pnpm lint']);
  });

  it('can be allowed once the attempts run out, with those of every attempt, and the live run goes on', async () => {
    const turns = [`botch; ${denied('cd web \\&\\& npm install left-pad')}`, denied('mv a b'), 'botch', DONE];
    const project = projectWithClaude({ stories: ['A', 'B'], agent: { A: turns, B: `hold B; ${DONE}` } });
    project.write({ '.ralph/config.json': project.read('.ralph/config.json').replace('{', '{ // mine') });
    const run = project.ralph('run');
    await project.stage.held('B');
    assert.deepEqual(await needOf(project), [
      'denied',
      'cd web && npm install left-pad\nmv a b',
      ['npm install', 'mv'],
    ]);
    assert.match(
      (await project.ralph('status').exits(0)).stdout,
      /Failed 3 attempts\. 2 commands were denied[^]*it is broken[^]*Denied: mv a b[^]*allow A 'npm install' mv\n.*answer A/,
    );

    await project.ralph('allow', 'A').exits(0);
    project.stage.release('B');
    await run.exits(0);
    const turnArguments = project.stage.notes().filter((args) => args.includes('--session-id'));
    assert.deepEqual(
      turnArguments.map((args) => args.includes('Bash(npm install *)')),
      [false, false, false, false, true],
    );
    assert.equal(toldOf(project, 'A').at(-1), undefined);
    assert.match(project.read('.ralph/config.json'), /\/\/ mine[^]*"allow":\["npm install", ?"mv"\]/);
  });

  it('can be allowed in answer to a question, which can also be answered in words', async () => {
    const asks = `report '{"question": "May I lint?"}'; replay success`;
    const project = projectWithClaude({ agent: { A: [`botch; ${denied('pnpm lint')}`, asks, DONE] } });
    await project.ralph('run').exits(1);
    assert.deepEqual(await needOf(project), ['question', 'May I lint?', ['pnpm lint']]);
    assert.match((await project.ralph('status').exits(0)).stdout, /Next: .*answer A.*\n {2}Or: .*allow A 'pnpm lint'/);

    await project.ralph('allow', 'A').exits(0);
    await project.ralph('run').exits(0);
    assert.match(project.stage.prompts('A')[2], /May I lint\?\n\nThe user's answer: You may now run "pnpm lint"/);
  });

  it('outlasts its run, and is forgotten once it has been allowed', async () => {
    const project = projectWithClaude({ agent: { A: [`botch; ${denied('pnpm lint')}`, 'botch'] } });
    await project.ralph('run', '1').exits(3);
    await project.ralph('run', '1').exits(3);
    project.configure({ agent: 'claude', permissions: { allow: ['pnpm'] } });
    await project.ralph('run').exits(1);
    assert.deepEqual(toldOf(project, 'A'), [undefined, 'pnpm lint', undefined]);
    assert.deepEqual(await project.board(), { A: 'needs-you attempts 3' });
  });

  it('is only noted when the check passes, and is not offered if it only looks', async () => {
    const project = projectWithClaude({
      stories: ['Passes', 'Looks'],
      agent: { Passes: `work; ${denied('npm install x')}`, Looks: `botch; ${denied('grep -r x . | head')}` },
      config: { limits: { attempts: 1 } },
    });
    await project.ralph('run').exits(1);
    const [passes, looks] = (await project.status()).stories;
    assert.deepEqual([passes.notes, looks.reason], [['The agent was not allowed to run: npm install x'], 'attempts']);
  });
});
