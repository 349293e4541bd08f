// These schemas describe a tracker in stories.json, config.json and the journal. Their field names are on disk.
import { t } from '@vscode/l10n';
import * as z from 'zod';

const READY_LABEL = 'ready-for-agent';
export const POLL_SECONDS = 30;

const name = z.string().trim().min(1);
const number = z.int().positive();

export const sourceSchema = z.discriminatedUnion('kind', [
  z
    .strictObject({
      kind: z
        .literal('github')
        .describe('Without "issue" or "prd", the stories are all open issues that have the label.'),
      repo: name
        .regex(/^[\w-]+\/[\w.-]+$/, { error: () => t`Use the owner and the name, such as "acme/shop".` })
        .describe('The owner and the name of the repository.'),
      server: name.optional().describe('The address of a GitHub Enterprise Server.'),
      issue: number.optional().describe('The issue whose unchecked criteria are the stories.'),
      prd: number.optional().describe('The issue whose child issues are the stories.'),
    })
    .refine(({ issue, prd }) => issue === undefined || prd === undefined, {
      error: () => t`Remove either "issue" or "prd".`,
    }),
  z.strictObject({
    kind: z.literal('file').describe('A Markdown file is used instead of an issue.'),
    path: name.describe('The path of the file, relative to the workspace.'),
  }),
  z.strictObject({
    kind: z
      .literal('linear')
      .describe('Without "teamId", the team and the project come from "tracker" in config.json.'),
    teamId: name.optional().describe("The team's id."),
    projectId: name.optional().describe("The project's id. By default, the issues of the whole team are used."),
  }),
]);
/** Where a sprint's stories come from. */
export type TrackerSource = z.infer<typeof sourceSchema>;
export type GitHubSource = Extract<TrackerSource, { kind: 'github' }>;
export type FileSource = Extract<TrackerSource, { kind: 'file' }>;
export type LinearSource = Extract<TrackerSource, { kind: 'linear' }>;

const pollSeconds = z
  .number()
  .positive()
  .max(86_400)
  .default(POLL_SECONDS)
  .describe('How often a run reads the tracker. It also reads the tracker before each story.');

export const githubSettingsSchema = z.strictObject({
  kind: z.literal('github').describe('The service that hosts the issues.'),
  label: name.default(READY_LABEL).describe('The label of the issues that are ready for an agent.'),
  closeBy: z
    .enum(['runner', 'pull-request'])
    .default('runner')
    .describe('"pull-request" leaves issues open, and puts "Closes #N" in the pull request.'),
  pollSeconds,
});
export type GitHubSettings = z.output<typeof githubSettingsSchema>;

const linearSettingsSchema = z.strictObject({
  kind: z.literal('linear').describe('The service that hosts the issues.'),
  teamId: name.describe("The team's id."),
  projectId: name.optional().describe("The project's id."),
  projectName: name.optional().describe("The project's display name."),
  labels: z.array(name).default([]).describe('Labels for each issue that is filed.'),
  pollSeconds,
});
export type LinearSettings = z.output<typeof linearSettingsSchema>;

export const trackerSettingsSchema = z.discriminatedUnion('kind', [githubSettingsSchema, linearSettingsSchema]);
export type TrackerSettings = z.output<typeof trackerSettingsSchema>;

const updateSchema = z.discriminatedUnion('kind', [
  /** `released` follows `started`, when the user skips the story. */
  z.object({ kind: z.enum(['started', 'released']) }),
  z.object({ kind: z.literal('landed'), commit: z.string(), verified: z.boolean(), summary: z.string().optional() }),
  /** `detail` may be the output of an agent or of a check. */
  z.object({ kind: z.literal('stuck'), headline: z.string(), detail: z.string() }),
  /** The story was reported as landed, and the user has since undone or reopened it. */
  z.object({ kind: z.literal('undone'), commit: z.string() }),
]);
/** A change in a story's state that is sent to its tracker. */
export type TrackerUpdate = z.infer<typeof updateSchema>;

const outageSchema = z.object({
  reason: z.enum(['unreachable', 'rate-limit', 'refused']),
  text: z.string(),
  /** These are the times of the next try and of the last read, in milliseconds since 1970. */
  until: z.number().optional(),
  readAt: z.number().optional(),
});
/** Why the stories may be behind the tracker. */
export type TrackerOutage = z.infer<typeof outageSchema>;

const writeSchema = z.object({
  key: z.string(),
  /** What it does, as a sentence in the past tense. */
  text: z.string(),
  told: z.object({ story: z.string(), news: updateSchema }).optional(),
});
export type TrackerWrite = z.infer<typeof writeSchema>;

export const TRACKER_EVENTS = [
  /** It marks the first read in a run, or the first after an outage. */
  z.object({ type: z.literal('tracker-read') }),
  z.object({ type: z.literal('tracker-lapsed'), lapse: outageSchema }),
  z.object({ type: z.literal('write-begun'), write: writeSchema }),
  /** A dropped write turned out to be no longer needed. */
  z.object({ type: z.literal('write-ended'), key: z.string(), isDropped: z.boolean().optional() }),
  /** Someone has changed the story's state in the tracker, so its last update no longer applies. */
  z.object({ type: z.literal('overruled'), story: z.string() }),
] as const;
