// An action is something that the user can do, written once. The command line and the editor both run it.
import { t } from '@vscode/l10n';
import * as z from 'zod';
import type { RemoteAccess } from '../git/remote';
import { COMMANDS, type NamesWith } from '../protocol/commands/catalogue';
import { requireStory, type CommandSpec } from '../protocol/commands/command';
import type { PromptChoice, Prompter } from '../protocol/prompter';
import type { RunScope } from '../runner/start/start';
import type { Board, Card } from '../sprint/board';
import { UserError } from '../sprint/problem';
import { AGENT_NAMES } from '../sprint/settings/choices';
import { STATE_NAMES } from '../sprint/wording';
import type { KeyStore } from '../trackers/definition';
import type { SignIn } from '../trackers/github/sign-in';
import type { PlanningFrontEnd } from './planning/requests';

export type LoopRequest = Omit<RunScope, 'interactive'> & { iterations?: number; interactive?: boolean };

/** How an action runs the loop. On the command line a run is in the foreground, so `start` and `resume` wait for its end. */
export interface LoopControl {
  /** Whether a decision may start a run that the user has not asked for. Only the editor does that. */
  readonly restarts: boolean;
  /** Starts a run as Start Loop does, with any questions that a first run has. */
  start(request: LoopRequest): Promise<void>;
  /** Starts a run with no questions. Use `continueLoop` or `runOnly`, which know when that is right. */
  resume(request: LoopRequest): Promise<void>;
  /** Returns once the run that was started has ended. */
  ended(): Promise<void>;
}

export interface ActionContext {
  workspace: string;
  prompt: Prompter;
  loop: LoopControl;
  /** Who could answer if git asks for a password. */
  user: RemoteAccess['user'];
  signIn: SignIn;
  /** Returns the path of the `ralph-sprint` bundle. */
  commandPath: () => string;
  planning: PlanningFrontEnd;
  /** Where trackers' keys are saved. The command line has none, and reads them from the environment. */
  keys?: KeyStore;
}

export interface Action<Input, Output> {
  /** `run` asks the user for any optional field that it needs. */
  input: z.ZodType<Input>;
  /** If it returns a string, the command line prints that. The editor does not, since its view shows the result. */
  run: (input: Input, context: ActionContext) => Output | Promise<Output>;
}

export function action<Shape extends z.ZodRawShape, Output>(
  shape: Shape,
  run: Action<z.output<z.ZodObject<Shape>>, Output>['run'],
): Action<z.output<z.ZodObject<Shape>>, Output> {
  return { input: z.object(shape), run };
}

/** Returns the story with this id, or the one that the user picks. It throws if the command cannot be done to it. */
export async function chooseStory(
  name: NamesWith<{ story: { none: string } }>,
  board: Board,
  id: string | undefined,
  prompt: Pick<Prompter, 'choose'>,
): Promise<Card> {
  const { title = '', story: rule }: CommandSpec & { story: { none: string } } = COMMANDS[name];
  if (id !== undefined) return requireStory(board, id, rule);
  const offered = board.cards.filter(rule.offers);
  const [first] = offered;
  if (!first)
    throw new UserError({
      kind: 'nothing-to-do',
      cause: rule.none,
      remedy: t`The Ralph Sprint view shows the state of each story.`,
    });
  const isClear = offered.length === 1 && rule.isClearIfAlone?.(first);
  const picked = isClear ? first.id : await prompt.choose({ title, hint: t`Which story?` }, offered.map(storyChoice));
  return requireStory(board, picked, rule);
}

export function storyChoice({ id, title, state }: Card): PromptChoice<string> {
  return { value: id, label: `${id}: ${title}`, description: STATE_NAMES[state] };
}

/** Returns only if the user agrees. */
export function confirmDeletion(prompt: Prompter, title: string, hint: string): Promise<void> {
  const withoutAsking = t`Nothing was deleted. To delete without confirmation, add --yes.`;
  return prompt.confirm({ title, hint, withoutAsking, isWarning: true }, t`Delete`);
}

/** The input of an action that starts an agent. */
export const agentInput = {
  agent: z.enum(AGENT_NAMES).optional(),
  model: z.string().trim().min(1).optional(),
  interactive: z.boolean().optional(),
};
