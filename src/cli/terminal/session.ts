import { checkNow, handBack, takeOver } from '../../features/interactive/actions';
import { runTerminalSession, type TerminalSessionEnd } from '../../features/interactive/terminal-session';
import { readBoard } from '../../project/board/live-board';
import { Cancelled, type PromptChoice, type PromptQuestion } from '../../protocol/prompter';
import { UserError } from '../../sprint/problem';
import { canAsk, terminalPrompter } from './prompter';
import { withAgentKeyboard } from './signals';

export function requireKeyboard(): void {
  if (canAsk()) return;
  throw new UserError({
    kind: 'needs-terminal',
    cause: 'An interactive agent needs a terminal.',
    remedy: 'Run this command in a terminal, without a pipe.',
  });
}

/** Gives this terminal to a reserved lane's agent. */
export function openSessionHere(workspace: string, lane: number, signal: AbortSignal): Promise<TerminalSessionEnd> {
  const question = {
    title: 'The conversation could not be opened',
    hint: 'The work so far stays in the lane, whichever you choose.',
  };
  const choices = [
    { value: true, label: 'Start a new conversation' },
    { value: false, label: 'Not now' },
  ] as const;
  const wantsFreshStart = async () => !canAsk() || (await choice<boolean>(signal, question, choices)) === true;
  return withAgentKeyboard(() => runTerminalSession(workspace, lane, { signal, wantsFreshStart }));
}

/** Asks what to do with a story that the user has left unfinished. Returns whether there is more to run. */
export async function askAboutUnfinished(
  workspace: string,
  id: string | undefined,
  signal: AbortSignal,
): Promise<boolean> {
  const card = (await readBoard(workspace)).cards.find((other) => other.id === id);
  if (card?.need?.reason !== 'reserved') return false;
  const next = await choice(
    signal,
    { title: `${card.id} has not landed`, hint: 'Its work is kept, whichever you choose.' },
    [
      { value: () => takeOver(workspace, card.id, 'terminal'), label: 'Continue the same conversation' },
      { value: () => checkNow(workspace, card.id), label: 'Check it as it is' },
      { value: () => handBack(workspace, card.id), label: 'Hand it back to the loop' },
      { value: undefined, label: 'Leave it for later' },
    ],
  );
  await next?.();
  return next !== undefined;
}

/** Returns undefined if the user cancels. */
async function choice<T>(
  signal: AbortSignal,
  question: PromptQuestion,
  choices: readonly [PromptChoice<T>, ...PromptChoice<T>[]],
) {
  try {
    return await terminalPrompter(signal).choose(question, choices);
  } catch (error) {
    if (error instanceof Cancelled) return undefined;
    throw error;
  }
}
