// Removing the logs that no open story points to. Journals stay.
import { existsSync, readdirSync, readlinkSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import path from 'node:path';
import { t } from '@vscode/l10n';
import { isOpen, type Board } from '../../sprint/board';
import { describeProblem, toProblem } from '../../sprint/problem';
import { listed, plural } from '../../sprint/text';
import { BoardReader } from '../../store/board-reader';
import { isLink } from '../../store/links';
import { attemptFolders } from '../../store/logs';
import { RALPH_FOLDER, RUN_FOLDER, sprintFolder } from '../../store/paths';
import type { Sweep } from './sweep';

const SPRINTS = `${RUN_FOLDER}/sprints`;

export async function sweepLogs(workspace: string, sweep: Sweep): Promise<void> {
  const at = (name: string) => path.join(workspace, name);
  const remove = (name: string, folders: readonly string[]) =>
    sweep.remove(name, folders.map(at), async () => {
      for (const folder of folders) await rm(at(folder), { recursive: true, force: true });
    });
  const isBehindLink = (folder: string) => {
    if (isLink(at(folder)))
      sweep.keep(`The logs in ${folder}`, 'The folder is a link, and Clean Up does not follow links.');
    return isLink(at(folder));
  };
  if (!existsSync(at(SPRINTS)) || [RALPH_FOLDER, RUN_FOLDER, SPRINTS].some(isBehindLink)) return;
  const board = readCurrent(workspace, sweep);
  if (!board) return;

  for (const entry of readdirSync(at(SPRINTS), { withFileTypes: true })) {
    const sprint = `${SPRINTS}/${entry.name}`;
    const logs = `${sprint}/logs`;
    if (isBehindLink(sprint) || !entry.isDirectory()) continue;
    if (isLink(at(logs))) {
      await remove(`${logs}, a link to ${readlinkSync(at(logs))}`, [logs]);
    } else if (sprint !== sprintFolder(board.branch)) {
      if (existsSync(at(logs))) await remove(`The logs of another sprint, ${path.basename(sprint)}`, [logs]);
    } else {
      const attempts = attemptFolders(workspace, board.branch);
      const open = board.cards.filter(isOpen).map(({ id, logs: latest, failure }) => {
        const folders = [latest, failure?.log && path.posix.dirname(failure.log)];
        return { id, folders: attempts.filter((folder) => folders.includes(folder)) };
      });
      const needed = new Set(open.flatMap(({ folders }) => folders));
      const old = attempts.filter((folder) => !needed.has(folder));
      if (old.length > 0) await remove(`The logs of ${plural(old.length, 'attempt', 'attempts')} in this sprint`, old);
      const ids = open.filter(({ folders }) => folders.length > 0).map(({ id }) => id);
      if (ids.length > 0)
        sweep.keep(
          `The latest logs of ${listed(ids)}`,
          ids.length === 1 ? t`The story is still open.` : t`The stories are still open.`,
        );
    }
  }
}

/** Without the stories, no log is known to be old. */
function readCurrent(workspace: string, sweep: Sweep): Board | undefined {
  try {
    return new BoardReader(workspace).read(false);
  } catch (error) {
    sweep.keep('The logs', `The sprint could not be read. ${describeProblem(toProblem(error))}`);
    return undefined;
  }
}
