import { existsSync } from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import { repoLabel } from '../../protocol/repo-label';
import type { Card } from '../../sprint/board';
import type { Failure } from '../../sprint/journal/attempt-schemas';
import { shortCommit } from '../../sprint/text';
import { withRepo, logDiagnostic } from '../../sprint/wording';
import { revisionUri } from '../review/revisions';
import type { Folders } from '../workspace/folders';
import type { SprintFolder } from '../workspace/sprint-folder';
import { toEntries, type DiagnosticEntry } from './diagnostics';

interface Verdict {
  folder: SprintFolder;
  /** The story's id, or else the commit of the branch that failed, with its repository if there are several. */
  name: string;
  failure: Failure;
  /** The root of the story's repository in its lane, if this window is open on that lane. */
  editable?: string;
}

/** Keeps each story's latest failure, or its failure to publish, in Problems, pointing into the code that was checked. */
export function showFailures(folders: Folders): vscode.Disposable {
  const collection = vscode.languages.createDiagnosticCollection('ralph-sprint');
  let shown: Verdict[] = [];
  const update = () => {
    const verdicts = folders.all.flatMap(verdictsOf);
    // Setting them again would lose the user's place in the panel.
    if (isDeepStrictEqual(verdicts, shown)) return;
    shown = verdicts;
    collection.clear();
    collection.set(verdicts.flatMap(entriesOf));
  };
  return vscode.Disposable.from(collection, folders.onDidChange(update));
}

function verdictsOf(folder: SprintFolder): Verdict[] {
  const { cards = [], ending } = folder.state.board ?? {};
  const named = (name: string, repo?: string) => withRepo(name, repoLabel(folder.state.repos, { repo }));
  const ofStories = cards.flatMap((card) => {
    const { id, repo, unpublished, failure = unpublished?.failure } = card;
    return failure ? { folder, name: named(id, repo), failure, editable: rootInLane(folder, card) } : [];
  });
  if (ending?.kind !== 'refused' || !ending.failure) return ofStories;
  const name = named(shortCommit(ending.failure.commit ?? 'branch'), ending.repo);
  return [...ofStories, { folder, name, failure: ending.failure }];
}

/** It looks for `.git` and does not ask git, so that it works in Restricted Mode. */
function rootInLane({ lane }: SprintFolder, { reservation }: Card): string | undefined {
  if (!reservation || reservation.lane !== lane) return undefined;
  for (let root = reservation.folder; root !== path.dirname(root); root = path.dirname(root))
    if (existsSync(path.join(root, '.git'))) return root;
  return undefined;
}

function entriesOf({ folder, name, failure, editable }: Verdict): DiagnosticEntry[] {
  const { diagnostics, commit, log } = failure;
  const source = `Ralph ${name}`;
  if (commit !== undefined && diagnostics.length > 0) {
    return toEntries(diagnostics, source, (file) =>
      editable !== undefined && existsSync(path.join(editable, file))
        ? vscode.Uri.file(path.join(editable, file))
        : revisionUri(folder, file, commit, name),
    );
  }
  return log === undefined ? [] : toEntries([logDiagnostic(failure, log)], source, (file) => folder.uriOf(file));
}
