// What the user decides about a story. These work with or without a live runner.
import { t } from '@vscode/l10n';
import * as z from 'zod';
import { readBoard, readStory, record } from '../../project/board/live-board';
import { COMMANDS } from '../../protocol/commands/catalogue';
import { requireStory } from '../../protocol/commands/command';
import { requireWords, type Prompter } from '../../protocol/prompter';
import { isOpen, isKeptDone, type Board } from '../../sprint/board';
import { REPLIES, type PermissionReply } from '../../sprint/journal/attempt-schemas';
import { isHeld } from '../../sprint/journal/story-record';
import { UserError } from '../../sprint/problem';
import { SOLE_REPO } from '../../sprint/stories/stories';
import { shorten, unlessBlank } from '../../sprint/text';
import { allowCommands } from '../../store/config-file';
import { setStoryFlag } from '../../store/stories-file';
import { action, storyChoice, type ActionContext } from '../action';
import { continueAndExplain, continueLoop, describeStatus } from '../loop/continue-loop';
import { sendComments } from '../review/comments';
import { splitList } from '../setup/questions';
import { askForAnswer, optionsIn } from './agent-question';

/** It must fit in every later prompt of the story. */
export const MAX_GUIDANCE_LENGTH = 8000;

const story = z.string();

export const storyActions = {
  retry: action({ story }, async ({ story }, context) => {
    const { board, card } = await readStory(context.workspace, story, 'retry');
    if (card.unpublished) await record(context.workspace, board, { type: 'publish-asked', story });
    else {
      if (isKeptDone(card)) await record(context.workspace, board, { type: 'reopened', story });
      await retry(context.workspace, story);
    }
    const result = card.unpublished ? `${story} will be published again.` : `${story} has a new set of attempts.`;
    return `${result} ${await continueAndExplain(context, story)}`;
  }),

  answer: action({ story, answer: z.string().optional() }, async ({ story, answer }, context) => {
    const { card } = await readStory(context.workspace, story, 'answer');
    const text = card.need?.detail ?? '';
    answer ??= await askForAnswer(context.prompt, {
      title: t`Answer ${story}`,
      text,
      options: optionsIn(text),
      mayAskMore: true,
      validate: validateGuidance,
    });
    await retry(context.workspace, story, answer);
    return `${story} has your answer, and a new set of attempts. ${await continueAndExplain(context, story)}`;
  }),

  retryWithGuidance: action({ story }, async ({ story }, context) => {
    const { card } = await readStory(context.workspace, story, 'retryWithGuidance');
    const isSentBack = isHeld(card.need);
    const guidance = await context.prompt.text({
      title: isSentBack ? t`Send Back ${story}` : t`Retry ${story}`,
      hint: isSentBack
        ? t`The next agent gets the change, the reason why it was held, and what you type here. You can leave this empty.`
        : t`The next agent gets your text, the work so far and the last failure. Leave this empty to retry without guidance.`,
      placeholder: t`What should the agent do differently?`,
      validate: validateLength,
    });
    await retry(context.workspace, story, unlessBlank(guidance));
    await continueLoop(context, [story]);
  }),

  addGuidance: action({ story: story.optional(), guidance: z.string().optional() }, async (input, context) => {
    const { workspace } = context;
    const { story, guidance } = await completeGuidance(input, context);
    const board = await readBoard(workspace);
    // Guidance for a stuck story is meant to get it going.
    if (story !== undefined && requireStory(board, story, COMMANDS.addGuidance.story).need) {
      await retry(workspace, story, guidance);
      await continueLoop(context, [story]);
    } else {
      requireGuidance(guidance);
      await record(workspace, board, { type: 'guided', story, text: guidance.trim() });
    }
    return story === undefined
      ? 'Your guidance goes into the later prompts of every story.'
      : `Your guidance goes into the later prompts of ${story}.`;
  }),

  allowAndRetry: action({ story, prefixes: z.array(z.string()).optional() }, async ({ story, prefixes }, context) => {
    const { workspace, prompt } = context;
    const { board, card } = await readStory(workspace, story, 'allowAndRetry');
    const denied = card.need?.allow ?? [];
    prefixes ??= await askPrefixes(story, denied, prompt);
    const commands = prefixes.length > 0 ? prefixes : denied;
    if (commands.length === 0 || commands.some((command) => command.trim() === '')) {
      const remedy = t`Specify the command prefixes to allow, or use retry.`;
      throw new UserError({ kind: 'nothing-to-do', cause: t`There is nothing to allow for ${story}.`, remedy });
    }
    await allow(workspace, board, commands);
    // The next agent is shown the question with this as its answer.
    const answer = shorten(`You may now run ${quoted(commands)}.`, MAX_GUIDANCE_LENGTH);
    await retry(workspace, story, card.need?.reason === 'question' ? answer : undefined);
    return `Agents may now run ${quoted(commands)}, and ${story} has a new set of attempts. ${await continueAndExplain(context, story)}`;
  }),

  permit: action({ story, reply: z.enum(REPLIES) }, ({ story, reply }, { workspace }) =>
    permit(workspace, story, reply),
  ),
  allowOnce: action({ story }, ({ story }, { workspace }) => permit(workspace, story, 'once')),
  allowAlways: action({ story }, ({ story }, { workspace }) => permit(workspace, story, 'always')),
  deny: action({ story }, ({ story }, { workspace }) => permit(workspace, story, 'no')),

  /** A held change must still pass the check, and a story that was done already is never verified. */
  approve: action({ story }, async ({ story }, context) => {
    const { board, card } = await readStory(context.workspace, story, 'approve');
    const wasDoneAlready = card.need?.reason === 'already-done';
    if (wasDoneAlready) setStoryFlag(context.workspace, story, 'passes', true);
    await record(context.workspace, board, { type: 'approved', story });
    const next = describeStatus(await continueLoop(context, [story]));
    return wasDoneAlready
      ? `${story} is marked as done by you, and shows as unverified.`
      : `${story}'s change is approved, and lands if it passes the check. ${next}`;
  }),

  followUp: action({ story, request: z.string() }, async ({ story, request }, context) => {
    const text = request.trim();
    if (text === '')
      throw new UserError({ kind: 'empty', cause: t`The text is empty.`, remedy: t`Describe what should change.` });
    const id = await sendComments(context.workspace, { story, repo: SOLE_REPO }, [{ text }]);
    return `${id} follows up on ${story}. ${await continueAndExplain(context, id)}`;
  }),
};

/** Gives an open story a new set of attempts, with the user's answer or guidance if there is any. */
export async function retry(workspace: string, story: string, guidance?: string): Promise<void> {
  // The story may have landed while the user was typing.
  const { board } = await readStory(workspace, story, 'retryWithGuidance');
  if (guidance !== undefined) requireGuidance(guidance);
  setStoryFlag(workspace, story, 'skip', false);
  await record(workspace, board, { type: 'retried', story, guidance: guidance?.trim() });
}

async function permit(workspace: string, story: string, reply: PermissionReply): Promise<string> {
  const { board, card } = await readStory(workspace, story, 'permit');
  const { id = '', prefixes = [] } = card.attempt?.ask ?? {};
  const commands = reply === 'always' ? prefixes : [];
  if (commands.length > 0) await allow(workspace, board, commands);
  await record(workspace, board, { type: 'replied', story, id, reply });
  return reply === 'no' ? 'Denied.' : commands.length > 0 ? `Agents may now run ${quoted(commands)}.` : 'Allowed.';
}

/** A live run has read its settings already, so it learns of the commands from the journal. */
async function allow(workspace: string, board: Board, commands: string[]): Promise<void> {
  allowCommands(workspace, commands);
  await record(workspace, board, { type: 'allowed', commands });
}

async function completeGuidance(
  { story, guidance }: { story?: string; guidance?: string },
  { workspace, prompt }: ActionContext,
) {
  if (guidance !== undefined) return { story, guidance };
  const { title } = COMMANDS.addGuidance;
  story ??= await prompt.choose<string | undefined>({ title, hint: t`For which story?` }, [
    { value: undefined, label: t`Every story` },
    ...(await readBoard(workspace)).cards.filter(isOpen).map(storyChoice),
  ]);
  const hint =
    story === undefined
      ? t`Your guidance goes into the later prompts of every story. An agent that is already running does not see it.`
      : t`Your guidance goes into the later prompts of ${story}. An agent that is already running does not see it.`;
  return { story, guidance: await prompt.text({ title, hint, validate: validateGuidance }) };
}

async function askPrefixes(story: string, denied: readonly string[], prompt: Prompter): Promise<string[]> {
  const list = await prompt.text({
    title: t`Allow and Retry ${story}`,
    hint: t`Agents may then run any command that starts with one of these prefixes. They are added to "permissions.allow" in config.json.`,
    value: denied.join(', '),
    validate: (text) => (splitList(text).length === 0 ? t`Enter at least one command prefix.` : undefined),
  });
  return splitList(list);
}

export function requireGuidance(text: string): void {
  if (text.trim() === '')
    throw new UserError({ kind: 'empty', cause: t`The answer is empty.`, remedy: t`Enter some text, or use retry.` });
  if (text.length <= MAX_GUIDANCE_LENGTH) return;
  const cause = t`The answer is over the limit of ${MAX_GUIDANCE_LENGTH} characters.`;
  throw new UserError({ kind: 'too-large', cause, remedy: t`Put it in the story's "notes", and retry.` });
}

function validateGuidance(text: string): string | undefined {
  return requireWords(text) ?? validateLength(text);
}

export function validateLength(text: string): string | undefined {
  const remedy = t`Use at most ${MAX_GUIDANCE_LENGTH} characters, and put the rest in the story's "notes".`;
  return text.length > MAX_GUIDANCE_LENGTH ? remedy : undefined;
}

function quoted(prefixes: readonly string[]): string {
  return prefixes.map((prefix) => `"${prefix}"`).join(', ');
}
