// Import: read another tool's task file, show what it holds, ask, and only then write.
import path from 'node:path';
import { t } from '@vscode/l10n';
import * as z from 'zod';
import { AmbiguousImportError, type Alternative } from '../../formats/reading';
import { Cancelled, type PromptChoice, type Prompter } from '../../protocol/prompter';
import { UserError } from '../../sprint/problem';
import { sentences } from '../../sprint/text';
import { action, type ActionContext } from '../action';
import { applyImport, type ImportChoice } from './apply';
import { isEmptyPlan, planImport, type ImportPlan } from './plan';
import { commandText, describePlan, warningAbout } from './preview';
import type { SettingOffer } from './settings';

type ImportResult = { plan: ImportPlan } &
  /** With `to-agent`, the user has chosen Plan from Document instead. */
  ({ kind: 'dry-run' | 'nothing-new' | 'to-agent' } | { kind: 'imported'; summary: string });
type Mode = ImportChoice['mode'];

const flag = z.boolean().optional();

export const importActions = {
  import: action(
    {
      file: z.string(),
      tag: z.string().optional(),
      byPhase: flag,
      add: flag,
      replace: flag,
      adoptCommands: flag,
      dryRun: flag,
    },
    async ({ file, tag, byPhase, add, replace, adoptCommands, dryRun }, context): Promise<ImportResult> => {
      const { workspace, prompt, user } = context;
      const source = path.resolve(workspace, file);
      // The command line has flags to say how the file is read.
      const plan =
        user === 'editor' ? await choosePlan(source, context) : await planImport(workspace, source, { tag, byPhase });
      if (dryRun) return { kind: 'dry-run', plan };
      if (isEmptyPlan(plan)) return { kind: 'nothing-new', plan };
      const choice = await prompt.preview('Import Preview', describePlan(plan), async () => {
        const mode = add ? 'add' : replace ? 'replace' : await chooseMode(plan, context);
        if (mode === 'to-agent') return undefined;
        return {
          mode,
          adopted: adoptCommands ? plan.offers : await chooseCommands(plan, prompt),
        } satisfies ImportChoice;
      });
      if (!choice) return { kind: 'to-agent', plan };
      return { kind: 'imported', plan, summary: await applyImport(workspace, plan, choice) };
    },
  ),
};

/** Asks which way to read the file, if there are several. */
async function choosePlan(file: string, { workspace, prompt }: ActionContext): Promise<ImportPlan> {
  let alternatives: Alternative[];
  try {
    const plan = await planImport(workspace, file);
    if (plan.alternatives.length < 2) return plan;
    ({ alternatives } = plan);
  } catch (error) {
    if (!(error instanceof AmbiguousImportError)) throw error;
    ({ alternatives } = error);
  }
  const choices = alternatives.map(({ label, options }) => ({ value: options, label }));
  return planImport(workspace, file, await prompt.choose({ title: t`Import`, hint: t`Which stories?` }, choices));
}

async function chooseMode(
  { file, existing, doubts, document }: ImportPlan,
  { prompt, user }: ActionContext,
): Promise<Mode | 'to-agent'> {
  if (!prompt.canAsk) {
    if (existing) throw modeNeeded(existing);
    return undefined;
  }
  const cancel = user === 'terminal' ? [{ value: 'cancel' as const, label: 'Cancel' }] : [];
  const question = {
    title: t`Import: ${file}`,
    hint: doubts.length > 0 ? t`Import this? The preview shows what may have been read incorrectly.` : t`Import this?`,
  };
  const toAgent = {
    value: 'to-agent' as const,
    label: t`Plan from Document`,
    detail: t`An agent reads the file instead, and proposes stories.`,
  };
  const choices = [...modesFor(existing), ...(document === undefined ? [] : [toAgent]), ...cancel];
  const mode = await prompt.choose<Mode | 'to-agent' | 'cancel'>(question, choices);
  if (mode === 'cancel') throw new Cancelled();
  return mode;
}

function modeNeeded(existing: NonNullable<ImportPlan['existing']>): UserError {
  if (existing.kind === 'unreadable') {
    const { problem } = existing;
    return new UserError({ ...problem, remedy: `${problem.remedy} Or use --replace, which archives that file.` });
  }
  const remedy = 'Use --add to add the stories to it, or --replace to archive it and start a new sprint.';
  return new UserError({ kind: 'already-exists', cause: 'A sprint already exists, so nothing was imported.', remedy });
}

/** The choice that changes least comes first. */
function modesFor(existing: ImportPlan['existing']): PromptChoice<Mode>[] {
  if (!existing) return [{ value: undefined, label: t`Import` }];
  const label = t`Replace the sprint`;
  if (existing.kind === 'unreadable')
    return [{ value: 'replace', label, detail: t`The current sprint cannot be read. It will be archived.` }];
  const has =
    existing.count === 1 ? t`The current sprint has 1 story.` : t`The current sprint has ${existing.count} stories.`;
  return [
    {
      value: 'add',
      label: t`Add to the sprint`,
      detail: sentences(has, t`The new stories go at its end. An id that is already in use gets a suffix.`),
    },
    { value: 'replace', label, detail: sentences(has, t`It will be archived.`) },
  ];
}

async function chooseCommands({ offers }: ImportPlan, prompt: Prompter): Promise<SettingOffer[]> {
  if (offers.length === 0 || !prompt.canAsk) return [];
  return prompt.chooseSeveral(
    { title: t`Import: Commands`, hint: t`Select the commands to import. They will run under your account.` },
    offers.map((offer) => ({
      value: offer,
      label: offer.label,
      description: warningAbout(offer),
      detail: commandText(offer),
    })),
  );
}
