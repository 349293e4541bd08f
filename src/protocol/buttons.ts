// The buttons that the editor offers in each situation. The view and the notifications share them.
import { t } from '@vscode/l10n';
import { isKeptDone, type Board, type Card } from '../sprint/board';
import type { BlockReason } from '../sprint/journal/attempt-schemas';
import { isHeld } from '../sprint/journal/story-record';
import { describeProblem, type Problem } from '../sprint/problem';
import { COMMANDS, type CommandArguments, type CommandName, type NamesWith } from './commands/catalogue';

export interface CommandButton extends CommandArguments {
  title: string;
  command: CommandName;
}

export const MANAGE_TRUST: CommandButton = { title: t`Manage Trust`, command: 'manageTrust' };

export const SHIP_BUTTONS: readonly CommandButton[] = [
  { title: t`Close Sprint…`, command: 'closeSprint' },
  { title: t`Sprint Report`, command: 'sprintReport' },
];

const SHOW_LOG: CommandButton = { title: t`Show Log`, command: 'showLog' };

const ALLOW_IN_SANDBOX: CommandButton = { title: t`Allow in the Sandbox…`, command: 'allowInSandbox' };

/** The buttons for these lead to the fix, and the file's own text is not what is wrong. */
const WITHOUT_PLACE: readonly Problem['kind'][] = [
  'no-agent',
  'no-stories',
  'commit-message',
  'red-check',
  'broken-machine',
  'blocked-path',
];

/** The text shown beside `problemButtons`. */
export function problemText(problem: Problem): string {
  return describeProblem(WITHOUT_PLACE.includes(problem.kind) ? { ...problem, place: undefined } : problem);
}

/** The program output to show with a problem. A failed check's output is left out, since it is long and has a log. */
export function problemOutput({ kind, output }: Problem): string | undefined {
  return kind === 'red-check' || kind === 'broken-machine' || kind === 'blocked-path' ? undefined : output;
}

export function problemButtons({ kind, place }: Problem): CommandButton[] {
  const name = place?.file.slice(place.file.lastIndexOf('/') + 1);
  const openFile: CommandButton[] = name === undefined ? [] : [{ title: t`Open ${name}`, command: 'openProblem' }];
  switch (kind) {
    case 'untrusted':
      return [MANAGE_TRUST];
    case 'not-set-up':
      return [{ title: t`Set Up`, command: 'setUp' }];
    case 'no-repository':
    case 'no-commit':
      return [{ title: t`Open Source Control`, command: 'openSourceControl' }];
    case 'no-identity':
      return [{ title: t`Set Name and Email…`, command: 'setIdentity' }];
    case 'no-agent':
      return [{ title: t`Choose Agent`, command: 'chooseAgent' }, ...openFile];
    case 'no-stories':
      return [
        { title: t`Quick Plan`, command: 'quickPlan' },
        { title: t`Add Story`, command: 'addStory' },
      ];
    case 'commit-message':
      return [{ title: t`Set Commit Message…`, command: 'setCommitMessage' }, ...openFile];
    case 'signed-out':
    case 'billing':
      return [{ title: t`Sign In`, command: 'signIn' }];
    case 'no-linear':
      return [{ title: t`Connect Linear`, command: 'connectLinear' }];
    case 'not-tasks':
      return [{ title: t`Plan from Document`, command: 'planFromDocument', file: place?.file }, ...openFile];
    case 'base-moved':
      return [{ title: t`Update from Base`, command: 'updateFromBase' }];
    case 'blocked-path':
      return [ALLOW_IN_SANDBOX, SHOW_LOG, ...openFile];
    case 'broken-machine':
      return [SHOW_LOG];
    case 'red-check':
      return [SHOW_LOG, ...openFile, { title: t`Add a Story to Fix It`, command: 'addCheckStory' }];
    default:
      return openFile;
  }
}

const GUIDE: CommandButton = { title: t`Retry with Guidance…`, command: 'retryWithGuidance' };

const REVIEW: CommandButton = { title: t`Review`, command: 'reviewStory' };

const ALLOW: CommandButton = { title: t`Allow and Retry…`, command: 'allowAndRetry' };

const CHECK_NOW: CommandButton = { title: t`Check Now`, command: 'checkNow' };

export const REPLY_BUTTONS: readonly CommandButton[] = [
  { title: t`Allow Once`, command: 'allowOnce' },
  { title: t`Always`, command: 'allowAlways' },
  { title: t`No`, command: 'deny' },
];

const FIXES: Record<BlockReason['reason'], CommandButton> = {
  question: { title: t`Answer…`, command: 'answer' },
  'already-done': { title: t`Approve`, command: 'approve' },
  guard: { title: t`Send Back…`, command: 'retryWithGuidance' },
  review: REVIEW,
  denied: ALLOW,
  'commit-message': { title: t`Retry`, command: 'retry' },
  checkout: { title: t`Retry`, command: 'retry' },
  attempts: GUIDE,
  'no-change': GUIDE,
  conflict: GUIDE,
  reserved: CHECK_NOW,
  regressed: { title: t`Fix It`, command: 'retry' },
  gone: { title: t`Restore`, command: 'restoreStory' },
};

/** Returns the action that is most likely to unblock the story. */
export function fixButton({ id, failure }: Card, { reason }: BlockReason): CommandButton {
  const isBlocked = reason === 'attempts' && Boolean(failure?.blocked?.length);
  return { ...(isBlocked ? ALLOW_IN_SANDBOX : FIXES[reason]), story: id };
}

/** Returns `fixButton`, and a second action if a denied command may or may not be what stopped the story. */
export function fixButtons(card: Card, need: BlockReason): CommandButton[] {
  const first = fixButton(card, need);
  if (need.reason === 'denied') return [first, fixButton(card, { ...need, reason: 'attempts' })];
  return need.allow ? [first, { ...ALLOW, story: card.id }] : [first];
}

/** For text that was typed on the board and could not be saved. */
export function unsavedButton({ story }: { story: string }): CommandButton {
  return { title: t`Show My Edit`, command: 'openBoard', story };
}

/** For a story whose `afterLandScript` failed. */
export function publishButton({ id }: Card): CommandButton {
  return { title: t`Publish Again`, command: 'retry', story: id };
}

/** Returns the buttons for a story in a reserved lane, with the most likely first. */
export function reservedButtons({ id, state, reservation, failure, holdsUpRun }: Card): CommandButton[] {
  const handBack: CommandButton = { title: t`Hand Back`, command: 'handBack' };
  const continueInTerminal: CommandButton = { title: t`Continue in Terminal`, command: 'continueInTerminal' };
  let actions: CommandButton[] = [CHECK_NOW, { title: t`Show Terminal`, command: 'takeOver' }, handBack];
  if (state === 'done')
    actions = [{ title: holdsUpRun ? t`Close Terminal and Continue` : t`Close Terminal`, command: 'closeTerminal' }];
  else if (reservation?.terminal === undefined)
    actions = [CHECK_NOW, { title: t`Open Lane`, command: 'openLane' }, handBack];
  else if (failure || reservation.terminal === 'closed') actions = [continueInTerminal, CHECK_NOW, handBack];
  return actions.map((action) => ({ ...action, story: id }));
}

/** Returns the detail pane's buttons for a story, other than `fixButton`, with the most likely first. */
export function storyButtons(card: Card, { running, promptLoop }: Board): CommandButton[] {
  const { id, state, attempt, need } = card;
  const offers = (name: NamesWith<{ story: object }>) => COMMANDS[name].story.offers(card);
  const offered: (CommandButton | false)[] = [
    !running && offers('runStory') && { title: t`Run Story`, command: 'runStory' },
    state === 'skipped' && { title: t`Bring Back`, command: 'retry' },
    isKeptDone(card) && { title: t`Build Again`, command: 'retry' },
    attempt !== undefined && SHOW_LOG,
    attempt?.phase === 'agent' && offers('takeOver') && { title: t`Take Over`, command: 'takeOver' },
    offers('reviewStory') && !isHeld(need) && REVIEW,
    card.landed?.changed === true && !promptLoop && offers('undoStory') && { title: t`Undo…`, command: 'undoStory' },
    offers('addGuidance') && { title: t`Add Guidance…`, command: 'addGuidance' },
    !attempt && !need && offers('skip') && { title: t`Skip`, command: 'skip' },
    !promptLoop && offers('deleteStory') && { title: t`Delete…`, command: 'deleteStory' },
  ];
  return offered.filter((action) => action !== false).map((action) => ({ ...action, story: id }));
}
