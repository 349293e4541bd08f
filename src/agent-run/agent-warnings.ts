import { t } from '@vscode/l10n';
import type { AgentAbility } from '../agents/agent';
import { hostExecutor } from '../project/executor';
import type { Project } from '../project/project';
import { withoutTrackerTokens } from '../project/withheld-tokens';
import { permissionsIn } from './launch-options';
import type { ResolvedAgent } from './resolved-agent';

/** Returns a warning for each way in which these agents, or their own sandboxes, do not fit the permissions in force. */
export async function permissionWarnings(
  { workspace, config, sandbox }: Pick<Project, 'workspace' | 'config' | 'sandbox'>,
  agents: readonly ResolvedAgent[],
): Promise<string[]> {
  const warningsFor = async (agent: ResolvedAgent) => {
    const isSandboxed = sandbox.mode !== 'off' && !(await sandbox.lack(agent));
    const permissions = permissionsIn(config.permissions, isSandboxed);
    if (permissions.mode === 'all') return [];
    const disablesOwnSandbox =
      isSandboxed && agent.sandboxWarning !== undefined && !(await sandbox.allowsInnerSandbox(agent));
    const executor = isSandboxed ? sandbox.executor({ agent }) : hostExecutor;
    const scope = { executor, cwd: workspace, env: withoutTrackerTokens(workspace), permissions, disablesOwnSandbox };
    // When its own sandbox is off, the warning about that says which commands it may run.
    const lacksList = permissions.mode === 'edit' && !disablesOwnSandbox;
    return [lacksList ? agent.lacks.allow : undefined, agent.lacks.web, await agent.sandboxWarning?.(scope)];
  };
  // A user who gives their own command knows that we cannot restrict it.
  const warnings = await Promise.all(agents.filter((agent) => agent.config.kind !== 'command').map(warningsFor));
  return [...new Set(warnings.flat())].filter((warning) => warning !== undefined);
}

/** Returns a warning for each other setting that the run, or one of these agents, cannot honour. */
export function agentWarnings(
  config: Project['config'],
  agents: readonly ResolvedAgent[],
  isInteractive = false,
  needsBrowser = false,
): string[] {
  const { limits, mcpServers, fallback } = config;
  const limited = [limits.costUsd && '"limits.costUsd"', limits.tokens && '"limits.tokens"'].filter(Boolean);
  const terminalWarning = t`An agent in a terminal does not report its usage, so these limits cannot be enforced: ${limited.join(', ')}.`;
  const warnings = agents.flatMap(({ lacks, config: own }) => {
    const effects: Partial<Record<AgentAbility, string | false>> = {
      cost: limits.costUsd !== undefined && t`The cost limit ("limits.costUsd") cannot be enforced for this agent.`,
      tokens: limits.tokens !== undefined && t`The token limit ("limits.tokens") cannot be enforced for this agent.`,
      model: 'model' in own && t`The setting "model" is not used.`,
      mcp: needsBrowser
        ? t`Without MCP servers, a story marked "browser" gets the running app but no browser.`
        : Object.keys(mcpServers).length > 0 && '',
      limits: fallback.length > 0 && '',
    };
    return (Object.keys(lacks) as AgentAbility[]).flatMap((ability) => {
      const effect = effects[ability] ?? false;
      return effect === false ? [] : `${lacks[ability] ?? ''} ${effect}`.trim();
    });
  });
  if (config.isolation === 'checkout' && config.lanes > 1)
    warnings.push(t`Your folder is the only lane when "isolation" is "checkout", so "lanes" is not used.`);
  return [...new Set(warnings), ...(isInteractive && limited.length > 0 ? [terminalWarning] : [])];
}
