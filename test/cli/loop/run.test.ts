import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { BRANCH, createProject } from '../../support/engine/project';

describe('ralph-sprint run', () => {
  it('stops after N iterations, and tells a pipe in plain lines', async () => {
    const project = createProject({ stories: ['A', 'B'], agent: { A: ['echo Thinking; botch', 'work'] } });
    const { stdout, stderr } = await project.ralph('run', '2').exits(3);

    const commit = project.git('rev-parse', BRANCH).slice(0, 7);
    const told = [
      '▶ A: Story A',
      '  │ Thinking',
      '✗ A: The check failed.',
      '  │ src/A.txt:1  it is broken',
      '▶ A: Story A (attempt 2 of 3)',
      `✓ A landed as ${commit}`,
      'Reached the limit of 2 iterations. 1 of 2 stories done. Run again to continue.',
    ];
    assert.deepEqual(
      stdout.split('\n').filter((line) => told.includes(line)),
      told,
    );
    assert.doesNotMatch(stdout, /[^\P{Cc}\n]/u);
    assert.equal(stderr, '');
  });

  it('shows the order and the first prompt with --dry-run, and writes nothing', async () => {
    const project = createProject({
      // A trial of the sandbox creates the folders for caches.
      unsandboxed: true,
      stories: ['C', { id: 'B', priority: 1, dependsOn: ['A'] }, { id: 'A', priority: 2, notes: 'Mind the gap.' }],
    });
    const everything = () => readdirSync(project.folder, { recursive: true }).sort();
    const before = everything();
    const { stdout } = await project.ralph('run', '--dry-run').exits(0);
    assert.deepEqual(everything(), before);
    assert.match(stdout, /1\. A {2}Story A\n +2\. B {2}Story B\n +3\. C {2}Story C\n[^]*Mind the gap\./);

    await project.ralph('run', '1').exits(3);
    assert.ok(stdout.includes(project.stage.prompts('A')[0]));
  });

  it('runs one story with --story, unless it waits for another', async () => {
    const project = createProject({ stories: ['A', { id: 'B', dependsOn: ['A'] }, 'C'] });
    await project.refuses(['run', '--story', 'B'], 'story-blocked', 'B', 'A');
    await project.ralph('run', '--story', 'C').exits(0);
    assert.deepEqual(project.stage.turns(), ['C#1']);
  });

  it('invariant 10: text from stories and agents reaches no shell, and does not steer the terminal', async () => {
    const id = "it's $(note id)";
    const title = '`note title` "; note title; " \x1b]0;title\x07\x1b[2J';
    const project = createProject({
      stories: [{ id: 'A', title }, { id }],
      agent: {
        A: `work; printf '\\033[2Jcleared\\rover\\n'; report '{"summary": "$(note summary)"}'`,
        [id]: `report '{"question": "\\u001b[1AWhich?"}'`,
      },
    });
    const run = await project.ralph('run').exits(1);
    const status = await project.ralph('status').exits(0);

    assert.deepEqual(project.stage.notes(), []);
    assert.match(project.git('log', '-1', '--format=%B', BRANCH), /`note title`[^]*\$\(note summary\)/);
    assert.doesNotMatch(run.stdout + status.stdout + project.read('.ralph/run/run.log'), /[^\P{Cc}\n]/u);
    assert.ok(status.stdout.includes(`ralph-sprint answer 'it'\\''s $(note id)'`), status.stdout);
  });
});
