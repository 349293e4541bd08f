import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { UserError, type Problem } from '../../sprint/problem';
import { CONFIG_FILE, PLAN_FILE, STORIES_FILE, TICKETS_FOLDER } from '../../store/paths';
import type { SprintFolder } from '../workspace/sprint-folder';

const PREVIEW_SCHEME = 'ralph-sprint-preview';
/** An editor does not wrap plain text, so the end of a longer line would be out of sight. */
const PREVIEW_COLUMNS = 88;

export async function openPlace(folder: SprintFolder, place: NonNullable<Problem['place']>): Promise<void> {
  const { file, line, column = 1 } = place;
  const position = line === undefined ? undefined : new vscode.Position(line - 1, column - 1);
  const options: vscode.TextDocumentShowOptions = { selection: position && new vscode.Range(position, position) };
  // Unlike `showTextDocument`, this also opens a file that is not text, or is very large.
  await vscode.commands.executeCommand('vscode.open', folder.uriOf(file), options);
}

/** Saves the user's edits to the sprint's files, so that they take effect and our own edits do not overwrite them. */
export async function saveSprintFiles(folder: SprintFolder): Promise<void> {
  const ours = [CONFIG_FILE, STORIES_FILE, PLAN_FILE].map((file) => folder.uriOf(file).toString());
  const tickets = `${folder.uriOf(TICKETS_FOLDER).toString()}/`;
  const isOurs = (uri: string) => ours.includes(uri) || uri.startsWith(tickets);
  const unsaved = vscode.workspace.textDocuments.filter(({ isDirty, uri }) => isDirty && isOurs(uri.toString()));
  for (const document of unsaved) {
    if (await document.save()) continue;
    const place = { file: vscode.workspace.asRelativePath(document.uri, false) };
    throw new UserError({
      kind: 'unsaved-edits',
      cause: t`Your edits could not be saved.`,
      remedy: t`Save or revert them first.`,
      place,
    });
  }
  folder.drafts.saveAll();
}

/** Shows a read-only document until `ask` has finished. */
export async function previewText<T>(title: string, text: string, ask: () => Promise<T>, rows = 0): Promise<T> {
  // The editor caches a document's text by URI, so each preview needs its own URI.
  const uri = vscode.Uri.from({
    scheme: PREVIEW_SCHEME,
    path: `${title.replaceAll('/', '∕')}.txt`,
    query: String(Date.now()),
  });
  // The text starts with blank lines, because the quick pick covers the top of the editor.
  const provideTextDocumentContent = () =>
    `${'\n'.repeat(Math.max(6, rows + 2))}${text.split('\n').map(wrapLine).join('\n')}\n`;
  const provider = vscode.workspace.registerTextDocumentContentProvider(PREVIEW_SCHEME, { provideTextDocumentContent });
  try {
    await vscode.window.showTextDocument(uri, { preview: false });
    return await ask();
  } finally {
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
    const isOurs = ({ input }: vscode.Tab) =>
      input instanceof vscode.TabInputText && input.uri.scheme === PREVIEW_SCHEME;
    await vscode.window.tabGroups.close(tabs.filter(isOurs));
    provider.dispose();
  }
}

/** The lines after the first are indented as far as its text, so the items of a list stay apart. */
function wrapLine(line: string): string {
  if (line.length <= PREVIEW_COLUMNS) return line;
  const [start = ''] = /^\s{0,20}(?:(?:[-*•]|\(?\w[.)])\s)?/.exec(line) ?? [];
  const width = PREVIEW_COLUMNS - start.length;
  const parts = line.slice(start.length).match(new RegExp(`\\S.{0,${width - 1}}(?=\\s|$)|\\S{1,${width}}`, 'gu')) ?? [];
  return start + parts.join(`\n${' '.repeat(start.length)}`);
}
