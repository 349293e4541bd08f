import { t } from '@vscode/l10n';
import { agentWarnings, permissionWarnings } from '../../agent-run/agent-warnings';
import { meteredKeyWarning } from '../../agent-run/api-key';
import { howToSignIn } from '../../agent-run/interruptions';
import { withoutKey } from '../../agent-run/launch-options';
import { kindOf, resolveAgent, withConfiguredPath, type ResolvedAgent } from '../../agent-run/resolved-agent';
import type { Agent, AgentHealth } from '../../agents/agent';
import { knownAgents } from '../../agents/catalogue';
import { adoptLoginPath } from '../../process/login-path';
import { shellLine } from '../../process/terminal-text';
import { hostExecutor } from '../../project/executor';
import { withoutTrackerTokens } from '../../project/withheld-tokens';
import { findingOf, type DoctorFinding } from '../../sprint/checkup';
import { catchUserError, toProblem, UserError, type Fault } from '../../sprint/problem';
import type { AgentSetting } from '../../sprint/settings/agent-config';
import type { Config } from '../../sprint/settings/config';
import type { Story } from '../../sprint/stories/stories';
import { configError } from '../../store/config-file';
import { CONFIG_FILE } from '../../store/paths';
import { sprintError } from '../../store/stories-file';

export const UNTESTED_NOTE = t`Support for this agent is based on its documentation, and was tested only with a mock.`;

interface Mention {
  setting: AgentSetting;
  at: Fault['path'];
}

/** Returns the installed agents of the settings and the stories, with a finding for each, and for each setting that one cannot honour. */
export async function examineAgents(
  workspace: string,
  config: Config,
  stories: readonly Story[],
): Promise<{ agents: ResolvedAgent[]; findings: DoctorFinding[] }> {
  const resolve = ({ setting, at }: Mention) =>
    resolveAgent(withConfiguredPath(setting, config), workspace, at, (fault) =>
      (at[0] === 'stories' ? sprintError : configError)(workspace, fault),
    );
  const tryResolve = (mention: Mention): ResolvedAgent | DoctorFinding => {
    const resolved = catchUserError(() => resolve(mention));
    return resolved instanceof UserError ? missingAgentFinding(workspace, mention.setting, resolved) : resolved;
  };
  const mentions = mentionsIn(config, stories);
  if (mentions.map(tryResolve).some((outcome) => 'status' in outcome)) await adoptLoginPath();
  const outcomes = mentions.map(tryResolve);
  const agents = [...new Map(outcomes.flatMap((one) => ('key' in one ? [[one.key, one]] : []))).values()];

  const metered = await meteredKeyWarning(workspace, config, agents);
  const findings = [
    ...(await Promise.all(agents.map((resolved) => examine(workspace, config, resolved)))),
    ...outcomes.filter((one) => 'status' in one),
    ...agentWarnings(config, agents).map((text) => warning(text)),
    ...(metered === undefined
      ? []
      : [warning(metered, t`Set "useApiKey" to false, or to true if you want to use the API key.`)]),
  ];
  return { agents, findings };
}

/** Which permissions are in force depends on whether the sandbox works. */
export async function examinePermissions(...given: Parameters<typeof permissionWarnings>): Promise<DoctorFinding[]> {
  return (await permissionWarnings(...given)).map((text) => warning(text));
}

function warning(message: string, remedy = t`Change the setting or the agent, if this matters to you.`): DoctorFinding {
  return { subject: t`Settings`, status: 'warning', message, remedy, place: { file: CONFIG_FILE } };
}

/** Uses the environment of a run, so an API key that the agent would not get does not count as a sign-in. */
export function healthOf(agent: Agent, workspace: string, useApiKey?: boolean): Promise<AgentHealth> {
  const env = withoutTrackerTokens(workspace);
  return agent.health({
    executor: hostExecutor,
    cwd: workspace,
    env: useApiKey === false ? withoutKey(agent, env) : env,
  });
}

export function describeHealth({ version, isSignedIn }: AgentHealth): string[] {
  const login = isSignedIn === undefined ? 'sign-in unknown' : isSignedIn ? t`signed in` : t`not signed in`;
  return [version ?? t`version unknown`, login];
}

function mentionsIn({ agent, roles, fallback, escalate }: Config, stories: readonly Story[]): Mention[] {
  const all = [
    // If the builder's role names an agent, "auto" does not have to find one.
    { setting: roles.builder !== undefined && agent === 'auto' ? undefined : agent, at: ['agent'] },
    ...Object.entries(roles).map(([role, setting]) => ({ setting, at: ['roles', role] })),
    ...fallback.map((setting, index) => ({ setting, at: ['fallback', index] })),
    { setting: escalate, at: ['escalate'] },
    ...stories.map(({ agent, skip, passes }, index) => ({
      setting: skip || passes ? undefined : agent,
      at: ['stories', index, 'agent'],
    })),
  ].flatMap(({ setting, at }) => (setting === undefined ? [] : { setting, at }));
  return [...new Map(all.reverse().map((one) => [JSON.stringify(one.setting), one])).values()].reverse();
}

function missingAgentFinding(workspace: string, setting: AgentSetting, userError: UserError): DoctorFinding {
  const listing = knownAgents(workspace).find(({ kind }) => setting === 'auto' || kind === kindOf(setting));
  const isInstallable = listing?.install.startsWith('npm ') && !(typeof setting === 'object' && 'path' in setting);
  return {
    ...findingOf(setting === 'auto' ? t`Agent` : (listing?.agent.name ?? t`Agent`), toProblem(userError)),
    command: listing && isInstallable ? { title: t`Install`, line: listing.install } : undefined,
  };
}

async function examine(workspace: string, config: Config, resolved: ResolvedAgent): Promise<DoctorFinding> {
  const { name: subject, signIn, config: own } = resolved;
  if (own.kind === 'command')
    return { subject, status: 'ok', message: t`Found. Doctor does not run it, because that may cost tokens.` };
  const health = await healthOf(resolved, workspace, config.useApiKey);
  const isUntried = knownAgents(workspace).some(({ kind, isUntried }) => kind === own.kind && isUntried);
  const message = `${describeHealth(health).join(', ')}.${isUntried ? ` ${UNTESTED_NOTE}` : ''}`;
  if (health.isSignedIn === false) {
    const command = signIn && { title: t`Sign In`, line: shellLine(signIn) };
    return { subject, status: 'failed', message, remedy: howToSignIn(resolved), command };
  }
  if (health.version !== undefined) return { subject, status: 'ok', message };
  return {
    subject,
    status: 'warning',
    message,
    remedy: t`Make sure that the agent starts when you run it in a terminal.`,
  };
}
