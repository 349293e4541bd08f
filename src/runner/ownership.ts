// One process at a time may use a workspace's lanes. Its socket is the proof that it lives: the system closes that
// however the process ends, so a stale claim is known at once, and a reused process id fools nobody.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import * as z from 'zod';
import { ensureRunFolder, OWNER_FOLDER, workspaceKey } from '../store/paths';

const SOCKET_NAME = 'ralph-runner.sock';

const claimSchema = z.object({ purpose: z.enum(['run', 'chore']), address: z.string().endsWith(SOCKET_NAME) });
type Claim = z.infer<typeof claimSchema>;

export interface Ownership {
  server: net.Server;
  release(): void;
}

/** Undefined when a live process owns the workspace. */
export async function takeOwnership(workspace: string, purpose: Claim['purpose']): Promise<Ownership | undefined> {
  ensureRunFolder(workspace);
  const token = randomUUID();
  const folder = path.join(workspace, OWNER_FOLDER);
  const draft = `${folder}-${token}`;
  const address = newAddress(token);
  const clients = new Set<net.Socket>();
  const server = net.createServer((socket) => {
    clients.add(socket);
    socket.on('error', () => undefined).on('close', () => clients.delete(socket));
  });
  const release = () => {
    for (const own of [path.join(folder, token), draft]) rmSync(own, { recursive: true, force: true });
    server.close();
    for (const socket of clients) socket.destroySoon();
    removeSocket(address);
  };

  try {
    await once(server.listen(address), 'listening');
    mkdirSync(draft);
    writeFileSync(path.join(draft, token), JSON.stringify({ purpose, address } satisfies Claim));
    // A folder can be renamed only onto an empty one. Each stale claim is removed by its own name, so of two
    // processes that clear it at once, neither can remove the other's.
    while (!renamed(draft, folder)) {
      for (const { file, claim } of readClaims(workspace)) {
        const socket = claim && (await connect(claim.address));
        if (socket) {
          socket.destroy();
          release();
          return undefined;
        }
        rmSync(file, { recursive: true, force: true });
        if (claim) removeSocket(claim.address);
      }
    }
    return { server, release };
  } catch (error) {
    release();
    throw error;
  }
}

/** Every process that the workspace's owner starts bears this, so that the next owner can find any that it left. */
export function workspaceMark(workspace: string): string {
  return `workspace-${workspaceKey(workspace)}`;
}

/** Whether there is a claim, which may be a live process's or a killed one's. */
export function wasOwned(workspace: string): boolean {
  return readClaims(workspace).length > 0;
}

/** A connection to the workspace's live runner, if it has one. */
export async function reachRunner(workspace: string): Promise<net.Socket | undefined> {
  const claim = readClaims(workspace).find((found) => found.claim?.purpose === 'run')?.claim;
  return claim && connect(claim.address);
}

/** `mkdtemp` makes a folder that only the user's account can enter, and its path is short enough for a socket. */
function newAddress(token: string): string {
  if (process.platform === 'win32') return `\\\\.\\pipe\\${token}-${SOCKET_NAME}`;
  return path.join(mkdtempSync(path.join(os.tmpdir(), 'ralph-')), SOCKET_NAME);
}

function removeSocket(address: string): void {
  unlessRaced(() => rmSync(address, { force: true }));
  unlessRaced(() => rmdirSync(path.dirname(address)));
}

function renamed(draft: string, folder: string): boolean {
  unlessRaced(() => rmdirSync(folder)); // Windows will not rename onto even an empty folder.
  try {
    renameSync(draft, folder);
    return true;
  } catch (error) {
    const taken = ['ENOTEMPTY', 'EEXIST', ...(process.platform === 'win32' ? ['EPERM'] : [])];
    if (taken.includes((error as NodeJS.ErrnoException).code ?? '')) return false;
    throw error;
  }
}

function readClaims(workspace: string): { file: string; claim: Claim | undefined }[] {
  const folder = path.join(workspace, OWNER_FOLDER);
  return (unlessRaced(() => readdirSync(folder)) ?? []).map((name) => {
    const file = path.join(folder, name);
    return { file, claim: unlessRaced(() => claimSchema.parse(JSON.parse(readFileSync(file, 'utf8')))) };
  });
}

function connect(address: string): Promise<net.Socket | undefined> {
  return new Promise((resolve) => {
    const socket = net.connect(address, () => resolve(socket)).on('error', () => resolve(undefined));
  });
}

/** For a step that another process may have just done or undone. */
function unlessRaced<T>(step: () => T): T | undefined {
  try {
    return step();
  } catch {
    return undefined;
  }
}
