// The actions that pass a story between the loop and the user, with or without a live runner.
import { t } from '@vscode/l10n';
import * as z from 'zod';
import { AgentPool } from '../../agent-run/agent-pool';
import { noTerminalError } from '../../agent-run/terminal';
import { readBoard, readStory, record } from '../../project/board/live-board';
import { requireLanes } from '../../project/lanes/checkout-errors';
import { saveLaneFiles } from '../../project/lanes/lane-editors';
import { closeTerminal, hasLiveTerminal } from '../../project/lanes/terminal-claim';
import { blocksDependants, cardOf, type Board, type Card } from '../../sprint/board';
import type { TerminalKind } from '../../sprint/journal/events';
import { UserError } from '../../sprint/problem';
import { listed } from '../../sprint/text';
import { PHASE_NAMES } from '../../sprint/wording';
import { readConfig } from '../../store/config-file';
import { Journal } from '../../store/journal';
import { action } from '../action';
import { continueLoop, describeStatus } from '../loop/continue-loop';
import { openLane } from './open-lane';

const story = z.string();

export const interactiveActions = {
  /** Each front end then shows the terminal in its own way, and starts a runner if there is none. */
  takeOver: action({ story }, async ({ story }, { workspace, user }) => {
    await takeOver(workspace, story, user === 'editor' ? 'editor' : 'terminal');
  }),

  checkNow: action({ story }, async ({ story }, context) => {
    await checkNow(context.workspace, story);
    const status = await continueLoop(context, [story], { mustRun: true });
    return status === 'running' ? `${story} goes through the gate next.` : undefined;
  }),

  handBack: action({ story }, async ({ story }, context) => {
    await handBack(context.workspace, story);
    const status = await continueLoop(context, [story], { mustRun: context.loop.restarts });
    return `${story} is handed back, with a new set of attempts. ${describeStatus(status)}`;
  }),

  closeTerminal: action({ story }, async ({ story }, { workspace }) => {
    const { reservation } = cardOf(await readBoard(workspace), story);
    if (!reservation) return;
    await saveLaneFiles(workspace, reservation.lane);
    await closeTerminal(workspace, reservation.lane);
  }),

  /** Returns the lane's folder. */
  openLane: action({ story }, ({ story }, { workspace, prompt }) =>
    prompt.progress(t`Opening a lane for ${story}`, (report, signal) =>
      openLane(workspace, story, { signal, onPhase: (phase) => report(PHASE_NAMES[phase]) }),
    ),
  ),
};

/** Asks for the story's agent to open in a terminal, with its latest conversation. A headless one is stopped first. */
export async function takeOver(workspace: string, id: string, screen: TerminalKind): Promise<void> {
  const { board, card } = await readStory(workspace, id, 'takeOver');
  const { reservation } = card;
  if (!reservation) requireLanes(workspace, readConfig(workspace), t`Take Over needs a second lane.`);
  if (reservation && reservation.terminal === undefined) {
    throw new UserError({
      kind: 'story-reserved',
      cause: t`${id} is open in a lane for manual work.`,
      remedy: t`Hand it back first.`,
    });
  }
  if (reservation && (await hasLiveTerminal(workspace, reservation.lane))) {
    throw new UserError({
      kind: 'story-reserved',
      cause: t`${id}'s agent is already open in a terminal.`,
      remedy: t`Continue in that terminal, or close it.`,
    });
  }
  const agent = reservation ? undefined : (runningAgent(card) ?? (await nextAgent(workspace, board, card)));
  if (agent && !agent.hasScreen) throw noTerminalError(agent.name);
  await record(workspace, board, { type: 'taken-over', story: id, screen });
}

/** Cancels a take-over that the user no longer waits for. If the lane is reserved already, it goes back to the loop. */
export async function withdrawTakeOver(workspace: string, id: string): Promise<void> {
  const board = await readBoard(workspace);
  await record(workspace, board, { type: 'withdrawn', story: id });
}

/** Sends what the story's lane holds through the gate. */
export async function checkNow(workspace: string, id: string): Promise<void> {
  const { board, card } = await readStory(workspace, id, 'checkNow');
  const waitsFor = board.cards.filter((other) => card.dependsOn.includes(other.id) && blocksDependants(other));
  if (waitsFor.length > 0) {
    throw new UserError({
      kind: 'story-blocked',
      cause: t`${id} waits for ${listed(waitsFor.map((other) => other.id))}.`,
      remedy: t`Run or skip those stories first.`,
    });
  }
  if (card.reservation) await saveLaneFiles(workspace, card.reservation.lane);
  await record(workspace, board, { type: 'check-asked', story: id });
}

/** Closes the story's terminal, if it has one, and gives its work to a headless agent with a new set of attempts. */
export async function handBack(workspace: string, id: string): Promise<void> {
  const { board, card } = await readStory(workspace, id, 'handBack');
  if (card.reservation) await saveLaneFiles(workspace, card.reservation.lane);
  await record(workspace, board, { type: 'handed-back', story: id });
  if (card.reservation) await closeTerminal(workspace, card.reservation.lane);
}

function runningAgent({ attempt, builder }: Card): Card['builder'] {
  return attempt?.phase === 'agent' ? builder : undefined;
}

async function nextAgent(workspace: string, { branch }: Board, card: Card): Promise<NonNullable<Card['builder']>> {
  const agentPool = await AgentPool.resolve(workspace, readConfig(workspace), [card]);
  const agent = agentPool.latestAgentOf(card, new Journal(workspace, branch).read());
  return { name: agent.name, hasScreen: agent.inTerminal !== undefined };
}
