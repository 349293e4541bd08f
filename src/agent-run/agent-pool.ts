// Decides which agent works on which story.
import { t } from '@vscode/l10n';
import { knownAgents } from '../agents/catalogue';
import { adoptLoginPath } from '../process/login-path';
import { recordOf, type SprintState } from '../sprint/journal/sprint-state';
import { UserError, type Fault } from '../sprint/problem';
import { freeAgent } from '../sprint/scheduling/waits';
import type { AgentConfig, AgentSetting } from '../sprint/settings/agent-config';
import type { Config } from '../sprint/settings/config';
import type { Story } from '../sprint/stories/stories';
import { configError } from '../store/config-file';
import { readSprint, sprintError } from '../store/stories-file';
import { agentConfigsIn, kindOf, resolveAgent, withConfiguredPath, type ResolvedAgent } from './resolved-agent';

/** The values of `run --agent` and `--model`, which override the settings. */
export interface AgentOverrides {
  agent?: AgentConfig['kind'] | 'auto';
  model?: string;
  /** The role that they apply to. The default is the builder. */
  role?: RoleName;
}

export type RoleName = keyof Config['roles'];

/** The agents of one run. */
export class AgentPool {
  private constructor(
    private readonly workspace: string,
    private readonly config: Config,
    private readonly overrides: AgentOverrides,
    readonly defaultAgent: ResolvedAgent,
    private readonly fallbacks: ResolvedAgent[],
    private readonly escalation: ResolvedAgent | undefined,
    private readonly reviewer: ResolvedAgent | undefined,
  ) {}

  /** Throws unless every agent that these stories might need is installed. */
  static async resolve(
    workspace: string,
    config: Config,
    stories: readonly Story[] = [],
    overrides: AgentOverrides = {},
  ): Promise<AgentPool> {
    const assemble = () => {
      const resolve = (setting: AgentSetting, ...at: Fault['path']) =>
        resolveAgent(setting, workspace, at, (fault) => configError(workspace, fault));
      const usual = resolveDefaultAgent(workspace, config, overrides);
      const fallbacks = config.fallback.map((setting, index) =>
        resolve(withConfiguredPath(setting, config), 'fallback', index),
      );
      const escalate = overrides.agent === undefined ? config.escalate : undefined;
      const last = escalate && resolve(withConfiguredPath(escalate, config), 'escalate');
      const own = config.review.agent && overrides.role === undefined ? config.roles.reviewer : undefined;
      const reviewer = own && resolve(withConfiguredPath(own, config), 'roles', 'reviewer');
      const agentPool = new AgentPool(workspace, config, overrides, usual, fallbacks, last, reviewer);
      agentPool.agentsFor(stories);
      return agentPool;
    };
    try {
      return assemble();
    } catch {
      // The login shell's PATH is only a fallback: reading it can take seconds, and the user's own PATH should win.
      await adoptLoginPath();
      return assemble();
    }
  }

  /** Resolves a pool whose `defaultAgent` is the agent for a role that builds nothing. It has no fallbacks. */
  static resolveForRole(
    role: RoleName,
    workspace: string,
    config: Config,
    overrides: AgentOverrides,
  ): Promise<AgentPool> {
    return AgentPool.resolve(workspace, { ...config, fallback: [], escalate: undefined }, [], { ...overrides, role });
  }

  /** Returns every agent that may work on one of these stories, without duplicates. */
  agentsFor(stories: readonly Story[]): ResolvedAgent[] {
    const own = stories.flatMap((story) => (story.agent === undefined ? [] : this.ownAgent(story)));
    const all = [this.defaultAgent, ...own, this.escalation, this.reviewer, ...this.fallbacks].filter(
      (one) => one !== undefined,
    );
    return [...new Map(all.map((resolved) => [resolved.key, resolved])).values()];
  }

  /**
   * Returns the agent for a story's next attempt, or undefined while it and its fallbacks wait out a limit or an
   * outage.
   */
  pick(story: Story, sprintState: SprintState): ResolvedAgent | undefined {
    const { attempts } = recordOf(sprintState, story.id);
    const isLast = attempts + 1 >= this.config.limits.attempts;
    return freeAgent(
      (isLast ? this.escalation : undefined) ?? this.ownAgent(story),
      this.fallbacks,
      sprintState.run?.waits ?? [],
    );
  }

  /** Like `pick`, for a pool that was resolved for another role than the builder. */
  pickDefault(sprintState: SprintState): ResolvedAgent | undefined {
    return freeAgent(this.defaultAgent, this.fallbacks, sprintState.run?.waits ?? []);
  }

  /** Like `pick`, for the reviewer. */
  pickReviewer(sprintState: SprintState): ResolvedAgent | undefined {
    return freeAgent(this.reviewer ?? this.defaultAgent, this.fallbacks, sprintState.run?.waits ?? []);
  }

  /** Returns the agent that had the story's latest conversation, or else the story's own. */
  latestAgentOf(story: Story, sprintState: SprintState): ResolvedAgent {
    const { workspace, config } = this;
    const program = recordOf(sprintState, story.id).resumable?.program;
    const resolved = [this.ownAgent(story), ...this.agentsFor([])].find((other) => other.program === program);
    // That agent may be missing from the settings, if `--agent` chose it for one run.
    const known = knownAgents(workspace).find((listing) => listing.kind === program && listing.program !== undefined);
    const fromOverride = () => known && resolveAgent(withConfiguredPath(known.kind, config), workspace);
    return resolved ?? fromOverride() ?? this.ownAgent(story);
  }

  ownAgent({ id, agent }: Story): ResolvedAgent {
    const { workspace, config, overrides, defaultAgent } = this;
    if (agent === undefined || overrides.agent !== undefined || agent === defaultAgent.config.kind) return defaultAgent;
    return resolveAgent(withConfiguredPath(agent, config), workspace, ['agent'], (fault) => {
      const index = readSprint(workspace).stories.findIndex((story) => story.id === id);
      return sprintError(workspace, { ...fault, path: ['stories', index, ...fault.path] });
    });
  }
}

function resolveDefaultAgent(
  workspace: string,
  config: Config,
  { agent, model, role = 'builder' }: AgentOverrides,
): ResolvedAgent {
  const own = config.roles[role];
  const at = own === undefined ? ['agent'] : ['roles', role];
  const configured = own === undefined ? config.agent : withConfiguredPath(own, config);
  const toError = (fault: Fault) =>
    agent === undefined
      ? configError(workspace, fault)
      : new UserError({ kind: fault.kind, cause: fault.cause, remedy: fault.remedy });
  const setting = agent === undefined || agent === kindOf(configured) ? configured : settingOfKind(agent, config);
  const resolved = resolveAgent(setting, workspace, at, toError);
  if (model === undefined) return resolved;
  if (resolved.config.kind !== 'command') return resolveAgent({ ...resolved.config, model }, workspace, at, toError);
  throw new UserError({
    kind: 'unsupported',
    cause: t`You cannot choose a model for ${resolved.name}.`,
    remedy: t`Remove the --model option.`,
  });
}

/** Returns the setting for `--agent`. A `command` or `acp` agent must be defined in full somewhere in the settings. */
function settingOfKind(kind: NonNullable<AgentOverrides['agent']>, config: Config): AgentSetting {
  if (kind !== 'command' && kind !== 'acp') return withConfiguredPath(kind, config);
  const setting = agentConfigsIn(config).find((other) => other.kind === kind);
  if (setting) return setting;
  const remedy = t`Define the agent, with its "command", in "agent" or in "fallback".`;
  throw new UserError({ kind: 'not-found', cause: t`No agent of the kind "${kind}" is configured.`, remedy });
}
