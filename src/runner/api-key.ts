import type { Agent } from '../agents/agent';
import { childEnvironment, without } from '../process/environment';
import type { Config } from '../sprint/config';
import { readConfig, saveConfig } from '../store/config-file';
import { requireAgent } from './preflight';
import type { Interviewer } from './set-up/interviewer';

/** A warning, if a key in the environment would have a subscriber billed by use, and they have not chosen that. */
export async function meteredKeyWarning(
  workspace: string,
  config: Config,
  { account }: Agent,
): Promise<string | undefined> {
  const env = childEnvironment();
  if (!account || config.useApiKey !== undefined || !env[account.keyVariable]) return undefined;
  if (!(await account.isSubscriber(without(env, new Set([account.keyVariable])), workspace))) return undefined;
  return `${account.keyVariable} is set, so you would pay by use, and not by your subscription.`;
}

/** Asks once, where there is anything to ask. */
export async function settleApiKey(workspace: string, ask: Pick<Interviewer, 'choose'>): Promise<void> {
  const config = readConfig(workspace);
  const hint = await meteredKeyWarning(workspace, config, requireAgent(workspace, config));
  if (hint === undefined) return;
  const useApiKey = await ask.choose({ title: 'Billing', hint }, [
    { value: false, label: 'Leave the key out', detail: 'The agent runs on your subscription.' },
    { value: true, label: 'Use the key', detail: 'A run stops at "limits.costUsd", which is $50 unless you set it.' },
  ]);
  saveConfig(workspace, { useApiKey });
}
