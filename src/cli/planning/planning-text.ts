import { printable, shellWord } from '../../process/terminal-text';
import type { Board } from '../../sprint/board';
import {
  approvalDetails,
  checkCode,
  checkDetails,
  checkHeading,
  describeRemovals,
  type ApprovalDetail,
  type ShownPlan,
  type ShownTicket,
} from '../../sprint/planning/planning';
import { describeSprintReview, isSprintReviewOpen } from '../../sprint/planning/sprint-review';
import { isDirect, nextStepOf, TICKET_STATES, type Ticket } from '../../sprint/planning/ticket';
import { describeProblem, unlessUserError } from '../../sprint/problem';
import { listed, oneLine, plural, shorten } from '../../sprint/text';
import { GLYPHS } from '../../sprint/wording';
import { PLAN_FILE } from '../../store/paths';
import { hasPlanFile, readPlan } from '../../store/plan-file';
import { ticketFile } from '../../store/tickets';

export function planSteps(plan: ShownPlan): string {
  const steps = 'Next: ralph-sprint approve-plan, revise-plan "what to change", or discard-plan';
  if (!plan.checks?.length || plan.faults.length > 0) return steps;
  return `${steps}\nTo also use the proposed check: ralph-sprint approve-plan --with-check ${checkCode(plan)}`;
}

export function ticketsText(tickets: readonly ShownTicket[]): string {
  const lines = tickets.map((ticket) => {
    const facts = ticket.problem ? [describeProblem(ticket.problem)] : [TICKET_STATES[ticket.state], nextText(ticket)];
    return `${ticket.id}  ${facts.filter(Boolean).join(' · ')}`;
  });
  return lines.join('\n') || 'There are no tickets.';
}

export function ticketText(ticket: Ticket): string {
  const { id, state, questions, page } = ticket;
  const open = state === 'asked' ? questions.filter(({ answer }) => answer === undefined) : [];
  return [
    `${ticketFile(id)}: ${TICKET_STATES[state]}`,
    ...open.map(({ question, suggestions }) => [`? ${question}`, ...suggestions.map((one) => `  - ${one}`)].join('\n')),
    state === 'refined' && page,
    nextText(ticket),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function nextText(ticket: ShownTicket): string | undefined {
  const step = nextStepOf(ticket);
  const id = shellWord(ticket.id);
  const commands = {
    refine: `refine ${id}`,
    answer: `reply ${id} "your answer"…`,
    approve: `approve-ticket ${id}`,
    plan: isDirect(ticket) && ticket.state !== 'approved' ? `refine ${id}` : 'plan',
  };
  return step && `Next: ralph-sprint ${commands[step]}`;
}

/** Each piece of prose is made printable alone, so that an escape sequence in it cannot swallow a command. */
export function planText(plan: ShownPlan): string {
  const { summary, order, faults, checks = [] } = plan;
  const indent = (text: string) => `     ${text.replaceAll('\n', '\n     ')}`;
  const detail = ({ label, text }: ApprovalDetail) => indent(`${label}: ${text}`);
  const stories = order.map((story, index) =>
    [
      `${String(index + 1).padStart(3)}. ${story.id}  ${story.title}`,
      ...(story.description.trim() ? [indent(printable(story.description).trim())] : []),
      ...story.acceptanceCriteria.map((criterion) => indent(`- ${printable(criterion)}`)),
      ...approvalDetails(story).map(detail),
    ].join('\n'),
  );
  return [
    faults.length > 0
      ? `The plan in ${PLAN_FILE} cannot be approved as it is.`
      : `The plan has ${plural(order.length, 'story', 'stories')}. You can edit it in ${PLAN_FILE}.`,
    printable(summary),
    printable(describeSource(plan) ?? ''),
    ...faults.map((fault) => `${GLYPHS.failed} ${fault}`),
    ...stories,
    describeRemovals(plan),
    ...checks.map((check) => [`${checkHeading(check)}:`, ...checkDetails(check).map(detail)].join('\n')),
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** Returns how the review of the whole sprint stands, with what it found unmet. */
export function sprintReviewText(workspace: string, board: Board): string | undefined {
  const { sprintReview, pendingSprintReview: pending } = board;
  const headline = describeSprintReview(board);
  if (headline === undefined) return undefined;
  if (!isSprintReviewOpen(board)) return `${GLYPHS.done} ${headline}`;
  const quote = (text: string) => `  ${GLYPHS.quote} ${shorten(oneLine(printable(text)), 1000)}`;
  if (pending?.kind === 'failed') return `${GLYPHS['needs-you']} ${headline}\n${quote(pending.detail)}`;
  if (pending) return `${pending.kind === 'running' ? GLYPHS.running : GLYPHS.ready} ${headline}`;

  const unmet = sprintReview?.unmet ?? [];
  const lines = unmet.flatMap(({ requirement, detail, story }) => [
    `  ${GLYPHS.failed} ${oneLine(printable(requirement))}${story === undefined ? '' : ` (planned as ${story})`}`,
    quote(detail),
  ]);
  return [`${GLYPHS['needs-you']} ${headline}`, ...lines, ...reviewPlanLines(workspace, board)].join('\n');
}

function reviewPlanLines(workspace: string, { sprintReview }: Board): string[] {
  if (sprintReview?.isPlanDue)
    return hasPlanFile(workspace)
      ? ['  These requirements will be planned after you approve or discard the current plan.']
      : ['  The next run will create a plan for these requirements.'];
  const isWaiting = unlessUserError(() => readPlan(workspace))?.fromReview;
  return isWaiting ? ['  A plan for these requirements needs your approval. Next: ralph-sprint show-plan'] : [];
}

function describeSource({ fromReview, tickets }: ShownPlan): string | undefined {
  if (fromReview) return "This plan covers the requirements that were not met in the sprint's review.";
  return tickets.length > 0
    ? `The stories' agents also get the requirements in ${listed(tickets.map(ticketFile))}.`
    : undefined;
}
