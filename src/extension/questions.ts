// Asking the user something at the top of the window. Each function throws `Cancelled` if they back out.
import * as vscode from 'vscode';
import { Cancelled, type Choice } from '../runner/set-up/interviewer';
import type { Card } from '../sprint/board';
import { Refusal } from '../sprint/problem';
import { STATE_NAMES } from '../sprint/wording';
import { withoutIcons, withoutLinks } from './inert-text';
import type { SprintFolder } from './sprint-folder';

export async function askText(options: vscode.InputBoxOptions): Promise<string> {
  const prompt = options.prompt && withoutLinks(options.prompt);
  return answered(await vscode.window.showInputBox({ ...options, prompt, ignoreFocusOut: true }));
}

export async function askChoice<T>(
  options: vscode.QuickPickOptions,
  choices: readonly (Choice<T> & { description?: string })[],
): Promise<T> {
  const items = choices.map(({ value, label, detail, description }) => ({
    value,
    label: withoutIcons(label),
    detail: detail && withoutIcons(detail),
    description: description && withoutIcons(description),
  }));
  return answered(await vscode.window.showQuickPick(items, { ...options, ignoreFocusOut: true })).value;
}

export async function askStories(options: vscode.QuickPickOptions, cards: readonly Card[]): Promise<string[]> {
  const items = cards.map((card) => ({ id: card.id, label: withoutIcons(labelOf(card)) }));
  const picked = await vscode.window.showQuickPick(items, { ...options, canPickMany: true, ignoreFocusOut: true });
  return answered(picked).map(({ id }) => id);
}

export interface StoryQuestion {
  title: string;
  among: (card: Card) => boolean;
  /** The cause to refuse with when no story fits. */
  none: string;
}

/** The story that a command was given, or else the one that the user picks. */
export async function whichStory(
  folder: SprintFolder,
  id: string | undefined,
  { title, among, none }: StoryQuestion,
): Promise<Card> {
  const { cards } = folder.readBoard();
  const fitting = cards.filter(id === undefined ? among : (card) => card.id === id);
  const [first] = fitting;
  if (!first) {
    const cause = id === undefined ? none : `No story has the id "${id}".`;
    throw new Refusal({ cause, remedy: 'The Ralph Sprint view shows where each story stands.' });
  }
  if (id !== undefined) return first;
  const choices = fitting.map((card) => ({ value: card, label: labelOf(card), description: STATE_NAMES[card.state] }));
  return askChoice({ title, placeHolder: 'Which story?' }, choices);
}

function labelOf({ id, title }: Card): string {
  return `${id}: ${title}`;
}

function answered<T>(answer: T | undefined): T {
  if (answer === undefined) throw new Cancelled();
  return answer;
}
