// From tickets, or from a story that is too big, to a plan that awaits the user.
import path from 'node:path';
import { t } from '@vscode/l10n';
import { permissionsIn } from '../../agent-run/launch-options';
import type { Project } from '../../project/project';
import { plannerValues, type PlannerBrief } from '../../prompts/planning-prompts';
import { isOpen, type Board } from '../../sprint/board';
import { recordOf } from '../../sprint/journal/sprint-state';
import { mostRelevant } from '../../sprint/learnings';
import { effectOf, otherSprintFault, type Plan } from '../../sprint/planning/plan';
import { PLAN_SUBJECT } from '../../sprint/planning/planning';
import type { Ticket } from '../../sprint/planning/ticket';
import { UserError } from '../../sprint/problem';
import { nextStoryId, toSprint } from '../../sprint/stories/stories';
import { readLearnings } from '../../store/learnings-file';
import { PLAN_FILE } from '../../store/paths';
import { readPlan, writePlan } from '../../store/plan-file';
import { readPlanContext, whileBusy } from '../../store/planning';
import { readRequirements, ticketsOf } from '../../store/requirements';
import { findTicket, withDocument } from '../../store/tickets';
import { isEmptyFolder } from '../setup/survey';
import { boardToPlan } from './approval';
import { runPlanningAgent, type PlanningOptions } from './consult';
import { recordQuestions, savePage } from './refine';
import { pageOf, plannerSchema } from './reports';
import { openSpareRequirements } from './spare-requirements';

export interface PlanRequest extends Pick<Plan, 'mode' | 'splits' | 'tickets'> {
  /** A ticket that has not been refined. It is the only one that the planner may ask questions about. */
  direct?: Ticket;
  revision?: PlannerBrief['revision'];
}

/** Runs the planner, and saves either its plan or its questions about the direct ticket. */
export function plan(workspace: string, request: PlanRequest, options: PlanningOptions): Promise<'planned' | 'asked'> {
  const { mode, splits, direct, revision } = request;
  return whileBusy(workspace, [PLAN_SUBJECT, ...request.tickets], async () => {
    const board = await boardToPlan(workspace);
    const cause = revision && otherSprintFault(revision.draft, board.branch);
    if (cause !== undefined)
      throw new UserError({
        kind: 'invalid-plan',
        place: { file: PLAN_FILE },
        cause,
        remedy: t`Then ask for the changes again.`,
      });
    const fromReview = revision?.draft.fromReview;
    const tickets = fromReview ? [] : request.tickets.map((id) => withDocument(workspace, findTicket(workspace, id)));
    const earlier = fromReview ? request.tickets : board.cards.find(({ id }) => id === splits)?.fromTickets;
    const spares = await openSpareRequirements(workspace);
    for (const ticket of ticketsOf([{ fromTickets: earlier }])) spares.keep(ticket);
    const draft = (summary: string, stories: Plan['stories'], checks: Plan['checks']): Plan => ({
      version: 1,
      sprint: board.branch,
      summary,
      mode,
      splits,
      tickets: request.tickets,
      fromReview,
      checks,
      stories,
    });
    let isNew = false;
    const report = await runPlanningAgent(
      workspace,
      {
        role: 'planner',
        values: async (promptContext, project, folder) => {
          const brief = await briefOf(project, board, request, { tickets, earlier }, isEmptyFolder(folder));
          ({ isNew } = brief);
          return plannerValues(promptContext, brief);
        },
        schema: plannerSchema,
        faults: ({ questions, stories, checks }) => {
          if (direct && questions.length > 0) return [];
          if (!stories)
            return [
              'The report has no "stories". Where something is unclear, choose a sensible default, and explain it in "summary".',
            ];
          const { faults } = effectOf(draft('', stories, checks), readPlanContext(workspace, board));
          const lacksStart = isNew && !stories.some(({ establishesCheck }) => establishesCheck);
          return lacksStart ? [...faults, 'The project is new, so its first story needs "establishesCheck".'] : faults;
        },
      },
      options,
    );

    if (direct && report.questions.length > 0) {
      recordQuestions(workspace, direct, report.questions);
      return 'asked';
    }
    if (revision && JSON.stringify(readPlan(workspace)) !== JSON.stringify(revision.draft)) {
      const cause = t`The plan was edited while the planner was running, so your version is kept.`;
      throw new UserError({ kind: 'outdated', cause, remedy: t`Ask for the changes again.` });
    }
    if (direct && report.requirements) savePage(workspace, direct, pageOf(report.requirements));
    // Stories are saved with their final ids, so that the file and the screen agree.
    const made = draft(report.summary, report.stories ?? [], report.checks);
    const { added } = effectOf(made, readPlanContext(workspace, board));
    const stories = made.stories.map((story, at) => ({
      ...story,
      id: added[at]?.id ?? story.id,
      dependsOn: added[at]?.dependsOn,
    }));
    writePlan(workspace, { ...made, stories });
    return 'planned';
  });
}

/** `earlier` names the tickets that were approved with an earlier plan. */
async function briefOf(
  project: Project,
  board: Board,
  request: PlanRequest,
  { tickets, earlier }: { tickets: Ticket[]; earlier: string[] | undefined },
  isEmpty: boolean,
): Promise<PlannerBrief> {
  const { workspace, config, repos, journal, secrets } = project;
  const { mode, splits, direct, revision } = request;
  const card = board.cards.find(({ id }) => id === splits);
  const cards = board.cards.filter((other) => (card ? other !== card : mode === 'add' || other.state === 'done'));
  const description = tickets.map(({ wish, page = '' }) => wish + page).join('\n');
  const [topic] = card ? [card] : toSprint({ stories: [{ id: '', title: '', description }] }).stories;
  const learnings = topic ? mostRelevant(readLearnings(workspace, config.sharedLearnings), topic) : [];
  return {
    tickets,
    revision,
    cards,
    mayAsk: direct !== undefined,
    protect: config.guard.protect,
    hasApp: config.devServer !== undefined,
    permissions: permissionsIn(config.permissions, await project.sandbox.isWorking()),
    requirements: readRequirements(workspace, [{ fromTickets: earlier }], secrets.mask),
    split: card && { card, failures: recordOf(journal.read(), card.id).failures ?? [] },
    firstId: nextStoryId([...[...journal.read().stories.keys()].map((id) => ({ id })), ...board.cards]),
    isNew: isEmpty && !cards.some((other) => other.establishesCheck && isOpen(other)),
    learnings: learnings.map(({ text }) => secrets.mask(text)),
    repos: repos.map(({ name, scripts, repository }) => ({
      name,
      scripts,
      folder: path.relative(repos[0].repository.folder, repository.folder),
    })),
  };
}
