import assert from 'node:assert/strict';
import { assertRefused } from '../support/problems';
import { imported, importedAlone } from '../support/task-files';

const lines = (...all: string[]) => all.join('\n');
const titles = ({ stories }: ReturnType<typeof imported>) => stories.map(({ title }) => title);

describe('importing Markdown', () => {
  it('takes the outermost boxes, and none from legends, comments, fences or dates', () => {
    const plan = importedAlone(
      'PLAN.md',
      lines(
        ...[
          '# Garden',
          '',
          'Legend:',
          '',
          '- [ ] waiting for a turn',
          '',
          '## Beds',
          '',
          '- [~] In progress',
          '- [x] Done',
        ],
        ...['- [X] **1.1 Dig the bed** — Two spades deep', '  - [ ] Level it', '  - Mind the pipe'],
        ...['* [!] 2 rows of beans', '- [2030-04-01] Frost', '- [x](https://example.invalid)', ''],
        ...['<!--', '- [ ] Hidden', '-->', '', '```', '- [ ] Sample', '```', '', '1. [ ] Water'],
      ).replaceAll('\n', '\r\n'),
    );
    assert.equal(plan.shape, '1.1+ S-2<1.1 S-3<S-2');
    assert.deepEqual(titles(plan), ['Dig the bed', '2 rows of beans', 'Water']);
    assert.deepEqual(plan.stories[0]?.acceptanceCriteria, ['Level it']);
    assert.equal(plan.stories[0]?.description, 'Two spades deep\n\n- [ ] Level it\n- Mind the pipe');
  });

  it('keeps a task whose title is also the name of a state', () => {
    assert.deepEqual(titles(importedAlone('plan.md', lines('- [x] Write', '- [ ] Review'))), ['Write', 'Review']);
  });

  it('orders a fix plan by its headings, and skips what is optional', () => {
    const plan = lines(
      ...['## Low Priority', '- [ ] Weed', '## High Priority', '- [x] Fence', '  - [ ] Gate'],
      ...['## Nice to Have', '- [ ] Pond', '## Someday', '- [ ] Bees'],
    );
    assert.equal(importedAlone('.ralph/fix_plan.md', plan).shape, 'S-1<S-2 S-2 S-3-<S-1 S-4<S-1,S-3');
    const files = { '.ralph/fix_plan.md': plan, '.ralphrc': 'OPTIONAL_SECTIONS="Someday"' };
    assert.equal(imported('.ralph/fix_plan.md', files).shape, 'S-1<S-2 S-2 S-3<S-1 S-4-<S-3');
  });

  it('reopens what ralphy ticked and logged as failed, and reads its settings', () => {
    const { shape, reading } = imported('PRD.md', {
      'PRD.md': lines('- [x] Sow', '- [x] Reap'),
      '.ralphy/progress.txt': lines('- [✓] 2030-01-01 10:00 - Sow', '- [✗] 2030-01-01 10:05 - Reap'),
      '.ralphy/config.yaml':
        'commands: { test: make test, lint: "" }\nrules: [No peat]\nboundaries: { never_touch: [a] }',
    });
    assert.equal(shape, 'S-1+ S-2<S-1');
    assert.deepEqual([reading.commands?.[0]?.value, reading.settings?.[0]?.value], ['make test', ['a']]);
    assert.equal(reading.learnings, '- No peat\n');
  });

  it("follows spec-kit's phases, by task or by phase", () => {
    const tasks = lines(
      ...['# Tasks: Shed', '## Phase 1: Foundational', '- [x] T001 Pour', '- [ ] T002 [P] Wall', '- [ ] T003 [P] Roof'],
      ...['## Phase 2: User Story 1 - Door', '**Goal**: A way in', '### Implementation', '- [ ] T004 [US1] Hang'],
      ...['## Phase 3: User Story 2 - Light', '- [ ] T005 [US2] Wire (depends on T001)'],
      ...['## Phase 4: Polish', '- [ ] T006 Paint'],
    );
    const plan = importedAlone('tasks.md', tasks);
    assert.equal(plan.shape, 'T001+ T002<T001 T003<T001 T004<T002,T003 T005<T002,T003,T001 T006<T004,T005');
    assert.equal(plan.stories[3]?.title, 'Hang');
    assert.match(plan.stories[3]?.notes ?? '', /A way in/);
    assert.equal(importedAlone('tasks.md', tasks, { byPhase: true }).shape, 'P1 P2<P1 P3<P1 P4<P2,P3');
  });

  it("nests Kiro's tasks by number, with their requirements and waves", () => {
    const file = '.kiro/specs/pond/tasks.md';
    const tasks = lines(
      ...['- [x] 1. Dig', '- [-] 2. Line', '- [~] 2.1 Sand', '  - _Requirements: 1.2_', '', '', ''],
      ...['  - [ ]* 2.2 Test', '- [ ] 3. Fill', '- [ ] 4. Checkpoint', ''],
    );
    const requirements = lines('### Requirement 1', '#### Acceptance Criteria', '1. It is round', '2. It holds water');
    const plan = imported(file, { [file]: tasks, '.kiro/specs/pond/requirements.md': requirements });
    assert.equal(plan.shape, '1+ 2.1<1 2.2-<2.1 3<2.1,2.2 4<3');
    assert.deepEqual(plan.stories[1]?.acceptanceCriteria, ['It holds water']);
    const waves = JSON.stringify({ waves: [{ tasks: ['1'] }, { tasks: ['2.1', '2.2', '3'] }] });
    const graph = lines(tasks, '## Task Dependency Graph', '```json', waves, '```');
    assert.equal(importedAlone(file, graph).shape, '1+ 2.1<1 2.2-<1 3<1 4<2.1,2.2,3');
  });

  it('reads task headings, with a dependency table or with boxes as criteria', () => {
    const table = [
      '| Task | Depends on | Status |',
      '|-|-|-|',
      '| 1 | — | ✅ Done |',
      '| 2 | | |',
      '| Task 3 | 1, 2 | |',
    ];
    const headings = ['## Task 1: Dig', '## Task 2: Rake', '## Task 3: Sow', '## Order'];
    assert.equal(importedAlone('plan.md', lines(...headings, ...table)).shape, '1+ 2 3<1,2');
    const prd = importedAlone(
      'prd.md',
      lines('### US-1: Dig', '- [x] Deep', '### US-2: Sow', '- [x] Thin', '- [ ] Even'),
    );
    assert.deepEqual([prd.shape, prd.stories[1]?.acceptanceCriteria], ['US-1+ US-2<US-1', ['Thin', 'Even']]);
  });

  it('reads plain bullets under status headings', () => {
    const plan = lines('## Completed', '- Dig', '## In Progress', '- None', '## To do', '- Sow', '## Notes', '- Clay');
    assert.equal(importedAlone('plan.md', plan).shape, 'S-1+ S-2<S-1');
  });

  it("reads a prompt's task lines, and not its stop marker", () => {
    const prompt = lines('Make a garden.', 'Task: Dig', '', '1. Rake', '', '- [ ] Sow', '- [x] TASK_COMPLETE');
    assert.deepEqual(titles(importedAlone('PROMPT.md', prompt)), ['Dig', 'Rake', 'Sow']);
    assertRefused(() => importedAlone('PROMPT.md', 'Make a garden.'), 'not-tasks');
  });

  it('reads a folder of Backlog.md tasks, or of checklists', () => {
    const page = (id: number, rest: string) => `---\nid: task-${id}\ntitle: Bed ${id}\n${rest}\n---\n`;
    const { shape, stories } = imported('tasks', {
      'tasks/task-10.md': `${page(10, 'status: To Do\ndependencies: [task-9]')}<!-- AC:BEGIN -->\n- [ ] #1 Flat\n<!-- AC:END -->`,
      'tasks/task-9.md': page(9, 'status: Done'),
    });
    assert.deepEqual([shape, stories[1]?.acceptanceCriteria], ['task-9+ task-10<task-9', ['Flat']]);
    assert.equal(imported('prd', { 'prd/b.md': '- [ ] Sow', 'prd/a.md': '- [x] Dig' }).shape, 'S-1+ S-2<S-1');
  });
});
