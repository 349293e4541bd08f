// Checks that the settings and the machine allow an agent to use a browser.
import path from 'node:path';
import { t } from '@vscode/l10n';
import { findProgram, fromHome } from '../../process/program';
import type { Project } from '../../project/project';
import { UserError } from '../../sprint/problem';
import type { Config, DevServer } from '../../sprint/settings/config';
import type { Story } from '../../sprint/stories/stories';
import { listed } from '../../sprint/text';
import { configError } from '../../store/config-file';
import { CONFIG_FILE } from '../../store/paths';
import { onPort } from './dev-server';
import { MCP_PACKAGE, workingMcpCommand, type McpCommand } from './mcp-server';
import { lacksSandbox } from './sandbox';

const BROWSERS = [
  'google-chrome',
  'google-chrome-stable',
  'chromium',
  'chromium-browser',
  'microsoft-edge',
  ...['Google Chrome', 'Chromium', 'Microsoft Edge'].map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`),
];
const WINDOWS_BROWSERS = ['Google/Chrome/Application/chrome.exe', 'Microsoft/Edge/Application/msedge.exe'];

type BrowserPlace = Pick<Project, 'workspace' | 'sandbox'>;
type Settings = Pick<Config, 'devServer' | 'browser'>;

export interface BrowserSetup {
  devServer: DevServer;
  /** The browser's program. */
  browser: string;
  mcpCommand: McpCommand;
}

/** How the browser and its server have been seen to start on this machine. */
export interface Startup extends Pick<BrowserSetup, 'browser' | 'mcpCommand'> {
  hasSandbox: boolean;
}

/** The latest result of `tryStartup` for each workspace and settings, so that an agent's turn need not wait for it. */
const startups = new Map<string, Startup>();

/** Finds the programs without running them. `storyIds` are the stories that need a browser, for the error message. */
export function requireBrowserSetup(
  workspace: string,
  settings: Settings,
  storyIds: readonly string[] = [],
): BrowserSetup {
  return {
    devServer: requireDevServer(workspace, settings, storyIds),
    browser: requireBrowser(workspace, settings),
    mcpCommand: requireMcpCommand(workspace, settings),
  };
}

/** Throws if one of these stories needs a browser and none can be started. */
export async function tryBrowserSetup(
  place: BrowserPlace,
  settings: Settings,
  stories: readonly Story[],
  signal: AbortSignal,
): Promise<BrowserSetup | undefined> {
  const browserSetup = browserSetupFor(place.workspace, settings, stories);
  if (browserSetup) await tryStartup(place, browserSetup, signal);
  return browserSetup;
}

/** Starts the MCP server and the browser once, as a test. Throws if the server cannot be started. */
export async function tryStartup(
  place: BrowserPlace,
  browserSetup: BrowserSetup,
  signal: AbortSignal,
): Promise<Startup> {
  const { browser } = browserSetup;
  const mcpCommand = await workingMcpCommand(place, browserSetup.mcpCommand, signal);
  const startup = { browser, mcpCommand, hasSandbox: !(await lacksSandbox(place, browser, signal)) };
  if (!signal.aborted) startups.set(startupKey(place.workspace, browserSetup), startup);
  return startup;
}

export async function knownStartup(
  place: BrowserPlace,
  browserSetup: BrowserSetup,
  signal: AbortSignal,
): Promise<Startup> {
  return startups.get(startupKey(place.workspace, browserSetup)) ?? tryStartup(place, browserSetup, signal);
}

function startupKey(workspace: string, { browser, mcpCommand }: BrowserSetup): string {
  return JSON.stringify([workspace, browser, mcpCommand]);
}

export function browserSetupFor(
  workspace: string,
  settings: Settings,
  stories: readonly Story[],
): BrowserSetup | undefined {
  const ids = stories.filter(({ browser }) => browser).map(({ id }) => id);
  if (ids.length === 0) return undefined;
  return requireBrowserSetup(workspace, settings, ids);
}

function describeMissingDevServer(storyIds: readonly string[]): string {
  if (storyIds.length === 0) return t`A story is marked "browser", but "devServer" is not set.`;
  return storyIds.length === 1
    ? t`${listed(storyIds)} is marked "browser", but "devServer" is not set.`
    : t`${listed(storyIds)} are marked "browser", but "devServer" is not set.`;
}

function requireDevServer(workspace: string, { devServer }: Settings, storyIds: readonly string[]): DevServer {
  if (!devServer) {
    throw new UserError({
      kind: 'missing-value',
      place: { file: CONFIG_FILE },
      cause: describeMissingDevServer(storyIds),
      remedy: t`Add a "devServer", such as { "command": "npm run dev -- --port {port}", "url": "http://localhost:{port}" }.`,
    });
  }
  const urlError = (cause: string, remedy: string) =>
    configError(workspace, { kind: 'invalid-value', path: ['devServer', 'url'], cause, remedy });
  const { url } = onPort(devServer, 1);
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
    throw urlError(
      t`The dev server's address is not a valid HTTP or HTTPS URL.`,
      t`Set "devServer.url" to a URL such as "http://localhost:{port}".`,
    );
  if (devServer.url.includes('{port}') !== (devServer.command?.includes('{port}') ?? false))
    throw urlError(
      t`Only one of "devServer.command" and "devServer.url" has {port}.`,
      t`Use {port} in both, or in neither.`,
    );
  return devServer;
}

function requireBrowser(workspace: string, { browser }: Settings): string {
  const { PROGRAMFILES, LOCALAPPDATA, 'PROGRAMFILES(X86)': programFilesX86 } = process.env;
  const folders = [PROGRAMFILES, programFilesX86, LOCALAPPDATA].filter((folder) => folder !== undefined);
  const usual = [...BROWSERS, ...WINDOWS_BROWSERS.flatMap((name) => folders.map((folder) => path.join(folder, name)))];
  for (const name of browser.path === undefined ? usual : [browser.path]) {
    const found = findProgram(name, workspace);
    if (found !== undefined) return found;
  }
  const remedy = t`Install Chrome, Chromium or Edge, or set "browser.path" to the path of one of these browsers.`;
  if (browser.path === undefined)
    throw new UserError({ kind: 'missing-program', cause: t`Could not find a browser to open the app in.`, remedy });
  throw configError(workspace, {
    kind: 'missing-program',
    path: ['browser', 'path'],
    cause: t`Could not find the browser ${browser.path}.`,
    remedy,
  });
}

function requireMcpCommand(workspace: string, { browser }: Settings): McpCommand {
  const [name = '', ...args] = browser.mcpCommand ?? ['npx', '--yes', '--prefer-offline', MCP_PACKAGE];
  const program = findProgram(name, workspace);
  if (program !== undefined) return [program, ...args.map(fromHome)];
  const fault = {
    kind: 'missing-program',
    cause: t`Could not find the program ${name}, which is needed to start Playwright's MCP server.`,
    remedy: t`Install Node.js, or set "browser.mcpCommand" to a command that starts ${MCP_PACKAGE}.`,
  } as const;
  throw browser.mcpCommand
    ? configError(workspace, { path: ['browser', 'mcpCommand'], ...fault })
    : new UserError(fault);
}
