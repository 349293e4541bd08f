import { findProgram } from '../process/program';
import type { AgentConfig, Config } from '../sprint/config';
import type { Fault } from '../sprint/problem';
import type { Agent } from './agent';
import { claudeAgent } from './claude';
import { commandAgent } from './command';

/** The agents that `auto` may pick, in order. A `command` agent is only ever chosen by the user. */
const KNOWN = [{ kind: 'claude', program: 'claude', install: 'npm install -g @anthropic-ai/claude-code' }] as const;

export type KnownKind = (typeof KNOWN)[number]['kind'];

export function installedAgents(workspace: string): { kind: KnownKind; name: string; program: string }[] {
  return KNOWN.flatMap(({ kind, program: name }) => {
    const program = findProgram(name, workspace);
    return program === undefined ? [] : { kind, program, name: create({ kind }, program).name };
  });
}

/** The agent that `config.json` names, or why it cannot run. */
export function findAgent(setting: Config['agent'], workspace: string): Agent | Fault {
  if (setting === 'auto') {
    const [first] = installedAgents(workspace);
    if (first) return create({ kind: first.kind }, first.program);
    const remedy = `Install Claude Code (${KNOWN[0].install}), or name a program in "agent".`;
    return { path: ['agent'], cause: 'No agent was found on the PATH.', remedy };
  }

  const config = typeof setting === 'string' ? { kind: setting } : setting;
  const known = KNOWN.find(({ kind }) => kind === config.kind);
  const given = config.kind === 'command' ? config.command[0] : config.path;
  const name = given ?? known?.program ?? '';
  const program = findProgram(name, workspace);
  if (program !== undefined) return create(config, program);
  return {
    path: ['agent', config.kind === 'command' ? 'command' : 'path'],
    cause: `The agent's program "${name}" was not found, or is not executable.`,
    remedy: `Install it${known && given === undefined ? ` (${known.install})` : ''}, or give its full path.`,
  };
}

function create(config: AgentConfig, program: string): Agent {
  return config.kind === 'claude' ? claudeAgent(config, program) : commandAgent(config, program);
}
