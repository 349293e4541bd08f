import assert from 'node:assert/strict';
import { readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { audit, checkOutSprint, createAuditedProject } from '../support/engine/audit';
import { BRANCH, type Project } from '../support/engine/project';
import { createScenario, finishScenario } from '../support/engine/scenario';

describe('a leftover git lock', () => {
  /** The lock is taken, and the power goes, just as git was to run. */
  async function crashHolding(project: Project, pattern: string, lock: string): Promise<void> {
    project.aroundGit(pattern, { before: `${lock}; kill -9 $PPID; exit` });
    await project.ralph('run').exits('SIGKILL');
    rmSync(path.join(project.stage.bin, 'git'));
  }

  it('on one of our refs is removed', async () => {
    const project = createScenario();
    const lock =
      'for arg; do case $arg in refs/*) mkdir -p .git/$arg; rmdir .git/$arg; touch .git/$arg.lock; esac; done';
    await crashHolding(project, '*"update-ref refs/ralph/"*', lock);
    await finishScenario(project);
    assert.doesNotMatch(readdirSync(project.path('.git'), { recursive: true }).join('\n'), /\.lock$/m);
  });

  it('on the sprint branch is removed, if a landing left it', async () => {
    const project = createScenario();
    const lock = `shift $(($# - 2)); echo $1 >.git/refs/heads/${BRANCH}.lock`;
    await crashHolding(project, '*"ralph: land"*', lock);
    await finishScenario(project);
  });

  it("in the lane is removed, and neither the agent's work nor a landed story is lost", async () => {
    const locks = 'cd "$(git rev-parse --git-dir)" && touch index.lock HEAD.lock logs/HEAD.lock';
    const project = createAuditedProject({
      stories: ['A', 'B'],
      agent: { A: [`sign; ${locks}; kill -9 $PPID`, 'work'] },
    });
    await project.ralph('run').exits('SIGKILL');
    await project.ralph('run').exits(0);
    await audit(project, { A: 'done verified 1', B: 'done verified 1' }, ['A', 'B']);
  });

  const others = {
    'on a sprint branch that is still to be made': () => [createScenario(), `refs/heads/${BRANCH}`] as const,
    "on the user's index, with the sprint branch checked out,": () =>
      [checkOutSprint(createScenario()), 'index'] as const,
    "that is someone else's on the sprint branch": () => {
      const project = createScenario();
      project.git('branch', BRANCH);
      return [project, `refs/heads/${BRANCH}`] as const;
    },
  };
  for (const [where, prepare] of Object.entries(others)) {
    it(`${where} is named, and left for the user`, async () => {
      const [project, name] = prepare();
      const lock = project.path(`.git/${name}.lock`);
      project.write({ [lock]: `${project.git('rev-parse', 'HEAD')}\n` });
      const { stderr } = await project.ralph('run').exits(2);
      assert.ok(stderr.startsWith(`git is locked by ${lock}. If no git command is running, delete`), stderr);

      rmSync(lock);
      await finishScenario(project);
      assert.deepEqual(project.stage.turns(), ['A#1', 'A#2']);
    });
  }
});
