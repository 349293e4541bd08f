import { t } from '@vscode/l10n';
import * as z from 'zod';
import { agentSchema, type AgentSetting } from '../settings/agent-config';
import { oneLine, unlessBlank } from '../text';
import { sourceSchema, type TrackerSource } from '../tracking/tracker-schemas';
import { findMisspellings, type Misspelling } from './key-spelling';

export const MAX_STORIES = 10_000;
/** The name of the workspace's own repository, when the settings list none. */
export const SOLE_REPO = '';
/** The key of the trailer in which a commit names its story. */
export const STORY_TRAILER = 'Ralph-Story';

const id = z.union([
  z
    .string()
    .trim()
    .regex(/^\P{Cc}{1,100}$/u, { error: () => t`Use one line of 1 to 100 characters.` }),
  z.number(),
]);
const text = z.string().nullish();
const flag = z.boolean().nullish();
const criteria = z.array(z.string()).nullish();
const dependencies = z.array(id).nullish();

const storySchema = z.looseObject({
  id: id.describe('A short name, unique in the sprint, such as "T-2".'),
  title: z.string().trim().min(1).describe('What the story delivers, in a few words.'),
  description: text.describe('What you want, and why.'),
  acceptanceCriteria: criteria.describe('What must be true when the story is done.'),
  acceptance_criteria: criteria.describe('Another spelling of "acceptanceCriteria".'),
  notes: text.describe('Anything else that the agent should know.'),
  priority: z
    .number()
    .nullish()
    .describe('The story with the lowest number runs first. Stories without a priority run last.'),
  dependsOn: dependencies.describe('The ids of the stories that must be done first.'),
  depends_on: dependencies.describe('Another spelling of "dependsOn".'),
  repo: text.describe('A name from "repos" in config.json. By default, the first repository.'),
  check: text.describe("A command for this story only, which must pass in addition to the project's check."),
  agent: agentSchema.nullish().describe('The agent for this story, instead of the default agent.'),
  mayChange: z
    .array(z.string().min(1))
    .nullish()
    .describe('Globs of guarded files that this story may change, and of links or large files that it may add.'),
  establishesCheck: flag.describe(
    'This story runs first. It can start while the check fails or is missing, and it must make the check pass.',
  ),
  browser: flag.describe(
    'The builder and the reviewer of this story get the app, from "devServer" in config.json, and a browser.',
  ),
  fromTickets: z
    .array(z.string())
    .nullish()
    .describe(
      'The tickets that this story was planned from, or its imported plan. The builder and the reviewer get their text.',
    ),
  skip: flag.describe('A skipped story is not run, and does not block other stories.'),
  passes: flag.describe('Set when the story has landed. Set it back to false to reopen the story.'),
  mirrors: z
    .string()
    .optional()
    .describe('Where this story is in the tracker. Its text, priority and dependencies come from the tracker.'),
  waitsFor: z
    .array(z.string())
    .optional()
    .describe('The issues that block this story in the tracker, and that are not stories in this sprint.'),
  inTracker: z.enum(['done', 'gone']).optional().describe('Set when someone has resolved this story in the tracker.'),
});

const promptLoopSchema = z.object({
  file: z
    .string()
    .optional()
    .describe('The prompt file, relative to the workspace. It is read again for each iteration.'),
  prompt: z.string().optional().describe('The text of the prompt, instead of a file.'),
  completionPromise: z
    .string()
    .trim()
    .min(1)
    .default('LOOP_COMPLETE')
    .describe('The text that an agent prints when all the work is done.'),
});
export type PromptLoop = z.output<typeof promptLoopSchema>;

export const storiesSchema = z.looseObject({
  version: z.unknown().optional().describe('The format of this file: 1.'),
  project: text.describe('The name of the sprint.'),
  description: text.describe("The sprint's goal, which is given to every agent."),
  branchName: text.describe(
    'The branch that stories land on. If it does not exist, it is created from HEAD. A new name starts a new sprint.',
  ),
  baseBranch: z
    .union([z.string(), z.record(z.string(), z.string())])
    .nullish()
    .describe(
      'The branch to merge the work into, or one branch for each repository. By default, the branch that the sprint branch was created from.',
    ),
  promptLoop: promptLoopSchema
    .optional()
    .describe('Makes this sprint a loop on one prompt, whose stories are its checkpoints.'),
  tracker: sourceSchema.optional().describe('Where the stories come from. Each run copies them into this file.'),
  stories: z.array(storySchema).max(MAX_STORIES).describe('Changes that are each small enough for one agent run.'),
});

const SPRINT_KEYS = Object.keys(storiesSchema.shape);
export const STORY_KEYS: string[] = Object.keys(storySchema.shape);

/** `stories.json` as a user writes it. */
export type StoriesFile = z.output<typeof storiesSchema>;
export type StoryEntry = StoriesFile['stories'][number];

export interface Story {
  id: string;
  title: string;
  description: string;
  acceptanceCriteria: string[];
  notes: string;
  priority: number | undefined;
  dependsOn: string[];
  /** Undefined for the first repository. */
  repo: string | undefined;
  check: string | undefined;
  agent: AgentSetting | undefined;
  mayChange: string[];
  establishesCheck: boolean;
  browser: boolean;
  /** Only on a story that was planned from tickets. */
  fromTickets?: string[];
  skip: boolean;
  /** Undefined when the file does not say. Only `false` reopens a story that has landed. */
  passes: boolean | undefined;
  /** These three are only on a story that comes from a tracker. */
  mirrors?: string;
  waitsFor?: string[];
  inTracker?: 'done' | 'gone';
}

export interface Sprint {
  project: string;
  description: string;
  branch: string;
  /** False when the file names no branch, and `branch` is made from the project's name. */
  branchIsNamed: boolean;
  /** One branch for all repositories, or a branch for each repository by name. */
  baseBranch?: string | Partial<Record<string, string>>;
  promptLoop?: PromptLoop;
  tracker?: TrackerSource;
  stories: Story[];
  /** `index` is the story's. It is left out for a key at the top of the file. */
  misspellings?: (Misspelling & { index?: number })[];
}

export function toSprint(file: StoriesFile): Sprint {
  const project = file.project?.trim() ?? '';
  const named = unlessBlank(file.branchName);
  const misspellings = [
    ...findMisspellings(Object.keys(file), SPRINT_KEYS),
    ...file.stories.flatMap((entry, index) =>
      findMisspellings(Object.keys(entry), STORY_KEYS).map((one) => ({ ...one, index })),
    ),
  ];
  return {
    project,
    description: file.description ?? '',
    branch: named ?? defaultBranch(project),
    branchIsNamed: named !== undefined,
    ...(file.baseBranch && { baseBranch: file.baseBranch }),
    ...(file.promptLoop && { promptLoop: file.promptLoop }),
    ...(file.tracker && { tracker: file.tracker }),
    stories: file.stories.map(toStory),
    ...(misspellings.length > 0 && { misspellings }),
  };
}

export function toStory(entry: StoryEntry): Story {
  const { mirrors, waitsFor, inTracker } = entry;
  return {
    id: String(entry.id),
    title: oneLine(entry.title),
    description: entry.description ?? '',
    acceptanceCriteria: [...new Set([...(entry.acceptanceCriteria ?? []), ...(entry.acceptance_criteria ?? [])])],
    notes: entry.notes ?? '',
    priority: entry.priority ?? undefined,
    dependsOn: [...new Set([...(entry.dependsOn ?? []), ...(entry.depends_on ?? [])].map(String))],
    repo: unlessBlank(entry.repo),
    check: unlessBlank(entry.check),
    agent: entry.agent ?? undefined,
    mayChange: entry.mayChange ?? [],
    establishesCheck: entry.establishesCheck ?? false,
    browser: entry.browser ?? false,
    skip: inTracker === 'gone' || (entry.skip ?? false),
    passes: inTracker === 'done' || (entry.passes ?? undefined),
    ...(entry.fromTickets && { fromTickets: entry.fromTickets }),
    ...(mirrors !== undefined && { mirrors, waitsFor, inTracker }),
  };
}

/** Uses only stories.json. `isOpen`, for a card, also takes the journal into account. */
export function isToDo({ passes, skip }: Story): boolean {
  return !passes && !skip;
}

export function defaultBranch(project: string): string {
  const words = project.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ['sprint'];
  // A branch is a file, whose name may have 255 bytes, and some scripts put no spaces between words.
  const slug = Array.from(words.slice(0, 8).join('-').normalize('NFC')).slice(0, 60).join('');
  return `ralph/${slug.replace(/-$/, '')}`;
}

/** Returns an unused id that continues from the last story: T-9 is followed by T-10, and US-001 by US-002. */
export function nextStoryId(stories: readonly { id: string }[], retired: Iterable<string> = []): string {
  const taken = new Set([...stories.map((story) => story.id), ...retired]);
  const [, stem = 'S-', digits = '0'] = /^(.*?)(\d{1,9})$/.exec(stories.at(-1)?.id ?? '') ?? [];
  for (let number = Number(digits) + 1; ; number++) {
    const candidate = stem + String(number).padStart(digits.length, '0');
    if (!taken.has(candidate)) return candidate;
  }
}
