// Refines a ticket: the agent asks questions, and then writes a page for the user to approve.
import { t } from '@vscode/l10n';
import { refinerValues } from '../../prompts/planning-prompts';
import { openQuestion, type Ticket, type TicketQuestion } from '../../sprint/planning/ticket';
import { UserError } from '../../sprint/problem';
import { requireIdle, whileBusy } from '../../store/planning';
import { amendProgress, findTicket, readTicket, requireSmall, ticketFile, writePage } from '../../store/tickets';
import { runPlanningAgent, type PlanningOptions } from './consult';
import { pageOf, refinerSchema } from './reports';

export function refine(workspace: string, ticket: Ticket, options: PlanningOptions): Promise<void> {
  const { id, flow } = ticket;
  requireSmall(ticket.wish + (ticket.page ?? ''), ticketFile(id));
  const wanted = flow === 'prd' ? 'document' : 'requirements';
  return whileBusy(workspace, [id], async () => {
    const { questions, requirements, document } = await runPlanningAgent(
      workspace,
      {
        role: 'refiner',
        values: (promptContext) => refinerValues(promptContext, ticket),
        schema: refinerSchema,
        faults: (report) => (report.questions.length > 0 || report[wanted] ? [] : [`The report has no "${wanted}".`]),
      },
      options,
    );
    if (questions.length > 0) recordQuestions(workspace, ticket, questions);
    else savePage(workspace, ticket, (flow === 'prd' ? document : requirements && pageOf(requirements)) ?? '');
  });
}

/** Saves the agent's questions on the ticket, replacing any that are still unanswered. */
export function recordQuestions(workspace: string, { id }: Ticket, questions: TicketQuestion[]): void {
  const answered = findTicket(workspace, id).questions.filter(({ answer }) => answer !== undefined);
  amendProgress(workspace, id, { stage: 'asked', questions: [...answered, ...questions] });
}

/** If the user edited the page while the agent ran, the agent never saw that, so it is kept below the new page. */
export function savePage(workspace: string, before: Ticket, page: string): void {
  const { id, page: now } = findTicket(workspace, before.id);
  const isEdited = now !== undefined && now !== before.page;
  writePage(workspace, id, isEdited ? `${page}\n\n# Your version, edited while the agent was running\n\n${now}` : page);
  amendProgress(workspace, id, { stage: undefined });
}

/** Answers the ticket's open questions in order, and returns the updated ticket. */
export function answerTicket(workspace: string, name: string, answers: readonly string[]): Ticket {
  const ticket = findTicket(workspace, name);
  const { id, questions } = ticket;
  const open = openQuestion(ticket) ? questions.filter(({ answer }) => answer === undefined) : [];
  if (answers.length > open.length) {
    throw new UserError({
      kind: 'invalid-input',
      cause: open.length === 0 ? t`${id} has no open question.` : t`There are more answers than ${id} has questions.`,
      remedy: t`Put each answer in quotes. To add something else, edit the ticket.`,
    });
  }
  if (answers.some((answer) => answer.trim() === ''))
    throw new UserError({ kind: 'empty', cause: t`An answer is empty.`, remedy: t`Enter some text.` });
  const answered = questions.map((one) => ({ ...one, answer: one.answer ?? answers[open.indexOf(one)]?.trim() }));
  amendProgress(workspace, id, { questions: answered });
  return readTicket(workspace, id);
}

/** A ticket that says enough in the user's own words needs no refiner first. */
export function approveTicket(workspace: string, name: string): Ticket {
  const { id } = findTicket(workspace, name);
  requireIdle(workspace, [id]);
  amendProgress(workspace, id, { stage: 'approved' });
  return readTicket(workspace, id);
}
