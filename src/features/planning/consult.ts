// Asks a refiner or a planner for a report, in a lane whose changes are thrown away. It needs no runner.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { t } from '@vscode/l10n';
import type * as z from 'zod';
import { AgentPool, type AgentOverrides } from '../../agent-run/agent-pool';
import { howToSignIn, waitingOutLimits } from '../../agent-run/interruptions';
import { REPORT_FILE, requiredReport } from '../../agent-run/report-file';
import { agentLog, runAgent, type AgentResult } from '../../agent-run/run-agent';
import { readTemplate } from '../../agent-run/templates';
import { noTerminalError } from '../../agent-run/terminal';
import type { Agent, AgentEvent } from '../../agents/agent';
import type { Lane } from '../../git/lane/lane';
import { endTree } from '../../process/process-tree';
import { printable } from '../../process/terminal-text';
import type { LaneRepo } from '../../project/lanes/lane-repo';
import { claimManualLane, Lanes } from '../../project/lanes/lanes';
import { terminalMark } from '../../project/lanes/terminal-claim';
import { openProject, type Project } from '../../project/project';
import { PLANNING_TEMPLATES, type PromptContext } from '../../prompts/planning-prompts';
import { fill, type TemplateValues } from '../../prompts/template';
import { UserError } from '../../sprint/problem';
import { listed, oneLine, sentences, shorten } from '../../sprint/text';
import { readConfig } from '../../store/config-file';
import { PLANNING_FOLDER } from '../../store/paths';
import { readSprint } from '../../store/stories-file';

const MAX_ROUNDS = 3;

type PlanningRole = 'refiner' | 'planner';

export interface PlanningOptions extends AgentOverrides {
  /** Opens the agent's own screen on this process's terminal. */
  isWatched?: boolean;
  signal: AbortSignal;
  /** Called with a description of what the agent is doing. */
  onStep: (text: string) => void;
}

export interface PlanningTask<Report> {
  role: PlanningRole;
  /** `folder` is the lane's copy of the first repository. */
  values: (promptContext: PromptContext, project: Project, folder: string) => TemplateValues | Promise<TemplateValues>;
  schema: z.ZodType<Report>;
  /** Returns the problems in a report that matches the schema. */
  faults: (report: Report) => string[];
}

/** A report that cannot be used goes back to the agent with its faults, twice at most. */
export async function runPlanningAgent<Report>(
  workspace: string,
  task: PlanningTask<Report>,
  options: PlanningOptions,
): Promise<Report> {
  const { signal, onStep, isWatched = false } = options;
  const role = { name: task.role, readReport: requiredReport(task.schema, task.faults) };
  const agent = (await AgentPool.resolveForRole(role.name, workspace, readConfig(workspace), options)).defaultAgent;
  if (isWatched && !agent.inTerminal) throw noTerminalError(agent.name);
  const template = readTemplate(workspace, role.name, PLANNING_TEMPLATES[role.name]);
  const stem = planningLogs(role.name);
  const onEvent = (event: AgentEvent) => {
    if (event.type === 'doing') onStep(shorten(oneLine(printable(event.text)), 200));
  };

  return inSpareLane(workspace, async (project, laneRepo) => {
    const context: PromptContext = { project: readSprint(workspace).project, reportFile: REPORT_FILE, isWatched };
    const request = {
      agent,
      laneRepo,
      signal,
      onEvent,
      budgetUsd: project.config.limits.costUsd,
      inTerminal: isWatched,
    };
    for (let attempt = 1; ; attempt++) {
      const prompt = fill(template, await task.values(context, project, laneRepo.lane.folder));
      const logs = `${stem}-${attempt}`;
      const result = await waitingOutLimits(project, agent, { signal, onWait: onStep }, async () => {
        const run = await runAgent(project, role, { ...request, prompt, logs, attempt });
        return run.report.kind === 'usable' ? { ...run, interruption: undefined } : run;
      });
      signal.throwIfAborted();
      if (result.report.kind === 'usable') return result.report.content;

      const { rejected } = result.report;
      const log = isWatched ? undefined : agentLog(role.name, logs);
      if (!existsSync(path.join(laneRepo.lane.folder, REPORT_FILE))) requireCleanExit(agent, result, log);
      if (attempt === MAX_ROUNDS) {
        throw new UserError({
          kind: 'no-report',
          cause: t`${agent.name} did not write a usable report in ${MAX_ROUNDS} tries. ${listed(rejected.faults, 3)}`,
          remedy: t`Try again, or set "roles.${role.name}" to a stronger agent.`,
          place: log === undefined ? undefined : { file: log },
        });
      }
      onStep(t`Asking ${agent.name} to fix its report: ${rejected.faults[0] ?? ''}`);
      context.rejected = rejected;
    }
  });
}

/** Returns the start of a new log folder's name, relative to the workspace. */
export function planningLogs(role: string): string {
  return `${PLANNING_FOLDER}/${new Date().toISOString().replace(/\W/g, '')}-${role}`;
}

/** Throws if an agent that wrote no report would not write one on another try. An agent in a terminal has no `log`. */
function requireCleanExit(agent: Agent, { exit, error, lastMessage }: AgentResult<unknown>, log?: string): void {
  if (log === undefined)
    throw new UserError({
      kind: 'no-report',
      cause: t`${agent.name} was closed before it wrote its report.`,
      remedy: t`Try again.`,
    });
  if (!exit.agentError && !exit.cutOff && exit.code === 0) return;
  const said = shorten(oneLine(exit.agentError?.text ?? error ?? lastMessage ?? ''), 400);
  const isSignedOut = exit.agentError?.kind === 'login';
  const cause = exit.cutOff
    ? t`${agent.name} timed out before it wrote its report.`
    : t`${agent.name} failed before it wrote its report.`;
  throw new UserError({
    kind: isSignedOut ? 'signed-out' : 'agent-failed',
    cause: sentences(cause, said && t`It said: ${said.replace(/\.$/, '')}.`),
    remedy: isSignedOut ? sentences(howToSignIn(agent), t`Then try again.`) : t`Try again, or use another agent.`,
    place: isSignedOut ? undefined : { file: log },
  });
}

/** The lane holds each repository's tip. It is not set up and gets no `copyFiles`, as these roles only read. */
async function inSpareLane<T>(workspace: string, work: (project: Project, laneRepo: LaneRepo<Lane>) => Promise<T>) {
  const { lane: number, claim } = await claimManualLane(workspace);
  try {
    const mark = terminalMark(workspace, number);
    // A window that was reloaded may have left its agent here.
    await endTree({ mark });
    const project = await openProject(workspace, mark);
    const laneRepo = await new Lanes(project).recoveredRepo(number, project.repos[0]);
    const reset = async () => {
      for (const { lane, repo } of [laneRepo, ...laneRepo.neighbours]) await lane.reset(repo.tip.commit, repo.tip.tree);
    };
    await reset();
    await laneRepo.copyInstructions();
    return await work(project, laneRepo).finally(reset);
  } finally {
    claim.release();
  }
}
