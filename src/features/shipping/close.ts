// Closes a sprint. Each repository's work is shipped, and the sprint is archived only if that succeeds for all.
import { t } from '@vscode/l10n';
import { Checkout } from '../../git/in-place/checkout';
import { readBoard } from '../../project/board/live-board';
import { asOwner } from '../../project/ownership/orphans';
import { openRepositories } from '../../project/repos/locations';
import { branchLabel } from '../../project/repos/repos';
import { isOpen, type Board } from '../../sprint/board';
import { sprintReport } from '../../sprint/history/sprint-report';
import type { SprintState } from '../../sprint/journal/sprint-state';
import { code, inline } from '../../sprint/markdown';
import { UserError, type NewProblem } from '../../sprint/problem';
import { listed } from '../../sprint/text';
import { readConfig } from '../../store/config-file';
import { Journal } from '../../store/journal';
import { readSprint } from '../../store/stories-file';
import { syncSprint } from '../sharing/exchange';
import { merge, requireMergeable } from './merge';
import { handOver, type Handover } from './next-sprint';
import { recoverFromCrash, requireGreenTips } from './prepare';
import type { ShipContext } from './pull-request';
import { readReportFacts } from './report';
import { requireRoute } from './route';
import { findShipments, type ShipResult } from './shipment';

export type CloseMethod = 'pull-request' | 'merge' | 'archive';

export interface CloseOptions {
  way: CloseMethod;
  /** Whether the unfinished stories go into the next sprint. */
  carry: boolean;
}

export interface CloseResult {
  outcomes: ShipResult[];
  /** Undefined if something could not be shipped. The sprint is then unchanged, and can be closed again. */
  handover?: Handover;
}

export class BusyError extends UserError {}

/** Returns the board, or throws if the sprint cannot be closed now. */
async function requireClosable(workspace: string): Promise<Board> {
  const board = await readBoard(workspace);
  if (board.running)
    throw new BusyError({
      kind: 'busy',
      cause: t`The loop is running.`,
      remedy: t`Wait for it to finish, or pause or stop it first.`,
    });
  const problem = whyNotClosable(board);
  if (problem) throw new UserError(problem);
  return board;
}

function whyNotClosable({ cards, baselines, branch }: Board): NewProblem | undefined {
  if (cards.length === 0 || (baselines.length === 0 && cards.every(isOpen))) {
    const remedy = t`To archive it, use "Ralph: New Sprint" or "ralph-sprint new-sprint".`;
    return {
      kind: 'no-branch',
      cause: t`The sprint on ${branch} has not started, so there is nothing to close.`,
      remedy,
    };
  }
  const withUser = cards.filter((card) => card.reservation && isOpen(card)).map(({ id }) => id);
  if (withUser.length > 0) {
    const cause =
      withUser.length === 1
        ? t`${listed(withUser)} is reserved for you in a lane.`
        : t`${listed(withUser)} are reserved for you in lanes.`;
    return {
      kind: 'story-reserved',
      cause,
      remedy: t`First land the work with Check Now, or hand it back and run the loop.`,
    };
  }
  const elsewhere = cards.filter(({ holder }) => holder).map(({ id }) => id);
  if (elsewhere.length > 0) {
    const cause = t`A runner on another machine is working on ${listed(elsewhere)}.`;
    return {
      kind: 'busy',
      cause,
      remedy: t`Wait for that runner to finish, or stop it. To update the board, run "ralph-sprint sync".`,
    };
  }
  return undefined;
}

/** Recovers from a crash, as a run does at its start, and returns the board. It throws if the sprint cannot be closed now. */
export async function prepareToClose(workspace: string, say: ShipContext['say']): Promise<Board> {
  const { ending } = await requireClosable(workspace);
  if (ending?.kind === 'crashed' || (await isLeftUnfinished(workspace)))
    await asOwner(workspace, busyError(), () => recoverFromCrash(workspace, say));
  return requireClosable(workspace);
}

async function isLeftUnfinished(workspace: string): Promise<boolean> {
  const records = [...new Journal(workspace, readSprint(workspace).branch).read().stories.values()];
  if (records.some(({ landing, landed }) => landing ?? landed?.ticked === false)) return true;
  return (await openRepositories(workspace)).some(
    ({ repository }) => new Checkout(repository, workspace, []).isBorrowed,
  );
}

export async function closeSprint(
  workspace: string,
  { way, carry }: CloseOptions,
  context: ShipContext,
): Promise<CloseResult> {
  await syncFirst(workspace, way, context);
  await requireClosable(workspace);
  return asOwner(workspace, busyError(), async () => {
    const sprint = readSprint(workspace);
    const journal = new Journal(workspace, sprint.branch);
    const shipments = way === 'archive' ? [] : await findShipments(workspace, sprint);
    if (way !== 'archive' && shipments.length === 0) {
      throw new UserError({
        kind: 'nothing-to-do',
        cause: t`${sprint.branch} has nothing to ship: no story's work is on it.`,
        remedy: t`To close the sprint anyway, archive it without shipping.`,
      });
    }
    const rebased = shipments.find(({ branch }) => branch.isBeingRebased());
    if (rebased)
      throw new UserError({
        kind: 'git-in-progress',
        cause: t`You are rebasing ${branchLabel(rebased)}.`,
        remedy: t`Finish or abort the rebase first.`,
      });
    if (way === 'merge') await requireMergeable(shipments);
    else await Promise.all(shipments.map(requireRoute));
    if (way !== 'archive') await requireGreenTips(workspace, shipments, context);

    const facts = await readReportFacts(workspace);
    const outcomes: ShipResult[] = [];
    for (const shipment of shipments) {
      context.signal.throwIfAborted();
      const outcome =
        way === 'merge'
          ? await merge(shipment)
          : await (await import('./pull-request')).shipAsPullRequest(workspace, shipment, facts, context);
      if (outcome.kind === 'shipped') journal.append({ type: 'shipped', text: outcome.text, url: outcome.url });
      const { warnings = [] } = facts.repos.find(({ name }) => name === shipment.name) ?? {};
      outcomes.push({ ...masked(outcome, facts.mask), warnings: [...warnings, ...(outcome.warnings ?? [])] });
    }
    if (outcomes.some(({ kind }) => kind === 'left')) return { outcomes };

    context.signal.throwIfAborted();
    // A push may take minutes, and the user may have edited the stories file in that time.
    const board = await readBoard(workspace);
    if (board.branch !== sprint.branch)
      throw new UserError({
        kind: 'outdated',
        cause: t`The current sprint is no longer ${sprint.branch}.`,
        remedy: t`Switch back to close it.`,
      });
    return {
      outcomes,
      handover: await handOver(workspace, board, sprintReport(facts) + shippingSection(journal.read()), carry),
    };
  });
}

function busyError(): BusyError {
  return new BusyError({
    kind: 'busy',
    cause: t`Another command is running in this workspace.`,
    remedy: t`Wait for it to finish.`,
  });
}

/** Fetches what other machines have landed. Archiving ships nothing, so it continues even if this fails. */
async function syncFirst(workspace: string, way: CloseMethod, { signal, user }: ShipContext): Promise<void> {
  try {
    const { remote } = readConfig(workspace);
    if (remote !== undefined) await syncSprint(workspace, remote, { signal, user });
  } catch (error) {
    if (way !== 'archive' || !(error instanceof UserError)) throw error;
  }
}

/** git may repeat a URL that holds a password, and a hook may print anything. */
function masked(outcome: ShipResult, mask: (text: string) => string): ShipResult {
  if (outcome.kind !== 'left' || outcome.problem.output === undefined) return outcome;
  return { ...outcome, problem: { ...outcome.problem, output: mask(outcome.problem.output) } };
}

/** It includes what an earlier try has done, such as a push whose pull request the user then opened by hand. */
function shippingSection({ shipped }: SprintState): string {
  const lines = shipped.map(({ text, url }) => `- ${inline(text)}${url ? ` ${code(url)}` : ''}\n`);
  return `\n## Shipping\n\n${lines.join('') || 'Close Sprint did not merge or push anything.\n'}`;
}
