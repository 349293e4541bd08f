// Reads a Markdown file's boxes as stories, and ticks them.
import path from 'node:path';
import { t } from '@vscode/l10n';
import type { Card } from '../../sprint/board';
import { UserError } from '../../sprint/problem';
import type { Config } from '../../sprint/settings/config';
import { oneLine } from '../../sprint/text';
import { readConfig } from '../../store/config-file';
import { RALPH_FOLDER } from '../../store/paths';
import { readTextFile } from '../../store/text-file';
import { writeAtomically } from '../../store/whole-file';
import { acceptedButUnticked, chain, itemsOf, withStoryBoxes, type IssueWork } from '../criteria';
import type { QuestionContext, SprintDraft } from '../definition';
import { keyOf, NOTHING_KNOWN, type Tracker } from '../tracker';

const MAX_LENGTH = 200_000;

export function fileTracker(workspace: string, { isolation }: Pick<Config, 'isolation'>, file: string): Tracker {
  if (isolation === 'checkout' && !file.startsWith(`${RALPH_FOLDER}/`) && !file.startsWith('../')) {
    throw new UserError({
      kind: 'unsupported',
      cause: t`Ticking a box in ${file} would count as an agent's change, because "isolation" is "checkout".`,
      remedy: t`Move the file into ${RALPH_FOLDER}/, and start from it there.`,
    });
  }
  const mark = (card: Card, isTicked: boolean) => {
    const work = readIssueFile(workspace, file);
    const body = withStoryBoxes(work, card, isTicked);
    if (body !== work.body) writeAtomically(path.resolve(workspace, file), body);
    return Promise.resolve(true);
  };
  return {
    list({ cards }) {
      const items = itemsOf(readIssueFile(workspace, file), cards);
      chain(items, cards);
      const writes = acceptedButUnticked(items, cards).map((card) => ({
        key: keyOf('tick', file, card.id),
        text: `Ticked ${card.id} in ${file}, because you marked it as done.`,
        stories: [card.id],
        send: () => mark(card, true),
      }));
      return Promise.resolve({ items, writes });
    },
    async tell({ card, update }) {
      await mark(card, update.kind === 'landed');
    },
  };
}

/** A missing or empty file may be in the middle of a save. So that error is not a `UserError`, and a run waits. */
function readIssueFile(workspace: string, file: string): IssueWork {
  const body = readTextFile(workspace, file);
  if (!body?.trim())
    throw new Error(body === undefined ? `The file ${file} does not exist.` : `The file ${file} is empty.`);
  if (body.length > MAX_LENGTH)
    throw new UserError({
      kind: 'too-large',
      cause: t`The file ${file} is over the limit of ${MAX_LENGTH} characters.`,
      remedy: t`Split the file.`,
    });
  const title = /^\uFEFF?# +(.+)/m.exec(body)?.[1] ?? path.parse(file).name;
  return { id: 'MD', link: file, title, body };
}

/** `given` is relative to the workspace. Without it, the user picks a file. */
export async function draftSprint({ workspace, prompt }: QuestionContext, given?: string): Promise<SprintDraft> {
  const file = given ?? (await prompt.markdownFile(t`Start from Markdown Issue`));
  const { items } = await fileTracker(workspace, readConfig(workspace), file).list(NOTHING_KNOWN);
  return { project: oneLine(readIssueFile(workspace, file).title), tracker: { kind: 'file', path: file }, items };
}
