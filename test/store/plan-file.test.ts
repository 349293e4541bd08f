import assert from 'node:assert/strict';
import fc from 'fast-check';
import { planSchema } from '../../src/sprint/planning/plan';
import { MAX_STORIES } from '../../src/sprint/stories/stories';
import { STORIES_FILE } from '../../src/store/paths';
import { applyToStories } from '../../src/store/plan-file';
import { readSprint, readSprintWithText } from '../../src/store/stories-file';
import { folderWith } from '../support/builders';
import { assertRefused } from '../support/problems';

const plan = planSchema.parse({ stories: ['X', 'Y'].map((id) => ({ id, title: id, acceptanceCriteria: ['a'] })) });
const effect = { added: plan.stories, removed: [], rewired: [], order: [], faults: [] };

describe('approving a plan', () => {
  const gaps = ['', ' ', '\n', '\n\t', ' // a, "b" ]\n', ' /* }, */', '/*\n // , */', '\n  // b\n  '];
  const layouts = fc.record({
    gaps: fc.array(fc.constantFrom(...gaps), { minLength: 10, maxLength: 10 }),
    fates: fc.array(fc.constantFrom('kept', 'removed', 'rewired'), { maxLength: 4 }),
    needs: fc.constantFrom('', ', "dependsOn": []', ', "depends_on": [],', ', "depends_on": [], "dependsOn": []'),
    trailingComma: fc.boolean(),
    isSplit: fc.boolean(),
    lineEnd: fc.constantFrom('\n', '\r\n'),
    mark: fc.constantFrom('', '\uFEFF'),
  });

  it('edits a file in any layout, and keeps its comments and line ends', () => {
    fc.assert(
      fc.property(layouts, ({ gaps, fates, needs, trailingComma, isSplit, lineEnd, mark }) => {
        const items = fates.flatMap((_, n) => [`{ "id": "${n}", "title": "a"${needs} }`, ',']);
        const tokens = ['[', ...items.slice(0, trailingComma ? undefined : -1), ']'];
        const list = tokens.map((token, n) => token + gaps[n]).join('');
        const before = mark + `{ "stories": ${list}}\n`.replaceAll('\n', lineEnd);
        const workspace = folderWith({ [STORIES_FILE]: before });
        const having = (fate: string) => fates.flatMap((one, n) => (one === fate ? String(n) : []));
        const removed = having('removed').slice(0, isSplit ? 1 : undefined);
        const splits = isSplit ? removed[0] : undefined;
        const rewired = having('rewired').map((id): [string, string[]] => [id, ['Y']]);

        applyToStories(workspace, { ...plan, splits }, { ...effect, removed, rewired });

        const { sprint, text } = readSprintWithText(workspace);
        const stays = fates.flatMap((fate, n) => {
          if (String(n) === splits) return ['X', 'Y'];
          return removed.includes(String(n)) ? [] : `${n}${fate === 'rewired' ? '<Y' : ''}`;
        });
        assert.deepEqual(
          sprint.stories.map(({ id, dependsOn }) => [id, ...dependsOn].join('<')),
          splits === undefined ? [...stays, 'X', 'Y'] : stays,
        );
        const commentsOf = (source: string) => source.match(/\/\/.*|\/\*[^]*?\*\//g)?.map((one) => one.trimEnd());
        assert.deepEqual(commentsOf(text), commentsOf(before));
        assert.deepEqual([text[0], new Set(text.match(/\r?\n/g))], [before[0], new Set([lineEnd])]);
      }),
      { numRuns: 300, seed: 1 },
    );
  });

  it('leaves the file alone, if it could not be read back', () => {
    const stories = Array.from({ length: MAX_STORIES - 1 }, (_, id) => ({ id, title: 'a' }));
    const workspace = folderWith({ [STORIES_FILE]: JSON.stringify({ stories }) });
    assertRefused(() => applyToStories(workspace, plan, effect), 'too-large');
    assert.equal(readSprint(workspace).stories.length, stories.length);
  });
});
