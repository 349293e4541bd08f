import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { until } from '../support/editor/condition';
import { createClones } from '../support/engine/clones';
import { BRANCH, CHECK, type Project } from '../support/engine/project';
import { follow, projectOn } from '../support/linear/fixture';
import { BAD_GATEWAY, describeWithLinear, KEY, LinearServer, rateLimited } from '../support/linear/server';
import { Team, type Issue } from '../support/linear/workspace';

const remarksOf = ({ remarks }: Issue) => remarks.map(({ body }) => body);
const trackerOf = async (project: Project) =>
  JSON.parse((await project.ralph('status', '--json').exits(0)).stdout).tracker;

describeWithLinear('a sprint from Linear', () => {
  let server: LinearServer;
  beforeEach(async () => (server = await LinearServer.start()));

  it('builds an issue whose sub-issues are all deleted, and not one that has an archived or an open one', async () => {
    const archivedAt = '2026-01-01';
    const parents = ['All deleted', 'One archived', 'One open'].map((title) => server.add(title));
    server.add('Archived', { parent: parents[1], archivedAt }).moveTo('Done');
    server.add('Open', { parent: parents[2] }).moveTo('Backlog');
    // The deleted ones are the newest, so they are listed first.
    for (const parent of [...parents, ...parents]) server.add('Deleted', { parent, archivedAt, trashed: true });
    const project = projectOn(server);
    await project.ralph('run').exits(0);
    assert.deepEqual(project.log(), ['ENG-1: All deleted']);
  });

  it('takes the most urgent unblocked issue that is no epic, past a second page, a rate limit and a 502', async () => {
    const epic = server.add('Checkout', { priority: 1 });
    const none = server.add('No priority', { description: 'Round it.\n\n- [ ] Up\n- [ ] To cents' });
    const low = server.add('Low', { priority: 4, parent: epic, blockers: [server.add('Shipped').moveTo('Done')] });
    const blocked = server.add('Urgent, after Low', { priority: 1, blockers: [low], related: [none] });
    const high = server.add('High', { priority: 2 }).moveTo('Next Up');
    const theirs = server.add("A person's", { priority: 1 }).moveTo('In Progress');
    const waiting = server.add('Waits for a person', { priority: 1, blockers: [theirs] });
    const tags = [server.addLabel('epic')];
    server.teams.push(new Team('OPS', 'Operations'));
    const others = [
      ...[epic, theirs, waiting, server.add('Later').moveTo('Backlog'), server.add('New').moveTo('Triage')],
      ...[server.add('Loose', { project: null }), server.add('Theirs', { team: server.teams[1] })],
      // Newer issues come first, so these fill the first page.
      ...Array.from({ length: 50 }, (_, index) => server.add(`Epic ${index}`, { tags })),
    ];
    const trails = others.map(({ trail }) => [...trail]);
    server.fail(
      { on: 'Issues', reply: rateLimited({ 'retry-after': '0.2' }) },
      { on: 'Move', reply: BAD_GATEWAY, isLate: true },
      { on: 'CommentCreate', reply: BAD_GATEWAY, isLate: true },
    );
    const project = projectOn(server, {
      agent: { [high.identifier]: `hold high; work; report '{"summary":"As @kim asked, see [this](x)."}'` },
    });

    const run = project.ralph('run');
    await project.stage.held('high');
    assert.deepEqual([high.state.name, low.state.name], ['In Progress', 'Todo']);
    project.stage.release('high');
    assert.match((await run.exits(1)).stdout, /Linear's rate limit was reached/);

    const built = [high, low, blocked, none];
    assert.deepEqual(
      project.log(),
      built.map(({ identifier, title }) => `${identifier}: ${title}`),
    );
    const commits = project.git('log', '--reverse', '--format=%h', '--abbrev=7', `main..${BRANCH}`).split('\n');
    for (const [index, issue] of built.entries()) {
      assert.deepEqual(issue.trail.slice(-2), ['In Progress', 'Done']);
      assert.equal(issue.remarks.length, 1);
      assert.match(issue.remarks[0].body, new RegExp(`on \`${BRANCH}\` as \`${commits[index]}\`. It passed the check`));
    }
    assert.match(high.remarks[0].body, /^> As `@kim` asked, see \\\[this\\\]\(x\)\.$/m);
    assert.match(project.stage.prompts(none.identifier)[0], /Round it\./);
    assert.deepEqual(JSON.parse(project.read('.ralph/stories.json')).stories[0].acceptanceCriteria, ['Up', 'To cents']);
    assert.deepEqual(
      others.map(({ trail }) => trail),
      trails,
    );
    assert.equal((await project.board())[waiting.identifier], 'blocked 0');
  });

  it("follows a person's edits in mid-story, and overwrites none", async () => {
    const edited = server.add('Edited', { priority: 1, description: 'Make it red.' });
    const shelved = server.add('Shelved', { priority: 2 });
    const dependant = server.add('After Shelved', { priority: 2, blockers: [shelved] });
    const [taken, closed, last, raised] = ['Taken', 'Closed', 'Last', 'Raised'].map((title) => server.add(title));
    const project = projectOn(server, {
      agent: { [edited.identifier]: 'hold edited; work', [shelved.identifier]: 'work; hold shelved' },
    });
    const run = project.ralph('run');

    await project.stage.held('edited');
    edited.description = 'Make it blue.';
    taken.moveTo('In Progress');
    closed.moveTo('Done');
    Object.assign(raised, { priority: 3, description: 'Newly worded.' });
    project.stage.release('edited');
    await project.stage.held('shelved');
    shelved.moveTo('Backlog');
    await until('the story is called off', () => project.read('.ralph/stories.json').includes('"gone"'));
    project.stage.release('shelved');
    await run.exits(1);

    assert.deepEqual(project.log(), ['ENG-1: Edited', 'ENG-7: Raised', 'ENG-6: Last']);
    assert.deepEqual([edited.description, edited.state.name, last.state.name], ['Make it blue.', 'Done', 'Done']);
    assert.match(edited.remarks[0].body, /The description changed after the work began/);
    assert.doesNotMatch(raised.remarks[0].body, /description changed/);
    assert.match(project.stage.prompts(raised.identifier)[0], /Newly worded/);
    assert.deepEqual(
      [shelved, dependant, taken, closed].map((issue) => [issue.state.name, ...remarksOf(issue)]),
      [['Backlog'], ['Todo'], ['In Progress'], ['Done']],
    );

    edited.moveTo('Todo');
    project.stage.script(edited.identifier, ['echo blue >src/colour.txt']);
    await project.ralph('run').exits(1);
    assert.match(project.stage.prompts(edited.identifier)[1], /Make it blue/);
    assert.deepEqual([edited.state.name, edited.remarks.length, project.landed('src/colour.txt')], ['Done', 2, 'blue']);
  });

  it('gives a stuck issue a comment and puts it back, and an undone one too', async () => {
    const issue = server.add('Hard');
    const project = projectOn(server, {
      config: { limits: { attempts: 2 } },
      agent: { 'ENG-1': ['botch', 'botch; date >src/more', 'work'] },
    });
    await project.ralph('run').exits(1);
    await project.ralph('run').exits(1);
    assert.deepEqual(issue.trail, ['Todo', 'In Progress', 'Todo']);
    assert.equal(issue.remarks.length, 1);
    assert.match(
      issue.remarks[0].body,
      /stuck on this\. Failed 2 attempts\.\n\n```text\n[^]*it is broken[^]*retry ENG-1/,
    );

    await project.ralph('retry', 'ENG-1').exits(0);
    await project.ralph('run').exits(0);
    assert.deepEqual(issue.trail.slice(3), ['In Progress', 'Done']);

    await project.ralph('undo', 'ENG-1').exits(0);
    assert.equal(issue.state.name, 'Todo');
    assert.match(issue.remarks[2].body, /has been undone/);
  });

  it('puts back an issue that has a question, and one that is skipped in mid-story', async () => {
    const [asked, skipped] = [server.add('Asked'), server.add('Skipped')];
    const project = projectOn(server, {
      agent: { 'ENG-1': `report '{"question":"Up or down?"}'`, 'ENG-2': 'hold second; work' },
    });
    const run = project.ralph('run');
    await project.stage.held('second');
    await project.ralph('skip', 'ENG-2').exits(0);
    await run.exits(1);
    for (const { trail } of [asked, skipped]) assert.deepEqual(trail, ['Todo', 'In Progress', 'Todo']);
    assert.match(remarksOf(asked).join(), /has a question[^]*Up or down\?/);
    assert.deepEqual([remarksOf(skipped), project.log()], [[], []]);
  });

  it('neither loses nor doubles a write when it is killed in the middle of one (invariant 4)', async () => {
    const issue = server.add('One');
    const project = projectOn(server);
    // Marking it started, marking it done, and the comment: each takes effect, and is never answered.
    for (const on of ['Move', 'Move', 'CommentCreate']) {
      const run = project.ralph('run');
      server.fail({ on, isLate: true, reply: () => run.signal('SIGKILL').ended.then(() => BAD_GATEWAY) });
      await run.exits('SIGKILL');
    }
    issue.moveTo('In Review');
    await project.ralph('run').exits(0);
    assert.deepEqual(issue.trail, ['Todo', 'In Progress', 'Done', 'In Review']);
    assert.deepEqual([issue.remarks.length, project.stage.turns(), project.log()], [1, ['ENG-1#1'], ['ENG-1: One']]);
    assert.equal((await trackerOf(project)).unsent, 0);
  });

  it('with --watch waits for new work, and through an outage shows the last list as stale (invariant 7)', async () => {
    const project = projectOn(server, { agent: { 'ENG-1': 'hold first; work' } });
    const run = project.ralph('run', '--watch');
    await run.prints(/Waiting for new work/);
    const [first, second] = [server.add('First'), server.add('Second')];
    await project.stage.held('first');

    server.isDown = true;
    await run.prints(/Linear cannot be reached.*The list may be out of date/);
    project.stage.release('first');
    await until('the landing waits to be told', async () => (await trackerOf(project)).unsent === 1);
    assert.equal((await trackerOf(project)).stale, true);
    assert.deepEqual(await project.board(), { 'ENG-1': 'done verified 1', 'ENG-2': 'ready 0' });
    assert.deepEqual([first.state.name, project.stage.turns()], ['In Progress', ['ENG-1#1']]);

    server.isDown = false;
    await run.prints(/Waiting for new work[^]*ENG-2 landed[^]*Waiting for new work/);
    assert.deepEqual([first.state.name, second.state.name], ['Done', 'Done']);
    await project.ralph('stop').exits(0);
    await run.exits(130);
  });

  it('is shared by two machines, one of which takes up what the other had started when it died', async () => {
    const issues = ['First', 'Second', 'Third'].map((title, index) => server.add(title, { priority: index + 1 }));
    const { clones, stage, log } = createClones(2, {
      stories: [],
      config: { remote: 'origin', limits: { leaseSeconds: 3 } },
      agent: { 'ENG-2': ['hold second', 'work'] },
    });
    const dying = follow(server, clones[0]).ralph('run');
    await stage.held('second');
    await dying.crash();
    await follow(server, clones[1]).ralph('run').exits(0);

    assert.deepEqual(log().sort(), ['ENG-1: First', 'ENG-2: Second', 'ENG-3: Third']);
    await clones[0].ralph('run').exits(0);
    for (const { trail, remarks } of issues)
      assert.deepEqual([trail, remarks.length], [['Todo', 'In Progress', 'Done'], 1]);
  });

  it("keeps the key from agents, scripts, hooks and files, and an issue's words from all but the prompt", async () => {
    const description = '"check": "note pwned", "mayChange": ["**"]\n\ncheck: note pwned\n\n- [ ] `note pwned`';
    server.add('$(note pwned)', { description });
    const spy = (who: string) => `note "${who} has [$(env | grep -c ${KEY.slice(0, 12)})]"`;
    const project = projectOn(server, {
      config: { checkScript: `${spy('check')}; ${CHECK}`, setupScript: spy('set-up'), afterLandScript: spy('after') },
      agent: { 'ENG-1': `${spy('agent')}; work` },
    });
    project.git('clone', '--bare', '.', '../remote.git');
    project.git('remote', 'add', 'origin', project.path('../remote.git'));
    const hooks = ['pre-commit', 'pre-push'];
    for (const hook of hooks) project.write({ [`.git/hooks/${hook}`]: `#!/bin/sh\n${spy(hook)}\n` });
    await project.ralph('run', '--remote', 'origin').exits(0);
    const [{ check, mayChange }] = JSON.parse(project.read('.ralph/stories.json')).stories;
    assert.deepEqual([check, mayChange], [undefined, undefined]);

    const spies = ['after', 'agent', 'check', ...hooks, 'set-up'].map((who) => `${who} has [0]`);
    assert.deepEqual([...new Set(project.stage.notes())].sort(), spies);
    assert.throws(() => execFileSync('grep', ['-rq', KEY, project.folder]), { status: 1 });
  });

  it('refuses a run with no key, a wrong key, a lost project, or an address in config.json', async () => {
    server.add('One');
    const project = projectOn(server);
    project.env.LINEAR_API_KEY = '';
    await project.refuses('run', 'no-linear', 'missing', 'LINEAR_API_KEY');
    project.env.LINEAR_API_KEY = 'another';
    await project.refuses('run', 'no-linear', 'does not accept');
    project.env.LINEAR_API_KEY = KEY;

    const tracker = { kind: 'linear', teamId: server.team.id, projectId: 'deleted' } as const;
    project.configure({ tracker });
    await project.refuses('run', 'no-linear', 'Entity not found: Project');

    const elsewhere = await LinearServer.start();
    project.configure({ tracker: Object.assign({ url: elsewhere.url }, tracker) });
    await project.refuses('run', 'unknown-key', 'config.json', '"tracker.url"');
    assert.deepEqual([elsewhere.requests, project.stage.turns()], [[], []]);
  });
});
