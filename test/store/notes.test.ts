import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { addLearnings, noteBaseline, noteLanding, readLearnings } from '../../src/store/notes';
import { LEARNINGS_FILE, PROGRESS_FILE } from '../../src/store/paths';
import { cases, folderWith } from '../support/builders';

const read = (workspace: string, file: string) => readFileSync(path.join(workspace, file), 'utf8');
const fresh = () => folderWith({ '.ralph/.gitignore': '' });

cases<[string, string[]]>(
  'learnings that the user wrote',
  ([text, items]) => assert.deepEqual(readLearnings(folderWith({ [LEARNINGS_FILE]: text })), items),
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
    assert.deepEqual(readLearnings(workspace), learnings);
  });

  it("follows the user's line ends, and ends their last line", () => {
    const workspace = folderWith({ [LEARNINGS_FILE]: '* a\r\n* b' });
    addLearnings(workspace, ['a', 'c']);
    assert.equal(read(workspace, LEARNINGS_FILE), '* a\r\n* b\r\n- c\r\n');
  });
});

describe('progress.md', () => {
  const story = { id: 'A', title: 'Split' };
  const landing = { commit: 'c1', changed: true, verified: true, summary: 'One.\n# Two.', at: 0 };

  it('has the baseline, then each story with its commit, time and summary', () => {
    const workspace = fresh();
    noteBaseline(workspace, 'work', 'c0');
    noteLanding(workspace, story, landing);
    noteLanding(workspace, story, { commit: 'c1', changed: false, verified: false, at: 1000 });
    assert.deepEqual(read(workspace, PROGRESS_FILE).split('\n\n'), [
      '# Progress',
      '## work',
      'Baseline: c0',
      '### A: Split',
      'Commit c1 · 1970-01-01T00:00:00.000Z · passed the check',
      '> One.\n> # Two.',
      '### A: Split',
      'Already done at c1 · 1970-01-01T00:00:01.000Z · not checked\n',
    ]);
  });

  it('is only added to, and once, when a crash makes a start repeat itself', () => {
    const workspace = folderWith({ [PROGRESS_FILE]: 'Mine.\r\n' });
    noteLanding(workspace, story, landing);
    const once = read(workspace, PROGRESS_FILE);
    noteLanding(workspace, story, landing);
    assert.equal(read(workspace, PROGRESS_FILE), once);
    assert.match(once, /^Mine\.\r\n\r\n### A: Split\r\n/);
  });
});
