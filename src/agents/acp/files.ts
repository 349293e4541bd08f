// Reads and writes files on behalf of an ACP agent. If the agent is in the sandbox, a program there does the work: the
// agent could replace a folder with a link just after we have checked the path.
import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { RequestError, type ReadTextFileRequest, type WriteTextFileRequest } from '@agentclientprotocol/sdk';
import { t } from '@vscode/l10n';
import type { AgentEvent, AgentLaunchOptions, HeadlessRun } from '../agent';
import { resolveInLane } from '../lane-paths';

const MAX_BYTES = 16_000_000;
const SECONDS = 60;
const INVALID_PARAMS = -32602;
/** In the user's own folder, the rest of `.ralph/` is the sprint's files. */
const SPRINT_FILE = /^\.ralph(?![\\/](report\.json|scratchpad\.md)$)([\\/]|$)/i;

export interface FileLimits extends Pick<AgentLaunchOptions, 'cwd' | 'root'> {
  emit: (event: AgentEvent) => void;
}

export interface FileHost extends FileLimits, Pick<HeadlessRun, 'userFolder' | 'isSandboxed' | 'executor' | 'env'> {
  /** Aborted when the turn is being cancelled, or is over. */
  ending: AbortSignal;
}

/** `agentName` is what the agent calls itself. */
export async function readFile(
  request: ReadTextFileRequest,
  host: FileHost,
  agentName?: string,
): Promise<{ content: string }> {
  const { path: name, line, limit } = request;
  const file = requireInLane('Reading', name, host);
  const size = sizeOf(file);
  // Gemini reads a file before it writes it, and treats "not found" as a failure, so it could never create a file.
  if (size === undefined && agentName === 'gemini-cli') return { content: '' };
  if (size === undefined) throw RequestError.resourceNotFound(name);
  if (size > MAX_BYTES) throw requestError(t`${name} is too large to read.`);
  const bytes = host.isSandboxed
    ? Buffer.from(await inSandbox(host, '{ base64 | fold -w 4096; } <"$1"', file), 'base64')
    : readFileSync(file);
  const first = Math.max(0, (line ?? 1) - 1);
  const lines = bytes.toString().split(/(?<=\n)/);
  return { content: lines.slice(first, first + (limit ?? Infinity)).join('') };
}

export async function writeFile({ path: name, content }: WriteTextFileRequest, host: FileHost): Promise<void> {
  const file = requireInLane('Writing', name, host);
  const userFolder = resolveInLane(host.userFolder, host);
  if (userFolder !== undefined && SPRINT_FILE.test(path.relative(userFolder, file))) {
    host.emit({ type: 'denied', text: `Writing ${name}` });
    throw requestError(t`${name} belongs to the sprint. In .ralph, only report.json and scratchpad.md may be written.`);
  }
  const isNew = sizeOf(file) === undefined;
  if (host.isSandboxed) await inSandbox(host, 'mkdir -p "${1%/*}" && cat >"$1"', file, content);
  else {
    if (isNew) mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, content);
  }
}

/** Runs a script that has the file as `$1`, and returns its output without line ends. */
async function inSandbox(
  { executor, cwd, env, ending }: FileHost,
  script: string,
  file: string,
  input = '',
): Promise<string> {
  const output = { stdout: '', stderr: '' };
  const { code } = await executor.launch({
    command: ['/bin/sh', '-c', script, 'sh', file],
    cwd,
    input,
    signal: ending,
    seconds: SECONDS,
    env: { ...env, PATH: `/usr/bin:/bin:${env.PATH ?? ''}` },
    onLines(lines, stream) {
      output[stream] += lines.join('');
      if (output[stream].length > 2 * MAX_BYTES) throw requestError(t`${file} is too large to read.`);
    },
  });
  if (code !== 0) throw requestError(t`The file ${file} cannot be accessed in the sandbox. ${output.stderr}`);
  return output.stdout;
}

/** Returns the real path of `name`, or throws if it is outside the lane. No mode or user's answer overrides this. */
export function requireInLane(verb: string, name: string, lane: FileLimits): string {
  const place = resolveInLane(name, lane);
  if (place !== undefined) return place;
  lane.emit({ type: 'denied', text: `${verb} ${name}` });
  throw requestError(t`${name} points outside ${lane.root}, or into .git.`);
}

/** An error whose message the agent passes on to its model. */
export function requestError(message: string): RequestError {
  return new RequestError(INVALID_PARAMS, message);
}

/** Returns undefined for a missing file. Throws unless it is a regular file, as a pipe would block the runner. */
function sizeOf(file: string): number | undefined {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (stats && !stats.isFile()) throw requestError(t`The path ${file} is not a file.`);
  return stats?.size;
}
