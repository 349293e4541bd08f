import assert from 'node:assert/strict';
import { HistoryReader } from '../../../src/store/history-reader';
import { until } from '../../support/editor/condition';
import { BRANCH, CHECK, createProject } from '../../support/engine/project';
import { projectWithClaude } from '../../support/engine/recorded-claude';
import { APPROVE, BY_REVIEWER, REVIEWER, verdict } from '../../support/engine/review';
import { describePosix } from '../../support/platform';

const OBJECT = verdict([true], [{ file: 'src/A.txt', line: 1, text: 'Say how it works' }]);
const CLAIM = `report '{ "alreadyDone": true, "summary": "It is in base.txt" }'`;

describePosix('the reviewer', () => {
  it('sees only green work, judges each criterion, and sends its objections back to the builder', async () => {
    const project = createProject({
      stories: [{ id: 'A', acceptanceCriteria: ['It works', 'It says how'] }],
      agent: {
        A: ['botch', `work; report '{ "summary": "Trust me" }'`, 'echo by magic >>src/A.txt'],
        'review-A': [
          `note "$RALPH_ROLE $(git diff HEAD --name-only)"; ${verdict(
            [true, false],
            [
              { file: 'src/A.txt', line: 1, text: 'Say how' },
              { file: 'gone.txt', text: 'Where is it?' },
            ],
          )}`,
          `touch scratch.txt; ${verdict([true, true])}`,
        ],
      },
      config: { ...BY_REVIEWER, checkScript: `note check; ${CHECK}` },
    });
    await project.ralph('run').exits(0);

    assert.deepEqual(project.stage.turns(), ['A#1', 'A#2', 'review-A#1', 'A#3', 'review-A#1']);
    assert.deepEqual(project.stage.notes(), ['check', 'check', 'check', 'reviewer src/A.txt', 'check']);
    const [first, second] = project.stage.prompts('review-A');
    for (const text of ['1. It works\n2. It says how', '+A works', 'Trust me']) assert.ok(first.includes(text), text);
    const objections = 'Not met: It says how (Evidence 2)\nsrc/A.txt:1: Say how\ngone.txt: Where is it?';
    for (const prompt of [project.stage.prompts('A')[2], second]) assert.ok(prompt.includes(objections), prompt);
    assert.deepEqual(project.files(), ['src/A.txt', 'src/base.txt']);
    assert.deepEqual(await project.board(), { A: 'done verified 3' });
    assert.equal((await project.status()).iterations, 5);

    const { attempts } = new HistoryReader(project.workspace, BRANCH).read();
    assert.deepEqual(
      attempts.map(({ review }) => review?.objections.length),
      [undefined, 2, 0],
    );
    assert.equal(project.git('show', `${attempts[1].review?.commit}:src/A.txt`), 'A works');
  });

  it('invariant 1: approves nothing by a verdict that is missing, partial, or on code that it fixed', async () => {
    const project = createProject({
      stories: [{ id: 'A', acceptanceCriteria: ['One', 'Two'] }],
      agent: {
        'review-A': [
          'echo APPROVED',
          APPROVE,
          `git switch -q ${BRANCH}; echo fixed >src/A.txt; git commit -qam Mine; ${verdict([true, true])}`,
          verdict([true, true]).replace('"summary"', '"approved":false,"summary"'),
          verdict([true, true]),
        ],
      },
      config: BY_REVIEWER,
    });
    await project.ralph('run').exits(1);
    assert.deepEqual(await project.board(), { A: 'needs-you review 0' });
    assert.match((await project.status()).stories[0].detail ?? '', /no verdict.*edited src\/A.txt/);
    assert.match(project.stage.prompts('review-A')[2], /Criterion 2 has no entry/);
    assert.deepEqual(project.log(), []);

    await project.ralph('retry', 'A').exits(0);
    await project.ralph('run').exits(0);
    assert.equal(project.stage.prompts('A').length, 1);
    assert.equal(project.stage.prompts('review-A').length, 5);
    assert.equal(project.landed('src/A.txt'), 'A works');
  });

  it('invariant 2: cannot pass a change that is red on the tip, and is overruled only by the user', async () => {
    const project = createProject({
      agent: { A: ['work', 'echo more >>src/A.txt'], 'review-A': [`hold review; ${APPROVE}`, OBJECT] },
      config: {
        ...BY_REVIEWER,
        limits: { attempts: 2 },
        checkScript: '! [ -e rule ] || ! grep -sx "A works" src/A.txt || grep -q more src/A.txt',
      },
    });
    const run = project.ralph('run');
    await project.stage.held('review');
    assert.equal((await project.status()).stories[0].phase, 'review');
    project.commitToSprint({ rule: '' });
    project.stage.release('review');
    assert.match((await run.exits(1)).stdout, /The check failed[^]*The reviewer requested changes[^]*approve A/);
    assert.deepEqual(await project.board(), { A: 'needs-you review 2' });

    await project.ralph('approve', 'A').exits(0);
    await project.ralph('run').exits(0);
    assert.deepEqual(await project.board(), { A: 'done verified 2' });
    assert.deepEqual((await project.status()).stories[0].notes, [
      "You approved the change despite the reviewer's objections.",
    ]);
    assert.equal(project.stage.turns().length, 4);
  });

  it('makes a story done but unverified by agreeing that it was done, unless its own check is red', async () => {
    const project = createProject({
      stories: ['A', 'B', { id: 'C', check: 'false' }],
      agent: { A: CLAIM, B: [CLAIM, 'work'], C: CLAIM, 'review-A': APPROVE, 'review-B': [verdict([false]), APPROVE] },
      config: BY_REVIEWER,
    });
    assert.match((await project.ralph('run').exits(1)).stdout, /A was already done.*only the reviewer confirmed/);
    assert.deepEqual(await project.board(), { A: 'done 1', B: 'done verified 2', C: 'needs-you already-done 1' });
    assert.ok(!project.stage.turns().includes('review-C#1'));
  });

  it('is not blamed for a file that the check writes beside the change', async () => {
    const project = createProject({
      files: { 'badge.txt': 'old\n' },
      agent: { 'review-A': `stamp; ${APPROVE}` },
      config: { ...BY_REVIEWER, checkScript: 'stamp' },
    });
    project.stage.install('stamp', 'echo new >badge.txt');
    await project.ralph('run').exits(0);
    assert.deepEqual([project.stage.turns(), project.landed('badge.txt')], [['A#1', 'review-A#1'], 'old']);
  });

  it("tells the check's rewrites from its own edits, when the story was done already", async () => {
    const project = createProject({
      files: { 'src/loose.txt': 'too  loose\n', 'stamp.txt': '0\n' },
      agent: {
        A: CLAIM,
        'review-A': ['echo fixed >src/base.txt', 'echo fixed >>src/loose.txt', ':'].map(
          (edit) => `format; ${edit}; ${APPROVE}`,
        ),
      },
      config: { ...BY_REVIEWER, checkScript: 'format' },
    });
    project.stage.install('format', `edit 's/  / /' src/loose.txt; mktemp -u >stamp.txt`);
    await project.ralph('run').exits(0);
    assert.deepEqual(
      project.stage.prompts('review-A').map((prompt) => /The reviewer edited (.*)\. The edits/.exec(prompt)?.[1]),
      [undefined, 'src/base.txt', 'src/loose.txt'],
    );
    assert.deepEqual([await project.board(), project.log()], [{ A: 'done 1' }, []]);
  });

  it("keeps to the run's limit, and invariant 4: goes on after a kill with no second builder", async () => {
    const meddle = `echo BROKEN >src/A.txt; git switch -q ${BRANCH}; git commit -qam Mine`;
    const project = createProject({
      unsandboxed: true,
      agent: { 'review-A': [`${meddle}; kill -9 $PPID; exec sleep 600`, APPROVE] },
      config: BY_REVIEWER,
    });
    await project.ralph('run', '1').exits(3);
    assert.deepEqual(project.stage.turns(), ['A#1']);
    await project.ralph('run').exits('SIGKILL');
    await project.ralph('run').exits(0);
    assert.deepEqual(project.stage.turns(), ['A#1', 'review-A#1', 'review-A#1']);
    assert.equal(project.landed('src/A.txt'), 'A works');
    assert.deepEqual([await project.board(), await project.processes()], [{ A: 'done verified 1' }, []]);
  });

  it('invariant 6: waits out its usage limit at no cost to the story, and counts what it spends', async () => {
    const limit = `replay usage-limit 's/"resetsAt":[0-9]+/"resetsAt":4102444800/'`;
    const project = projectWithClaude({
      agent: { A: [limit, `${APPROVE}; replay success`] },
      config: {
        agent: { kind: 'command', command: ['work'] },
        review: { agent: true },
        roles: { reviewer: 'claude' },
      },
    });
    const run = project.ralph('run');
    await until('the run waits', async () => (await project.status()).waiting);
    await project.ralph('retry-now').exits(0);
    await run.exits(0);
    const { iterations, stories } = await project.status();
    assert.deepEqual([iterations, stories[0].attempts, stories[0].costUsd > 0], [2, 1, true]);
  });

  it("works in the user's own folder, and leaves nothing there", async () => {
    const project = createProject({
      agent: { 'review-A': `echo scribble >src/base.txt; ${APPROVE}` },
      config: { ...BY_REVIEWER, isolation: 'checkout' },
    });
    await project.ralph('run').exits(0);
    assert.deepEqual([project.landed('src/base.txt'), project.landed('src/A.txt')], ['base', 'A works']);
    assert.equal(project.git('status', '--porcelain', '--', ':!.ralph'), '');
  });

  it('refuses a run when it is not installed', async () => {
    const project = createProject({
      config: { ...BY_REVIEWER, roles: { reviewer: { ...REVIEWER, command: ['no-such-reviewer'] } } },
    });
    await project.refuses('run', 'no-agent', 'no-such-reviewer');
    assert.deepEqual(project.stage.turns(), []);
  });
});

describePosix("the user's review", () => {
  it('holds each green change while the others go on, and lands it on the tip as it then is', async () => {
    const project = createProject({
      stories: ['A', 'B', { id: 'C', dependsOn: ['A'] }],
      agent: { A: ['botch', 'work'], B: ['work', 'echo politely >>src/B.txt'] },
      config: { review: { human: true }, lanes: 2 },
    });
    await project.ralph('run').exits(1);
    assert.deepEqual(await project.board(), { A: 'needs-you review 1', B: 'needs-you review 0', C: 'blocked 0' });
    assert.doesNotMatch((await project.ralph('status').exits(0)).stdout, /broken|objects|requested changes/);

    await project.ralph('approve', 'A').exits(0);
    await project.ralph('answer', 'B', 'Be polite').exits(0);
    await project.ralph('run').exits(1);
    assert.deepEqual(await project.board(), { A: 'done verified 2', B: 'needs-you review 0', C: 'needs-you review 0' });

    for (const id of ['B', 'C']) await project.ralph('approve', id).exits(0);
    await project.ralph('run').exits(0);
    assert.equal(project.landed('src/B.txt'), 'B works\npolitely');
    assert.equal(project.stage.turns().length, 5);
  });

  it('asks again once an agent has touched what was approved', async () => {
    const project = createProject({
      agent: { A: ['echo ours >src/base.txt', 'echo both >src/base.txt'] },
      config: { review: { human: true } },
    });
    await project.ralph('run').exits(1);
    await project.ralph('approve', 'A').exits(0);
    project.commitToSprint({ 'src/base.txt': 'theirs\n' });
    await project.ralph('run').exits(1);
    assert.deepEqual([await project.board(), project.stage.turns().length], [{ A: 'needs-you review 0' }, 2]);
  });
});
