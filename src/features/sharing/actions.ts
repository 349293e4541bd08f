import { existsSync } from 'node:fs';
import path from 'node:path';
import { t } from '@vscode/l10n';
import * as z from 'zod';
import { openRepositories } from '../../project/repos/locations';
import { COMMANDS } from '../../protocol/commands/catalogue';
import { USUAL_RUNNERS } from '../../protocol/commands/sprints';
import { Cancelled, type Prompter } from '../../protocol/prompter';
import { action, type ActionContext } from '../action';
import { MAX_RUNNERS, WORKFLOW_FILE, writeWorkflow } from './workflow';

const { title } = COMMANDS.addWorkflow;

export const sharingActions = {
  addWorkflow: action(
    { runners: z.int().positive().optional(), replace: z.boolean().optional() },
    async ({ runners, replace }, context) => {
      runners ??= await askRunners(context.prompt);
      // The command line refuses to replace a workflow without `--replace`.
      replace ??= context.user === 'editor' && (await askReplace(context));
      return writeWorkflow(context.workspace, { runners, replace, cli: context.commandPath() });
    },
  ),
};

async function askRunners(prompt: Prompter): Promise<number> {
  const isCount = (text: string) => /^[1-9]\d*$/.test(text.trim()) && Number(text) <= MAX_RUNNERS;
  const count = await prompt.text({
    title,
    hint: t`How many machines should work on the sprint at once?`,
    value: String(USUAL_RUNNERS),
    validate: (text) => (isCount(text) ? undefined : t`Enter a whole number from 1 to ${MAX_RUNNERS}.`),
  });
  return Number(count);
}

/** Returns false, with no question, if there is no workflow yet. */
async function askReplace({ workspace, prompt }: ActionContext): Promise<boolean> {
  const [first] = await openRepositories(workspace);
  if (!first || !existsSync(path.join(first.repository.root, WORKFLOW_FILE))) return false;
  const isAgreed = await prompt.choose({ title, hint: t`The workflow already exists, in ${WORKFLOW_FILE}.` }, [
    { value: false, label: t`Keep it` },
    { value: true, label: t`Replace it` },
  ]);
  if (!isAgreed) throw new Cancelled();
  return true;
}
