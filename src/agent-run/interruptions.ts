// What happens when an agent fails for a reason that is not its task's fault. None of it costs an attempt.
import { setTimeout as sleep } from 'node:timers/promises';
import { t } from '@vscode/l10n';
import type { Agent, AgentError, AgentExit } from '../agents/agent';
import { shellLine } from '../process/terminal-text';
import type { Project } from '../project/project';
import { UserError } from '../sprint/problem';
import { retryTime } from '../sprint/scheduling/run-limits';
import { oneLine, sentences, shorten } from '../sprint/text';
import { describeWait } from '../sprint/wording';
import { configError } from '../store/config-file';
import type { RoleName } from './agent-pool';
import type { ResolvedAgent } from './resolved-agent';

const MAX_FALSE_STARTS = 3;
const WAIT_POLL_MS = 1000;

/** No agent finishes a story in less time, and a slow machine may take this long to start one. */
export const FALSE_START_SECONDS = 15;

/** A false start is an agent that fails at once, changes nothing, and gives an error that we do not recognise. */
export interface Interruption extends Omit<AgentError, 'kind'> {
  kind: Exclude<AgentError['kind'], 'context'> | 'false-start' | 'no-session';
  /** With `no-session`: how long the agent ran. */
  seconds?: number;
}

/** Running out of context is the story's fault, so that work is judged like any other. */
export function isInterruption(error: AgentError | undefined): error is AgentError & Interruption {
  return error !== undefined && error.kind !== 'context';
}

/** `error` is the agent's last `error` event. */
export function interruptionOf({ agentError, hasNoSession, seconds }: AgentExit, error = ''): Interruption | undefined {
  if (isInterruption(agentError)) return agentError;
  return hasNoSession ? { kind: 'no-session', text: error, seconds } : undefined;
}

/** Handles the interruptions of one run, and counts how many have come in a row. */
export class Interruptions {
  private waits = 0;
  private falseStarts = 0;
  /** The keys of the agents that have worked in this run. */
  private readonly working = new Set<string>();
  /** By an agent's key: how often in a row it has opened no session, and when that last counted. */
  private readonly missedSessions = new Map<string, { count: number; at: number }>();

  constructor(
    private readonly project: Project,
    private readonly maxFalseStarts: number = MAX_FALSE_STARTS,
  ) {}

  /** Call it when an agent has got something done. */
  noteProgress(role: RoleName, { key }: ResolvedAgent): void {
    this.waits = 0;
    this.working.add(key);
    this.missedSessions.delete(key);
    // Only builders make false starts, and a working reviewer says nothing about the builder's program.
    if (role === 'builder') this.falseStarts = 0;
  }

  /** Journals a wait for the loop to observe, or throws if the run cannot continue. */
  handle(agent: ResolvedAgent, story: string | undefined, { kind, text, resetsAt, seconds = 0 }: Interruption): void {
    const { workspace, journal } = this.project;
    const message = shorten(oneLine(text), 500);
    switch (kind) {
      case 'usage-limit':
      case 'outage': {
        // Several lanes may meet the same limit, and that counts as one wait.
        const current = journal.read().run?.waits.find(({ key }) => key === agent.key);
        const earlier = current ? this.waits - 1 : this.waits++;
        const until = Math.max(retryTime(Date.now(), earlier, resetsAt), current?.until ?? 0);
        journal.append({
          type: 'waiting',
          story,
          wait: { reason: kind, agent: agent.name, key: agent.key, until, text: message },
        });
        return;
      }
      case 'login':
        throw new UserError({
          kind: 'signed-out',
          cause: t`${agent.name} is not signed in (${message}).`,
          remedy: sentences(howToSignIn(agent), t`Then run again.`),
        });
      case 'billing':
        throw new UserError({
          kind: 'billing',
          cause: t`${agent.name} has a billing problem (${message}).`,
          remedy: sentences(
            t`Fix the billing problem or use another account, and run again.`,
            agent.signIn && t`To change accounts, sign in with "${shellLine(agent.signIn)}".`,
          ),
        });
      case 'false-start':
        if (++this.falseStarts < this.maxFalseStarts) return;
        throw configError(workspace, {
          kind: 'agent-failed',
          path: ['agent'],
          cause: t`${agent.name} failed immediately, ${this.maxFalseStarts} times in a row. ${message}`,
          remedy: t`Make sure that the agent works in a terminal, and run again.`,
        });
      case 'no-session':
        if (this.mayStartAgain(agent, seconds)) return;
        throw configError(workspace, {
          kind: 'no-session',
          path: ['agent'],
          cause: t`${agent.name} did not open a session. ${message.replace(/\.$/, '')}.`,
          remedy: t`Start the agent in a terminal, so that it can install itself and sign in. Make sure that its command starts it in ACP mode, and run again.`,
        });
      // The dispatcher's next choice deals with these.
      case 'budget':
      case 'lost-conversation':
    }
  }

  /** Another try is worth its time if it is quick, or if the agent has worked before and the machine may just be busy. */
  private mayStartAgain({ key }: ResolvedAgent, seconds: number): boolean {
    if (seconds >= FALSE_START_SECONDS && !this.working.has(key)) return false;
    const now = performance.now();
    const { count, at } = this.missedSessions.get(key) ?? { count: 0, at: -Infinity };
    // Several lanes may have waited together, and that counts once.
    if (now - seconds * 1000 < at) return true;
    this.missedSessions.set(key, { count: count + 1, at: now });
    return count + 1 < this.maxFalseStarts;
  }
}

/**
 * Runs an agent outside a run, where no loop waits for it, and runs it again after each usage limit. A limit that
 * lasts longer than `limits.runSeconds` is not waited for, and its result is returned.
 */
export async function waitingOutLimits<Result extends { interruption?: Interruption }>(
  { config }: Project,
  agent: ResolvedAgent,
  { signal, onWait }: { signal: AbortSignal; onWait: (text: string) => void },
  run: () => Promise<Result>,
): Promise<Result> {
  const deadline = Date.now() + config.limits.runSeconds * 1000;
  for (let earlier = 0; ; earlier++) {
    const result = await run();
    const { kind, text = '', resetsAt } = result.interruption ?? {};
    const until = retryTime(Date.now(), earlier, resetsAt);
    if (kind !== 'usage-limit' || until > deadline) return result;
    onWait(describeWait({ reason: kind, agent: agent.name, key: agent.key, until, text }, Date.now()));
    // One long timer would not count the time that the machine sleeps.
    while (Date.now() < until) await sleep(WAIT_POLL_MS, undefined, { signal }).catch(() => signal.throwIfAborted());
  }
}

export function howToSignIn({ signIn }: Agent): string {
  return signIn ? t`Sign in with "${shellLine(signIn)}".` : t`Sign in as the agent's documentation describes.`;
}
