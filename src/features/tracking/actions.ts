// The actions that take a sprint's stories from a tracker. Each tracker asks its own questions.
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { t } from '@vscode/l10n';
import * as z from 'zod';
import { openRepositories } from '../../project/repos/locations';
import { requireYes } from '../../protocol/prompter';
import { emptySprintState } from '../../sprint/journal/sprint-state';
import { UserError } from '../../sprint/problem';
import { Secrets } from '../../sprint/secrets';
import type { Story } from '../../sprint/stories/stories';
import { plural, sentences } from '../../sprint/text';
import { TRACKER_KINDS } from '../../sprint/tracking/tracker-kinds';
import type { TrackerSettings } from '../../sprint/tracking/tracker-schemas';
import { nameTracker } from '../../sprint/tracking/tracker-wording';
import { BoardReader } from '../../store/board-reader';
import { editConfig, readConfig } from '../../store/config-file';
import { Journal } from '../../store/journal';
import { relativeName } from '../../store/paths';
import { readSprint, reviseStories, setSprintKey } from '../../store/stories-file';
import { definitionOf, TRACKERS } from '../../trackers/catalogue';
import type { ChosenConnection, SprintDraft } from '../../trackers/definition';
import { action, type ActionContext } from '../action';
import {
  beginSprint,
  boardToReplace,
  confirmArchiving,
  describeArchiving,
  describeUnfinished,
  requireNoRunner,
  requireStopped,
} from '../sprints/sprints';
import { mirror } from './mirror';
import { TrackerSync } from './tracker-sync';

const FILE_TO = ['watcher', 'fileTo'];

const [text, flag] = [z.string().optional(), z.boolean().optional()];
const startInput = { archive: flag, run: flag, iterations: z.number().optional(), watch: flag };
type StartOptions = z.output<z.ZodObject<typeof startInput>>;

export const trackingActions = {
  /** `target` is an issue's number, or the path of a file from the current folder. */
  startFromIssue: action(
    { target: text, repo: text, prd: flag, labelled: flag, ...startInput },
    async ({ target, repo, prd, labelled, ...options }, context) => {
      const { workspace } = context;
      const number = Number(/^#?([1-9]\d{0,9})$/.exec(target ?? '')?.[1]) || undefined;
      if (prd && !number)
        throw new UserError({
          kind: 'invalid-input',
          cause: 'A PRD must be an issue on GitHub.',
          remedy: 'Specify the issue number.',
        });
      if (labelled && target !== undefined)
        throw new UserError({
          kind: 'invalid-input',
          cause: '--labelled cannot be used with an issue or a file.',
          remedy: 'Use only one of them.',
        });
      if (target !== undefined && !number)
        return startFromFile(context, relativeName(workspace, path.resolve(target)), options);
      const repository = (await openRepositories(workspace))[0]?.repository;
      const { draftSprint } = await TRACKERS.github.questions();
      await start(context, await draftSprint(context, repository, { repo, number, prd, labelled }), options);
    },
  ),

  startFromFile: action({}, (_, context) => startFromFile(context)),

  connectLinear: action({ team: text, project: text, wholeTeam: flag, keepSprint: flag }, async (choices, context) => {
    await requireNoRunner(context.workspace);
    const chosen = await (await TRACKERS.linear.questions()).chooseConnection(context, choices);
    return { summary: await connect(context.workspace, chosen), writes: chosen.writes };
  }),

  disconnectLinear: action({}, async (_, context) => {
    const key = await (await TRACKERS.linear.questions()).askKeyToForget(context);
    const summary = await disconnect(context.workspace, 'linear');
    if (key !== undefined) await context.keys?.delete(key);
    context.prompt.tell(key === undefined ? summary : `${summary} ${t`The saved key is deleted.`}`);
  }),
};

async function startFromFile(context: ActionContext, file?: string, options: StartOptions = {}): Promise<void> {
  const { draftSprint } = await TRACKERS.file.questions();
  await start(context, await draftSprint(context, file), options);
}

/** Makes the draft the current sprint, and runs it. If the current sprint has the same source, it just goes on. */
async function start(
  { workspace, prompt, user, loop }: ActionContext,
  { items, ...sprint }: SprintDraft,
  { archive, run = true, ...request }: StartOptions,
): Promise<void> {
  const board = await boardToReplace(workspace);
  if (!isDeepStrictEqual(board?.tracker?.source, sprint.tracker)) {
    requireStopped(board?.running);
    const empty = { entries: [], cards: [], sprintState: emptySprintState() };
    const stories = [...mirror(items, { ...empty, hasUpdateDue: () => false, isActive: () => false }).added];
    const title = `${sprint.project}: ${plural(stories.length, 'story', 'stories')}`;
    const writes = definitionOf(sprint.tracker).describeWrites?.(sprint.tracker, readConfig(workspace)) ?? '';
    const unfinished = describeUnfinished(board);

    if (user === 'editor') {
      const archiving =
        unfinished && t`${unfinished} The sprint will be archived. You can restore it with Switch Sprint.`;
      await prompt.confirm({ title, hint: [writes, archiving].filter(Boolean).join('\n\n') }, 'Start');
    } else if (prompt.canAsk) {
      const archiving =
        unfinished && `${unfinished} The sprint will be archived. You can restore it with switch-sprint.`;
      await requireYes(prompt, { title, hint: [writes, archiving].filter(Boolean).join(' ') }, { label: 'Start' });
    } else {
      if (unfinished !== undefined && !archive) await confirmArchiving(prompt, title, unfinished);
      // A first run prints what it will write.
      prompt.tell(run ? title : `${title}\n${writes}`);
    }
    const archived = await beginSprint(workspace, { ...sprint, stories });
    if (archived !== undefined && user !== 'editor') prompt.tell(describeArchiving(archived));
  }
  if (run) await loop.start(request);
}

/** Saves the connection, and begins its sprint if it has one. Returns what to tell the user. */
async function connect(
  workspace: string,
  { name, source, settings, writes, newSprint }: ChosenConnection,
): Promise<string> {
  const { tracker: old } = readConfig(workspace);
  // The sprint changes before the settings, so that a crash cannot leave the last sprint following another project.
  const archived = newSprint && (await beginSprint(workspace, { project: name, tracker: source, stories: [] }));
  editConfig(workspace, [
    ...(old && old.kind !== source.kind ? [[['tracker'], undefined] as const] : []),
    ...Object.entries(settings).map(([key, value]) => [['tracker', key], value] as const),
  ]);
  if (writes === undefined) editConfig(workspace, [[FILE_TO, 'tracker']]);
  if (!newSprint) return t`Connected to ${name} in ${nameTracker(source)}.`;

  const { tracker, listing } = newSprint;
  const journal = new Journal(workspace, readSprint(workspace).branch);
  new TrackerSync({ workspace, journal, secrets: new Secrets() }, source, tracker).applyListing(listing);
  const last = archived !== undefined && describeArchiving(archived);
  const connected =
    listing.items.length === 1
      ? t`Connected to ${name} in ${nameTracker(source)}, which has 1 issue to do.`
      : t`Connected to ${name} in ${nameTracker(source)}, which has ${listing.items.length} issues to do.`;
  return sentences(connected, last);
}

/** The tracker's stories stay, and become the user's own. Returns what to tell the user. */
async function disconnect(workspace: string, kind: TrackerSettings['kind']): Promise<string> {
  await requireNoRunner(workspace);
  const { name } = TRACKER_KINDS[kind];
  const config = readConfig(workspace);
  const isConfigured = config.tracker?.kind === kind;
  const { tracker, cards } = new BoardReader(workspace).read(false);
  const unwanted = [['tracker'], ...(config.watcher.fileTo === 'tracker' ? [FILE_TO] : [])];
  if (isConfigured)
    editConfig(
      workspace,
      unwanted.map((path) => [path, undefined]),
    );
  if (tracker?.source.kind !== kind)
    return isConfigured ? t`Disconnected from ${name}.` : t`This workspace is not connected to ${name}.`;

  setSprintKey(workspace, 'tracker', undefined);
  const changes = new Map(cards.flatMap((card) => (card.mirrors === undefined ? [] : [[card.id, asOwn(card)]])));
  reviseStories(workspace, { changes, added: [] });
  const unsent =
    tracker.unsent > 0
      ? [
          tracker.unsent === 1
            ? t`The latest updates to 1 issue were not sent.`
            : t`The latest updates to ${tracker.unsent} issues were not sent.`,
        ]
      : [];
  return [
    t`Disconnected from ${name}. The stories are kept, and ${name} gets no more updates about them.`,
    ...unsent,
  ].join(' ');
}

function asOwn({ inTracker }: Story) {
  const state = inTracker && (inTracker === 'done' ? { passes: true } : { skip: true });
  return { mirrors: undefined, waitsFor: undefined, inTracker: undefined, ...state };
}
