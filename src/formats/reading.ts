// The input and output types of the format readers.
import { UserError, type ProblemKind } from '../sprint/problem';

export interface ImportSource {
  /** The file's name, as shown in messages. */
  file: string;
  /** Absolute, with forward slashes. Some Markdown dialects can be recognised only by their path. */
  path: string;
  /** Undefined for a folder. */
  text: string | undefined;
  /** Returns the text of a file, given its path from the source's folder, or undefined if it does not exist. */
  read(relative: string): string | undefined;
  /** Returns the names in a folder, given its path from the source's folder. */
  list(relative: string): string[];
  /** Parses JSON with comments, like our own files. Throws a `UserError` that names the line. */
  parseJson(file: string, text: string): unknown;
}

export interface ReadOptions {
  /** The Task Master tag whose tasks to read. */
  tag?: string;
  /** Makes one story per spec-kit phase, instead of one per task. */
  byPhase?: boolean;
}

/** One of several ways to read a file. */
export interface Alternative {
  label: string;
  options: ReadOptions;
}

/** A story as read from the file. Its id may be missing or repeated, and its dependencies may not exist. */
export interface StoryDraft {
  id?: string;
  title: string;
  description?: string;
  criteria?: string[];
  notes?: string;
  priority?: number;
  /** The dependencies, as ids or titles. Undefined when the file does not say. */
  needs?: string[];
  /** The drafts that come before this one in the order that the format implies. */
  after?: readonly StoryDraft[];
  done: boolean;
  skip?: boolean;
  /** Commands that must pass for this story. */
  checks?: string[];
  /** The path of one of `ImportResult.repos`. */
  repo?: string;
  /** The file that has its text, if that is not the source. */
  file?: string;
}

/** A value for config.json, and where it goes. */
export interface ImportedSetting {
  path: string[];
  value: unknown;
}

export interface ImportedRepo {
  name: string;
  path: string;
  checkScript?: string;
  setupScript?: string;
}

export interface ImportResult {
  format: string;
  drafts: StoryDraft[];
  project?: string;
  description?: string;
  /** What a plan says apart from its tasks, as Markdown. The agents of all its stories get it. */
  context?: string;
  branchName?: string;
  settings?: ImportedSetting[];
  /** Settings that run a program or widen an agent's permissions, and so need the user's approval. */
  commands?: ImportedSetting[];
  repos?: ImportedRepo[];
  /** As Markdown. */
  learnings?: string;
  /** What the user should know before confirming the import. */
  remarks?: string[];
  /** Where the reading may be wrong. With any, the user is offered Plan from Document. */
  doubts?: string[];
  /** The file to offer that for, if it is not the source. */
  document?: string;
  alternatives?: Alternative[];
}

export function importError(
  { file }: ImportSource,
  kind: ProblemKind,
  cause: string,
  remedy: string,
  line?: number,
): UserError {
  return new UserError({ kind, cause, remedy, place: { file, line } });
}

/** For a file that we cannot read as tasks, though an agent could. */
export function notTasksError(source: ImportSource, cause: string, remedy: string): UserError {
  return importError(source, 'not-tasks', cause, remedy);
}

/** Opens a file or a folder, given its path from the source's folder. */
export function sourceAt(source: ImportSource, relative: string): ImportSource {
  const text = source.read(relative);
  const fromSource = source.text === undefined ? relative : `../${relative}`;
  const folder = text === undefined ? relative : `${relative}/..`;
  return {
    ...source,
    file: joinPath(source.file, fromSource),
    path: joinPath(source.path, fromSource),
    text,
    read: (name) => source.read(`${folder}/${name}`),
    list: (name) => source.list(`${folder}/${name}`),
  };
}

function joinPath(start: string, relative: string): string {
  const parts: string[] = [];
  for (const part of `${start}/${relative}`.split('/').filter((one) => one !== '.')) {
    if (part === '..' && (parts.at(-1) ?? '..') !== '..') parts.pop();
    else parts.push(part);
  }
  return parts.join('/') || '.';
}

/** Returns the names in a folder, with "task-9" before "task-10". */
export function namesIn(source: ImportSource, folder: string): string[] {
  return source.list(folder).sort(new Intl.Collator('en', { numeric: true }).compare);
}

/** The file can be read in several ways, and none is the obvious one. */
export class AmbiguousImportError extends UserError {
  constructor(
    { problem }: UserError,
    readonly alternatives: Alternative[],
  ) {
    super(problem);
  }
}
