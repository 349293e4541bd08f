import * as z from 'zod';

export const problemSchema = z.object({
  /** What is wrong, as a sentence. */
  cause: z.string(),
  /** What the user can do about it, as a sentence. */
  remedy: z.string(),
  /** Where to mend it. The file is relative to the workspace, and positions start at 1. */
  place: z.object({ file: z.string(), line: z.number().optional(), column: z.number().optional() }).optional(),
  /** What a program printed. */
  output: z.string().optional(),
  /** Set where the editor can offer more than opening the place. */
  kind: z.enum(['not-set-up', 'no-repository', 'no-commit', 'red-check']).optional(),
});

/** Something that only the user can mend. */
export type Problem = z.infer<typeof problemSchema>;

/** Ends a command or a run with a problem for the user. Any other error is a fault of ours or of the machine. */
export class Refusal extends Error {
  constructor(readonly problem: Problem) {
    super(describeProblem(problem));
  }
}

/** One line that names the file, the line, the cause and the remedy. */
export function describeProblem({ cause, remedy, place }: Problem): string {
  const where = place ? `${[place.file, place.line, place.column].filter(Boolean).join(':')}: ` : '';
  return `${where}${cause} ${remedy}`;
}

export function toProblem(error: unknown): Problem {
  if (error instanceof Refusal) return error.problem;
  const message = error instanceof Error ? error.message : String(error);
  return { cause: message.trim().replace(/\.?$/, '.'), remedy: 'Mend that and try again.' };
}

/** A fault in a JSON value. Whoever has the text turns the path into a line. */
export interface Fault {
  path: readonly PropertyKey[];
  cause: string;
  remedy: string;
}
