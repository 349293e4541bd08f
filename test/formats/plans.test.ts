import assert from 'node:assert/strict';
import { assertRefused } from '../support/problems';
import { imported, importedAlone, type Imported } from '../support/task-files';

const FENCE = '```';
const lines = (...all: string[]) => all.join('\n');
const plan = (...all: string[]) => importedAlone('plan.md', lines(...all));
const titles = ({ stories }: Imported) => stories.map(({ title }) => title);
const criteria = ({ stories }: Imported) => stories.map(({ acceptanceCriteria }) => acceptanceCriteria ?? []);
const doubts = ({ reading }: Imported) => reading.doubts?.join('\n') ?? '';

describe("a plan's criteria", () => {
  for (const label of [
    '## Success criteria',
    '**Acceptance Criteria:**',
    'The shed is done when:',
    '## ✅ Verification',
    '## Success criteria by phase',
    '## Phase 1 Success',
  ]) {
    it(`belong to the sprint under "${label}"`, () => {
      const read = plan('## Tasks', '- [ ] Roof it', '', label, '- [ ] It stays dry');
      assert.deepEqual([titles(read), doubts(read)], [['Roof it'], '']);
      assert.match(read.reading.context ?? '', /It stays dry/);
    });
  }

  it('belong to their phase, which is one story', () => {
    const phase = (number: number, mark: string) => [
      ...[`## Phase ${number}: Wall ${number}`, '### Changes Required:', '#### 1. Bricks', 'Lay them.'],
      ...['### Success Criteria:', '#### Automated Verification:', `- [${mark}] It is plumb`],
      ...['#### Manual Verification:', '- [ ] It looks right'],
    ];
    const read = plan(...phase(1, 'x'), ...phase(2, ' '));
    assert.deepEqual([read.shape, criteria(read)[1]], ['P1+ P2<P1', ['It is plumb', 'It looks right']]);
    assert.match(doubts(read), /treated as done.*Wall 1/);
  });

  it('go to the last open task of a phase that has tasks', () => {
    const read = plan('## Phase 1: Door', '- [ ] Hang it', '- [ ] Oil it', '**Done when:**', '- [ ] It shuts');
    assert.deepEqual(criteria(read), [[], ['It shuts']]);
    assert.match(read.stories[0]?.notes ?? '', /Part of "Phase 1: Door"/);
  });

  it("are not a task's steps", () => {
    const read = plan(
      '### Task 1: Door',
      '- [ ] **Step 1: Hang it**',
      '- [ ] **Step 2: Commit**',
      '',
      '**Done when:** it shuts',
    );
    assert.deepEqual([titles(read), criteria(read)], [['Door'], [['it shuts']]]);
  });

  it('may be scenarios', () => {
    const scenario = (name: string) => [`- **Given** ${name}`, '- **When** I push', '- **Then** it opens'];
    const read = plan('## Story 1: Door', '### Acceptance Criteria', ...scenario('a key'), ...scenario('a code'));
    assert.deepEqual(criteria(read), [
      ['Given a key When I push Then it opens', 'Given a code When I push Then it opens'],
    ]);
  });

  it('are not numbered tasks, or a part of the product with a similar name', () => {
    const read = plan(
      '## 1. Search criteria',
      '- [ ] 1.1 Add a filter',
      '## 2. Verification',
      '- [ ] 2.1 Send the code',
    );
    assert.equal(read.shape, '1.1 2.1<1.1');
  });
});

describe("a task's text", () => {
  it('includes the unindented code that a box leads up to', () => {
    const code = lines(`${FENCE}py`, 'if wet:', '    dry()', FENCE);
    const read = plan('- [ ] Add the guard', '', code, '', '- [ ] Match `src/**/*.py` and **only** that');
    assert.deepEqual([read.stories[0]?.description, titles(read)[1]], [code, 'Match `src/**/*.py` and only that']);
  });

  for (const closing of [FENCE, `    ${FENCE}`]) {
    it(`includes code that is pasted without its indentation, up to "${closing}"`, () => {
      const read = plan('- [ ] Dig', `  ${FENCE}yaml`, 'bed:', '  depth: 2', closing, '- [ ] Sow');
      assert.deepEqual([titles(read), doubts(read)], [['Dig', 'Sow'], '']);
      assert.match(read.stories[0]?.description ?? '', /yaml\nbed:\n {2}depth: 2\n/);
    });
  }

  it('raises a doubt if a fence that is never closed hides tasks', () => {
    assert.match(doubts(plan('- [ ] Dig', '', FENCE, 'spade', '- [ ] Sow')), /never closed/);
  });

  it('includes the paragraph after the last box, if the box before it has one', () => {
    const { stories } = plan('- [ ] Dig', '', 'Go deep.', '', '- [ ] Sow', '', 'Thinly.');
    assert.deepEqual(
      stories.map(({ description }) => description),
      ['Go deep.', 'Thinly.'],
    );
  });

  it('is not cut by a rule directly under a paragraph', () => {
    const read = plan('## Task 1: Dig', 'Go deep.', '---', 'Mind the pipe.', '## Task 2: Sow');
    assert.equal(read.stories[0]?.description, 'Go deep.\n---\nMind the pipe.');
  });

  it('is left out of the context, which has all else', () => {
    const read = plan(
      '---',
      'goal: A dry shed',
      '---',
      '# Shed',
      'Use oak.',
      '## Task 1: Roof',
      'Felt it.',
      '## Notes',
      'No nails.',
    );
    assert.equal(read.reading.context, 'goal: A dry shed\n\n# Shed\nUse oak.\n\n## Notes\nNo nails.');
    assert.equal(read.stories[0]?.notes, 'Imported from plan.md.');
  });

  it('is the same however the file was saved', () => {
    const clean = lines(
      '# Shed',
      '',
      '## Tasks',
      '',
      '- [x] Dig',
      '- [ ] Roof',
      '  - Use felt',
      '- [-] Paint',
      '',
      '## Done when',
      '',
      '- [ ] It is dry',
    );
    const marks: Record<string, string> = { x: '✅', ' ': '⬜', '-': '❌' };
    for (const saved of [
      `\uFEFF${clean.replaceAll('\n', '\r\n')}`,
      clean.replace('  - Use', '\t- Use'),
      `---\ntags: [wood]\n---\n${clean}`,
      clean.replace(/^## (.*)/gm, '$1\n-----').replace(/^# (.*)/, '$1\n====='),
      clean.replace(/^- \[/gm, '* ['),
      clean.replace(/^- \[/gm, '1. [').replace('  - Use', '   - Use'),
      clean.replace(/\[(.)\]/g, (_, mark: string) => marks[mark] ?? ''),
      clean.replace('- [x]', '<details><summary>All</summary>\n- [x]').replace('Paint', 'Paint\n</details>'),
    ]) {
      assert.deepEqual(plan(saved).stories, plan(clean).stories, saved);
    }
  });
});

describe('what is not built', () => {
  it('is cancelled, struck through, for later, or only "TBD"', () => {
    const read = plan(
      '- [-] Pond',
      '- [ ] ~~Bees~~',
      '- [ ] Hens (deferred)',
      '- [ ] TBD',
      '- [ ] Dig',
      '## Future work',
      '- [ ] Goats',
      '## Out of scope',
      '- [ ] Cows',
    );
    assert.deepEqual(
      [titles(read), read.stories.map(({ skip }) => skip)],
      [
        ['Pond', 'Bees', 'Hens (deferred)', 'Dig', 'Goats'],
        [true, true, true, undefined, true],
      ],
    );
  });

  it('is not a task whose dash a legend explains', () => {
    assert.equal(plan('Marks: `[-]` in progress, `[x]` done.', '', '- [-] Dig').shape, 'S-1');
  });

  for (const [how, text] of Object.entries({
    'in a summary': lines('- [ ] Phase 1: Beds', '## Phase 1: Beds', '- [ ] Dig', '- [ ] Sow'),
    'above them': lines('- [ ] **Phase 1: Beds**', '  - [ ] Dig', '  - [ ] Sow'),
    'before them': lines('- [ ] Phase 1: Beds', '- [ ] Dig', '- [ ] Sow'),
    'by number': lines('- [ ] 1. Beds', '- [ ] 1.1 Dig', '- [ ] 1.2 Sow'),
  })) {
    it(`is a phase that is listed beside its steps, ${how}`, () =>
      assert.deepEqual(titles(plan(text)), ['Dig', 'Sow']));
  }

  it('is finished, wherever the plan says so', () => {
    const read = plan(
      ...[
        '## Progress',
        '- [x] Step 1: Dig',
        '## Step 1: Dig',
        '## Step 2: Rake ✅',
        '## Step 3: Sow',
        '**Status:** Done (3 May)',
      ],
      ...['## Step 4: Weed (cancelled)', '## Step 5: Review'],
    );
    assert.deepEqual([read.shape, doubts(read)], ['1+ 2+<1 3+<2 4-<3 5<4', '']);
  });

  for (const title of [
    'Add order states (completed, cancelled)',
    'List returns (cancelled, refunded)',
    'Add tabs (Completed / Active)',
    'Set the order to DONE',
    'Handle the status CANCELLED',
    'Show a ✓ beside paid orders',
  ]) {
    it(`is not a task that is about a state: ${title}`, () => {
      for (const read of [plan(`## Task 1: ${title}`), plan(`- [ ] Task 1: ${title}`)])
        assert.deepEqual([read.shape, titles(read)], ['1', [title]]);
    });
  }

  it('is a task whose state has a remark, and not one that lists the values of a status', () => {
    const read = plan(
      ...['## Task 1: Dig (done, tested)', '## Task 2: Rake DONE', '## Task 3: Plan A ✅'],
      ...['## Task 4: Store jobs', '- status: done, failed or queued'],
    );
    assert.equal(read.shape, '1+ 2+<1 3+<2 4<3');
  });

  it('is named, if it has an open checkbox', () => {
    const read = plan('## Questions', '- [ ] Shuffle them', '## Scores', '- [x] Save them', '  - [ ] Export them');
    assert.match(read.remarks, /marked as done, but have a subtask that is not done: "Save them"/);
    assert.match(read.remarks, /open checkboxes under "Questions" are treated as context/);
  });

  it('is not a list of benefits with ticks', () => {
    assertRefused(() => plan('## Benefits', '- ✅ Warm', '- ❌ Costly'), 'not-tasks');
  });
});

describe("a plan's ids and order", () => {
  it('takes no id from a list that does not number its items', () => {
    const texts = [
      '2.5 MB limit',
      '3.5 mm jack',
      'UTF-8 names',
      'SHA-256 sums',
      '404: a page of its own',
      'Day 1 chart',
      'B-52 mode',
    ];
    assert.deepEqual(titles(plan(...texts.map((text) => `- [ ] ${text}`))), texts);
  });

  it('takes no id from a range of lines', () => {
    assert.deepEqual(titles(plan('- [ ] Dig', '- [ ] Sow', '- [ ] 20-26: Weed')), ['Dig', 'Sow', '20-26: Weed']);
  });

  it('takes the ids of a list that does', () => {
    assert.equal(plan('- [ ] 2.4 Dig', '- [ ] 2.5 Sow').shape, '2.4 2.5<2.4');
    assert.equal(plan('- [ ] BUG-31 Dig', '- [ ] JOB-7 Sow').shape, 'BUG-31 JOB-7<BUG-31');
  });

  it('takes no dependency from a sentence, or from a list of packages', () => {
    const read = plan(
      '- [ ] 1. Dig',
      '- [ ] 2. Sow',
      '  - Dependencies should be pinned to Node 20',
      '- [ ] 3. Reap',
      '  - Dependencies: express 1',
    );
    assert.deepEqual([read.shape, read.remarks], ['1 2<1 3<2', '']);
  });

  it('keeps the order of the tasks that name no dependency', () => {
    const read = plan(
      '## Task 1: Dig',
      '## Task 2: Sow',
      '## Task 3: Fence',
      '**Depends on:** Task 1',
      '## Task 4: Rest',
      '## Task 5: Eat',
      'Depends on: Tasks 2-3, Task 9',
    );
    assert.equal(read.shape, '1 2<1 3<1 4<2,3 5<2,3');
    assert.match(read.remarks, /removed: 5 on "task 9"/);
  });

  it('lets a task depend on a later one', () => {
    assert.equal(plan('- [ ] T1 Sow (depends on T2)', '- [ ] T2 Dig').shape, 'T1<T2 T2');
  });

  it('numbers steps by their phase where each phase begins again', () => {
    assert.equal(plan('## Phase 1: A', '### Step 1: Dig', '## Phase 2: B', '### Step 1: Sow').shape, '1.1 2.1<1.1');
  });
});

describe('a plan with no checkboxes for its tasks', () => {
  it('has its numbered changes as stories, and not its other numbered headings', () => {
    const read = plan('# Shed', '## Parts', '### 1. Walls', '## Changes', '### 1. Add a roof', '### 2. Add a door');
    assert.deepEqual([titles(read), doubts(read)], [['Add a roof', 'Add a door'], '']);
  });

  for (const [text, stories, doubt] of [
    [lines('## Steps', '1. Dig', '2. Sow'), ['Dig', 'Sow'], /list under "Steps"/],
    [lines('# Leaky roof', '## Acceptance criteria', '- [ ] It is dry'), ['Leaky roof'], /one story/],
    [
      lines('## Step 1: Dig', '## Step 2: Sow', '## Before May', '- [ ] Buy seed'),
      ['Dig', 'Sow'],
      /1 checkbox under "Before May"/,
    ],
    [
      lines('## Step 1: Dig', '## Step 2: Sow', '## To-dos', '- [ ] Make the bed'),
      ['Make the bed'],
      /instead of these headings/,
    ],
    [
      lines('# Design', 'Think. '.repeat(500), '## Last', '- [ ] All tests pass'),
      ['All tests pass'],
      /may be criteria[^]*small part/,
    ],
  ] as const) {
    it(`says that it is unsure of ${stories.join(' and ')}: ${doubt.source}`, () => {
      assert.deepEqual(titles(plan(text)), stories);
      assert.match(doubts(plan(text)), doubt);
    });
  }

  it("is context for a folder's checklists", () => {
    const read = imported('prd', {
      'prd/a.md': '- [ ] Dig\n- [x] Rake',
      'prd/b.md': '- [ ] Sow',
      'prd/notes.md': 'Clay soil.',
    });
    assert.deepEqual(
      [read.shape, read.reading.context],
      ['S-1 S-2+<S-1 S-3<S-1,S-2', '# From prd/notes.md\n\nClay soil.'],
    );
  });
});
