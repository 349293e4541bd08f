import assert from 'node:assert/strict';
import { assertRefused } from '../support/problems';
import { imported, importedAlone } from '../support/task-files';

const lines = (...all: string[]) => all.join('\n');

describe('importing from BMAD', () => {
  const [epics, built] = ['_bmad-output/planning-artifacts/epics.md', '_bmad-output/implementation-artifacts'];
  const story = (id: string, title: string) =>
    lines(
      `### Story ${id}: ${title}`,
      'As a cook.',
      '',
      '**Acceptance Criteria:**',
      '',
      '**Given** a jar',
      '**Then** it works',
      '',
    );
  const files = {
    [epics]: lines(
      ...[
        '# Larder',
        '## Overview',
        'All weights are grams.',
        '## Epic List',
        '### Epic 1: Jars',
        'In short.',
        '## Epic 1: Jars',
      ],
      ...[
        story('1.1', 'Add a jar'),
        story('1.2', 'Empty a jar'),
        story('1.3', 'Label a jar'),
        story('1.4', 'Print the list'),
      ],
      ...['## Definition of Done', '- [ ] It is tested'],
    ),
    [`${built}/sprint-status.yaml`]: lines(
      ...['development_status:', '  epic-1: in-progress', '  1-1-add-a-jar: done', '  1-2-empty-a-jar: review'],
      ...['  1-3-label-a-jar: ready-for-dev', '  1-4-print-the-list: backlog', '  epic-1-retrospective: optional'],
    ),
    [`${built}/1-1-add-a-jar.md`]: lines(
      '# Story 1.1: Add a jar',
      'Status: in-progress',
      '## Tasks / Subtasks',
      '- [ ] Task 1: Add it',
    ),
    [`${built}/1-3-label-a-jar.md`]: lines(
      ...['# Story 1.3: Label a jar', 'Status: ready-for-dev', '## Acceptance Criteria', '1. It has a date'],
      ...[
        '## Tasks / Subtasks',
        '- [ ] Task 1: Print it (AC: 1)',
        '  - [ ] Subtask 1.1',
        '## Dev Notes',
        'Use the old printer.',
      ],
    ),
  };

  for (const file of [epics, `${built}/sprint-status.yaml`, built, '_bmad-output']) {
    it(`gathers the stories and their status from ${file}`, () => {
      const { shape, stories, reading } = imported(file, files);
      assert.equal(shape, '1.1+ 1.2+<1.1 1.3<1.2 1.4<1.3');
      assert.match(stories[2]?.description ?? '', /Print it[^]*old printer/);
      assert.deepEqual(
        stories.slice(2).map((one) => one.acceptanceCriteria),
        [['It has a date'], ['Given a jar Then it works']],
      );
      assert.match(reading.context ?? '', /grams[^]*It is tested/);
      assert.deepEqual(reading.doubts, [
        'These stories are treated as done, although they are waiting for review: 1.2.',
      ]);
    });
  }

  it('names the open work that has no number, or the number of another story', () => {
    const status = `${built}/sprint-status.yaml`;
    const { shape, reading } = imported('_bmad-output', {
      ...files,
      [status]: lines(files[status] ?? '', '  bug-loose-lid: backlog', '  bug-old-lid: done'),
      [`${built}/1-1-wash-the-shelf.md`]: lines('# Story 1.1: Wash the shelf', 'Status: ready-for-dev'),
    });
    assert.equal(shape, '1.1+ 1.2+<1.1 1.3<1.2 1.4<1.3');
    assert.deepEqual(reading.doubts?.slice(1), [
      `These files are not imported, because another story has the same number: ${built}/1-1-wash-the-shelf.md.`,
      'These entries are not imported, because they have no story number in the sprint status: bug-loose-lid.',
    ]);
  });

  it('makes one story of a story file', () => {
    assert.equal(imported(`${built}/1-1-add-a-jar.md`, files).shape, '1.1+');
    const older = lines('# Story 2.1: Stack jars', '## Status', 'Done', '## Tasks / Subtasks', '- [ ] Stack them');
    assert.equal(imported('docs/stories', { 'docs/stories/2.1.story.md': older }).shape, '2.1+');
  });

  it('reads epics that are split into a folder', () => {
    const folder = '_bmad-output/planning-artifacts/epics';
    const { shape, reading } = imported('_bmad-output', {
      [`${folder}/overview.md`]: '# Overview\nAll weights are grams.',
      [`${folder}/epic-1-jars.md`]: lines('# Epic 1: Jars', story('1.1', 'Add a jar')),
      [`${folder}/epic-2-lids.md`]: lines('# Epic 2: Lids', story('2.1', 'Add a lid')),
    });
    assert.equal(shape, '1.1 2.1<1.1');
    assert.match(reading.context ?? '', /grams/);
  });

  it('says when it has only the status', () => {
    const { stories, reading } = importedAlone('sprint-status.yaml', 'development_status:\n  1-1-add-a-jar: backlog');
    assert.equal(stories[0]?.title, 'add a jar');
    assert.match(reading.doubts?.join() ?? '', /only a title: 1\.1/);
  });
});

describe('importing from OpenSpec', () => {
  const change = 'openspec/changes/add-labels';
  const proposal = { [`${change}/proposal.md`]: '## Why\nJars look alike.' };
  const files = {
    ...proposal,
    [`${change}/specs/jars/spec.md`]: '### Requirement: Labels\nA jar SHALL have a date.',
    [`${change}/design.md`]: 'Print them in black.',
    [`${change}/tasks.md`]: lines('## 1. Model', '- [x] 1.1 Add the date', '## 2. Verification', '- [ ] 2.1 Print one'),
  };

  for (const file of [change, `${change}/tasks.md`, `${change}/proposal.md`, 'openspec']) {
    it(`gives the tasks of ${file} the proposal, the specs and the design`, () => {
      const { shape, reading } = imported(file, files);
      assert.deepEqual([shape, reading.project], ['1.1+ 2.1<1.1', 'add-labels']);
      assert.match(
        reading.context ?? '',
        /look alike[^]*add-labels\/specs\/jars\/spec\.md[^]*SHALL have a date[^]*in black/,
      );
    });
  }

  it('refuses a change with no tasks, and several changes', () => {
    assertRefused(() => imported(change, proposal), 'not-tasks', 'proposal.md', 'OpenSpec');
    const two = { ...files, 'openspec/changes/add-lids/proposal.md': 'Lids.' };
    assertRefused(
      () => imported('openspec', two),
      'ambiguous',
      'openspec/changes/add-labels, openspec/changes/add-lids',
    );
  });
});

describe('importing from GSD', () => {
  const phase = (number: number, needs: string, ...plans: string[]) =>
    lines(
      ...[`### Phase ${number}: Shelf ${number}`, '**Goal**: More room', `**Depends on**: ${needs}`],
      ...[
        '**Success Criteria** (what must be TRUE):',
        `  1. Shelf ${number} holds`,
        '**Plans**: TBD',
        '',
        'Plans:',
        ...plans,
        '',
      ],
    );
  const planFile = '.planning/phases/02-shelf/02-02-PLAN.md';
  const files = {
    '.planning/PROJECT.md': 'A cool larder.',
    '.planning/ROADMAP.md': lines(
      ...['# Roadmap: Larder', '## Milestones', '- ✅ **v1.0** - Phase 1', '- 🚧 **v1.1** - Phases 2-4', '## Phases'],
      ...[
        '- [x] **Phase 1: Floor** - Tiles',
        '- [ ] **Phase 2: Shelf 2** - Oak',
        '- [ ] **Phase 3: Shelf 3** - Ash',
        '## Phase Details',
      ],
      phase(2, 'Phase 1', '- [ ] 02-01-PLAN.md — Saw', '- [ ] 02-02-PLAN.md — Screw', '- [ ] 02-03: Oil'),
      phase(3, 'Phase 1 (the floor)', '- [ ] 03-01: TBD'),
      ...[
        '### Phase 4: Cellar',
        '**Goal:** [To be planned]',
        '**Depends on:** Phase 2',
        '',
        'Plans:',
        '- [ ] TBD (plan it first)',
      ],
    ),
    '.planning/phases/02-shelf/02-01-SUMMARY.md': 'Sawn.',
    [planFile]: lines(
      ...[
        '---',
        'must_haves:',
        '  truths: [No screw shows]',
        '---',
        '<objective>',
        'Fix the shelf',
        '</objective>',
        '',
      ],
      ...[
        '<tasks>',
        '<task><name>Drill</name></task>',
        '</tasks>',
        '',
        '<verification>',
        '',
        '- [ ] It is level',
        '</verification>',
      ],
    ),
  };

  it('builds the plans of a phase, or the phase if it has none', () => {
    const { shape, stories, reading } = imported('.planning', files);
    assert.equal(shape, 'P1+ 02-01+<P1 02-02<P1,02-01 02-03<02-02 P3<P1 P4-<02-02,02-03');
    assert.deepEqual(
      stories.slice(2, 5).map((one) => one.acceptanceCriteria),
      [['No screw shows'], ['Shelf 2 holds'], ['Shelf 3 holds']],
    );
    assert.match(stories[2]?.description ?? '', /Drill/);
    assert.match(reading.context ?? '', /cool larder/);
    assert.deepEqual(reading.doubts, []);
  });

  it('makes one story of a plan that is listed twice', () => {
    const plans = ['- [x] 01-01-PLAN.md', '- [ ] 01-02-PLAN.md', '- [ ] 01-01: Saw', '- [ ] 01-02: Screw'];
    const { shape, stories } = importedAlone('.planning/ROADMAP.md', phase(1, 'Nothing', ...plans));
    assert.deepEqual([shape, stories.map(({ title }) => title)], ['01-01+ 01-02<01-01', ['Saw', 'Screw']]);
  });

  it('makes one story of a plan file', () => {
    assert.deepEqual(
      imported(planFile, files).stories.map(({ id, title }) => [id, title]),
      [['02-02', 'Fix the shelf']],
    );
  });
});

describe('importing from Cursor', () => {
  it('takes the todos, with the page as their context', () => {
    const todo = (id: string, status: string) =>
      `  - { id: ${id}, content: ${id} a jar, status: ${status}, dependencies: [] }`;
    const { shape, reading } = importedAlone(
      'jars.plan.md',
      lines(
        '---',
        'overview: Aim: keep jam.',
        'todos:',
        todo('wash', 'completed'),
        todo('paint', 'cancelled'),
        todo('fill', 'in_progress'),
        todo('seal', 'pending'),
        '---',
        '- [ ] Taste it',
      ),
    );
    assert.deepEqual(
      [shape, reading.context],
      ['wash+ paint-<wash fill<paint seal<fill', 'Aim: keep jam.\n\n- [ ] Taste it'],
    );
  });

  it('reads the page if there are no todos', () => {
    assert.equal(
      importedAlone('a.plan.md', lines('---', 'todos: []', '---', '## Step 1: Wash', '## Step 2: Fill')).shape,
      '1 2<1',
    );
  });
});

describe('importing from beads', () => {
  const link = (id: string, type = 'blocks') => ({ depends_on_id: id, type });
  const issue = (id: string, rest: object = {}) =>
    JSON.stringify({ id, title: `Jar ${id}`, status: 'open', issue_type: 'task', ...rest });

  it("keeps an issue's comments", () => {
    const text = issue('lid', { notes: 'Brass.', comments: [{ text: 'Use tin instead.' }, { text: 'And paint it.' }] });
    const { stories } = importedAlone('issues.jsonl', text);
    assert.match(stories[0]?.notes ?? '', /^Brass\.\n\nComment: Use tin instead\.\n\nComment: And paint it\./);
  });

  it('leaves out epics and deleted issues, and keeps the order that they gave', () => {
    const { shape, stories, remarks } = imported('.beads', {
      '.beads/issues.jsonl': lines(
        issue('first'),
        issue('epic', { issue_type: 'epic', description: 'All in glass.', dependencies: [link('first')] }),
        issue('part', {
          design: 'Round.',
          acceptance_criteria: '- [ ] Shuts\n- [ ] Opens',
          dependencies: [link('epic', 'parent-child')],
        }),
        issue('gone', { status: 'tombstone' }),
        issue('mail', { issue_type: 'message' }),
        issue('last', { dependencies: [link('epic'), link('gone'), link('old', 'related')] }),
        issue('old', { status: 'closed', updated_at: '2030-02-01' }),
        issue('old', { updated_at: '2030-01-01' }),
      ),
    });
    assert.equal(shape, 'first part<first last<part,first old+');
    assert.deepEqual(
      [stories[1]?.description, stories[1]?.acceptanceCriteria],
      ['Design:\n\nRound.', ['Shuts', 'Opens']],
    );
    assert.match(stories[1]?.notes ?? '', /All in glass/);
    assert.equal(
      remarks,
      'Epics and other containers are not built: epic.\nIssues that are deleted or are not tasks are not imported: 2 issues.',
    );
  });
});

describe('importing from Backlog.md', () => {
  const task = (id: string, ...rest: string[]) =>
    lines('---', `id: ${id}`, `title: Jar ${id}`, 'status: To Do', ...rest, '---', '## Description', 'Glass.');

  for (const folder of ['backlog', 'backlog/tasks']) {
    it(`finds dependencies under an old prefix, from ${folder}`, () => {
      const { shape, remarks } = imported(folder, {
        'backlog/readme.md': '- [ ] Not a task',
        'backlog/completed/jar-1 - Old.md': task('JAR-1'),
        'backlog/tasks/jar-2 - A.md': task('JAR-2', 'assignee: @cook', 'dependencies: [task-1]'),
        'backlog/tasks/jar-2.01 - B.md': task('JAR-2.01', 'parent_task_id: task-2'),
        'backlog/tasks/jar-3 - C.md': task('JAR-3', 'dependencies: [task-2.1]'),
      });
      assert.deepEqual([shape, remarks], ['JAR-2<JAR-2.01 JAR-2.01 JAR-3<JAR-2.01', '']);
    });
  }

  it('names a file that it cannot read as a task', () => {
    const { reading } = imported('backlog', { 'backlog/tasks/a.md': task('JAR-1'), 'backlog/tasks/b.md': '# Lids' });
    assert.match(reading.doubts?.join() ?? '', /not imported.*backlog\/tasks\/b\.md/);
  });
});

describe("a tracker's CSV export", () => {
  for (const [header, name] of [
    ['\uFEFFSummary,Issue key,Issue id,Status', 'Jira'],
    ['Issue Type;Summary;Status', 'Jira'],
    ['"ID","Team","Title","Description","Cycle Number"', 'Linear'],
    ['Name,Weight', 'CSV table'],
  ] as const) {
    it(`is named by its header: ${header}`, () => {
      assertRefused(() => importedAlone('export.csv', `${header}\r\n"Jam\n- [ ] Stir",A-1`), 'not-tasks', name);
    });
  }
});
