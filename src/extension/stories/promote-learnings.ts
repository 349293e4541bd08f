import { existsSync } from 'node:fs';
import path from 'node:path';
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { mostTrusted, normalizeLearning, type Learning } from '../../sprint/learnings';
import { UserError } from '../../sprint/problem';
import { maskSecretPatterns } from '../../sprint/secrets';
import { readConfig } from '../../store/config-file';
import { readLearnings, sharedFile } from '../../store/learnings-file';
import { readTextFile } from '../../store/text-file';
import type { CommandHandlers } from '../commands/commands';
import { askChoice, askSeveral } from '../dialogs/questions';
import type { SprintFolder } from '../workspace/sprint-folder';

const TITLE = t`Promote Learnings`;
const HEADING = '## Learnings';
const MAX_OFFERED = 50;
const MAX_PRESELECTED = 10;

/** Adds the most trusted learnings to one of the user's files as an unsaved edit. */
export const promoteLearnings: CommandHandlers<'promoteLearnings'> = {
  async promoteLearnings(folder) {
    const learnings = mostTrusted(readLearnings(folder.path));
    if (learnings.length === 0) {
      throw new UserError({
        kind: 'nothing-to-do',
        cause: t`There are no learnings to promote.`,
        remedy: t`Agents add them as they work.`,
      });
    }
    const file = await askFile(folder);
    const there = normalizeLearning(readTextFile(folder.path, file) ?? '');
    const fresh = learnings.filter(({ text }) => !there.includes(normalizeLearning(text))).slice(0, MAX_OFFERED);
    if (fresh.length === 0) {
      throw new UserError({
        kind: 'nothing-to-do',
        cause: t`Every learning is already in ${path.basename(file)}.`,
        remedy: t`Run more stories first.`,
      });
    }
    const choices = fresh.map((learning, index) => ({
      value: maskSecretPatterns(learning.text),
      label: maskSecretPatterns(learning.text),
      detail: describeTrackRecord(learning),
      picked: index < MAX_PRESELECTED && learning.landed > 0 && learning.wrong === 0,
    }));
    const chosen = await askSeveral(
      { title: TITLE, placeHolder: t`Select the learnings that will stay true` },
      choices,
    );
    if (chosen.length > 0) await propose(file, chosen);
  },
};

async function askFile(folder: SprintFolder): Promise<string> {
  const { sharedLearnings } = readConfig(folder.path);
  const own = ['AGENTS.md', 'CLAUDE.md'].map((label) => ({ label, value: path.join(folder.path, label) }));
  const shared =
    sharedLearnings === undefined ? [] : [{ label: sharedLearnings, value: sharedFile(folder.path, sharedLearnings) }];
  const choices = [...own, ...shared].map((choice) => ({
    ...choice,
    description: existsSync(choice.value) ? '' : 'new',
  }));
  return askChoice(
    { title: TITLE, placeHolder: t`Which file should the learnings be added to?` },
    choices.toSorted((a, b) => a.description.length - b.description.length),
  );
}

function describeTrackRecord({ landed, wrong }: Learning): string {
  const served =
    landed === 0
      ? t`Not yet in the prompt of a landed story`
      : landed === 1
        ? t`In the prompts of 1 landed story`
        : t`In the prompts of ${landed} landed stories`;
  return wrong > 0 ? `${served} · ${t`Reported as wrong`}` : served;
}

async function propose(file: string, learnings: readonly string[]): Promise<void> {
  // An untitled document with a path is saved to that path, and until then leaves nothing on disk.
  const uri = vscode.Uri.file(file).with({ scheme: existsSync(file) ? 'file' : 'untitled' });
  const editor = await vscode.window.showTextDocument(uri, { preview: false });
  const old = editor.document.getText();
  const isUnderHeading = old
    .match(/^#+ .*/gm)
    ?.at(-1)
    ?.trim()
    .endsWith('# Learnings');
  const lead = (/[^\n]$/.test(old) ? '\n' : '') + (isUnderHeading ? '' : `${old === '' ? '' : '\n'}${HEADING}\n\n`);
  const end = editor.document.positionAt(old.length);
  await editor.edit((edit) => edit.insert(end, lead + learnings.map((text) => `- ${text}\n`).join('')));
  editor.selection = new vscode.Selection(end, editor.document.positionAt(editor.document.getText().length));
  editor.revealRange(editor.selection);
}
