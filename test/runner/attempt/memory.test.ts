import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { globSync } from 'tinyglobby';
import { BRANCH, createProject } from '../../support/engine/project';
import { projectWithClaude } from '../../support/engine/recorded-claude';

describe('memory between stories', () => {
  it('invariant 9: a prompt stays small beside a huge progress file, with the shared learning that matters', async () => {
    const story = { id: 'A', title: 'Encrypt the webhook signature', description: 'x '.repeat(20_000) };
    const project = createProject({ stories: [story], config: { sharedLearnings: '~/team.md' } });
    project.write({
      '../home/team.md': '- Signatures are compared in constant time\n',
      '.ralph/learnings.md': Array.from({ length: 2000 }, (_, n) => `- Widget ${n} has a margin of its own\n`).join(''),
      '.ralph/progress.md': 'Something happened.\n'.repeat(50_000),
    });
    await project.ralph('run').exits(0);
    const [prompt] = project.stage.prompts('A');
    assert.ok(prompt.includes(story.description.trim()) && prompt.length < 32_000 + story.description.length);
    assert.match(prompt, /learned\n[^-]*- Signatures are compared/);
  });

  it('raises a learning that served a landing above a newer one, and fades one that is reported wrong', async () => {
    const wrong = `work; report '{"wrongLearnings": ["the moon is cheese"]}'`;
    const project = createProject({ stories: ['A', 'B', 'C'], agent: { A: wrong, B: wrong } });
    project.write({ '.ralph/learnings.md': '- Old and true\n- The moon is cheese.\n' });
    await project.ralph('run', '1').exits(3);
    project.write({ '.ralph/learnings.md': `${project.read('.ralph/learnings.md')}- New\n` });
    await project.ralph('run').exits(0);

    assert.match(
      project.stage.prompts('B')[0],
      /- Old and true\n- New\n- The moon is cheese\. \(A later agent found that this is wrong/,
    );
    assert.doesNotMatch(project.stage.prompts('C')[0], /cheese/);
  });

  it('takes guidance in mid-run to the next prompt, at no change to attempts, and says what was heard', async () => {
    const project = createProject({ stories: ['A', 'B'], agent: { A: ['botch; hold first', 'work; hold second'] } });
    const heard = async () => {
      const { guidance, stories } = await project.status();
      return [guidance, stories[0].guidance].map((all) => all.map(({ delivered }) => delivered));
    };
    const run = project.ralph('run');
    await project.stage.held('first');
    await project.ralph('guide', 'Use', 'tabs').exits(0);
    await project.ralph('guide', '--story', 'A', 'Mind the gap').exits(0);
    assert.deepEqual(await heard(), [[false], [false]]);
    project.stage.release('first');
    await project.stage.held('second');
    await project.ralph('guide', '--story', 'A', 'Too late').exits(0);
    assert.deepEqual(await heard(), [[true], [true, false]]);
    project.stage.release('second');

    assert.match(
      (await run.exits(0)).stdout,
      /Guidance was sent too late to be included in a prompt \(for A\): Too late/,
    );
    assert.match(project.stage.prompts('A')[1], /Use tabs\n\nMind the gap/);
    assert.match(project.stage.prompts('B')[0], /follow this\.\n\nUse tabs\n\n## /);
    assert.deepEqual(project.stage.turns(), ['A#1', 'A#2', 'B#1']);
  });

  it("keeps each attempt's prompt and output", async () => {
    const project = projectWithClaude({ agent: { A: ['botch; replay success', 'work; replay success'] } });
    await project.ralph('run').exits(0);
    const kept = (name: string) =>
      globSync(`.ralph/run/sprints/*/logs/0*/${name}`, { cwd: project.workspace })
        .sort()
        .map((file) => project.read(file));
    assert.deepEqual(kept('prompt.md'), project.stage.prompts('A'));
    assert.deepEqual(
      kept('agent.log').map((log) => /^Running node -e/m.test(log)),
      [true, true],
    );
    assert.deepEqual(
      kept('events.log').map((log) => log.startsWith('{"type"')),
      [true, true],
    );
    assert.deepEqual(
      kept('check.log').map((log) => log.includes('broken')),
      [true, false],
    );
  });

  it('masks keys everywhere but in the files of the change', async () => {
    const shaped = `ghp_${'aB3'.repeat(12)}`;
    const leak = `$DEPLOY_TOKEN $(cut -d= -f2 .env) ${shaped}`;
    const project = createProject({
      stories: ['A', 'B'],
      files: { '.gitignore': '.env\n' },
      agent: {
        A: [
          `echo "${leak}"; botch`,
          `echo "${leak}" >src/A.txt; report "{\\"summary\\": \\"${leak}\\", \\"learnings\\": [\\"${leak}\\"]}"`,
        ],
        B: `report "{\\"question\\": \\"${leak}\\"}"`,
      },
      config: {
        copyFiles: ['.env'],
        checkScript: `echo "$DEPLOY_TOKEN $(cat .env)"; ! grep -rq BROKEN src`,
        notifyScript: 'cat >>.ralph/notified',
      },
    });
    project.write({ '.env': 'DB_PASSWORD=from-a-file-42\n' });
    project.env.DEPLOY_TOKEN = 'from-the-environment';
    const outputs = [
      await project.ralph('run').exits(1),
      await project.ralph('status', '--json').exits(0),
      await project.ralph('check').exits(0),
    ];

    const files = globSync('.ralph/**', { cwd: project.workspace, dot: true, absolute: true }).map((file) =>
      readFileSync(file, 'utf8'),
    );
    const shown = [
      ...outputs.map(({ stdout }) => stdout),
      project.git('log', BRANCH),
      project.read('.ralph/progress.md'),
      project.read('.ralph/learnings.md'),
    ];
    for (const text of shown) assert.match(text, /\[hidden\]/);
    assert.doesNotMatch([...shown, ...files].join('\n'), /from-a-file|from-the-env|ghp_/);
    assert.equal(project.landed('src/A.txt'), `from-the-environment from-a-file-42 ${shaped}`);
  });
});
