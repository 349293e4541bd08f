// When set-up or the check fails in a lane before any story, the project may still work for the user. This looks for
// what their checkout has and a lane lacks. It reads files, and runs nothing of the project's.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { t } from '@vscode/l10n';
import { escapePath } from 'tinyglobby';
import { pathInside } from '../../git/paths';
import type { Status } from '../../git/status';
import type { Failure } from '../../sprint/journal/attempt-schemas';
import { describeProblem } from '../../sprint/problem';
import { blockedPathProblem, UNKNOWN_PATH } from '../../sprint/settings/sandbox-wording';
import { listed } from '../../sprint/text';
import { hostExecutor } from '../executor';
import type { Project } from '../project';
import type { Repo } from '../repos/repos';
import { filesToCopy, isLocalSetting, untrackedInCheckout } from './copied-files';
import { laneEnvironment } from './lane-environment';

const MANIFEST =
  /(^|\/)(package\.json|pnpm-workspace\.yaml|tsconfig[\w.]*\.json|Cargo\.toml|go\.(mod|work)|pyproject\.toml|requirements[\w.-]*\.txt|composer\.json|Gemfile|pubspec\.yaml|settings\.gradle(\.kts)?|pom\.xml|mix\.exs|[^/]+\.(cs|fs)proj)$/;
const PARENT_PATH = /(?<![\w./-])(?:\.\.[/\\])+[\w@][\w@.-]*/g;
const INSTALLED = /(^|\/)(node_modules|\.?venv|vendor)\/$/;
/** A copy of one of these would hide the fault, or is of no use. */
const OUTPUT =
  /(^|\/)((\.[^/]+|dist|build|out|target|coverage|tmp|logs?|__pycache__)\/|\.DS_Store|[^/]*(cache|\.log|\.pyc|\.tsbuildinfo))$/;
/** These name files without needing them. */
const ONLY_LISTS = /ignore$|\.(md|rst|gitattributes)$/;
/** More names than this would make the search slow, and its result useless. */
const MAX_CANDIDATES = 200;

export interface LaneLack {
  cause: string;
  remedy: string;
  /** The entries for `copyFiles` that would supply it. */
  copyFiles?: string[];
  /** Set if only `isolation: "checkout"` or `repos` can supply it. */
  isOutside?: boolean;
  /** Set if it is about the sandbox: a path that the output names, or only that the script ran there. */
  sandbox?: 'path' | 'unknown';
  /** Set if nothing shows that the check needs it. */
  isGuess?: boolean;
}

export async function findLaneLacks(
  project: Project,
  repo: Repo,
  failure: Failure,
  signal: AbortSignal,
): Promise<LaneLack[]> {
  const closed = closedPaths(failure);
  if (project.config.isolation === 'checkout') return closed;
  const status = await untrackedInCheckout(repo);
  const { setupScript, checkScript } = repo.scripts;
  const scripts = [setupScript, checkScript].join('\n');
  const lacks = [
    await missingFiles(project, repo, status, `${scripts}\n${failure.output}`),
    await missingNeighbours(project, repo, scripts),
    missingPackages(repo, status),
    missingPrograms(project, repo, scripts),
    await otherNodeVersion(project, repo, signal),
    await uncommittedEdits(repo),
  ];
  const found = lacks.filter((lack) => lack !== undefined);
  if (failure.blocked?.length) return [...closed, ...found];
  return found.every(({ isGuess }) => isGuess) ? [...found, ...closed] : found;
}

function closedPaths({ blocked }: Failure): LaneLack[] {
  if (blocked?.length === 0) return [{ ...UNKNOWN_PATH, isGuess: true, sandbox: 'unknown' }];
  return (blocked ?? []).map((one) => ({ ...blockedPathProblem(one), isGuess: true, sandbox: 'path' }));
}

/** `otherwise` is the remedy for a check that fails for the user too. It is given if every lack is a guess. */
export function describeLacks(lacks: readonly LaneLack[], otherwise?: string): string {
  const usual = otherwise !== undefined && lacks.every(({ isGuess }) => isGuess) ? [otherwise] : [];
  const describe = (isPath: boolean) =>
    lacks.filter(({ sandbox }) => (sandbox === 'path') === isPath).map(describeProblem);
  return [...describe(true), ...usual, ...describe(false)].join(' ');
}

/** Finds the untracked files that hold local settings, or that the output, a script or the code names. */
async function missingFiles(
  { secrets }: Project,
  repo: Repo,
  status: Status,
  said: string,
): Promise<LaneLack | undefined> {
  const { git, prefix } = repo.repository;
  const copied = await filesToCopy(repo, secrets);
  const candidates = [...status.ignored, ...status.untracked]
    .filter((name) => !OUTPUT.test(name) && !INSTALLED.test(name))
    .filter((name) => !copied.some((one) => one === name || (name.endsWith('/') && one.startsWith(name))))
    .slice(0, MAX_CANDIDATES);
  const wordFor = (name: string) => path.posix.basename(name) + (name.endsWith('/') ? '/' : '');
  const input = candidates.map((name) => `${wordFor(name)}\n`).join('');
  const search = ['grep', '-I', '-z', '--only-matching', '--fixed-strings', '-f', '-', repo.tip.commit];
  const matches = input === '' ? [] : (await git.try(search, { input })).stdout.split('\n');
  // A short word may be part of any text, so the code's mention counts only for a name with a dot or a slash.
  const inCode = new Set(
    matches.map((row) => row.split('\0')).flatMap(([file = '', ...rest]) => (ONLY_LISTS.test(file) ? [] : rest)),
  );
  const words = new Set(said.match(/[\w@.-]+\/?/g)?.map((word) => word.replace(/\.$/, '')));
  const isNamed = (word: string) => words.has(word) || (/[./]/.test(word) && inCode.has(word));
  const missing = candidates.filter((name) => isLocalSetting(name) || isNamed(wordFor(name)));
  if (missing.length === 0) return undefined;

  const fromFolder = (name: string) => escapePath(path.posix.relative(`/${prefix}`, `/${name}`));
  return {
    cause: t`A lane is missing ${listed(missing, 5)}, which git does not track.`,
    remedy: t`Add the files that the check needs to "copyFiles", or create them in "setupScript".`,
    copyFiles: missing.map((name) => fromFolder(name) + (name.endsWith('/') ? '/**' : '')),
  };
}

/** Finds the folders beside the checkout that a manifest or a script leads to. */
async function missingNeighbours(
  { repos }: Project,
  { repository }: Repo,
  scripts: string,
): Promise<LaneLack | undefined> {
  const { git, root, folder } = repository;
  const manifests = (await git.list(['ls-files', '-z'])).filter((name) => MANIFEST.test(name));
  const texts = manifests
    .map((name) => path.join(root, name))
    .filter((file) => existsSync(file))
    .map((file) => ({ from: path.dirname(file), text: readFileSync(file, 'utf8') }));
  const outside = [{ from: folder, text: scripts }, ...texts]
    .flatMap(({ from, text }) => (text.match(PARENT_PATH) ?? []).map((name) => path.resolve(from, name)))
    .filter((place) => existsSync(place) && repos.every((one) => pathInside(one.repository.root, place) === undefined));
  if (outside.length === 0) return undefined;
  const names = [...new Set(outside)].map((place) => path.relative(folder, place));
  return {
    cause: t`The project uses ${listed(names, 5)}, which is next to your checkout but not next to a lane.`,
    remedy: t`If that is a git repository, list it in "repos". Otherwise set "isolation" to "checkout".`,
    isOutside: true,
  };
}

function missingPrograms(project: Project, repo: Repo, scripts: string): LaneLack | undefined {
  const { env } = repo.repository.git;
  const onPath = new Set(laneEnvironment(env, { ...project, repo, lane: 1 }).PATH?.split(path.delimiter));
  const words = new Set(scripts.match(/[\w.-]+/g));
  const isNeeded = (folder: string) =>
    existsSync(folder) && readdirSync(folder).some((name) => words.has(name.replace(/\.(exe|cmd)$/, '')));
  const dropped = env.PATH?.split(path.delimiter).filter((folder) => !onPath.has(folder)) ?? [];
  if (dropped.length === 0) return undefined;
  return {
    cause: t`A lane does not use ${listed(dropped, 3)} from your PATH, because the lane would then use your own copy of the code.`,
    remedy: t`If the check needs a program from there, install it in the lane with "setupScript", and use its path in "checkScript".`,
    isGuess: !dropped.some(isNeeded),
  };
}

function missingPackages(repo: Repo, { ignored }: Status): LaneLack | undefined {
  const installed = repo.scripts.setupScript ? [] : ignored.filter((name) => INSTALLED.test(name));
  if (installed.length === 0) return undefined;
  return {
    cause: t`A lane is missing ${listed(installed, 3)}.`,
    remedy: t`Set "setupScript" to the command that installs the dependencies.`,
  };
}

async function otherNodeVersion(project: Project, repo: Repo, signal: AbortSignal): Promise<LaneLack | undefined> {
  const { root, folder, git } = repo.repository;
  const files = [folder, root].flatMap((place) =>
    ['.nvmrc', '.node-version', '.tool-versions'].map((name) => path.join(place, name)),
  );
  const file = files.find((one) => existsSync(one));
  const [, wanted] =
    /^\s*(?:node(?:js)? +)?v?(\d+)\b/m.exec(file === undefined ? '' : readFileSync(file, 'utf8')) ?? [];
  if (file === undefined || wanted === undefined) return undefined;

  const output: string[] = [];
  const env = laneEnvironment(git.env, { ...project, repo, lane: 1 });
  const onLines = (lines: string[]) => output.push(...lines);
  await hostExecutor.launch({ command: 'node --version', cwd: folder, env, signal, seconds: 20, onLines });
  const [found, major] = /^v(\d+)\S*/m.exec(output.join('\n')) ?? [];
  if (major === wanted) return undefined;
  return {
    cause:
      found === undefined
        ? t`Node was not found in a lane, but ${path.basename(file)} requires Node ${wanted}.`
        : t`A lane has Node ${found}, but ${path.basename(file)} requires Node ${wanted}.`,
    remedy: t`Make Node ${wanted} your default, or choose it in "setupScript" and "checkScript", as in "fnm exec npm test".`,
  };
}

async function uncommittedEdits({ repository, tip }: Repo): Promise<LaneLack | undefined> {
  const { git, prefix } = repository;
  if ((await repository.head())?.commit !== tip.commit) return undefined;
  const changed = await git.list([
    'diff',
    '-z',
    '--name-only',
    '--no-renames',
    '--ignore-submodules=dirty',
    'HEAD',
    '--',
  ]);
  const edited = changed.filter((name) => !name.startsWith(`${prefix}.ralph/`));
  if (edited.length === 0) return undefined;
  return {
    cause: t`A lane is missing your uncommitted edits to ${listed(edited, 3)}.`,
    remedy: t`Commit them if the check needs them.`,
    isGuess: true,
  };
}
