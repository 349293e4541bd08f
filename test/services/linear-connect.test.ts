import assert from 'node:assert/strict';
import { onTerminal } from '../support/engine/terminal';
import { projectNear } from '../support/linear/fixture';
import { describeWithLinear, LinearServer } from '../support/linear/server';
import { Team } from '../support/linear/workspace';
import { itLinux } from '../support/platform';

describeWithLinear('ralph-sprint linear', () => {
  it('connects, changes project and disconnects, and loses nothing on a bad choice', async () => {
    const server = await LinearServer.start();
    server.teams.push(new Team('OPS', 'Operations'));
    server.team.addProject('Old', 'completed');
    const loose = server.add('Loose', { project: null });
    server.add('Pay', { blockers: [loose] });
    const project = projectNear(server, { stories: ['A'] });
    const connect = (...args: string[]) => project.ralph('linear', 'connect', ...args);
    const files = () => [project.read('.ralph/config.json'), project.read('.ralph/stories.json')];
    const settings = () => JSON.parse(files()[0]).tracker;

    const before = files();
    for (const [args, ...refusal] of [
      [[], 'needs-terminal', '"Engineering", "Operations"', '--team'],
      [['--team', 'QA'], 'not-found', '"QA"', 'OPS, ENG.'],
      [['--team', 'eng'], 'needs-terminal', '--project', '--whole-team'],
      [['--team', 'eng', '--project', 'Old'], 'not-found', '"Old"', '"Shop".'],
    ] as const)
      await project.refuses(['linear', 'connect', ...args], ...refusal);
    assert.deepEqual(files(), before);

    await connect('--team=ENG', '--whole-team', '--keep-sprint').exits(0);
    assert.deepEqual([settings(), files()[1]], [{ kind: 'linear', teamId: server.team.id }, before[1]]);
    assert.equal(JSON.parse(files()[0]).watcher.fileTo, 'tracker');

    project.configure({ tracker: { ...settings(), labels: ['Web'] }, watcher: { fileTo: 'tracker' } });
    const { stdout } = await connect('--team=Engineering', '--project=shop').exits(0);
    assert.match(
      stdout,
      /Shop in Linear, which has 1 issue to do\. The previous sprint is in[^]*comments on it in your name/,
    );
    assert.deepEqual([settings().projectId, settings().labels], [server.project.id, ['Web']]);
    assert.deepEqual(await project.board(), { 'ENG-2': 'blocked 0' });

    const connected = files();
    await connect('--team=ENG', '--project=Shop').exits(0);
    await project.refuses(['linear', 'connect', '--team=OPS', '--whole-team', '--keep-sprint'], 'unsupported');
    assert.deepEqual(files(), connected);

    // A sprint that is brought back follows its own project, and not the one that was connected last.
    await connect('--team=OPS', '--whole-team').exits(0);
    await project.ralph('switch-sprint', JSON.parse(connected[1]).branchName).exits(0);
    await project.ralph('run').exits(1);
    assert.deepEqual(await project.board(), { 'ENG-2': 'blocked 0' });

    assert.match(
      (await project.ralph('add-workflow').exits(0)).stdout,
      /LINEAR_API_KEY to the repository's Actions secrets/,
    );

    const asked = server.requests.length;
    await project.ralph('linear', 'disconnect').exits(0);
    await project.ralph('run').exits(0);
    assert.deepEqual([settings(), await project.board()], [undefined, { 'ENG-2': 'done verified 1' }]);
    assert.doesNotMatch(files().join(), /tracker|mirrors/);
    assert.equal(server.requests.length, asked);
    assert.ok(!server.requests.includes('Move'));
  });

  itLinux('asks at a terminal', async () => {
    const server = await LinearServer.start();
    server.add('Pay');
    const project = projectNear(server);
    const command = onTerminal(project, 'linear connect');
    for (const question of [/All of Engineering/, /Keep the current sprint/]) {
      await command.prints(question);
      command.type('\r');
    }
    await command.exits(0);
    assert.deepEqual(await project.board(), { 'ENG-1': 'ready 0' });
  });
});
