import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { kindOf, resolveAgent, withConfiguredPath } from '../../agent-run/resolved-agent';
import type { Agent, AgentHealth } from '../../agents/agent';
import { knownAgents, type AgentListing } from '../../agents/catalogue';
import { describeHealth, healthOf, UNTESTED_NOTE } from '../../features/doctor/agents';
import { askOwnProgram, OWN_PROGRAM } from '../../features/setup/questions';
import { adoptLoginPath } from '../../process/login-path';
import { unlessUserError } from '../../sprint/problem';
import type { AgentSetting } from '../../sprint/settings/agent-config';
import type { Config } from '../../sprint/settings/config';
import { readConfig, saveConfig } from '../../store/config-file';
import type { CommandHandlers } from '../commands/commands';
import { saveSprintFiles } from '../dialogs/documents';
import { tell } from '../dialogs/messages';
import { editorPrompter } from '../dialogs/prompter';
import { askChoice, type PickOption } from '../dialogs/questions';
import { openSignIn, typeCommand } from '../terminals/shell-terminals';
import type { SprintFolder } from '../workspace/sprint-folder';
import { latestAgent } from './sign-in';

interface Candidate extends AgentListing {
  /** Undefined when it is not installed. */
  health?: AgentHealth;
}

export const agentCommands: CommandHandlers<'chooseAgent' | 'signIn'> = {
  async signIn(folder) {
    openSignIn(folder, await latestAgent(folder.path, folder.readBoard()));
  },

  async chooseAgent(folder) {
    await saveSprintFiles(folder);
    const config = readConfig(folder.path);
    const current = config.roles.builder ?? config.agent;
    const options = { title: t`Choose Agent`, placeHolder: t`The agent that builds stories`, matchOnDescription: true };
    const candidate = await askChoice(options, choicesFor(folder, config, current));
    if (!candidate) return chooseOwnProgram(folder, config);
    const { kind, agent, health, install } = candidate;
    if (!health) {
      const button = { title: t`Install`, press: () => typeCommand(folder, install) };
      tell(
        'Warning',
        t`${agent.name} is not installed. To install it: ${install}`,
        ...(install.startsWith('npm ') ? [button] : []),
      );
      return;
    }

    const text = saveBuilder(
      folder,
      config,
      kindOf(current) === kind ? current : withConfiguredPath(kind, config),
      agent,
    );
    const signIn = { title: t`Sign In`, press: () => openSignIn(folder, agent) };
    if (health.isSignedIn === false) tell('Warning', `${text} ${t`${agent.name} is not signed in.`}`, signIn);
    else tell('Information', [text, ...Object.values(agent.lacks)].join(' '));
  },
};

async function chooseOwnProgram(folder: SprintFolder, config: Config): Promise<void> {
  const setting = await askOwnProgram(editorPrompter(folder));
  if (setting) tell('Information', saveBuilder(folder, config, setting, resolveAgent(setting, folder.path)));
}

/** Saves the agent as the builder, and returns a message that says so. */
function saveBuilder(folder: SprintFolder, { roles }: Config, setting: AgentSetting, { name }: Agent): string {
  saveConfig(folder.path, roles.builder === undefined ? { agent: setting } : { roles: { ...roles, builder: setting } });
  return folder.isRunning ? t`${name} builds the stories, starting with the next run.` : t`${name} builds the stories.`;
}

/** Lists the known agents. The last choice has no value, and stands for the user's own program. */
async function choicesFor(
  { path }: SprintFolder,
  config: Config,
  current: AgentSetting,
): Promise<PickOption<Candidate | undefined>[]> {
  await adoptLoginPath();
  const candidates = await Promise.all(
    knownAgents(path).map(async (listing): Promise<Candidate> => {
      const agent = unlessUserError(() => resolveAgent(withConfiguredPath(listing.kind, config), path));
      return agent ? { ...listing, agent, health: await healthOf(agent, path, config.useApiKey) } : listing;
    }),
  );
  const installed = candidates.filter(({ health }) => health);
  const inUse = current === 'auto' ? installed[0]?.kind : kindOf(current);
  const group = (label: string, members: Candidate[]) =>
    members.flatMap((value, index): PickOption<Candidate>[] => {
      const { kind, agent, health, install, program, isUntried } = value;
      const facts = [...(health ? describeHealth(health) : []), ...(kind === inUse ? [t`in use`] : [])];
      const detail = [isUntried && UNTESTED_NOTE, health ? program : install].filter(Boolean).join(' · ');
      const choice = { value, label: agent.name, description: facts.join(' · '), detail };
      return index === 0 ? [{ value, label, kind: vscode.QuickPickItemKind.Separator }, choice] : [choice];
    });
  return [
    ...group(t`installed`, installed),
    ...group(
      t`not installed`,
      candidates.filter(({ health }) => !health),
    ),
    { value: undefined, label: '', kind: vscode.QuickPickItemKind.Separator },
    { value: undefined, ...OWN_PROGRAM },
  ];
}
