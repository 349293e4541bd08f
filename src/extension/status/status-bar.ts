import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import type { FolderState } from '../../protocol/folder-state';
import { repoLabel } from '../../protocol/repo-label';
import { countNeedingUser, isFinished, type Board, type Card } from '../../sprint/board';
import type { Phase } from '../../sprint/journal/attempt-schemas';
import { describeProblem, type Problem } from '../../sprint/problem';
import { shorten } from '../../sprint/text';
import { describeEnding, describeProgress, withRepo, nameWait, PHASE_NAMES } from '../../sprint/wording';
import { OPEN_VIEW } from '../commands/command-ids';
import type { Folders } from '../workspace/folders';

export function showStatusBar(folders: Folders): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('progress', vscode.StatusBarAlignment.Left);
  item.name = 'Ralph Sprint';
  item.command = OPEN_VIEW;
  const update = () => {
    const { board, problem, repos, lastError } = folders.current?.state ?? {};
    if (!board) {
      item.hide();
      return;
    }
    const stuck = countNeedingUser(board);
    const current = lastError ? { ...board, ending: undefined } : board;
    const running = board.cards.filter((card) => card.state === 'running' || phaseOf(card, board)).length;
    const facts = [
      board.cards.length > 0 ? describeProgress(board) : t`no stories`,
      running > 1 && t`${running} running`,
      stuck > 0 && (stuck === 1 ? t`1 needs you` : t`${stuck} need you`),
    ];
    const text = t`Ralph: ${facts.filter(Boolean).join(' · ')}`;
    item.text = `$(${iconOf(current, problem)}) ${text}`;
    item.accessibilityInformation = { label: text, role: 'button' };
    item.tooltip = problem ? describeProblem(problem) : tooltipOf(current, repos);
    item.show();
  };
  return vscode.Disposable.from(item, folders.onDidChange(update));
}

function iconOf(board: Board, problem: Problem | undefined): string {
  if (board.wait) return 'watch';
  if (board.running) return 'sync~spin';
  if (problem || board.ending?.kind === 'refused') return 'warning';
  if (countNeedingUser(board) > 0) return 'bell-dot';
  return isFinished(board) ? 'pass' : 'checklist';
}

/** As in the view, a story that is being published is still running. */
function phaseOf({ attempt, unpublished }: Card, { running }: Board): Phase | undefined {
  return attempt?.phase ?? (running && unpublished && !unpublished.failure ? 'after-land' : undefined);
}

function tooltipOf(board: Board, repos: FolderState['repos']): string {
  const running = board.cards.flatMap((card) => {
    const { id, title } = card;
    const phase = phaseOf(card, board);
    return phase ? `${PHASE_NAMES[phase]} ${withRepo(id, repoLabel(repos, card))}: ${shorten(title, 80)}` : [];
  });
  if (board.wait) return nameWait(board.wait);
  return running.join('\n') || (describeEnding(board) ?? t`Show the sprint`);
}
