import { t } from '@vscode/l10n';
import { execa } from 'execa';
import * as vscode from 'vscode';
import { childEnvironment } from '../../process/environment';
import { OLDEST_NODE } from '../../process/launchers';
import { findProgram } from '../../process/program';
import { UserError } from '../../sprint/problem';
import { showOwnTerminal } from './own-terminal';

interface CommandTerminal {
  name: string;
  cwd: string;
  shellArgs: string[];
  /** VS Code runs a terminal's command again after a restart, unless the terminal is transient. */
  isTransient: boolean;
}

/** Opens a terminal that runs our CLI, to show an agent's interactive interface. */
export async function openCommandTerminal(options: CommandTerminal): Promise<void> {
  const shellPath = await nodeForTerminal(options.cwd);
  const env = { ELECTRON_RUN_AS_NODE: '1', PATH: childEnvironment().PATH };
  const iconPath = new vscode.ThemeIcon('hubot');
  showOwnTerminal({ ...options, iconPath, shellPath, env });
}

/** On Windows the editor is not a console program, so it gets no keyboard input even when it runs as Node. */
async function nodeForTerminal(cwd: string): Promise<string> {
  if (process.platform !== 'win32' || !process.versions.electron) return process.execPath;
  const node = findProgram('node.exe', cwd);
  const version = node && (await execa(node, ['--print', 'process.versions.node'], { reject: false })).stdout;
  if (node && parseInt(version ?? '') >= OLDEST_NODE) return node;
  throw new UserError({
    kind: 'missing-program',
    cause: t`On Windows, an interactive agent needs Node.js ${OLDEST_NODE} or later on the PATH.`,
    remedy: t`Install Node.js and restart the editor, or run the agent without a terminal.`,
  });
}
