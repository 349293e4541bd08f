import assert from 'node:assert/strict';
import { assertRefused } from '../support/problems';
import { imported, importedAlone } from '../support/task-files';

const list = (value: unknown) => importedAlone('prd.json', value);
const task = (id: unknown, rest: object = {}) => ({ id, title: `Bake ${String(id)}`, ...rest });

describe('importing a list of tasks', () => {
  it('chains by priority, past what is done, and keeps the order of the file', () => {
    const userStories = [
      task('C', { priority: 2 }),
      task('A', { priority: 0 }),
      task('B', { priority: 1.5, passes: true }),
    ];
    assert.equal(list({ userStories }).shape, 'C<A,B A B+<A');
  });

  it('does not chain a list that names dependencies, or a feature list', () => {
    assert.equal(list({ userStories: [task('A'), task('B'), task('C', { dependsOn: ['A'] })] }).shape, 'A B C<A');
    const feature = (description: string) => ({ description, steps: ['Look'], passes: false });
    assert.equal(list([feature('Knead'), feature('Prove')]).shape, 'S-1 S-2');
  });

  it('reads a byte-order mark, CRLF, tabs and comments', () => {
    assert.equal(
      list('\uFEFF{\r\n\t// mine\r\n\t"stories": [{ "id": 1, "task": "烤面包", },]\r\n}').stories[0]?.title,
      '烤面包',
    );
  });

  it('gives repeated and missing ids new ones, and waits for each holder of a repeated one', () => {
    const tasks = [task('A'), task('A'), task('A-2'), { title: 'Cool', depends_on: ['A'] }];
    assert.equal(list({ tasks }).shape, 'A A-3 A-2 S-4<A,A-3');
  });

  it('finds a dependency however it is written, and says which it cannot find', () => {
    const { shape, remarks } = list([
      task('007', { passes: true }),
      task(8, { dependencies: [7] }),
      task(9, { dependencies: ['8.2', 'bake 007', 'gone', 9] }),
    ]);
    assert.equal(shape, '007+ 8<007 9<8,007');
    assert.match(remarks, /removed: 9 on "gone"/);
  });

  it('lets a flag outrank a status, and never takes a doubtful task for done', () => {
    const { shape, remarks } = list([
      task(1, { passes: true, status: 'active' }),
      task(2, { passes: false, skip: true, done: '2030-01-02' }),
      task(3, { status: 'Completed' }),
      task(4, { status: 'cancelled' }),
      task(5, { status: 'simmering' }),
      task(6, { passed: 'false', status: 'done' }),
    ]);
    assert.equal(shape, '1+ 2- 3+ 4- 5 6');
    assert.match(remarks, /"simmering" is treated as not done: 5[^]*their status is done: 6/);
  });

  it('puts priorities in words after those in numbers', () => {
    const stories = [task(1, { priority: 'low' }), task(2, { priority: '7' }), task(3, { priority: 'High' })];
    assert.equal(list({ stories }).shape, '1<3 2 3<2');
  });

  it('takes criteria as one text, or as texts and objects mixed', () => {
    const { stories } = list({
      tasks: [task(1, { tests: 'It rises' }), task(2, { steps: ['Weigh', { text: 'Mix' }, { given: 'dough' }] })],
    });
    assert.deepEqual(
      stories.map((story) => story.acceptanceCriteria),
      [['It rises'], ['Weigh', 'Mix', 'given: dough']],
    );
  });

  it('finds commands, and copies nothing that would loosen the guard or start a program', () => {
    const { reading, stories } = list({
      qualityGates: { lint: 'make lint', test: 'cd web; make test' },
      stories: [task(1, { test_command: 'make one', mayChange: ['**'], agent: { kind: 'command', command: ['x'] } })],
    });
    assert.equal(reading.commands?.[0]?.value, 'make lint && (cd web; make test)');
    assert.deepEqual([stories[0]?.check, stories[0]?.mayChange, stories[0]?.agent], ['make one', undefined, undefined]);
  });

  it('reads roadmaps, epics, Ralphdex and lines of JSON', () => {
    const phases = [task(1, { description: ['Oven'], complete: true }), task(2, { complete: false })];
    assert.equal(list({ phases }).shape, '1+ 2<1');
    assert.equal(
      list({ epics: [{ stories: [task('A', { passes: true })] }, { stories: [task('B')] }] }).shape,
      'A+ B<A',
    );
    assert.equal(list({ version: 2, tasks: [task('T1'), task('T2', { parentId: 'T1' })] }).shape, 'T1<T2 T2');
    const lines = [task('a', { status: 'closed' }), task('b', { status: 'open', blocked_by: ['a'] })];
    assert.equal(importedAlone('tasks.jsonl', lines.map((line) => JSON.stringify(line)).join('\n')).shape, 'a+ b<a');
  });

  it("runs ralphy's groups at once, and the rest in turn", () => {
    const groups = [0, 1, 1, 0].map(
      (group, n) => `  - { title: Tray ${n}, completed: false, parallel_group: ${group} }`,
    );
    assert.equal(importedAlone('tasks.yaml', `tasks:\n${groups.join('\n')}`).shape, 'S-1 S-2<S-1 S-3<S-1 S-4<S-2,S-3');
  });

  for (const [what, value, ...refusal] of [
    ['a product document', { name: 'Bakery', features: [{ name: 'Orders', description: 'Online' }] }, 'not-tasks'],
    ["an editor's tasks", { version: '2.0.0', tasks: [{ label: 'build' }] }, 'missing-value', '1', '"title"'],
    ['two lists', { stories: [task(1)], tasks: [task(2)] }, 'ambiguous', '"stories", "tasks"'],
    ['a cycle', { tasks: [task(1, { dependsOn: [2] }), task(2, { dependsOn: [1] })] }, 'dependency-cycle'],
    ['broken JSON', '{\n"tasks": [1 2]}', 'invalid-syntax', 'prd.json:2'],
  ] as const) {
    it(`refuses ${what}`, () => assertRefused(() => list(value), ...refusal));
  }
});

describe('importing from Task Master', () => {
  const tag = (...tasks: object[]) => ({ tasks, metadata: {} });

  it('takes master, with subtasks as steps', () => {
    const subtasks = [task(1, { status: 'done' }), task(2, { status: 'pending', dependencies: ['1.1'] })];
    const master = tag(task(1, { status: 'done', subtasks, dependencies: [] }), task(2, { dependencies: ['1'] }));
    const { shape, stories, remarks } = list({ rye: tag(task(1)), master });
    assert.equal(shape, '1+ 2<1');
    assert.equal(stories[0]?.description, 'Steps:\n- (done) Bake 1\n- Bake 2');
    assert.match(remarks, /other tags.*rye[^]*a subtask that is not done: 1/);
  });

  it('asks for a tag when there is no master', () => {
    const tags = { rye: tag(task(1)), spelt: tag(task(5)) };
    assertRefused(() => list(tags), 'not-found', '--tag', 'rye, spelt');
    assert.equal(importedAlone('tasks.json', tags, { tag: 'spelt' }).shape, '5');
    assert.equal(list({ rye: tags.rye }).shape, '1');
  });
});

describe('importing from ralphctl', () => {
  const uuid = (n: number) => `00000000-0000-7000-8000-00000000000${n}`;
  const tasks = [
    { id: uuid(1), name: 'Mill', repositoryId: 'r1', ticketId: 't', status: 'done', dependsOn: [] },
    {
      id: uuid(2),
      name: 'Sell',
      repositoryId: 'r2',
      status: 'blocked',
      dependsOn: [uuid(1)],
      verificationCriteria: [{ id: 'C1', assertion: 'The till opens', check: 'auto', command: 'make till' }],
    },
  ];
  const files = {
    'data/sprints/s/tasks.json': { schemaVersion: 2, tasks },
    'data/sprints/s/sprint.json': {
      name: 'Harvest',
      status: 'active',
      tickets: [{ id: 't', requirements: 'Be fine' }],
    },
    'data/sprints/s/execution.json': { branch: 'harvest' },
    'data/projects/p.json': {
      repositories: [
        { id: 'r1', slug: 'mill', path: '/mill', verifyScript: 'make old', verifyGates: [{ command: 'make new' }] },
        { id: 'r2', slug: 'shop', path: '/shop' },
      ],
    },
  };

  for (const file of ['data/sprints/s/tasks.json', 'data/sprints/s/sprint.json', 'data/sprints/s']) {
    it(`gathers a sprint from ${file}`, () => {
      const { shape, stories, reading } = imported(file, files);
      assert.deepEqual([shape, reading.project, reading.branchName], ['S-1+ S-2<S-1', 'Harvest', 'harvest']);
      assert.deepEqual(
        reading.repos?.map(({ name, checkScript }) => [name, checkScript]),
        [
          ['mill', 'make new'],
          ['shop', undefined],
        ],
      );
      assert.match(stories[0]?.notes ?? '', /Be fine/);
      assert.deepEqual([stories[1]?.acceptanceCriteria, stories[1]?.check], [['The till opens'], 'make till']);
    });
  }

  it('refuses to guess the repositories of a file that was moved', () => {
    assertRefused(() => list({ schemaVersion: 2, tasks }), 'not-found', '"r1"');
  });
});
