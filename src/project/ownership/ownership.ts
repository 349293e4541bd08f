// One process at a time may use a workspace's lanes.
import { randomUUID } from 'node:crypto';
import type net from 'node:net';
import path from 'node:path';
import { t } from '@vscode/l10n';
import type { ProcessIdentity } from '../../process/process-table';
import { UserError } from '../../sprint/problem';
import { ensureRunFolder, lanesFolder, OWNER_FOLDER, workspaceKey } from '../../store/paths';
import { laneAround } from '../../store/reserved-lanes';
import { claimingRunner, connectToOwner, makeClaim, wasClaimed, type Claim, type Ownership } from './claims';

/** Returns undefined if a live process owns the workspace. */
export async function takeOwnership(workspace: string, purpose: Claim['purpose']): Promise<Ownership | undefined> {
  if (laneAround(workspace) !== undefined) {
    const cause = t`This folder is a lane, and its .ralph folder is only a copy of the project's.`;
    throw new UserError({ kind: 'in-lane', cause, remedy: t`Go to the project's own folder.` });
  }
  ensureRunFolder(workspace);
  return makeClaim(claimFolders(workspace), purpose);
}

/** Every process that the workspace's owner starts carries this mark, so that the next owner can find any orphans. */
export function workspaceMark(workspace: string): string {
  return markForKey(workspaceKey(workspace));
}

/** Returns a mark for the processes of one run. It contains the workspace's mark, so a search for that finds them too. */
export function newRunMark(workspace: string): string {
  return `${workspaceMark(workspace)}-${randomUUID()}`;
}

export function markForKey(key: string): string {
  return `workspace-${key}`;
}

export function wasOwned(workspace: string): boolean {
  return wasClaimed(claimFolders(workspace));
}

export function runnerProcess(workspace: string): ProcessIdentity | undefined {
  return claimingRunner(claimFolders(workspace));
}

/** Connects to the workspace's live runner, if it has one. */
export function reachRunner(workspace: string): Promise<net.Socket | undefined> {
  return connectToOwner(claimFolders(workspace), 'run');
}

/**
 * The claim is kept in two folders, because the user may delete one, such as `.ralph/run/`, while its owner is alive.
 */
function claimFolders(workspace: string): string[] {
  return [path.join(lanesFolder(workspace), 'owner'), path.join(workspace, OWNER_FOLDER)];
}
