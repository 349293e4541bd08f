// What the user may ask of a refiner or a planner, from the editor or the command.
import { t } from '@vscode/l10n';
import * as z from 'zod';
import type { AgentOverrides } from '../../agent-run/agent-pool';
import { COMMANDS } from '../../protocol/commands/catalogue';
import { requireStory } from '../../protocol/commands/command';
import type { ShownPlan } from '../../sprint/planning/planning';
import { isDirect, type Ticket } from '../../sprint/planning/ticket';
import { UserError } from '../../sprint/problem';
import { hasPlanFile } from '../../store/plan-file';
import { findTicket, readTicket, ticketIds } from '../../store/tickets';
import { boardToPlan, requireNotInProgress, requirePlan } from './approval';
import type { PlanningOptions } from './consult';
import { plan } from './plan';
import { refine } from './refine';

export const requestSchema = z.discriminatedUnion('kind', [
  /** Refines a ticket into a page, or plans a direct ticket. */
  z.object({ kind: z.literal('ticket'), ticket: z.string() }),
  /** Plans the approved tickets. */
  z.object({ kind: z.literal('plan'), mode: z.enum(['add', 'replace']) }),
  z.object({ kind: z.literal('revise'), changes: z.string() }),
  z.object({ kind: z.literal('split'), story: z.string() }),
]);
export type PlanningRequest = z.output<typeof requestSchema>;

/** What the user should look at next. */
export type PlanningResult = { kind: 'ticket'; ticket: Ticket } | { kind: 'plan' };

export type AgentInput = AgentOverrides & { interactive?: boolean };

/** The parts of planning that the command line and the editor each do in their own way. */
export interface PlanningFrontEnd {
  /** Runs Set Up if the folder needs it. */
  ensureSetUp(): Promise<void>;
  /** Runs the agent where the user can follow it. Returns undefined if the agent goes on in a terminal of its own. */
  runAgent(title: string, request: PlanningRequest, input: AgentInput): Promise<PlanningResult | undefined>;
  /**
   * Shows the plan, and throws `Cancelled` if the user does not approve it. Returns whether they take its proposed check
   * too, or undefined if they were not asked.
   */
  confirmPlan(plan: ShownPlan): Promise<{ withCheck: boolean } | undefined>;
}

export async function runPlanning(
  workspace: string,
  request: PlanningRequest,
  options: PlanningOptions,
): Promise<PlanningResult> {
  switch (request.kind) {
    case 'ticket': {
      const ticket = findTicket(workspace, request.ticket);
      const { id, mode = 'add' } = ticket;
      if (!isDirect(ticket)) {
        await refine(workspace, ticket, options);
        return { kind: 'ticket', ticket: readTicket(workspace, id) };
      }
      requireNoPlan(workspace);
      const outcome = await plan(workspace, { mode, tickets: [id], direct: ticket }, options);
      return outcome === 'asked' ? { kind: 'ticket', ticket: readTicket(workspace, id) } : { kind: 'plan' };
    }
    case 'plan':
      requireNoPlan(workspace);
      await plan(workspace, { mode: request.mode, tickets: approvedTickets(workspace) }, options);
      return { kind: 'plan' };
    case 'revise': {
      const [draft, changes] = [requirePlan(workspace), request.changes.trim()];
      if (changes === '')
        throw new UserError({
          kind: 'empty',
          cause: t`The request is empty.`,
          remedy: t`Describe what should change.`,
        });
      // The tickets of a review's plan are read from their approved copies, so they need not exist any more.
      const tickets = draft.tickets.filter((id) => draft.fromReview === true || ticketIds(workspace).includes(id));
      await plan(workspace, { mode: draft.mode, splits: draft.splits, tickets, revision: { draft, changes } }, options);
      return { kind: 'plan' };
    }
    case 'split':
      requireNoPlan(workspace);
      requireNotInProgress([requireStory(await boardToPlan(workspace), request.story, COMMANDS.splitStory.story)]);
      await plan(workspace, { mode: 'add', splits: request.story, tickets: [] }, options);
      return { kind: 'plan' };
  }
}

export function approvedTickets(workspace: string): string[] {
  const ids = ticketIds(workspace).filter((id) => readTicket(workspace, id).state === 'approved');
  if (ids.length > 0) return ids;
  throw new UserError({
    kind: 'nothing-to-do',
    cause: t`No ticket is approved.`,
    remedy: t`Add a ticket, refine it and approve it, or use Quick Plan.`,
  });
}

export function requireNoPlan(workspace: string): void {
  if (!hasPlanFile(workspace)) return;
  throw new UserError({
    kind: 'plan-waiting',
    cause: t`A plan is waiting for your approval.`,
    remedy: t`Approve it, ask for changes, or discard it first.`,
  });
}
