import assert from 'node:assert/strict';
import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import type { AgentError, AgentLaunchOptions } from '../../../src/agents/agent';
import { amp } from '../../../src/agents/amp/amp';
import { DENIAL_MESSAGE, writeAmpSettings } from '../../../src/agents/amp/settings';
import { cases, folderWith } from '../../support/builders';
import { createProject } from '../../support/engine/project';
import { describePosix } from '../../support/platform';
import { itSurvivesCuts, probeIn, recording, replay, type Recording } from '../replay';

const CONFIG = { kind: 'amp' } as const;
const usage = { input_tokens: 1000, cache_read_input_tokens: 200, output_tokens: 50, max_tokens: 968_000 };
const assistant = (...content: object[]) => ({ type: 'assistant', message: { content, usage } });
const uses = (name: string, input: object) => assistant({ type: 'tool_use', id: name, name, input });
const gets = (id: string, content: string) => ({
  type: 'user',
  message: { content: [{ type: 'tool_result', tool_use_id: id, content }] },
});
const stream = (...lines: object[]) => ({
  stdout: [{ type: 'system', subtype: 'init', session_id: 'T-1' }, ...lines]
    .map((line) => `${JSON.stringify(line)}\n`)
    .join(''),
});
const RESULT = { type: 'result', subtype: 'success', is_error: false };
const fails = (error: string) => stream({ type: 'result', subtype: 'error_during_execution', is_error: true, error });

const SUCCESS = stream(
  { type: 'user', message: { content: [{ type: 'text', text: 'Do the story.' }] } },
  ...[uses('create_file', { path: '/repo/hello.txt' }), gets('create_file', 'Error: rate limit')],
  ...[uses('Bash', { cmd: 'make' }), gets('Bash', DENIAL_MESSAGE)],
  ...[assistant({ type: 'text', text: 'All done.' }), RESULT],
);

function termsWith(changes: Partial<AgentLaunchOptions> = {}): AgentLaunchOptions {
  const folder = folderWith();
  return {
    cwd: '/my.lane',
    root: '/my.lane',
    scratch: folder,
    env: { HOME: folder },
    mcpServers: {},
    scripts: ['npm test', 'test "$(cat a)"'],
    permissions: { mode: 'edit', allow: ['make'], web: false },
    ...changes,
  };
}

const settingsFor = (changes?: Partial<AgentLaunchOptions>) =>
  JSON.parse(readFileSync(writeAmpSettings(termsWith(changes), 'headless'), 'utf8'));

describePosix('Amp, played by a stand-in', () => {
  itSurvivesCuts(amp, CONFIG, SUCCESS);

  it('lands a story', async () => {
    const project = createProject({ config: { agent: 'amp' } });
    project.stage.install('amp', `scripted-agent; cat <<'END'\n${SUCCESS.stdout}END`);
    await project.ralph('run').exits(0);
    const [{ conversation, verified }] = (await project.status()).stories;
    assert.deepEqual([project.landed('src/A.txt'), conversation, verified], ['A works', 'T-1', true]);
  });

  it('tells its thread, its work, its denials, its words and its tokens', async () => {
    const { events, exit, given } = await replay(amp, CONFIG, SUCCESS);
    assert.deepEqual([exit.agentError, given.input, given.args.at(-1)], [undefined, 'Do the story.', '--execute']);
    assert.deepEqual(events.at(-1), { type: 'usage', costUsd: 0, tokens: 3750, isForRun: true });
    assert.deepEqual(
      events.filter(({ type }) => type !== 'usage'),
      [
        { type: 'conversation', id: 'T-1' },
        { type: 'doing', text: 'Writing hello.txt' },
        { type: 'doing', text: 'Running make' },
        { type: 'denied', text: 'make', command: 'make' },
        { type: 'said', text: 'All done.' },
      ],
    );
  });

  it('tells the denials that only its result has', async () => {
    const { texts } = await replay(amp, CONFIG, stream({ ...RESULT, permission_denials: ['painter'] }));
    assert.deepEqual(texts('denied'), ['painter']);
  });

  cases<[Recording, AgentError['kind'] | undefined]>(
    'fails',
    async ([output, kind]) => {
      const { exit, texts } = await replay(amp, CONFIG, output, { resume: 'T-1' });
      assert.deepEqual([exit.agentError?.kind, texts('error').length], [kind, 1]);
    },
    {
      'at a limit': [fails('Rate limit exceeded'), 'usage-limit'],
      'with no credit': [fails('Insufficient credit balance'), 'billing'],
      'at an outage': [fails('Model provider overloaded'), 'outage'],
      'with a full context': [fails('Context window exceeded'), 'context'],
      'with a refused key': [{ stdout: '', stderr: 'Error: API request for getUserInfo failed: 401\n' }, 'login'],
      'with a lost thread': [{ stdout: '', stderr: 'Error: Thread T-1 not found\n' }, 'lost-conversation'],
      'in other words': [{ stdout: '', stderr: 'Error: API request for getUserInfo failed: 404\n' }, undefined],
    },
  );

  it('ends the run when it waits for a login', async () => {
    const project = createProject({ config: { agent: 'amp' } });
    project.stage.install(
      'amp',
      `[ "$1" = --version ] && exec echo 0.0.1\nprintf %s '${recording('amp', 'not-logged-in').stdout}'; hold login`,
    );
    await project.refuses('run', 'signed-out');
    assert.deepEqual([await project.board(), await project.processes()], [{ A: 'ready 0' }, []]);
  });

  it('opens its own screen, new or resumed', () => {
    const agent = amp.create({ ...CONFIG, model: 'high' }, 'amp');
    const terms = termsWith();
    const flags = ['--settings-file', path.join(terms.scratch, 'amp-settings.json'), '--mode', 'high'];
    assert.deepEqual(agent.inTerminal?.(terms, 'Go.').command, ['amp', ...flags]);
    assert.deepEqual(agent.inTerminal?.({ ...terms, resume: 'T-1', env: { AMP_THREAD_ID: 'T-0' } }, 'Go.'), {
      env: { AMP_THREAD_ID: undefined },
      command: ['amp', 'threads', 'continue', 'T-1', ...flags],
      input: 'Go.',
      conversation: 'T-1',
    });
  });

  it('is asked only for its version', async () => {
    const folder = folderWith({ amp: '#!/bin/sh\n[ "$*" = --version ] && echo 0.0.1790142911-g7618fb\n' });
    const agent = amp.create(CONFIG, path.join(folder, 'amp'));
    assert.deepEqual(await agent.health(probeIn(folder, {})), {
      version: '0.0.1790142911-g7618fb',
      isSignedIn: undefined,
    });
  });
});

describePosix("Amp's settings", () => {
  /** Those of the values that the first fitting rule allows. */
  function allowed(tool: string, key: string, values: string[]): string[] {
    const rules: { tool: string; action: string; matches?: Record<string, string> }[] =
      settingsFor()['amp.permissions'];
    // Amp compiles each pattern with this flag.
    const fits = (value: string, pattern = '/^/') => new RegExp(pattern.slice(1, -1), 'm').test(value);
    return values.filter(
      (value) => rules.find((rule) => rule.tool === tool && fits(value, rule.matches?.[key]))?.action === 'allow',
    );
  }

  it('allow the listed commands, and nothing beside them', () => {
    const good = ['npm test', 'make -j4 2>&1 && npm test', 'test "$(cat a)"'];
    const bad = ['maker', 'make; rm a', 'make a\nrm a', 'make $(rm a)', 'make `rm a`', 'make > ../a', 'make & rm a'];
    assert.deepEqual(allowed('Bash', 'cmd', [...good, ...bad]), good);
    assert.deepEqual(allowed('shell_command', 'command', [...good, ...bad]), good);
  });

  it('allow a script of several lines only if each line is allowed', () => {
    const good = ['make\nnpm test', '\nmake -j4\r\n\n  npm test\n', 'make &&\n  npm test', 'test "$(cat a)"\n'];
    const bad = ['\n', '\r\n', '\r'].flatMap((end) =>
      ['make', 'make -j4', 'test "$(cat a)"'].flatMap((line) => [`${line}${end}rm a`, `rm a${end}${line}`]),
    );
    assert.deepEqual(allowed('Bash', 'cmd', [...good, ...bad, 'make\nrm a\nmake']), good);
  });

  it('allow edits in the lane', () => {
    const good = ['/my.lane/a', 'src/a', '/my.lane/.gitignore'];
    const bad = ['/my.lane2/a', '/my-lane/a', '/my.lane/../a', '../a', '~/a', '/my.lane/.git', '.amp/settings.json'];
    assert.deepEqual(allowed('edit_file', 'path', [...good, ...bad]), good);
  });

  it('take the web away, unless it or everything is allowed', () => {
    const access = (mode: 'edit' | 'all', web: boolean) => {
      const settings = settingsFor({ permissions: { mode, web, allow: [] } });
      return [settings['amp.dangerouslyAllowAll'], settings['amp.tools.disable']];
    };
    assert.deepEqual(access('edit', false), [false, ['web_search', 'read_web_page', 'ask_user_choice']]);
    assert.deepEqual(access('edit', true), [false, ['ask_user_choice']]);
    assert.deepEqual(access('all', false), [true, ['ask_user_choice']]);
  });

  it("keep the user's own, less what would widen the permissions, in a private file", () => {
    const ban = { tool: 'painter', action: 'reject' };
    const own = {
      'amp.url': 'u',
      'amp.dangerouslyAllowAll': true,
      'amp.permissions': [{ tool: '*', action: 'allow' }, ban],
      'amp.mcpServers': { mine: { command: 'm' } },
    };
    const HOME = folderWith({ '.config/amp/settings.jsonc': `// Mine\n${JSON.stringify(own)}` });
    const docs = { command: 'd', args: [], env: { KEY: 'k' } };
    const file = writeAmpSettings(termsWith({ env: { HOME }, mcpServers: { docs } }), 'headless');
    const settings = JSON.parse(readFileSync(file, 'utf8'));
    const rules = settings['amp.permissions'];
    assert.deepEqual([settings['amp.url'], settings['amp.dangerouslyAllowAll']], ['u', false]);
    assert.deepEqual([rules[0], rules.at(-1)], [ban, { tool: 'mcp__docs__*', action: 'allow' }]);
    assert.deepEqual(settings['amp.mcpServers'], { ...own['amp.mcpServers'], docs });
    assert.equal(statSync(file).mode & 0o777, 0o600);
  });
});
