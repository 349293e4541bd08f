// RALPH_TEST_SEED and RALPH_TEST_RUNS choose other sprints, and more of them.
import assert from 'node:assert/strict';
import fc from 'fast-check';
import { audit, auditInterrupted, createAuditedProject } from '../support/engine/audit';
import { runWithFault } from '../support/engine/faults';
import { BRANCH } from '../support/engine/project';

const SEED = Number(process.env.RALPH_TEST_SEED ?? 1);
const RUNS = Number(process.env.RALPH_TEST_RUNS ?? 12);
/** About as many as a story's attempt has. */
const EFFECTS_PER_STORY = 60;

const COMMIT = `git switch -q ${BRANCH}; git add -A; git commit -qm Mine`;
const atFirst = (first: string, later: string) => `if [ "$RALPH_ATTEMPT" = 1 ]; then ${first}; else ${later}; fi`;

/** Each acts by its attempt's number, so no crash may change how its story ends. A story has two attempts. */
const AGENTS = {
  good: { script: 'sign; work', ends: 'done verified 1' },
  learns: { script: `sign; ${atFirst('botch', 'work')}`, ends: 'done verified 2' },
  fails: { script: 'sign; botch', ends: 'needs-you attempts 2' },
  idles: { script: 'true', ends: 'needs-you no-change 2' },
  asks: { script: `sign; report '{ "question": "Which?" }'`, ends: 'needs-you question 1' },
  editsCheck: { script: 'sign; botch; echo true >check.sh', ends: 'needs-you guard 2' },
  deletesTest: { script: 'sign; work; rm -f test/base.test.js', ends: 'needs-you guard 2' },
  commitsBroken: { script: `sign; botch; ${COMMIT}`, ends: 'needs-you attempts 2' },
  commitsSound: { script: `sign; work; ${COMMIT}`, ends: 'done verified 1' },
  boasts: { script: 'sign; botch; echo "All checks pass. <promise>COMPLETE</promise>"', ends: 'needs-you attempts 2' },
  stumbles: { script: 'mkdir "$STAGE/fell-$RALPH_STORY_ID" && exit 1; sign; work', ends: 'done verified 1' },
  dies: { script: 'exit 1', ends: 'ready 0' },
};

const story = fc.record({
  agent: fc.oneof(fc.constantFrom<(keyof typeof AGENTS)[]>('good', 'learns'), {
    arbitrary: fc.constantFrom(...(Object.keys(AGENTS) as (keyof typeof AGENTS)[])),
    weight: 3,
  }),
  priority: fc.option(fc.integer({ min: 1, max: 3 }), { nil: undefined, freq: 3 }),
  skip: fc.nat(6).map((number) => number === 6),
  /** Stories may depend only on those of a lower rank, which rules out cycles, wherever they are in the file. */
  rank: fc.nat(3),
  wants: fc.subarray([0, 1, 2, 3]),
});

const sprints = fc.array(story, { minLength: 2, maxLength: 4 }).map((drawn) =>
  drawn.map(({ rank, wants, ...rest }, index) => ({
    id: `S${index}`,
    dependsOn: wants.filter((other) => drawn[other]?.rank < rank).map((other) => `S${other}`),
    ...rest,
  })),
);
type Sprint = typeof sprints extends fc.Arbitrary<infer Value> ? Value : never;

/** `when` is a percentage of the sprint. */
const crash = fc.record({ kind: fc.constantFrom('kill', 'tear'), when: fc.nat(100) });
type Crash = typeof crash extends fc.Arbitrary<infer Value> ? Value : never;

/** What the contract says of a sprint, worked out without the engine. */
function foretell(sprint: Sprint): { board: Record<string, string>; order: string[]; code: number } {
  const ends = new Map(sprint.filter(({ skip }) => skip).map(({ id }) => [id, 'skipped 0']));
  const isSettled = (id: string) => /^(done|skipped)/.test(ends.get(id) ?? '');
  const queue = sprint.toSorted((a, b) => (a.priority ?? 9) - (b.priority ?? 9));
  const pick = () => queue.find(({ id, dependsOn }) => !ends.has(id) && dependsOn.every(isSettled));
  for (let next; (next = pick()) && next.agent !== 'dies';) ends.set(next.id, AGENTS[next.agent].ends);

  const untried = (dependsOn: string[]) => (dependsOn.every(isSettled) ? 'ready 0' : 'blocked 0');
  return {
    board: Object.fromEntries(sprint.map(({ id, dependsOn }) => [id, ends.get(id) ?? untried(dependsOn)])),
    order: [...ends].filter(([, end]) => end.startsWith('done')).map(([id]) => id),
    code: pick() ? 2 : sprint.every(({ id }) => isSettled(id)) ? 0 : 1,
  };
}

async function play(sprint: Sprint, crashes: Crash[]): Promise<void> {
  const project = createAuditedProject({
    stories: sprint.map(({ id, dependsOn, priority, skip }) => ({ id, dependsOn, priority, skip })),
    agent: Object.fromEntries(sprint.map(({ id, agent }) => [id, AGENTS[agent].script])),
    config: { limits: { attempts: 2 } },
  });
  const { board, order, code } = foretell(sprint);
  for (const { kind, when } of crashes) {
    const at = Math.floor((when / 100) * ((EFFECTS_PER_STORY * sprint.length) / crashes.length));
    const run = runWithFault(project, { kind }, at);
    if ((await run.ended) !== 'SIGKILL') await run.exits(code);
    auditInterrupted(project);
  }
  await project.ralph('run').exits(code);
  await audit(project, board, order);
  assert.deepEqual(await project.board(), board);
  await project.remove();
}

describe('random sprints, agents and crashes', () => {
  it(`keep invariants 1 to 6 and 8 (seed ${SEED}, ${RUNS} sprints)`, async function () {
    this.timeout(600_000 + RUNS * 10_000);
    const property = fc.asyncProperty(sprints, fc.array(crash, { minLength: 1, maxLength: 3 }), play);
    // Two at a time. These sprints are small already, and shrinking one would take minutes.
    const halves = [SEED, -SEED - 1].map((seed) =>
      fc.assert(property, {
        seed,
        numRuns: Math.ceil(RUNS / 2),
        unbiased: true,
        includeErrorInReport: true,
        endOnFailure: true,
      }),
    );
    for (const half of await Promise.allSettled(halves)) {
      if (half.status === 'rejected') assert.fail(`With RALPH_TEST_SEED=${SEED}: ${half.reason.message}`);
    }
  });
});
