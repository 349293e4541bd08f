// What the user decides about one story.
import { t } from '@vscode/l10n';
import { awaitsApproval, isOpen, isKeptDone, type Board, type Card } from '../../sprint/board';
import { hasTerminal } from '../../sprint/journal/reservation';
import type { NewProblem } from '../../sprint/problem-schema';
import { isCheckpoint } from '../../sprint/stories/checkpoints';
import { STATE_NAMES } from '../../sprint/wording';
import { refuseDone, type CommandSpecs, type StoryRule } from './command';
import { hasKnownAgent, refuseToRun } from './loop';

const isStuckOrSkipped = ({ state }: Card) => state === 'needs-you' || state === 'skipped';

const isReserved = ({ reservation }: Card) => reservation !== undefined;

const hasLanded = ({ landed, need }: Card) => landed !== undefined || need?.reason === 'regressed';

const isInTracker = ({ mirrors, inTracker }: Card) => mirrors !== undefined && inTracker === undefined;

const RESERVED = {
  isClearIfAlone: isReserved,
  offers: (card) => isOpen(card) && card.reservation !== undefined,
  none: t`You have not taken over any story.`,
  refuse: (card) =>
    refuseDone(card) ??
    (card.reservation
      ? undefined
      : {
          kind: 'wrong-state',
          cause: t`You have not taken over ${card.id}.`,
          remedy: t`Take it over or open its lane first.`,
        }),
} satisfies StoryRule;

export const STORY_COMMANDS = {
  addStory: { title: t`Add Story`, help: 'Adds a story to `stories.json`', icon: '$(add)' },
  editStory: {
    title: t`Edit Story`,
    help: 'Opens `stories.json` at a story',
    story: { offers: () => true, none: t`There are no stories.` },
    menus: { story: '3_edit@1' },
    onlyShows: true,
  },
  answer: {
    title: t`Answer Question`,
    help: "Gives your answer to the story's next agent",
    story: { offers: ({ need }) => need?.reason === 'question', none: t`No agent has a question.`, refuse: refuseDone },
    menus: { story: '1_fix@2' },
    cli: {
      name: 'answer',
      description: 'retry a story, with your answer or guidance in its later prompts',
      args: { story: '<ID>', answer: '<TEXT...>' },
      takesDashes: true,
    },
  },
  retry: {
    title: t`Retry Story`,
    help: 'Gives a story a new set of attempts, or runs its failed `afterLandScript` again',
    story: {
      offers: (card) => isStuckOrSkipped(card) || card.unpublished?.failure !== undefined || isKeptDone(card),
      none: t`No story is stuck or skipped.`,
      refuse: (card) => (card.unpublished || isKeptDone(card) ? undefined : refuseRetry(card)),
    },
    menus: { story: '1_fix@5' },
    cli: { name: 'retry', description: 'give a story a new set of attempts', args: { story: '<ID>' } },
  },
  retryWithGuidance: {
    title: t`Retry with Guidance`,
    help: 'Retries a story, with your guidance in its later prompts',
    story: { offers: isStuckOrSkipped, none: t`No story is stuck or skipped.`, refuse: refuseRetry },
    menus: { story: '1_fix@4' },
  },
  allowAndRetry: {
    title: t`Allow and Retry`,
    help: 'Allows what the agent was denied, and retries',
    story: {
      offers: ({ need }) => need?.allow !== undefined,
      none: t`No agent was denied anything.`,
      refuse: refuseDone,
    },
    menus: { story: '1_fix@3' },
    cli: {
      name: 'allow',
      description: "allow the commands that a story's agent was denied, and retry the story",
      args: {
        story: '<ID>',
        prefixes: {
          usage: '[PREFIX...]',
          description: 'the command prefixes to allow, each in quotes; by default, those that status suggests',
        },
      },
    },
  },
  addGuidance: {
    title: t`Add Guidance`,
    help: 'Adds guidance to the later prompts of one story or of all stories',
    story: { offers: ({ state }) => isOpen({ state }) && state !== 'needs-you', refuse: refuseDone },
    menus: { story: '1_fix@6', runMenu: '3@1' },
    cli: {
      name: 'guide',
      description: 'add guidance to the later prompts of all stories, or of one story',
      args: { guidance: '<TEXT...>' },
      options: { '--story <ID>': 'only for this story' },
    },
  },
  skip: {
    title: t`Skip Story`,
    help: 'Leaves a story out, so that it does not block other stories',
    story: { offers: isOpen, none: t`No story is open.`, refuse: refuseDone },
    menus: { story: '3_edit@2' },
    cli: {
      name: 'skip',
      description: 'leave a story out, so that it does not block other stories',
      args: { story: '<ID>' },
      options: {
        '--only': { description: 'skip only this story, and do not ask', conflicts: ['withDependants'] },
        '--with-dependants': 'also skip the stories that depend on it',
      },
    },
  },
  deleteStory: {
    title: t`Delete Story`,
    help: '[Removes a story](stories.md#skipping-and-deleting) from `stories.json`',
    when: ({ board }) => board?.promptLoop === undefined,
    story: {
      offers: (card) => card.state !== 'running' && !isReserved(card) && !hasLanded(card) && !isInTracker(card),
      none: t`No story can be deleted.`,
      refuse: refuseDelete,
    },
    menus: { story: '4_delete@1' },
    cli: {
      name: 'delete',
      description: 'remove a story from the sprint',
      args: { story: '<ID>' },
      options: { '-y, --yes': 'do not ask for confirmation' },
    },
  },
  approve: {
    title: t`Approve Story`,
    help: 'Accepts a held change, or the claim that a story was already done',
    story: {
      offers: awaitsApproval,
      none: t`Nothing needs approval.`,
      refuse(card) {
        const remedy = card.need ? t`Use retry, answer or skip.` : t`Its state is "${STATE_NAMES[card.state]}".`;
        return awaitsApproval(card)
          ? undefined
          : { kind: 'nothing-to-do', cause: t`${card.id} has nothing to approve.`, remedy };
      },
    },
    menus: { story: '1_fix@3' },
    cli: { name: 'approve', description: 'accept a change that needs your approval', args: { story: '<ID>' } },
  },
  undoStory: {
    title: t`Undo Story`,
    help: '[Reverts a landed story](review.md#undo-story), and reopens it',
    when: ({ board }) => board?.promptLoop === undefined,
    story: {
      offers: ({ state, chore }) => state === 'done' && !chore,
      none: t`No story has landed.`,
      refuse: refuseUndo,
    },
    menus: { story: '1_fix@3' },
    cli: {
      name: 'undo',
      description: "revert a landed story's change through the gate, and reopen the story",
      args: { story: '<ID>' },
      options: { '--reason <TEXT>': 'what its next agent should do differently' },
    },
  },
  restoreStory: {
    title: t`Restore Story`,
    help: 'Sends [work that is no longer on the branch](stories.md#work-that-is-no-longer-on-the-branch) through the gate again',
    when: ({ cards }) => cards.some(({ need }) => need?.reason === 'gone'),
    story: {
      offers: ({ need }) => need?.reason === 'gone',
      refuse: ({ id, need, state }) =>
        need?.reason === 'gone'
          ? undefined
          : {
              kind: 'nothing-to-do',
              cause: t`${id} has no work that is missing from the branch.`,
              remedy: t`Its state is "${STATE_NAMES[state]}".`,
            },
    },
    menus: { story: '1_fix@1' },
    cli: {
      name: 'restore',
      description: 'restore work that is no longer on the branch, for one story or for all',
      args: { story: '[ID]' },
    },
  },
  followUp: {
    story: {
      offers: ({ state }) => state === 'done',
      none: t`No story has landed.`,
      refuse: ({ id, state }) =>
        state === 'done'
          ? undefined
          : {
              kind: 'not-landed',
              cause: t`${id} has not landed.`,
              remedy: t`Use "answer" to give guidance to its next agent.`,
            },
    },
    cli: {
      name: 'follow-up',
      description: 'add a story that asks for a change to a landed story',
      args: { story: '<ID>', request: '<TEXT...>' },
      takesDashes: true,
    },
  },
  takeOver: {
    title: t`Take Over`,
    help: 'Moves a story from the loop to [a terminal](../guides/terminal.md)',
    when: (state) => hasKnownAgent(state) || state.cards.some(({ builder }) => builder?.hasScreen),
    story: {
      offers: ({ state, builder, reservation }) =>
        (state === 'running' || state === 'needs-you') && builder?.hasScreen !== false && !reservation,
      none: t`No story is running or stuck.`,
      refuse: (card, board) =>
        refuseDone(card) ??
        (card.state === 'blocked' || card.state === 'skipped' ? refuseToRun(card, board) : undefined),
    },
    menus: { story: '1_yours@2' },
    cli: {
      name: 'take-over',
      description: "continue a story's conversation in this terminal",
      args: { story: '<ID>' },
    },
  },
  continueInTerminal: {
    title: t`Continue in Terminal`,
    help: 'Tells the agent to read its prompt again',
    story: RESERVED,
    menus: { story: '1_yours@3' },
  },
  checkNow: {
    title: t`Check Now`,
    help: 'Sends a story that you have taken over through the gate',
    story: RESERVED,
    menus: { story: '1_yours@3' },
    cli: {
      name: 'check-now',
      description: 'send a story that you have taken over through the gate',
      args: { story: '<ID>' },
    },
  },
  handBack: {
    title: t`Hand Back`,
    help: 'Returns a story that you have taken over to the loop',
    story: RESERVED,
    menus: { story: '1_yours@4' },
    cli: {
      name: 'hand-back',
      description: 'return a story that you have taken over to the loop',
      args: { story: '<ID>' },
    },
  },
  closeTerminal: {
    title: t`Close the Agent's Terminal`,
    help: 'Stops the agent that is running in a terminal',
    story: {
      offers: ({ reservation }) => hasTerminal(reservation),
      none: t`No agent is in a terminal.`,
      isClearIfAlone: isReserved,
    },
    menus: { story: '1_yours@6' },
  },
  openLane: {
    title: t`Open Lane`,
    help: "Opens a story's work in a window, so that you can fix it yourself",
    story: {
      offers: (card) => isOpen(card) && (card.state !== 'running' || card.reservation !== undefined),
      none: t`There is no open story that is not running.`,
      isClearIfAlone: isReserved,
      refuse: (card) =>
        card.state === 'running' && !card.reservation
          ? {
              kind: 'story-running',
              cause: t`${card.id} is running.`,
              remedy: t`Take it over, or stop the loop first.`,
            }
          : refuseDone(card),
    },
    menus: { story: '1_yours@5' },
    cli: {
      name: 'open-lane',
      description: "put a story's work in a lane so that you can fix it, and print the lane's folder",
      args: { story: '<ID>' },
    },
  },
} satisfies CommandSpecs;

function refuseRetry(card: Card): NewProblem | undefined {
  if (card.need?.reason !== 'gone' || !card.chore) return refuseDone(card);
  return {
    kind: 'unsupported',
    cause: t`An agent cannot build ${card.id} again, because git created its change.`,
    remedy: t`Restore it, or skip it.`,
  };
}

function refuseDelete(card: Card, board: Board): NewProblem | undefined {
  const { id, state, reservation } = card;
  if (isCheckpoint(board, card))
    return {
      kind: 'prompt-loop',
      cause: t`${id} is a checkpoint of a prompt loop.`,
      remedy: t`Return to an earlier checkpoint instead.`,
    };
  if (hasLanded(card)) {
    return {
      kind: 'landed',
      cause: t`${id} has landed, and deleting it would not remove its change from the branch.`,
      remedy: t`Undo it first.`,
    };
  }
  if (reservation?.due) {
    return {
      kind: 'unsaved-edits',
      cause: t`The work in the lane of ${id} has not been saved yet.`,
      remedy: t`Skip the story and start the loop, which saves that work. Then delete it.`,
    };
  }
  if (reservation)
    return { kind: 'story-reserved', cause: t`You have taken over ${id}.`, remedy: t`Hand it back first.` };
  if (state === 'running')
    return { kind: 'story-running', cause: t`${id} is running.`, remedy: t`Skip it or stop the loop first.` };
  if (!board.tracker || !isInTracker(card)) return undefined;
  return {
    kind: 'tracker-owned',
    cause: t`${id} comes from a tracker, so the next run would add it again.`,
    remedy: t`Skip it, or close it in the tracker.`,
  };
}

function refuseUndo(card: Card, board: Board): NewProblem | undefined {
  const { id, state, chore } = card;
  if (state !== 'done')
    return { kind: 'not-landed', cause: t`${id} has not landed.`, remedy: t`Its state is "${STATE_NAMES[state]}".` };
  if (isCheckpoint(board, card))
    return {
      kind: 'prompt-loop',
      cause: t`${id} is a checkpoint.`,
      remedy: t`Return to the previous checkpoint instead.`,
    };
  if (chore?.undoes !== undefined)
    return { kind: 'unsupported', cause: t`${id} is itself an undo.`, remedy: t`Run ${chore.undoes} again instead.` };
  return (
    chore && {
      kind: 'unsupported',
      cause: t`${id} is a merge. After an undo, git would never merge those commits again.`,
      remedy: t`Add a story that fixes the problem instead.`,
    }
  );
}
