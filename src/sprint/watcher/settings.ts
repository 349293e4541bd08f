import { t } from '@vscode/l10n';
import * as z from 'zod';

export const VIEWPORTS = { mobile: [375, 667], tablet: [768, 1024], desktop: [1280, 800] } as const;

const text = z.string().trim().min(1);

const epic = z.strictObject({
  id: text.optional().describe('The id of the epic in the tracker.'),
  title: text.describe('The part of the app that the epic covers.'),
  routes: z.array(text).default([]).describe('The paths to test.'),
});

export const watcherSchema = z.strictObject({
  url: z
    .url({ protocol: /^https?$/, error: () => t`Use a web address, such as "http://localhost:3000".` })
    .optional()
    .describe('The URL of an app that is already running, to test instead of "devServer".'),
  repo: text
    .optional()
    .describe('The name in "repos" of the repository that contains the app. By default, the first repository.'),
  prd: text.optional().describe('The path of a product document.'),
  conventions: z.array(text).default([]).describe('Rules that the app should follow.'),
  docs: z
    .union([text, z.record(text, text)])
    .optional()
    .describe('The path of the documentation, or a path for each topic.'),
  viewports: z
    .array(z.enum(['mobile', 'tablet', 'desktop']))
    .min(1)
    .default(['mobile', 'desktop'])
    .describe('The screen sizes to test at.'),
  categories: z
    .array(text)
    .min(1)
    .max(20)
    .default(['function', 'errors', 'ux', 'performance', 'accessibility'])
    .describe('What to test on each route. Each iteration tests one category.'),
  epics: z.array(epic).default([]).describe('The epics that already exist.'),
  fileTo: z
    .enum(['sprint', 'tracker'])
    .optional()
    .describe('Where findings are filed. By default, in the tracker if there is one, and otherwise in the sprint.'),
  inbox: z.boolean().default(false).describe('Each finding waits for your approval before it is filed.'),
  maxFindings: z
    .int()
    .positive()
    .max(20)
    .default(3)
    .describe('The maximum number of findings that one iteration may add.'),
  maxQueue: z
    .int()
    .positive()
    .default(20)
    .describe(
      'The Watcher waits while the number of open stories and of findings that need your approval is at this limit.',
    ),
});
export type WatcherSettings = z.output<typeof watcherSchema>;

/** What each document is about, and its path. */
export function documentsOf({ prd, docs = {} }: WatcherSettings): [topic: string, file: string][] {
  const topics = typeof docs === 'string' ? { Documentation: docs } : docs;
  return Object.entries({ ...(prd !== undefined && { 'The product document': prd }), ...topics });
}
