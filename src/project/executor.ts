// Every agent, script, hook and dev server starts here. The linter forbids other ways.
import { existsSync, realpathSync } from 'node:fs';
import { t } from '@vscode/l10n';
import type { Environment } from '../process/environment';
import { launch, type Executor, type Exit, type Launch } from '../process/launch';
import { OutputLog } from '../process/output-log';
import { isStartError } from '../process/sandbox/bubblewrap';
import type { Wrapper } from '../process/sandbox/rules';
import { launchInTerminal, type TerminalLaunch } from '../process/terminal';
import { UserError } from '../sprint/problem';
import { laneHome } from '../store/paths';
import { readReserved } from '../store/reserved-lanes';
import { terminalMark } from './lanes/terminal-claim';

export interface LaneExecutor extends Executor {
  /** Runs an agent on this process's terminal. */
  launchInTerminal(options: Omit<TerminalLaunch, 'mark'>): Promise<Exit>;
}

/** How to start one program in the sandbox. */
interface Confined {
  wrapper: Wrapper;
  env: Environment;
  /** Call it when the program has ended. */
  finish: () => void;
}

/** Returns undefined if the program is to run with no sandbox. */
export type Confine = (
  start: Pick<Launch, 'cwd' | 'env'> & { isOnTerminal: boolean },
) => Promise<Confined | undefined> | Confined;

/** Runs a program outside any lane and the sandbox, such as `notifyScript` or the signer. */
export const hostExecutor: Executor = { launch };

export function confinedExecutor(confine: Confine): Executor {
  return { launch: (options) => launchConfined(options, confine) };
}

/**
 * Its programs are told their lane's number, and what they leave running in the lane is ended with them. Without
 * `confine` they run outside the sandbox, so get this from `Sandbox` for anything that an agent can influence.
 */
export function laneExecutor(workspace: string, lane: number, confine?: Confine): LaneExecutor {
  const withLane = (env: Environment) => ({ ...env, RALPH_LANE: String(lane) });
  return {
    launch: (options) =>
      launchConfined(
        { ...options, env: withLane(options.env), orphanSearchDirs: orphanSearchDirs(workspace, [lane]) },
        confine,
      ),
    async launchInTerminal(options) {
      const start = { ...options, env: withLane(options.env), mark: terminalMark(workspace, lane) };
      const confined = await confine?.({ ...start, isOnTerminal: true });
      return launchInTerminal({ ...start, ...confined }).finally(confined?.finish);
    },
  };
}

/**
 * A file that the sandbox is to hide may vanish while it starts, so it is tried again with new rules. If it still cannot
 * start, this throws, since that is no fault of the program.
 */
async function launchConfined(options: Launch, confine: Confine | undefined, triesLeft = 2): Promise<Exit> {
  const confined = await confine?.({ ...options, isOnTerminal: false });
  if (!confined) return launch(options);
  const printed: string[] = [];
  const onLines: Launch['onLines'] = (lines, stream) => {
    if (printed.length < 2) printed.push(...lines.slice(0, 2));
    options.onLines(lines, stream);
  };
  const exit = await launch({ ...options, ...confined, onLines }).finally(confined.finish);
  const [output = ''] = printed;
  if (exit.code !== 1 || printed.length > 1 || !isStartError(output)) return exit;
  // A stream of input cannot be given twice.
  if (triesLeft === 0 || typeof options.input === 'object') throw startError(output);
  return launchConfined(options, confine, triesLeft - 1);
}

export function startError(output: string): UserError {
  const remedy = t`If the sandbox's error message names a path, fix or remove that file or folder, and run again.`;
  return new UserError({ kind: 'no-sandbox', cause: t`The sandbox could not be started.`, remedy, output });
}

/** A reserved lane is left out, because whatever runs there may be the user's. */
export function orphanSearchDirs(workspace: string, lanes: readonly number[]): string[] {
  const homes = lanes.filter((number) => !readReserved(workspace, number)).map((number) => laneHome(workspace, number));
  return homes.filter((home) => existsSync(home)).map((home) => realpathSync.native(home));
}

export interface Script {
  command: Launch['command'];
  cwd: string;
  env: Environment;
  input?: string;
  /** The absolute path to write its output to. */
  log: string;
  /** Hides keys in its output. */
  mask: (text: string) => string;
  seconds: number;
  signal: AbortSignal;
  onLines?: (lines: string[]) => void;
}

export interface ScriptResult extends Exit {
  /** The exit code alone decides this. */
  passed: boolean;
  output: string;
}

/**
 * Runs one of the user's commands. If it is stopped, it has neither passed nor failed, so the signal's reason is
 * thrown.
 */
export async function runScript(
  executor: Executor,
  { log: file, mask, onLines, ...options }: Script,
): Promise<ScriptResult> {
  const log = new OutputLog(file, mask);
  let exit: Exit;
  let output: string;
  try {
    exit = await executor.launch({
      ...options,
      onLines: (lines) => {
        log.write(lines);
        onLines?.(mask(lines.join('\n')).split('\n'));
      },
    });
  } finally {
    output = log.close();
  }
  if (exit.cutOff === 'aborted') options.signal.throwIfAborted();
  return { ...exit, output, passed: exit.code === 0 };
}
