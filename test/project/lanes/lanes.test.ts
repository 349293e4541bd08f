import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { takeOver } from '../../../src/features/interactive/actions';
import { joinRunner } from '../../../src/project/ownership/link';
import { lanesFolder } from '../../../src/store/paths';
import { until } from '../../support/editor/condition';
import { CHECK, createProject, type Project } from '../../support/engine/project';
import { projectWithClaude } from '../../support/engine/recorded-claude';
import { cardOf, openTerminal, projectWithScreen } from '../../support/engine/terminal';

const each = (ids: string, script: (id: string) => string | string[]) =>
  Object.fromEntries([...ids].map((id) => [id, script(id)]));
const holding = (ids: string) => ({ stories: [...ids], agent: each(ids, (id) => `hold ${id}; work`) });

async function held({ stage }: Project, ids: string) {
  for (const id of ids) await stage.held(id);
}

function release({ stage }: Project, ids: string) {
  for (const id of ids) stage.release(id);
}

const started = ({ stage }: Project) =>
  stage
    .turns()
    .map((turn) => turn[0])
    .sort()
    .join('');

describe('several lanes', () => {
  it('start the heads of the longest chains first, each with a number of its own', async () => {
    const project = createProject({
      stories: ['A', 'B', 'C', { id: 'D', dependsOn: ['B', 'C'] }],
      agent: each('BC', (id) => `note $RALPH_LANE; hold ${id}; work`),
      config: { lanes: 2 },
    });
    const run = project.ralph('run');
    await held(project, 'BC');
    assert.deepEqual([started(project), project.stage.notes().sort()], ['BC', ['1', '2']]);
    release(project, 'BC');
    await run.exits(0);
  });

  it('are reused, each with its own cache', async () => {
    const project = createProject({
      stories: [...'ABCDEFGHIJ'],
      files: { '.gitignore': 'deps\ncache\n' },
      config: {
        lanes: 2,
        cache: ['cache'],
        setupScript: 'touch deps',
        checkScript: '[ -e deps ] && { [ -e cache ] || note "cold $RALPH_LANE"; touch cache; }',
      },
    });
    await project.ralph('run').exits(0);
    // The last check is the one from nothing.
    const notes = project.stage.notes().slice(0, -1);
    assert.equal(new Set(notes).size, notes.length, notes.join());
    const lanes = await project.within(async () => readdirSync(lanesFolder(project.workspace)));
    assert.ok(lanes.filter((name) => /^\d+$/.test(name)).length <= 4, lanes.join());
  });

  it('each know what the check writes, though it has run in only one of them', async () => {
    const agent = each('AB', (id) => `hold ${id}; work; echo ${id} >coverage.txt`);
    const project = createProject({
      stories: [...'AB'],
      agent,
      config: { lanes: 2, checkScript: 'date >coverage.txt' },
    });
    const run = project.ralph('run');
    await held(project, 'AB');
    release(project, 'AB');
    await run.exits(0);
    assert.deepEqual(project.files(), ['src/A.txt', 'src/B.txt', 'src/base.txt']);
  });

  it('follow a change to their number during a run', async () => {
    const project = createProject(holding('ABCDE'));
    const run = project.ralph('run');
    await held(project, 'A');
    project.configure({ lanes: 3, checkScript: 'false' });
    await held(project, 'BC');

    project.configure({ lanes: 1 });
    await run.prints(/Continuing with 3 lanes[^]*Continuing with 1 lane/);
    release(project, 'AB');
    for (const id of 'AB') await cardOf(project, id, ({ state }) => state === 'done');
    assert.equal(started(project), 'ABC');
    release(project, 'C');
    await held(project, 'D');
    assert.equal(started(project), 'ABCD');
    await run.signal('SIGTERM').exits(130);
  });

  it('invariant 9: keep to the limit of iterations together, and land what they have begun', async () => {
    const project = createProject({ stories: [...'ABCDE'], config: { lanes: 4, limits: { iterations: 3 } } });
    assert.match((await project.ralph('run').exits(3)).stdout, /limit of 3 iterations. 3 of 5/);
    assert.equal(started(project), 'ABC');
  });

  it('invariant 9: share out what the run may spend', async () => {
    const spend = `work; replay success 's/"total_cost_usd":[0-9.]+/"total_cost_usd":2/'`;
    const project = projectWithClaude({
      stories: [...'ABCD'],
      agent: each('ABCD', (id) => `hold ${id}; ${spend}`),
      config: { lanes: 3, limits: { costUsd: 9 } },
    });
    const run = project.ralph('run');
    await held(project, 'ABC');
    release(project, 'A');
    await held(project, 'D');
    const budgets = project.stage.notes().map((args) => /--max-budget-usd (\S+)/.exec(args)?.[1]);
    assert.deepEqual(budgets, ['3.00', '3.00', '3.00', '1.00']);
    await run.signal('SIGTERM').exits(130);
  });

  it("invariant 6: all wait out an agent's usage limit, and go on with their conversations", async () => {
    const limit = `replay usage-limit "s/1798226650/4102444800/g"; exit 1`;
    const done = 'work; replay success';
    const project = projectWithClaude({
      stories: [...'ABCD', { id: 'E', agent: { kind: 'command', command: ['scripted-agent'] } }],
      agent: {
        ...each('AB', (id) => [`hold ${id}; ${limit}`, done]),
        C: done,
        D: done,
        E: `report '{"question": "Which?"}'`,
      },
      config: { lanes: 2, limits: { attempts: 1 } },
    });
    const run = project.ralph('run');
    await held(project, 'AB');
    release(project, 'AB');
    await until('the wait is shown', async () => (await project.status()).waiting);
    assert.equal(started(project), 'ABE');

    await project.ralph('retry-now').exits(0);
    await run.exits(1);
    assert.equal(project.stage.notes().filter((args) => args.includes('--resume')).length, 2);
    assert.equal((await project.status()).iterations, 5);
  });

  it('invariants 5 and 6: are all cut off when one loses its login, with their work kept', async () => {
    const project = projectWithClaude({
      stories: ['A', 'B'],
      agent: { A: 'hold A; replay not-logged-in; exit 1', B: 'work; hold B' },
      config: { lanes: 2 },
    });
    const run = project.ralph('run');
    await held(project, 'AB');
    release(project, 'A');
    await project.refuses(run, 'signed-out');
    assert.deepEqual([await project.board(), await project.processes()], [{ A: 'ready 0', B: 'ready 0' }, []]);
    assert.notEqual(project.git('log', '--all', '--format=%H', '--', 'src/B.txt'), '');
  });

  it('invariant 6: give back the attempts of every story that a dead database failed', async () => {
    const project = createProject({
      stories: ['A', 'B'],
      agent: { A: ['hold A; work', 'hold again'], B: 'hold B; work' },
      config: { lanes: 2, limits: { attempts: 2 }, checkScript: `[ ! -e "$STAGE/dead" ] && ${CHECK}` },
    });
    const run = project.ralph('run');
    await held(project, 'AB');
    project.write({ [`${project.stage.folder}/dead`]: '' });
    release(project, 'A');
    await project.stage.held('again');
    release(project, 'B');
    await project.refuses(run, 'broken-machine');
    assert.deepEqual(await project.board(), { A: 'ready 0', B: 'ready 0' });
  });

  it('finish the stories in hand at a pause, a failed one too, and begin no other', async () => {
    const agent = { A: ['hold A; botch', 'work'], B: 'hold B; work' };
    const project = createProject({ stories: [...'ABC'], agent, config: { lanes: 2 } });
    const run = project.ralph('run');
    await held(project, 'AB');
    const link = await project.within(() => joinRunner(project.workspace));
    await link!.ask('pause');
    release(project, 'AB');
    await run.exits(130);
    assert.deepEqual(await project.board(), { A: 'done verified 2', B: 'done verified 1', C: 'ready 0' });
  });

  it('give the user a story from the queue, though every one of them has an agent', async () => {
    const project = projectWithScreen({
      stories: [...'ABC'],
      agent: holding('BC').agent,
      config: { lanes: 2, checkScript: '[ ! -e src/A.txt ] || hold check' },
    });
    const run = project.ralph('run');
    await Promise.all([held(project, 'BC'), project.stage.held('check')]);
    await project.within(() => takeOver(project.workspace, 'A', 'editor'));
    const user = await openTerminal(project, 'A');
    await user.run(`echo mine >>src/A.txt; report '{}'`);
    release(project, 'BC');
    await run.exits(0);
    assert.equal(project.landed('src/A.txt'), 'A works\nmine');
  });

  it('each open a terminal in an interactive run', async () => {
    const project = projectWithScreen({ stories: [...'ABC'], config: { lanes: 2 } });
    const run = project.ralph('run', '--in-editor');
    const [a, b] = [await openTerminal(project, 'A'), await openTerminal(project, 'B')];
    await b.run(`work; report '{}'`);
    await cardOf(project, 'B', ({ state }) => state === 'done');
    assert.equal((await project.board()).C, 'ready 0');
    b.quit();
    for (const user of [a, await openTerminal(project, 'C')]) await user.run(`work; report '{}'`);
    await run.exits(0);
    assert.equal(project.log().length, 3);
  });
});
