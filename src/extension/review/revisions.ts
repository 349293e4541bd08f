// Files as they are in a commit. A lane is reused by the next story, so only git still has the code that was checked.
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import * as z from 'zod';
import { repoLabel } from '../../protocol/repo-label';
import { diffSchema, type Diff } from '../../sprint/review/comments';
import { shortCommit } from '../../sprint/text';
import { withRepo } from '../../sprint/wording';
import { userLaneAround } from '../../store/reserved-lanes';
import { requireTrust } from '../trust';
import type { SprintFolder } from '../workspace/sprint-folder';

const SCHEME = 'ralph-sprint';

/** The URI scheme of a review's tab. package.json uses it to put buttons in the title bar. */
const REVIEW_SCHEME = 'ralph-sprint-review';

const querySchema = z.object({
  folder: z.string(),
  commit: z.string(),
  label: z.string(),
  diff: diffSchema.optional(),
});
const reviewSchema = z.object({ folder: z.string(), diffs: z.array(diffSchema) });

/**
 * `file` is relative to the repository that has the commit. The label is shown after the file's name: see
 * `resourceLabelFormatters` in package.json.
 */
export function revisionUri(
  folder: SprintFolder,
  file: string,
  commit: string,
  label: string,
  diff?: Diff,
): vscode.Uri {
  const query = querySchema.parse({ folder: folder.id, commit, label: label.replaceAll('/', '∕'), diff });
  return vscode.Uri.from({ scheme: SCHEME, path: `/${file}`, query: JSON.stringify(query) });
}

/** A file on one side of a diff that is under review. */
export function sideUri(folder: SprintFolder, diff: Diff, side: 'from' | 'to', file: string): vscode.Uri {
  const before = diff.story === undefined ? t`before the sprint` : t`before ${diff.story}`;
  const label = side === 'from' ? before : (diff.story ?? shortCommit(diff.to));
  return revisionUri(folder, file, diff[side], withRepo(label, repoLabel(folder.state.repos, diff)), diff);
}

/** Returns the URI of a review's tab. Its file name is the commit under review, which a `when` clause can test. */
export function reviewUri(folder: SprintFolder, diffs: readonly Diff[]): vscode.Uri {
  const query = JSON.stringify(reviewSchema.parse({ folder: folder.id, diffs }));
  return vscode.Uri.from({ scheme: REVIEW_SCHEME, path: `/${diffs[0]?.to ?? ''}`, query });
}

/** Parses a URI made by `sideUri`. Returns undefined for any other URI. */
export function sideOf(uri: vscode.Uri): { folder: string; diff: Diff; side: 'from' | 'to' } | undefined {
  const { folder, commit, diff } = queryOf(uri, SCHEME, querySchema) ?? {};
  return folder !== undefined && diff ? { folder, diff, side: commit === diff.to ? 'to' : 'from' } : undefined;
}

/** Returns the diff of a file under review, or the first diff of a review's tab. */
export function diffOf(uri: unknown): Diff | undefined {
  return uri instanceof vscode.Uri
    ? (sideOf(uri)?.diff ?? queryOf(uri, REVIEW_SCHEME, reviewSchema)?.diffs[0])
    : undefined;
}

/** The folder that a review's tab, or a comment or a reply in it, belongs to. */
export function folderOf(given: vscode.Uri | { thread?: vscode.CommentThread } | undefined): string | undefined {
  if (given instanceof vscode.Uri) return queryOf(given, REVIEW_SCHEME, reviewSchema)?.folder;
  return given?.thread && sideOf(given.thread.uri)?.folder;
}

function queryOf<T>(uri: vscode.Uri, scheme: string, schema: z.ZodType<T>): T | undefined {
  try {
    return uri.scheme === scheme ? schema.parse(JSON.parse(uri.query)) : undefined;
  } catch {
    return undefined; // Any code can construct a URI, so the query may be invalid.
  }
}

export function serveRevisions(): vscode.Disposable {
  const refuse = (): never => {
    throw vscode.FileSystemError.NoPermissions();
  };
  const provider: vscode.FileSystemProvider = {
    readFile,
    stat: () => ({ type: vscode.FileType.File, ctime: 0, mtime: 0, size: 0 }),
    onDidChangeFile: new vscode.EventEmitter<vscode.FileChangeEvent[]>().event,
    watch: () => vscode.Disposable.from(),
    readDirectory: () => [],
    createDirectory: refuse,
    writeFile: refuse,
    delete: refuse,
    rename: refuse,
  };
  const isReadonly = new vscode.MarkdownString(t`This version of the file is from a commit, so you cannot edit it.`);
  return vscode.workspace.registerFileSystemProvider(SCHEME, provider, { isCaseSensitive: true, isReadonly });
}

async function readFile(uri: vscode.Uri): Promise<Uint8Array> {
  requireTrust();
  const query = querySchema.parse(JSON.parse(uri.query));
  // Any code can construct a URI, and workspace trust covers only this workspace's folders.
  const folder = vscode.workspace.getWorkspaceFolder(vscode.Uri.parse(query.folder))?.uri.fsPath;
  const workspace = folder && (userLaneAround(folder)?.workspace ?? folder);
  const { fileAt, openRepositories } = await import('../engine');
  for (const { repository } of workspace ? await openRepositories(workspace) : []) {
    const bytes = await fileAt(repository, query.commit, uri.path.slice(1));
    if (bytes) return bytes;
  }
  throw vscode.FileSystemError.FileNotFound(
    t`The file ${uri.path.slice(1)} is not in the commit ${shortCommit(query.commit)}.`,
  );
}
