import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { BRANCH, createProject } from '../../support/engine/project';
import { onTerminal } from '../../support/engine/terminal';
import { itLinux } from '../../support/platform';

const ASK = `report '{"question":"Which port?"}'`;

describe('close', () => {
  it("invariant 3: merges only what has passed the check, and never over the user's edits", async () => {
    const project = createProject({ agent: { A: 'hold agent; work; echo agent >src/base.txt' } });
    project.git('switch', '--create', 'develop');
    await project.refuses(['close', '--merge'], 'no-branch', 'ralph/test');
    const run = project.ralph('run');
    await project.stage.held('agent');
    await project.ralph('close', '--merge').exits(4);
    project.stage.release('agent');
    await run.exits(0);
    await project.refuses('close', 'needs-terminal', '--create-pr', '--merge', '--archive');
    await project.refuses(['close', '--create-pr'], 'no-remote');

    project.commit({ 'notes.txt': 'later\n' });
    await project.refuses(['close', '--merge'], 'base-moved', 'develop', 'ralph/test', 'ralph-sprint update');
    await project.ralph('update').exits(0);

    project.git('config', 'merge.autoStash', 'true');
    project.write({ 'src/base.txt': 'my edit\n', 'notes.txt': 'my notes\n' });
    assert.match((await project.ralph('close', '--merge').exits(1)).stdout, /overwrite your edits[^]*src\/base\.txt/);
    assert.equal(project.read('src/base.txt'), 'my edit\n');

    project.git('restore', 'src/base.txt');
    const { stdout } = await project.ralph('close', '--merge').exits(0);
    assert.match(stdout, /^✓ Merged ralph\/test into develop\.\nThe sprint is archived/);
    assert.equal(project.git('rev-parse', 'HEAD'), project.git('rev-parse', BRANCH));
    assert.equal(project.git('status', '--short', '--branch', '--untracked-files=no'), '## develop\n M notes.txt');
    assert.deepEqual((await project.status()).stories, []);
  });

  it('names the unfinished stories that stay in the archive', async () => {
    const project = createProject({ stories: ['A', 'B'] });
    await project.ralph('run', '--story', 'A').exits(0);
    assert.match((await project.ralph('close', '--merge').exits(0)).stdout, /not finished.*: B\..*switch-sprint/);
  });

  it('updates from a base that has moved before it merges, given --update', async () => {
    const project = createProject();
    await project.ralph('run').exits(0);
    project.commit({ 'notes.txt': 'later\n' });
    await project.refuses(['close', '--merge'], 'base-moved', 'close --update');
    await project.ralph('close', '--merge', '--update').exits(0);
    assert.equal(project.git('rev-parse', 'main'), project.git('rev-parse', BRANCH));
    assert.deepEqual([project.read('notes.txt'), project.read('src/A.txt')], ['later\n', 'A works\n']);
  });

  it('invariant 2: merges nothing if that update fails the check', async () => {
    const checkScript = '[ ! -e notes.txt ] || [ ! -e src/A.txt ]';
    const project = createProject({ agent: { update: 'true' }, config: { checkScript, limits: { attempts: 1 } } });
    await project.ralph('run').exits(0);
    project.commit({ 'notes.txt': 'later\n' });
    const before = project.git('rev-parse', 'main');
    assert.match((await project.ralph('close', '--update').exits(1)).stdout, /the sprint is still open/);
    assert.equal(project.git('rev-parse', 'main'), before);
  });

  itLinux('offers that update at a terminal', async () => {
    const project = createProject();
    await project.ralph('run').exits(0);
    project.commit({ 'notes.txt': 'later\n' });
    const terminal = onTerminal(project, 'close --merge');
    await terminal.prints(/Update from Base, and merge locally/);
    terminal.type('\r');
    assert.match((await terminal.exits(0)).stdout, /Merged ralph\/test into main/);
  });

  itLinux(
    'asks at a terminal, merges into a base that is not checked out, and carries stories onto that work',
    async () => {
      const stories = ['A', { id: 'B', dependsOn: ['A'], owner: 'Kim' }, { id: 'C', depends_on: ['A', 'B', 'D'] }];
      const project = createProject({
        stories: [...stories, { id: 'D', skip: true }],
        agent: { B: [ASK, 'test -e src/A.txt && work'] },
      });
      await project.ralph('run').exits(1);
      await project.ralph('answer', 'B', 'Use 8080').exits(0);
      project.git('switch', '--create', 'elsewhere');

      const terminal = onTerminal(project, 'close');
      for (const choice of [/Merge locally/, /Carry them into the next sprint/]) {
        await terminal.prints(choice);
        terminal.type('\r');
      }
      assert.match(
        (await terminal.exits(0)).stdout,
        /B, C are carried over to ralph\/test-2\. That branch starts from/,
      );
      assert.equal(project.git('rev-parse', 'main'), project.git('rev-parse', BRANCH));
      assert.equal(project.git('ls-files'), 'src/base.txt');
      assert.deepEqual(JSON.parse(project.read('.ralph/stories.json')).stories, [
        { id: 'B', title: 'Story B', owner: 'Kim', notes: 'Asked: Which port?\nAnswer: Use 8080' },
        { id: 'C', title: 'Story C', dependsOn: ['B'] },
      ]);

      await project.ralph('run').exits(0);
      project.git('switch', 'main');
      project.git('merge', '--squash', 'ralph/test-2');
      project.git('commit', '--message=Squashed');
      assert.match((await project.ralph('close', '--merge').exits(0)).stdout, /main already has the work/);
      assert.match(project.read('.ralph/stories.json'), /"ralph\/test-3"/);
      assert.equal(readdirSync(project.path('.ralph/archive')).length, 2);
    },
  );

  it('reports what has left the branch or joined it unchecked, and waits for a story that is with the user', async () => {
    const project = createProject({ stories: ['A', 'B', 'C'], agent: { C: ASK } });
    await project.ralph('run').exits(1);
    project.git('branch', '--force', BRANCH, `${BRANCH}^`);
    project.commitToSprint({ 'mine.txt': 'mine\n' });
    const [needs, stories] = (await project.ralph('report').exits(0)).stdout.split('## Stories');
    assert.match(needs, /1 verified[^]*did not go through the gate[^]*B: Story B\n\n.*no longer on[^]*Which port\?/);
    assert.match(stories, /A: Story A\n\n\*\*Verified\*\*[^]*B: Story B\n\n\*\*Needs you\*\*/);

    await project.ralph('skip', 'B').exits(0);
    const original = project.read('.ralph/stories.json');
    project.write({ '.ralph/stories.json': original.replace('{', '{ "baseBranch": "trunk",') });
    await project.refuses(['close', '--merge'], 'no-branch', '"trunk"');
    await project.ralph('open-lane', 'C').exits(0);
    await project.refuses(['close', '--archive'], 'story-reserved', 'C');
  });
});
