import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';

const VERSION = '2.1.358';

export interface AgentProgram {
  path: string;
  /** The folder to put first on PATH, so that this program is found and not the user's own. */
  bin: string;
}

/** Installs the real Claude Code once, outside the project: at 300 MB it is too much for every `npm install`. */
export async function installClaudeCode(): Promise<AgentProgram> {
  const agents = join(homedir(), '.cache', 'ralph-sprint-ci', 'agents');
  const prefix = join(agents, `claude-code-${VERSION}`);
  if (!existsSync(prefix)) {
    await mkdir(agents, { recursive: true });
    // Installed aside and then renamed, so that an install that was cut short is never taken for a whole one.
    const staging = await mkdtemp(`${prefix}-`);
    try {
      const options = ['--prefix', staging, '--no-audit', '--no-fund'];
      await execa('npm', ['install', ...options, `@anthropic-ai/claude-code@${VERSION}`], { stdin: 'ignore' });
      await rename(staging, prefix);
    } catch (error) {
      // Another run may have got there first.
      if (!existsSync(prefix)) throw error;
    } finally {
      await rm(staging, { recursive: true, force: true });
    }
  }
  const bin = join(prefix, 'node_modules', '.bin');
  return { path: join(bin, 'claude'), bin };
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
