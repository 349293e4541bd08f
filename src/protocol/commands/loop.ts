// Starting and steering the loop.
import { t } from '@vscode/l10n';
import { countOf, isOpen, type Board, type Card } from '../../sprint/board';
import type { NewProblem } from '../../sprint/problem-schema';
import { AGENT_NAMES, isKnownAgent, MAX_LANES } from '../../sprint/settings/choices';
import { isCheckpoint } from '../../sprint/stories/checkpoints';
import { listed } from '../../sprint/text';
import { EXIT_CODES_HELP } from '../exit-codes';
import {
  isStopped,
  refuseDone,
  type CommandLine,
  type CommandSpecs,
  type EditorState,
  type StoryRule,
} from './command';

const READY = {
  offers: ({ state }) => state === 'ready',
  none: t`No story is ready.`,
  refuse: refuseToRun,
} satisfies StoryRule;

const ASKING = {
  offers: ({ attempt }) => attempt?.ask !== undefined,
  none: t`No agent is asking for permission.`,
  refuse(card) {
    const remedy = t`A request that nobody answers in time is denied ("limits.askSeconds").`;
    return (
      refuseDone(card) ??
      (card.attempt?.ask
        ? undefined
        : { kind: 'nothing-to-do', cause: t`${card.id}'s agent is not asking for permission.`, remedy })
    );
  },
} satisfies StoryRule;

/** The options of the commands that start an agent. */
export const AGENT_OPTIONS = {
  '--agent <NAME>': { description: 'use this agent', choices: AGENT_NAMES },
  '--model <NAME>': 'use this model',
} satisfies CommandLine['options'];

export const LOOP_COMMANDS = {
  startLoop: {
    title: t`Start Loop`,
    help: 'Runs stories until no more can start',
    icon: '$(play)',
    // A run says what is wrong with files that cannot be read, and only a run can tell whether a tracker has more work.
    when: (state) =>
      isStopped(state) &&
      (!state.board ||
        state.cards.some(
          (card) => isOpen(card) || card.unpublished !== undefined || card.landed?.unclean === 'cache',
        ) ||
        (state.board.tracker ?? state.board.promptLoop ?? state.board.pendingSprintReview) !== undefined),
  },
  startInteractive: {
    title: t`Start Loop (Interactive)`,
    help: 'Starts the loop, with each agent [in a terminal](../guides/terminal.md)',
    when: ({ cards, isRunning, isKnown }) => cards.some(isOpen) && !isRunning && isKnown?.builder === true,
    menus: { runMenu: '1@1' },
  },
  startAndWait: {
    title: t`Start Loop and Wait for New Work`,
    help: 'Starts the loop, and [keeps it running](trackers.md#for-every-tracker) when no story is left',
    when: isStopped,
    menus: { runMenu: '1@2' },
  },
  runStory: {
    title: t`Run Story`,
    help: 'Runs only one story',
    when: isStopped,
    story: READY,
    menus: { story: '1_fix@1' },
  },
  runInTerminal: {
    title: t`Run Story in Terminal`,
    help: 'Runs only one story, with its agent in a terminal',
    when: (state) => isStopped(state) && hasKnownAgent(state),
    story: READY,
    menus: { story: '1_yours@1' },
  },
  pauseLoop: {
    title: t`Pause After This Story`,
    help: 'Ends the run when this story has landed or needs you',
    icon: '$(debug-pause)',
    when: (state) => state.isRunning && !isRunningMany(state),
  },
  // A command's title cannot change, so the palette shows this one while several stories run.
  pauseLanes: {
    title: t`Pause After These Stories`,
    help: 'Ends the run when each running story has landed or needs you',
    when: isRunningMany,
  },
  stopLoop: {
    title: t`Stop Loop`,
    help: 'Ends the run now, and keeps the work',
    icon: '$(debug-stop)',
    // A killed runner may have left an agent in a terminal, or a process that escaped its lifeline.
    when: ({ isRunning, board }) => isRunning || board?.ending?.kind === 'crashed',
    leavesFilesUnsaved: true,
    cli: { name: 'stop', description: "stop the workspace's runner, and wait until it has exited" },
  },
  setLanes: {
    title: t`Set Lanes`,
    help: 'Sets how many agents [work at once](parallel.md), even during a run',
    menus: { settingsMenu: '1@3' },
    cli: {
      name: 'lanes',
      description: 'set how many agents work at once, even during a run; without N, print the current number',
      args: { count: { usage: '[N]', description: `from 1 to ${MAX_LANES}` } },
    },
  },
  retryNow: {
    title: t`Retry Now`,
    help: 'Ends the wait for a usage limit or an outage',
    when: ({ board }) => board !== undefined && isWaiting(board),
    menus: { runMenu: '1@4' },
    leavesFilesUnsaved: true,
    cli: { name: 'retry-now', description: 'end the wait for a usage limit or an outage' },
  },
  // These two are not in the palette, where the user would allow a request without seeing it.
  allowOnce: { title: t`Allow the Request Once`, story: ASKING, leavesFilesUnsaved: true },
  allowAlways: { title: t`Always Allow the Request`, story: ASKING },
  deny: {
    title: t`Deny the Request`,
    help: "Denies an agent's [permission request](agents.md#requests)",
    story: ASKING,
    menus: { story: '1_fix@2' },
    leavesFilesUnsaved: true,
  },
  permit: {
    story: ASKING,
    cli: {
      name: 'permit',
      description: "reply to a permission request from a story's agent",
      args: { story: '<ID>', reply: { usage: '<REPLY>', choices: ['once', 'always', 'no'] } },
    },
  },
  loopOnPrompt: {
    title: t`Loop on Prompt`,
    help: 'Starts [a prompt loop](runs.md#the-prompt-loop)',
    when: isStopped,
    menus: { runMenu: '1@3' },
    cli: {
      name: 'loop',
      description: 'run a fresh agent on one prompt, again and again, until it reports that the work is done',
      args: {
        file: {
          usage: '[FILE]',
          description: "the prompt file; by default the current loop's prompt, or else PROMPT.md",
        },
      },
      options: {
        '-p, --prompt <TEXT>': 'the text of the prompt',
        '--promise <PHRASE>': 'the text that ends the loop; by default LOOP_COMPLETE',
        '-n, --iterations <N>': 'run at most N iterations',
        '--archive': 'archive the current sprint even if it has unfinished stories',
        ...AGENT_OPTIONS,
        '-i, --interactive': "open each iteration's agent in this terminal",
      },
      moreHelp: EXIT_CODES_HELP,
    },
  },
  returnToCheckpoint: {
    title: t`Return to Checkpoint`,
    help: "Restores the files to a prompt loop's checkpoint",
    when: (state) => isStopped(state) && state.board?.promptLoop !== undefined,
    story: {
      offers: ({ landed }) => landed?.changed === true,
      none: t`No checkpoint has landed.`,
      refuse: (card, board) =>
        card.landed && isCheckpoint(board, card)
          ? undefined
          : {
              kind: 'not-landed',
              cause: t`${card.id} is not a checkpoint that has landed.`,
              remedy: t`Choose a checkpoint from the board.`,
            },
    },
    menus: { story: '3_edit@4' },
    cli: {
      name: 'return-to',
      description: "land a commit that restores the files to a prompt loop's checkpoint",
      args: { story: '<ID>' },
    },
  },
  runCheck: { title: t`Run Check`, help: 'Runs the check on your own files', icon: '$(beaker)' },
} satisfies CommandSpecs;

/** Says why a story could not start in a run of itself and the `others`. */
export function refuseToRun(card: Card, { cards }: Board, others: readonly string[] = []): NewProblem | undefined {
  const { id, state, blockedBy, reservation, unpublished } = card;
  if (state === 'done') return unpublished ? undefined : refuseDone(card);
  if (state === 'skipped')
    return { kind: 'wrong-state', cause: t`${id} is skipped.`, remedy: t`Retry it to bring it back.` };
  if (card.need?.reason === 'gone')
    return {
      kind: 'wrong-state',
      cause: t`The work of ${id} is no longer on the branch.`,
      remedy: t`Restore the story, or retry it to build it again.`,
    };
  if (state === 'needs-you' && !reservation)
    return { kind: 'wrong-state', cause: t`${id} needs you.`, remedy: t`Answer or retry it first.` };
  // The run itself publishes the ones that have landed.
  const waits = blockedBy.filter(
    (other) => !others.includes(other) && !cards.find((one) => one.id === other)?.unpublished,
  );
  return waits.length > 0
    ? {
        kind: 'story-blocked',
        cause: t`${id} is waiting for ${listed(waits)}.`,
        remedy: t`Run or skip those stories first.`,
      }
    : undefined;
}

export function isWaiting({ wait, waitsAside }: Board): boolean {
  return wait !== undefined || waitsAside.length > 0;
}

/** Only an agent that is known by name has a screen of its own and a sign-in. */
export function hasKnownAgent({ isKnown, cards }: EditorState): boolean {
  return isKnown?.any === true || cards.some(({ agent }) => agent !== undefined && isKnownAgent(agent));
}

function isRunningMany({ board }: EditorState): boolean {
  return board !== undefined && countOf(board, 'running') > 1;
}
