import assert from 'node:assert/strict';
import { createProject, type Plan } from '../../support/engine/project';

const CASES: Record<string, [Plan, own: Record<string, string>, advice: RegExp]> = {
  'an ignored file that the code reads in silence': [
    {
      files: { '.gitignore': 'local.json\n', 'check.sh': 'test -e conf/local.json' },
      config: { checkScript: 'sh check.sh' },
    },
    { 'conf/local.json': '{}' },
    /is missing conf\/local\.json.*"copyFiles"/,
  ],
  "a package's .env": [
    { files: { '.gitignore': '.env\n' }, config: { checkScript: 'false' } },
    { 'apps/api/.env': '' },
    /is missing apps\/api\/\.env.*"copyFiles"/,
  ],
  'an ignored folder that the output names': [
    {
      files: { '.gitignore': 'generated\ndist\n' },
      config: { checkScript: 'echo "no dist/a or generated/client.js"; false' },
    },
    { 'generated/client.js': '', 'dist/a': '' },
    /is missing generated\/, which/,
  ],
  'a dependency beside the checkout': [
    {
      files: { 'crates/app/Cargo.toml': 'kit = { path = "../../../kit" }\nown = { path = "../../src" }' },
      config: { checkScript: 'false' },
    },
    { '../kit/Cargo.toml': '' },
    /uses \.\.\/kit, which.*"repos".*"isolation"/,
  ],
  'packages that no set-up installs': [
    { files: { '.gitignore': 'node_modules\n' }, config: { checkScript: 'false' } },
    { 'node_modules/a/index.js': '' },
    /is missing node_modules\/.*"setupScript"/,
  ],
  'another version of Node': [
    { files: { '.nvmrc': 'v99.1\n' }, config: { checkScript: 'false' } },
    {},
    /A lane has Node v\d+.*, but \.nvmrc requires Node 99/,
  ],
};

describe('a check that fails in a lane before any story', () => {
  for (const [name, [plan, own, advice]] of Object.entries(CASES)) {
    it(`names ${name}, in a run and in Doctor`, async () => {
      const project = createProject(plan);
      project.write(own);
      for (const command of ['run', 'doctor']) {
        const run = project.ralph(command);
        assert.notEqual(await run.ended, 0);
        assert.match(run.stdout + run.stderr, advice);
        assert.doesNotMatch(run.stdout + run.stderr, /establishesCheck/);
      }
    });
  }

  it('names an active virtualenv, and never tries the check in the checkout', async () => {
    const project = createProject({ config: { checkScript: 'note "$PWD"; only-in-venv' } });
    project.write({ '../venv/bin/only-in-venv': '#!/bin/sh' });
    Object.assign(project.env, {
      VIRTUAL_ENV: `${project.folder}/venv`,
      PATH: `${project.folder}/venv/bin:${project.env.PATH}`,
    });
    assert.match(
      (await project.ralph('run').exits(2)).stderr,
      /does not use .*venv\/bin from your PATH.*"setupScript"/,
    );
    assert.ok(!project.stage.notes().includes(project.root));
  });

  it('gives the usual remedy first where a lack may not be the cause', async () => {
    const project = createProject({ files: { 'src/a.txt': 'BROKEN' } });
    project.write({ 'src/a.txt': 'fixed' });
    project.env.PATH = `${project.root}/bin:${project.env.PATH}`;
    for (const command of ['run', 'doctor']) {
      const run = project.ralph(command);
      assert.notEqual(await run.ended, 0);
      assert.match(run.stdout + run.stderr, /Correct "checkScript".*from your PATH.*uncommitted edits to src\/a\.txt/);
    }
  });

  it('blames no lack where there is none', async () => {
    const project = createProject({
      files: {
        '.gitignore': '.env\n*.log\nnotes.txt\n',
        '.nvmrc': process.version,
        'README.md': 'notes.txt',
        'src/a.txt': 'BROKEN',
      },
      config: { copyFiles: ['.env'] },
    });
    project.write({ '.env': '', 'a.log': '', 'notes.txt': '' });
    assert.match(
      (await project.ralph('run').exits(2)).stderr,
      /had changed the branch\. The error is: src\/a\.txt:1 it is broken\. Correct "checkScript".*establishesCheck/,
    );
  });
});

describe("the user's untracked instructions", () => {
  it('reach the agent, at any depth, and neither the check nor the branch', async () => {
    const list = 'note $(find . -type f -not -path "./.git/*" -not -path "./src/*.txt" | LC_ALL=C sort)';
    const project = createProject({
      files: { '.gitignore': '.claude\nCLAUDE.local.md\nnode_modules\n' },
      agent: { A: `${list}; work; echo edited >AGENTS.md; git add -Af` },
      config: { checkScript: list },
    });
    const given = ['.claude/skills/a/SKILL.md', '.mcp.json', 'AGENTS.md', 'src/CLAUDE.local.md'];
    const others = ['.claude/settings.local.json', 'node_modules/a/AGENTS.md', 'notes.md'];
    project.write(Object.fromEntries([...given, ...others].map((name) => [name, ''])));
    await project.ralph('run').exits(0);

    const withGiven = [...given, '.gitignore'].sort().map((name) => `./${name}`);
    assert.deepEqual(project.stage.notes(), ['./.gitignore', withGiven.join(' '), './.gitignore']);
    assert.deepEqual(project.files(), ['.gitignore', 'src/A.txt', 'src/base.txt']);
  });
});
