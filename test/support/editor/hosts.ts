import { homedir } from 'node:os';
import { join } from 'node:path';
import { downloadAndUnzipVSCode, runTests, TestRunFailedError } from '@vscode/test-electron';
import type { Profile } from './profile';
import { MissingProgram } from './programs';
import { openWindow } from './window';

/** The workbench logs these at the same level as mocha's output. */
const CHATTER =
  /^(Resolv\w+ connection token|Creating a socket|\[reconnection-|\[Service Worker|\w.* additional builtin|Canceled$)/;

/** A suite of tests to run inside an extension host. All paths are absolute. */
export interface Suite {
  extension: string;
  /** The module that exports `run`. */
  entry: string;
  workspace: string;
  profile: Profile;
  timeout: number;
}

/** Resolves to whether the suite passed, or throws `MissingProgram` before any test has run. */
export type Host = (suite: Suite) => Promise<boolean>;

export const runOnDesktop: Host = async ({ extension, entry, workspace, profile, timeout }) => {
  const vscodeExecutablePath = await downloadAndUnzipVSCode().catch((error: unknown) => {
    throw new MissingProgram(`VS Code could not be downloaded (${String(error)}). Check the network or the proxy.`);
  });
  const tests = runTests({
    vscodeExecutablePath,
    extensionDevelopmentPath: extension,
    extensionTestsPath: entry,
    launchArgs: [
      workspace,
      `--user-data-dir=${profile.userData}`,
      `--extensions-dir=${profile.extensions}`,
      // The fresh HOME has no keychain, and no shell profile to take PATH from.
      '--use-inmemory-secretstorage',
      '--force-disable-user-env',
    ],
    extensionTestsEnv: {
      ...profile.env,
      // The display's key stays in the real HOME.
      XAUTHORITY: process.env.XAUTHORITY ?? join(homedir(), '.Xauthority'),
      // Set when an extension starts the tests, and it would make VS Code start as Node.
      ELECTRON_RUN_AS_NODE: undefined,
    },
  });
  try {
    return (await within(timeout, tests)) === 0;
  } catch (error) {
    if (error instanceof TestRunFailedError) return false;
    // runTests gives no handle on VS Code, but closes it on this event.
    process.emit('SIGINT');
    throw error;
  }
};

export const runInCodeServer: Host = async ({ extension, entry, workspace, profile, timeout }) => {
  const window = await openWindow(profile, {});
  const { page } = window;
  const remote = (path: string) => `vscode-remote://${new URL(window.address({})).host}${encodeURI(path)}`;
  const payload = JSON.stringify([
    ['skipWelcome', 'true'],
    ['extensionDevelopmentPath', remote(extension)],
    ['extensionTestsPath', remote(entry)],
  ]);

  // The workbench reports through these two functions, as it does for VS Code's own tests in a browser.
  async function exitCode(): Promise<number> {
    await page.exposeFunction('codeAutomationLog', (_level: string, args: unknown) => {
      if (!CHATTER.test(String(args))) console.log(...[args].flat());
    });
    return new Promise((resolve, reject) => {
      page.once('crash', () => reject(new Error('The browser crashed.')));
      page.once('close', () => reject(new Error('The browser closed.')));
      page
        .exposeFunction('codeAutomationExit', resolve)
        .then(() => page.goto(window.address({ folder: workspace, payload })))
        .catch(reject);
    });
  }

  let passed = false;
  try {
    passed = (await within(timeout, exitCode())) === 0;
    return passed;
  } finally {
    if (!passed) await window.printLog();
    await window.close();
  }
};

function within<T>(timeout: number, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    work.then(resolve, reject);
    setTimeout(() => reject(new Error(`The suite did not end within ${timeout / 1000} s.`)), timeout).unref();
  });
}
