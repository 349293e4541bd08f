// From an idea to stories: tickets, the agents that refine and plan them, and the user's decision on the plan.
import { t } from '@vscode/l10n';
import * as z from 'zod';
import { shellWord } from '../../process/terminal-text';
import { readBoard } from '../../project/board/live-board';
import { COMMANDS } from '../../protocol/commands/catalogue';
import { requireWords, type Prompter } from '../../protocol/prompter';
import type { Plan } from '../../sprint/planning/plan';
import { checkCode } from '../../sprint/planning/planning';
import {
  isDirect,
  openQuestion,
  TICKET_STATES,
  type Ticket,
  type TicketQuestion,
  type TicketState,
} from '../../sprint/planning/ticket';
import type { TicketProgress } from '../../sprint/planning/ticket-schema';
import { asUserError, unlessUserError, UserError } from '../../sprint/problem';
import { listed } from '../../sprint/text';
import { Journal } from '../../store/journal';
import { CONFIG_FILE } from '../../store/paths';
import { readPlan } from '../../store/plan-file';
import { readPlanning, requireIdle } from '../../store/planning';
import { addTicket, deleteTicket, findTicket, findTicketId, readDocument, ticketFile } from '../../store/tickets';
import { action, agentInput, confirmDeletion, type ActionContext } from '../action';
import { askForAnswer } from '../stories/agent-question';
import { approvePlan, boardToPlan, discardPlan, planToApprove, requirePlan } from './approval';
import { answerTicket, approveTicket } from './refine';
import { approvedTickets, requireNoPlan, type AgentInput, type PlanningRequest, type PlanningResult } from './requests';
import { planUnmetRequirements } from './unmet-plan';

const WISH = t`What do you want? Say it in your own words.`;

const text = z.string().optional();
const modeInput = { add: z.boolean().optional(), replace: z.boolean().optional() };
type ModeInput = z.output<z.ZodObject<typeof modeInput>>;

export const planningActions = {
  /** `selected` is the text that is selected in the editor. */
  addTicket: action({ wish: text, selected: text }, async ({ wish, selected }, { workspace, prompt }) => {
    wish ??= await prompt.text({
      title: COMMANDS.addTicket.title,
      hint: selected ? t`The selected text goes into the ticket. Add your own words, or leave this empty.` : WISH,
      validate: selected ? undefined : requireWords,
    });
    return addTicket(workspace, [wish.trim(), selected].filter(Boolean).join('\n\n'));
  }),

  refine: action({ ticket: text, ...agentInput }, async (input, context) => {
    const among: TicketState[] = ['new', 'answered', 'refined', 'approved'];
    return advance(await chooseTicket(context, input.ticket, COMMANDS.refine.title, among), input, context);
  }),

  /**
   * `answers` are only recorded. The editor answers one question at a time, with a suggested `answer` or by asking,
   * and the agent goes on after the last.
   */
  answerTicket: action(
    { ticket: text, answer: text, answers: z.array(z.string()).optional() },
    async (input, context) => {
      const { workspace, prompt } = context;
      const ticket = await chooseTicket(context, input.ticket, COMMANDS.answerTicket.title, ['asked']);
      if (input.answers) return answerTicket(workspace, ticket.id, input.answers);
      const open = openQuestion(ticket);
      // A second click may come when the next question is open already.
      if (!open || (input.answer !== undefined && !open.suggestions.includes(input.answer))) return ticket;
      // The view shows the suggestions itself, so a button there that gives no answer asks for the user's own words.
      const answer =
        input.answer ?? (await askAbout(input.ticket === undefined ? open : { ...open, suggestions: [] }, prompt));
      const answered = answerTicket(workspace, ticket.id, [answer]);
      if (answered.state === 'answered') await advance(answered, {}, context);
      return answered;
    },
  ),

  approveTicket: action({ ticket: text }, async ({ ticket }, context) => {
    const { id } = await chooseTicket(context, ticket, COMMANDS.approveTicket.title, ['refined', 'new']);
    return approveTicket(context.workspace, id);
  }),

  deleteTicket: action({ ticket: text, yes: z.boolean().optional() }, async ({ ticket, yes }, context) => {
    const { workspace, prompt } = context;
    const id = await chooseTicketId(context, ticket, COMMANDS.deleteTicket.title);
    requireUnused(workspace, id);
    const hint = t`This deletes ${ticketFile(id)}, with its questions and answers. Stories that were planned from the ticket are kept.`;
    if (!yes) await confirmDeletion(prompt, t`Delete the ticket ${id}?`, hint);
    requireUnused(workspace, id);
    deleteTicket(workspace, id);
    return t`The ticket ${id} is deleted.`;
  }),

  writePrd: action({ wish: text, ...agentInput }, async (input, context) => {
    const hint = t`What is the product, or the feature? An agent asks you about it, and then writes the document.`;
    const { title } = COMMANDS.writePrd;
    const wish = input.wish ?? (await context.prompt.text({ title, hint, validate: requireWords }));
    return beginTicket(wish, { flow: 'prd' }, input, context);
  }),

  plan: action({ ...modeInput, ...agentInput }, async (input, context) => {
    requireNoPlan(context.workspace);
    approvedTickets(context.workspace);
    return consult(t`Planning`, { kind: 'plan', mode: await chooseMode(input, context) }, input, context);
  }),

  quickPlan: action({ wish: text, ...modeInput, ...agentInput }, async (input, context) => {
    requireNoPlan(context.workspace);
    const { title } = COMMANDS.quickPlan;
    const wish = input.wish ?? (await context.prompt.text({ title, hint: WISH, validate: requireWords }));
    return beginTicket(wish, { flow: 'quick' }, input, context);
  }),

  planFromDocument: action({ file: text, ...modeInput, ...agentInput }, async (input, context) => {
    requireNoPlan(context.workspace);
    const document = input.file ?? (await context.prompt.markdownFile(COMMANDS.planFromDocument.title));
    readDocument(context.workspace, document);
    return beginTicket(`Build what ${document} describes`, { flow: 'document', document }, input, context);
  }),

  splitStory: action({ story: z.string(), ...agentInput }, (input, context) =>
    consult(t`Splitting`, { kind: 'split', story: input.story }, input, context),
  ),

  revisePlan: action({ changes: text, ...agentInput }, async (input, context) => {
    requirePlan(context.workspace);
    const hint = t`The planner gets your text and the current plan.`;
    const changes =
      input.changes ?? (await context.prompt.text({ title: t`Ask for Changes`, hint, validate: requireWords }));
    return consult(t`Planning`, { kind: 'revise', changes }, input, context);
  }),

  /**
   * `digest` identifies a plan that the user has been shown. Without it, the current plan is shown first. `withCheck`
   * is the code that was shown with its proposed check.
   */
  approvePlan: action({ digest: text, withCheck: text }, async ({ digest, withCheck }, { workspace, planning }) => {
    if (digest === undefined) {
      const plan = await planToApprove(workspace);
      const answer = await planning.confirmPlan(plan);
      ({ digest } = plan);
      // The answer of a user who was asked wins over the flag.
      if (answer) withCheck = answer.withCheck ? checkCode(plan) : undefined;
    }
    const { stories, check } = await approvePlan(workspace, { digest, withCheck });
    return [
      `Added ${listed(stories, 10)} to the sprint.`,
      check === 'taken' && `The new check is in ${CONFIG_FILE}, and is used from the next run.`,
      check === 'declined' && `The proposed check was not applied. To use it, edit ${CONFIG_FILE}.`,
      await offerReviewPlan(workspace),
      'Next: ralph-sprint run',
    ]
      .filter(Boolean)
      .join('\n');
  }),

  discardPlan: action({}, async (_, { workspace, prompt, user }) => {
    const question = { title: t`Discard the plan?`, hint: t`Its tickets are kept, and can be planned again.` };
    if (user === 'editor') await prompt.confirm({ ...question, isWarning: true }, t`Discard`);
    discardPlan(workspace);
    // A plan can be discarded even if the sprint cannot be read. The next run then offers the review's.
    return offerReviewPlan(workspace).catch((error: unknown) => void asUserError(error));
  }),
};

/** The plan of a sprint's review may have been waiting for the user's decision on another. Says so if it was. */
async function offerReviewPlan(workspace: string): Promise<string | undefined> {
  const board = await readBoard(workspace);
  if (!planUnmetRequirements(workspace, new Journal(workspace, board.branch), board)) return undefined;
  return "Another plan is waiting for your approval. It covers the unmet requirements that the sprint's review found. To see it, run: ralph-sprint show-plan";
}

/** A plan takes its requirements from its tickets when it is approved, so they must last until then. */
function requireUnused(workspace: string, ticket: string): void {
  requireIdle(workspace, [ticket]);
  const plan = unlessUserError(() => readPlan(workspace));
  if (!plan?.tickets.includes(ticket) || plan.fromReview) return;
  throw new UserError({
    kind: 'plan-waiting',
    cause: t`The plan that is waiting for your approval was made from ${ticket}.`,
    remedy: t`Approve or discard that plan first.`,
  });
}

/** Creates a ticket, and gives it to an agent at once. */
async function beginTicket(
  wish: string,
  progress: Partial<TicketProgress>,
  input: ModeInput & AgentInput,
  context: ActionContext,
) {
  await context.planning.ensureSetUp();
  const mode = progress.flow === 'prd' ? undefined : await chooseMode(input, context);
  const ticket = addTicket(context.workspace, wish, { ...progress, mode });
  if (context.user !== 'editor')
    context.prompt.tell(
      `Created the ticket ${ticket.id}. If this command is interrupted, continue with: ralph-sprint refine ${shellWord(ticket.id)}`,
    );
  return advance(ticket, input, context);
}

function advance(ticket: Ticket, input: AgentInput, context: ActionContext): Promise<PlanningResult | undefined> {
  return consult(isDirect(ticket) ? t`Planning` : t`Refining`, { kind: 'ticket', ticket: ticket.id }, input, context);
}

/** At a terminal it asks the agent's questions, and goes on with the answers. The editor shows them in its view. */
async function consult(title: string, request: PlanningRequest, input: AgentInput, context: ActionContext) {
  const result = await context.planning.runAgent(title, request, input);
  if (context.user !== 'terminal' || result?.kind !== 'ticket' || result.ticket.state !== 'asked') return result;
  let { ticket } = result;
  for (let open; (open = openQuestion(ticket));)
    ticket = answerTicket(context.workspace, ticket.id, [await askAbout(open, context.prompt)]);
  return advance(ticket, input, context);
}

async function chooseTicket(...given: Parameters<typeof chooseTicketId>): Promise<Ticket> {
  return findTicket(given[0].workspace, await chooseTicketId(...given));
}

/** Finds the ticket with this name, or has the user pick from those in one of these states. It need not be readable. */
export async function chooseTicketId(
  { workspace, prompt }: Pick<ActionContext, 'workspace' | 'prompt'>,
  name: string | undefined,
  title: string,
  among?: readonly TicketState[],
): Promise<string> {
  if (name !== undefined) return findTicketId(workspace, name);
  const choices = readPlanning(workspace, undefined)
    .tickets.filter(({ state }) => among?.includes(state) ?? true)
    .map(({ id, title, state }) => ({ value: id, label: title, description: TICKET_STATES[state] }));
  if (choices.length > 0) return prompt.choose({ title, hint: t`Which ticket?` }, choices);
  throw new UserError({
    kind: 'nothing-to-do',
    cause: t`No ticket is ready for this step.`,
    remedy: t`Add one with "Ralph: Add Ticket".`,
  });
}

function askAbout({ question: text, suggestions: options }: TicketQuestion, prompt: Prompter): Promise<string> {
  return askForAnswer(prompt, { title: COMMANDS.answerTicket.title, text, options, validate: requireWords });
}

/** The mode is chosen before the planner starts, because the planner must know which stories it can build on. */
async function chooseMode({ add, replace }: ModeInput, { workspace, prompt }: ActionContext): Promise<Plan['mode']> {
  if (add ?? replace) return add ? 'add' : 'replace';
  const left = (await boardToPlan(workspace)).cards.filter(({ state }) => state !== 'done');
  if (left.length === 0) return 'add';
  const hint =
    left.length === 1 ? t`The sprint has 1 unfinished story.` : t`The sprint has ${left.length} unfinished stories.`;
  return prompt.choose({ title: t`Plan`, hint, withoutAsking: 'Use --add or --replace.' }, [
    { value: 'add', label: t`Add to the sprint` },
    {
      value: 'replace',
      label: t`Replace the unfinished stories`,
      detail: t`Done stories and the learnings are kept.`,
    },
  ]);
}
