// Every action, under the name of its command in `protocol/commands`. Load this file with `import()`: it brings in every feature.
import { t } from '@vscode/l10n';
import * as z from 'zod';
import { followGit } from '../project/board/follow-git';
import { readBoard } from '../project/board/live-board';
import { COMMANDS, type NamesWith } from '../protocol/commands/catalogue';
import type { CommandSpec } from '../protocol/commands/command';
import { UserError } from '../sprint/problem';
import { oneLine } from '../sprint/text';
import { chooseStory, type Action, type ActionContext } from './action';
import { choreActions } from './chores/actions';
import { cleanActions } from './clean/actions';
import { importActions } from './import/actions';
import { interactiveActions } from './interactive/actions';
import { loopActions } from './loop/actions';
import { planningActions } from './planning/actions';
import { promptLoopActions } from './prompt-loop/actions';
import { reviewActions } from './review/actions';
import { sharingActions } from './sharing/actions';
import { shippingActions } from './shipping/actions';
import { sprintActions } from './sprints/actions';
import { storyActions } from './stories/actions';
import { leavingOutActions } from './stories/leaving-out';
import { trackingActions } from './tracking/actions';
import { watcherActions } from './watcher/actions';

const ACTIONS = {
  ...planningActions,
  ...importActions,
  ...cleanActions,
  ...sharingActions,
  ...watcherActions,
  ...storyActions,
  ...leavingOutActions,
  ...loopActions,
  ...choreActions,
  ...interactiveActions,
  ...promptLoopActions,
  ...reviewActions,
  ...sprintActions,
  ...shippingActions,
  ...trackingActions,
} satisfies Partial<Record<keyof typeof COMMANDS, unknown>> & Record<NamesWith<{ cli: object }>, unknown>;

export type ActionName = keyof typeof ACTIONS;
export type ActionInput<Name extends ActionName> = Parameters<(typeof ACTIONS)[Name]['run']>[0];
export type ActionOutput<Name extends ActionName> = Awaited<ReturnType<(typeof ACTIONS)[Name]['run']>>;

/** Checks the input, and runs the action. For an action on one story, it first settles which, and that the story allows it. */
export async function runAction<Name extends ActionName>(
  name: Name,
  given: object & { story?: string },
  context: ActionContext,
): Promise<ActionOutput<Name>> {
  const { input, run } = ACTIONS[name] as Action<unknown, ActionOutput<Name>>;
  await followGit(context.workspace);
  const story = needsStory(name)
    ? (await chooseStory(name, await readBoard(context.workspace), given.story, context.prompt)).id
    : given.story;
  const { data, error } = input.safeParse({ ...given, story });
  if (error)
    throw new UserError({
      kind: 'invalid-input',
      cause: oneLine(z.prettifyError(error)),
      remedy: t`Correct the command's arguments.`,
    });
  return run(data, context);
}

function needsStory(name: keyof typeof COMMANDS): name is NamesWith<{ story: { none: string } }> {
  const { story }: CommandSpec = COMMANDS[name];
  return story?.none !== undefined;
}
