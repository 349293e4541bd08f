import { t } from '@vscode/l10n';
import * as z from 'zod';
import { describeProblem, UserError } from '../../sprint/problem';
import { oneLine } from '../../sprint/text';
import { action, type ActionContext } from '../action';
import { beginSprint, pastSprints, switchSprint } from './sprints';

/** Both actions return the archive name of the previous sprint, if there was one. */
export const sprintActions = {
  newSprint: action({ name: z.string().optional() }, async ({ name }, { workspace, prompt }) => {
    name ??= await prompt.text({
      title: t`New Sprint`,
      hint: t`Enter a name for the new sprint. The current sprint will be archived, and its learnings carry over.`,
      validate: (text) => (text.trim() === '' ? t`A sprint needs a name.` : undefined),
    });
    return { archived: await beginSprint(workspace, { project: name.trim(), description: '', stories: [] }) };
  }),

  switchSprint: action({ name: z.string().optional() }, async ({ name }, context) => ({
    archived: await switchSprint(context.workspace, name ?? (await askSprint(context))),
  })),
};

function askSprint({ workspace, prompt }: ActionContext): Promise<string> {
  const choices = pastSprints(workspace).map((one) =>
    'problem' in one
      ? { value: one.name, label: one.name, detail: describeProblem(one.problem) }
      : {
          value: one.name,
          label: oneLine(one.project) || one.branch,
          description: t`${one.done}/${one.total} done`,
          detail: t`${one.branch} · archived as ${one.name}`,
        },
  );
  if (choices.length === 0)
    throw new UserError({
      kind: 'nothing-to-do',
      cause: t`There is no other sprint.`,
      remedy: t`Use "Ralph: New Sprint".`,
    });
  const hint = t`Which sprint? The current sprint will be archived, and you can switch back to it.`;
  return prompt.choose({ title: t`Switch Sprint`, hint }, choices);
}
