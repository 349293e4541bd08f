import assert from 'node:assert/strict';
import { findRecentGit } from '../support/editor/programs';
import { BRANCH, createProject, type Plan } from '../support/engine/project';

describe('a recent git', function () {
  this.timeout(180_000);

  async function projectOf(plan: Plan) {
    const project = createProject(plan);
    project.useGit(await findRecentGit());
    project.git('refs', 'migrate', '--ref-format=reftable');
    const hook = (event: string, command: string) => {
      project.git('config', `hook.my-${event}.event`, event);
      project.git('config', `hook.my-${event}.command`, command);
    };
    return { project, hook };
  }

  it('runs the hooks that its settings define for a commit and a push, and not for bookkeeping', async () => {
    const { project, hook } = await projectOf({});
    project.git('clone', '--bare', '.', '../remote.git');
    project.git('remote', 'add', 'origin', project.path('../remote.git'));
    hook('commit-msg', 'echo Not those words; false');
    await project.refuses('run', 'commit-message', 'Not those words');
    assert.deepEqual(project.stage.turns(), []);

    hook('commit-msg', 'true');
    hook('post-checkout', 'note post-checkout');
    hook('pre-commit', 'note pre-commit');
    hook('reference-transaction', 'grep refs/ralph/ >>"$STAGE/notes"; true');
    hook('post-merge', 'note post-merge');
    await project.ralph('run').exits(0);
    assert.deepEqual(project.stage.notes(), ['pre-commit']);

    hook('pre-push', 'echo Not today; false');
    await project.refuses(['run', '--remote', 'origin'], 'hook-failed', 'Not today', 'pre-push');
    await project.ralph('close', '--merge').exits(0);
    assert.deepEqual(project.stage.notes(), ['pre-commit']);
  });

  it('names a lock that is left on its tables, and goes on once that is gone', async () => {
    const { project } = await projectOf({});
    project.write({ '.git/reftable/tables.list.lock': '' });
    assert.match((await project.ralph('run').exits(2)).stderr, /delete '.*\/reftable\/tables\.list\.lock'/);
    project.removeFiles('.git/reftable/tables.list.lock');
    await project.ralph('run').exits(0);
  });

  const PICK = 'git cherry-pick theirs';
  async function withConflict(plan: Plan) {
    const { project } = await projectOf(plan);
    project.git('switch', '--create', 'theirs');
    project.commit({ 'src/base.txt': 'theirs\n' });
    project.git('commit', '--amend', '--no-edit', '--author=Other <other@example.invalid>');
    project.git('switch', 'main');
    project.commit({ 'src/base.txt': 'ours\n' });
    return project;
  }

  it("ends a cherry-pick that an agent has left open in a lane's tables", async () => {
    const project = await withConflict({ agent: { A: `${PICK}; echo both >src/base.txt` } });
    await project.ralph('run').exits(0);
    assert.equal(project.git('log', '-1', '--format=%an %s', BRANCH), 'Tester A: Story A');
  });

  it('refuses a checkout whose tables hold an open cherry-pick', async () => {
    const project = await withConflict({ config: { isolation: 'checkout' } });
    assert.throws(() => project.git(...PICK.split(' ').slice(1)));
    project.git('checkout', 'HEAD', '--', 'src');
    await project.refuses('run', 'git-in-progress', /cherry/i);
  });
});
