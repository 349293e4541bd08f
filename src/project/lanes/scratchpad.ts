// What a prompt loop carries from one iteration to the next: the user's prompt, and the agents' scratchpad.
import { appendFileSync, existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { t } from '@vscode/l10n';
import { isInside, writeInside } from '../../git/inside';
import type { WorkFolder } from '../../git/work-folder';
import type { Board } from '../../sprint/board';
import type { Report } from '../../sprint/journal/report';
import { UserError } from '../../sprint/problem';
import { isCheckpoint, withPromise } from '../../sprint/stories/checkpoints';
import type { PromptLoop, Story } from '../../sprint/stories/stories';
import { sprintFolder } from '../../store/paths';
import { readTextFile } from '../../store/text-file';
import { writeAtomically } from '../../store/whole-file';
import type { Project } from '../project';

/** Relative to the agent's working folder. */
export const SCRATCHPAD = '.ralph/scratchpad.md';
const MAX_PROMPT_LENGTH = 200_000;

type ScratchpadStore = Pick<Project, 'workspace' | 'journal' | 'secrets'>;

/** Reads the prompt loop's current prompt, from its file if it has one. */
export function readTask(workspace: string, { file, prompt }: Pick<PromptLoop, 'file' | 'prompt'>): string {
  const text = (file === undefined ? prompt : readTextFile(workspace, file))?.replace(/\r\n?/g, '\n').trim() ?? '';
  if (text === '')
    throw new UserError({
      kind: 'empty',
      cause: file === undefined ? t`The prompt is empty.` : t`The file ${file} is missing or empty.`,
      remedy: t`Write the task for the agent in it.`,
    });
  if (text.length <= MAX_PROMPT_LENGTH) return text;
  const limit = MAX_PROMPT_LENGTH.toLocaleString('en');
  const cause =
    file === undefined
      ? t`The prompt is over the limit of ${limit} characters.`
      : t`The file ${file} is over the limit of ${limit} characters.`;
  throw new UserError({
    kind: 'too-large',
    cause,
    remedy: t`Move the details to a file in the project, and tell the agent to read that file.`,
  });
}

/**
 * Puts the scratchpad in the lane, and saves a copy of the prompt if it has changed. Only a checkpoint has a `task`.
 */
export function beginIteration(project: Project, lane: WorkFolder, task: string | undefined): void {
  if (task === undefined) return;
  const { workspace, config, secrets } = project;
  const notes = readTextFile(workspace, savedScratchpadFile(project)) ?? '';
  if (config.isolation === 'checkout') backUpUserNotes(project, lane.folder, notes);
  writeInside(lane, SCRATCHPAD, notes);

  const versions = promptsFolder(project);
  mkdirSync(versions, { recursive: true });
  const count = readdirSync(versions).reduce((most, name) => Math.max(most, parseInt(name) || 0), 0);
  const nameOf = (number: number) => `${String(number).padStart(3, '0')}.md`;
  const text = `${secrets.mask(task)}\n`;
  if (readTextFile(versions, nameOf(count)) !== text) writeFileSync(path.join(versions, nameOf(count + 1)), text);
}

/**
 * Backs up a scratchpad in the user's own folder that differs from our last copy, because the user may have written it.
 */
function backUpUserNotes({ workspace, journal, secrets }: Project, folder: string, notes: string): void {
  const found = readTextFile(folder, SCRATCHPAD) ?? '';
  if (found === '' || secrets.mask(found) === notes) return;
  const name = `scratchpad-${new Date().toISOString().replace(/\W/g, '')}.md`;
  writeFileSync(path.join(workspace, sprintFolder(journal.branch), name), secrets.mask(found));
}

/** Saves the scratchpad, and returns the report with a flag for whether the agent gave the completion promise. */
export function endIteration(
  project: Project & { board: Board },
  lane: WorkFolder,
  story: Story,
  report: Report,
  finalText?: string,
): Report {
  const { board } = project;
  if (!board.promptLoop || !isCheckpoint(board, story)) return report;
  saveScratchpad(project, lane);
  return withPromise(report, board.promptLoop.completionPromise, finalText);
}

/**
 * Saves the scratchpad of a turn that a crash interrupted, if the sprint is a prompt loop and our copy is not newer.
 */
export function rescueScratchpad(project: ScratchpadStore, lane: WorkFolder): void {
  const { workspace } = project;
  const writtenAt = (file: string) => (existsSync(file) ? statSync(file).mtimeMs : 0);
  const isNewer =
    writtenAt(path.join(lane.folder, SCRATCHPAD)) > writtenAt(path.join(workspace, savedScratchpadFile(project)));
  if (isNewer && existsSync(promptsFolder(project))) saveScratchpad(project, lane);
}

function saveScratchpad(project: ScratchpadStore, lane: WorkFolder): void {
  const { workspace, journal, secrets } = project;
  try {
    const notes = isInside(lane, SCRATCHPAD) ? readTextFile(lane.folder, SCRATCHPAD) : undefined;
    if (notes !== undefined && existsSync(path.join(workspace, sprintFolder(journal.branch))))
      writeAtomically(path.join(workspace, savedScratchpadFile(project)), secrets.mask(notes));
  } catch (error) {
    // The last readable notes are good enough, and an error here would keep the work from being saved.
    if (!(error instanceof UserError)) throw error;
  }
}

/** Appends a note about something that happened between two iterations. */
export function addToScratchpad(project: Pick<Project, 'workspace' | 'journal'>, note: string): void {
  appendFileSync(path.join(project.workspace, savedScratchpadFile(project)), `\n${note}\n`);
}

function savedScratchpadFile({ journal }: Pick<Project, 'journal'>): string {
  return `${sprintFolder(journal.branch)}/scratchpad.md`;
}

function promptsFolder({ workspace, journal }: ScratchpadStore): string {
  return path.join(workspace, sprintFolder(journal.branch), 'prompts');
}
