// Finds a command that starts Playwright's MCP server in this workspace.
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { t } from '@vscode/l10n';
import type { Project } from '../../project/project';
import { withoutTrackerTokens } from '../../project/withheld-tokens';
import { UserError } from '../../sprint/problem';
import { ensureRunFolder, RUN_FOLDER } from '../../store/paths';

/** Pinned, because its flags change from one release to the next. */
export const MCP_PACKAGE = '@playwright/mcp@0.0.86';
const DOWNLOAD_SECONDS = 180;
/** npm prints one of these codes when the registry cannot be reached, or does not give it the package. */
const REGISTRY_ERROR =
  /^npm \S+ code (E[45]\d\d|ECONN\w+|ENOTFOUND|EAI_\w+|E\w*TIME\w*OUT|E\w+UNREACH|ETARGET|ENOTCACHED|\w*CERT\w*|UNABLE_TO_\w+)$/m;

export type McpCommand = readonly [string, ...string[]];

/**
 * Runs the server once, since an agent would not wait for it to be downloaded, and would go on without it. Returns the
 * form of the command that worked.
 */
export async function workingMcpCommand(
  { workspace, sandbox }: Pick<Project, 'workspace' | 'sandbox'>,
  command: McpCommand,
  signal: AbortSignal,
): Promise<McpCommand> {
  let output = '';
  for (const form of formsOf(workspace, command)) {
    let lastLines: string[] = [];
    const { code, cutOff } = await sandbox.executor().launch({
      command: [...form, '--version'],
      cwd: workspace,
      env: withoutTrackerTokens(workspace),
      seconds: DOWNLOAD_SECONDS,
      signal,
      onLines: (lines) => (lastLines = [...lastLines, ...lines].slice(-20)),
    });
    if (code === 0 || signal.aborted) return form;
    output = lastLines.join('\n');
    if (cutOff) throw startError(command, output, t`The server did not start within ${DOWNLOAD_SECONDS} seconds.`);
    // Another form would ask another registry than the one that the project has chosen.
    if (REGISTRY_ERROR.test(output))
      throw startError(command, output, t`npm could not download the server. Check npm's registry and proxy settings.`);
  }
  throw startError(command, output, t`Fix the error in its output.`);
}

/**
 * npx refuses to run in some projects, such as one whose `devEngines` names pnpm. With `--prefix` it ignores the
 * project. That form comes second because it also ignores a registry that the project's or the global `.npmrc` names.
 */
function* formsOf(workspace: string, command: McpCommand): Generator<McpCommand> {
  yield command;
  const [program, ...args] = command;
  if (path.parse(program).name.toLowerCase() !== 'npx') return;
  const empty = path.join(workspace, RUN_FOLDER, 'npx');
  ensureRunFolder(workspace);
  mkdirSync(empty, { recursive: true });
  yield [program, '--prefix', empty, ...args];
}

function startError(command: McpCommand, output: string, advice: string): UserError {
  return new UserError({
    kind: 'missing-program',
    cause: t`Playwright's MCP server could not be started with "${command.join(' ')}".`,
    remedy: t`${advice} You can also install ${MCP_PACKAGE}, and set "browser.mcpCommand" to its command.`,
    output,
  });
}
