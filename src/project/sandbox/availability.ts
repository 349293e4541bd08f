// Finds out whether this machine can make a sandbox, and what the user can do if it cannot.
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { t } from '@vscode/l10n';
import { versionOf } from '../../agents/probe';
import type { Environment } from '../../process/environment';
import { findProgram } from '../../process/program';
import { bubblewrap } from '../../process/sandbox/bubblewrap';
import type { SandboxBackend } from '../../process/sandbox/rules';
import { UserError, type Problem } from '../../sprint/problem';
import { SANDBOX_MODES, type SandboxMode } from '../../sprint/settings/choices';
import { oneLine, shorten } from '../../sprint/text';
import { hostExecutor } from '../executor';

const APPARMOR_SWITCH = '/proc/sys/kernel/apparmor_restrict_unprivileged_userns';
const INSTALLERS = { 'apt-get': 'install', dnf: 'install', pacman: '-S', zypper: 'install', apk: 'add' };

/** Why there is no sandbox. `fix` is a shell line that would bring one. With `isRefused`, even `auto` does not run without it. */
export type SandboxLack = Pick<Problem, 'cause' | 'remedy'> & { fix?: string; isRefused?: boolean };

/** On macOS the sandbox is used only if the settings name a mode. */
export function sandboxMode(configured: SandboxMode | undefined): SandboxMode {
  const { RALPH_SANDBOX: given = '' } = process.env;
  if (given === '') return configured ?? (process.platform === 'darwin' ? 'off' : 'auto');
  const mode = SANDBOX_MODES.find((one) => one === given);
  if (mode) return mode;
  throw new UserError({
    kind: 'invalid-input',
    cause: t`"${given}" is not a valid value for RALPH_SANDBOX.`,
    remedy: t`Set it to "auto", "require" or "off".`,
  });
}

/** `folder` is for the sandbox's own files. */
export async function findBackend(folder: string, env: Environment): Promise<SandboxBackend | SandboxLack> {
  if (process.platform === 'darwin') return (await import('../../process/sandbox/seatbelt')).seatbelt();
  if (process.platform !== 'linux')
    return {
      cause: t`There is no sandbox for this operating system.`,
      remedy: t`On Windows, open the project in WSL to get one.`,
    };
  const program = findProgram('bwrap', '/', env);
  if (program !== undefined) {
    mkdirSync(folder, { recursive: true });
    return bubblewrap(program, folder);
  }
  const installer = Object.entries(INSTALLERS).find(([name]) => findProgram(name, '/', env));
  const fix = installer && `sudo ${installer.join(' ')} bubblewrap`;
  const remedy = fix === undefined ? t`Install the package "bubblewrap".` : t`Install it with "${fix}".`;
  return { cause: t`The sandbox needs bubblewrap, which is not installed.`, remedy, fix };
}

/** Explains what the sandbox printed when it was tried on a program that does nothing. */
export function explainFailedStart(output: string): SandboxLack {
  const said = shorten(oneLine(output), 200);
  if (existsSync(APPARMOR_SWITCH) && readFileSync(APPARMOR_SWITCH, 'utf8').trim() === '1') {
    const profile = 'abi <abi/4.0>, profile bwrap /usr/bin/bwrap flags=(unconfined) { userns, }';
    const fix = `echo '${profile}' | sudo tee /etc/apparmor.d/bwrap && sudo apparmor_parser -r /etc/apparmor.d/bwrap`;
    return {
      cause: t`AppArmor does not let bubblewrap create a sandbox (${said}).`,
      remedy: t`To allow it, run: ${fix}`,
      fix,
    };
  }
  const isInContainer = ['/.dockerenv', '/run/.containerenv'].some((file) => existsSync(file));
  const remedy = isInContainer
    ? t`Most containers do not allow a sandbox. If the container gives enough protection, set "sandbox.mode" to "off".`
    : process.platform === 'darwin'
      ? t`Start Ralph Sprint from outside any other sandbox.`
      : t`Allow user namespaces on this machine: the sysctl settings "user.max_user_namespaces" and "kernel.unprivileged_userns_clone" must not be 0.`;
  return { cause: t`The sandbox cannot start here (${said}).`, remedy };
}

/** Before version 0.5, bubblewrap cannot hide a socket. */
export async function explainOldVersion(program: string, env: Environment): Promise<SandboxLack | undefined> {
  const version = await versionOf(program, { executor: hostExecutor, cwd: '/', env });
  if (!/^0\.[0-4]\./.test(version ?? '')) return undefined;
  return {
    cause: t`bubblewrap ${version ?? ''} is too old for the sandbox.`,
    remedy: t`Install version 0.5 or later.`,
  };
}
