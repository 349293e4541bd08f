import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { BRANCH, createProject, type Project } from '../support/engine/project';
import { onTerminal } from '../support/engine/terminal';
import { itLinux } from '../support/platform';

const STORIES = '.ralph/stories.json';
const archive = (project: Project) => readdirSync(project.path('.ralph/archive'));
const past = async (project: Project) => JSON.parse((await project.ralph('sprints', '--json').exits(0)).stdout).sprints;

function writeNext(project: Project, stories: object[]) {
  project.write({ [STORIES]: JSON.stringify({ branchName: 'ralph/next', stories }) });
}

/** A has landed, and the user has written another sprint over it, in which A is done. */
async function renamed() {
  const project = createProject();
  await project.ralph('run').exits(0);
  const text = project.read(STORIES);
  writeNext(project, [
    { id: 'A', title: 'A', passes: true },
    { id: 'B', title: 'B' },
  ]);
  return { project, text };
}

const filesOnNext = (project: Project) => project.git('ls-tree', '-r', '--name-only', 'ralph/next').split('\n');

describe('several sprints', () => {
  it('park the current one whole, and bring it back with its history', async () => {
    const project = createProject({
      stories: ['A', 'B'],
      agent: { A: `work; report '{"learnings": ["Mind the gap"]}'` },
    });
    project.write({ [STORIES]: `\uFEFF// Mine\r\n${project.read(STORIES)}` });
    await project.ralph('run', '1').exits(3);
    const text = project.read(STORIES);

    await project.ralph('new-sprint', 'Next', 'up').exits(0);
    assert.deepEqual([(await project.status()).iterations, await project.board()], [0, {}]);
    const [{ name, ...facts }] = await past(project);
    assert.match(name, /^\d{4}-\d\d-\d\d-test$/);
    assert.deepEqual(facts, { project: 'Test', branch: BRANCH, done: 1, total: 2 });

    writeNext(project, [{ id: 'A', title: 'Another A' }]);
    await project.ralph('run').exits(0);
    assert.match(project.stage.prompts('A')[1], /Mind the gap/);
    assert.deepEqual(archive(project), [name]);

    await project.ralph('switch-sprint', BRANCH).exits(0);
    assert.deepEqual([project.read(STORIES), await project.board()], [text, { A: 'done verified 1', B: 'ready 0' }]);
    await project.ralph('run').exits(0);
    assert.deepEqual(
      (await past(project)).map(({ branch }: { branch: string }) => branch),
      ['ralph/next'],
    );
  });

  it("give a new one a branch of its own, though it has the old one's name", async () => {
    const project = createProject();
    assert.match((await project.ralph('new-sprint', 'Test').exits(0)).stdout, /on ralph\/test-2\./);
  });

  it('keep a file that cannot be read, and will not switch to it', async () => {
    const project = createProject();
    project.write({ [STORIES]: '{ "stories": [' });
    await project.ralph('new-sprint', 'Next').exits(0);
    const [name] = archive(project);
    assert.equal(project.read(`.ralph/archive/${name}/stories.json`), '{ "stories": [');
    await project.refuses(['switch-sprint', name], 'invalid-syntax', /archive\/.*stories\.json:1:/);
    await project.refuses(['switch-sprint', '../..'], 'not-found', '"../.."');
  });

  it('are not changed under a running loop, or under a story that is with the user', async () => {
    const project = createProject({ agent: { A: 'hold A' } });
    const run = project.ralph('run');
    await project.stage.held('A');
    await project.refuses(['new-sprint', 'Next'], 'busy');
    await run.signal('SIGTERM').exits(130);
    await project.ralph('open-lane', 'A').exits(0);
    await project.refuses(['new-sprint', 'Next'], 'story-reserved', 'A');
  });
});

describe('a new branchName', () => {
  it("archives the old sprint from the runner's copy, and warns of done stories that the branch lacks", async () => {
    const { project, text } = await renamed();
    const { stdout } = await project.ralph('run').exits(0);
    assert.equal(project.read(`.ralph/archive/${archive(project)[0]}/stories.json`), text);
    assert.match(stdout, /ralph\/next is missing the work of A, which the board shows as done.*git merge ralph\/test/);
    assert.deepEqual(filesOnNext(project), ['src/B.txt', 'src/base.txt']);
  });

  it('starts from the old tip with --from-old-tip', async () => {
    const { project } = await renamed();
    assert.doesNotMatch((await project.ralph('run', '--from-old-tip').exits(0)).stdout, /lacks/);
    assert.deepEqual(filesOnNext(project), ['src/A.txt', 'src/B.txt', 'src/base.txt']);
  });

  itLinux('asks a user at a terminal', async () => {
    const { project } = await renamed();
    const terminal = onTerminal(project, 'run');
    await terminal.prints(/A landed on ralph\/test, which you have not merged[^]*your last commit/);
    terminal.type('\r');
    await terminal.exits(0);
    assert.ok(filesOnNext(project).includes('src/A.txt'));
  });

  itLinux('asks nothing once the old branch has been merged', async () => {
    const { project } = await renamed();
    project.git('merge', BRANCH);
    assert.doesNotMatch((await onTerminal(project, 'run').exits(0)).stdout, /not merged|lacks/);
  });
});
