import { randomUUID } from 'node:crypto';
import { without } from '../process/environment';
import { launch } from '../process/launch';
import { fromHome } from '../process/program';
import type { AgentConfig } from '../sprint/config';
import type { Agent, Assignment } from './agent';
import { readClaudeLine } from './claude-events';
import { commandsOf } from './shell-commands';

type ClaudeConfig = AgentConfig & { kind: 'claude' };

/** Left by a Claude Code session that started us. Other CLAUDE_CODE_ variables are the user's settings, and stay. */
const OUTER_SESSION = /^(CLAUDECODE|CLAUDE_EFFORT|CLAUDE_CODE_(SESSION_ID|CHILD_SESSION|ENTRYPOINT|MESSAGING_.*))$/;

const WEB_TOOLS = ['WebSearch', 'WebFetch'];

export function claudeAgent(config: ClaudeConfig, program: string): Agent {
  return {
    name: 'Claude Code',
    run(assignment) {
      const { prompt, cwd, env, seconds, idleSeconds, signal, onLines, onEvent } = assignment;
      const id = randomUUID();
      onEvent({ type: 'conversation', id });
      return launch({
        command: [program, ...claudeArguments(config, assignment, id)],
        input: prompt,
        env: without(env, new Set(Object.keys(env).filter((name) => OUTER_SESSION.test(name)))),
        // Interrupted, it still prints its result, with the cost so far. Terminated, it does not.
        stopSignal: 'SIGINT',
        ...{ cwd, seconds, idleSeconds, signal },
        onLines: (lines, stream) => {
          onLines(lines);
          for (const line of lines) {
            if (stream === 'stderr') onEvent({ type: 'said', text: line });
            else readClaudeLine(line, cwd).forEach(onEvent);
          }
        },
      });
    },
  };
}

type Access = Pick<Assignment, 'permissions' | 'scripts' | 'cwd' | 'root'>;

export function claudeArguments({ model, args = [] }: ClaudeConfig, access: Access, id: string): string[] {
  return [
    ...['--print', '--output-format', 'stream-json', '--verbose', '--session-id', id],
    ...(model === undefined ? [] : ['--model', model]),
    ...(access.cwd === access.root ? [] : ['--add-dir', access.root]),
    ...permissionArguments(access),
    ...args.map(fromHome),
  ];
}

function permissionArguments({ permissions, scripts }: Access): string[] {
  const editAnd = (tools: string[]) => [
    ...['--permission-mode', 'acceptEdits'],
    ...(tools.length === 0 ? [] : ['--allowedTools', ...tools]),
  ];
  if (permissions.mode === 'all') {
    // Claude Code refuses to bypass its permissions as root, which is usual in a container.
    const isRoot = process.getuid?.() === 0;
    return isRoot
      ? editAnd(['Bash', 'Read', 'Edit', 'Write', ...WEB_TOOLS])
      : ['--permission-mode', 'bypassPermissions'];
  }
  // It judges each command of a compound line by itself.
  const prefixes = new Set([...scripts, ...permissions.allow].flatMap(commandsOf));
  const shell = [...prefixes].flatMap((prefix) => [`Bash(${prefix})`, `Bash(${prefix} *)`]);
  return permissions.web ? editAnd([...shell, ...WEB_TOOLS]) : [...editAnd(shell), '--disallowedTools', ...WEB_TOOLS];
}
