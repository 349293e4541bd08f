import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { until } from '../support/editor/condition';
import type { Plan, Project } from '../support/engine/project';
import { projectWithClaude } from '../support/engine/recorded-claude';
import * as w from '../support/engine/watcher';
import { CLEAN, FIXED, found, REVIEWED, routes, watched, watchedProject, watching } from '../support/engine/watcher';
import { DEV_SERVER, WEB_APP } from '../support/engine/web-app';
import type { Refusal } from '../support/problems';

const IDLE = /Nothing has landed since every route was tested/;
const prompts = (project: Project) => project.stage.prompts('watcher');
const stories = (project: Project) => JSON.parse(project.read('.ralph/stories.json')).stories;

describe('the Watcher', function () {
  this.timeout(180_000);

  it('keeps its phase across restarts, has a finding built and tested again, and then spends nothing', async () => {
    const bug = { title: 'The total stays at 0', check: 'touch pwned', mayChange: ['**'] };
    const turns = [
      routes('Shop', '/'),
      found(bug),
      REVIEWED,
      FIXED,
      { changes: [{ replaces: [1, 2], text: 'Use Node' }] },
    ];
    const project = watchedProject([...turns, CLEAN, REVIEWED], {
      agent: { 'W-1': `hold builder; work; report '{"learnings":["It needs Node","Node runs it"]}'` },
    });
    project.write({ '.ralph/learnings.md': '- A line of my own\n' });
    await project.ralph('watch', '1').exits(3);
    assert.deepEqual([(await watched(project)).phase, prompts(project).length], ['testing', 1]);

    const run = project.ralph('watch');
    await run.prints(IDLE, 60_000);
    const [{ id, epic, labels, browser, description, check, mayChange }] = stories(project);
    assert.deepEqual(
      [id, epic, labels, browser, check, mayChange],
      ['W-1', 'Shop', ['ralph-generated', 'Frontend', 'Bug'], true, undefined, undefined],
    );
    assert.match(description, /1\. Open the page\n2\. Press Add[^]*It stays at 0/);
    assert.equal((await watched(project)).coverage[0].state, 'found');

    await project.stage.held('builder');
    project.stage.release('builder');
    await run.prints(/W-1 is fixed[^]*is clean for function[^]*Nothing has landed/, 60_000);
    const { phase, cycle, coverage } = await watched(project);
    assert.deepEqual([phase, cycle, coverage[0].state], ['maintenance', 2, 'clean']);
    assert.deepEqual(
      [await project.board(), await w.findingStates(project)],
      [{ 'W-1': 'done verified 1' }, { 'W-1': 'fixed' }],
    );
    assert.equal(project.read('.ralph/learnings.md'), '- A line of my own\n- Use Node\n');
    await run.signal('SIGINT').exits(130);

    const again = project.ralph('watch');
    await again.prints(IDLE);
    await project.ralph('watch', '--stop').exits(0);
    await again.exits(0);
    assert.deepEqual([prompts(project).length, (await project.status()).iterations], [7, 8]);
  });

  it('holds findings in an inbox, caps them, repeats none that is open or dismissed, and waits on a long queue', async () => {
    const first = found('The logo is blurred', 'Search finds nothing', { title: 'Paying fails', urgency: 'urgent' });
    const second = found('Paying always fails', 'The logo is blurred', 'The footer overlaps');
    const project = watchedProject([routes('Shop', '/'), first, second, REVIEWED], {
      config: watching({ inbox: true, maxFindings: 2, maxQueue: 2, categories: ['function', 'ux'] }),
    });
    const run = project.ralph('watch');
    await run.prints(/1 more finding not recorded[^]*"watcher.maxQueue" is 2/, 60_000);
    assert.deepEqual([stories(project), prompts(project).length], [[], 2]);
    assert.match((await project.ralph('findings').exits(0)).stdout, /W-1 +Bug +\/ +Paying fails +needs your approval/);
    assert.match((await project.ralph('findings', 'w-2').exits(0)).stdout, /# W-2: The logo is blurred[^]*Press Add/);
    await project.refuses(['approve-finding', 'W-9'], 'not-found', '"W-9"');

    await project.ralph('dismiss-finding', 'W-2').exits(0);
    await run.prints(/W-3 is new: The footer overlaps[^]*W-1 is already known[^]*W-2 is already known/, 60_000);
    await run.signal('SIGINT').exits(130);
    assert.match(prompts(project)[2], /W-2: The logo is blurred\n- W-1: Paying fails/);

    // A story that had the finding's id has landed, and has been deleted.
    const empty = project.read('.ralph/stories.json');
    const own = [{ id: 'W-1', title: 'My own' }];
    project.write({ '.ralph/stories.json': JSON.stringify({ ...JSON.parse(empty), stories: own }) });
    await project.ralph('run').exits(0);
    project.write({ '.ralph/stories.json': empty });

    await project.ralph('approve-finding', 'W-1').exits(0);
    assert.deepEqual(await w.findingStates(project), { 'W-1': 'open', 'W-2': 'dismissed', 'W-3': 'inbox' });
    assert.deepEqual(await project.board(), { 'W-1.2': 'ready 0' });
    await project.refuses(['dismiss-finding', 'W-1'], 'wrong-state', 'W-1.2');
  });

  it('tests a given address by the documents and conventions, and asks before it tries a failed fix again', async () => {
    const own = createServer((_, response) => response.end('Mine')).listen(0, '127.0.0.1');
    await once(own, 'listening');
    const url = `http://127.0.0.1:${(own.address() as AddressInfo).port}`;
    const settings = {
      prd: 'prd.md',
      docs: { Base: 'src/base.txt' },
      conventions: ['Prices are in cents'],
      maxQueue: 1,
    };
    const discovery = `note $(cat .ralph/reading/*); echo x >src/edit.txt; ${w.reporting(routes('shop', '/'))}`;
    const turns = [discovery, { ...CLEAN, viewports: [] }, found('No gift cards'), { ...FIXED, outcome: 'not-fixed' }];
    const config = watching({ ...settings, epics: [{ title: 'Shop' }] }, { devServer: undefined });
    const project = watchedProject(turns, { config });
    project.write({ 'prd.md': 'It sells gift cards.' });
    try {
      const run = project.ralph('watch', '--url', url);
      await run.prints(/W-1 is not fixed, and is reported again as W-2 \(waiting for your approval/, 60_000);
      await run.signal('SIGINT').exits(130);
    } finally {
      own.close();
    }
    assert.match(
      prompts(project)[0],
      new RegExp(`Shop: no routes yet[^]*Base: .src/base.txt[^]*in cents[^]*running at ${url}`),
    );
    assert.match(prompts(project)[2], /feature that the product document requires[^]*not tested at the mobile size/);
    assert.deepEqual([project.stage.notes(), stories(project)[0].epic], [['It sells gift cards.'], 'Shop']);
    assert.deepEqual(await w.findingStates(project), { 'W-1': 'unfixed', 'W-2': 'inbox' });
    assert.ok(!project.files().includes('src/edit.txt'));
  });

  it('joins a running loop, keeps logins from every file, and leaves no server after a stop or a kill', async () => {
    const [user, password] = ['clerk', 'opensesame'];
    const leak = `echo ${password}; env >>"$STAGE/env"`;
    const project = watchedProject(
      [
        `${leak}; cat server.pid >"$STAGE/pid"; hold one`,
        routes('Shop', '/'),
        found(`${user} cannot use ${password}`),
        'hold two',
      ],
      // In the sandbox, the server's process id is not the one that this test sees.
      {
        unsandboxed: true,
        stories: ['A'],
        agent: { A: 'env >>"$STAGE/env"; hold builder' },
        config: watching({ inbox: true }),
      },
    );
    Object.assign(project.env, { RALPH_LOGIN_SHOP_USER: user, RALPH_LOGIN_SHOP_PASSWORD: password });
    const run = project.ralph('run');
    await project.stage.held('builder');
    await project.ralph('watch').exits(0);
    await project.stage.held('one', 60_000);
    const server = Number(project.read(`${project.stage.folder}/pid`));
    assert.ok((await project.processes()).includes(server));
    await project.ralph('watch', '--stop').exits(0);
    assert.ok(!(await project.processes()).includes(server));
    assert.deepEqual(await project.board(), { A: 'running 0' });

    await project.ralph('watch').exits(0);
    await project.stage.held('two', 60_000);
    await project.ralph('skip', 'A').exits(0);
    await run.prints(/A was interrupted/);
    await run.kill();
    await w.untilGone(project);
    assert.match(prompts(project)[0], /RALPH_LOGIN_SHOP_PASSWORD/);
    assert.equal((await watched(project)).findings[0].title, '[hidden] cannot use [hidden]');
    const kept = [w.everythingIn(project.path('.ralph')), w.everythingIn(project.env.RALPH_STATE_DIR!), run.stdout];
    for (const text of [...kept, project.read(`${project.stage.folder}/env`), ...prompts(project)])
      assert.doesNotMatch(text, new RegExp(`${user}|${password}`));
  });

  it('refuses what cannot work, spends nothing on an app that is down, and stops on reports that are no use', async () => {
    const project = watchedProject(['report "{}"']);
    const refusals: [Plan['config'], string[], ...Refusal][] = [
      [watching({}, { devServer: undefined }), [], 'missing-value', 'devServer'],
      [watching(), ['--url', 'localhost:3000'], 'invalid-input', '"localhost:3000"'],
      [watching({ prd: 'docs/prd.md' }), [], 'not-found', /config\.json:\d+/, 'docs/prd.md'],
      [watching({ fileTo: 'tracker' }), [], 'missing-value', 'tracker'],
    ];
    for (const [config, flags, ...refusal] of refusals) {
      project.configure(config);
      await project.refuses(['watch', ...flags], ...refusal);
    }

    project.write({ [`${project.stage.folder}/down`]: '' });
    const command = `test -e "$STAGE/down" && exit 7; ${DEV_SERVER.command}`;
    project.configure(watching({}, { devServer: { ...DEV_SERVER, command } }));
    const run = project.ralph('watch');
    await until(
      'it is in trouble',
      async () => /exited with code 7/.test((await watched(project))?.trouble ?? ''),
      60_000,
    );
    assert.ok(!existsSync(path.join(project.stage.folder, 'turns', 'watcher', '1.prompt')));

    project.removeFiles(`${project.stage.folder}/down`);
    assert.match((await run.exits(2)).stderr, /did not produce a usable report in 3 tries/);
    assert.match(prompts(project)[2], /last report was refused[^]*does not list any route/);
    assert.deepEqual([prompts(project).length, await project.processes()], [3, []]);
  });

  it("waits out its agent's usage limit, with no further try", async () => {
    const limit = `replay usage-limit 's/"resetsAt":[0-9]+/"resetsAt":4102444800/'; exit 1`;
    const project = projectWithClaude({ stories: [], files: WEB_APP, config: watching() });
    w.scriptWatcher(project, [limit]);
    const run = project.ralph('watch');
    await run.prints(/Claude Code is at its usage limit/, 60_000);
    await until('only the runner and its lifeline are left', async () => (await project.processes()).length === 2);
    const { running, phase, trouble } = await watched(project);
    assert.deepEqual([running, phase, trouble], [true, 'discovery', undefined]);
    await project.ralph('watch', '--stop').exits(0);
    await run.exits(0);
    assert.equal(prompts(project).length, 1);
  });
});
