import path from 'node:path';
import { scriptFailure } from '../gate/failure';
import { runScript } from '../gate/script';
import type { Diagnostic } from '../sprint/diagnostic';
import { logDiagnostic } from '../sprint/wording';
import { configRefusal, readConfig } from '../store/config-file';
import { ensureRunFolder, RUN_FOLDER } from '../store/paths';
import { requireRepository } from './preflight';

const LOG = `${RUN_FOLDER}/check.log`;

export interface CheckoutResult {
  passed: boolean;
  /** The repository's folder, which the diagnostics' files are relative to. */
  root: string;
  diagnostics: Diagnostic[];
}

/** Runs the check in the user's own folder, on their files as they are. It decides nothing about any story. */
export async function checkCheckout(
  workspace: string,
  signal: AbortSignal,
  onLines?: (lines: string[]) => void,
): Promise<CheckoutResult> {
  const { checkScript, limits } = readConfig(workspace);
  if (checkScript === null) {
    throw configRefusal(workspace, {
      path: ['checkScript'],
      cause: 'There is no check to run.',
      remedy: 'Set "checkScript".',
    });
  }
  const repository = await requireRepository(workspace);
  const { root, prefix, git } = repository;
  ensureRunFolder(workspace);
  const log = path.join(workspace, LOG);
  const result = await runScript({
    command: checkScript,
    cwd: workspace,
    env: git.env,
    log,
    seconds: limits.checkSeconds,
    signal,
    onLines,
  });
  if (result.passed) return { passed: true, root, diagnostics: [] };

  const code = { root, folder: prefix.replace(/\/$/, ''), files: await repository.files() };
  const failure = scriptFailure('check', result, code, LOG);
  const diagnostics = failure.diagnostics.length > 0 ? failure.diagnostics : [logDiagnostic(failure, prefix + LOG)];
  return { passed: false, root, diagnostics };
}
