// What an import would do. Making a plan writes nothing, and runs none of the file's commands.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { t } from '@vscode/l10n';
import { requireParsableSize } from '../../formats/limits';
import { read } from '../../formats/read';
import {
  importError,
  type Alternative,
  type ImportedSetting,
  type ImportResult,
  type ImportSource,
  type ReadOptions,
} from '../../formats/reading';
import { toStories, type ImportedStory } from '../../formats/stories';
import { shellWord } from '../../process/terminal-text';
import { IMPORT_PREFIX, MAX_CONTEXT_LENGTH, type Requirements } from '../../sprint/planning/requirements';
import { isNewerFormat, UserError, type NewProblem } from '../../sprint/problem';
import { maskSecretPatterns, Secrets } from '../../sprint/secrets';
import type { Sprint } from '../../sprint/stories/stories';
import { listed } from '../../sprint/text';
import { openSource } from '../../store/import-source';
import { newLearnings } from '../../store/learnings-file';
import { parseItems } from '../../store/markdown-items';
import { CONFIG_FILE, LEARNINGS_FILE, digestOf, safeName, STORIES_FILE } from '../../store/paths';
import { readSprint } from '../../store/stories-file';
import { planBranch } from './branch';
import { realPath } from './repos';
import { planSettings, type SettingOffer } from './settings';

/** A prompt has room for a goal of this length. */
const LONGEST_GOAL = 3000;

export interface ImportPlan {
  file: string;
  format: string;
  /** For a new sprint. */
  heading: Record<'project' | 'description' | 'branchName', string>;
  /** What the agents of these stories are told about the whole plan. */
  context: Requirements | undefined;
  /** These have no `check`. Their checks are in `offers`. */
  stories: ImportedStory[];
  settings: ImportedSetting[];
  offers: SettingOffer[];
  learnings: string[];
  remarks: string[];
  /** Where the reading may be wrong. */
  doubts: string[];
  /** The file to offer Plan from Document for. Only a plan with doubts has one. */
  document: string | undefined;
  alternatives: Alternative[];
  /** The sprint that these stories would join or replace. Undefined when there is none, or it is empty. */
  existing:
    { kind: 'readable'; count: number; branch: string } | { kind: 'unreadable'; problem: NewProblem } | undefined;
}

export async function planImport(workspace: string, absolute: string, options: ReadOptions = {}): Promise<ImportPlan> {
  const source = openSource(workspace, absolute);
  const reading = readOrOfferAgent(source, options);
  requireApplicable(source, options, reading.alternatives ?? []);
  if (reading.drafts.length === 0 && !reading.settings) {
    throw importError(
      source,
      'empty',
      t`The list of tasks is empty, so there is nothing to import.`,
      t`Add tasks to it first.`,
    );
  }

  const current = currentSprint(workspace);
  const sprint = current instanceof UserError ? undefined : current;
  const is = (file: string) => realPath(absolute) === realPath(path.join(workspace, file));
  const isInPlace = is(STORIES_FILE);
  if ((isInPlace && !sprint) || is(CONFIG_FILE) || is(LEARNINGS_FILE)) {
    const cause = t`Ralph Sprint uses this name for one of its own files, and an import never overwrites the imported file.`;
    throw importError(source, 'invalid-input', cause, t`Rename the file, and import it under its new name.`);
  }

  const { stories, remarks } = toStories(source, isInPlace ? [] : reading.drafts);
  const count = sprint?.stories.length ?? 0;
  const config = planSettings(workspace, reading, count > 0);
  const offers = [
    ...config.offers,
    ...stories.flatMap(({ id, check }) => (check ? { label: `check of ${id}`, command: check, story: id } : [])),
  ];
  const secret = offers.filter(({ command }) => maskSecretPatterns(command) !== command);
  requireParsableSize({ ...source, file: `The learnings beside ${source.file}` }, reading.learnings ?? '');
  const occupant: ImportPlan['existing'] =
    current instanceof UserError
      ? { kind: 'unreadable', problem: current.problem }
      : sprint && count > 0
        ? { kind: 'readable', count, branch: sprint.branch }
        : undefined;
  const project = reading.project ?? path.basename(workspace);
  const branch = stories.length > 0 ? await planBranch(workspace, reading, project, sprint) : { name: '', remarks: [] };
  const context = stories.length > 0 ? contextOf(source, reading, occupant !== undefined) : undefined;
  const doubts = reading.doubts ?? [];
  const document = reading.document ?? (source.text === undefined ? undefined : source.file);
  return {
    file: source.file,
    format: reading.format,
    heading: { project, description: reading.description ?? '', branchName: branch.name },
    context,
    stories: stories.map((story) => ({
      ...story,
      check: undefined,
      repo: config.repoNames.get(story.repo ?? ''),
      fromTickets: context && [context.ticket],
    })),
    settings: config.settings,
    offers: offers.filter((offer) => !secret.includes(offer)),
    learnings: newLearnings(workspace, parseItems(reading.learnings ?? '').items.map(maskSecretPatterns)),
    remarks: [
      ...(isInPlace ? [t`The file is already the current sprint, so it is not changed.`] : (reading.remarks ?? [])),
      ...remarks,
      ...config.remarks,
      ...branch.remarks,
      ...((context?.text.length ?? 0) > MAX_CONTEXT_LENGTH
        ? [
            t`Agents get ${MAX_CONTEXT_LENGTH.toLocaleString('en')} characters of the context, with its longest sections shortened. Commit the plan, so that they can read the rest.`,
          ]
        : []),
      ...(secret.length > 0
        ? [t`These commands contain a secret, so they are not imported: ${listed(secret.map(({ label }) => label))}.`]
        : []),
    ],
    doubts,
    document: doubts.length > 0 ? document : undefined,
    alternatives: reading.alternatives ?? [],
    existing: stories.length > 0 ? occupant : undefined,
  };
}

function readOrOfferAgent(source: ImportSource, options: ReadOptions): ImportResult {
  try {
    return read(source, options);
  } catch (error) {
    if (!(error instanceof UserError) || error.problem.kind !== 'not-tasks') throw error;
    const { remedy, place } = error.problem;
    throw new UserError({ ...error.problem, remedy: `${remedy} ${describeAgentOffer(place?.file ?? source.file)}` });
  }
}

export function describeAgentOffer(file: string): string {
  return t`To have an agent read the file instead, use Plan from Document: ralph-sprint plan-from ${shellWord(file)}`;
}

/** The context is copied, because a lane lacks a plan that is not committed. The copy may be committed, so it is masked. */
function contextOf({ file }: ImportSource, reading: ImportResult, hasSprint: boolean): Requirements | undefined {
  const { context, description = '' } = reading;
  // A sprint that the stories join keeps its own goal.
  const whole = context ?? (hasSprint || description.length > LONGEST_GOAL ? description : '');
  if (whole === '') return undefined;
  const text = new Secrets(process.env).mask(
    `The stories were imported from ${file}. This is the rest of that plan.\n\n${whole}`,
  );
  // Another version of the same file gets its own copy, so earlier stories keep theirs.
  return {
    ticket: IMPORT_PREFIX + safeName(reading.project ?? path.basename(file)).slice(0, -8) + digestOf(text),
    text,
  };
}

export function isEmptyPlan({ stories, settings, offers, learnings }: ImportPlan): boolean {
  return [stories, settings, offers, learnings].every(({ length }) => length === 0);
}

function currentSprint(workspace: string): Sprint | UserError | undefined {
  try {
    return existsSync(path.join(workspace, STORIES_FILE)) ? readSprint(workspace) : undefined;
  } catch (error) {
    if (error instanceof UserError && !isNewerFormat(error)) return error;
    throw error;
  }
}

function requireApplicable(source: ImportSource, { tag, byPhase }: ReadOptions, alternatives: Alternative[]): void {
  if (tag !== undefined && !alternatives.some(({ options }) => options.tag !== undefined)) {
    throw importError(source, 'unsupported', t`The file has no Task Master tags.`, t`Remove --tag.`);
  }
  if (byPhase && !alternatives.some(({ options }) => options.byPhase)) {
    throw importError(source, 'unsupported', t`The file has no spec-kit phases.`, t`Remove --by-phase.`);
  }
}
