import type { RealAgent } from '../../real-agents/agent-suite';
import { installPackage } from '../packages';

export const CLAUDE_CODE: RealAgent = {
  setting: 'claude',
  spec: '@anthropic-ai/claude-code@2.1.358',
  connect: ({ env }, url) => Object.assign(env, claudeCodeEnvironment(url, 'subscription')),
};

/** Installs the real Claude Code, and returns the folder to put first on PATH so that it is found and not the user's. */
export function installClaudeCode(): Promise<string> {
  return installPackage(CLAUDE_CODE.spec);
}

/**
 * The variables that make Claude Code talk to the model server at `url` and to nothing else. Use them with a fresh
 * HOME and without the rest of `process.env`. Only a subscription is told when its usage limit resets.
 */
export function claudeCodeEnvironment(url: string, login: 'key' | 'subscription' = 'key'): Record<string, string> {
  return {
    ANTHROPIC_BASE_URL: url,
    [login === 'key' ? 'ANTHROPIC_API_KEY' : 'CLAUDE_CODE_OAUTH_TOKEN']: 'made-up-for-tests',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    // Otherwise it retries a scripted failure for three minutes before reporting it.
    CLAUDE_CODE_MAX_RETRIES: '0',
    DISABLE_AUTOUPDATER: '1',
  };
}
