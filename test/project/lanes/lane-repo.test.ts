import assert from 'node:assert/strict';
import { mkdirSync, symlinkSync } from 'node:fs';
import { readBoard } from '../../../src/project/board/live-board';
import { BRANCH, CHECK, createProject } from '../../support/engine/project';

describe('a repository in a lane', () => {
  describe('set-up', () => {
    it('writes nothing that lands, except the lock file of a manifest that the story has changed', async () => {
      const project = createProject({
        stories: ['A', 'Adds', 'C'],
        agent: { Adds: 'echo two >package.json' },
        files: { 'package.json': 'one\n', 'package-lock.json': 'stale\n', '.gitignore': 'deps/\n' },
        config: {
          setupScript: 'mkdir -p deps; cp package.json deps; cp package.json package-lock.json; touch litter',
          checkScript: 'cmp package.json deps/package.json && touch coverage',
        },
      });
      await project.ralph('run', '2').exits(3);
      await project.ralph('run').exits(0);

      const changed = project.git('log', '--reverse', '--format=', '--name-only', `main..${BRANCH}`);
      assert.deepEqual(changed.split(/\n+/), ['src/A.txt', 'package-lock.json', 'package.json', 'src/C.txt']);
      assert.equal(project.landed('package-lock.json'), 'two');
    });

    it("invariant 2: writes its file afresh for the check, since the agent's edit to that is in no commit", async () => {
      const project = createProject({
        agent: { A: 'work; echo edited by the agent >settings.txt' },
        config: {
          setupScript: '[ -e settings.txt ] || echo usual >settings.txt',
          checkScript: 'note "$(cat settings.txt)"',
        },
      });
      await project.ralph('run').exits(0);
      assert.deepEqual(project.stage.notes(), ['usual', 'usual']);
    });

    it('runs again when an agent has removed what it installed, and goes back to an agent that broke it', async () => {
      const project = createProject({
        stories: ['Cleans', 'Breaks'],
        agent: { Cleans: 'work; git clean -qfdX', Breaks: ['echo bad >package.json', 'echo good too >package.json'] },
        files: { 'package.json': 'good\n', '.gitignore': 'deps/\n' },
        config: {
          setupScript: 'grep good package.json && mkdir -p deps && touch deps/x',
          checkScript: 'test -e deps/x',
        },
      });
      await project.ralph('run').exits(0);

      assert.deepEqual(project.stage.turns(), ['Cleans#1', 'Breaks#1', 'Breaks#2']);
      assert.match(project.stage.prompts('Breaks')[1], /Set-up failed/);
    });
  });

  describe('copyFiles', () => {
    it('are fresh for each agent and check, and never land', async () => {
      const project = createProject({
        stories: ['A', 'B'],
        agent: {
          A: 'note "$(cat .env)"; work; echo spoilt >.env; git add -Af; hold A',
          B: 'note "$(cat .env keys/a.pem | xargs)"; work',
        },
        files: { '.gitignore': '.env\n' },
        config: { copyFiles: ['.env', 'keys/*.pem', 'src/base.txt'], checkScript: '! grep spoilt .env src/base.txt' },
      });
      project.write({ '.env': 'first', 'keys/a.pem': 'key', 'src/base.txt': 'spoilt, and not committed' });
      const run = project.ralph('run');
      await project.stage.held('A');
      project.write({ '.env': 'second\n' });
      project.stage.release('A');
      await run.exits(0);

      assert.deepEqual(project.stage.notes(), ['first', 'second key']);
      assert.deepEqual(project.files(), ['.gitignore', 'src/A.txt', 'src/B.txt', 'src/base.txt']);
    });

    it('invariant 3: are not removed or written through a link to the checkout', async () => {
      const project = createProject({
        agent: { A: 'work; rm -r keys; ln -s "$HOME/../repo/keys" keys' },
        stories: [{ id: 'A', mayChange: ['keys'] }],
        config: { copyFiles: ['keys/*.pem'] },
      });
      project.write({ 'keys/a.pem': 'key' });
      await project.ralph('run').exits(0);

      assert.equal(project.read('keys/a.pem'), 'key');
    });

    it('may not reach outside the repository', async () => {
      const project = createProject({ config: { copyFiles: ['../outside.txt'] } });
      project.write({ '../outside.txt': '' });
      await project.refuses('run', 'invalid-value', 'outside.txt', '"copyFiles"');
    });
  });

  describe('commit hooks', () => {
    it('send a refusal back to the agent, from a relative core.hooksPath that git ignores', async () => {
      const project = createProject({
        agent: { A: ['echo TODO >src/A.txt', 'work'] },
        files: { '.gitignore': '.hooks/\n' },
      });
      project.write({
        '.hooks/pre-commit': '#!/bin/sh\nif grep -q TODO src/A.txt; then echo No loose ends; exit 1; fi',
      });
      project.git('config', 'core.hooksPath', '.hooks');
      await project.ralph('run').exits(0);

      assert.match(project.stage.prompts('A')[1], /refused by a hook[^]*No loose ends/);
      assert.equal(project.landed('src/A.txt'), 'A works');
    });

    it('may rewrite the commit, which is checked as they leave it', async () => {
      const project = createProject({
        agent: { A: ['echo broken >src/A.txt', 'work'] },
        config: { commitMessage: 'feat({id}): {title}' },
      });
      project.write({
        '.git/hooks/pre-commit': '#!/bin/sh\ntr a-z A-Z <src/A.txt >loud && mv loud src/A.txt && git add src/A.txt',
        '.git/hooks/commit-msg': '#!/bin/sh\necho "Change-Id: 1" >>"$1"',
      });
      await project.ralph('run').exits(0);

      assert.deepEqual(project.stage.turns(), ['A#1', 'A#2']);
      assert.equal(project.landed('src/A.txt'), 'A WORKS');
      assert.equal(project.git('log', '-1', '--format=%B', BRANCH), 'feat(A): Story A\n\nRalph-Story: A\nChange-Id: 1');
    });

    it('cannot commit copied files or what set-up wrote by adding everything', async () => {
      const project = createProject({
        config: {
          copyFiles: ['secret.txt'],
          setupScript: 'touch litter; echo set up >>src/base.txt',
          checkScript: 'test -e secret.txt -a -e litter',
        },
      });
      project.write({ 'secret.txt': 'hush', '.git/hooks/pre-commit': '#!/bin/sh\necho tidy >src/A.txt; git add -A' });
      await project.ralph('run').exits(0);

      assert.equal(project.git('diff', '--name-only', 'main', BRANCH), 'src/A.txt');
      assert.equal(project.landed('src/A.txt'), 'tidy');
      assert.deepEqual(project.log(), ['A: Story A']);
    });
  });

  describe('places', () => {
    it('works in a sub-folder, with spaces and accents in every path, and a state folder behind a link', async () => {
      const project = createProject({
        name: "Zoë's répo",
        subfolder: 'apps/web café',
        stories: ['Né 1', 'Né 2'],
        agent: { 'Né 1': 'work; note "$(cat .env)"; touch ../../top.txt .ralph/litter', 'Né 2': 'botch' },
        config: { copyFiles: ['.env'], limits: { attempts: 1 } },
      });
      project.write({ '.env': 'copied' });
      mkdirSync(`${project.folder}/état réel`);
      symlinkSync(`${project.folder}/état réel`, `${project.folder}/state`);
      await project.ralph('run').exits(1);

      assert.deepEqual(project.stage.notes(), ['copied']);
      assert.deepEqual(project.files(), ['apps/web café/src/Né 1.txt', 'apps/web café/src/base.txt', 'top.txt']);
      const { failure } = (await readBoard(project.workspace)).cards[1];
      assert.equal(failure?.output, 'apps/web café/src/Né 2.txt:1:1: error: it is broken');
      assert.deepEqual(
        failure.diagnostics.map(({ file }) => file),
        ['apps/web café/src/Né 2.txt'],
      );
    });

    it("gives an agent the contract's variables, and none that lead to the user's checkout", async () => {
      const script = 'fs.writeFileSync("seen.json", JSON.stringify({ ...process.env, cwd: process.cwd() }))';
      const project = createProject({
        config: { agent: { kind: 'command', command: [process.execPath, '-e', script] }, checkScript: CHECK },
      });
      Object.assign(project.env, { PWD: project.workspace, GIT_DIR: project.path('.git'), ELECTRON_RUN_AS_NODE: '1' });
      await project.ralph('run').exits(0);

      const seen = JSON.parse(project.landed('seen.json'));
      assert.ok(seen.cwd.startsWith(project.env.RALPH_STATE_DIR));
      assert.deepEqual(
        [seen.RALPH_ROLE, seen.RALPH_STORY_ID, seen.RALPH_ATTEMPT, seen.RALPH_LANE, seen.RALPH_REPORT],
        ['builder', 'A', '1', '1', `${seen.cwd}/.ralph/report.json`],
      );
      assert.deepEqual([seen.PWD, seen.GIT_DIR, seen.ELECTRON_RUN_AS_NODE], [seen.cwd, undefined, undefined]);
    });
  });
});
