import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { commentsFile } from '../../../src/store/comments-file';
import { shell } from '../../support/engine/lane';
import { planned } from '../../support/engine/planning';
import { BRANCH, CHECK, createProject, type Plan, type Project } from '../../support/engine/project';
import { onTerminal } from '../../support/engine/terminal';
import { twoRepos } from '../../support/engine/two-repos';
import { itLinux } from '../../support/platform';

async function finished(plan?: Plan): Promise<Project> {
  const project = createProject(plan);
  await project.ralph('run').exits(0);
  return project;
}

const archive = (project: Project) =>
  readdirSync(project.path('.ralph/archive')).map((name) =>
    readdirSync(project.path(`.ralph/archive/${name}`)).join(' '),
  );
const report = (project: Project) =>
  project.read(`.ralph/archive/${readdirSync(project.path('.ralph/archive'))[0]}/report.md`);

describe('before it ships, Close', () => {
  for (const isolation of ['lanes', 'checkout'] as const) {
    it(`invariant 2: checks the user's own commits, with isolation ${isolation}`, async () => {
      const project = await finished({ config: { isolation } });
      const start = project.git('rev-parse', 'main');
      project.commitToSprint({ 'src/mine.txt': 'BROKEN' });
      await project.refuses(['close', '--merge'], 'cannot-ship', 'it is broken', 'ralph/test');
      assert.equal(project.git('rev-parse', 'main'), start);

      project.commitToSprint({ 'src/mine.txt': 'fixed' });
      assert.doesNotMatch((await project.ralph('close', '--merge').exits(0)).stdout, /through the gate/);
      assert.equal(project.git('show', 'main:src/mine.txt'), 'fixed');
    });
  }

  it('does not check a tip again that has passed', async () => {
    const project = await finished({ config: { checkScript: `note check; ${CHECK}` } });
    await project.ralph('close', '--merge').exits(0);
    assert.deepEqual(project.stage.notes(), ['check', 'check']);
  });

  it('invariant 4: recovers from a crash in a landing', async () => {
    const project = createProject();
    project.aroundGit('*"ralph: land"*', { after: 'kill -9 $PPID' });
    await project.ralph('run').exits('SIGKILL');
    project.aroundGit('never', {});
    await project.ralph('close', '--merge').exits(0);
    assert.equal(project.read('src/A.txt'), 'A works\n');
    assert.match(report(project), /1 of 1 story done[^]*\*\*Verified\*\*/);
  });

  it('refuses if there is nothing to merge', async () => {
    const project = createProject({ agent: { A: 'botch' }, config: { limits: { attempts: 1 } } });
    await project.ralph('run').exits(1);
    await project.refuses(['close', '--merge'], 'nothing-to-do', 'ralph/test');
    project.commit({ 'later.txt': '' });
    project.git('branch', '-f', BRANCH, 'main');
    await project.refuses(['close', '--merge'], 'nothing-to-do', 'ralph/test');
  });

  it('refuses while the branch is being rebased', async () => {
    const project = await finished();
    shell(project, `git switch -q ${BRANCH}; GIT_SEQUENCE_EDITOR='edit s/^pick/edit/' git rebase -qi main`);
    await project.refuses(['close', '--merge'], 'git-in-progress', 'ralph/test');
  });

  it("finds a repository's work under the name that only its branch has been given", async () => {
    const { project, lib } = twoRepos({});
    await project.ralph('run').exits(0);
    lib('branch', '-m', BRANCH, 'other');
    await project.ralph('close', '--merge').exits(0);
    assert.equal(lib('rev-parse', 'main'), lib('rev-parse', 'other'));
  });

  async function withLeftovers(): Promise<Project> {
    const project = await finished({
      stories: ['A', 'B', 'C'],
      config: { checkScript: '[ -e src/A.txt ] || [ ! -e src/B.txt ]', limits: { attempts: 1 } },
    });
    await project.ralph('undo', 'A').exits(1);
    project.git('branch', '-f', BRANCH, `${BRANCH}~`);
    const diff = { branch: BRANCH, repo: '', from: 'a', to: 'b' };
    const comment = { id: '1', text: 'Why?', diff, place: { file: 'src/B.txt', side: 'to', line: 1, endLine: 1 } };
    project.write({ [commentsFile(BRANCH)]: JSON.stringify({ comments: [comment] }) });
    return project;
  }

  it('refuses over a stuck undo, work that has gone and unsent comments, with nobody to ask', async () => {
    const project = await withLeftovers();
    const { stderr } = await project.ralph('close', '--merge').exits(2);
    assert.match(
      stderr,
      /undo of A has not landed.*work of C is no longer on.*1 comment on the diff has not been sent/,
    );
    await project.ralph('close', '--archive').exits(0);
  });

  itLinux('asks about them at a terminal', async () => {
    const terminal = onTerminal(await withLeftovers(), 'close --merge');
    await terminal.prints(/Ship Anyway/);
    terminal.type('\r');
    assert.match((await terminal.exits(0)).stdout, /Merged ralph\/test into main/);
  });

  it('names a waiting plan, which goes on to the next sprint', async () => {
    const project = await finished();
    project.write({
      '.ralph/plan.json': JSON.stringify({ sprint: BRANCH, stories: [planned('P', { dependsOn: ['A'] })] }),
    });
    assert.match((await project.ralph('close', '--merge').exits(0)).stdout, /A plan is waiting for your approval/);
    await project.ralph('approve-plan').exits(0);
    assert.deepEqual(await project.board(), { P: 'ready 0' });
  });
});

describe('the archived report', () => {
  it('says what an earlier try has pushed', async () => {
    const project = await finished();
    shell(project, 'git clone -q --bare --single-branch . ../origin; git remote add origin ../origin; git fetch -q');
    await project.ralph('close', '--create-pr').exits(1);
    await project.ralph('close', '--archive').exits(0);
    assert.match(report(project), /## Shipping\n\n- Pushed ralph\/test \(\w+\) to origin\.\n$/);
  });

  it('stays with its sprint through Switch Sprint', async () => {
    const project = await finished();
    await project.ralph('close', '--archive').exits(0);
    await project.ralph('switch-sprint', BRANCH).exits(0);
    await project.ralph('new-sprint', 'Next').exits(0);
    assert.deepEqual(archive(project), ['report.md stories.json']);
  });
});
