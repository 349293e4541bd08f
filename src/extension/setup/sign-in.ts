// The sign-in of the agent that worked last.
import { AgentPool } from '../../agent-run/agent-pool';
import type { ResolvedAgent } from '../../agent-run/resolved-agent';
import { healthOf } from '../../features/doctor/agents';
import { childEnvironment } from '../../process/environment';
import { isOpen, type Board } from '../../sprint/board';
import { readConfig } from '../../store/config-file';

export async function latestAgent(
  workspace: string,
  { agent, cards }: Board,
  config = readConfig(workspace),
): Promise<ResolvedAgent> {
  const pool = await AgentPool.resolve(workspace, config);
  return pool.agentsFor(cards.filter(isOpen)).find(({ name }) => name === agent) ?? pool.defaultAgent;
}

/** `isSignedIn` is undefined if the agent cannot say. The user's own program is never run, as that may cost tokens. */
export async function readSignIn(workspace: string, board: Board): Promise<{ isSignedIn?: boolean; files: string[] }> {
  const config = readConfig(workspace);
  const agent = await latestAgent(workspace, board, config);
  const files = agent.files(childEnvironment()).signIn;
  if (agent.config.kind === 'command' || agent.hasNoQuickHealth) return { files };
  const { isSignedIn } = await healthOf(agent, workspace, config.useApiKey);
  return { isSignedIn, files };
}
