import { t } from '@vscode/l10n';
import type { NewProblem, Problem, ProblemKind } from './problem-schema';

export type { NewProblem, Problem, ProblemKind };

/** Ends a command or a run with a problem for the user. Any other error is a bug or a system failure. */
export class UserError extends Error {
  constructor(readonly problem: NewProblem) {
    super(describeProblem(problem));
  }
}

/** For use in a `catch`: returns a `UserError`, and rethrows any other error. */
export function asUserError(error: unknown): UserError {
  if (error instanceof UserError) return error;
  throw error;
}

export function catchUserError<T>(read: () => T): T | UserError {
  try {
    return read();
  } catch (error) {
    return asUserError(error);
  }
}

export function unlessUserError<T>(read: () => T): T | undefined {
  const result = catchUserError(read);
  return result instanceof UserError ? undefined : result;
}

/** One line with the cause, the remedy, and then the place, in a form that terminals make a link of. */
export function describeProblem({ cause, remedy, place }: Problem): string {
  return `${cause} ${remedy}${place ? ` (${describePlace(place)})` : ''}`;
}

export function describePlace({ file, line, column }: NonNullable<Problem['place']>): string {
  return [file, line, column].filter(Boolean).join(':');
}

export const FULL_DISK: NewProblem = {
  kind: 'disk-full',
  cause: t`The disk is full.`,
  remedy: t`Free some space and run again. The work done so far is kept.`,
};

export function toProblem(error: unknown): NewProblem {
  if (error instanceof UserError) return error.problem;
  const message = error instanceof Error ? error.message : String(error);
  if (/ENOSPC|EDQUOT|No space left on device|quota exceeded/i.test(message)) return FULL_DISK;
  const lock = /Unable to create '(.+\.lock)': File exists/.exec(message)?.[1];
  if (lock !== undefined) {
    return {
      kind: 'git-locked',
      cause: t`git is locked by ${lock}.`,
      remedy: t`If no git command is running, delete that file and run again.`,
    };
  }
  return {
    kind: 'other',
    cause: message.trim().replace(/(?<![.?!])$/, '.'),
    remedy: t`Fix the problem and try again.`,
  };
}

/** An error in a JSON value. The code that has the file's text turns the path into a line number. */
export interface Fault {
  kind: ProblemKind;
  path: readonly PropertyKey[];
  cause: string;
  remedy: string;
}

/** A broken file may be replaced with a new one. A file from a newer release is not broken, and must be kept. */
export function isNewerFormat(error: unknown): boolean {
  return error instanceof UserError && error.problem.kind === 'newer-format';
}
