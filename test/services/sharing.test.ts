import assert from 'node:assert/strict';
import { renameSync } from 'node:fs';
import { sendComments } from '../../src/features/review/comments';
import { readBoard } from '../../src/project/board/live-board';
import { versionsOf } from '../../src/sprint/review/diffs';
import { until } from '../support/editor/condition';
import { createClones } from '../support/engine/clones';
import { BRANCH, CHECK, type Project } from '../support/engine/project';
import { describePosix } from '../support/platform';

const config = { remote: 'origin', limits: { leaseSeconds: 2 } };
const start = (project: Project) => project.ralph('run');

describePosix('a shared sprint', () => {
  it("shows another's claim, waits for it, and checks its own change on what that lands", async () => {
    const { clones, stage, log } = createClones(2, {
      stories: ['A', 'B', { id: 'C', dependsOn: ['A'] }],
      agent: { A: 'hold A; echo PORT >src/A.txt', B: ['hold B; echo PORT >src/B.txt', 'work'], C: 'hold C; work' },
      config: { limits: { leaseSeconds: 10 }, checkScript: `[ $(cat src/* | grep -c PORT) -le 1 ] && ${CHECK}` },
    });
    const one = clones[0].ralph('run', '--remote', 'origin');
    await stage.held('A');
    const two = clones[1].ralph('run', '--remote', 'origin');
    await stage.held('B');
    assert.match((await clones[1].ralph('status').exits(0)).stdout, /A .*with the runner on machine 1/);
    stage.release('A');
    await stage.held('C');
    stage.release('B');
    await until('B has landed', () => log().length === 2);
    stage.release('C');
    await Promise.all([one.exits(0), two.exits(0)]);

    assert.deepEqual(log(), ['A: Story A', 'B: Story B', 'C: Story C']);
    for (const clone of clones) {
      assert.deepEqual(await clone.board(), { A: 'done verified 1', B: 'done verified 2', C: 'done verified 1' });
      assert.deepEqual([clone.log(), clone.git('branch', '--show-current')], [log(), 'main']);
    }
  });

  it('lets another go on with the work of a runner that froze, which then cannot land', async () => {
    const { clones, stage, log, git } = createClones(2, {
      agent: { A: ['echo half >half.txt; botch', 'hold slow; echo late >late.txt; work', 'hold other; work'] },
      config,
    });
    const slow = start(clones[0]);
    await stage.held('slow');
    process.kill(slow.pid, 'SIGSTOP');
    const other = start(clones[1]);
    await stage.held('other');
    stage.release('slow');
    process.kill(slow.pid, 'SIGCONT');
    await slow.prints(/another runner has taken the story/);
    stage.release('other');
    await Promise.all([slow.exits(0), other.exits(0)]);

    assert.deepEqual([log(), stage.turns()], [['A: Story A'], ['A#1', 'A#2', 'A#2']]);
    assert.match(stage.prompts('A')[2], /it is broken/);
    assert.deepEqual(git('ls-tree', '-r', '--name-only', BRANCH).split('\n'), [
      'half.txt',
      'src/A.txt',
      'src/base.txt',
    ]);
  });

  it('brings a question to a machine with no runner, and takes its answer and its undo back', async () => {
    const { clones, stage, log } = createClones(2, {
      agent: { A: [`echo half >half.txt; report '{ "question": "Which colour?" }'`, 'work'] },
      config,
    });
    const [builder, laptop] = clones;
    await start(builder).exits(1);
    assert.match((await laptop.ralph('sync').exits(0)).stdout, /Which colour\?/);
    await laptop.ralph('answer', 'A', 'Green').exits(0);
    await laptop.ralph('sync').exits(0);
    await start(builder).exits(0);
    assert.match(stage.prompts('A')[1], /Which colour\?[^]*Green/);

    await laptop.ralph('sync').exits(0);
    assert.match(
      (await laptop.ralph('report').exits(0)).stdout,
      /## Read these first\n\nNothing is flagged[^]*Verified/,
    );
    await laptop.ralph('undo', 'A').exits(0);
    await builder.ralph('sync').exits(0);
    assert.deepEqual([await builder.board(), log().length], [{ A: 'ready 0' }, 2]);
  });

  it('has work reviewed, followed up and shipped from a machine that built none of it', async () => {
    const { clones, stage, git } = createClones(2, {
      stories: ['A', 'B'],
      agent: { B: `report '{ "alreadyDone": true }'` },
      config: { ...config, review: { human: true } },
    });
    const [builder, laptop] = clones;
    await start(builder).exits(1);
    await laptop.ralph('sync').exits(0);
    const [held] = (await laptop.within(() => readBoard(laptop.workspace))).cards;
    assert.equal(laptop.git('show', `${versionsOf(held, [])[0].commit}:src/A.txt`), 'A works');
    for (const args of [['approve', 'A'], ['approve', 'B'], ['sync']]) await laptop.ralph(...args).exits(0);
    await start(builder).exits(0);
    assert.deepEqual([await builder.board(), stage.turns().length], [{ A: 'done verified 1', B: 'done 1' }, 2]);

    // Under one id, the follow-up that landed first would pass for the other.
    const followUps = await Promise.all(clones.map((clone) => clone.ralph('follow-up', 'B', 'More').exits(0)));
    const [ours, theirs] = followUps.map(({ stdout }) => /S-1-[a-z]{4}/.exec(stdout)?.[0]);
    assert.ok(ours && theirs && ours !== theirs);

    await laptop.ralph('close', '--merge').exits(0);
    assert.equal(laptop.git('rev-parse', 'main'), git('rev-parse', BRANCH));
  });

  it('finishes an undo on another machine, and reopens its story only once', async () => {
    const { clones, log } = createClones(2, {
      config: { ...config, checkScript: `[ -e src/A.txt ] || ! [ -e "$HOME/strict" ]`, limits: { attempts: 1 } },
    });
    const [laptop, builder] = clones;
    await start(laptop).exits(0);
    laptop.write({ '../home/strict': '' });
    await laptop.ralph('undo', 'A').exits(1);
    laptop.removeFiles('../home/strict');
    const [{ id }] = (await laptop.status()).stories;
    laptop.stage.script(id, ['true']);
    for (const args of [['retry', id], ['sync']]) await laptop.ralph(...args).exits(0);
    builder.write({ '.ralph/stories.json': laptop.read('.ralph/stories.json') });
    for (const clone of [builder, laptop]) {
      await start(clone).exits(0);
      assert.deepEqual(log(), ['A: Story A', `${id}: Undo "Story A"`, 'A: Story A']);
    }
  });

  it('leaves a live claim alone whatever the clocks say, and follows up on comments that came too late for it', async () => {
    const { clones, stage } = createClones(2, {
      stories: ['A'],
      agent: { A: 'hold A; work' },
      config: { remote: 'origin', limits: { leaseSeconds: 20 } },
    });
    const [builder, laptop] = clones;
    const run = start(builder);
    await stage.held('A');
    await laptop.ralph('sync').exits(0);
    await laptop.refuses(['close', '--archive'], 'busy', 'A');
    await laptop.within(() => sendComments(laptop.workspace, { story: 'A', repo: '' }, [{ text: 'Rename it' }]));
    laptop.write({ '../fast.cjs': 'const { now } = Date; Date.now = () => now() + 3_600_000;' });
    laptop.env.NODE_OPTIONS = `--require ${laptop.path('../fast.cjs')}`;
    await laptop.ralph('sync').exits(0);
    stage.release('A');
    await run.exits(0);
    await laptop.ralph('sync').exits(0);
    assert.deepEqual([stage.turns(), Object.values(await laptop.board())], [['A#1'], ['done verified 1', 'ready 0']]);
  });

  for (const hasSynced of [false, true]) {
    it(`invariant 5: puts nothing of a killed runner's over the work that another has done since${hasSynced ? ', after a sync' : ''}`, async () => {
      const { clones, git } = createClones(2, {
        unsandboxed: true,
        agent: { A: ['echo stale >stale.txt; kill -9 $PPID; exec sleep 600', 'work'] },
        config: { ...config, review: { human: true } },
      });
      const [killed, other] = clones;
      await start(killed).exits('SIGKILL');
      await start(other).exits(1);
      if (hasSynced) await killed.ralph('sync').exits(0);
      await start(killed).exits(1);
      await killed.ralph('approve', 'A').exits(0);
      await start(killed).exits(0);
      assert.equal(git('ls-tree', '-r', '--name-only', BRANCH), 'src/A.txt\nsrc/base.txt');
      assert.match(killed.git('log', '--glob=refs/ralph', '--name-only'), /stale\.txt/);
    });
  }

  it("invariant 2: never pushes an agent's own commit, after a kill or beside a human's push", async () => {
    const commit = `git switch -q ${BRANCH}; work; git add -A; git commit -q --allow-empty -m Ungated`;
    const { clones, stage, log } = createClones(2, {
      unsandboxed: true,
      agent: { A: [`${commit}; kill -9 $PPID; exec sleep 600`, `${commit}; hold A`] },
      config,
    });
    const [project, human] = clones;
    await start(project).exits('SIGKILL');
    const run = start(project);
    await stage.held('A');
    human.git('fetch');
    human.commitToSprint({ 'theirs.txt': '' });
    human.git('push', 'origin', BRANCH);
    await until('the push has been followed', () => project.log().includes('By the user'));
    stage.release('A');
    await run.exits(0);
    assert.deepEqual(
      [log(), project.files()],
      [
        ['By the user', 'A: Story A'],
        ['src/A.txt', 'src/base.txt', 'theirs.txt'],
      ],
    );
  });

  it('takes no claim for lapsed that the remote was not there to renew', async () => {
    const { clones, stage, remote } = createClones(2, {
      agent: { A: 'hold A; work' },
      config: { remote: 'origin', limits: { leaseSeconds: 4 } },
    });
    const one = start(clones[0]);
    await stage.held('A');
    const two = start(clones[1]);
    await until('the claim has been seen', async () => (await clones[1].board()).A === 'running 0');
    renameSync(remote, `${remote}.away`);
    await two.prints(/origin cannot be reached/);
    process.kill(one.pid, 'SIGSTOP');
    // It tries five times in a lease.
    clones[0].aroundGit('*fetch*', { before: 'note fetch' });
    await until('a lease has passed', () => stage.notes().length > 6);
    renameSync(`${remote}.away`, remote);
    await two.prints(/origin can be reached again/);
    process.kill(one.pid, 'SIGCONT');
    stage.release('A');
    await Promise.all([one.exits(0), two.exits(0)]);
    assert.deepEqual(stage.turns(), ['A#1']);
  });

  it("waits out a server that fails only pushes, and forgets others' claims once it works alone", async () => {
    const { clones, stage } = createClones(2, {
      agent: { A: ['hold A; work', 'work'] },
      config: { limits: { leaseSeconds: 10 } },
    });
    const [builder, laptop] = clones;
    const run = builder.ralph('run', '--remote', 'origin');
    await stage.held('A');
    await laptop.ralph('sync', '--remote', 'origin').exits(0);
    await start(laptop).exits(0);

    builder.aroundGit('*push*', { before: 'echo "error: RPC failed; HTTP 502"; exit 1' });
    stage.release('A');
    await run.prints(/origin cannot be reached/);
    builder.aroundGit('never', {});
    await run.exits(0);
  });

  it('invariant 7: waits for a remote that has gone, and refuses to start without one', async () => {
    const { clones, stage, log, remote } = createClones(1, { agent: { A: 'hold A; work' }, config });
    const [project] = clones;
    const run = start(project);
    await stage.held('A');
    renameSync(remote, `${remote}.away`);
    stage.release('A');
    await Promise.all([run.prints(/origin cannot be reached/), run.prints(/Checking$/m)]);
    assert.deepEqual([await project.board(), project.log()], [{ A: 'running 0' }, []]);
    renameSync(`${remote}.away`, remote);
    await run.exits(0);
    assert.deepEqual(log(), ['A: Story A']);

    renameSync(remote, `${remote}.away`);
    await project.refuses(start(project), 'unreachable', 'origin');
    await project.refuses(['run', '--remote', 'nowhere'], 'no-remote', '"nowhere"');
  });

  it('invariant 4: lands once, though a push that took effect seems to fail, or the runner dies after it', async () => {
    const { clones, stage, log } = createClones(1, { stories: ['A', 'B'], config });
    const [project] = clones;
    const after = 'if [ -e "$STAGE/lied" ]; then kill -9 $PPID; fi; touch "$STAGE/lied"; code=1';
    project.aroundGit(`*push*refs/ralph-shared*refs/heads/*`, { after });
    await start(project).exits('SIGKILL');
    project.aroundGit('never', {});
    await project.ralph('sync').exits(0);
    await start(project).exits(0);
    assert.deepEqual(
      [log(), stage.turns()],
      [
        ['A: Story A', 'B: Story B'],
        ['A#1', 'B#1'],
      ],
    );
    assert.deepEqual(await project.board(), { A: 'done verified 1', B: 'done verified 1' });
  });

  it('shares what was built alone, past the pre-push hook, and never puts back what the remote has dropped', async () => {
    const { clones, git } = createClones(2, { stories: ['A'] });
    const [first, second] = clones;
    await start(first).exits(0);
    first.write({ '.git/hooks/pre-push': '#!/bin/sh\necho "Not today"; exit 1\n' });
    await first.refuses(['run', '--remote', 'origin'], 'hook-failed', 'Not today', 'pre-push');
    first.removeFiles('.git/hooks/pre-push');
    await first.ralph('run', '--remote', 'origin').exits(0);
    await second.ralph('run', '--remote', 'origin').exits(0);
    assert.deepEqual([await second.board(), first.stage.turns()], [{ A: 'done verified 1' }, ['A#1']]);

    git('branch', '--force', BRANCH, 'main');
    assert.match((await second.ralph('run', '--remote', 'origin').exits(2)).stderr, /has been rewritten on origin/);
    assert.equal(git('rev-parse', BRANCH), git('rev-parse', 'main'));
  });

  it('says what to do when its token may not push a workflow', async () => {
    const [project] = createClones(1, { stories: ['A'] }).clones;
    project.aroundGit('*push*', {
      before: "echo 'refusing to allow a GitHub App to update it without `workflows` permission'; exit 1",
    });
    assert.match((await project.ralph('run', '--remote', 'origin').exits(2)).stderr, /RALPH_PUSH_TOKEN/);
  });
});
