import { randomUUID } from 'node:crypto';
import { execa } from 'execa';
import { awakeTimer, type AwakeTimer } from '../process/awake-timer';
import { without, type Environment } from '../process/environment';
import { launch } from '../process/launch';
import type { Agent, AgentEvent, AgentExit, Assignment } from './agent';
import { claudeArguments, type ClaudeConfig } from './claude-arguments';
import { claudeEvents } from './claude-events';
import { parseClaudeLine } from './claude-lines';
import { ClaudeTrouble } from './claude-trouble';

/** Left by a Claude Code session that started us. Other CLAUDE_CODE_ variables are the user's settings, and stay. */
const OUTER_SESSION = /^(CLAUDECODE|CLAUDE_EFFORT|CLAUDE_CODE_(SESSION_ID|CHILD_SESSION|ENTRYPOINT|MESSAGING_.*))$/;

/** With one of these a cloud or a gateway bills by use, though the program reports no API key. */
const OTHER_BILLER = /^(ANTHROPIC_AUTH_TOKEN|CLAUDE_CODE_USE_(BEDROCK|VERTEX|FOUNDRY))$/;

/** How long it may take to exit once it has nothing more to do. It sometimes never does. */
const GRACE_SECONDS = 5;

export function claudeAgent(config: ClaudeConfig, program: string): Agent {
  return {
    name: 'Claude Code',
    run: (assignment) => run(config, program, assignment),
    account: {
      signIn: [program, 'auth', 'login'],
      keyVariable: 'ANTHROPIC_API_KEY',
      async isSubscriber(env, cwd) {
        const options = { cwd, env, extendEnv: false, stdin: 'ignore', reject: false, timeout: 20_000 } as const;
        const { stdout } = await execa(program, ['auth', 'status'], options);
        return /"authMethod":\s*"(claude\.ai|oauth_token)"/.test(stdout) && !hasOtherBiller(env);
      },
    },
  };
}

async function run(config: ClaudeConfig, program: string, assignment: Assignment): Promise<AgentExit> {
  const { prompt, cwd, env, seconds, idleSeconds, signal, onLines, onRawLines, onEvent } = assignment;
  const id = assignment.resume ?? randomUUID();
  onEvent({ type: 'conversation', id });
  const tell = (event: AgentEvent) => {
    if ('text' in event) onLines([event.type === 'denied' ? `Denied: ${event.text}` : event.text]);
    onEvent(event);
  };

  const watch = new ClaudeTrouble();
  const lingering = new AbortController();
  let grace: AwakeTimer | undefined;
  const read = (json: string) => {
    const line = parseClaudeLine(json);
    if (!line) return;
    if (line.type === 'system' && line.subtype === 'init') {
      tell({ type: 'billing', isSubscription: line.apiKeySource === 'none' && !hasOtherBiller(env) });
    }
    claudeEvents(line, cwd).forEach(tell);
    watch.read(line);
    if (!watch.isOver) grace?.cancel();
    grace = watch.isOver ? (grace ?? awakeTimer(GRACE_SECONDS, () => lingering.abort())) : undefined;
  };

  const exit = await launch({
    command: [program, ...claudeArguments(config, assignment, id)],
    input: prompt,
    env: without(env, new Set(Object.keys(env).filter((name) => OUTER_SESSION.test(name)))),
    signal: AbortSignal.any([signal, lingering.signal]),
    // Interrupted, it still prints its result, with the cost so far. Terminated, it does not.
    stopSignal: 'SIGINT',
    ...{ cwd, seconds, idleSeconds },
    onLines: (lines, stream) => {
      onRawLines(lines);
      for (const text of lines) {
        if (stream === 'stderr') tell({ type: 'said', text });
        else read(text);
      }
    },
  }).finally(() => grace?.cancel());
  return { ...(lingering.signal.aborted ? { code: 0, seconds: exit.seconds } : exit), trouble: watch.trouble };
}

function hasOtherBiller(env: Environment): boolean {
  return Object.entries(env).some(([name, value]) => OTHER_BILLER.test(name) && Boolean(value) && value !== '0');
}
