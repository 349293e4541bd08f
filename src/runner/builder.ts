import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { AgentEvent } from '../agents/agent';
import type { Exit } from '../process/launch';
import { OutputLog } from '../process/output-log';
import type { Board } from '../sprint/board';
import { recordOf } from '../sprint/ledger';
import { Refusal } from '../sprint/problem';
import { NO_REPORT, writtenReportSchema, type Report } from '../sprint/report';
import type { Story } from '../sprint/stories';
import { duration, listed, oneLine, shorten } from '../sprint/text';
import { JsonFile } from '../store/json-file';
import { addLearnings } from '../store/notes';
import { RALPH_FOLDER } from '../store/paths';
import { readTextFile } from '../store/text-file';
import { brief, REPORT_FILE } from './briefing';
import type { Run } from './context';
import { saveSnapshot, type Change } from './work';
import type { Job } from './workshop';

export interface Delivery {
  change: Change;
  report: Report;
  /** What happened in the turn that may explain a failure. */
  remarks: string[];
}

/** One builder iteration in a prepared lane. However it ends, the lane's work is saved. */
export async function build(run: Run, board: Board, story: Story, start: Change, job: Job): Promise<Delivery> {
  const { workspace, journal, workshop } = run;
  const { lane } = workshop;
  const prompt = brief(run, board, story, recordOf(journal.read(), story.id));
  mkdirSync(path.join(workspace, job.logs), { recursive: true });
  writeFileSync(path.join(workspace, job.logs, 'prompt.md'), prompt);

  await lane.beginTurn({ branch: journal.branch, story: story.id, base: start.base.commit });
  const reportFile = path.join(lane.folder, REPORT_FILE);
  mkdirSync(path.dirname(reportFile), { recursive: true });
  rmSync(reportFile, { recursive: true, force: true });

  const { exit, events } = await runAgent(run, story, prompt, reportFile, job);
  const remarks = remarksOn(exit, events);
  const report = readReport(lane.folder, remarks);
  const isWhole = exit.cutOff !== 'aborted';
  const change = await lane.endTurn((snapshot) => {
    const lost = snapshot.ignored.filter((name) => !name.includes(`${RALPH_FOLDER}/`));
    if (lost.length > 0)
      remarks.push(`git ignores these new files, so they were removed before the check: ${listed(lost)}`);
    return saveSnapshot(run, story.id, start.base, snapshot, isWhole ? report : undefined);
  });
  addLearnings(workspace, report.learnings);
  job.signal.throwIfAborted();
  return { change, report, remarks };
}

/** The latest event of each type, and every denial. */
type Heard = { [Event in AgentEvent as Event['type']]?: Event } & { denials: Set<string> };

async function runAgent(run: Run, story: Story, prompt: string, reportFile: string, job: Job) {
  const { agent, config, journal, narrator, workshop } = run;
  const { attempts } = recordOf(journal.read(), story.id);
  const events: Heard = { denials: new Set() };
  journal.append({ type: 'agent-started', story: story.id, agent: agent.name, logs: job.logs });
  const log = new OutputLog(path.join(run.workspace, job.logs, 'agent.log'));
  try {
    const exit = await agent.run({
      prompt,
      cwd: workshop.lane.folder,
      root: workshop.lane.root,
      env: {
        ...workshop.env,
        RALPH_ROLE: 'builder',
        RALPH_STORY_ID: story.id,
        RALPH_ATTEMPT: String(attempts + 1),
        RALPH_REPORT: reportFile,
      },
      permissions: config.permissions,
      scripts: [config.checkScript, config.setupScript, story.check].filter((script) => typeof script === 'string'),
      seconds: config.limits.agentSeconds,
      idleSeconds: config.limits.idleSeconds,
      signal: job.signal,
      onLines: (lines) => log.write(lines),
      onEvent: (event) => {
        Object.assign(events, { [event.type]: event });
        if (event.type === 'denied') events.denials.add(shorten(oneLine(event.text), 200));
        narrator.tellAgent(story.id, event);
      },
    });
    return { exit, events };
  } finally {
    const { costUsd = 0, tokens = 0 } = events.usage ?? {};
    log.close();
    journal.append({ type: 'agent-ended', story: story.id, conversation: events.conversation?.id, costUsd, tokens });
  }
}

function remarksOn({ code, cutOff, seconds }: Exit, { error, said, denials }: Heard): string[] {
  const lastWords = shorten(oneLine((error ?? said)?.text.slice(0, 2000) ?? ''), 500);
  return [
    cutOff === 'time' && `The agent was ended after ${duration(seconds * 1000)} (limits.agentSeconds).`,
    cutOff === 'silence' && 'The agent was ended after it had printed nothing for too long (limits.idleSeconds).',
    !cutOff && code !== 0 && `The agent exited with ${code ?? 'a signal'}. ${lastWords}`.trim(),
    denials.size > 0 && `The agent was not allowed to run: ${listed([...denials])}`,
  ].filter((remark) => remark !== false);
}

function readReport(folder: string, remarks: string[]): Report {
  try {
    const text = readTextFile(folder, REPORT_FILE);
    return text?.trim() ? new JsonFile(REPORT_FILE, text).parse(writtenReportSchema) : NO_REPORT;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    remarks.push(`The report could not be read. ${error.message}`);
    return NO_REPORT;
  }
}
