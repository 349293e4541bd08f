import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { CLI, Command } from '../support/engine/command';
import { createProject, Project } from '../support/engine/project';

/** What is done to a sound project, and the whole of what `run` then says. */
const BAD_INPUT: Record<string, [spoil: (project: Project) => void, message: RegExp]> = {
  'a malformed file': [
    (project) => project.write({ '.ralph/stories.json': '{\n"stories": [\n{ "id": "A" "title": "A" }]}' }),
    /^A comma .*\. \w.*\. \(\.ralph\/stories\.json:3:13\)$/,
  ],
  'an unknown key': [
    (project) => project.write({ '.ralph/config.json': '{\n"checkScript": "true",\n"setupScrip": "true"\n}' }),
    /^The key "setupScrip".*"setupScript".* \(\.ralph\/config\.json:3:1\)$/,
  ],
  'a cycle': [
    (project) =>
      project.writeStories([
        { id: 'A', dependsOn: ['B'] },
        { id: 'B', dependsOn: ['A'] },
      ]),
    /^These stories .*A.*B.*\. Remove.* \(\.ralph\/stories\.json:\d+:\d+\)$/,
  ],
  'no settings': [
    (project) => rmSync(project.path('.ralph/config.json')),
    /^There is no \.ralph\/config\.json\. .*ralph-sprint init/,
  ],
  'no git': [(project) => project.limitPrograms(), /^git was not found on the PATH\. Install git/],
  'no repository': [
    (project) => rmSync(project.path('.git'), { recursive: true }),
    /^This folder is not in a git repository\. Run "git init"/,
  ],
  'no commit': [
    (project) => project.git('update-ref', '-d', 'HEAD'),
    /^The repository has no commit.*Commit your files/,
  ],
  'no agent': [
    (project) => {
      project.limitPrograms('git');
      project.configure({ agent: 'auto' });
    },
    /^No .*agent.*Install.* \(\.ralph\/config\.json:2:\d+\)$/,
  ],
};

describe('the command', () => {
  it('lists its commands, its exit codes and its version', async () => {
    const project = new Project();
    const { stdout } = await project.ralph('--help').exits(0);
    for (const name of ['init', 'run', 'status', 'stop', 'retry', 'answer', 'skip', 'approve', 'check']) {
      assert.match(stdout, new RegExp(`^  ${name} `, 'm'));
    }
    const lines = stdout.split('\n');
    assert.ok(lines.length <= 24 && lines.every((line) => line.length <= 80), stdout);
    assert.match(stdout, /every command: ralph-sprint commands/);
    const all = (await project.ralph('commands').exits(0)).stdout;
    for (const name of [...stdout.match(/(?<=^ {2})[\w-]+/gm)!, 'delete-ticket', 'switch-sprint'])
      assert.match(all, new RegExp(`^  ${name} `, 'm'));
    assert.match((await project.ralph('run', '--help').exits(0)).stdout, /--dry-run[^]*130 +stopped/);
    const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
    assert.equal((await project.ralph('--version').exits(0)).stdout, `${version}\n`);
  });

  it('exits 2 on bad arguments, and runs nothing', async () => {
    const project = createProject();
    assert.match((await project.ralph('rnu').exits(2)).stderr, /unknown command 'rnu'[^]*--help/);
    assert.match((await project.ralph('run', '0').exits(2)).stderr, /whole number of iterations/);
    await project.refuses(['retry', 'Z'], 'not-found', '"Z"');
    assert.deepEqual(project.stage.turns(), []);
  });

  it('works on the nearest folder upward that holds .ralph', async () => {
    const project = createProject();
    const status = new Command([process.execPath, CLI, 'status'], project.path('src'), project.env);
    assert.match((await status.exits(0)).stdout, /^Test on ralph\/test/);
  });

  for (const [name, [spoil, message]] of Object.entries(BAD_INPUT)) {
    it(`refuses ${name} in one line that gives the remedy`, async () => {
      const project = createProject();
      spoil(project);
      const runs = [await project.ralph('run', '--dry-run').exits(2), await project.ralph('run').exits(2)];
      for (const { stdout, stderr } of runs) {
        assert.match(stderr.trimEnd(), message);
        assert.deepEqual([stdout, stderr.split('\n').length], ['', 2]);
      }
    });
  }
});
