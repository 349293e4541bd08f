import * as vscode from 'vscode';
import { callsOnUser, countOf, isFinished, type Board } from '../sprint/board';
import { describeProblem, type Problem } from '../sprint/problem';
import { plural } from '../sprint/text';
import { describeEnding, describeProgress, nameWait, PHASE_NAMES } from '../sprint/wording';
import { OPEN_VIEW } from './command-ids';
import type { Folders } from './folders';

export function showStatusBar(folders: Folders): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('progress', vscode.StatusBarAlignment.Left);
  item.name = 'Ralph Sprint';
  item.command = OPEN_VIEW;
  const update = () => {
    const { board, problem } = folders.current?.state ?? {};
    if (!board) {
      item.hide();
      return;
    }
    const stuck = callsOnUser(board);
    const text = `Ralph: ${describeProgress(board)}${stuck > 0 ? ` · ${plural(stuck, 'needs', 'need')} you` : ''}`;
    item.text = `$(${iconOf(board, problem)}) ${text}`;
    item.accessibilityInformation = { label: text, role: 'button' };
    item.tooltip = problem ? describeProblem(problem) : tooltipOf(board);
    item.show();
  };
  return vscode.Disposable.from(item, folders.onDidChange(update));
}

function iconOf(board: Board, problem: Problem | undefined): string {
  if (board.wait) return 'watch';
  if (board.running) return 'sync~spin';
  if (problem || board.ending?.kind === 'refused') return 'warning';
  if (countOf(board, 'needs-you') > 0) return 'bell-dot';
  return isFinished(board) ? 'pass' : 'checklist';
}

function tooltipOf(board: Board): string {
  const running = board.cards.flatMap(({ id, title, attempt }) =>
    attempt ? `${PHASE_NAMES[attempt.phase]} ${id}: ${title}` : [],
  );
  if (board.wait) return nameWait(board.wait);
  return running.join('\n') || (describeEnding(board) ?? 'Show the sprint');
}
