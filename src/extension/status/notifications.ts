import { t } from '@vscode/l10n';
import type * as vscode from 'vscode';
import { fixButtons, publishButton, reservedButtons, type CommandButton } from '../../protocol/buttons';
import { countNeedingUser, countOf, isFinished, type Board } from '../../sprint/board';
import { hasTerminal } from '../../sprint/journal/reservation';
import { isHeld } from '../../sprint/journal/story-record';
import { oneLine, shorten } from '../../sprint/text';
import {
  describeDenied,
  describeEnding,
  describeFailure,
  describeNeed,
  describeUnpublished,
} from '../../sprint/wording';
import { buttonFor, SHOW_SPRINT, showProblem, tell, type Button } from '../dialogs/messages';
import type { Folders } from '../workspace/folders';
import type { SprintFolder } from '../workspace/sprint-folder';

/** Interrupts the user only for a story that needs them, a Watcher that has given up, and the end of a run. */
export function notifyOfRuns(folders: Folders): vscode.Disposable {
  /** For each folder, the start time of the last run that was seen to end. A failed start still shows that ending. */
  const lastEnded = new Map<string, number | undefined>();
  return folders.onDidChangeFolder(({ folder, before: { board: before, watcher: watched } }) => {
    const { board } = folder.state;
    const isNews = board?.since !== lastEnded.get(folder.id);
    if (board && !board.running) lastEnded.set(folder.id, board.since);
    if (!board || !before?.running || !isNews) return;
    const where = folders.all.filter(({ hasSprint }) => hasSprint).length > 1 ? `${folder.workspaceFolder.name}: ` : '';
    const show: Button = { ...SHOW_SPRINT, press: () => folders.choose(folder).then(SHOW_SPRINT.press) };
    const notice = { folder, board, where, show };
    const { running, trouble } = folder.state.watcher ?? {};
    if (!running && trouble !== undefined && trouble !== watched?.trouble)
      tell('Warning', where + t`The Watcher has stopped. ${trouble}`, show);
    notifyOfAttempts(notice, before);
    notifyOfUnpublished(notice, before);
    if (!board.running) notifyOfEnding(notice);
    // If nothing else can run, the notification of the run's ending reports these stories instead.
    else if (countOf(board, 'ready') + countOf(board, 'running') > 0) notifyOfBlocked(notice, before);
  });
}

interface Notice {
  folder: SprintFolder;
  board: Board;
  where: string;
  show: Button;
}

/** Reports an agent's permission request, and the gate's result for a story that is open in a terminal. */
function notifyOfAttempts({ folder, board, where, show }: Notice, before: Board): void {
  const olds = new Map(before.cards.map((card) => [card.id, card]));
  for (const card of board.cards) {
    const { id, attempt, reservation, failure } = card;
    const old = olds.get(id);
    if (attempt?.ask && attempt.ask.id !== old?.attempt?.ask?.id) {
      // There is no reply button: by the time it is pressed, the agent may be asking for something else.
      tell('Warning', where + t`${id} asks for permission: ${shorten(oneLine(attempt.ask.text), 300)}`, show);
    }
    if (!board.running || !hasTerminal(reservation) || card.need) continue;
    const next = reservedButtons(card)
      .slice(0, 1)
      .map((action) => buttonFor(action, folder));
    if (card.holdsUpRun && !old?.holdsUpRun) {
      tell('Information', where + t`${id} landed. The next story starts when you close its terminal.`, ...next);
    } else if (failure && card.attempts > (old?.attempts ?? 0)) {
      tell('Warning', `${where}${id}: ${describeFailure(failure)}`, ...next);
    }
  }
}

function notifyOfUnpublished({ folder, board, where }: Notice, before: Board): void {
  const known = new Set(before.cards.filter(({ unpublished }) => unpublished?.failure).map(({ id }) => id));
  for (const card of board.cards) {
    const failure = card.unpublished?.failure;
    if (!failure || known.has(card.id)) continue;
    const actions: CommandButton[] = [publishButton(card), { title: t`Show Log`, command: 'showLog', story: card.id }];
    tell('Warning', where + describeUnpublished(card, failure), ...actions.map((action) => buttonFor(action, folder)));
  }
}

function notifyOfBlocked({ folder, board, where, show }: Notice, before: Board): void {
  const known = new Set(before.cards.filter(({ need }) => need).map(({ id }) => id));
  for (const card of board.cards) {
    const { id, need } = card;
    if (!need || known.has(id) || need.reason === 'reserved') continue;
    const why = need.reason === 'question' ? shorten(oneLine(need.detail), 300) : `${describeNeed(need, card)}.`;
    // The user must see a held change before deciding. Allow and Retry shows the commands before it allows them.
    const actions = isHeld(need) ? [] : fixButtons(card, need).slice(0, need.reason === 'denied' ? 1 : undefined);
    const text = [where + t`${id} needs you. ${why}`, describeDenied(need)].filter(Boolean).join(' ');
    tell('Warning', text, ...actions.map((action) => buttonFor(action, folder)), show);
  }
}

function notifyOfEnding({ folder, board, where, show }: Notice): void {
  const { ending } = board;
  if (!ending || ending.kind === 'stopped') return;
  if (ending.kind === 'refused') {
    showProblem(ending.problem, folder, where);
    return;
  }
  const review: CommandButton = { title: t`Review Sprint`, command: 'reviewSprint' };
  const buttons = isFinished(board) ? [buttonFor(review, folder), show] : [show];
  const isSuccess = (ending.kind === 'finished' && countNeedingUser(board) === 0) || ending.kind === 'paused';
  tell(isSuccess ? 'Information' : 'Warning', where + (describeEnding(board) ?? ''), ...buttons);
}
