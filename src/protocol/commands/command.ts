// How a command is declared. The manifest, the menus, the command line and the manual's tables all come from this.
import { t } from '@vscode/l10n';
import { cardOf, type Board, type Card } from '../../sprint/board';
import { UserError } from '../../sprint/problem';
import type { NewProblem } from '../../sprint/problem-schema';
import type { FolderState } from '../folder-state';

/** What decides whether the editor offers a command. */
export interface EditorState extends FolderState {
  /** Empty if there is no board. */
  cards: readonly Card[];
  hasSprint: boolean;
  isRunning: boolean;
  hasArchive: boolean;
  hasLearnings: boolean;
  /** Whether more than one folder of the window has a sprint. */
  hasManySprints: boolean;
}

/** Which stories a command is for. */
export interface StoryRule {
  /** The stories that menus and pick lists offer it for. */
  offers: (card: Card) => boolean;
  /** What to say when it is offered for none. Leave it out if the command also works without a story. */
  none?: string;
  /** If it is offered for one story only, and this is true of that story, the user is not asked which. */
  isClearIfAlone?: (card: Card) => boolean;
  /** Says why it cannot be done to this story. A story that is not offered may still be named, unless this refuses it. */
  refuse?: (card: Card, board: Board) => NewProblem | undefined;
}

export interface CommandLineOption {
  description: string;
  choices?: readonly string[];
  byDefault?: number;
  /** The fields of the options that it cannot be given with. */
  conflicts?: string[];
}

/** An action as a command of `ralph-sprint`. Its arguments and options become the fields of the action's input. */
export interface CommandLine {
  /** The command that this one is under, as `linear` is for `linear connect`. */
  parent?: { name: string; description: string };
  name: string;
  description: string;
  /** By field, in order. The words of `<TEXT...>` and `<NAME...>` are joined, and a `FILE` becomes relative to the workspace. */
  args?: Record<string, string | { usage: string; description?: string; choices?: readonly string[] }>;
  /** By flags, such as `--reason <TEXT>`, whose field is `reason`. The value of `<N>` is a whole number. */
  options?: Record<string, string | CommandLineOption>;
  /** Set it if the text may start with a dash, as in "--force is fine". */
  takesDashes?: true;
  /** More for the end of `--help`. */
  moreHelp?: string;
}

export interface CommandSpec {
  /** Its name in the editor. Without one, it is only on the command line. */
  title?: string;
  /** What it does, for the manual. A command that has this is in the palette, unless it is a member of a group. */
  help?: string;
  /** For a group, the commands that it lists, in order. */
  members?: readonly string[];
  icon?: string | { light: string; dark: string };
  /** A `when` clause that disables its button. */
  enablement?: string;
  /** When the editor offers it. By default, that is whenever the folder has a sprint. */
  when?: (state: EditorState) => boolean;
  /** In place of `when`, for a fact that only the editor knows and publishes itself. */
  contextKey?: string;
  /** For a command that acts on one story. The user is asked which, unless its input has a `story`. */
  story?: StoryRule;
  /** Its group and position in a story's menu, and in the submenus of the view. */
  menus?: Partial<Record<'story' | 'planMenu' | 'runMenu' | 'sprintMenu' | 'settingsMenu', string>>;
  /** It is offered in any folder, even before the extension is active. */
  beforeSetUp?: true;
  /** It only shows something, so it works in Restricted Mode. */
  onlyShows?: true;
  /** The editor saves the sprint's open files before an action, unless this is set. */
  leavesFilesUnsaved?: true;
  cli?: CommandLine;
}

export type CommandSpecs = Record<string, CommandSpec>;

/** Whether the editor offers the command now. */
export function isAvailable({ when, story, beforeSetUp }: CommandSpec, state: EditorState): boolean {
  return (
    (when?.(state) ?? beforeSetUp ?? state.hasSprint) && (story?.none === undefined || state.cards.some(story.offers))
  );
}

/** Returns the story, or throws if the rule refuses it. */
export function requireStory(board: Board, id: string, { refuse }: Pick<StoryRule, 'refuse'>): Card {
  const card = cardOf(board, id);
  const problem = refuse?.(card, board);
  if (problem) throw new UserError(problem);
  return card;
}

export function refuseDone({ id, state }: Card): NewProblem | undefined {
  if (state !== 'done') return undefined;
  return {
    kind: 'wrong-state',
    cause: t`${id} is done.`,
    remedy: t`To reopen the story, undo it or set its "passes" to false.`,
  };
}

export const isStopped = ({ hasSprint, isRunning }: EditorState): boolean => hasSprint && !isRunning;

export const hasBranch = ({ board }: EditorState): boolean => board !== undefined && board.baselines.length > 0;
