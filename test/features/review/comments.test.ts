import assert from 'node:assert/strict';
import { sendComments } from '../../../src/features/review/comments';
import { MAX_COMMENTS_LENGTH, type Comment } from '../../../src/sprint/review/comments';
import { readSprint } from '../../../src/store/stories-file';
import { assertHas } from '../../support/builders';
import { createProject, type Project } from '../../support/engine/project';
import { twoRepos } from '../../support/engine/two-repos';
import { assertRefused } from '../../support/problems';

const MORE = 'echo more >>src/base.txt';

function comment(text: string, line = 1): Comment {
  return { text, place: { file: 'src/A.txt', side: 'to', line, endLine: line }, code: 'A works ```' };
}

function send(project: Project, story: string | undefined, comments: Comment[], repo = ''): Promise<string> {
  return project.within(() => sendComments(project.workspace, { story, repo }, comments));
}

describe('comments on a diff', () => {
  it("reach a stuck story's later prompts whole, however many, or are refused", async () => {
    const project = createProject({
      agent: { A: ['botch', 'botch', 'botch', 'work'] },
      config: { limits: { attempts: 2 } },
    });
    await project.ralph('run').exits(1);
    const many = Array.from({ length: 60 }, (_, index) => comment(`{{id}} ${'é'.repeat(1000)} ${index}.`, index + 1));
    assert.equal(await send(project, 'A', many.slice(0, 30)), 'A');
    await send(project, 'A', many.slice(30));
    await assertRefused(
      send(project, 'A', [comment('x'.repeat(MAX_COMMENTS_LENGTH / 2))]),
      'too-large',
      String(MAX_COMMENTS_LENGTH),
    );
    await project.refuses(['follow-up', 'A', 'Soon'], 'not-landed', 'A');

    await project.ralph('run').exits(0);
    for (const prompt of project.stage.prompts('A').slice(2)) {
      for (const { text } of many) assert.ok(prompt.includes(text));
      assert.ok(prompt.includes('on src/A.txt:60:\n\n````\nA works ```\n````'));
      assert.match(prompt, /it is broken/);
    }
    assert.deepEqual(await project.board(), { A: 'done verified 2' });
  });

  it('go to the next attempt at a running story, or to one follow-up if it lands first', async () => {
    const project = createProject({
      stories: ['A', 'B'],
      agent: { A: ['botch; hold A', 'work'], B: 'work; hold B', 'S-1': MORE },
      config: { limits: { attempts: 1 } },
    });
    const run = project.ralph('run');
    for (const id of ['A', 'B']) {
      await project.stage.held(id);
      assert.equal(await send(project, id, [comment(`Rename ${id}`)]), id);
      project.stage.release(id);
    }
    assert.match((await run.exits(0)).stdout, /B was done before an agent saw your comments/);
    assert.deepEqual(project.stage.turns(), ['A#1', 'A#1', 'B#1', 'S-1#1']);
    assert.match(project.stage.prompts('A')[1], /Rename A/);
    assert.match(project.stage.prompts('S-1')[0], /1\. src\/A.txt:1: Rename B[^]*A works/);

    project.writeStories(['A', 'B']);
    await project.ralph('run').exits(0);
    assert.deepEqual(Object.keys(await project.board()), ['A', 'B']);

    // Under the id of the story that was taken out, it would be done at once.
    assert.equal(await send(project, 'B', [comment('Once more')]), 'S-2');
  });

  it('become a story in the same repository once theirs has landed, or when they have none', async () => {
    const { project, lib } = twoRepos({
      stories: [{ id: 'T-1', repo: 'lib', check: 'true' }],
      agent: { 'T-2': MORE, 'T-3': MORE },
    });
    await project.ralph('run').exits(0);
    await project.refuses(['follow-up', 'T-1', ' '], 'empty');
    await project.refuses(['follow-up', 'T-9', 'More'], 'not-found', '"T-9"');
    const { stdout } = await project.ralph('follow-up', 'T-1', '--force', 'is needed').exits(0);
    assert.match(stdout, /T-2 follows up on T-1/);
    assert.equal(await send(project, undefined, [comment('Tidy this')], 'lib'), 'T-3');

    const [, second, third] = readSprint(project.workspace).stories;
    assertHas(second, { repo: 'lib', check: 'true', dependsOn: ['T-1'], acceptanceCriteria: ['--force is needed'] });
    assertHas(third, { repo: 'lib', dependsOn: [], acceptanceCriteria: ['src/A.txt:1: Tidy this'] });
    await project.ralph('run').exits(0);
    assert.equal(lib('show', 'ralph/test:src/base.txt'), 'base of ../lib\nmore\nmore');
  });

  it("on a prompt loop's checkpoint become a story that is no checkpoint", async () => {
    const project = createProject({ stories: [], agent: { 'L-1': 'work; echo LOOP_COMPLETE' } });
    await project.ralph('loop', '-p', 'Build a shed').exits(0);
    assert.equal(await send(project, 'L-1', [comment('Paint it')]), 'S-1');
    await project.ralph('run').exits(0);
    assert.match(project.stage.prompts('S-1')[0], /Paint it/);
  });
});
