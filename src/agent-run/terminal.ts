// Agents that show their own screen in a terminal.
import { t } from '@vscode/l10n';
import type { Agent, AgentExit, AgentLaunchOptions } from '../agents/agent';
import { writeInside, type GuardedFolder } from '../git/inside';
import type { LaneExecutor } from '../project/executor';
import { UserError } from '../sprint/problem';
import { fileStamp } from '../store/text-file';
import { REPORT_FILE } from './report-file';

/** The prompt of an agent in a terminal, relative to its working folder. */
export const PROMPT_FILE = '.ralph/prompt.md';

/** Only these go on such an agent's command line, because any program on the machine can read that. */
export const FIRST_MESSAGES = {
  start: `Read ${PROMPT_FILE} (with cat, if git ignores it) and do the story that it describes.`,
  consult: `Read ${PROMPT_FILE} (with cat, if git ignores it) and do what it asks.`,
  again: `Read ${PROMPT_FILE} again for the current state of the story, and continue.`,
  takeOver: `I have joined you. Read ${PROMPT_FILE} again, tell me briefly how far you are, and wait for me.`,
} as const;

/** A report is complete once it has not changed for this long. */
const SETTLE_MS = 700;

export function writePrompt(lane: GuardedFolder, prompt: string): void {
  writeInside(lane, PROMPT_FILE, prompt);
}

export function noTerminalError(agent: string): UserError {
  return new UserError({
    kind: 'unsupported',
    cause: t`${agent} has no interactive mode to open in a terminal.`,
    remedy: t`Run it headless, choose another agent, or use Open Lane to work on a story by hand.`,
  });
}

/** Opens the agent's screen on this process's terminal, and closes it when the agent has written its report. */
export async function runUntilReported(
  agent: Agent,
  lane: GuardedFolder,
  { executor, ...options }: AgentLaunchOptions & { executor: LaneExecutor },
  prompt: string,
  signal: AbortSignal,
): Promise<AgentExit> {
  if (!agent.inTerminal) throw noTerminalError(agent.name);
  writePrompt(lane, prompt);
  const reported = new AbortController();
  let last = '';
  const poll = setInterval(() => {
    const now = fileStamp(options.cwd, REPORT_FILE);
    if (now !== '' && now === last) reported.abort();
    last = now;
  }, SETTLE_MS);
  try {
    const { command, input, env } = agent.inTerminal(options, FIRST_MESSAGES.consult);
    return await executor.launchInTerminal({
      command,
      input,
      cwd: options.cwd,
      env: { ...options.env, ...env },
      signal: AbortSignal.any([signal, reported.signal]),
    });
  } finally {
    clearInterval(poll);
  }
}
