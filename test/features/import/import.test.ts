import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { applyImport, type ImportChoice } from '../../../src/features/import/apply';
import { planImport } from '../../../src/features/import/plan';
import { describePlan } from '../../../src/features/import/preview';
import { writtenSettings } from '../../../src/store/config-settings';
import { readLearnings } from '../../../src/store/learnings-file';
import { readSprint } from '../../../src/store/stories-file';
import { findTaskFiles } from '../../../src/store/task-files';
import { createProject, Project } from '../../support/engine/project';
import { APPROVE, BY_REVIEWER } from '../../support/engine/review';
import { onTerminal } from '../../support/engine/terminal';
import { itLinux } from '../../support/platform';
import { assertRefused } from '../../support/problems';

const PRD = JSON.stringify({
  project: 'Bakery',
  verifyCommand: 'make test',
  userStories: [
    { id: 'A', title: 'Knead', passes: true },
    { id: 'B', title: 'Bake', test_command: 'make bake' },
  ],
});
const STORIES = '.ralph/stories.json';
const CONFIG = '.ralph/config.json';

function folderWith(files: Record<string, string>) {
  const project = new Project();
  project.write(files);
  const { workspace } = project;
  const text = (file: string) => readFileSync(project.path(file), 'utf8');
  const take = (file: string, mode?: ImportChoice['mode'], adopts = false) =>
    project.within(async () => {
      const plan = await planImport(workspace, project.path(file));
      const summary = await applyImport(workspace, plan, { mode, adopted: adopts ? plan.offers : [] });
      assert.equal(text(file), files[file], 'the source is untouched');
      return `${describePlan(plan)}\n${summary}`;
    });
  return { project, workspace, text, take };
}

describe('an import', () => {
  it('shows commands, and adopts them only when told to', async () => {
    const { project, workspace, take } = folderWith({ 'prd.json': PRD });
    assert.match(
      await take('prd.json'),
      /checkScript: make test\s+check of B: make bake[^]*2 commands were not imported/,
    );
    assert.deepEqual([existsSync(project.path(CONFIG)), readSprint(workspace).stories[1]?.check], [false, undefined]);
    await take('prd.json', 'replace', true);
    assert.deepEqual(writtenSettings(workspace), { checkScript: 'make test' });
    assert.equal(readSprint(workspace).stories[1]?.check, 'make bake');
  });

  it("adds in the user's layout, and renames the ids that clash", async () => {
    const old = '\uFEFF{\r\n\t"stories": [\r\n\t\t{ "id": "A", "title": "Mine" }, // keep\r\n';
    const { workspace, text, take } = folderWith({ 'prd.json': PRD, [STORIES]: `${old}\t],\r\n}` });
    assert.match(await take('prd.json', 'add'), /A is now A-2/);
    assert.ok(text(STORIES).startsWith(`${old}\t\t{\r\n\t\t\t"id": "A-2",\r\n`), text(STORIES));
    assert.deepEqual(readSprint(workspace).stories.at(-1)?.dependsOn, ['A-2']);
  });

  it('adds to a sprint that is on one line', async () => {
    const { workspace, take } = folderWith({ 'prd.json': PRD, [STORIES]: '{"stories":[{"id":1,"title":"Mine"}]}' });
    await take('prd.json', 'add');
    assert.deepEqual(
      readSprint(workspace).stories.map(({ id }) => id),
      ['1', 'A', 'B'],
    );
  });

  it('takes only the learnings when the source is the sprint itself', async () => {
    const { workspace, take } = folderWith({
      [STORIES]: '{ "stories": [{ "id": "A", "title": "Knead" }] }',
      '.ralph/learnings.txt': '## Gotchas\n- The oven runs hot\n',
      '.ralph/progress.txt': '## Codebase Patterns\n- Weigh in grams\n\n## Monday\n- Baked\n',
    });
    assert.match(await take(STORIES, 'replace'), /it is not changed[^]*Imported 2 learnings/);
    assert.deepEqual(
      readLearnings(workspace).map(({ text }) => text),
      ['The oven runs hot', 'Weigh in grams'],
    );
  });

  it('refuses a source that it would have to write over', async () => {
    const { take } = folderWith({ [STORIES]: '{ "stories": [{ "id": 1, "task": "Knead" }] }' });
    await assertRefused(take(STORIES, 'replace'), 'invalid-input', STORIES);
  });

  it("leaves another tool's config.json alone", async () => {
    const { text, take } = folderWith({ '.ralph/prd.json': PRD, [CONFIG]: '{ "theirs": 1 }' });
    assert.match(await take('.ralph/prd.json', undefined, true), /No settings are imported/);
    assert.equal(text(CONFIG), '{ "theirs": 1 }');
  });

  it("maps ralph.yml onto the settings, and keeps the user's own", async () => {
    const { workspace, text, take } = folderWith({
      [CONFIG]: '{\n  // mine\n  "checkScript": "true",\n  "limits": { "iterations": 7 }\n}',
      'ralph.yml': [
        'cli: { backend: Claude }',
        'event_loop: { max_iterations: 20, max_cost_usd: 0, max_runtime_seconds: 60, completion_promise: BAKED }',
        'adapters: { claude: { args: [--fast], env: { TOKEN: sourdough-secret } } }',
      ].join('\n'),
    });
    const said = await take('ralph.yml');
    assert.match(said, /are not valid in \S+ limits.costUsd[^]*kept for: limits.iterations/);
    assert.deepEqual(structuredClone(writtenSettings(workspace)), {
      checkScript: 'true',
      agent: 'claude',
      limits: { iterations: 7, runSeconds: 60 },
      promptLoop: { completionPromise: 'BAKED' },
    });
    assert.match(text(CONFIG), /\/\/ mine/);
    assert.doesNotMatch(said + (await take('ralph.yml', undefined, true)) + text(CONFIG), /sourdough/);
    assert.deepEqual(structuredClone(writtenSettings(workspace).agent), { kind: 'claude', args: ['--fast'] });
  });

  it("keeps the Watcher's settings, and none of its logins", async () => {
    const { project, workspace, take } = folderWith({
      'epic-guidance.json': JSON.stringify({
        linearConfig: { teamId: 'team', defaultLabels: ['found'] },
        globalContext: { devServerUrl: 'http://baker:crumb@localhost:3000' },
        docs: { '// note': 'x', api: 'api.md' },
        testCredentials: { admin: { email: 'a@example.invalid', password: 'crumb' } },
      }),
      'watcher-state.json': '{ "epics": [{ "linearId": "e1", "title": "Till", "routes": ["/till"] }] }',
    });
    assert.doesNotMatch(await take('epic-guidance.json', undefined, true), /crumb/);
    assert.deepEqual(writtenSettings(workspace), {
      tracker: { kind: 'linear', teamId: 'team', labels: ['found'] },
      devServer: { url: 'http://localhost:3000' },
      watcher: { docs: { api: 'api.md' }, epics: [{ id: 'e1', title: 'Till', routes: ['/till'] }] },
    });
    assert.deepEqual(readdirSync(project.path('.ralph')), ['config.json']);
  });

  it("makes ralphctl's repositories into repos, after the one that the sprint has", async () => {
    const { workspace, take } = folderWith({
      [STORIES]: '{ "stories": [{ "id": "A", "title": "Mine" }] }',
      '../mill/README': '',
      'ctl/projects.json': '[{ "repositories": [{ "name": "mill", "path": "../mill", "checkScript": "make" }] }]',
      'ctl/sprints/1/tasks.json': '[{ "id": "t", "name": "Grind", "status": "todo", "projectPath": "../mill" }]',
    });
    await take('ctl/sprints/1/tasks.json', 'add', true);
    const repos = Object.entries(writtenSettings(workspace).repos ?? {});
    assert.deepEqual(repos, [
      ['repo', { path: '.' }],
      ['mill', { path: '../mill', checkScript: 'make' }],
    ]);
    assert.equal(readSprint(workspace).stories[1]?.repo, 'mill');
  });

  it('warns of a check that cannot fail, and of no other command', async () => {
    const checks = [
      'make || true',
      'make; exit 0',
      'echo ok',
      'make || echo failed',
      'make || exit 1',
      'echo go && make',
      'make || { echo no; exit 1; }',
    ];
    const stories = checks.map((check, id) => ({ id, title: 'Bake', check }));
    const said = await folderWith({ 'prd.json': JSON.stringify({ setupCommand: 'make deps || true', stories }) }).take(
      'prd.json',
    );
    const warned = Array.from(said.matchAll(/: (.*)\n +Warning: .*cannot fail/g), ([, command]) => command);
    assert.deepEqual(warned, checks.slice(0, 4));
  });

  it("shows its branch, and takes none of the user's from a file", async () => {
    const { project, workspace } = folderWith({});
    project.initRepository({ README: '' });
    project.git('remote', 'add', 'origin', '../none');
    project.git('update-ref', 'refs/remotes/origin/live', 'HEAD');
    project.git('symbolic-ref', 'refs/remotes/origin/HEAD', 'refs/remotes/origin/live');
    project.git('switch', '-c', 'ralph/bakery');
    const previewWith = (branchName: string) => {
      project.write({ 'prd.json': JSON.stringify({ project: 'Bakery', branchName, stories: [{ title: 'Bake' }] }) });
      return project.within(async () => describePlan(await planImport(workspace, project.path('prd.json'))));
    };
    for (const name of ['main', 'refs/heads/Master', 'live', 'ralph/bakery', 'two words'])
      assert.match(await previewWith(name), /Branch: ralph\/bakery-2\n[^]*is not used/, name);
    assert.match(await previewWith('ralph/loaves'), /Branch: ralph\/loaves\n/);
  });

  it('finds files where other tools keep them', async () => {
    const found = ['prd.json', '.ralph/fix_plan.md', 'specs/001-till/tasks.md', 'ralph.yml'];
    const others = ['README.md', STORIES, '.vscode/tasks.json', 'specs/notes.txt'];
    const { workspace } = folderWith(Object.fromEntries([...found, ...others].map((file) => [file, ''])));
    assert.deepEqual(await findTaskFiles(workspace), found);
  });
});

describe('ralph-sprint import', () => {
  it('goes ahead unasked only where there is no sprint', async () => {
    const { project, workspace } = folderWith({ 'prd.json': PRD });
    assert.match(
      (await project.ralph('import', 'prd.json', '--dry-run').exits(0)).stdout,
      /open {2}B: Bake \(after A\)/,
    );
    assert.ok(!existsSync(project.path('.ralph')));
    await project.ralph('import', 'prd.json').exits(0);
    await project.refuses(['import', 'prd.json'], 'already-exists', '--add', '--replace');
    assert.match((await project.ralph('import', 'prd.json', '--replace').exits(0)).stdout, /archived as/);
    assert.equal(readSprint(workspace).branch, 'ralph/bakery-2');
  });

  it('gives the builder and the reviewer the long context of an untracked plan that was added to a sprint', async () => {
    const project = createProject({ stories: [{ id: 'OLD', passes: true }], config: BY_REVIEWER });
    const rules = Array.from({ length: 400 }, (_, number) => `Rule ${number} is that ${'loaves rise '.repeat(8)}`);
    const key = `sk-ant-${'a1'.repeat(10)}`;
    project.write({
      'plan.md': ['# Loaves', `Use ${key}.`, ...rules, '## Task B-1: Bake', 'In the oven.'].join('\n\n'),
    });
    await project.ralph('import', 'plan.md', '--add').exits(0);
    project.removeFiles('plan.md');
    project.stage.script('review-B-1', [APPROVE]);
    await project.ralph('run', '--story', 'B-1').exits(0);
    for (const [prompt = ''] of ['B-1', 'review-B-1'].map((turn) => project.stage.prompts(turn))) {
      assert.match(prompt, /imported from plan\.md[^]*Use \[hidden\]/);
      assert.equal(prompt.match(/^Rule \d+/gm)?.length, rules.length);
    }
  });

  it('names the command that has an agent read a file that it cannot read, or is unsure of', async () => {
    const { project } = folderWith({
      'my jira.csv': 'Summary,Issue key\nBake,B-1',
      'idea.md': '## Steps\n1. Knead\n2. Bake',
    });
    assert.match(
      (await project.ralph('import', 'my jira.csv').exits(2)).stderr,
      /from Jira.*ralph-sprint plan-from .my jira\.csv/,
    );
    assert.match(
      (await project.ralph('import', 'idea.md').exits(0)).stdout,
      /Imported 2[^]*read incorrectly[^]*plan-from idea\.md/,
    );
  });

  itLinux('asks on a terminal, and adopts only the commands that are ticked', async () => {
    const { project, workspace } = folderWith({ 'prd.json': PRD });
    const terminal = onTerminal(project, 'import prd.json');
    await terminal.prints(/Import this\?/);
    assert.ok(!existsSync(project.path('.ralph')));
    terminal.type('\r');
    await terminal.prints(/Select the commands/);
    terminal.type(' \r');
    await terminal.exits(0);
    assert.deepEqual(writtenSettings(workspace), { checkScript: 'make test' });
    assert.equal(readSprint(workspace).stories[1]?.check, undefined);
  });
});
