// One run of the agent's program: what it is given, and what is kept of what it says.
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { AgentEvent, AgentExit, Assignment } from '../agents/agent';
import { without } from '../process/environment';
import { OutputLog } from '../process/output-log';
import { RESUMED_PROMPT } from '../prompts/builder-prompt';
import type { Resumable } from '../sprint/events';
import { recordOf } from '../sprint/ledger';
import { budgetLeft } from '../sprint/run-limits';
import type { Story } from '../sprint/stories';
import { REPORT_FILE, type Briefing } from './briefing';
import type { Run } from './context';
import { isInterruption } from './trouble';
import type { Job } from './workshop';

/** Nothing shows more of one event, and masking a longer one would be wasted. */
const EVENT_LENGTH = 10_000;
const MAX_DENIALS = 20;

/** The latest event of each type. */
export type Heard = { [Event in AgentEvent as Event['type']]?: Event };

export interface Iteration {
  exit: AgentExit;
  heard: Heard;
  denials: (AgentEvent & { type: 'denied' })[];
  /** The command prefixes that it was allowed. */
  allowed: string[];
}

/** With a conversation that was broken off on this very `base` and briefing, it goes on with that. */
export async function iterate(run: Run, story: Story, base: string, briefing: Briefing, job: Job): Promise<Iteration> {
  const { agent, journal, narrator, secrets } = run;
  const { resumable } = recordOf(journal.read(), story.id);
  const brief = `${base} ${briefing.key}`;
  const resume = resumable?.brief === brief ? resumable : undefined;
  const prompt = resume ? RESUMED_PROMPT : briefing.prompt;
  const logs = path.join(run.workspace, job.logs);
  mkdirSync(logs, { recursive: true });
  writeFileSync(path.join(logs, 'prompt.md'), secrets.mask(prompt));

  const told = { guidance: briefing.guidance, learnings: [...briefing.learnings.keys()] };
  journal.append({ type: 'agent-started', story: story.id, agent: agent.name, logs: job.logs, ...told });
  const terms = termsOf(run, story);
  const heard: Heard = {};
  const denials = new Map<string, Iteration['denials'][number]>();
  const log = new OutputLog(path.join(logs, 'agent.log'), secrets.mask);
  let rawLog: OutputLog | undefined;
  let exit: AgentExit | undefined;
  try {
    exit = await agent.run({
      ...{ ...terms, prompt, resume: resume?.conversation, signal: job.signal },
      onLines: (lines) => log.write(lines),
      onRawLines: (lines) => (rawLog ??= new OutputLog(path.join(logs, 'events.log'), secrets.mask)).write(lines),
      ask: () => Promise.resolve(false),
      onEvent: (raw) => {
        const event = masked(raw, secrets.mask);
        Object.assign(heard, { [event.type]: event });
        if (event.type === 'denied' && denials.size < MAX_DENIALS) denials.set(event.text, event);
        narrator.tellAgent(story.id, event);
      },
    });
    const trouble = exit.trouble && { ...exit.trouble, text: secrets.mask(exit.trouble.text) };
    const allowed = [...terms.scripts, ...terms.permissions.allow];
    return { exit: { ...exit, trouble }, heard, denials: [...denials.values()], allowed };
  } finally {
    const goesOn = isInterruption(exit?.trouble) && exit.trouble.kind !== 'lost-conversation';
    journal.append({ type: 'agent-ended', story: story.id, ...accountFor(heard, resume, goesOn ? brief : undefined) });
    log.close();
    rawLog?.close();
  }
}

function termsOf({ agent, config, journal, workshop }: Run, story: Story) {
  const ledger = journal.read();
  const { lane, env } = workshop;
  const scratch = path.join(path.dirname(lane.root), '.agent');
  mkdirSync(scratch, { recursive: true, mode: 0o700 });
  const unwanted = config.useApiKey === false && agent.account ? [agent.account.keyVariable] : [];
  return {
    cwd: lane.folder,
    root: lane.root,
    scratch,
    mcpServers: config.mcpServers,
    env: {
      ...without(env, new Set(unwanted)),
      RALPH_ROLE: 'builder',
      RALPH_STORY_ID: story.id,
      RALPH_ATTEMPT: String(recordOf(ledger, story.id).attempts + 1),
      RALPH_REPORT: path.join(lane.folder, REPORT_FILE),
    },
    permissions: { ...config.permissions, allow: [...config.permissions.allow, ...(ledger.run?.allowed ?? [])] },
    scripts: [config.checkScript, config.setupScript, story.check].filter((script) => typeof script === 'string'),
    budgetUsd: budgetLeft(ledger, config.limits),
    seconds: config.limits.agentSeconds,
    idleSeconds: config.limits.idleSeconds,
  } satisfies Partial<Assignment>;
}

function masked(event: AgentEvent, mask: (text: string) => string): AgentEvent {
  if (!('text' in event)) return event;
  const text = mask(event.text.slice(0, EVENT_LENGTH));
  return event.type === 'denied' ? { ...event, text, command: event.command && text } : { ...event, text };
}

/** An agent's totals are for its whole conversation, of which an earlier part may have been counted already. */
function accountFor({ usage, conversation, billing }: Heard, before: Resumable | undefined, brief: string | undefined) {
  const since = (key: 'costUsd' | 'tokens') =>
    Math.max(0, (usage?.[key] ?? 0) - (usage?.isForRun ? 0 : (before?.[key] ?? 0)));
  const spent = { costUsd: since('costUsd'), tokens: since('tokens') };
  const totals = { costUsd: (before?.costUsd ?? 0) + spent.costUsd, tokens: (before?.tokens ?? 0) + spent.tokens };
  const resumable =
    conversation && brief !== undefined ? { conversation: conversation.id, brief, ...totals } : undefined;
  return { ...spent, conversation: conversation?.id, isEstimate: billing?.isSubscription, resumable };
}
