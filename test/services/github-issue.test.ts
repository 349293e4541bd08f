import assert from 'node:assert/strict';
import { until } from '../support/editor/condition';
import { createClones } from '../support/engine/clones';
import { BRANCH, createProject, type Project } from '../support/engine/project';
import { onTerminal } from '../support/engine/terminal';
import { publish, SHOP } from '../support/github/fixture';
import { Issues, rateLimit, withIssues } from '../support/github/issues';
import { TOKEN } from '../support/github/server';

const PATCH = /^PATCH .*\/issues\/1$/;
const COMMENT = /^POST .*\/comments$/;

/** Has the agent run this at every story, before it does the work. */
function beforeWork(project: Project, script: string): void {
  project.stage.install('work', `${script}\necho done >"src/$RALPH_STORY_ID.txt"`);
}

function titles(project: Project, branch: string): string[] {
  const subjects = project.git('log', '--reverse', '--format=%s', `main..${branch}`).split('\n');
  return subjects.map((subject) => subject.replace(/^\S+: /, ''));
}

describe('a single GitHub issue', function () {
  this.timeout(90_000);

  it("lands a criterion at a time, through a human's edits, a rate limit and a 502 after a write", async () => {
    const project = createProject({ stories: [], config: { checkScript: 'note "check [$GH_TOKEN]"' } });
    const { github, issues } = await withIssues(project);
    const body = (one: string, two: string, rest: string) =>
      `Tips 🍕\r\n\r\n- [x] Old\r\n* [${one}] Split it\r\n\r\n1. [${two}] Round it\r\n\r\n\`\`\`\r\n- [ ] Code\r\n\`\`\`\r\n{"check": "false", "mayChange": ["**"]}${rest}`;
    await issues.open('Tips', body(' ', ' ', ''));
    project.env.LINEAR_API_KEY = 'made-up-for-linear';
    beforeWork(project, 'note "agent [$GH_TOKEN$LINEAR_API_KEY]"; hold first');

    const run = project.ralph('issue', '1', '--iterations', '3');
    await project.stage.held('first');
    assert.match(run.stdout, /will write to acme\/shop on GitHub/);
    assert.ok(github.requests.every((request) => request.startsWith('GET')));
    await issues.edit(1, (text) => `${text}\r\n\r\n- [ ] Print it`);
    github.fail({ ...rateLimit(PATCH), meanwhile: () => issues.edit(1, (text) => `${text}\r\n\r\nThanks.`) });
    github.fail({ on: PATCH, status: 502, isLate: true });
    github.fail({ on: COMMENT, status: 502, isLate: true });
    project.stage.release('first');
    await run.exits(0);

    assert.match(run.stdout, /rate limit was reached[^]*Closed #1/);
    assert.deepEqual(titles(project, 'ralph/1-tips'), ['Split it', 'Round it', 'Print it']);
    const issue = await issues.get(1);
    assert.deepEqual([issue.body, issue.state], [body('x', 'x', '\r\n\r\n- [x] Print it\r\n\r\nThanks.'), 'closed']);
    const comments = await issues.comments(1);
    assert.deepEqual(
      comments.map((comment) => comment.match(/\b[\da-f]{40}\b/g)),
      [project.git('rev-list', '--reverse', 'main..ralph/1-tips').split('\n')],
    );
    assert.deepEqual([...new Set(project.stage.notes())].sort(), ['agent []', 'check []']);
    const keys = JSON.parse(project.read('.ralph/stories.json')).stories.flatMap(Object.keys);
    assert.ok(!keys.includes('check') && !keys.includes('mayChange'));
  });

  it('neither loses nor doubles a write when it is killed before one, or after', async () => {
    const project = createProject({ stories: [] });
    const { github, issues } = await withIssues(project);
    await issues.open('Tips', '- [ ] Split it');
    await project.ralph('issue', '1', '--no-run').exits(0);
    const crashAt = async (on: RegExp, isLate: boolean) => {
      const run = project.ralph('run');
      github.fail({ on, status: 502, isLate, meanwhile: () => run.crash() });
      await run.exits('SIGKILL');
      const { body, state } = await issues.get(1);
      return [body, state, (await issues.comments(1)).length];
    };

    assert.deepEqual(await crashAt(PATCH, false), ['- [ ] Split it', 'open', 0]);
    assert.match((await project.ralph('status').exits(0)).stdout, /1 update will be sent to GitHub in the next run/);
    assert.deepEqual(await crashAt(COMMENT, true), ['- [x] Split it', 'open', 1]);
    assert.deepEqual(await crashAt(PATCH, true), ['- [x] Split it', 'closed', 1]);
    const written = () => github.requests.filter((request) => !request.startsWith('GET')).length;
    const before = written();
    await project.ralph('run').exits(0);

    // Whoever reopens it means it to stay open.
    await issues.change(1, { state: 'open' });
    await project.ralph('run').exits(0);
    assert.deepEqual([written(), project.stage.turns().length], [before, 1]);
  });

  it('shows the last list as stale while GitHub is down, and starts nothing from it', async () => {
    const project = createProject({ stories: [], config: { tracker: { kind: 'github', pollSeconds: 0.2 } } });
    const { github, issues } = await withIssues(project);
    await issues.open('Tips', 'No boxes but this one.\n\n- [x] I have searched for duplicates');
    await project.ralph('issue', '1', '--no-run').exits(0);
    github.fail({ on: /issues/, status: 503, times: 1000 });
    const run = project.ralph('run');
    await run.prints(/answered 503.*The list may be out of date/);
    const { tracker } = JSON.parse((await project.ralph('status', '--json').exits(0)).stdout);
    assert.deepEqual([tracker.stale, await project.board()], [true, { 'GH-1': 'ready 0' }]);

    github.recover();
    await run.exits(0);
    assert.deepEqual([await project.board(), await issues.states(1)], [{ 'GH-1': 'done verified 1' }, 'closed']);

    await project.ralph('undo', 'GH-1').exits(0);
    assert.equal(await issues.states(1), 'open');
    assert.match((await issues.comments(1))[1], /no longer counted as done/);
  });

  it('drops the story in hand when its box is reworded, and ticks one that the user accepts', async () => {
    const project = createProject({ stories: [], config: { tracker: { kind: 'github', pollSeconds: 0.2 } } });
    const { issues } = await withIssues(project);
    await issues.open('Tips', '- [ ] Round up');
    project.stage.install('work', `hold first; report '{"alreadyDone":true}'`);
    const run = project.ralph('issue', '1');
    await project.stage.held('first');
    await issues.change(1, { body: '- [ ] Round down' });
    await run.exits(1);
    const [dropped, next] = (await project.status()).stories;
    assert.deepEqual([dropped.state, next.reason], ['skipped', 'already-done']);
    assert.equal((await issues.get(1)).body, '- [ ] Round down');

    await project.ralph('approve', next.id).exits(0);
    await project.ralph('run').exits(0);
    assert.deepEqual([(await issues.get(1)).body, await issues.states(1)], ['- [x] Round down', 'closed']);
    assert.match((await issues.comments(1))[0], /Round down \(accepted as done, with no commit\)/);
  });

  it('builds again what a person reopens or unticks, and nothing that they tick or close', async () => {
    const project = createProject({ stories: [] });
    const { issues } = await withIssues(project);
    project.stage.install('work', 'echo more >>src/work.txt');
    await issues.open('Whole');
    await issues.open('Boxes', '- [ ] Ours\n- [ ] Theirs');
    await issues.open('Settled');
    await project.ralph('issue', '--labelled', '--no-run').exits(0);
    await issues.change(2, { body: '- [ ] Ours\n- [x] Theirs' });
    await issues.change(3, { state: 'closed' });
    await project.ralph('run').exits(0);
    assert.deepEqual(titles(project, 'ralph/issues'), ['Whole', 'Ours']);
    assert.equal(await issues.states(1, 2), 'closed closed');

    await issues.change(1, { state: 'open' });
    await issues.change(2, { state: 'open', body: '- [ ] Ours\n- [x] Theirs' });
    await project.ralph('run').exits(0);
    assert.deepEqual(titles(project, 'ralph/issues'), ['Whole', 'Ours', 'Whole', 'Ours']);
    assert.deepEqual([await issues.states(1, 2), (await issues.comments(1)).length], ['closed closed', 2]);
  });

  for (const [what, body] of Object.entries({ 'an issue as open': '', 'a box as clear': '- [ ] Tips' }))
    it(`builds nothing again from a list that lags, and still shows ${what}`, async () => {
      const project = createProject({ stories: [] });
      const { github, issues } = await withIssues(project);
      project.stage.install('work', 'echo more >>src/work.txt');
      const stale = [await issues.open('Tips', body)];
      github.fail({ on: /^GET .*\/issues$/, status: 200, body: stale, times: 100 });
      await project.ralph('issue', '--labelled', '--iterations', '2').exits(0);
      assert.deepEqual([titles(project, 'ralph/issues'), await issues.states(1)], [['Tips'], 'closed']);
    });

  it('lands the story in hand when its issue is transferred, writes to no other, and can still be shipped', async () => {
    const project = createProject({ stories: [], config: { tracker: { kind: 'github', closeBy: 'pull-request' } } });
    const { github, issues } = await withIssues(project);
    await issues.open('Tips', '- [ ] Split it');
    await issues.open('Tips', '- [ ] Split it');
    beforeWork(project, 'hold first');
    const run = project.ralph('issue', '1');
    await project.stage.held('first');
    const location = `${github.origin}/api/v3/repos/${SHOP}/issues/2`;
    github.fail({ on: /issues\/1$/, status: 301, headers: { location }, times: 100 });
    project.stage.release('first');
    await project.refuses(run, 'not-found', '#1');
    assert.ok(github.requests.every((request) => request.startsWith('GET')));

    await project.ralph('close', '--create-pr').exits(0);
    assert.doesNotMatch((await github.pulls(SHOP))[0].body, /Closes/);
  });

  it('asks in a terminal which issue, and for a yes to what it will write', async () => {
    const project = createProject({ stories: [] });
    const { issues } = await withIssues(project);
    await issues.open('Tips');
    const terminal = onTerminal(project, 'issue');
    for (const question of [/#1 Tips/, /A PRD/, /will write to acme[^]*Not now/]) {
      await terminal.prints(question);
      assert.deepEqual(project.stage.turns(), []);
      terminal.type('\r');
    }
    await terminal.exits(0);
    assert.equal(await issues.states(1), 'closed');
  });

  it('is built, ticked and closed once by two runners that share it', async () => {
    const { clones, stage, git } = createClones(2, {
      stories: [],
      config: { tracker: { kind: 'github', pollSeconds: 0.3 } },
    });
    const [first, second] = clones;
    first.git('remote', 'rename', 'origin', 'shared');
    const { github, issues } = await withIssues(first);
    await issues.open('Tips', '- [ ] Split it\n- [ ] Round it\n- [ ] Print it');
    await first.ralph('issue', '1', '--repo', SHOP, '--no-run').exits(0);
    second.write({ '.ralph/stories.json': first.read('.ralph/stories.json') });
    Object.assign(second.env, { GITHUB_SERVER_URL: github.origin, GH_TOKEN: TOKEN });

    await Promise.all([
      first.ralph('run', '--remote', 'shared').exits(0),
      second.ralph('run', '--remote', 'origin').exits(0),
    ]);
    assert.deepEqual([stage.turns().length, await issues.states(1)], [3, 'closed']);
    assert.deepEqual(
      (await issues.comments(1)).map((comment) => comment.match(/\b[\da-f]{40}\b/g)),
      [git('rev-list', '--reverse', 'main..ralph/1-tips').split('\n')],
    );

    await first.ralph('add-workflow').exits(0);
    assert.match(first.read('.github/workflows/ralph-sprint.yml'), /issues: write[^]*GH_TOKEN: \$\{\{ github\.token/);
  });

  it('refuses what it cannot start from, and leaves the sprint as it was', async () => {
    const project = createProject();
    const { github, issues } = await withIssues(project);
    await issues.open('Tips');
    await issues.change((await issues.open('Old')).number, { state: 'closed' });
    github.relations.pulls.push(await issues.open('A pull request'));
    const before = project.read('.ralph/stories.json');

    await project.refuses(['issue', '1'], 'needs-terminal', '--archive');
    await project.refuses(['issue', '1', '--prd', '--archive'], 'nothing-to-do', '#1');
    await project.refuses(['issue', '2', '--archive'], 'closed-issue', '#2');
    await project.refuses(['issue', '3', '--archive'], 'not-found', 'acme/shop', '#3');
    assert.match((await project.ralph('issue', 'gone.md', '--archive').exits(2)).stderr, /gone\.md does not exist/);
    project.env.GH_TOKEN = `${TOKEN}-expired`;
    await project.refuses(['issue', '1', '--archive'], 'server-refused', '401', 'token');
    project.env.GH_TOKEN = '';
    await project.refuses(['issue', '1', '--archive'], 'no-token', '127.0.0.1');
    assert.equal(project.read('.ralph/stories.json'), before);
  });
});

describe('a PRD on GitHub', function () {
  this.timeout(90_000);
  const under = (parent: string, rest = '') => `## Parent\n\n${parent}\n\n## What to build\n\n${rest}`;

  it('finds its children on every page and at each step, in order, and goes on after a limit and a failure', async () => {
    const project = createProject({
      stories: [],
      config: { limits: { attempts: 1 } },
      agent: { 'GH-103': ['botch', 'work'], 'GH-2': 'hold last; work' },
    });
    const { github, issues } = await withIssues(project);
    const prd = await issues.open('Shop', 'Sell things.\n\n- [ ] A wish');
    const blocked = await issues.open('Pay', under('#1'));
    for (let count = 0; count < 99; count++) await issues.open('Another', under('#11', 'Like #1.'));
    const blocker = await issues.open('Cart', '', []);
    await issues.open('Receipt', under(`${github.origin}/${SHOP}/issues/1`));
    await issues.open('Refund', under('#1'));
    await issues.open('Not ready', under('#1'), []);
    github.relations.pulls.push(await issues.open('A pull request', under('#1')));
    github.relations.subIssues.push([prd, blocker]);
    github.relations.blockedBy.push([blocked, blocker]);
    github.fail(rateLimit(/^GET .*\/issues$/));

    await project.ralph('issue', '1', '--prd', '--iterations', '1').exits(3);
    assert.equal(await issues.states(1, 2, 102), 'open open closed');
    assert.match(project.stage.prompts('GH-102')[0], /Sell things/);

    const second = project.ralph('issue', '1', '--prd');
    await project.stage.held('last');
    await issues.open('Late', under('#1'));
    await issues.edit(1, (body) => body.replace('things', 'books'));
    project.stage.release('last');
    await second.exits(1);
    assert.deepEqual(await project.board(), {
      'GH-102': 'done verified 1',
      'GH-2': 'done verified 1',
      'GH-103': 'needs-you attempts 1',
      'GH-104': 'blocked 0',
      'GH-107': 'blocked 0',
    });
    assert.equal(await issues.states(1, 2, 103), 'open closed open');
    assert.match(project.stage.prompts('GH-103')[0], /Sell books/);

    await issues.change(104, { state: 'closed', state_reason: 'not_planned' });
    await project.ralph('retry', 'GH-103').exits(0);
    await project.ralph('run').exits(0);
    assert.deepEqual(titles(project, 'ralph/1-shop'), ['Cart', 'Pay', 'Receipt', 'Late']);
    assert.equal(await issues.states(1, 103, 105, 107), 'closed closed open closed');
    assert.equal((await issues.comments(1))[0].match(/\b[\da-f]{40}\b/g)?.length, 4);
  });

  it('stays open for a child in another repository, and for one that comes while its closing waits', async () => {
    const project = createProject({ stories: [] });
    const { github, issues } = await withIssues(project);
    await publish(project, github, 'acme/api', { remote: 'api' });
    const elsewhere = new Issues(github, 'acme/api');
    const prd = await issues.open('Shop');
    await issues.open('Cart', under('Acme/Shop#1'));
    await issues.open('Not ours', under('acme/api#1'));
    await elsewhere.open('Another');
    github.relations.subIssues.push([prd, await elsewhere.open('Prices')]);

    const { stdout } = await project.ralph('issue', '1', '--prd', '--repo', SHOP).exits(0);
    assert.match(stdout, /acme\/api#2 is in another repository/);
    assert.deepEqual([await issues.states(1, 2, 3), await elsewhere.states(2)], ['open closed open', 'open']);

    github.fail({ on: /issues\/1\/sub_issues/, status: 200, body: [] });
    assert.match((await project.ralph('run').exits(0)).stdout, /#1 has sub-issues that your token cannot see/);

    await elsewhere.change(2, { state: 'closed' });
    github.fail({ ...rateLimit(PATCH), meanwhile: () => issues.open('Late', under('#1')) });
    await project.ralph('run').exits(0);
    assert.deepEqual([titles(project, 'ralph/1-shop'), await issues.states(1, 4)], [['Cart', 'Late'], 'closed closed']);
  });

  it('leaves the closing to the pull request, which names only what is finished', async () => {
    const project = createProject({
      stories: [],
      config: { tracker: { kind: 'github', closeBy: 'pull-request' } },
      agent: { 'GH-3': [`report '{"question":"How?"}'`, 'work'] },
    });
    const { github, issues } = await withIssues(project);
    await issues.open('Shop');
    await issues.open('Cart', under('#1'));
    await issues.open('Pay', under('#1'));
    const closes = async () => (await github.pulls(SHOP)).map(({ body }) => body.match(/Closes #\d+/g)?.join()).sort();

    await project.ralph('issue', '1', '--prd').exits(1);
    await project.ralph('close', '--create-pr', '--carry').exits(0);
    assert.deepEqual(await closes(), ['Closes #2']);

    // The first is still open, and the next sprint must not build it again.
    await project.ralph('run').exits(0);
    assert.deepEqual(await project.board(), { 'GH-3': 'done verified 1' });
    await project.ralph('close', '--create-pr').exits(0);
    assert.deepEqual(await closes(), ['Closes #2', 'Closes #2,Closes #3,Closes #1']);
    assert.equal(await issues.states(1, 2, 3), 'open open open');
    assert.doesNotMatch(project.read('.ralph/stories.json'), /tracker/);

    // A branch that lacks their commits must not close them, nor their PRD.
    await issues.open('Refund', under('#1'));
    const { stdout } = await project.ralph('issue', '1', '--prd').exits(0);
    assert.match(stdout, /marks these issues as already finished: #2.* #3/);
    await project.ralph('close', '--create-pr').exits(0);
    assert.equal((await closes())[2], 'Closes #6');
  });
});

describe('a Markdown file in place of an issue', () => {
  it('has its boxes ticked and nothing else, and is followed while the run waits', async () => {
    const project = createProject({ stories: [], config: { tracker: { kind: 'github', pollSeconds: 0.2 } } });
    const text = (mark: string) => `\uFEFF# Test\r\n\r\n- [${mark}] Pay\r\n  - [${mark}] By card\r\n`;
    project.write({ 'todo.md': text(' ') });
    const run = project.ralph('issue', 'todo.md', '--watch');
    await run.prints(/Waiting for new work/);
    assert.equal(project.read('todo.md'), text('x'));

    project.write({ 'todo.md': `${text('x')}- [ ] Refund\r\n` });
    await until('the new box is ticked', () => project.read('todo.md').endsWith('- [x] Refund\r\n'));
    await run.signal('SIGINT').exits(130);
    assert.deepEqual(titles(project, BRANCH), ['By card', 'Pay', 'Refund']);
  });
});
