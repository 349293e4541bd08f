// Close Sprint: what it asks first, and the update from the base that a merge may need.
import { t } from '@vscode/l10n';
import * as z from 'zod';
import { Cancelled, requireYes, type PromptChoice, type Prompter } from '../../protocol/prompter';
import { isOpen, type Board } from '../../sprint/board';
import { asUserError, describeProblem, unlessUserError, UserError } from '../../sprint/problem';
import { isUnsent } from '../../sprint/review/comments';
import { unfinished } from '../../sprint/stories/carry';
import { listed } from '../../sprint/text';
import { withRepo } from '../../sprint/wording';
import { readComments } from '../../store/comments-file';
import { readPlan } from '../../store/plan-file';
import { readSprint } from '../../store/stories-file';
import { action, type ActionContext } from '../action';
import { updateAndWait } from '../chores/actions';
import { closeSprint, prepareToClose, type CloseMethod } from './close';
import { compareWithLocalBase, needsUpdate } from './merge';
import { routeOf } from './route';
import { findShipments, makeMissingBranches, type Shipment } from './shipment';

type Ask = Pick<Prompter, 'choose'>;

const TITLE = t`Close Sprint`;

interface Answers {
  /** `update` is a merge after an update from the base. */
  way: CloseMethod | 'update';
  carry: boolean;
}

const flag = z.boolean().optional();

export const shippingActions = {
  /** Returns undefined if an update from the base did not land, so that nothing was closed. */
  closeSprint: action(
    { createPr: flag, merge: flag, update: flag, archive: flag, carry: flag, archiveBranch: z.string().optional() },
    async (input, context) => {
      const { workspace, prompt, user, signIn } = context;
      const named =
        (input.createPr && 'pull-request') ??
        (input.update && 'update') ??
        (input.merge && 'merge') ??
        (input.archive && 'archive');
      const board = await prepareToClose(workspace, (text) => prompt.tell(text));
      const { way, carry }: Answers = named
        ? { way: named, carry: input.carry ?? false }
        : await askClosing(input, board, context);
      await confirmLeftovers(workspace, board, way !== 'archive', prompt);
      if (way !== 'archive') await makeMissingBranches(workspace, readSprint(workspace));
      const updates = way === 'update' || (named === 'merge' && prompt.canAsk && (await askUpdate(context)));
      if (updates && (await needsUpdate(workspace)) && !(await updateAndWait(context))) return undefined;
      return prompt.progress(t`Closing the sprint`, (say, signal) =>
        closeSprint(workspace, { way: way === 'update' ? 'merge' : way, carry }, { say, signal, user, signIn }),
      );
    },
  ),
};

async function askClosing(
  known: { carry?: boolean; archiveBranch?: string },
  board: Board,
  { workspace, prompt }: ActionContext,
): Promise<Answers> {
  if (!prompt.canAsk)
    throw new UserError({
      kind: 'needs-terminal',
      cause: 'Cannot ask how to close the sprint, because there is no terminal.',
      remedy: 'Use --create-pr, --merge or --archive.',
    });
  const way = known.archiveBranch === board.branch ? 'archive' : await askMethod(workspace, prompt);
  return { way, carry: known.carry ?? (await askCarry(board, prompt)) };
}

/** Names what the user may have forgotten. A waiting plan is only mentioned, since it goes on to the next sprint. */
async function confirmLeftovers(workspace: string, board: Board, isShipping: boolean, prompt: Prompter): Promise<void> {
  const undos = board.cards.filter((card) => isOpen(card) && card.chore?.undoes !== undefined);
  const gone = board.cards.filter(({ need, chore }) => need?.reason === 'gone' && !chore).map(({ id }) => id);
  const regressed = board.cards.filter(({ need }) => need?.reason === 'regressed').map(({ id }) => id);
  const comments = readComments(workspace, board.branch).filter(isUnsent).length;
  const leftovers = [
    undos.length > 0 && {
      hint: t`The undo of ${listed(undos.map(({ chore }) => chore?.undoes ?? ''))} has not landed, so that work would be shipped.`,
      withoutAsking: t`Retry or skip ${listed(undos.map(({ id }) => id))} first.`,
    },
    gone.length > 0 && {
      hint: t`The work of ${listed(gone)} is no longer on the branch, so it would not be shipped.`,
      withoutAsking: t`Restore, retry or skip it first.`,
    },
    regressed.length > 0 && {
      hint: t`These stories fail their own check on the branch: ${listed(regressed)}.`,
      withoutAsking: t`Retry the story or change its check first.`,
    },
    comments > 0 && {
      hint:
        comments === 1
          ? t`1 comment on the diff has not been sent.`
          : t`${comments} comments on the diff have not been sent.`,
      withoutAsking: t`Send or delete them in the editor, or close the sprint in a terminal.`,
    },
  ].filter((one) => one !== false);
  if (isShipping && leftovers.length > 0) {
    const join = (key: 'hint' | 'withoutAsking') => leftovers.map((one) => one[key]).join(' ');
    const question = { title: TITLE, hint: join('hint'), withoutAsking: join('withoutAsking'), isWarning: true };
    await prompt.confirm(question, t`Ship Anyway`);
  }
  const unsure = board.cards.filter(({ landed }) => landed?.missing).map(({ id }) => id);
  if (isShipping && unsure.length > 0)
    prompt.warn(t`It is not clear whether the work of ${listed(unsure)} is still on the branch.`);
  if (unlessUserError(() => readPlan(workspace)))
    prompt.tell(t`A plan is waiting for your approval. It moves to the next sprint.`);
}

/** Returns false, with no question, if the base has not moved. */
async function askUpdate({ workspace, prompt }: ActionContext): Promise<boolean> {
  const choice = await mergeChoice(await findShipments(workspace, readSprint(workspace)));
  if (choice.value !== 'update') return false;
  await requireYes(prompt, { title: TITLE, hint: choice.detail ?? '' }, { label: choice.label });
  return true;
}

async function askMethod(workspace: string, ask: Ask): Promise<CloseMethod | 'update'> {
  const sprint = readSprint(workspace);
  const archive: PromptChoice<CloseMethod> = {
    value: 'archive',
    label: t`Only archive it`,
    detail: t`${sprint.branch} stays as it is.`,
  };
  const shipments = await findShipments(workspace, sprint).catch(asUserError);
  if (shipments instanceof UserError || shipments.length === 0) {
    const hint = shipments instanceof UserError ? describeProblem(shipments.problem) : t`There is nothing to ship.`;
    const way = await ask.choose({ title: TITLE, hint }, [archive, { value: undefined, label: t`Keep it open` }]);
    if (way === undefined) throw new Cancelled();
    return way;
  }
  const [pullRequest, merging] = await Promise.all([pullRequestChoice(shipments), mergeChoice(shipments)]);
  if (!pullRequest) {
    const hint = t`What do you want to do with ${sprint.branch}? There is no remote for a pull request.`;
    return ask.choose({ title: TITLE, hint }, [merging, archive]);
  }
  const hint = t`What do you want to do with ${sprint.branch}? The sprint is then archived.`;
  return ask.choose({ title: TITLE, hint }, [pullRequest, merging, archive]);
}

async function pullRequestChoice(shipments: readonly Shipment[]): Promise<PromptChoice<CloseMethod> | undefined> {
  const targets: string[] = [];
  for (const shipment of shipments) {
    const route = await routeOf(shipment);
    if (!route) return undefined;
    targets.push(withRepo(`${route.to.name}/${route.base}`, shipment.name));
  }
  const label =
    shipments.length === 1 ? t`Push and open a pull request` : t`Push and open ${shipments.length} pull requests`;
  return { value: 'pull-request', label, detail: t`Into ${listed(targets)}, with the report as the description.` };
}

async function mergeChoice(shipments: readonly Shipment[]): Promise<PromptChoice<CloseMethod | 'update'>> {
  const standings = await Promise.all(shipments.map(compareWithLocalBase));
  const names = shipments.map(({ name, base }) => withRepo(base.name, name));
  const moved = names.filter((_, index) => standings[index] === 'moved');
  if (moved.length > 0) {
    const detail = t`The new commits on ${listed(moved)} are first checked together with the sprint's commits. An agent resolves any conflicts.`;
    return { value: 'update', label: t`Update from Base, and merge locally`, detail };
  }
  const detail = t`Into ${listed(names)}. Nothing is pushed, and your edits are kept.`;
  return { value: 'merge', label: t`Merge locally`, detail };
}

async function askCarry(board: Board, ask: Ask): Promise<boolean> {
  const ids = unfinished(board).map(({ id }) => id);
  if (ids.length === 0) return false;
  const isOne = ids.length === 1;
  const hint = isOne ? t`${listed(ids)} is not finished.` : t`${listed(ids)} are not finished.`;
  return ask.choose({ title: TITLE, hint }, [
    {
      value: true,
      label: isOne ? t`Carry it into the next sprint` : t`Carry them into the next sprint`,
      detail: t`Work starts again, on top of what has landed.`,
    },
    {
      value: false,
      label: isOne ? t`Leave it in the archive` : t`Leave them in the archive`,
      detail: t`The next sprint starts empty.`,
    },
  ]);
}
