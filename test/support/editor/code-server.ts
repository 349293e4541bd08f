import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { execa } from 'execa';
import type { Profile } from './profile';
import { findCodeServer } from './programs';

const START_TIMEOUT = 60_000;

const FLAGS = [
  '--bind-addr=127.0.0.1:0',
  '--auth=none',
  '--disable-telemetry',
  '--disable-update-check',
  '--disable-proxy',
  '--disable-getting-started-override',
  '--ignore-last-opened',
];

export interface ServerOptions {
  /** An extension to install before the server starts. */
  vsix?: string;
  /** Added to the server's small environment, which the extension host and the terminals inherit. */
  env?: Record<string, string>;
  /** With `false` the workspace opens in Restricted Mode. */
  trust?: boolean;
}

export interface CodeServer {
  url: URL;
  /** All that the server has printed so far. */
  output(): string;
  stop(): Promise<void>;
}

export async function startCodeServer(profile: Profile, options: ServerOptions): Promise<CodeServer> {
  const { vsix, trust = true } = options;
  const { node, entry } = await findCodeServer();
  const env = { ...smallEnvironment(), ...profile.env, ...options.env };
  const args = [
    entry,
    `--config=${join(profile.root, 'config.yaml')}`,
    `--user-data-dir=${profile.userData}`,
    `--extensions-dir=${profile.extensions}`,
  ];
  if (vsix) await execa(node, [...args, '--install-extension', vsix], { env, extendEnv: false, stdin: 'ignore' });

  // Detached, it leads a process group, which takes in the extension host and the file watcher.
  const server = spawn(node, [...args, ...FLAGS, ...(trust ? ['--disable-workspace-trust'] : [])], {
    cwd: profile.root,
    env,
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  await once(server, 'spawn');
  const exited = once(server, 'exit');
  const kill = () => killGroup(server.pid!);
  process.once('exit', kill);
  const stop = async () => {
    process.off('exit', kill);
    kill();
    await exited;
  };

  let output = '';
  const listening = new Promise<URL>((resolve, reject) => {
    const read = (text: string) => {
      output += text;
      const address = /listening on (http:\/\/127\.0\.0\.1:\d+)\//.exec(output)?.[1];
      if (address) resolve(new URL(address));
    };
    const fail = () => reject(new Error(`code-server did not start:\n${output}`));
    server.stdout.setEncoding('utf8').on('data', read);
    server.stderr.setEncoding('utf8').on('data', read);
    server.once('close', fail);
    setTimeout(fail, START_TIMEOUT).unref();
  });
  try {
    return { url: await listening, output: () => output, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** An inherited PORT or proxy variable would change what the server does, and an inherited key could be spent. */
function smallEnvironment(): Record<string, string> {
  return {
    PATH: process.env.PATH ?? '',
    LANG: 'C.UTF-8',
    SHELL: '/bin/bash',
    EXTENSIONS_GALLERY: '{}',
    // Otherwise VS Code asks a login shell for the extension host's environment, and /etc/profile replaces PATH.
    VSCODE_CLI: '1',
  };
}

function killGroup(leader: number): void {
  try {
    process.kill(-leader, 'SIGKILL');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
  }
}
