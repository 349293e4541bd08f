import assert from 'node:assert/strict';
import { urlIn } from '../../src/trackers/linear/access';
import { Linear, type LinearSession } from '../../src/trackers/linear/client';
import { listTeams } from '../../src/trackers/linear/directory';
import { listIssues } from '../../src/trackers/linear/issues';
import { create } from '../../src/trackers/linear/writes';
import { keyOf } from '../../src/trackers/tracker';
import { BAD_GATEWAY, describeWithLinear, errorReply, KEY, LinearServer, rateLimited } from '../support/linear/server';
import { assertRefused } from '../support/problems';

describeWithLinear("Linear's client", () => {
  let server: LinearServer;
  beforeEach(async () => (server = await LinearServer.start()));
  const connect = (session: Partial<LinearSession> = {}) =>
    new Linear({
      url: urlIn({ LINEAR_API_URL: server.url }),
      key: KEY,
      signal: new AbortController().signal,
      onWait: () => undefined,
      ...session,
    });

  it("reads every page, of the issues and of an issue's relations", async () => {
    const others = Array.from({ length: 120 }, (_, index) => server.add(`Issue ${index}`));
    server.add('Blocked', { blockers: others.slice(0, 60), related: others.slice(60, 70) });
    const issues = await listIssues(connect(), {});
    assert.equal(new Set(issues.map(({ id }) => id)).size, 121);
    const blockers = issues.find(({ title }) => title === 'Blocked')?.blockers ?? [];
    assert.deepEqual(
      blockers.map(({ id }) => id).sort(),
      others
        .slice(0, 60)
        .map(({ id }) => id)
        .sort(),
    );
  });

  it('waits out a rate limit in each of its forms, for as long as it is told', async () => {
    const inAnHour = String(Date.now() + 3_600_000);
    const spent = (budget: string) => async () =>
      rateLimited({
        'x-ratelimit-requests-remaining': '9',
        'x-ratelimit-requests-reset': inAnHour,
        [`x-ratelimit-${budget}-remaining`]: '0',
        [`x-ratelimit-${budget}-reset`]: String(Date.now() + 300),
      });
    const replies = [
      ...['requests', 'complexity', 'endpoint-requests'].map(spent),
      { status: 429, headers: { 'retry-after': '0.05' }, body: 'Too many requests' },
      errorReply(200, 'Slow down', { type: 'ratelimited' }, { 'retry-after': '0.05' }),
    ];
    server.fail(...replies.map((reply) => ({ on: 'Teams', reply })));
    const waits: number[] = [];
    assert.equal((await listTeams(connect({ onWait: (seconds) => waits.push(seconds) }))).length, 1);
    assert.equal(waits.length, 5);
    assert.ok(Math.max(...waits) <= 16);
  });

  it('gives up a wait or a request when it is cancelled', async () => {
    for (const isWaiting of [true, false]) {
      const aborter = new AbortController();
      const stop = () => aborter.abort(new Error('stopped'));
      const never = () => new Promise<never>(stop);
      server.fail({ on: 'Teams', reply: isWaiting ? rateLimited({ 'retry-after': '3000' }) : never });
      await assert.rejects(listTeams(connect({ signal: aborter.signal, onWait: stop })), /^Error: stopped$/);
    }
  });

  it('takes no error for an empty list (invariant 7), and shows no key', async () => {
    const empty = { teams: { nodes: [], pageInfo: { hasNextPage: false, endCursor: null } } };
    server.fail(
      { on: 'Teams', reply: { status: 200, body: { data: empty, errors: [{ message: `Not for ${KEY}` }] } } },
      { on: 'Teams', reply: { status: 200, body: { data: { teams: null } } } },
    );
    await assertRefused(listTeams(connect()), 'no-linear', '(Not for [hidden])');
    await assert.rejects(listTeams(connect()), /Linear cannot be reached/);
    for (const key of ['wrong', 'two\nlines']) await assert.rejects(listTeams(connect({ key })), { of: 'key' });
  });

  it('makes a comment once, after a 502 that took effect and whatever the words for a taken id', async () => {
    const issue = server.add('One');
    const comment = (name: string) => create(connect(), 'Comment', { id: keyOf(name), issueId: issue.id, body: name });
    server.fail({ on: 'CommentCreate', reply: BAD_GATEWAY, isLate: true });
    await comment('first');
    const taken = { on: 'CommentCreate', reply: errorReply(400, 'No', { code: 'INPUT_ERROR' }) };
    server.fail(taken, taken);
    await comment('first');
    await assert.rejects(comment('second'), { of: 'request' });
    assert.deepEqual(issue.remarks, [{ id: keyOf('first'), body: 'first' }]);
  });
});
