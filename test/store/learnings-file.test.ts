import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { addLearnings, countLearnings, learningKey, readLearnings } from '../../src/store/learnings-file';
import { LEARNINGS_FILE, RANKS_FILE } from '../../src/store/paths';
import { cases, folderWith } from '../support/builders';
import { assertRefused } from '../support/problems';

const read = (workspace: string, file: string) => readFileSync(path.join(workspace, file), 'utf8');
const textsOf = (workspace: string, shared?: string) => readLearnings(workspace, shared).map(({ text }) => text);
const fresh = () => folderWith({ '.ralph/.gitignore': '' });

cases<[string, string[]]>(
  'learnings that the user wrote',
  ([text, items]) => assert.deepEqual(textsOf(folderWith({ [LEARNINGS_FILE]: text })), items),
  {
    'may have any bullet': ['- a\n* b\n+ c\n1. d\n2) e', ['a', 'b', 'c', 'd', 'e']],
    'may come from Windows': ['\uFEFF# Learnings\r\n\r\n- a\r\n- b\r\n', ['a', 'b']],
    'may be wrapped, or have points of their own': ['- a\n  b\n  - c\n\n  d\n- e', ['a b - c d', 'e']],
    'may be paragraphs': ['a\nb\n\nc\n \t\nd', ['a b', 'c', 'd']],
    'may be under headings and rules': ['Learnings\n===\n\n- a\n\n---\n## More\nb\n\n-\n', ['a', 'b']],
    'may be commented out': ['- a\n<!--\n- b\n-->\n- c, in `<!-- c -->`', ['a', 'c, in `<!-- c -->`']],
    'may have a point commented out': ['- a\n  <!-- - b -->\n<!-- c --> d', ['a', 'd']],
    'may lead up to code': ['Run:\n\n```sh\n# first\n- x\n```\n\n- b', ['Run: ```sh # first - x ```', 'b']],
    'may be indented': ['# Learnings\n\n  - a\n  - b', ['a', 'b']],
  },
);

describe('adding learnings', () => {
  it('starts the file, and adds each one once', () => {
    const workspace = fresh();
    addLearnings(workspace, ['a', 'b', 'a']);
    addLearnings(workspace, ['b', 'c']);
    assert.equal(read(workspace, LEARNINGS_FILE), '# Learnings\n\n- a\n- b\n- c\n');
  });

  it('gives back text that looks like Markdown as it was', () => {
    const [workspace, learnings] = [fresh(), ['# a', '- b', '1. c', '<!-- d', 'e -->', '`f` *g* &amp; \\']];
    addLearnings(workspace, learnings);
    assert.deepEqual(textsOf(workspace), learnings);
  });

  it("follows the user's line ends, and ends their last line", () => {
    const workspace = folderWith({ [LEARNINGS_FILE]: '* a\r\n* b' });
    addLearnings(workspace, ['a', 'c']);
    assert.equal(read(workspace, LEARNINGS_FILE), '* a\r\n* b\r\n- c\r\n');
  });
});

describe('learnings', () => {
  it('are one when they differ only in case, punctuation or articles, here or in the shared file', () => {
    const workspace = folderWith({ [LEARNINGS_FILE]: '- Use pnpm, not npm.\n', 'team.md': '- Run the linter first\n' });
    addLearnings(workspace, ['use `pnpm` not npm', 'Run linter first!', 'Use npm, not pnpm.'], 'team.md');
    assert.deepEqual(textsOf(workspace, 'team.md'), [
      'Run the linter first',
      'Use pnpm, not npm.',
      'Use npm, not pnpm.',
    ]);
  });

  it('keep their standing when the user tidies them', () => {
    const workspace = folderWith({ [LEARNINGS_FILE]: '- Amounts are cents.\n' });
    for (const outcome of ['landed', 'landed', 'wrong'] as const)
      countLearnings(workspace, [learningKey('amounts are `cents`')], outcome);
    assert.deepEqual(readLearnings(workspace), [{ text: 'Amounts are cents.', landed: 2, wrong: 1 }]);
  });

  it('refuse ranks that a merge has spoiled, by the line', () => {
    const workspace = folderWith({ [RANKS_FILE]: '{\n<<<<<<< HEAD\n}' });
    assertRefused(() => readLearnings(workspace), 'invalid-syntax', '.ralph/learning-ranks.json:2');
  });
});
