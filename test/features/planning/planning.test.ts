import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { planned, REQUIREMENTS, scriptRole } from '../../support/engine/planning';
import { BRANCH, createProject, Project } from '../../support/engine/project';
import { onTerminal, projectWithScreen } from '../../support/engine/terminal';
import { itLinux } from '../../support/platform';

const TICKET = '.ralph/tickets/1-export-bills.md';
const FORMAT = { questions: [{ question: 'Which format?', suggestions: ['CSV', 'PDF'] }] };

const statesOf = async (project: Project) =>
  JSON.parse((await project.ralph('tickets', '--json').exits(0)).stdout).tickets.map(
    ({ state }: { state: string }) => state,
  );

describe('a ticket', () => {
  it('goes through questions, a page and a plan to stories, and nothing runs before approval', async () => {
    const project = createProject({ stories: [] });
    scriptRole(project, 'refiner', FORMAT, { requirements: REQUIREMENTS });
    const stories = [
      planned('S-1', { dependsOn: ['S-2'], mayChange: ['check.sh'] }),
      planned('S-2', { check: 'note checked' }),
    ];
    scriptRole(project, 'planner', { summary: 'Two steps.', stories });

    await project.ralph('ticket', 'Export', 'bills').exits(0);
    await project.refuses('plan', 'nothing-to-do');
    assert.match(
      (await project.ralph('refine', '1').exits(1)).stdout,
      /\? Which format\?\n {2}- CSV[^]*reply 1-export-bills/,
    );
    await project.ralph('reply', '1', 'CSV, with a header').exits(0);
    await project.ralph('refine', '1').exits(0);
    assert.match(project.stage.prompts('refiner')[1], /Export bills[^]*Which format\?\s+CSV, with a header/);
    assert.match(
      project.read(TICKET),
      /^Export bills\n[^]*## Goal[^]*## Scope[^]*## Out of scope\n\n- PDF[^]*## Acceptance/,
    );

    project.write({ [TICKET]: project.read(TICKET).replace('A file is saved', 'A file is saved in UTF-8') });
    await project.ralph('approve-ticket', '1').exits(0);
    const { stdout } = await project.ralph('plan').exits(0);
    assert.match(project.stage.prompts('planner')[0], /saved in UTF-8/);
    assert.match(stdout, /1\. S-2 [^]*Runs: note checked[^]*2\. S-1 [^]*After: S-2\n +May change: check\.sh/);
    await project.refuses('run', 'plan-waiting');
    assert.deepEqual(project.stage.notes(), []);

    assert.match((await project.ralph('approve-plan').exits(0)).stdout, /Runs: note checked[^]*Added .* to the sprint/);
    await project.ralph('run').exits(0);
    assert.deepEqual(project.log(), ['S-2: Story S-2', 'S-1: Story S-1']);
    assert.match(
      project.stage.prompts('S-1')[0],
      /Export bills[^]*CSV, with a header[^]*Out of scope\s+- PDF[^]*UTF-8/,
    );
    assert.deepEqual([await statesOf(project), (await project.status()).iterations], [['planned'], 5]);
  });

  it('changes no code, in the checkout, on the branch, or for the next agent', async () => {
    const project = createProject();
    await project.ralph('run').exits(0);
    const meddle = `note "$RALPH_ROLE $(ls src | xargs)"; git switch -q ${BRANCH}; touch src/x; git add -A; git commit -qm Mine; touch src/y`;
    scriptRole(project, 'refiner', `${meddle}; report '${JSON.stringify({ requirements: REQUIREMENTS })}'`);
    await project.ralph('ticket', 'Export bills').exits(0);
    for (let round = 0; round < 2; round++) await project.ralph('refine', '1').exits(0);
    assert.deepEqual(project.stage.notes(), Array(2).fill('refiner A.txt base.txt'));
    assert.deepEqual([project.log(), project.git('status', '--short')], [['A: Story A'], '?? .ralph/']);
  });

  it('can be any Markdown file in its folder, and keeps its line ends and an edited page', async () => {
    const project = createProject();
    project.write({ '.ralph/tickets/My idea.md': '\uFEFF# Export\r\n\r\n## Goal\r\nMine\r\n' });
    scriptRole(project, 'refiner', { requirements: REQUIREMENTS });
    await project.ralph('refine', 'My idea').exits(0);
    const text = project.read('.ralph/tickets/My idea.md');
    assert.ok(text.startsWith('\uFEFF# Export\r\n\r\n## Goal\r\nMine\r\n') && !/[^\r]\n/.test(text));

    const edited = text.replace('PDF', 'PDF, whatever anyone says');
    project.write({ '.ralph/tickets/My idea.md': edited });
    await project.ralph('refine', 'My idea').exits(0);
    assert.match(project.read('.ralph/tickets/My idea.md'), /is in earlier\/My idea\.1\.md/);
    assert.deepEqual(
      [project.read('.ralph/tickets/earlier/My idea.1.md'), await statesOf(project)],
      [edited, ['refined']],
    );
  });

  it('has one agent at a time, which a stop ends', async () => {
    const project = createProject();
    scriptRole(project, 'refiner', 'hold refiner');
    await project.ralph('ticket', 'Export bills').exits(0);
    const first = project.ralph('refine', '1');
    await project.stage.held('refiner');
    await project.refuses(['refine', '1'], 'busy', '1-export-bills');
    await first.signal('SIGINT').exits(130);
    assert.deepEqual([await project.processes(), await statesOf(project)], [[], ['new']]);
  });

  itLinux('becomes a product document, with its questions asked at a terminal', async () => {
    const project = createProject();
    scriptRole(project, 'refiner', FORMAT, { document: '## The problem\n\nBills are stuck.' });
    const terminal = onTerminal(project, 'prd Export bills');
    await terminal.prints(/Which format\?[^]*Something else/);
    terminal.type('\r');
    await terminal.exits(0);
    assert.match(project.stage.prompts('refiner')[1], /Which format\?\s+CSV[^]*product document/);
    assert.match(project.read(TICKET), /Bills are stuck/);
  });

  itLinux("is refined on the agent's own screen, which closes when the report arrives", async () => {
    const project = projectWithScreen();
    await project.ralph('ticket', 'Export bills').exits(0);
    const terminal = onTerminal(project, 'refine 1 --interactive');
    await terminal.prints(/Screen is up/);
    terminal.type(
      `grep -q 'user is in this terminal' .ralph/prompt.md && report '${JSON.stringify({ requirements: REQUIREMENTS })}'\r`,
    );
    await terminal.exits(0);
    assert.deepEqual(await statesOf(project), ['refined']);
  });
});

describe('a plan', () => {
  it('goes back to the planner with its errors, and is refused after three', async () => {
    const project = createProject({ stories: [] });
    const cycle = { stories: [planned('A', { dependsOn: ['B'] }), planned('B', { dependsOn: ['A'], repo: 'api' })] };
    scriptRole(project, 'planner', cycle, { stories: [planned('A', { passes: true })] }, 'report "{"', 'true', {
      stories: [planned('A')],
    });
    await project.refuses(['quick-plan', 'Export bills'], 'no-report', '3');
    assert.ok(!existsSync(project.path('.ralph/plan.json')));
    await project.ralph('refine', '1').exits(0);
    const prompts = project.stage.prompts('planner');
    assert.match(prompts[1], /wait for each other: A → B → A[^]*B is for "api"/);
    assert.match(prompts[2], /stories\[0\]: Unrecognized key: "passes"/);
    assert.match(prompts[4], /No report was written/);
  });

  it('begins a new project with establishesCheck, by the agent of its role', async () => {
    const project = new Project();
    project.initRepository({ 'README.md': '' });
    project.stage.install('thinker', 'note thinker; exec scripted-agent');
    project.configure({ roles: { planner: { kind: 'command', command: ['thinker'] } } });
    project.writeStories([]);
    scriptRole(
      project,
      'planner',
      { stories: [planned('A')] },
      { stories: [planned('A', { establishesCheck: true })] },
    );
    assert.match((await project.ralph('quick-plan', 'A shop').exits(0)).stdout, /Goes first/);
    assert.match(project.stage.prompts('planner')[1], /its first story needs "establishesCheck"/);
    assert.deepEqual(project.stage.notes(), ['thinker', 'thinker']);
  });

  itLinux('sets an empty folder up on the way, at a terminal', async () => {
    const project = new Project({ name: 'shop' });
    project.limitPrograms('git', 'sh', 'script', 'stty', 'cat', 'mkdir');
    project.env.SHELL = '/bin/sh';
    scriptRole(project, 'planner', { stories: [planned('A', { establishesCheck: true })] });
    const terminal = onTerminal(project, 'quick-plan A shop');
    const steps = ['Repository', 'No agent was found', 'its arguments', 'Toolchain', 'Set-up command', 'Check command'];
    const keys: Record<string, string> = { 'No agent was found': 'j', 'its arguments': 'scripted-agent' };
    for (const step of [...steps, 'Files to copy', 'Reviewer']) {
      await terminal.prints(new RegExp(step));
      terminal.type(`${keys[step] ?? ''}\r`);
    }
    assert.match((await terminal.exits(0)).stdout, /The plan has 1 story[^]*Goes first/);
  });

  it('is made from a document that is in no commit, and revised as the user has edited it', async () => {
    const project = createProject({ stories: [] });
    project.write({ 'docs/idea.md': '# Sheds\n\nThey need a roof.' });
    scriptRole(project, 'planner', { stories: [planned('A')] }, { stories: [planned('A'), planned('B')] });
    await project.ralph('plan-from', 'docs/idea.md').exits(0);
    await project.refuses(['quick-plan', 'More'], 'plan-waiting');
    project.write({ '.ralph/plan.json': project.read('.ralph/plan.json').replace('Story A', 'My title') });
    await project.ralph('revise-plan', 'Add a door').exits(0);
    assert.match(project.stage.prompts('planner')[1], /They need a roof[^]*My title[^]*Add a door/);

    project.write({ '.ralph/plan.json': project.read('.ralph/plan.json').replace('"id": "B"', '"id": "A"') });
    await project.refuses('approve-plan', 'invalid-plan', 'plan.json', '"A"');
    await project.ralph('discard-plan').exits(0);
    assert.deepEqual(await project.board(), {});
  });

  itLinux('is approved only into its own sprint, and only as it was shown', async () => {
    const project = createProject();
    scriptRole(project, 'planner', { stories: [planned('B', { check: 'true' })] });
    await project.ralph('quick-plan', '--add', 'More').exits(0);
    await project.ralph('new-sprint', 'Other').exits(0);
    for (const args of [['approve-plan'], ['revise-plan', 'Less']])
      await project.refuses(args, 'invalid-plan', 'ralph/test');
    await project.ralph('switch-sprint', BRANCH).exits(0);

    const asked = async () => {
      const terminal = onTerminal(project, 'approve-plan');
      await terminal.prints(/Runs: [^]*Approve this plan\?/);
      return terminal;
    };
    const first = await asked();
    project.write({ '.ralph/plan.json': project.read('.ralph/plan.json').replace('"true"', '"make other"') });
    first.type('y');
    assert.match((await first.exits(2)).stdout, /The plan has changed since it was shown/);
    for (const [key, code] of Object.entries({ n: 130, y: 0 })) {
      const terminal = await asked();
      terminal.type(key);
      assert.match((await terminal.exits(code)).stdout, /Runs: make other/);
    }
    assert.deepEqual(await project.board(), { A: 'ready 0', B: 'ready 0' });
  });

  itLinux('changes the check only by an approval that has shown the new one', async () => {
    const project = createProject({ stories: [], config: { testScript: 'old tests' } });
    const propose = (id: string, check: object) => ({
      stories: [planned(id)],
      checks: [{ checkScript: `check ${id}`, reason: 'It runs no tests.', ...check }],
    });
    const turns = [propose('A', { repo: 'api' }), propose('A', {}), propose('B', { testScript: 'test\x1b' })];
    scriptRole(project, 'planner', ...turns, propose('C', {}));
    const scripts = () => {
      const { checkScript, testScript } = JSON.parse(project.read('.ralph/config.json'));
      return [checkScript, testScript];
    };
    const before = scripts();
    const plan = async () => (await project.ralph('quick-plan', '--add', 'More').exits(0)).stdout;

    const [, oldCode] = /--with-check (\w+)/.exec(await plan())!;
    assert.match(
      project.stage.prompts('planner')[1],
      /may not run any commands[^]*A check is proposed for "api"[^]*noTests/,
    );
    assert.match((await project.ralph('approve-plan').exits(0)).stdout, /Proposed: check A[^]*was not applied/);
    assert.deepEqual(scripts(), before);

    const shown = await plan();
    assert.match(shown, /Why: It runs no tests\.\s+Now: ! grep .*\s+Proposed: check B\s+Tests: test<U\+001B>/);
    await project.refuses(['approve-plan', '--with-check', oldCode], 'outdated');
    await project.ralph('approve-plan', '--with-check', /--with-check (\w+)/.exec(shown)![1]).exits(0);
    assert.deepEqual(scripts(), ['check B', 'test\x1b']);

    await plan();
    const terminal = onTerminal(project, 'approve-plan');
    for (const question of [/Proposed: check C[^]*Approve this plan/, /Use the proposed check too/]) {
      await terminal.prints(question);
      terminal.type('y');
    }
    await terminal.exits(0);
    assert.deepEqual(
      [scripts(), Object.keys(await project.board())],
      [
        ['check C', undefined],
        ['A', 'B', 'C'],
      ],
    );
  });

  it('replaces only unfinished stories, when asked, and takes no id that has a history', async () => {
    const project = createProject({
      stories: ['S-1', 'S-2'],
      agent: { 'S-2': 'botch' },
      config: { limits: { attempts: 1 } },
    });
    await project.ralph('run').exits(1);
    scriptRole(project, 'planner', {
      stories: [planned('S-2', { dependsOn: ['S-1'] }), planned('X', { dependsOn: ['S-2'] })],
    });
    await project.refuses(['quick-plan', 'Again'], 'needs-terminal', '1', '--add', '--replace');
    assert.match((await project.ralph('quick-plan', '--replace', 'Again').exits(0)).stdout, /The plan removes S-2/);
    await project.ralph('approve-plan').exits(0);
    assert.deepEqual(await project.board(), { 'S-1': 'done verified 1', 'S-3': 'ready 0', X: 'blocked 0' });
    assert.match((await project.ralph('sprints').exits(0)).stdout, /1\/2 done/);
  });

  it('splits a story by its failures, keeps its check, and rewires its dependants', async () => {
    const project = createProject({ agent: { B: 'botch' }, config: { limits: { attempts: 1 } } });
    const story = (id: string, more = '') => `    { "id": "${id}", "title": "${id}"${more} },\n`;
    const stories = [
      story('A'),
      story('B', ', "dependsOn": ["A"], "check": "true"'),
      '    // Last\n',
      story('C', ', "depends_on": ["B"]'),
    ];
    project.write({
      '.ralph/stories.json': `{\n  "branchName": "${BRANCH}",\n  "stories": [\n${stories.join('')}  ]\n}\n`,
    });
    await project.ralph('run').exits(1);
    const halves = (more: object) => ({ stories: [planned('B1'), planned('B2', { dependsOn: ['B1'], ...more })] });
    scriptRole(project, 'planner', halves({}), halves({ check: 'true' }));
    assert.match((await project.ralph('split', 'B').exits(0)).stdout, /replace B, also in the dependencies of C/);
    assert.match(project.stage.prompts('planner')[1], /src\/B\.txt:1:1: error[^]*No story has the check of B/);

    await project.ralph('approve-plan').exits(0);
    const edges = (await project.status()).stories.map(({ id, dependsOn }) => [id, ...dependsOn].join('<'));
    assert.deepEqual(edges, ['A', 'B1<A', 'B2<B1', 'C<B2']);
    assert.match(project.read('.ralph/stories.json'), /\/\/ Last\n {4}{ "id": "C"/);
    await project.ralph('run').exits(0);
  });
});
