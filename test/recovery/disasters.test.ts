// full-disk.test.ts and git-locks.test.ts have the other disasters.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { appendFileSync, existsSync, readdirSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { sprintFolder } from '../../src/store/paths';
import { audit, createAuditedProject, type AuditedProject } from '../support/engine/audit';
import { CLI, Command } from '../support/engine/command';
import { runWithFault, sweep } from '../support/engine/faults';
import { BRANCH, type Project } from '../support/engine/project';
import { createScenario, finishScenario, stopsClearly } from '../support/engine/scenario';
import { canMount } from '../support/engine/small-disk';

const JOURNAL = `${sprintFolder(BRANCH)}/journal.jsonl`;
/** It signs nothing, because what a deleted lane alone held cannot be saved. */
const COMMIT_TO_SPRINT = `git switch -q ${BRANCH}; botch; git add -A; git commit -qm Mine`;

/** All at once, so that a runner never sees half of it. */
function remove(project: Project, name: string): void {
  renameSync(project.path(name), project.path(`../deleted-${path.basename(name)}`));
}

/** A has landed, and B's agent has done `first` and waits. */
async function inSecondTurn(first = 'sign'): Promise<[AuditedProject, Command]> {
  const project = createAuditedProject({ stories: ['A', 'B'], agent: { B: [`${first}; hold B`, 'work'] } });
  const run = project.ralph('run');
  await project.stage.held('B');
  return [project, run];
}

async function finishBoth(project: AuditedProject): Promise<void> {
  await project.ralph('run').exits(0);
  await audit(project, { A: 'done verified 1', B: 'done verified 1' }, ['A', 'B']);
}

describe('after a crash', () => {
  it('a torn journal line never comes true, even from the spare copy', async () => {
    const [project, run] = await inSecondTurn();
    await run.crash();
    const [spares] = readdirSync(project.path('.git/ralph')).map((name) => project.path(`.git/ralph/${name}`));
    const spare = readdirSync(spares).find((name) => name.endsWith('.jsonl')) ?? '';
    const torn = JSON.stringify({ at: 1, event: { type: 'attempt-ended', story: 'B', counts: true } });
    for (const file of [project.path(JOURNAL), path.join(spares, spare)]) appendFileSync(file, torn);
    assert.deepEqual(await project.board(), { A: 'done verified 1', B: 'ready 0' });

    remove(project, '.ralph/run');
    await project.ralph('run', '1').exits(0);
    await finishBoth(project);
  });

  for (const isDeleted of [false, true]) {
    it(`stop ends the orphans${isDeleted ? ', though .ralph/run has been deleted' : ''}`, async () => {
      const [project, run] = await inSecondTurn('sign; (trap "" HUP; sleep 600 &)');
      await run.crash();
      if (isDeleted) remove(project, '.ralph/run');
      assert.notDeepEqual(await project.processes(), []);

      await project.ralph('stop').exits(0);
      assert.deepEqual(await project.processes(), []);
      await finishBoth(project);
    });
  }

  it("a stranger that has the dead runner's process id is left alone", async function () {
    if (!canMount()) this.skip();
    // Only in a namespace of its own can a test choose the next process id.
    const project = createAuditedProject({ agent: { A: ['sign; kill -9 $PPID; exec sleep 600', 'work'] } });
    const script = `"$@" run & runner=$!; wait $runner
      echo $((runner - 1)) >/proc/sys/kernel/ns_last_pid || exit 77
      sleep 600 & [ $! = $runner ] || exit 77
      "$@" status --json && "$@" run && "$@" stop && grep -q 'State:.S' /proc/$runner/status`;
    const unshare = ['unshare', '--user', '--map-root-user', '--pid', '--fork', '--mount-proc'] as const;
    const session = new Command(
      [...unshare, 'sh', '-c', script, 'sh', process.execPath, CLI],
      project.root,
      project.env,
    );
    if ((await session.ended) === 77 || session.stderr.startsWith('unshare:')) this.skip();
    assert.match((await session.exits(0)).stdout, /"running": false/);
    await audit(project, { A: 'done verified 1' }, ['A']);
  });

  it('a stale claim harms no live process that it seems to name', async () => {
    const [project, run] = await inSecondTurn();
    await run.crash();
    const stranger = spawn('sleep', ['600'], { cwd: project.root });
    try {
      const [claim] = readdirSync(project.path('.ralph/run/owner')).map((name) => `.ralph/run/owner/${name}`);
      project.write({ [claim]: JSON.stringify({ ...JSON.parse(project.read(claim)), pid: stranger.pid }) });
      await finishBoth(project);
      assert.deepEqual([stranger.exitCode, stranger.signalCode], [null, null]);
    } finally {
      stranger.kill();
    }
  });
});

describe('deleting the lanes', () => {
  it("in an agent's turn stops the run, and leaves the branch as it was", async () => {
    const [project, run] = await inSecondTurn(COMMIT_TO_SPRINT);
    rmSync(project.path('../state'), { recursive: true });
    project.stage.release('B');
    await project.refuses(run, 'deleted', 'lane');
    await finishBoth(project);
  });

  it('after a crash is not taken for a change that deletes every file', async () => {
    const [project, run] = await inSecondTurn(COMMIT_TO_SPRINT);
    await run.crash();
    rmSync(project.path('../state'), { recursive: true });
    await finishBoth(project);
    assert.equal(project.landed('src/base.txt'), 'base');
  });

  it('during a check stops the run, and the work lands with no second agent', async () => {
    const checkScript = 'if [ -e src/A.txt ]; then hold check; fi; sh check.sh';
    const project = createAuditedProject({ agent: { A: 'sign; work' }, config: { checkScript } });
    const run = project.ralph('run');
    await project.stage.held('check');
    rmSync(project.path('../state'), { recursive: true });
    project.stage.release('check');
    await project.refuses(run, 'deleted', 'lane');

    await project.ralph('run').exits(0);
    await audit(project, { A: 'done verified 1' }, ['A']);
    assert.deepEqual(project.stage.turns(), ['A#1']);
  });
});

describe('deleting files in .ralph', () => {
  it('loses no history when run/ goes between runs', async () => {
    const project = createScenario();
    await project.ralph('run', '1').exits(3);
    remove(project, '.ralph/run');
    await finishScenario(project);
    assert.deepEqual(project.stage.turns(), ['A#1', 'A#2']);
  });

  for (const name of ['.ralph/run', '.ralph']) {
    it(`stops the run and loses nothing when ${name} goes in an agent's turn`, async () => {
      const [project, run] = await inSecondTurn();
      const stories = project.read('.ralph/stories.json');
      remove(project, name);
      await project.refuses(run, 'deleted', '.ralph/run');
      assert.equal(project.read('.ralph/stories.json'), stories);
      await finishBoth(project);
    });
  }

  it('loses nothing when all of it goes, at whatever step', function () {
    const fault = { kind: 'script', script: 'rm -r .ralph' } as const;
    return sweep(this, {
      prepare: createScenario,
      where: (effect, earlier) => /^(git|start) /.test(effect) && earlier.includes('journal baseline'),
      sample: 6,
      trial: (project, at) => stopsClearly(project, runWithFault(project, fault, at), /was deleted during the run/),
    });
  });

  it('lets no second runner in while the first has yet to notice', async () => {
    const [project, run] = await inSecondTurn();
    run.signal('SIGSTOP');
    remove(project, '.ralph/run');
    await project.ralph('run').exits(4);
    await run.signal('SIGCONT').exits(2);
    assert.ok(existsSync(project.path(JOURNAL)));
    await finishBoth(project);
  });
});
