// The user's decision on a plan. Until it is approved, nothing of it is in the sprint, and none of its commands can run.
import { t } from '@vscode/l10n';
import { readBoard, wakeRunner } from '../../project/board/live-board';
import type { Board, Card } from '../../sprint/board';
import type { CheckChange } from '../../sprint/planning/check-proposal';
import { effectOf, type Plan } from '../../sprint/planning/plan';
import { checkCode, PLAN_SUBJECT, type ShownPlan } from '../../sprint/planning/planning';
import { requirementsOf } from '../../sprint/planning/requirements';
import { unlessUserError, UserError } from '../../sprint/problem';
import { Secrets } from '../../sprint/secrets';
import { listed } from '../../sprint/text';
import { archiveCurrent } from '../../store/archive';
import { editConfig, readConfig } from '../../store/config-file';
import { PLAN_FILE } from '../../store/paths';
import { applyToStories, readPlan, removePlan, writePlan } from '../../store/plan-file';
import { planDigest, readCheckChanges, readPlanContext, readPlanning, requireIdle } from '../../store/planning';
import { writeRequirements, type SpareRequirements } from '../../store/requirements';
import { withStoriesLock } from '../../store/stories-file';
import { amendProgress, readTicket, ticketIds, withDocument } from '../../store/tickets';
import { settingEdit } from '../setup/answers';
import { openSpareRequirements } from './spare-requirements';

/** Returns the plan to show to the user. Throws if it cannot be approved. */
export async function planToApprove(workspace: string): Promise<ShownPlan> {
  const plan = showPlan(workspace, await boardToPlan(workspace));
  requireIdle(workspace, [PLAN_SUBJECT]);
  requireNoFaults(plan);
  return plan;
}

export function showPlan(workspace: string, board: Board): ShownPlan {
  const { plan } = readPlanning(workspace, board);
  if (plan && 'problem' in plan) throw new UserError(plan.problem);
  return plan ?? throwNoPlan();
}

export interface Approval {
  /** Identifies the plan that the user was shown. */
  digest: string;
  /** The code that was shown with the proposed checks, if the user takes them too. */
  withCheck?: string;
}

export interface ApprovedPlan {
  /** The ids of the added stories. */
  stories: string[];
  /** Undefined if the plan proposed no check. */
  check?: 'taken' | 'declined';
}

export async function approvePlan(workspace: string, approval: Approval): Promise<ApprovedPlan> {
  const spares = await openSpareRequirements(workspace);
  const board = await boardToPlan(workspace);
  requireIdle(workspace, [PLAN_SUBJECT]);
  const approved = withStoriesLock(workspace, () => applyPlan(workspace, board, approval, spares));
  await wakeRunner(workspace);
  return approved;
}

function applyPlan(
  workspace: string,
  board: Board,
  { digest, withCheck }: Approval,
  spares: SpareRequirements,
): ApprovedPlan {
  const plan = requirePlan(workspace);
  const checks = readCheckChanges(workspace, plan);
  const effect = effectOf(plan, readPlanContext(workspace, board));
  requireNoFaults(effect);
  if (planDigest(plan, effect, checks) !== digest || (withCheck !== undefined && withCheck !== checkCode({ digest })))
    throw new UserError({
      kind: 'outdated',
      cause: t`The plan has changed since it was shown.`,
      remedy: t`Review the plan, and approve it again.`,
    });
  requireNotInProgress(board.cards.filter(({ id }) => effect.removed.includes(id)));

  // A review's plan is for requirements that were approved before, whatever has become of their tickets since.
  const tickets = plan.fromReview ? [] : ticketIds(workspace).filter((id) => plan.tickets.includes(id));
  for (const id of tickets) keepRequirements(workspace, id, spares);
  if (effect.removed.length > 0 && plan.splits === undefined) archiveCurrent(workspace);
  // The check comes first, because after a crash only a plan whose stories have not joined is shown again.
  if (withCheck !== undefined) for (const check of checks) useCheck(workspace, check);
  const ids = effect.added.map(({ id }) => String(id));
  writePlan(workspace, { ...plan, approvedAs: ids });
  applyToStories(workspace, plan, effect);
  for (const id of tickets) amendProgress(workspace, id, { stage: 'planned' });
  removePlan(workspace);
  return { stories: ids, check: checks.length === 0 ? undefined : withCheck === undefined ? 'declined' : 'taken' };
}

/** The old `testScript` never stays, since it was a part of the old check. */
function useCheck(workspace: string, { repo, checkScript, testScript }: CheckChange): void {
  const [path] = settingEdit(readConfig(workspace), repo, 'checkScript', checkScript);
  const isTopLevel = path.length === 1;
  editConfig(workspace, [
    [path, checkScript],
    ...(isTopLevel ? [[['repos', repo, 'testScript'], undefined] as const] : []),
    [path.with(-1, 'testScript'), testScript],
  ]);
}

/** The copy is masked because it may be committed, which the document that it quotes may never be. */
function keepRequirements(workspace: string, id: string, spares: SpareRequirements): void {
  const ticket = readTicket(workspace, id);
  const { text } = requirementsOf(unlessUserError(() => withDocument(workspace, ticket)) ?? ticket);
  writeRequirements(workspace, { ticket: id, text: new Secrets(process.env).mask(text) });
  spares.keep(id);
}

export async function boardToPlan(workspace: string): Promise<Board> {
  const board = await readBoard(workspace);
  if (!board.promptLoop) return board;
  const remedy = t`Use New Sprint or Switch Sprint first. The prompt loop is then archived.`;
  throw new UserError({
    kind: 'prompt-loop',
    cause: t`The current sprint is a prompt loop, which cannot have a plan.`,
    remedy,
  });
}

export function discardPlan(workspace: string): void {
  requireIdle(workspace, [PLAN_SUBJECT]);
  removePlan(workspace);
}

export function requirePlan(workspace: string): Plan {
  return readPlan(workspace) ?? throwNoPlan();
}

function throwNoPlan(): never {
  throw new UserError({
    kind: 'nothing-to-do',
    cause: t`No plan is waiting for your approval.`,
    remedy: t`Create one with Plan or Quick Plan.`,
  });
}

function requireNoFaults({ faults: [cause] }: Pick<ShownPlan, 'faults'>): void {
  if (cause !== undefined)
    throw new UserError({
      kind: 'invalid-plan',
      place: { file: PLAN_FILE },
      cause,
      remedy: t`Fix the plan, and approve it again.`,
    });
}

/** Throws if any of these stories is running or reserved, and so cannot be removed. */
export function requireNotInProgress(cards: readonly Card[]): void {
  const busy = cards.filter(({ state, reservation }) => state === 'running' || reservation).map(({ id }) => id);
  if (busy.length === 0) return;
  throw new UserError({
    kind: 'story-running',
    cause: t`Work on ${listed(busy)} is in progress.`,
    remedy: t`Stop the loop or hand the work back first.`,
  });
}
