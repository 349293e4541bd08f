// Resolves an agent setting to an installed agent.
import { findAgent, type FoundAgent } from '../agents/catalogue';
import type { Resumable } from '../sprint/journal/attempt-schemas';
import { UserError, type Fault } from '../sprint/problem';
import type { AgentConfig, AgentSetting } from '../sprint/settings/agent-config';
import { agentsIn, type Config } from '../sprint/settings/config';
import { digestOf } from '../store/paths';

export interface ResolvedAgent extends FoundAgent {
  /** The same for two settings that name the same program and model, and so share a usage limit. */
  key: string;
  /**
   * The same for two settings that share their conversations, whatever the model. For a known agent, it is the kind.
   */
  program: string;
}

export function canResume(agent: ResolvedAgent, { program, lane }: Resumable, inLane: number): boolean {
  return program === agent.program && lane === inLane && !agent.lacks.resume;
}

/** An agent that is given by name alone uses the `path` that another setting gives for the same kind. */
export function withConfiguredPath(setting: AgentSetting, config: Config): AgentSetting {
  if (typeof setting !== 'string') return setting;
  const other = agentConfigsIn(config).find((form) => form.kind === setting && 'path' in form);
  return other && 'path' in other ? { kind: other.kind, path: other.path } : setting;
}

export function agentConfigsIn(config: Config): AgentConfig[] {
  return agentsIn(config).filter((setting) => typeof setting === 'object');
}

export function kindOf(setting: AgentSetting): string {
  return typeof setting === 'string' ? setting : setting.kind;
}

export function resolveAgent(
  setting: AgentSetting,
  workspace: string,
  at: Fault['path'] = [],
  toError = (fault: Fault): UserError => new UserError(fault),
): ResolvedAgent {
  const agent = findAgent(setting, workspace, at);
  if ('cause' in agent) throw toError(agent);
  const { config } = agent;
  const model = 'model' in config ? config.model : undefined;
  const name = model === undefined ? agent.name : `${agent.name} (${model})`;
  const program = 'command' in config ? digestOf(JSON.stringify(config.command)) : config.kind;
  return { ...agent, name, program, key: digestOf(JSON.stringify(config)) };
}

/** An agent that may start now, with its share of what the run may still spend. */
export interface BudgetedAgent {
  agent: ResolvedAgent;
  budgetUsd?: number;
}
