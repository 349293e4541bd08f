// Handles the board's requests for an attempt's details, which are read on demand.
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { storyDiffs } from '../../features/review/diffs';
import { changesBetween } from '../../git/history';
import { openRepositories } from '../../project/repos/locations';
import type { History, PastAttempt } from '../../sprint/history/history';
import { UserError } from '../../sprint/problem';
import { repoFor } from '../../sprint/settings/repos';
import { shortCommit } from '../../sprint/text';
import { attemptFile, attemptFiles, readAbridged, readPicture } from '../../store/attempt-files';
import { logsFolder } from '../../store/logs';
import { sideUri } from '../review/revisions';
import { requireTrust } from '../trust';
import type { SprintFolder } from '../workspace/sprint-folder';
import type { BoardHandlers } from './board-edits';

/** The board lists this many changed files. Review Story shows them all. */
const MAX_CHANGES = 200;

type Names = 'attempts' | 'files' | 'log' | 'screenshot' | 'openFile' | 'changes' | 'openChange';

export function attemptRequests(folder: SprintFolder, history: History): BoardHandlers<Names> {
  const { branch = '', cards = [] } = folder.state.board ?? {};
  const attemptAt = (serial: number): PastAttempt => {
    const attempt = history.attempts[serial - 1];
    if (attempt) return attempt;
    throw new UserError({
      kind: 'not-found',
      cause: t`The journal no longer has this attempt.`,
      remedy: t`Select the story again.`,
    });
  };
  const logsOf = (serial: number) =>
    folder.uriOf(logsFolder(branch, { number: serial, story: attemptAt(serial).story })).fsPath;
  /** Returns the same diff that Review Story opens, so that a file has the same comments in both. */
  const diffAt = async (serial: number) => {
    requireTrust();
    const card = cards.find(({ id }) => id === attemptAt(serial).story);
    const repo = card && repoFor(await openRepositories(folder.path), card);
    const diffs = repo ? await storyDiffs(repo, branch, card, history) : [];
    const found = diffs.find(({ versions }) => versions.some((version) => version.serial === serial));
    if (repo && found) return { repository: repo.repository, diff: found.diff };
    throw new UserError({
      kind: 'missing-commit',
      cause: t`git no longer has this work.`,
      remedy: t`git deletes old work that never landed.`,
    });
  };

  return {
    attempts: ({ story }) => history.byStory.get(story) ?? [],
    files: ({ serial }) => attemptFiles(logsOf(serial)),
    log: ({ serial, name }) => readAbridged(attemptFile(logsOf(serial), name)),
    screenshot: ({ serial, name }) => readPicture(attemptFile(logsOf(serial), name)),

    async openFile({ serial, name }) {
      await vscode.commands.executeCommand('vscode.open', vscode.Uri.file(attemptFile(logsOf(serial), name)));
    },

    async changes({ serial }) {
      const { repository, diff } = await diffAt(serial);
      const files = await changesBetween(repository, diff.from, diff.to);
      return { files: files.slice(0, MAX_CHANGES), count: files.length };
    },

    async openChange({ serial, before, after }) {
      const { diff } = await diffAt(serial);
      const left = before && sideUri(folder, diff, 'from', before);
      const right = after && sideUri(folder, diff, 'to', after);
      const title = `${after?.split('/').at(-1) ?? ''} (${attemptAt(serial).story}, ${shortCommit(diff.to)})`;
      if (left && right) await vscode.commands.executeCommand('vscode.diff', left, right, title);
      else await vscode.commands.executeCommand('vscode.open', right ?? left);
    },
  };
}
