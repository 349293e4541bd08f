import assert from 'node:assert/strict';
import type { ProblemKind } from '../../../src/sprint/problem';
import { commentsFile, readComments } from '../../../src/store/comments-file';
import { BRANCH, createProject, type Project } from '../../support/engine/project';
import { onTerminal } from '../../support/engine/terminal';
import { itLinux } from '../../support/platform';

const CHAIN = ['A', { id: 'B', dependsOn: ['A'] }, { id: 'C', dependsOn: ['B'] }, 'D'];

const statesOf = async (project: Project) =>
  (await project.status()).stories.map(({ id, state }) => `${id} ${state}`).join(', ');

describe('skipping a story that others depend on', () => {
  it('skips only that story with no terminal, and names the others', async () => {
    const project = createProject({ stories: CHAIN });
    assert.match((await project.ralph('skip', 'A').exits(0)).stdout, /no longer wait for it: B\./);
    assert.equal(await statesOf(project), 'A skipped, B ready, C blocked, D ready');
  });

  it('skips them too if asked, and a running loop starts none of them', async () => {
    const project = createProject({ stories: CHAIN, agent: { A: 'hold A' } });
    const run = project.ralph('run');
    await project.stage.held('A');
    assert.match((await project.ralph('skip', 'A', '--with-dependants').exits(0)).stdout, /also skipped: B, C\./);
    await run.exits(0);
    assert.deepEqual(project.stage.turns(), ['A#1', 'D#1']);
  });

  it('counts the stories that wait for the check to be established', async () => {
    const project = createProject({ stories: [{ id: 'A', establishesCheck: true }, 'B'] });
    assert.match((await project.ralph('skip', 'A').exits(0)).stdout, /no longer wait for it: B\./);
  });

  itLinux('asks at a terminal', async () => {
    const project = createProject({ stories: CHAIN });
    const terminal = onTerminal(project, 'skip A');
    await terminal.prints(/depend on A: B, C[^]*Skip only A/);
    terminal.type('\r');
    await terminal.exits(0);
    assert.equal(await statesOf(project), 'A skipped, B skipped, C skipped, D ready');
  });
});

describe('deleting a story', () => {
  it("needs a yes, keeps the file's comments, and keeps its dependants in order", async () => {
    const project = createProject();
    const file = (...stories: string[]) => `{\n  // The plan\n  "stories": [\n    ${stories.join('\n    ')}\n  ]\n}\n`;
    const first = '{ "id": 1, "title": "One" }, // Do this first';
    const last = (needs: number) => `{ "id": 3, "title": "Three", "depends_on": [${needs}] /* Last */ }`;
    const text = file(first, '{ "id": 2, "title": "Two", "depends_on": [1] },', last(2));
    project.write({ '.ralph/stories.json': text });
    assert.match((await project.ralph('delete', '2').exits(2)).stderr, /no longer wait for it: 3\.[^]*--yes/);
    assert.equal(project.read('.ralph/stories.json'), text);
    assert.match((await project.ralph('delete', '2', '--yes').exits(0)).stdout, /They still wait for 1\./);
    assert.equal(project.read('.ralph/stories.json'), file(first, last(1)));
  });

  it('names the stories that start to wait when a skipped story is deleted', async () => {
    const project = createProject({ stories: CHAIN });
    await project.ralph('skip', 'B').exits(0);
    assert.match((await project.ralph('delete', 'B').exits(2)).stderr, /will wait for A instead: C\./);
    await project.ralph('delete', 'B', '--yes').exits(0);
    assert.equal(await statesOf(project), 'A ready, C blocked, D ready');
  });

  it('refuses one that has landed, runs or is taken over, and keeps saved work', async () => {
    const project = createProject({ stories: ['A', 'B'], agent: { B: 'work; hold B' } });
    const refuses = (id: string, kind: ProblemKind) => project.refuses(['delete', id, '-y'], kind, id);
    const run = project.ralph('run');
    await project.stage.held('B');
    await refuses('A', 'landed');
    await refuses('B', 'story-running');
    await project.ralph('stop').exits(0);
    await run.ended;
    await project.ralph('open-lane', 'B').exits(0);
    await refuses('B', 'story-reserved');
    await project.ralph('hand-back', 'B').exits(0);
    await refuses('B', 'unsaved-edits');
    await project.ralph('skip', 'B').exits(0);
    await project.ralph('run').exits(0);

    const diff = { branch: BRANCH, repo: '', story: 'B', from: 'main', to: BRANCH };
    const place = { file: 'src/B.txt', side: 'to', line: 1, endLine: 1 };
    const comment = { id: '1', story: 'B', text: 'Rename it', diff, place };
    project.write({ [commentsFile(BRANCH)]: JSON.stringify({ comments: [comment] }) });
    const [, commit] = /as commit (\w+)/.exec((await project.ralph('delete', 'B', '-y').exits(0)).stdout)!;
    assert.equal(project.git('show', `${commit}:src/B.txt`), 'B works');
    assert.match(project.git('for-each-ref', '--contains', commit), /refs\/ralph/);
    assert.deepEqual(readComments(project.workspace, BRANCH), []);
    assert.equal(await statesOf(project), 'A done');
  });

  it('refuses one that its tracker would add again', async () => {
    const project = createProject();
    const stories = [
      { id: 'A', title: 'Open', mirrors: 'https://example.invalid/1' },
      { id: 'B', title: 'Gone', mirrors: 'https://example.invalid/2', inTracker: 'gone' },
    ];
    project.write({
      '.ralph/stories.json': JSON.stringify({ tracker: { kind: 'github', repo: 'acme/shop' }, stories }),
    });
    await project.refuses(['delete', 'A', '-y'], 'tracker-owned', 'A');
    await project.ralph('delete', 'B', '-y').exits(0);
    assert.equal(await statesOf(project), 'A ready');
  });
});
