// A GitHub Actions workflow whose jobs share the sprint.
import { existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { t } from '@vscode/l10n';
import { stringify } from 'yaml';
import { kindOf } from '../../agent-run/resolved-agent';
import { knownAgents } from '../../agents/catalogue';
import { locateRepos } from '../../project/repos/locations';
import { UserError } from '../../sprint/problem';
import type { KnownKind } from '../../sprint/settings/choices';
import { listed } from '../../sprint/text';
import { configError, readConfig } from '../../store/config-file';
import { CONFIG_FILE, relativeName, STORIES_FILE } from '../../store/paths';
import { readSprint } from '../../store/stories-file';
import { definitionOf } from '../../trackers/catalogue';
import type { TrackerDefinition } from '../../trackers/definition';
import { requireSharable } from './exchange';

// Relative to the repository.
export const WORKFLOW_FILE = '.github/workflows/ralph-sprint.yml';
/**
 * With a copy of the command, every machine has this very version, and none asks a registry for it. As plain
 * JavaScript, it would fail the project's own linter or formatter, and so the check.
 */
const COMMAND_FILE = '.github/ralph-sprint/cli.cjs.gz';

export const MAX_RUNNERS = 20;

/** How each signs in where there is no browser. */
const KEYS: Record<KnownKind, string> = {
  claude: 'ANTHROPIC_API_KEY',
  codex: 'CODEX_API_KEY',
  gemini: 'GEMINI_API_KEY',
  copilot: 'COPILOT_GITHUB_TOKEN',
  opencode: 'ANTHROPIC_API_KEY',
  amp: 'AMP_API_KEY',
  kiro: 'KIRO_API_KEY',
};

/**
 * Our sandbox and Codex's need user namespaces, which Ubuntu 24.04 restricts.
 * A self-hosted machine outlives the job, so its kernel settings are left to its owner.
 */
const INSTALL_SANDBOX = {
  name: 'Install the sandbox',
  if: "${{ runner.os == 'Linux' && runner.environment == 'github-hosted' }}",
  run: [
    'sudo apt-get update && sudo apt-get install --yes bubblewrap',
    'sudo sysctl --ignore --write kernel.unprivileged_userns_clone=1 kernel.apparmor_restrict_unprivileged_userns=0',
  ].join('\n'),
};

export interface WrittenWorkflow {
  /** The workflow's path. */
  file: string;
  /** What the user has yet to do. */
  steps: string[];
}

/** `cli` is the path of the command's bundle. */
export async function writeWorkflow(
  workspace: string,
  { runners, cli, replace }: { runners: number; cli: string; replace?: boolean },
): Promise<WrittenWorkflow> {
  if (runners > MAX_RUNNERS)
    throw new UserError({
      kind: 'too-large',
      cause: t`${runners} runners are over the limit of ${MAX_RUNNERS}.`,
      remedy: t`Use fewer runners, each with more "lanes".`,
    });
  const config = readConfig(workspace);
  requireSharable(workspace, config);
  const [{ repository }, ...others] = await locateRepos(workspace, config);
  if (others.length > 0 || path.relative(repository.root, realpathSync.native(workspace)).startsWith('..')) {
    const cause = t`A workflow's token can push to its own repository only.`;
    throw configError(workspace, {
      kind: 'unsupported',
      path: ['repos'],
      cause,
      remedy: t`Write your own workflow that checks out each repository, and runs "ralph-sprint run --remote origin".`,
    });
  }
  const file = path.join(repository.root, WORKFLOW_FILE);
  if (existsSync(file) && !replace)
    throw new UserError({
      kind: 'already-exists',
      cause: t`The workflow already exists, in ${WORKFLOW_FILE}.`,
      remedy: t`Remove it first, or use --replace.`,
    });

  const known = knownAgents(workspace);
  const settings = [
    config.roles.builder ?? config.agent,
    config.escalate,
    ...config.fallback,
    config.review.agent ? config.roles.reviewer : undefined,
  ];
  const used = [...settings, ...readSprint(workspace).stories.map(({ agent }) => agent)].flatMap((one) => one ?? []);
  const kinds = used.map(kindOf);
  const auto = known.find(({ program }) => program)?.kind ?? 'claude';
  const agents = known.filter(({ kind }) => kinds.includes(kind) || (kind === auto && kinds.includes('auto')));
  const installs = agents.map(({ install }) => install).filter((line) => line.startsWith('npm '));
  const keys = [...new Set(agents.map(({ kind }) => KEYS[kind]))];
  const { tracker: source } = readSprint(workspace);
  const tracker = source && definitionOf(source).workflow;
  keys.push(...(tracker?.secrets ?? []));
  const folder = relativeName(repository.root, realpathSync.native(workspace)) || '.';

  const steps = [
    installs.length < new Set(kinds).size
      ? 'Add steps for whatever else your check and your agent need. The workflow has only Node and git.'
      : 'Add steps for whatever else your check needs. The workflow has only Node and git.',
    ...(keys.length > 0 ? [`Add ${listed(keys)} to the repository's Actions secrets.`] : []),
    `Commit the workflow to the default branch, with ${COMMAND_FILE}, ${CONFIG_FILE} and ${STORIES_FILE}, and push.`,
    'Start "Ralph Sprint" from the Actions tab.',
  ];
  const preface = ['To use this workflow:', ...steps.map((step, index) => `${index + 1}. ${step}`)];
  const yaml = stringify(workflowOf({ runners, folder, installs, keys, tracker }), {
    lineWidth: 0,
    aliasDuplicateObjects: false,
  });

  for (const name of [file, path.join(repository.root, COMMAND_FILE)])
    mkdirSync(path.dirname(name), { recursive: true });
  writeFileSync(path.join(repository.root, COMMAND_FILE), gzipSync(readFileSync(cli)));
  writeFileSync(file, `${preface.map((line) => `# ${line}\n`).join('')}\n${yaml}`);
  return { file, steps };
}

function workflowOf({
  runners,
  folder,
  installs,
  keys,
  tracker,
}: {
  runners: number;
  folder: string;
  installs: string[];
  keys: string[];
  tracker: TrackerDefinition['workflow'];
}) {
  const unpacked = '"$RUNNER_TEMP/ralph-sprint.cjs"';
  const ralph = `node ${unpacked}`;
  const begin = [
    // A job's own token may push no change to a workflow.
    {
      uses: 'actions/checkout@v5',
      with: { 'fetch-depth': 0, token: '${{ secrets.RALPH_PUSH_TOKEN || github.token }}' },
    },
    { uses: 'actions/setup-node@v6', with: { 'node-version': 22, 'package-manager-cache': false } },
    { name: 'Unpack Ralph Sprint', run: `gunzip <"$GITHUB_WORKSPACE/${COMMAND_FILE}" >${unpacked}` },
  ];
  const identity = [
    'user.name "github-actions[bot]"',
    'user.email "41898282+github-actions[bot]@users.noreply.github.com"',
  ];
  const secrets = Object.fromEntries(keys.map((key) => [key, `\${{ secrets.${key} }}`]));
  const build = {
    name: 'Runner ${{ matrix.runner }}',
    'runs-on': 'ubuntu-latest',
    'timeout-minutes': 355,
    strategy: { 'fail-fast': false, matrix: { runner: Array.from({ length: runners }, (_, index) => index + 1) } },
    steps: [
      ...begin,
      { name: 'Set the git identity', run: identity.map((setting) => `git config --global ${setting}`).join('\n') },
      ...(installs.length > 0 ? [{ name: 'Install the agent', run: installs.join('\n') }] : []),
      INSTALL_SANDBOX,
      {
        name: 'Work through the sprint',
        // Without `exec`, a cancellation would reach only the shell.
        run: `exec ${ralph} run --remote origin`,
        env: {
          RALPH_RUNNER_NAME: 'GitHub Actions ${{ matrix.runner }}',
          ...secrets,
          ...tracker?.env,
        },
      },
    ],
  };
  const summary = `${ralph} sync --remote origin\n${ralph} report >>"$GITHUB_STEP_SUMMARY"`;
  const report = {
    name: 'Report',
    needs: 'build',
    if: '${{ !cancelled() }}',
    'runs-on': 'ubuntu-latest',
    permissions: { contents: 'read' },
    steps: [...begin, { name: 'Write the summary', run: summary }],
  };
  return {
    name: 'Ralph Sprint',
    on: 'workflow_dispatch',
    permissions: { contents: 'write', ...tracker?.permissions },
    concurrency: 'ralph-sprint',
    defaults: { run: { 'working-directory': folder } },
    jobs: { build, report },
  };
}
