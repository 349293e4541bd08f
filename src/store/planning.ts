// Reads the tickets and the plan for display, and keeps the marker files that say which have an agent at work.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { t } from '@vscode/l10n';
import type { Board } from '../sprint/board';
import { checkChanges, type CheckChange } from '../sprint/planning/check-proposal';
import { effectOf, type Plan, type PlanContext, type PlanEffect } from '../sprint/planning/plan';
import { PLAN_SUBJECT, type Planning, type ShownTicket } from '../sprint/planning/planning';
import { progressSchema } from '../sprint/planning/ticket-schema';
import { toProblem, UserError } from '../sprint/problem';
import { repoSettings } from '../sprint/settings/repos';
import { readConfig, readRepoNames } from './config-file';
import { Journal } from './journal';
import { ensureRunFolder, PLANNING_FOLDER, safeName } from './paths';
import { readPlan } from './plan-file';
import { readTicket, ticketIds } from './tickets';

/** A file that cannot be read is shown as a problem, and the other files are still shown. */
export function readPlanning(workspace: string, board: Board | undefined): Planning {
  const tickets = ticketIds(workspace).map((id) => shownTicket(workspace, id));
  const busy = [PLAN_SUBJECT, ...tickets.map(({ id }) => id)].filter((subject) => isBusy(workspace, subject));
  try {
    const plan = readPlan(workspace);
    if (!plan || !board) return { tickets, busy };
    // Id clashes were resolved when the plan was written, so a screen need not read the journal for used ids.
    const effect = effectOf(plan, { ...board, usedIds: [], repos: readRepoNames(workspace) });
    const { order, removed, rewired, faults } = effect;
    const { summary, splits, tickets: sources, fromReview } = plan;
    const checks = readCheckChanges(workspace, plan);
    const digest = planDigest(plan, effect, checks);
    const shown = { summary, splits, tickets: sources, fromReview, order, removed, rewired, faults, checks, digest };
    return { tickets, busy, plan: shown };
  } catch (error) {
    return { tickets, busy, plan: { problem: toProblem(error) } };
  }
}

/** The digest changes when the plan does, or the stories or checks that it would replace do. */
export function planDigest(plan: Plan, { removed }: PlanEffect, checks: readonly CheckChange[]): string {
  return createHash('sha256')
    .update(JSON.stringify([plan, removed, checks]))
    .digest('hex');
}

export function readCheckChanges(workspace: string, { checks }: Plan): CheckChange[] {
  return checks ? checkChanges(checks, repoSettings(readConfig(workspace))) : [];
}

export function readPlanContext(workspace: string, { cards, branch }: Board): PlanContext {
  const usedIds = [...new Journal(workspace, branch).read().stories.keys()];
  return { branch, cards, usedIds, repos: readRepoNames(workspace) };
}

function shownTicket(workspace: string, name: string): ShownTicket {
  try {
    const { id, title, state, version, flow, stage, questions } = readTicket(workspace, name);
    return { id, title, state, version, flow, stage, questions };
  } catch (error) {
    return { ...progressSchema.parse({}), id: name, title: name, state: 'new', problem: toProblem(error) };
  }
}

/** Runs `work` while no other process may have an agent on these tickets, or on the plan. */
export async function whileBusy<T>(workspace: string, subjects: readonly string[], work: () => Promise<T>): Promise<T> {
  requireIdle(workspace, subjects);
  ensureRunFolder(workspace);
  mkdirSync(path.join(workspace, PLANNING_FOLDER), { recursive: true });
  for (const subject of subjects) writeFileSync(markerFile(workspace, subject), String(process.pid));
  try {
    return await work();
  } finally {
    for (const subject of subjects) rmSync(markerFile(workspace, subject), { force: true });
  }
}

export function requireIdle(workspace: string, subjects: readonly string[]): void {
  const taken = subjects.find((subject) => isBusy(workspace, subject));
  if (taken === undefined) return;
  throw new UserError({
    kind: 'busy',
    cause: taken === PLAN_SUBJECT ? t`An agent is working on a plan.` : t`An agent is working on ${taken}.`,
    remedy: t`Wait for the agent to finish, or cancel it. If no agent is running, delete ${path.relative(workspace, markerFile(workspace, taken))}.`,
  });
}

/** A marker file whose process has ended is ignored. */
export function isBusy(workspace: string, subject: string): boolean {
  const mark = markerFile(workspace, subject);
  try {
    const pid = existsSync(mark) ? Number(readFileSync(mark, 'utf8')) : 0;
    return pid > 0 && process.kill(pid, 0);
  } catch {
    return false;
  }
}

function markerFile(workspace: string, subject: string): string {
  return path.join(workspace, PLANNING_FOLDER, `${safeName(subject)}.pid`);
}
