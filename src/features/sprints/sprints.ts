// Going from one sprint to another. Settings, learnings and progress.md are the workspace's, and stay as they are.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { t } from '@vscode/l10n';
import { readBoard } from '../../project/board/live-board';
import { updateSpareFiles } from '../../project/board/restore-files';
import { hasRunner } from '../../project/ownership/link';
import { requireYes, type Prompter } from '../../protocol/prompter';
import { isOpen, progressOf, toBoard, type Board } from '../../sprint/board';
import { isNewerFormat, UserError, type NewProblem } from '../../sprint/problem';
import { isToDo, toSprint, type Sprint, type StoriesFile } from '../../sprint/stories/stories';
import { listed, plural } from '../../sprint/text';
import { archiveCurrent, archivePrevious, listArchive, unarchive } from '../../store/archive';
import { Journal } from '../../store/journal';
import { ARCHIVE_FOLDER, sprintFolder, STORIES_FILE } from '../../store/paths';
import { laneNumbers, readReserved } from '../../store/reserved-lanes';
import { createSprint, readSprint } from '../../store/stories-file';

export type PastSprint = { name: string } & (
  (Pick<Sprint, 'project' | 'branch'> & { done: number; total: number }) | { problem: NewProblem }
);

/** Lists the archived sprints, newest first. */
export function pastSprints(workspace: string): PastSprint[] {
  return listArchive(workspace).map((archived) => {
    const { name } = archived;
    if ('problem' in archived) return { name, problem: archived.problem };
    const { project, branch } = archived.sprint;
    const board = toBoard(archived.sprint, new Journal(workspace, branch).read(), false);
    return { name, project, branch, ...progressOf(board) };
  });
}

/**
 * Makes these stories the current sprint, and returns the old sprint's archive name. A sprint is identified by its
 * branch, so a branch name that another sprint has used gets a number.
 */
export async function beginSprint(workspace: string, file: StoriesFile): Promise<string | undefined> {
  const archived = await archiveSprint(workspace);
  const branchName = freeBranchName(workspace, toSprint(file).branch);
  const { stories, ...rest } = file;
  createSprint(workspace, { ...rest, branchName, stories });
  await updateSpareFiles(workspace);
  return archived;
}

/** Returns the name, with a number if a past sprint has used it or it `isReserved`. */
export function freeBranchName(workspace: string, branch: string, isReserved?: (name: string) => boolean): string {
  const taken = new Set(listArchive(workspace).flatMap((one) => ('sprint' in one ? one.sprint.branch : [])));
  const isTaken = (name: string) =>
    taken.has(name) || existsSync(path.join(workspace, sprintFolder(name))) || isReserved?.(name);
  let name = branch;
  for (let count = 2; isTaken(name); count++) name = `${branch}-${count}`;
  return name;
}

/** `wanted` is an archived sprint's name or its branch. Returns the name that the current one is archived under. */
export async function switchSprint(workspace: string, wanted: string): Promise<string | undefined> {
  const past = pastSprints(workspace);
  const found =
    past.find(({ name }) => name === wanted) ?? past.find((one) => 'branch' in one && one.branch === wanted);
  if (!found) {
    const names = listed(past.map(({ name }) => name));
    throw new UserError({
      kind: 'not-found',
      cause: t`No archived sprint is called "${wanted}".`,
      remedy: names ? t`Use one of ${names}.` : t`A sprint is archived when you start a new one.`,
    });
  }
  if ('problem' in found) throw new UserError(found.problem);
  const archived = await archiveSprint(workspace);
  unarchive(workspace, found.name, found.branch);
  await updateSpareFiles(workspace);
  return archived;
}

export async function requireNoRunner(workspace: string): Promise<void> {
  requireStopped(await hasRunner(workspace));
}

export function requireStopped(isRunning: boolean | undefined): void {
  if (isRunning)
    throw new UserError({ kind: 'busy', cause: t`The loop is running.`, remedy: t`Pause or stop it first.` });
}

/** The board of the sprint that a new one would take the place of, if there is one. */
export async function boardToReplace(workspace: string): Promise<Board | undefined> {
  return existsSync(path.join(workspace, STORIES_FILE)) ? readBoard(workspace) : undefined;
}

/** Returns a sentence that counts the unfinished stories, or undefined if there are none. */
export function describeUnfinished(board: Board | undefined): string | undefined {
  const left = board?.cards.filter(isOpen).length ?? 0;
  return left > 0 ? `The current sprint has ${plural(left, 'unfinished story', 'unfinished stories')}.` : undefined;
}

/** Archives the current sprint. It is only copied, so a crash before the next step loses nothing. */
export async function archiveSprint(workspace: string): Promise<string | undefined> {
  await requireNoRunner(workspace);
  const branch = currentBranch(workspace);
  const reserved = laneNumbers(workspace).flatMap((lane) => readReserved(workspace, lane) ?? []);
  const withUser = reserved.filter((lane) => lane.branch === branch && isOpenIn(workspace, lane.story));
  if (withUser.length > 0) {
    const ids = listed(withUser.map(({ story }) => story));
    const cause =
      withUser.length === 1 ? t`${ids} is reserved for you in a lane.` : t`${ids} are reserved for you in lanes.`;
    throw new UserError({
      kind: 'story-reserved',
      cause,
      remedy: t`First land the work with Check Now, or hand it back and run the loop.`,
    });
  }
  archivePrevious(workspace, branch ?? '');
  return archiveCurrent(workspace);
}

function currentBranch(workspace: string): string | undefined {
  try {
    return readSprint(workspace).branch;
  } catch (error) {
    if (error instanceof UserError && !isNewerFormat(error)) return undefined;
    throw error;
  }
}

function isOpenIn(workspace: string, id: string): boolean {
  return readSprint(workspace).stories.some((story) => story.id === id && isToDo(story));
}

/** Asks before a sprint with unfinished stories is archived. `hint` says what is unfinished. */
export function confirmArchiving(prompt: Prompter, title: string, hint: string): Promise<void> {
  const withoutAsking = 'Use --archive to archive the sprint. You can restore it with switch-sprint.';
  return requireYes(
    prompt,
    { title, hint, withoutAsking },
    { label: t`Archive it`, detail: t`You can restore it with Switch Sprint.` },
  );
}

export function describeArchiving(archived: string): string {
  return t`The previous sprint is in ${ARCHIVE_FOLDER}/${archived}.`;
}
