import { approve, MAX_GUIDANCE_LENGTH, retry, skip } from '../runner/decisions';
import { isOpen, type Card } from '../sprint/board';
import { nextStory } from '../sprint/schedule';
import { oneLine, shorten } from '../sprint/text';
import type { Command, Commands } from './commands';
import { saveSprintFiles } from './documents';
import { askText, whichStory, type StoryQuestion } from './questions';
import type { RunTasks } from './run-task';
import type { SprintFolder } from './sprint-folder';

type Names = 'answer' | 'retry' | 'retryWithGuidance' | 'skip' | 'approve';

const RETRY: StoryQuestion = {
  title: 'Retry Story',
  among: ({ state }) => state === 'needs-you' || state === 'skipped',
  none: 'No story is stuck or skipped.',
};

export function storyDecisions(runs: RunTasks): Commands<Names> {
  const decision =
    (question: StoryQuestion, decide: (workspace: string, card: Card) => Promise<void>): Command =>
    async (folder, id) => {
      await saveSprintFiles(folder);
      await decide(folder.path, await whichStory(folder, id, question));
    };
  const thenResume =
    (command: Command): Command =>
    async (folder, id) => {
      await command(folder, id);
      await resume(runs, folder);
    };

  return {
    answer: thenResume(
      decision(
        {
          title: 'Answer Question',
          among: ({ need }) => need?.reason === 'question',
          none: 'No agent has a question.',
        },
        async (workspace, card) => retry(workspace, card.id, await askAnswer(card)),
      ),
    ),
    retry: thenResume(decision(RETRY, (workspace, { id }) => retry(workspace, id))),
    retryWithGuidance: thenResume(
      decision(RETRY, async (workspace, card) => retry(workspace, card.id, await askGuidance(card))),
    ),
    skip: decision({ title: 'Skip Story', among: isOpen, none: 'No story is open.' }, (workspace, { id }) =>
      skip(workspace, id),
    ),
    approve: decision(
      { title: 'Approve Story', among: ({ need }) => need?.reason === 'already-done', none: 'Nothing needs approval.' },
      (workspace, { id }) => approve(workspace, id),
    ),
  };
}

/** A run that ended only for want of the user goes on as it was. One that they paused or stopped stays so. */
async function resume(runs: RunTasks, folder: SprintFolder): Promise<void> {
  await folder.refresh();
  const { ending, onlyStory, cards } = folder.readBoard();
  const next = nextStory(cards.filter(({ id }) => onlyStory === undefined || id === onlyStory));
  if (ending?.kind === 'needs-you' && next) await runs.start(folder, { story: onlyStory });
}

function askAnswer({ id, need }: Card): Promise<string> {
  return askText({
    title: `Answer ${id}`,
    prompt: shorten(oneLine(need?.detail ?? ''), 1000),
    placeHolder: 'Your answer',
    validateInput: (text) => (text.trim() === '' ? 'Type your answer.' : tooLong(text)),
  });
}

async function askGuidance({ id }: Card): Promise<string | undefined> {
  const text = await askText({
    title: `Retry ${id}`,
    prompt: 'The next agent gets this with the work so far and the last failure. Leave it empty to retry as it is.',
    placeHolder: 'What should it do differently?',
    validateInput: tooLong,
  });
  return text.trim() === '' ? undefined : text;
}

function tooLong(text: string): string | undefined {
  const remedy = `Keep it to ${MAX_GUIDANCE_LENGTH} characters, and put the rest in the story's "notes".`;
  return text.length > MAX_GUIDANCE_LENGTH ? remedy : undefined;
}
