import * as vscode from 'vscode';
import { problemActions, type Action } from '../protocol/actions';
import { Cancelled } from '../runner/set-up/interviewer';
import { describeProblem, type Problem } from '../sprint/problem';
import { oneLine, shorten } from '../sprint/text';
import { execute, OPEN_VIEW } from './command-ids';
import { openPlace } from './documents';
import { withoutLinks } from './inert-text';
import type { SprintFolder } from './sprint-folder';

export interface Button {
  title: string;
  press: () => unknown;
}

export const SHOW_SPRINT: Button = { title: 'Show Sprint', press: () => vscode.commands.executeCommand(OPEN_VIEW) };

export function buttonFor({ title, command, story }: Action, folder?: SprintFolder): Button {
  return { title, press: () => execute(command, { folder: folder?.id, story }) };
}

/** Returns at once: a notification may stay unanswered for hours. */
export function tell(level: 'Information' | 'Warning' | 'Error', text: string, ...buttons: Button[]): void {
  void vscode.window[`show${level}Message`](withoutLinks(text), ...buttons).then((button) => button?.press());
}

export function showProblem(problem: Problem, folder?: SprintFolder, lead = ''): void {
  const { place, output, kind } = problem;
  // A failed check's output is in its log, and its findings are in Problems.
  const said =
    output === undefined || kind === 'red-check' || kind === 'broken-machine'
      ? ''
      : ` It said: ${shorten(oneLine(output), 500)}`;
  const buttons = problemActions(problem).map((action) =>
    action.command === 'openProblem' && place && folder
      ? { title: action.title, press: () => openPlace(folder, place) }
      : buttonFor(action, folder),
  );
  tell('Error', lead + describeProblem(problem) + said, ...buttons);
}

/** Shows long work in a notification. If the user cancels, the signal aborts with `Cancelled`. */
export async function withProgress<T>(
  title: string,
  work: (say: (step: string) => void, signal: AbortSignal) => Promise<T>,
): Promise<T> {
  return vscode.window.withProgress(
    { title: withoutLinks(title), location: vscode.ProgressLocation.Notification, cancellable: true },
    (progress, token) => {
      const aborter = new AbortController();
      token.onCancellationRequested(() => aborter.abort(new Cancelled()));
      return work((step) => progress.report({ message: withoutLinks(`${step}…`) }), aborter.signal);
    },
  );
}
