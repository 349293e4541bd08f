import assert from 'node:assert/strict';
import fc from 'fast-check';
import { findGraphFault } from '../../src/sprint/graph/graph';
import { UserError } from '../../src/sprint/problem';
import { MAX_STORIES, storiesSchema, toSprint } from '../../src/sprint/stories/stories';
import { assertRefused } from '../support/problems';
import { importedAlone } from '../support/task-files';

const SEEDED = { seed: 6021, numRuns: 600 };

/** Asserts that each input gives a valid sprint or a refusal, and that enough give a sprint for that to mean something. */
function assertSound(inputs: fc.Arbitrary<[file: string, content: unknown]>): void {
  let sprints = 0;
  const property = fc.property(inputs, ([file, content]) => {
    try {
      const { stories } = importedAlone(file, content);
      const written: unknown = JSON.parse(JSON.stringify({ stories }));
      assert.equal(findGraphFault(toSprint(storiesSchema.parse(written)).stories), undefined);
      if (stories.length > 0) sprints++;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
    }
  });
  fc.assert(property, SEEDED);
  assert.ok(sprints > SEEDED.numRuns / 10, `only ${sprints} inputs gave stories`);
}

const words = (text: string) => fc.constantFrom(...text.split(' '));
const anyText = fc.string({ unit: 'binary', maxLength: 12 });

describe('importing any input', () => {
  it('gives a sprint or a refusal for any data', () => {
    const leaf = fc.oneof(
      words('1 2 01 1.1 A done high __proto__'),
      fc.boolean(),
      anyText,
      fc.jsonValue({ maxDepth: 2 }),
    );
    const value = fc.oneof(leaf, fc.array(leaf, { maxLength: 3 }));
    const keys = words(
      'id name status passes completed priority dependsOn steps subtasks parentId check projectPath repositoryId',
    );
    const item = fc.dictionary(keys, value, { maxKeys: 5 }).map((fields) => ({ title: 'Task', ...fields }));
    const items = fc.array(item, { maxLength: 6 });
    const tops = words(
      'userStories tasks phases master prd version linearConfig event_loop adapters cli tickets qualityGates',
    );
    const top = fc.dictionary(tops, fc.oneof(items, fc.record({ tasks: items }), value), { maxKeys: 3 });
    assertSound(fc.tuple(words('prd.json ralph.yml tasks'), fc.oneof(items, top, fc.jsonValue())));
  });

  it('gives a sprint or a refusal for any text', () => {
    const start = fc.constantFrom(
      '- [ ] ',
      '  - [x] ',
      '* [ ]* ',
      '1. ',
      '- ',
      '## ',
      '### Task ',
      '> ',
      '```',
      '---',
      '|',
      '',
    );
    const word = words('T001 T002 [P] 1. 1.1 2.1 US-1: Done Dig ** (depends on _Requirements: Task: | User Story');
    const line = fc.tuple(start, fc.array(fc.oneof(word, word, anyText), { maxLength: 4 }));
    const text = fc.array(line, { maxLength: 12 }).map((all) => all.map(([a, b]) => a + b.join(' ')).join('\n'));
    const file = words('plan.md PROMPT.md fix_plan.md .kiro/specs/a/tasks.md specs/1-a/tasks.md a.yml a.jsonl');
    assertSound(fc.tuple(file, text));
  });

  const many = (line: (n: number) => string, count: number) =>
    Array.from({ length: count }, (_, n) => line(n)).join('\n');
  const parallel = (phase: number) => `## ${phase}\n${many((n) => `- [ ] T${phase}00${n} [P] Dig`, 500)}\n`;
  for (const [what, file, content, data] of [
    ['too many tasks', 'a.json', { tasks: Array(MAX_STORIES + 1).fill('Dig') }, '10000'],
    ['too many boxes', 'a.md', many(() => '- [ ] Dig', MAX_STORIES + 1), '10000'],
    ['too many lines', 'a.jsonl', many(() => '{}', MAX_STORIES + 1), '10000'],
    ['too much text', 'a.yml', `a: ${'b'.repeat(2_000_000)}`, 'YAML'],
    ['deep lists', 'a.md', '- '.repeat(50_000), 'nested'],
    ['deep JSON', 'a.json', '['.repeat(50_000), '100'],
    ['deep YAML', 'a.yml', '[ '.repeat(50_000), 'nested'],
    ['too many dependencies', 'a.md', parallel(1) + parallel(2), '200000'],
  ] as const) {
    it(`refuses ${what} quickly`, () => assertRefused(() => importedAlone(file, content), 'too-large', data)).timeout(
      5000,
    );
  }
});
