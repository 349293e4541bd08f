import { existsSync, mkdirSync } from 'node:fs';
import path from 'node:path';
import { t } from '@vscode/l10n';
import { distinctIds, type ImportedStory } from '../../formats/stories';
import { listed, plural } from '../../sprint/text';
import { editConfig } from '../../store/config-file';
import { writtenSettings } from '../../store/config-settings';
import { Journal } from '../../store/journal';
import { addLearnings } from '../../store/learnings-file';
import { CONFIG_FILE, RALPH_FOLDER } from '../../store/paths';
import { writeRequirements } from '../../store/requirements';
import { appendStories, readSprint, requireReadable, withStoriesLock } from '../../store/stories-file';
import { openSpareRequirements } from '../planning/spare-requirements';
import { beginSprint } from '../sprints/sprints';
import type { ImportPlan } from './plan';
import type { SettingOffer } from './settings';

export interface ImportChoice {
  /** Needed only when the plan has an `existing` sprint. */
  mode: 'add' | 'replace' | undefined;
  adopted: readonly SettingOffer[];
}

/** Applies a plan, and returns a summary. The sprint is written first, because that step may be rejected. */
export async function applyImport(workspace: string, plan: ImportPlan, choice: ImportChoice): Promise<string> {
  const { mode, adopted } = choice;
  const checks = new Map(adopted.flatMap((offer) => ('story' in offer ? [[offer.story, offer.command]] : [])));
  const stories = plan.stories.map((story) => ({ ...story, check: checks.get(story.id) }));
  const sentences: string[] = [];
  if (plan.existing && mode !== 'replace') {
    // The context comes first, so that a running loop never begins a story without it.
    await keepContext(workspace, plan);
    sentences.push(...withStoriesLock(workspace, () => add(workspace, stories)));
  } else if (stories.length > 0) {
    const file = { ...plan.heading, stories };
    requireReadable(JSON.stringify(file, null, 2));
    const archived = await beginSprint(workspace, file);
    await keepContext(workspace, plan);
    if (archived !== undefined) sentences.push(t`The old sprint is archived as ${archived}.`);
  }

  const settings = [...plan.settings, ...adopted.flatMap((offer) => ('setting' in offer ? offer.setting : []))];
  if (settings.length > 0)
    editConfig(
      workspace,
      settings.map(({ path, value }) => [path, value]),
    );
  if (plan.learnings.length > 0) mkdirSync(path.join(workspace, RALPH_FOLDER), { recursive: true });
  addLearnings(workspace, plan.learnings);

  const counts = [
    plural(stories.length, 'story', 'stories'),
    plural(plan.settings.length, 'setting', 'settings'),
    plural(adopted.length, 'command', 'commands'),
    plural(plan.learnings.length, 'learning', 'learnings'),
  ].filter((count) => !count.startsWith('0 '));
  const declined = plan.offers.length - adopted.length;
  if (declined > 0)
    sentences.push(declined === 1 ? t`1 command was not imported.` : t`${declined} commands were not imported.`);
  if (settings.length > 0 && !('checkScript' in writtenSettings(workspace))) {
    sentences.push(t`Before a run, ${CONFIG_FILE} needs a "checkScript". Run Set Up to add one.`);
  }
  const summary =
    counts.length === 0 ? t`Nothing was imported from ${plan.file}.` : t`Imported ${listed(counts)} from ${plan.file}.`;
  return [summary, ...sentences].join(' ');
}

export function isSetUp(workspace: string): boolean {
  return existsSync(path.join(workspace, CONFIG_FILE));
}

async function keepContext(workspace: string, { context }: ImportPlan): Promise<void> {
  if (!context) return;
  writeRequirements(workspace, context);
  (await openSpareRequirements(workspace)).keep(context.ticket);
}

function add(workspace: string, stories: readonly ImportedStory[]): string[] {
  const sprint = readSprint(workspace);
  // A deleted story's id is taken too, since the journal knows its attempts and its work by that.
  const taken = [...sprint.stories.map(({ id }) => id), ...new Journal(workspace, sprint.branch).read().stories.keys()];
  const wanted = stories.map(({ id }) => id);
  const names = new Map(distinctIds(wanted, taken).map((name, index) => [wanted[index], name]));
  const rename = (id: string) => names.get(id) ?? id;
  appendStories(
    workspace,
    stories.map((story) => ({ ...story, id: rename(story.id), dependsOn: story.dependsOn.map(rename) })),
  );
  const renamed = wanted.filter((id) => rename(id) !== id).map((id) => t`${id} is now ${rename(id)}`);
  return renamed.length === 0 ? [] : [t`Some ids were already in use: ${listed(renamed)}.`];
}
