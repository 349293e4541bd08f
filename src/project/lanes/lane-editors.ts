// An editor window that has unsaved files of a lane holds a claim in that lane. Through the claim's socket, any other
// window, the command line and the runner can ask it to save them.
import { existsSync, readdirSync } from 'node:fs';
import type net from 'node:net';
import path from 'node:path';
import { t } from '@vscode/l10n';
import { UserError } from '../../sprint/problem';
import { listed } from '../../sprint/text';
import { laneHome } from '../../store/paths';
import { connectToOwner, makeClaim, type Ownership } from '../ownership/claims';

const EDITORS_FOLDER = '.editors';
/** Saving may include formatting, which can be slow. */
const SAVE_TIMEOUT_MS = 15_000;

/** Answers requests to save, until the claim is released. `save` returns the names of the files that it could not save. */
export async function offerToSave(home: string, save: () => Promise<string[]>): Promise<Pick<Ownership, 'release'>> {
  for (let slot = 1; ; slot++) {
    const claim = await makeClaim([path.join(home, EDITORS_FOLDER, String(slot))], 'chore');
    if (!claim) continue;
    claim.server.on('connection', (socket) =>
      socket.once('data', () => void save().then((unsaved) => socket.end(unsaved.join('\n')))),
    );
    return claim;
  }
}

/** Saves the lane's files in every editor window. It throws if any of them is still unsaved. */
export async function saveLaneFiles(workspace: string, lane: number): Promise<void> {
  const folder = path.join(laneHome(workspace, lane), EDITORS_FOLDER);
  for (const slot of existsSync(folder) ? readdirSync(folder) : []) {
    const socket = await connectToOwner([path.join(folder, slot)]);
    const unsaved = socket ? await askToSave(socket) : [];
    if (unsaved.length === 0) continue;
    throw new UserError({
      kind: 'unsaved-edits',
      cause: t`Your edits to ${listed(unsaved)} in the lane could not be saved.`,
      remedy: t`Save or revert them in the window where they are open, and try again.`,
    });
  }
}

/** A window releases its claim as soon as it has no unsaved files, so it may close the socket without a reply. */
function askToSave(socket: net.Socket): Promise<string[]> {
  return new Promise((resolve, reject) => {
    let reply = '';
    socket.setEncoding('utf8').on('data', (text: string) => (reply += text));
    socket.on('close', () => resolve(reply.split('\n').filter(Boolean)));
    socket.setTimeout(SAVE_TIMEOUT_MS, () => {
      const cause = t`A window that has unsaved edits in the lane is not responding.`;
      reject(
        new UserError({
          kind: 'unreachable',
          cause,
          remedy: t`Save or revert the edits in that window, and try again.`,
        }),
      );
      socket.destroy();
    });
    socket.write('save');
  });
}
