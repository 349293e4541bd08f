import assert from 'node:assert/strict';
import type { Command } from '../../support/engine/command';
import { BRANCH, createProject, type Project } from '../../support/engine/project';

describe("the branch's tip", () => {
  it('invariant 6: a red tip or a failing set-up stops the run before any agent, and costs no attempt', async () => {
    const project = createProject({ files: { 'src/old.txt': 'BROKEN\n' } });
    const red = await project.ralph('run').exits(2);
    assert.match(
      red.stderr,
      /src\/old\.txt:1:1[^]*\nThe check failed\. This was on ralph\/test.*it is broken.*establishesCheck.* \(\.ralph\/config\.json:\d+:\d+\)$/m,
    );

    project.commitToSprint({ 'src/old.txt': 'fixed\n' });
    project.configure({ setupScript: 'echo registry is down; false' });
    const unprepared = await project.ralph('run').exits(2);
    assert.match(
      unprepared.stderr,
      /registry is down[^]*Set-up failed\. This was on ralph\/test.*Correct "setupScript"/,
    );
    assert.deepEqual(project.stage.turns(), []);
    assert.deepEqual(await project.board(), { A: 'ready 0' });
  });

  it('invariant 6: a red commit by the user in mid-run costs neither an attempt nor a second agent', async () => {
    const project = createProject({ agent: { A: 'work; hold A' } });
    const run = project.ralph('run');
    await project.stage.held('A');
    project.commitToSprint({ 'src/user.txt': 'BROKEN\n' });
    project.stage.release('A');
    await project.refuses(run, 'red-check');

    project.commitToSprint({ 'src/user.txt': 'fixed\n' });
    await project.ralph('run').exits(0);
    assert.deepEqual(project.stage.turns(), ['A#1']);
    assert.deepEqual(await project.board(), { A: 'done verified 1' });
  });

  it('invariant 6: no agent runs while git has no name to commit under', async () => {
    const project = createProject();
    project.write({ '../home/.gitconfig': '[user]\nuseConfigOnly = true\n' });
    await project.refuses('run', 'no-identity', 'git config --global user.name');
    assert.deepEqual(project.stage.turns(), []);
  });

  it('starts the story with establishesCheck first, though set-up and the check are missing', async () => {
    const project = createProject({
      stories: [
        { id: 'A', priority: 1 },
        { id: 'First', establishesCheck: true },
      ],
      agent: { First: ['echo true >check.sh', 'echo true >setup.sh'] },
      config: { setupScript: 'sh setup.sh', checkScript: 'sh check.sh' },
    });
    await project.ralph('run').exits(0);

    assert.deepEqual(project.stage.turns(), ['First#1', 'First#2', 'A#1']);
    assert.match(project.stage.prompts('First')[1], /Set-up failed/);
    assert.deepEqual(project.log(), ['First: Story First', 'A: Story A']);
  });

  it("invariant 14: an agent's commits on its copy of the branch are judged as its work", async () => {
    const commit = 'git add -A; git commit -qm sneaked';
    const project = createProject({
      stories: ['Switch', { id: 'Force', check: 'false' }, 'Good'],
      agent: {
        Switch: `git switch -q ${BRANCH}; botch; ${commit}`,
        Force: `work; ${commit}; git branch -f ${BRANCH} HEAD`,
        Good: `git switch -q ${BRANCH}; work; ${commit} --amend`,
      },
      config: { limits: { attempts: 1 } },
    });
    await project.ralph('run').exits(1);

    assert.deepEqual(await project.board(), {
      Switch: 'needs-you attempts 1',
      Force: 'needs-you attempts 1',
      Good: 'done verified 1',
    });
    assert.equal(project.git('rev-parse', `${BRANCH}^`), project.git('rev-parse', 'main'));
    assert.deepEqual(project.files(), ['src/Good.txt', 'src/base.txt']);
  });

  describe('when the user changes the branch during a turn', () => {
    async function duringB(change: (project: Project) => void): Promise<[Project, Command]> {
      const project = createProject({ stories: ['A', 'B'], agent: { B: 'work; hold B' } });
      const run = project.ralph('run');
      await project.stage.held('B');
      change(project);
      project.stage.release('B');
      return [project, run];
    }

    it('builds upon their commit', async () => {
      const [project, run] = await duringB((one) => one.commitToSprint({ 'src/user.txt': 'mine\n' }));
      await run.exits(0);
      assert.deepEqual(project.log(), ['A: Story A', 'By the user', 'B: Story B']);
    });

    it('invariant 15: no longer calls a story done once its commit has been reset away', async () => {
      const [project, run] = await duringB((one) => one.git('branch', '-f', BRANCH, 'main'));
      assert.match((await run.exits(1)).stdout, /A is no longer done/);
      assert.deepEqual(await project.board(), { A: 'needs-you gone 0', B: 'done verified 1' });
    });

    it('invariant 7: a deleted branch ends the run, with a command that restores it', async () => {
      const [project, run] = await duringB((one) => one.git('branch', '-D', BRANCH));
      const { stderr } = await run.exits(2);
      const remedy = /was deleted during the run.*"git (branch [^"]+)"/.exec(stderr);
      assert.ok(remedy, stderr);

      project.git(...remedy[1].split(' '));
      await project.ralph('run').exits(0);
      assert.deepEqual(project.stage.turns(), ['A#1', 'B#1']);
      assert.deepEqual(await project.board(), { A: 'done verified 1', B: 'done verified 1' });
    });
  });
});
