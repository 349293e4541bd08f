// Which repositories a sprint is to have.
import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { t } from '@vscode/l10n';
import { fromHome } from '../../process/program';
import { locateRepos, type RepoLocations } from '../../project/repos/locations';
import { requireCommit } from '../../project/repos/preflight';
import type { PromptChoice, PromptQuestion } from '../../protocol/prompter';
import { asUserError, UserError } from '../../sprint/problem';
import { configSchema, type Config } from '../../sprint/settings/config';
import { oneLine } from '../../sprint/text';

/** A repository as `repos` lists it. */
export interface RepoEntry {
  name: string;
  path: string;
}

/** The other folders of a multi-root workspace, and a way to ask which of them. */
export interface RepoOffer {
  folders: readonly string[];
  choose<T>(question: PromptQuestion, choices: readonly (PromptChoice<T> & { picked: boolean })[]): Promise<T[]>;
}

const QUESTION = { title: t`Repositories`, hint: t`Select the repositories that stories may change, and press Enter` };

/** Returns an empty list if the workspace's own repository is the only one, so that the settings need no `repos`. */
export async function chooseRepos(workspace: string, old: Config | undefined, offer?: RepoOffer): Promise<RepoEntry[]> {
  const listed = Object.entries(old?.repos ?? {}).map(([name, repo]) => ({ name, path: repo.path }));
  if (!offer || offer.folders.length === 0) return listed;

  const { found, faults } = await findUsableRepos(workspace, listed, offer.folders);
  const all = [...listed, ...found];
  // A story that names no repository uses the first, so a list that leaves out this folder keeps its order.
  const own = (listed.length > 0 ? listed : found).find((entry) => leadsTo(workspace, entry.path, workspace));
  const choices = all
    .filter((entry) => entry !== own)
    .map((entry) => ({
      value: entry,
      label: entry.name,
      picked: listed.includes(entry),
      detail: faults.get(entry) ?? entry.path,
    }));
  if (choices.length === 0) return listed;

  const hint = own
    ? t`Select any repositories besides ${own.name} that stories may change, and press Enter`
    : QUESTION.hint;
  const ticked = await offer.choose({ ...QUESTION, hint }, choices);
  if (ticked.length === 0 && listed.length === 0) return [];
  if (ticked.length > 0 || own) return all.filter((entry) => entry === own || ticked.includes(entry));
  throw new UserError({
    kind: 'empty',
    cause: t`A sprint needs a repository.`,
    remedy: t`Run Set Up again, and select at least one.`,
  });
}

/** Opens the repositories, and throws the same errors that a run would. */
export function locateEntries(workspace: string, entries: readonly RepoEntry[]): Promise<RepoLocations> {
  const repos = Object.fromEntries(entries.map((entry) => [entry.name, { path: entry.path }]));
  return locateRepos(workspace, configSchema.parse({ checkScript: null, repos }));
}

/** Tests each folder together with the usable ones before it, so that a run accepts any choice of usable ones. */
async function findUsableRepos(workspace: string, listed: readonly RepoEntry[], folders: readonly string[]) {
  // Of two folders in one repository, or a repository and its submodule, the outer one is offered.
  const depth = (folder: string) => folder.split(path.sep).length;
  const outerFirst = folders.filter((folder) => existsSync(folder)).toSorted((a, b) => depth(a) - depth(b));
  const fit: RepoEntry[] = [];
  const faults = new Map<RepoEntry, string>();
  const tryOne = async (entry: RepoEntry) => {
    try {
      const location = (await locateEntries(workspace, [...fit, entry])).at(-1);
      // Set Up can make the first commit in the sprint's own folder.
      if (location && entry.path !== '.') await requireCommit(location.repository, location.name);
      fit.push(entry);
    } catch (error) {
      faults.set(entry, asUserError(error).problem.cause);
    }
  };
  for (const entry of listed) await tryOne(entry);
  for (const folder of [workspace, ...outerFirst])
    await tryOne({ name: nameFor(folder, [...listed, ...fit]), path: pathTo(workspace, folder) });
  return { found: fit.filter((entry) => !listed.includes(entry)), faults };
}

function nameFor(folder: string, others: readonly RepoEntry[]): string {
  // An object puts a key that is a number first, and the order of `repos` matters.
  const stem = oneLine(path.basename(folder)).replace(/^(?=\d*$|__proto__$)/, 'repo');
  for (let number = 1; ; number++) {
    const name = number === 1 ? stem : `${stem}-${number}`;
    if (!others.some((other) => other.name === name)) return name;
  }
}

/**
 * The editor may reach the workspace by a symlink, and a runner never does. Then only an absolute path may suit both.
 */
function pathTo(workspace: string, folder: string): string {
  const real = realpathSync.native(folder);
  const relative = path.relative(realpathSync.native(workspace), real).replace(/^~/, './~') || '.';
  return (leadsTo(workspace, relative, real) ? relative : real).replaceAll(path.sep, '/');
}

function leadsTo(workspace: string, setting: string, folder: string): boolean {
  const end = path.resolve(workspace, fromHome(setting));
  return existsSync(end) && realpathSync.native(end) === realpathSync.native(folder);
}
