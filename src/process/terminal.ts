import { execa } from 'execa';
import { marked, type Environment } from './environment';
import type { Exit } from './launch';
import { endTree } from './process-tree';

export interface TerminalLaunch {
  command: readonly [string, ...string[]];
  cwd: string;
  env: Environment;
  /** In place of the keyboard on standard input, for a program that then opens the terminal by itself. */
  input?: string;
  mark: string;
  signal: AbortSignal;
}

/** Runs a program on this process's terminal, and returns when it and everything that it started have gone. */
export async function launchInTerminal({ command, cwd, env, input, mark, signal }: TerminalLaunch): Promise<Exit> {
  const started = performance.now();
  const [file, ...args] = command;
  const child = execa(file, args, {
    ...{ cwd, env: { ...marked(env, mark), PWD: cwd }, extendEnv: false, reject: false },
    ...(input === undefined ? { stdin: 'inherit' } : { input }),
    ...{ stdout: 'inherit', stderr: 'inherit' },
  });
  const aborted = new Promise<undefined>((resolve) => {
    if (signal.aborted) resolve(undefined);
    signal.addEventListener('abort', () => resolve(undefined));
  });
  const result = await Promise.race([child, aborted]);
  await endTree({ mark, leader: child.pid });
  return {
    code: result?.exitCode,
    cutOff: result ? undefined : 'aborted',
    seconds: (performance.now() - started) / 1000,
  };
}
