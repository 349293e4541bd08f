// The archive of earlier sprints. Each is a folder with its stories.json. Its journal is not moved, because journals
// are found by branch.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { stripComments } from 'jsonc-parser';
import * as z from 'zod';
import { catchUserError, UserError, type NewProblem } from '../sprint/problem';
import { defaultBranch, storiesSchema, toSprint, type Sprint } from '../sprint/stories/stories';
import { JsonFile } from './json-file';
import { ARCHIVE_FOLDER, ensureRunFolder, LAST_STORIES_FILE, sprintFolder, STORIES_FILE } from './paths';
import { readSprintWithText, withStoriesLock } from './stories-file';
import { readTextFile } from './text-file';
import { writeAtomically } from './whole-file';

export const ARCHIVED_REPORT = 'report.md';

export type Archived = { name: string; savedAt: number } & ({ sprint: Sprint } | { problem: NewProblem });

/** The latest first. */
export function listArchive(workspace: string): Archived[] {
  const folder = path.join(workspace, ARCHIVE_FOLDER);
  const all = (existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : []).flatMap((entry): Archived[] => {
    const { name } = entry;
    const file = storiesIn(name);
    const stats = entry.isDirectory() && statSync(path.join(workspace, file), { throwIfNoEntry: false });
    if (!stats) return [];
    const sprint = sprintIn(workspace, file);
    return [
      { name, savedAt: stats.mtimeMs, ...(sprint instanceof UserError ? { problem: sprint.problem } : { sprint }) },
    ];
  });
  return all.sort((a, b) => b.savedAt - a.savedAt);
}

/**
 * Copies the current sprint to the archive byte for byte, even if it cannot be parsed. Returns its name there, or
 * undefined if the sprint is missing or empty.
 */
export function archiveCurrent(workspace: string): string | undefined {
  return existsSync(path.join(workspace, STORIES_FILE)) ? archive(workspace, STORIES_FILE) : undefined;
}

/** Makes an archived sprint the current one, overwriting stories.json. Its report stays, and it returns to that later. */
export function unarchive(workspace: string, name: string, branch: string): void {
  const file = path.join(workspace, storiesIn(name));
  if (readdirSync(path.dirname(file)).length > 1) {
    ensureRunFolder(workspace);
    mkdirSync(path.join(workspace, sprintFolder(branch)), { recursive: true });
    writeAtomically(path.join(workspace, nameFile(branch)), name);
  }
  withStoriesLock(workspace, () => writeAtomically(path.join(workspace, STORIES_FILE), readFileSync(file)));
  rmSync(file);
  if (readdirSync(path.dirname(file)).length === 0) rmdirSync(path.dirname(file));
}

/** Saves a copy of the running sprint, so that it can still be archived if the user overwrites stories.json. */
export function keepLastStories(workspace: string, branch: string): void {
  const { text, sprint } = readSprintWithText(workspace);
  if (sprint.branch !== branch || readTextFile(workspace, LAST_STORIES_FILE) === text) return;
  writeAtomically(path.join(workspace, LAST_STORIES_FILE), text, { fsync: false });
}

/** The sprint that ran last, if it is not the one on this branch. */
export function previousSprint(workspace: string, branch: string): Sprint | undefined {
  const sprint = existsSync(path.join(workspace, LAST_STORIES_FILE)) && sprintIn(workspace, LAST_STORIES_FILE);
  return sprint && !(sprint instanceof UserError) && sprint.branch !== branch ? sprint : undefined;
}

/** Archives the previous sprint, unless it has been archived since it ran. Returns its name in the archive. */
export function archivePrevious(workspace: string, branch: string): string | undefined {
  const previous = previousSprint(workspace, branch);
  if (!previous) return undefined;
  const ranAt = statSync(path.join(workspace, LAST_STORIES_FILE)).mtimeMs;
  const isPrevious = (one: Archived) =>
    'sprint' in one && one.sprint.branch === previous.branch && one.savedAt >= ranAt;
  return listArchive(workspace).some(isPrevious) ? undefined : archive(workspace, LAST_STORIES_FILE);
}

function archive(workspace: string, file: string): string | undefined {
  const sprint = sprintIn(workspace, file);
  const isKnown = !(sprint instanceof UserError);
  if (isKnown && isBlank(sprint, readTextFile(workspace, file) ?? '')) return undefined;

  const bytes = readFileSync(path.join(workspace, file));
  const name =
    (isKnown ? earlierName(workspace, sprint.branch, bytes) : undefined) ??
    freeName(workspace, isKnown ? sprint.branch : '');
  mkdirSync(path.join(workspace, ARCHIVE_FOLDER, name), { recursive: true });
  writeAtomically(path.join(workspace, storiesIn(name)), bytes);
  return name;
}

/** Returns the folder that has the sprint's report, or that a command which was cut off has archived it in already. */
function earlierName(workspace: string, branch: string, bytes: Buffer): string | undefined {
  const own = readTextFile(workspace, nameFile(branch));
  if (own !== undefined && !existsSync(path.join(workspace, storiesIn(own)))) return own;
  const [latest] = listArchive(workspace);
  return latest && readFileSync(path.join(workspace, storiesIn(latest.name))).equals(bytes) ? latest.name : undefined;
}

function freeName(workspace: string, branch: string): string {
  const today = new Date().toLocaleDateString('sv');
  const stem = `${today}-${path.posix.basename(defaultBranch(branch.replace(/^ralph\//, '')))}`;
  // A crash may have left a folder with nothing but a draft in it.
  const isTaken = (name: string) =>
    [storiesIn(name), `${ARCHIVE_FOLDER}/${name}/${ARCHIVED_REPORT}`].some((file) =>
      existsSync(path.join(workspace, file)),
    );
  let name = stem;
  for (let count = 2; isTaken(name); count++) name = `${stem}-${count}`;
  return name;
}

function nameFile(branch: string): string {
  return `${sprintFolder(branch)}/archive-name.txt`;
}

/** A file with comments or custom keys is not blank, because they may hold the user's stories. */
function isBlank({ stories, description }: Sprint, text: string): boolean {
  if (stories.length > 0 || description !== '' || stripComments(text, ' ') !== text) return false;
  const keys = Object.keys(new JsonFile(STORIES_FILE, text).parse(z.looseObject({})));
  return keys.every((key) => ['$schema', 'project', 'description', 'branchName', 'stories'].includes(key));
}

function storiesIn(name: string): string {
  return `${ARCHIVE_FOLDER}/${name}/${path.posix.basename(STORIES_FILE)}`;
}

function sprintIn(workspace: string, file: string): Sprint | UserError {
  return catchUserError(() => toSprint(new JsonFile(file, readTextFile(workspace, file) ?? '').parse(storiesSchema)));
}
