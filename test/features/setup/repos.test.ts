import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import type { RepoOffer } from '../../../src/features/setup/repo-choice';
import { describeSetUp, setUp } from '../../../src/features/setup/setup';
import type { Prompter } from '../../../src/protocol/prompter';
import { readConfig } from '../../../src/store/config-file';
import { readSprint } from '../../../src/store/stories-file';
import { createProject, Project } from '../../support/engine/project';

const CONFIG = '.ralph/config.json';
const MAKEFILE = { Makefile: 'test:\n\ttrue\n' };

interface Script {
  folders?: string[];
  /** By default, all that are offered. */
  tick?: string[];
  /** By a question's title, what to type or the start of what to choose, each time. Then the suggestion is taken. */
  answers?: Record<string, string[]>;
  tries?: boolean;
}

/** Runs Set Up as the editor does, in a workspace that has these other folders. */
async function interview(project: Project, { folders = [], tick, answers = {}, tries = false }: Script) {
  const offered: string[] = [];
  const ask: Prompter = {
    text: ({ title, value }) => Promise.resolve(answers[title]?.shift() ?? value),
    choose: ({ title }, choices) => {
      const start = answers[title]?.shift() ?? '';
      return Promise.resolve((choices.find(({ label }) => label.startsWith(start)) ?? choices[0]).value);
    },
    warn: () => undefined,
    progress: (_title, work) => work(() => undefined, new AbortController().signal),
  };
  const offer: RepoOffer = {
    folders: folders.map((folder) => project.path(folder)),
    choose: (_question, choices) => {
      offered.push(...choices.map(({ label, detail, picked }) => `${picked ? '[x]' : '[ ]'} ${label} ${detail}`));
      return Promise.resolve(choices.filter(({ label }) => tick?.includes(label) ?? true).map(({ value }) => value));
    },
  };
  return { offered, result: await project.within(() => setUp(project.workspace, ask, { tries, offer })) };
}

/** On a machine whose only agent is a stand-in, which Set Up finds and never starts. */
function newProject(name: string): Project {
  const project = new Project({ name });
  project.limitPrograms('git', 'sh');
  project.stage.install('claude', 'exit 1');
  return project;
}

describe('Set Up with several repositories', () => {
  it('offers each repository once, under a name of its own, and none that a run would refuse', async () => {
    const project = newProject('app');
    project.initRepository({ ...MAKEFILE, 'vendor/kit/a.txt': '' });
    for (const folder of ['../lib', '../old/lib', '../2024', 'vendor/kit']) project.addRepository(folder, MAKEFILE);
    project.git('worktree', 'add', '../twin');
    project.git('init', '../unborn');
    project.write({ '../notes/a.md': '' });
    const folders = ['../lib/src', '../lib', '../old/lib', '../2024', 'vendor/kit', 'vendor', '../twin'];
    const { offered } = await interview(project, { folders: [...folders, '../unborn', '../notes', '../gone'] });

    assert.deepEqual(offered, ['[ ] lib ../lib', '[ ] repo2024 ../2024', '[ ] lib-2 ../old/lib']);
    assert.deepEqual(Object.keys(readConfig(project.workspace).repos ?? {}), ['app', 'lib', 'repo2024', 'lib-2']);
  });

  it("suggests each one's commands from its own files", async () => {
    const project = newProject('app');
    project.initRepository({ 'package.json': '{"scripts":{"test":"true"}}' });
    project.addRepository('../lib', { 'Cargo.toml': '' });
    project.write({ '../lib/.env': '' });
    await interview(project, { folders: ['../lib'] });

    const { checkScript, repos, permissions } = readConfig(project.workspace);
    const lib = { path: '../lib', setupScript: 'cargo fetch', checkScript: 'cargo test', copyFiles: ['.env'] };
    assert.deepEqual([checkScript, repos], ['npm test', { app: { path: '.' }, lib }]);
    const wanted = ['npm install', 'cargo add', 'mv'];
    assert.deepEqual(
      permissions.allow.filter((prefix) => wanted.includes(prefix)),
      wanted,
    );
  });

  it('writes no list when none is ticked, and lends no afterLandScript to one that is added later', async () => {
    const project = createProject({ name: 'app', config: { afterLandScript: 'publish' } });
    project.addRepository('../lib', MAKEFILE);
    await interview(project, { folders: ['../lib'], tick: [] });
    assert.equal(readConfig(project.workspace).repos, undefined);

    await interview(project, { folders: ['../lib'] });
    const { afterLandScript, repos } = readConfig(project.workspace);
    assert.deepEqual([afterLandScript, repos?.app, repos?.lib.afterLandScript], ['publish', { path: '.' }, null]);
  });

  it('makes no repository of a folder that only holds the sprint', async () => {
    const project = newProject('plans');
    project.addRepository('../lib', MAKEFILE);
    const answers = { 'Check command (lib)': ['true'] };
    const { result } = await interview(project, { folders: ['../lib'], answers, tries: true });
    assert.deepEqual(readConfig(project.workspace).repos, { lib: { path: '../lib' } });
    assert.deepEqual([result.trial, existsSync(project.path('.git'))], ['passed', false]);
  });

  const WRITTEN = `{
  "checkScript": "true", // for all
  "repos": {
    // The front
    "web": { "path": "../web" },
    "core": { "path": "../lib", /* soon */ "checkScript": null, "afterLandScript": "make install" },
    "docs": { "path": "../docs" }
  },
  "agent": "claude",
}\n`;

  function written(): Project {
    const project = newProject('plans');
    for (const folder of ['../web', '../lib', '../docs']) project.addRepository(folder);
    project.write({ [CONFIG]: WRITTEN });
    return project;
  }

  it('leaves the settings as they were written when init is run again', async () => {
    const project = written();
    assert.match(
      (await project.ralph('init', '--yes').exits(0)).stdout,
      /Check command \(web\): true[^]*commands pass/,
    );
    assert.equal(project.read(CONFIG), WRITTEN);
  });

  it('ticks those that are listed, drops an unticked one, and changes a shared script for one alone', async () => {
    const project = written();
    project.removeFiles('../docs');
    const answers = { 'Check command (web)': ['npm test'] };
    const { offered } = await interview(project, { folders: ['../lib'], tick: ['web', 'core'], answers });

    assert.deepEqual(offered, [
      '[x] web ../web',
      '[x] core ../lib',
      `[x] docs The folder ${project.path('../docs')} does not exist.`,
    ]);
    const expected = WRITTEN.replace('"../web" }', '"../web", "checkScript": "npm test" }');
    assert.equal(project.read(CONFIG), expected.replace(/,\n +"docs".*/, ''));
  });

  it('names the repository whose trial failed, changes its commands, and gives it the story', async () => {
    const repos = { app: { path: '.' }, lib: { path: '../lib', checkScript: 'exit 1' } };
    const project = createProject({ stories: [{ id: 'S-1', establishesCheck: true }], config: { repos } });
    project.addRepository('../lib');
    const answers = { 'The trial failed (lib)': ['Change', 'Add'], 'Check command (lib)': ['exit 1', 'exit 2'] };
    const { result } = await interview(project, { answers, tries: true });

    assert.match(describeSetUp(result), /The check failed\. The repository is lib\. S-2 runs first/);
    assert.deepEqual(readConfig(project.workspace).repos, { ...repos, lib: { path: '../lib', checkScript: 'exit 2' } });
    const [{ repo, acceptanceCriteria }] = readSprint(project.workspace).stories;
    assert.deepEqual([repo, acceptanceCriteria[0]], ['lib', '`exit 2` passes on a fresh clone']);
  });
});
