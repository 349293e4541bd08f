// Compares two versions of pre-commit's settings, hook by hook.
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { dataIn } from './data';
import { only, yaml, type SettingsReader } from './formats';

const Words = z.array(z.coerce.string()).optional();
const Hook = z.looseObject({ id: z.string(), args: Words, additional_dependencies: Words });
const Settings = z.looseObject({ repos: z.array(z.object({ repo: z.string(), hooks: z.array(Hook) })) });
type Hook = z.infer<typeof Hook> & { repo: string };

/** These say how a hook is shown, installed and scheduled, but not what it accepts. */
const NEUTRAL = /^(name|alias|description|verbose|require_serial|fail_fast|minimum_pre_commit_version|ci)$/;
/** The oldest Python that a fixer writes for. */
const PYTHON_TARGET = /^--py\d+-plus$/;
/** An argument that may leave out rules or files, raise a limit, or hide a failure. */
const MAY_BE_LENIENT =
  /^[^-]|^-\w|ignore|skip|exclude|disable|allow|select|only|exit|warn|max|min|length|level|severity|confidence|conf|rc|baseline|fail|help|version|--no-/i;

/** What a finding shows. The version of a hook's repository is like that of a dependency. */
export const preCommitSettings: SettingsReader = only(yaml, /^(?!repos\.rev=|ci\.)/);

/**
 * Whether every hook is still there, for the same files. While nothing runs pre-commit, a hook may also gain arguments
 * and lose packages, and the project may add a command of its own.
 */
export function keepsHooks(texts: [before: string, after: string], isRun: boolean): boolean {
  const [before, after] = texts.map(read);
  if (!before || !after || !isSame(before.shared, after.shared, isRun)) return false;
  const keeps = (old: Hook, current: Hook) =>
    keepsArguments(old.args, current.args, isRun) &&
    (!isRun || packagesOf(old).every((name) => packagesOf(current).includes(name))) &&
    isSame({ ...old, ...COMPARED_APART }, { ...current, ...COMPARED_APART }, isRun);
  const added = after.hooks.filter((hook) => !before.hooks.some((old) => keeps(old, hook)));
  // A hook from another repository is like a dependency. A hook with an `entry` runs a command of the project's.
  const mayCome = (hook: Hook) => !isRun || (hook.repo.startsWith('https:') && !('entry' in hook));
  return before.hooks.every((old) => after.hooks.some((hook) => keeps(old, hook))) && added.every(mayCome);
}

const COMPARED_APART = { args: undefined, additional_dependencies: undefined };

function read(text: string): { shared: Record<string, unknown>; hooks: Hook[] } | undefined {
  if (!/\S/.test(text)) return { shared: {}, hooks: [] };
  const settings = Settings.safeParse(dataIn(text, 'settings.yaml')).data;
  if (!settings) return undefined;
  const { repos, ...shared } = settings;
  // Ruff's hook has two names.
  const idOf = ({ id }: { id: string }) => (id === 'ruff-check' ? 'ruff' : id);
  return {
    shared,
    hooks: repos.flatMap(({ repo, hooks }) => hooks.map((hook) => ({ ...hook, repo, id: idOf(hook) }))),
  };
}

/** Dropping `exclude` gives a hook more files. */
function isSame(before: Record<string, unknown>, after: Record<string, unknown>, isRun: boolean): boolean {
  const isNeutral = (key: string) => NEUTRAL.test(key) || (!isRun && key.endsWith('language_version'));
  return Object.keys({ ...before, ...after }).every(
    (key) => isNeutral(key) || isDeepStrictEqual(before[key], after[key]) || (key === 'exclude' && !(key in after)),
  );
}

function keepsArguments(before: string[] | undefined, after: string[] | undefined, isRun: boolean): boolean {
  // A first list replaces the hook's own arguments, even if it is empty.
  if (isRun && (before === undefined) !== (after === undefined)) return false;
  const [was = [], is = []] = [before, after].map((words) =>
    words?.map((word) => word.replace(PYTHON_TARGET, '--py-plus')),
  );
  const kept = isRun ? is : is.filter((word) => was.includes(word) || MAY_BE_LENIENT.test(word));
  return isDeepStrictEqual(was, kept);
}

/** The names of a hook's packages, without their versions. */
function packagesOf({ additional_dependencies: packages = [] }: Hook): string[] {
  return packages.map((one) => one.replace(/(?<=.)(?:[=<>~!]=?|@)\s*[v^~]?\d[\w.,*<>=! ]*$/, ''));
}
