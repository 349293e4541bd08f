import assert from 'node:assert/strict';
import { readConfig } from '../../src/store/config-file';
import { readSprint } from '../../src/store/stories-file';
import { editorFixture } from '../support/editor/fixture';
import { BRANCH, CHECK, Project } from '../support/engine/project';

function workspaceOf(project: Project, ...folders: string[]): { workspaceFile: string } {
  const entries = ['.', ...folders].map((folder) => ({ path: project.path(folder) }));
  project.write({ '../shop.code-workspace': JSON.stringify({ folders: entries }) });
  return { workspaceFile: project.path('../shop.code-workspace') };
}

/** The sprint's folder is no repository, and names no branch. */
function twoRepos() {
  const project = new Project({ name: 'plans' });
  const [app, lib] = [project.addRepository('../app'), project.addRepository('../lib')];
  const afterLandScript = 'hold publish; [ -e "$STAGE/online" ] || { echo "npm error 503 registry is down"; exit 1; }';
  const repos = {
    app: { path: '../app', checkScript: `[ ! -e src/A-1.txt -o -e src/A-2.txt ] || hold check; ${CHECK}` },
    lib: { path: '../lib', afterLandScript },
  };
  project.configure({ repos, lanes: 2, checkLanes: 3, limits: { attempts: 1 } });
  const stories = [
    { id: 'L-1', title: 'Parse prices with a currency', repo: 'lib' },
    { id: 'A-1', title: 'Show the basket' },
    { id: 'A-2', title: 'Remember the address' },
    { id: 'A-3', title: 'Use the new parser', dependsOn: ['L-1'] },
    { id: 'L-2', title: 'Round to the cent', repo: 'lib', dependsOn: ['A-2'] },
  ];
  project.write({ '.ralph/stories.json': JSON.stringify({ project: 'Shop', stories }) });
  for (const id of ['L-1', 'A-1']) project.stage.script(id, [`echo Reading for ${id}; hold ${id}; work`]);
  project.stage.script('A-2', ['echo Editing src/address.ts; hold A-2; work; echo stray >../lib/src/base.txt']);
  project.stage.script('L-2', ['botch']);
  return { project, app, lib };
}

describe('lanes and repositories', function () {
  const open = editorFixture(this);

  it('Set Up offers the folders of a multi-root workspace, and new stories go to the right one', async () => {
    const project = new Project({ name: 'app' });
    project.stage.install('claude', 'exit 1');
    project.initRepository({ Makefile: 'test:\n' });
    project.addRepository('../lib', { 'go.mod': '' });
    project.write({ '../notes/ideas.md': '' });
    const { editor, view } = await open(project, workspaceOf(project, '../lib', '../notes'));
    const { quickInput } = editor;
    await view.button('Set Up').click();
    await quickInput.pick('app');
    await quickInput.waitForTitle('Set Up: Repositories');
    await quickInput.pick('lib');
    assert.equal(await quickInput.rows.count(), 1);
    await editor.screenshot('parallel-set-up');
    await quickInput.accept();
    for (const [title, suggestion, typed] of [
      ['Set-up command (app)', '', ''],
      ['Check command (app)', 'make test', 'true'],
      ['Files to copy (app)', '', ''],
      ['Set-up command (lib)', 'go mod download', ''],
      ['Check command (lib)', 'go vet ./... && go test ./...', 'echo no tests yet; false'],
      ['Files to copy (lib)', '', ''],
    ]) {
      await quickInput.waitForTitle(title);
      assert.equal(await quickInput.input.inputValue(), suggestion);
      await quickInput.accept(typed);
    }
    await quickInput.pick('Anything');
    await quickInput.pick('No reviewer');
    await quickInput.waitForTitle('The trial failed (lib)');
    await editor.activeTab.getByText(/\.log$/).waitFor();
    await quickInput.pick('Leave it for now');
    await editor.toasts.getByText('The check failed. The repository is lib.').waitFor();
    assert.deepEqual(Object.keys(readConfig(project.workspace).repos ?? {}), ['app', 'lib']);

    await editor.runCommand('Ralph: Add Story');
    await quickInput.waitForPlaceholder('Title');
    await quickInput.accept('Parse prices');
    await quickInput.pick('lib');
    await quickInput.waitForPlaceholder(/criterion/);
    await quickInput.accept();
    await view.story('S-1', 'in lib, Ready').waitFor();

    await view.button('Start Loop').click();
    await view.button('Add a Story to Fix It').click();
    await view.story('S-2', 'Make the check pass (lib)').waitFor();
    const [{ repo, acceptanceCriteria }] = readSprint(project.workspace).stories;
    assert.deepEqual([repo, acceptanceCriteria[0]], ['lib', '`echo no tests yet; false` passes on a fresh clone']);
  });

  it('follows three lanes in two repositories', async () => {
    const { project, app, lib } = twoRepos();
    const { stage } = project;
    const { editor, view } = await open(project, workspaceOf(project, '../app', '../lib'));
    const { quickInput } = editor;
    await view.button('Start Loop').click();
    await quickInput.message.getByText('in each repository').waitFor();
    await quickInput.accept(BRANCH);
    await view.row('Running, 2').waitFor();

    await view.button('2 lanes').click();
    await quickInput.waitForTitle('Set Lanes');
    await quickInput.input.fill('0');
    await quickInput.message.getByText('from 1 to 32').waitFor();
    await quickInput.accept('3');
    await Promise.all(['L-1', 'A-1', 'A-2'].map((id) => stage.held(id)));
    await view.story('A-1', 'in app, Running, Building · attempt 1 of 1, Lane').waitFor();
    await editor.statusItem.getByText('3 running').waitFor();
    assert.equal(await view.button('Pause').getAttribute('title'), 'Pause After These Stories');
    await editor.terminalText('Continuing with 3 lanes');
    await editor.statusItem.hover();
    await editor.page.getByText('Building L-1 (lib): Parse prices').waitFor();
    await editor.screenshot('parallel-running');

    stage.release('A-1');
    await stage.held('check');
    stage.release('A-2');
    await view.story('A-2', '1 note, Waiting to land').waitFor();
    await view.story('A-2').hover();
    await view.button('Show Log', view.story('A-2')).click();
    await editor.editorText.getByText('address.ts').waitFor();
    stage.release('L-1');
    await stage.held('publish');
    await view.story('L-1', 'Publishing').waitFor();
    await view.story('A-3', 'Waits for L-1 to be published').waitFor();
    await editor.statusItem.getByText('1/5 done · 3 running').waitFor();
    await editor.screenshot('parallel-queue');

    stage.release('publish');
    await editor.toasts.getByText('L-1 landed, but is not published').waitFor();
    await view.row('Needs you, 1').waitFor();
    await view.story('L-1', 'registry is down').waitFor();
    await editor.screenshot('parallel-unpublished');
    await editor.resizeSidebar(200);
    await editor.screenshot('parallel-narrow');
    await editor.resizeSidebar(300);
    await view.button('Show Log', view.story('L-1')).click();
    await editor.editorText.getByText('registry').waitFor();

    await editor.runCommand('Ralph: Filter by Repository');
    await quickInput.pick('app');
    await view.frame.getByText('1 hidden story needs you').waitFor();
    assert.deepEqual([await view.row('L-').count(), await view.row('A-').count()], [0, 3]);
    await view.story('A-2').getByText('Remember').click();
    await view.row('Note: ').getByText('src/base.txt').waitFor();
    await editor.screenshot('parallel-filter');
    await view.button('Show All Repositories').press('Enter');
    await view.story('L-1').waitFor();
    assert.ok(await view.tree.evaluate((tree) => tree === document.activeElement));

    stage.release('check');
    await editor.toasts.getByText('3 of 5 stories done. 2 need you.').waitFor();
    project.write({ [`${stage.folder}/online`]: '' });
    await view.button('Publish Again').click();
    await editor.toasts.getByText('4 of 5 stories done. 1 needs you.').waitFor();
    await editor.runCommand('Notifications: Clear All Notifications');

    await (await editor.openProblems()).getByText('it is broken').dblclick();
    await editor.activeTab.getByText('L-2.txt (L-2 (lib))').waitFor();
    await editor.editorText.getByText('BROKEN').waitFor();
    await editor.screenshot('parallel-problems');

    await view.button('Review Sprint', view.header).click();
    await editor.activeTab.getByText(`${BRANCH} (4 files)`).waitFor();
    lib('switch', BRANCH);
    await view.header.getByText('Checked out only in lib').waitFor();
    await editor.screenshot('parallel-changes');
    await view.button('Switch to Sprint Branch').click();
    await view.header.getByText(/checked out$/).waitFor();
    assert.equal(app('branch', '--show-current'), BRANCH);
  });
});
