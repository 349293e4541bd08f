import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { listLogs } from '../../../src/store/logs';
import { planned, scriptRole } from '../../support/engine/planning';
import { BRANCH, createProject, type Plan, type Project } from '../../support/engine/project';
import { openTerminal, projectWithScreen } from '../../support/engine/terminal';
import { DEV_SERVER, WEB_APP } from '../../support/engine/web-app';
import type { Refusal } from '../../support/problems';

/** These agents call no tool, so any program will do for the browser and its server. */
const browser = { path: 'true', mcpCommand: ['true'] };
const STORY = { id: 'A', browser: true };

function withApp(plan: Plan = {}, create = createProject): Project {
  const config = { devServer: DEV_SERVER, browser, ...plan.config };
  const project = create({ stories: [STORY], ...plan, files: WEB_APP, config });
  // Waits for the address in its prompt, and notes the page.
  project.stage.install(
    'look',
    `prompt=\${1:-$(ls "$STAGE"/turns/A/*.prompt | tail -1)}; url=$(grep -o 'http://127.0.0.1:[0-9]*' "$prompt" | head -1)
    until page=$(node -e 'fetch(process.argv[1]).then((got) => got.text()).then(console.log)' "$url" 2>/dev/null); do sleep 0.1; done
    note "$page"`,
  );
  return project;
}

describe('a story marked browser', () => {
  it('has the app served from its lane, and nothing that the server wrote lands', async () => {
    const project = withApp({ stories: [STORY, 'B'], agent: { A: 'echo Open >src/page.html; look' } });
    assert.match((await project.ralph('run').exits(0)).stdout, /gets the running app but no browser/);
    assert.deepEqual([project.stage.notes(), await project.processes()], [['Open'], []]);
    assert.deepEqual([project.files().includes('server.pid'), project.landed('settings.txt')], [false, 'as committed']);
    assert.doesNotMatch(project.stage.prompts('B')[0], /browser/);
    const [{ folder }] = listLogs(project.workspace, BRANCH, 'A');
    assert.match(project.read(`${folder}/dev-server.log`), /Listening/);
  });

  it('gets to fix an app that its own work broke, and then sees it', async () => {
    const project = withApp({ agent: { A: ['touch src/crash; botch', 'rm src/crash; work; look'] } });
    assert.match(
      (await project.ralph('run').exits(0)).stdout,
      /A: The dev server exited with code 1 before it responded/,
    );
    assert.match(project.stage.prompts('A')[1], /but it is not[^]*Error: It has crashed/);
    assert.match(project.stage.notes()[0], /Closed/);
  });

  it('is stopped while the server starts, with no process left and no work made of what that wrote', async () => {
    const devServer = { ...DEV_SERVER, command: 'touch early; hold server; exec node server.js {port}' };
    const project = withApp({ config: { devServer } });
    const run = project.ralph('run');
    await project.stage.held('server');
    await run.signal('SIGINT').exits(130);
    assert.deepEqual([await project.processes(), await project.board()], [[], { A: 'ready 0' }]);
    await project.ralph('run').exits(0);
    assert.ok(!project.files().includes('early'));
  });

  it("uses a server of the user's only when there is no command, and is told of one that never answers", async () => {
    const own = createServer((_, response) => response.end('Mine')).listen(0, '127.0.0.1');
    await once(own, 'listening');
    const url = `http://127.0.0.1:${(own.address() as AddressInfo).port}`;
    const project = withApp({ agent: { A: 'botch' } });
    const promptWith = async (devServer: NonNullable<Plan['config']>['devServer']) => {
      project.configure({ devServer, browser, limits: { attempts: 5, iterations: 1 } });
      await project.ralph('run').exits(3);
      return project.stage.prompts('A').at(-1) ?? '';
    };
    try {
      assert.ok((await promptWith({ url })).includes(`running at ${url}. The user runs it`));
      assert.match(await promptWith({ url, command: 'note started' }), /Another server is already running/);
      const silent = { url: 'http://127.0.0.1:{port}', command: 'hold {port}', startSeconds: 0.2 };
      assert.match(await promptWith(silent), /did not respond/);
      assert.deepEqual(project.stage.notes(), []);
    } finally {
      own.close();
    }
  });

  it('is refused before any agent starts if something is missing, as Doctor says', async () => {
    const project = withApp({ config: { devServer: undefined } });
    assert.match(
      (await project.ralph('doctor').exits(1)).stdout,
      /Browser.*A is marked "browser", but "devServer" is not set/,
    );
    const refusals: [Plan['config'], ...Refusal][] = [
      [{ devServer: undefined }, 'missing-value', '"devServer"'],
      [{ devServer: { url: 'localhost:3000' } }, 'invalid-value', /config\.json:\d+/, '"devServer.url"', 'URL'],
      [{ devServer: { url: 'http://localhost:{port}' } }, 'invalid-value', '"devServer.command"'],
      [{ browser: { ...browser, path: 'no-such-browser' } }, 'missing-program', 'no-such-browser'],
      [{ browser: { ...browser, mcpCommand: ['sh', '-c', 'echo Offline; exit 1'] } }, 'missing-program', /^Offline$/m],
    ];
    for (const [config, ...refusal] of refusals) {
      project.configure({ devServer: DEV_SERVER, browser, ...config });
      await project.refuses('run', ...refusal);
    }
    assert.deepEqual(project.stage.turns(), []);
  });

  it('can come from a planner, and has its app in a terminal too', async () => {
    const project = withApp({ stories: [] }, projectWithScreen);
    const settings = JSON.parse(project.read('.ralph/config.json'));
    project.configure({ ...settings, roles: { planner: { kind: 'command', command: ['scripted-agent'] } } });
    scriptRole(project, 'planner', { stories: [planned('A', { browser: true })] });
    assert.match((await project.ralph('quick-plan', 'A shop').exits(0)).stdout, /Gets: the dev server/);
    assert.match(project.stage.prompts('planner')[0], /"browser": true/);
    await project.ralph('approve-plan').exits(0);

    const run = project.ralph('run', '--in-editor');
    const user = await openTerminal(project, 'A');
    await user.run(`echo Open >src/page.html; look .ralph/prompt.md; report '{}'`);
    await run.prints(/A.* landed/i);
    user.quit();
    await run.exits(0);
    assert.match(project.stage.notes().join('\n'), /--mcp-config[^]*mcp__browser[^]*Open/);
    assert.ok(!project.files().includes('server.pid'));
  });
});

describe("the relay to the browser's tools", () => {
  it('starts the server in the folder of the screenshots, and keeps a call to run code from it', async () => {
    const project = createProject();
    const call = (id: number, name: string) => JSON.stringify({ id, method: 'tools/call', params: { name } });
    const relay = project.ralph('browser-tools', project.path('src'), '--', 'sh', '-c', 'ls; head -1');
    relay.type(`${call(1, 'browser_run_code_unsafe')}\n${call(2, 'browser_click')}\n`);
    const lines = (await relay.exits(0)).stdout.trim().split('\n').sort();
    assert.deepEqual(lines.slice(0, 2), ['base.txt', call(2, 'browser_click')]);
    assert.match(lines[2], /"id":1,"error".*is not allowed/);
  });
});
