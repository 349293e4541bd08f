// Terminals in which the user signs in or runs a command.
import { t } from '@vscode/l10n';
import type { Agent } from '../../agents/agent';
import { childEnvironment } from '../../process/environment';
import { withoutShim } from '../../process/shims';
import { printable } from '../../process/terminal-text';
import { UserError } from '../../sprint/problem';
import { oneLine } from '../../sprint/text';
import type { SprintFolder } from '../workspace/sprint-folder';
import { showOwnTerminal } from './own-terminal';

export function openSignIn({ path, lastError }: SprintFolder, { name, signIn }: Agent): void {
  if (!signIn)
    throw new UserError({
      kind: 'unsupported',
      cause: t`Ralph Sprint does not know how to sign in to ${name}.`,
      remedy: t`Run the agent in a terminal, and sign in there.`,
    });
  const env = { PATH: childEnvironment().PATH };
  const [shellPath, ...shellArgs] = withoutShim(signIn, path, env);
  const options = { name: t`Sign in to ${name}`, cwd: path, shellPath, shellArgs, env, isTransient: true };
  lastError.signIn.follow(showOwnTerminal(options));
}

/** Types a command into a new terminal without pressing Enter. */
export function typeCommand({ path }: SprintFolder, line: string): void {
  showOwnTerminal({ name: 'Ralph Sprint', cwd: path }).sendText(oneLine(printable(line)), false);
}
