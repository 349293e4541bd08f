import assert from 'node:assert/strict';
import { CHECK, createProject, type Plan, type Project } from '../../support/engine/project';
import { APPROVE, BY_REVIEWER } from '../../support/engine/review';
import { writing } from '../../support/engine/stage';

const test = (name: string, title: string, body: string) =>
  `const assert = require('assert');\nconst { test } = require('node:test');\nconst { ${name} } = require('../src/${name}');\n\ntest('${title}', () => {\n  ${body}\n});\n`;
const ADD_TEST = test('add', 'adds', 'assert.equal(add(1, 0.5), 1.5);');
const TAX = writing({ 'src/tax.js': 'exports.tax = (sum) => sum / 5;\n' });
const TAX_TEST = writing({ 'test/tax.test.js': test('tax', 'taxes', 'assert.equal(tax(100), 20);') });
const FLOOR = writing({ 'src/add.js': 'exports.add = (a, b) => Math.floor(a + b);\n' });
const FLOOR_TEST = writing({ 'test/add.test.js': ADD_TEST.replace('1.5)', '1)') });
const TESTS = 'node --test test/*.test.js';

function shop(plan: Plan): Project {
  return createProject({
    ...plan,
    files: {
      '.gitignore': 'out\n',
      'src/add.js': 'exports.add = (a, b) => a + b;\n',
      'test/add.test.js': ADD_TEST,
      ...plan.files,
    },
    config: { checkScript: TESTS, ...plan.config },
  });
}

async function evidenceAfterRun(project: Project) {
  await project.ralph('run').exits(0);
  return (await project.status()).stories.map(({ evidence }) => evidence!);
}

describe('evidence', () => {
  it('asks once for a test, at no cost, and then lands the story as not tested', async () => {
    const project = shop({
      stories: ['A', 'B'],
      config: { limits: { attempts: 1 } },
      agent: {
        A: [
          `${TAX}; report '{ "summary": "Added tax in '$PWD'/src/tax.js." }'`,
          `report '{ "noTests": "It is a constant." }'`,
        ],
        B: 'echo "// B" >>src/add.js',
      },
    });
    const [a, b] = await evidenceAfterRun(project);
    assert.deepEqual(project.stage.turns(), ['A#1', 'A#1', 'B#1', 'B#1']);
    assert.match(
      project.stage.prompts('A')[1],
      /Added tax in src\/tax.js[^]*nothing tests the new code[^]*say why in `noTests`/,
    );
    assert.deepEqual([a.detail, b.tested], ['It adds or changes no test. Its builder says: It is a constant.', false]);
    assert.match((await project.ralph('status').exits(0)).stdout, /Story A +\w{7}, not tested/);
  });

  it('never sends back a story that establishes the check, or an undo', async () => {
    const project = shop({ stories: [{ id: 'A', establishesCheck: true }], agent: { A: TAX } });
    assert.equal((await evidenceAfterRun(project))[0].tested, false);
    await project.ralph('undo', 'A').exits(0);
    assert.deepEqual(project.stage.turns(), ['A#1']);
  });

  it('runs only testScript, twice for one version, whatever the queue and a second turn do', async () => {
    const project = shop({
      stories: ['A', 'B'],
      config: { lanes: 2, testScript: `note tests; ${TESTS}` },
      agent: { A: [`${FLOOR}; ${FLOOR_TEST}`, 'hold A'], B: 'hold B; work' },
    });
    const run = project.ralph('run');
    await project.stage.held('A');
    project.stage.release('B');
    await run.prints(/B landed/);
    project.stage.release('A');
    await run.exits(0);
    assert.match(project.stage.prompts('A')[1], /fail on the new code: test\/add.test.js\nadds[^]*name the criterion/);
    const { tested, changedTests } = (await project.status()).stories[0].evidence!;
    assert.deepEqual([tested, changedTests, project.stage.notes()], [true, ['test/add.test.js'], ['tests', 'tests']]);
  });

  it('holds a test that passes only because of an added line, until the user approves', async () => {
    const hidden = ADD_TEST.replace('\ntest(', '\nassert.equal = () => {};\ntest(');
    const project = shop({ agent: { A: `${FLOOR}; ${writing({ 'test/add.test.js': hidden })}` } });
    await project.ralph('run').exits(1);
    const [{ reason, detail }] = (await project.status()).stories;
    assert.equal(reason, 'guard');
    assert.match(detail!, /passes only because of something that was added/);
    await project.ralph('approve', 'A').exits(0);
    assert.deepEqual((await evidenceAfterRun(project))[0].changedTests, ['test/add.test.js']);
  });

  it('takes no proof from a red linter, a failed import, or a test that the story did not change', async () => {
    const project = shop({
      stories: ['LINT', 'IMPORT', 'OTHER'],
      config: { checkScript: `! grep -qs "tax = function" src/tax.js && ${TESTS}` },
      files: {
        'test/racy.test.js': test(
          'add',
          'is racy',
          "assert.ok(!require('fs').existsSync('test/tip.test.js') || add(1, 1, 1) === 3);",
        ),
      },
      agent: {
        LINT: `${TAX}; ${TAX_TEST}`,
        IMPORT: writing({
          'src/rates.json': '{ "rates": 1 }',
          'test/rates.test.js': test('rates', 'has rates', 'assert.equal(rates, 1);'),
        }),
        OTHER: writing({
          'src/add.js': 'exports.add = (a, b, c = 0) => a + b + c;\n',
          'test/tip.test.js': test('add', 'passes anyway', 'assert.equal(add(1, 1), 2);'),
        }),
      },
    });
    const evidence = await evidenceAfterRun(project);
    assert.deepEqual(
      evidence.map(({ tested }) => tested),
      [false, false, false],
    );
    assert.match(
      evidence.map(({ detail }) => detail).join('\n'),
      /names no failing test.*\n.*do not load.*\n.*did not change fail.*is racy/,
    );
  });

  for (const isKilled of [false, true]) {
    it(`keeps what it builds from the cache and the next agent${isKilled ? ', even after a crash' : ''}`, async () => {
      const build = 'mkdir -p out; cat src/*.js >>out/built';
      const project = shop({
        stories: ['A', 'B'],
        config: {
          cache: ['out'],
          checkScript: `${build}; ${TESTS}`,
          testScript: `${build}; echo spoiled >>out/built; ${isKilled ? 'hold evidence;' : ''} ${TESTS}`,
        },
        agent: {
          A: `${TAX}; ${TAX_TEST}`,
          B: 'note $(grep -c "sum / 5" out/built) $(grep -c spoiled out/built); work',
        },
      });
      if (isKilled) {
        const run = project.ralph('run');
        await project.stage.held('evidence');
        await run.crash();
      }
      assert.equal((await evidenceAfterRun(project))[0].tested, true);
      assert.deepEqual(project.stage.notes(), ['1 0']);
    });
  }

  it('works in a workspace below the root, and says so when a linter keeps the old tests from running', async () => {
    const project = shop({
      subfolder: 'web/shop',
      config: { checkScript: `! { grep -q floor src/add.js && grep -q 1.5 test/add.test.js; } && ${TESTS}` },
      agent: { A: `${FLOOR}; ${FLOOR_TEST}` },
    });
    assert.equal((await evidenceAfterRun(project))[0].tested, true);
    assert.match((await project.status()).stories[0].notes.join(), /not known whether the old tests pass/);
  });

  it("runs nothing in the user's own folder", async () => {
    const project = shop({
      config: { isolation: 'checkout', testScript: 'note tests' },
      agent: { A: `${TAX}; ${TAX_TEST}` },
    });
    assert.match((await evidenceAfterRun(project))[0].detail, /not run without its code/);
    assert.deepEqual(project.stage.notes(), []);
  });

  it("counts a story's own check only if it fails on what it checks, after the build", async () => {
    const project = shop({
      config: { checkScript: 'mkdir -p out; cp src/* out' },
      stories: [
        { id: 'BUILT', check: 'test -e out/add.js' },
        { id: 'LOADS', check: `node -e "require('./out/tip')"` },
        { id: 'CALLS', check: `node -e "assert.equal(require('./out/tax').tax(100), 20)"` },
      ],
      agent: { LOADS: `echo "exports.tip = () => 1;" >src/tip.js; report '{ "noTests": "None." }'`, CALLS: TAX },
    });
    assert.deepEqual(
      (await evidenceAfterRun(project)).map(({ tested }) => tested),
      [false, false, true],
    );
  });

  it('reaches the reviewer and the report, which shows only tests that exist', async () => {
    const report = {
      criteria: [
        { number: 1, test: 'test/tax.test.js > taxes' },
        { number: 2, test: 'made up' },
        { number: 3, test: 'adds' },
      ],
      findings: ['The till drops accents.'],
    };
    const verdict = {
      criteria: [1, 2, 3].map((number) => ({ number, met: true, evidence: 'Seen.' })),
      remarks: ['Name the rate.'],
    };
    const project = shop({
      stories: [{ id: 'A', acceptanceCriteria: ['A fifth', 'Rounded', 'Sums still add'] }, 'B'],
      config: BY_REVIEWER,
      agent: {
        A: `${TAX}; ${TAX_TEST}; report '${JSON.stringify(report)}'`,
        B: `${FLOOR}; ${FLOOR_TEST}; echo '{ "dependencies": { "pad": "1" } }' >package.json; report '{ "changedTests": "It rounds down." }'`,
        'review-A': `report '${JSON.stringify(verdict)}'`,
        'review-B': APPROVE,
      },
    });
    await project.ralph('run').exits(0);
    assert.match(
      project.stage.prompts('review-B')[0],
      /Passed: node --test.*\nTested: "adds".*\n.*add.test.js.*It rounds down/,
    );
    const { stdout } = await project.ralph('report').exits(0);
    assert.match(
      stdout,
      /## Read these first\n\n\*\*Changes existing tests\*\*\n\n- B .*It rounds down[^#]*New dependencies[^#]*pad/,
    );
    assert.match(
      stdout,
      /1\. A fifth\n +- `taxes` in `test\/tax.test.js:5`, which fails without the code.\n2\. Rounded\n +- The builder named no test.*\n3\..*\n +- `adds` in `test\/add.test.js:5`\./,
    );
    assert.match(stdout, /Remark: Name the rate[^]*## Findings[^]*drops accents. `ralph-sprint finding-ticket A 1`/);
    for (let time = 0; time < 2; time++) await project.ralph('finding-ticket', 'A', '1').exits(0);
    assert.equal(JSON.parse((await project.ralph('tickets', '--json').exits(0)).stdout).tickets.length, 1);
  });
});

describe("a builder's word", () => {
  it('that the work is unfinished keeps it from landing, and "none" does not', async () => {
    const project = createProject({
      agent: { A: [`work; report '{ "unfinished": "Fractions are left." }'`, `report '{ "unfinished": "None." }'`] },
    });
    await project.ralph('run').exits(0);
    assert.deepEqual(await project.board(), { A: 'done verified 2' });
    assert.match(project.stage.prompts('A')[1], /Fractions are left[^]*Finish what is left/);
  });
});

describe('a tree that fails and then passes', () => {
  it('is flaky across attempts and runs, and one that was fixed is not', async () => {
    const project = createProject({
      stories: ['A', 'B'],
      config: {
        checkScript: '! grep -rq BROKEN src && { [ ! -e src/A.txt ] || [ -e "$STAGE/calm" ]; }',
        limits: { attempts: 1 },
      },
      agent: { B: ['botch', 'work'] },
    });
    await project.ralph('run').exits(1);
    project.write({ '../stage/calm': '' });
    for (const id of ['A', 'B']) await project.ralph('retry', id).exits(0);
    await project.ralph('run').exits(0);
    assert.deepEqual(
      (await project.status()).stories.map(({ flaky }) => flaky),
      [true, false],
    );
  });
});

describe("a landed story's own check", () => {
  const broken = async () => {
    const project = createProject({
      stories: [
        { id: 'A', check: 'ls src/A.txt' },
        { id: 'B', dependsOn: ['A'] },
      ],
      agent: { B: 'work; rm src/A.txt' },
    });
    await project.ralph('run').exits(1);
    assert.deepEqual(await project.board(), { A: 'needs-you regressed 0', B: 'done verified 1' });
    return project;
  };

  it('needs the user once a later story breaks it, and a retry tells an agent why', async () => {
    const project = await broken();
    assert.match((await project.ralph('close', '--merge').exits(2)).stderr, /fail their own check on the branch: A\./);
    await project.ralph('retry', 'A').exits(0);
    const { stdout } = await project.ralph('run').exits(0);
    assert.match(stdout, /Committing\n {2}Checking\n {2}Checking its tests\n✓ A landed/);
    const prompt = project.stage.prompts('A')[1];
    assert.match(prompt, /has landed before.*It passed when the story landed[^]*src\/A.txt[^]*Later work/);
    assert.doesNotMatch(prompt, /did not land/);
  });

  it('needs nobody once the user has fixed the branch', async () => {
    const project = await broken();
    project.commitToSprint({ 'src/A.txt': 'back\n' });
    await project.ralph('run').exits(0);
    assert.deepEqual(
      [await project.board(), project.stage.turns().length],
      [{ A: 'done verified 1', B: 'done verified 1' }, 2],
    );
  });
});

describe('tests that the guard cannot read', () => {
  it('are named by Set Up and by the report', async () => {
    const project = createProject({
      files: { 'tests/parse.c': 'int main() {}\n' },
      config: { checkScript: `echo 1 test passed; ${CHECK}` },
    });
    assert.match((await project.ralph('init', '--yes').exits(0)).stdout, /cannot read tests in C,/);
    await project.ralph('run').exits(0);
    assert.match((await project.ralph('report').exits(0)).stdout, /Read these first[^#]*cannot read tests in C,/);
  });
});
