import assert from 'node:assert/strict';
import { execa } from 'execa';
import { parse } from 'yaml';
import { findActionlint } from '../support/editor/programs';
import { createProject, Project } from '../support/engine/project';

const WORKFLOW = '.github/workflows/ralph-sprint.yml';

interface Job {
  strategy?: { matrix: { runner: number[] } };
  steps: { if?: string; run?: string; env?: Record<string, string> }[];
}

describe('the GitHub Actions workflow', () => {
  it('passes actionlint, with a job for each runner and a key for each agent', async () => {
    const project = createProject({
      subfolder: 'apps/my shop',
      config: { agent: 'claude', review: { agent: true }, roles: { reviewer: 'codex' } },
    });
    const { stdout } = await project.ralph('add-workflow', '--runners', '4').exits(0);
    assert.match(stdout, /Add ANTHROPIC_API_KEY, CODEX_API_KEY to/);
    await execa(await findActionlint(), [WORKFLOW], { cwd: project.root });
    const { jobs, defaults } = parse(project.read(`../../${WORKFLOW}`));
    assert.deepEqual(
      [jobs.build.strategy.matrix.runner, defaults.run['working-directory']],
      [[1, 2, 3, 4], 'apps/my shop'],
    );
    await project.refuses('add-workflow', 'already-exists');
  });

  it("installs the sandbox on GitHub's own machines, before the sprint runs", async () => {
    const project = createProject();
    await project.ralph('add-workflow').exits(0);
    const { steps } = parse(project.read(WORKFLOW)).jobs.build as Job;
    const installs = steps.findIndex(({ run = '' }) =>
      /bubblewrap[^]*apparmor_restrict_unprivileged_userns=0/.test(run),
    );
    assert.equal(steps[installs].if, "${{ runner.os == 'Linux' && runner.environment == 'github-hosted' }}");
    assert.ok(installs < steps.findIndex(({ run }) => run?.includes('exec ')));
  });

  it('has steps that work in fresh clones, and leave the report as the summary', async () => {
    // The check stands for a linter, which reads every script in the repository.
    const project = createProject({ stories: ['A', 'B'], config: { checkScript: '! git ls-files | grep "js$"' } });
    await project.ralph('add-workflow', '--runners', '2').exits(0);
    project.git('add', '--all');
    project.git('commit', '--message', 'Add the workflow');
    project.git('clone', '--bare', '.', '../remote.git');
    const summary = project.path('../summary.md');

    const play = async ({ steps }: Job) => {
      const machine = new Project();
      machine.git('clone', project.path('../remote.git'), '.');
      machine.removeFiles('../home/.gitconfig');
      const env = {
        ...machine.env,
        GITHUB_WORKSPACE: machine.root,
        RUNNER_TEMP: machine.folder,
        GITHUB_STEP_SUMMARY: summary,
      };
      // The step for GitHub's own machines would change this one.
      for (const { run } of steps.filter((step) => !step.if?.includes('github-hosted')))
        if (run) await execa('bash', ['-e', '-c', run], { cwd: machine.root, env, extendEnv: false });
    };
    const { build, report } = parse(project.read(WORKFLOW)).jobs as Record<string, Job>;
    await Promise.all(build.strategy!.matrix.runner.map(() => play(build)));
    await play(report);
    assert.match(project.read(summary), /2 of 2 stories done.* 2 verified · .* of work/);
  });
});
