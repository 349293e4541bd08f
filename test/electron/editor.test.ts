// Desktop VS Code starts the command and the language server with its own Electron, where code-server uses Node.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { copyExample } from '../example/copy.mjs';
import { realAgentFixture } from '../real-agents/agent-suite';
import { editorFixture } from '../support/editor/fixture';
import type { Settings } from '../support/editor/profile';
import { findElectron } from '../support/editor/programs';
import { assertOnElectron } from '../support/engine/electron';
import { planned } from '../support/engine/planning';
import { createProject, Project } from '../support/engine/project';
import { projectWithScreen } from '../support/engine/terminal';
import { DEV_SERVER, WEB_APP } from '../support/engine/web-app';
import { localMcpServer } from '../support/mcp-servers';
import { CLAUDE_CODE } from '../support/model/claude-code';
import { run, say, write } from '../support/model/script';

describe('the installed extension, with its children on Electron', function () {
  const openEditor = editorFixture(this);
  const sprint = realAgentFixture(this, CLAUDE_CODE);

  async function open(project: Project, settings: Settings = {}) {
    const opened = await openEditor(project, {
      extensions: ['test/support/editor/on-electron'],
      env: { ...project.env, RALPH_TEST_ELECTRON: await findElectron() },
      settings: { 'ralphSprint.commandInTerminal': false, ...settings },
    });
    await opened.editor.page.getByText('On Electron').waitFor();
    return opened;
  }

  it('runs the example from Start Loop to its last story', async () => {
    const project = new Project({ name: 'fair-share' });
    copyExample(project.workspace, { fast: true });
    const { editor } = await open(project);
    await editor.runCommand('Ralph: Start Loop');
    await assertOnElectron(project, /\.c?js run /);
    await editor.toasts.getByText('Sprint finished: 6 of 6 stories done.').waitFor({ timeout: 180_000 });
    await editor.screenshot('on-electron');
    assert.equal(project.git('rev-list', '--count', 'main..ralph/fair-share'), '6');
    assert.ok((await project.status()).stories.every(({ verified }) => verified));
  });

  it("plans and builds a story on the agent's own screen", async () => {
    const project = projectWithScreen({ stories: [], files: { 'idea.md': '# Sheds' } });
    project.stage.install('propose', `report '${JSON.stringify({ stories: [planned('A')] })}'`);
    const { editor, view } = await open(project, { 'ralphSprint.planInTerminal': true });
    await editor.runCommand('Ralph: Plan from Document');
    await editor.quickInput.pick('idea.md');
    await editor.terminalText('Screen is up');
    await assertOnElectron(project, /\.c?js consult /);
    await editor.typeInTerminal('propose');
    await view.button('Approve Plan').click();
    await view.story('A', 'Ready').waitFor();

    await editor.runCommand('Ralph: Start Loop (Interactive)');
    await assertOnElectron(project, /\.c?js seat /);
    await editor.terminalText(/^Screen is up$/);
    await editor.typeInTerminal(`work; note "as Node: $ELECTRON_RUN_AS_NODE."; report '{}'`);
    await editor.statusItem.getByText('1/1 done').waitFor();
    assert.ok(project.stage.notes().includes('as Node: .'), 'The agent must not inherit ELECTRON_RUN_AS_NODE.');
  });

  it("has a language server, and ralph-sprint in the user's terminal", async () => {
    const project = createProject({ agent: { A: 'hold A; work' } });
    const { editor } = await open(project);
    await editor.runCommand('Terminal: Create New Terminal');
    await editor.typeInTerminal('ralph-sprint run');
    await assertOnElectron(project, /\.c?js run /);
    await project.stage.held('A');
    project.stage.release('A');
    await editor.terminalText(/A landed as/);

    project.writeStories([{ id: 'B', dependsOn: ['Missing'] }]);
    await editor.runCommand('Go to File...');
    await editor.quickInput.waitForPlaceholder('Search files by name');
    await editor.quickInput.input.fill('stories.json');
    await editor.quickInput.pick('stories.json');
    await assertOnElectron(project, /ralph-sprint\S+\/server\.js /);
    await (await editor.openProblems()).getByText('Missing').first().waitFor();
  });

  it("goes on starting helpers after an update has deleted the extension's folder", async () => {
    const { command, args } = localMcpServer('') as { command: string; args: string[] };
    const browser = { path: 'true', mcpCommand: [command, ...args, '--'] };
    const moves = [run('mcp__browser__ping', {}), write('src/A.txt', 'A\n'), say('Done.')];
    const { project, model } = await sprint(({ turn }) => moves[turn], {
      stories: [{ id: 'A', browser: true }],
      files: WEB_APP,
      config: { devServer: DEV_SERVER, browser, setupScript: 'hold set-up' },
    });
    project.env.ENABLE_TOOL_SEARCH = 'false';
    const { editor } = await open(project);
    await editor.runCommand('Ralph: Start Loop');
    await project.stage.held('set-up');
    rmSync(editor.installedFolder(), { recursive: true });
    project.stage.release('set-up');

    await editor.toasts.getByText('Sprint finished').waitFor();
    assert.match(model.requests.at(-1)!.toolResults[0].text, /pong/);
  });
});
