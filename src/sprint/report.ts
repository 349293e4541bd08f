import * as z from 'zod';
import { oneLine, shorten, unlessBlank } from './text';

export const reportSchema = z.object({
  summary: z.string().optional(),
  learnings: z.array(z.string()),
  question: z.string().optional(),
  alreadyDone: z.boolean(),
});

/** What a builder says of its work. It informs the user and later agents, and decides nothing about the gate. */
export type Report = z.infer<typeof reportSchema>;

export const NO_REPORT: Report = { learnings: [], alreadyDone: false };

/** git refuses a commit message that holds a NUL, and a summary becomes one. */
const plain = (text: string) => text.replace(/\r\n?/g, '\n').replace(/[^\P{Cc}\t\n]/gu, '');

const prose = (length: number) =>
  z
    .union([z.string(), z.array(z.string()).transform((lines) => lines.join('\n'))])
    .transform((text) => unlessBlank(shorten(plain(text).trim(), length)))
    .optional()
    .catch(undefined);

const learning = z.string().transform((text) => shorten(oneLine(text), 500));

/** A report as an agent writes it. A field of the wrong kind is dropped alone, so that a question beside it is heard. */
export const writtenReportSchema: z.ZodType<Report> = z.object({
  summary: prose(2000),
  learnings: z
    .union([z.array(learning.catch('')), learning.transform((text) => [text])])
    .transform((learnings) => learnings.filter(Boolean).slice(0, 20))
    .catch([]),
  question: prose(4000),
  alreadyDone: z.boolean().catch(false),
});
