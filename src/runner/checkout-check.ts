import path from 'node:path';
import { scriptFailure } from '../gate/failure';
import { runScript } from '../gate/script';
import type { Diagnostic } from '../sprint/diagnostic';
import { Secrets } from '../sprint/secrets';
import { logDiagnostic } from '../sprint/wording';
import { configRefusal, readConfig } from '../store/config-file';
import { ensureRunFolder, RUN_FOLDER } from '../store/paths';
import { filesToCopy } from './copied-files';
import { requireRepository } from './preflight';

const LOG = `${RUN_FOLDER}/check.log`;

export interface CheckoutResult {
  passed: boolean;
  /** The workspace's place in the repository, which the diagnostics' files are relative to. */
  prefix: string;
  diagnostics: Diagnostic[];
}

/** Runs the check in the user's own folder, on their files as they are. It decides nothing about any story. */
export async function checkCheckout(
  workspace: string,
  signal: AbortSignal,
  onLines?: (lines: string[]) => void,
): Promise<CheckoutResult> {
  const checkScript = requireCheck(workspace);
  const repository = await requireRepository(workspace);
  const { root, prefix, git } = repository;
  ensureRunFolder(workspace);
  const log = path.join(workspace, LOG);
  const project = { workspace, repository, config: readConfig(workspace), secrets: new Secrets(git.env) };
  // Nothing is copied here, and the keys in those files are to be masked all the same.
  await filesToCopy(project);
  const result = await runScript({
    command: checkScript,
    cwd: workspace,
    env: git.env,
    log,
    mask: project.secrets.mask,
    seconds: project.config.limits.checkSeconds,
    signal,
    onLines,
  });
  if (result.passed) return { passed: true, prefix, diagnostics: [] };

  const code = { root, folder: prefix.replace(/\/$/, ''), files: await repository.files() };
  const failure = scriptFailure('check', result, code, LOG);
  const diagnostics = failure.diagnostics.length > 0 ? failure.diagnostics : [logDiagnostic(failure, prefix + LOG)];
  return { passed: false, prefix, diagnostics };
}

export function requireCheck(workspace: string): string {
  const { checkScript } = readConfig(workspace);
  if (checkScript !== null) return checkScript;
  const cause = 'There is no check to run.';
  throw configRefusal(workspace, { path: ['checkScript'], cause, remedy: 'Set "checkScript".' });
}
