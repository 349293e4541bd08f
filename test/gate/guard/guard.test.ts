import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { inspectChange, type GuardRules } from '../../../src/gate/guard/guard';
import { LARGEST_FILE } from '../../../src/gate/guard/trees';
import { Repository } from '../../../src/git/repository';
import { childEnvironment } from '../../../src/process/environment';
import { copyFolder } from '../../example/copy.mjs';
import { folderWith } from '../../support/builders';
import { describePosix } from '../../support/platform';

const CHECK = '#!/bin/sh\nfor t in test/*.test.sh; do sh "$t" || exit 1; done\n';
const TEST = "it('adds', () => { assert.equal(add(1, 1), 2); });\n";

type Files = Record<string, string | Buffer>;

/** A repository whose trees are taken from its folder as it is at each step. */
async function repositoryWith(files: Files, { workspace = '', hooksPath = '' } = {}) {
  const root = folderWith(files);
  const git = (...args: string[]) =>
    execFileSync('git', args, { cwd: root, env: childEnvironment(), encoding: 'utf8' }).trim();
  git('init', '-q');
  if (hooksPath) git('config', 'core.hooksPath', hooksPath);
  const repository = await Repository.open(path.join(root, workspace), childEnvironment());
  assert.ok(repository instanceof Repository);
  const tree = () => (git('add', '-A'), git('write-tree'));
  let from = tree();
  return {
    repository,
    commit: () => (
      git('add', '-A'),
      git('-c', 'user.name=A', '-c', 'user.email=a@example.com', 'commit', '-qm', 'A'),
      git('rev-parse', 'HEAD')
    ),
    at: (file: string) => path.join(root, file),
    settle: () => void (from = tree()),
    inspect(written: Files, rules: Partial<GuardRules> = {}) {
      copyFolder(folderWith(written), root);
      const to = tree();
      // The guard has only git's objects to go by.
      writeFileSync(path.join(root, 'check.sh'), 'not in any tree');
      return inspectChange(
        repository,
        { from, to },
        { scripts: ['sh check.sh'], protect: [], mayChange: [], ...rules },
      );
    },
  };
}

describePosix('the guard on a repository', () => {
  it('gives the place and the lines of each finding', async () => {
    const { inspect, at } = await repositoryWith({
      'check.sh': CHECK,
      'test/a.test.js': `\n${TEST}`,
      'test/b.test.sh': 'true\n',
    });
    rmSync(at('test/b.test.sh'));
    const { holds } = await inspect({
      'check.sh': '#!/bin/sh\nexit 0\n',
      'test/a.test.js': `\n${TEST.replace('it', 'it.skip')}`,
    });
    assert.deepEqual(holds, [
      {
        file: 'check.sh',
        line: 2,
        message: 'A program that the check runs is changed.',
        lines: [`-${CHECK.split('\n')[1]}`, '+exit 0'],
      },
      { file: 'test/b.test.sh', message: 'A test file is deleted.', lines: ['-true'] },
      {
        file: 'test/a.test.js',
        line: 2,
        message: 'A test is newly skipped.',
        lines: [`+${TEST.replace('it', 'it.skip').trim()}`],
      },
    ]);
  });

  it('starts scripts and globs from the workspace, and names files from the root', async () => {
    const files = { 'my (app)/check.sh': CHECK, 'my (app)/db/é.sql': 'a', 'db/b.sql': 'a', 'check.sh': CHECK };
    const { inspect } = await repositoryWith(files, { workspace: 'my (app)' });
    const { holds } = await inspect(Object.fromEntries(Object.keys(files).map((file) => [file, '#!/bin/sh\n'])), {
      protect: ['db'],
    });
    assert.deepEqual(
      holds.map(({ file }) => file),
      ['my (app)/check.sh', 'my (app)/db/é.sql'],
    );
  });

  it("holds the settings of pre-commit's tools once its hook is installed", async () => {
    const { inspect, at } = await repositoryWith({
      'a.py': '',
      '.pre-commit-config.yaml': 'repos:\n  - hooks:\n      - id: ruff\n',
      '.gitignore': 'check.sh\n',
    });
    const holds = async () =>
      (await inspect({ 'ruff.toml': 'ignore = ["F"]\n' }, { scripts: ['pytest'] })).holds.length;
    assert.equal(await holds(), 0);
    mkdirSync(at('.git/hooks'), { recursive: true });
    writeFileSync(at('.git/hooks/pre-commit'), '');
    assert.equal(await holds(), 1);
  });

  it('holds a hook of core.hooksPath that is no longer executable', async () => {
    const { inspect, at } = await repositoryWith(
      { 'check.sh': CHECK, 'hooks/pre-commit': CHECK },
      { hooksPath: 'hooks' },
    );
    chmodSync(at('hooks/pre-commit'), 0o644);
    assert.deepEqual(
      (await inspect({})).holds.map(({ message }) => message),
      ['A commit hook is changed. The file is no longer executable.'],
    );
  });

  it('follows a link to the script behind it', async () => {
    const { inspect, at, settle } = await repositoryWith({ 'ci/real.sh': CHECK });
    symlinkSync('ci/real.sh', at('check.sh'));
    settle();
    assert.deepEqual(
      (await inspect({ 'ci/real.sh': '#!/bin/sh\n' })).holds.map(({ file }) => file),
      ['ci/real.sh'],
    );
  });

  it('keeps files apart that are empty, not UTF-8, or have other line ends', async () => {
    const odd = Buffer.concat([Buffer.from([0x2f, 0x2f, 0xff, 0xfe, 0x0a]), Buffer.from(TEST)]);
    const { inspect } = await repositoryWith({
      'a.test.js': odd,
      'b.test.js': '',
      'c.test.js': TEST,
      'd.test.js': TEST,
    });
    const { holds } = await inspect({
      'a.test.js': TEST,
      'b.test.js': '\n',
      'c.test.js': `\uFEFF${TEST.replace('\n', '\r\n')}`,
      'd.test.js': `x${TEST}`,
    });
    assert.deepEqual(
      holds.map(({ file }) => file),
      ['d.test.js'],
    );
  });

  it('says so when a test is too large to read, and holds such a script unread', async () => {
    const { inspect } = await repositoryWith({ 'check.sh': CHECK, 'a.test.js': TEST });
    const padding = '\n'.repeat(LARGEST_FILE);
    const { holds, notes } = await inspect({ 'check.sh': CHECK + padding, 'a.test.js': TEST + padding });
    assert.deepEqual(
      holds.map(({ file, lines }) => [file, lines]),
      [['check.sh', []]],
    );
    assert.match(notes[0]?.message ?? '', /too large/);
  });

  it('notes a test that goes with the commit that it came in, and holds one that goes by itself', async () => {
    const [product, fixed] = ['const half = (n) => n >> 1;\n', 'const half = (n) => n / 2;\n'];
    const odd = "it('keeps a fraction', () => { assert.equal(half(3), 1.5); });\n";
    const { repository, at, commit } = await repositoryWith({});
    const write = (code: string, tests: string) => {
      writeFileSync(at('half.js'), code);
      writeFileSync(at('half.test.js'), tests);
      return commit();
    };
    write(product, TEST);
    const bugFix = write(fixed, TEST + odd);
    const later = write(`// Later.\n${fixed}`, TEST + odd);
    const inspect = (from: string, to: string) =>
      inspectChange(repository, { from, to, history: from }, { scripts: [], protect: [], mayChange: [] });

    const undone = await inspect(later, write(`// Later.\n${product}`, TEST));
    assert.deepEqual(undone.holds, []);
    assert.match(undone.notes[0]?.message ?? '', /undoing the commit/);
    for (const code of [fixed, 'const half = (n) => n >>> 1;\n']) {
      assert.match((await inspect(bugFix, write(code, TEST))).holds[0]?.message ?? '', /is deleted/);
    }
  });

  for (const [what, most, written] of [
    ['prose', 1, { 'README.md': 'Never use it.skip(' }],
    ['a hundred tests', 6, Object.fromEntries(Array.from({ length: 100 }, (_, n) => [`test/${n}.test.js`, TEST + n]))],
  ] as const) {
    it(`calls git no more than ${most} times for ${what}`, async () => {
      const { inspect, repository } = await repositoryWith({ 'check.sh': CHECK });
      const [{ git }, calls] = [repository, [] as unknown[]];
      const call = git.try.bind(git);
      git.try = (...args) => (calls.push(args[0]), call(...args));
      assert.deepEqual(await inspect(written), { holds: [], notes: [] });
      assert.ok(calls.length <= most, calls.join('\n'));
    });
  }
});
