// Making the current sprint a prompt loop, and going back to one of its checkpoints.
import { t } from '@vscode/l10n';
import * as z from 'zod';
import { readStory } from '../../project/board/live-board';
import { saveChange } from '../../project/lanes/saved-work';
import { addToScratchpad, readTask } from '../../project/lanes/scratchpad';
import { workspaceMark } from '../../project/ownership/ownership';
import { openProject } from '../../project/project';
import { requireRepoOf } from '../../project/repos/repos';
import { COMMANDS } from '../../protocol/commands/catalogue';
import { requireWords } from '../../protocol/prompter';
import type { RunPlugin } from '../../runner/plugin';
import type { Run } from '../../runner/run';
import { isOpen } from '../../sprint/board';
import { NO_REPORT } from '../../sprint/journal/report';
import { isOutOfAttempts } from '../../sprint/journal/story-record';
import { UserError } from '../../sprint/problem';
import { canBePromise, lastCheckpoint, nextCheckpoint } from '../../sprint/stories/checkpoints';
import { nextStoryId, type PromptLoop } from '../../sprint/stories/stories';
import { oneLine, shortCommit, shorten } from '../../sprint/text';
import { readConfig } from '../../store/config-file';
import { addStory, setSprintKey } from '../../store/stories-file';
import { action, agentInput, type ActionContext } from '../action';
import { runOnly } from '../loop/continue-loop';
import {
  beginSprint,
  boardToReplace,
  confirmArchiving,
  describeArchiving,
  describeUnfinished,
  requireStopped,
} from '../sprints/sprints';
import { retry } from '../stories/actions';

export const promptLoopActions = {
  loopOnPrompt: action(
    {
      file: z.string().optional(),
      prompt: z.string().optional(),
      promise: z.string().trim().optional(),
      archive: z.boolean().optional(),
      iterations: z.number().optional(),
      ...agentInput,
    },
    async ({ file, prompt: text, promise, archive, ...request }, context) => {
      const { workspace, prompt, loop } = context;
      if (file !== undefined && text !== undefined)
        throw new UserError({
          kind: 'invalid-input',
          cause: t`Both a file and a prompt were given.`,
          remedy: t`Use only one of them.`,
        });
      // On the command line, giving neither means the same prompt as before.
      const asked =
        context.user === 'editor' && (file ?? text) === undefined ? await askPrompt(context) : { file, prompt: text };
      const archived = await beginLoop(workspace, { ...asked, completionPromise: promise }, async (hint) => {
        if (!archive) await confirmArchiving(prompt, COMMANDS.loopOnPrompt.title, hint);
      });
      if (archived !== undefined) prompt.tell(describeArchiving(archived));
      await loop.start(request);
    },
  ),

  returnToCheckpoint: action({ story: z.string() }, async ({ story }, context) => {
    await runOnly(context, [await returnTo(context.workspace, story)]);
  }),
};

async function askPrompt({ workspace, prompt }: ActionContext): Promise<Partial<PromptLoop>> {
  const { title } = COMMANDS.loopOnPrompt;
  const { file: usual } = readConfig(workspace).promptLoop;
  const current = (await boardToReplace(workspace))?.promptLoop;
  const same = current && {
    value: 'same',
    label: t`The same as before`,
    detail: shorten(oneLine(current.file ?? current.prompt ?? ''), 200),
  };
  const source = await prompt.choose({ title, hint: t`Which prompt should each agent get?` }, [
    ...(same ? [same] : []),
    {
      value: 'file',
      label: t`A Markdown file`,
      detail: t`For example, ${usual}. You can edit it while the loop runs.`,
    },
    { value: 'typed', label: t`Type a prompt…` },
  ]);
  if (source === 'same') return {};
  if (source === 'file') return { file: await prompt.markdownFile(title, usual) };
  return { prompt: await prompt.text({ title, hint: t`What should the agents do?`, validate: requireWords }) };
}

/**
 * Prepares a checkpoint to run. With no file and no prompt, it continues the current loop, or else uses the file in the
 * settings. `confirm` throws unless a sprint with unfinished stories may be archived.
 */
async function beginLoop(
  workspace: string,
  asked: Partial<PromptLoop>,
  confirm: (hint: string) => Promise<void>,
): Promise<string | undefined> {
  const usual = readConfig(workspace).promptLoop;
  const board = await boardToReplace(workspace);
  requireStopped(board?.running);
  const current = board?.promptLoop;
  const { file, prompt }: Partial<PromptLoop> = (asked.file ?? asked.prompt) === undefined ? (current ?? usual) : asked;
  const isSame = current !== undefined && current.file === file && current.prompt === prompt;
  const completionPromise = asked.completionPromise ?? (isSame ? current : usual).completionPromise;
  if (!canBePromise(completionPromise))
    throw new UserError({
      kind: 'invalid-input',
      cause: t`The completion promise must be one line of text.`,
      remedy: t`For example, use DONE.`,
    });
  const promptLoop = { file, prompt, completionPromise };
  readTask(workspace, promptLoop);

  if (board && (isSame || (board.cards.length === 0 && !board.tracker))) {
    setSprintKey(workspace, 'promptLoop', promptLoop);
    const last = lastCheckpoint(board);
    if (!last || !isOpen(last)) addStory(workspace, nextCheckpoint(board.cards));
    else if (isOutOfAttempts(last.need)) await retry(workspace, last.id);
    return undefined;
  }
  const unfinished = describeUnfinished(board);
  if (unfinished !== undefined) await confirm(unfinished);
  return beginSprint(workspace, { project: 'Prompt loop', promptLoop, stories: [nextCheckpoint([])] });
}

/**
 * Adds a story whose work is the tree of a checkpoint, and returns its id. It awaits the gate like any other, so no
 * history is rewritten.
 */
async function returnTo(workspace: string, id: string): Promise<string> {
  const { board, card } = await readStory(workspace, id, 'returnToCheckpoint');
  requireStopped(board.running);
  const commit = card.landed?.commit ?? '';
  const project = await openProject(workspace, workspaceMark(workspace));
  const repo = requireRepoOf(project, card);
  const tree = await repo.repository.treeOf(commit);
  if (tree === undefined)
    throw new UserError({
      kind: 'missing-commit',
      cause: t`git no longer has ${id}'s commit.`,
      remedy: t`Choose another checkpoint.`,
    });
  if (tree === repo.tip.tree)
    throw new UserError({
      kind: 'nothing-to-do',
      cause: t`The branch has not changed since ${id}.`,
      remedy: t`Choose an earlier checkpoint.`,
    });

  const story = nextStoryId([...board.cards, { id: 'R-0' }]);
  const summary = `The files are as they were in ${shortCommit(commit)}.`;
  await saveChange(
    { journal: project.journal, repo },
    story,
    { base: repo.tip, tree, conflicts: [] },
    { ...NO_REPORT, summary },
  );
  // Later work that failed the check stays under its ref.
  const last = lastCheckpoint(board);
  if (last?.work !== undefined && isOpen(last)) project.journal.append({ type: 'work-saved', story: last.id });
  addToScratchpad(project, `The user restored the files to their state at ${id}. Notes on later work no longer apply.`);
  // Going back takes later tests away, and that is what the user has asked for.
  addStory(workspace, { id: story, title: `Return to ${id}`, priority: 0, mayChange: ['**'] });
  return story;
}

/** Adds the next checkpoint each time one has landed without the promise. */
export function checkpointPlugin(run: Run): RunPlugin {
  return {
    addStory() {
      const { board } = run;
      const { landed } = lastCheckpoint(board) ?? {};
      if (!landed || landed.isComplete || board.onlyStories) return false;
      addStory(run.workspace, nextCheckpoint(board.cards));
      return true;
    },
  };
}
