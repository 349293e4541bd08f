// Keeps what is typed in the board's form until stories.json has it. The page cannot do that, because VS Code removes
// it without warning when its tab is hidden or closed.
import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { describeProblem, toProblem, UserError } from '../../sprint/problem';
import { fromTyped, isSameField, type FieldId, type StoryDraft } from '../../sprint/stories/story-draft';
import { isSameValue, type StoryEdit } from '../../sprint/stories/story-edit';
import { STORIES_FILE } from '../../store/paths';
import { readSprint } from '../../store/stories-file';
import { editStory, storyIn } from '../../store/story-edits';
import { requireTrust } from '../trust';

/** A draft applies only to the sprint that it was typed for. */
type StoredDraft = StoryDraft & { branch: string };

/** Nothing is written while the user types, because a running loop would act on half a sentence or half a command. */
export class StoryDrafts {
  /** Drafts are kept in a file. VS Code's workspace state is written later, so a reload could restore an older text. */
  private readonly file: string;
  private drafts: StoredDraft[];
  /** The drafts that the user is still typing. */
  private readonly typing = new WeakSet<StoredDraft>();
  /** The value that was last written for each field. The page may not have received it yet. */
  private readonly written = new Map<string, StoryEdit['to']>();

  constructor(
    private readonly folder: vscode.Uri,
    storage: vscode.Uri,
    private readonly onWrite: () => void,
  ) {
    const id = createHash('sha256').update(folder.fsPath).digest('hex').slice(0, 16);
    this.file = path.join(storage.fsPath, `drafts-${id}.json`);
    this.drafts = readDrafts(this.file);
  }

  /** Returns the drafts of this sprint that could not be saved. */
  failed(branch: string | undefined): StoryDraft[] {
    return this.drafts.filter((draft) => draft.branch === branch && draft.error !== undefined);
  }

  type(branch: string, typed: StoryDraft): void {
    const old = this.find(branch, typed);
    const draft = { ...(old ?? typed), branch, typed: typed.typed };
    this.typing.add(draft);
    this.replace(old, draft);
  }

  /** With `overwrite`, it replaces a value that has changed in the file since the typing began. */
  save(branch: string, field: FieldId, overwrite: boolean): void {
    const draft = this.find(branch, field);
    if (draft) this.trySaving(draft, overwrite);
  }

  discard(branch: string, field: FieldId): void {
    this.replace(this.find(branch, field), undefined);
  }

  saveAll(): void {
    for (const draft of this.drafts) this.trySaving(draft);
  }

  /** Saves the drafts that an earlier window left, and those whose error may have been fixed since. */
  retry(): void {
    for (const draft of this.drafts) if (!this.typing.has(draft)) this.trySaving(draft);
  }

  private find(branch: string, field: FieldId): StoredDraft | undefined {
    return this.drafts.find((draft) => draft.branch === branch && isSameField(draft, field));
  }

  private trySaving(draft: StoredDraft, overwrite = false): void {
    this.typing.delete(draft);
    try {
      if (this.write(draft, overwrite)) this.replace(draft, undefined);
    } catch (thrown) {
      const error = describeProblem(toProblem(thrown));
      if (error !== draft.error) this.replace(draft, { ...draft, error });
    }
  }

  /** Returns false if the folder now has another sprint. */
  private write({ branch, story, key, from, typed }: StoredDraft, overwrite: boolean): boolean {
    const sprint = readSprint(this.folder.fsPath);
    if (sprint.branch !== branch) return false;
    const [now, to] = [storyIn(sprint, story)[key], fromTyped(key, typed)];
    const name = JSON.stringify([branch, story, key]);
    const isOurOwn = this.written.has(name) && isSameValue(this.written.get(name), now);
    const seen = overwrite || isOurOwn ? now : from;
    if (isSameValue(seen, to)) return true;
    requireEditableStories(this.folder);
    editStory(this.folder.fsPath, { story, key, from: seen, to });
    this.written.set(name, to);
    this.onWrite();
    return true;
  }

  private replace(old: StoredDraft | undefined, draft: StoredDraft | undefined): void {
    this.drafts = [...this.drafts.filter((other) => other !== old), ...(draft ? [draft] : [])];
    try {
      mkdirSync(path.dirname(this.file), { recursive: true });
      if (this.drafts.length > 0) writeFileSync(this.file, JSON.stringify(this.drafts));
      else rmSync(this.file, { force: true });
    } catch {
      // The drafts are still in memory, and are saved from there.
    }
  }
}

function readDrafts(file: string): StoredDraft[] {
  try {
    return JSON.parse(readFileSync(file, 'utf8')) as StoredDraft[];
  } catch {
    return [];
  }
}

/** Throws if the board may not write stories.json now. */
export function requireEditableStories(folder: vscode.Uri): void {
  requireTrust();
  const file = vscode.Uri.joinPath(folder, STORIES_FILE).toString();
  if (vscode.workspace.textDocuments.some(({ isDirty, uri }) => isDirty && uri.toString() === file))
    throw new UserError({
      kind: 'unsaved-edits',
      cause: t`There are unsaved changes in stories.json.`,
      remedy: t`Save or revert them first.`,
    });
}
