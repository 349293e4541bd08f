import { posix } from 'node:path';
import { matcher } from '../../../git/paths';
import { groupBy } from '../../../sprint/group-by';
import { json, nameOf, only, whole } from '../formats';
import type { HarmlessEdits } from '../harmless';
import { folderOf, isFixture, resolve } from '../paths';
import type { SourceEntry } from '../source';
import { anyOf } from '../text-formats';
import type { GitTree } from '../trees';
import { checksNoLess } from './chains';
import { nearest, parseArguments, type Tool, type Walk } from './walk';

const MANIFEST = 'package.json';
const FOLDER = /^(--prefix|--cwd|--dir|-C)$/;
const FILTER = /^(--workspace|--filter|-F|--scope|--projects)$/;
const EVERY = /^(--workspaces|-ws|--recursive|-r)$/;
const RUN = /^(run|run-script|task)$/;
const INSTALL = ['install', 'prepare'];
const ALIASES: Partial<Record<string, string[]>> = { t: ['test'], ci: INSTALL, i: INSTALL, install: INSTALL };

const manifests = new WeakMap<object, Map<string, SourceEntry[]>>();

/** The values of a JSON file, by dotted name. */
export function jsonValuesIn(tree: GitTree, file: string): { names: string[]; get: (name: string) => string[] } {
  const [blob, text] = [tree.files.get(file), tree.text(file)];
  const entries = (blob && manifests.get(blob)) ?? groupBy(json(text ?? '', file), nameOf);
  if (blob && text !== undefined) manifests.set(blob, entries);
  const get = (name: string) => (entries.get(name) ?? []).map(({ key }) => key.slice(name.length + 1, -1));
  return { names: [...entries.keys()], get };
}

function watchScript(walk: Walk, file: string, name: string, table = 'scripts', harmless?: HarmlessEdits): string[] {
  const read = (text: string) => json(text, file).filter((entry) => nameOf(entry) === `${table}.${name}`);
  walk.watch({ file, read, harmless, message: `The script "${name}", which the check runs, is changed.` });
  return jsonValuesIn(walk.tree, file).get(`${table}.${name}`);
}

/**
 * Whether there is such a script. Its hooks are watched even if it has none, since a new one would run too.
 * `isBare` says that the caller is known to pass it nothing, not even an option.
 */
function runScript(walk: Walk, folder: string, name: string, args: string[] = [], isBare = false): boolean {
  const file = resolve(folder, MANIFEST);
  const hasScript = (step: string) => jsonValuesIn(walk.tree, file).get(`scripts.${step}`).length > 0;
  if (!hasScript(name)) return false;
  if (!walk.isNew(file, name, String(isBare), ...args)) return true;
  for (const step of [`pre${name}`, name, `post${name}`]) {
    // `accepts` is only called after the walk, so it can use `isLast`, which is known once the script is followed.
    const accepts = (before: string, after: string) =>
      !walk.hasBranches() &&
      checksNoLess([before, after], step, { hasArguments: step === name && !isBare, isLast: isLast() });
    for (const script of watchScript(walk, file, step, 'scripts', { accepts }))
      walk.shell([script, ...(step === name ? args : [])].join(' '), folder);
    const isLast = walk.markEnd();
  }
  // With `ignore-scripts`, npm still runs the script that it is asked for, but no hook and no step of an install.
  const hasHooks = [`pre${name}`, `post${name}`].some(hasScript) || INSTALL.includes(name);
  walk.watch({
    file: resolve(folder, '.npmrc'),
    read: only(whole, hasHooks ? /^(script-shell|node-options|ignore-scripts)\b/ : /^(script-shell|node-options)\b/),
    message: 'The way that npm runs the check is changed.',
  });
  return true;
}

/** The folders of the packages under `root`. A filter that is more than a name or a path stands for them all. */
function workspaces(walk: Walk, root: string, filters: string[]): string[] {
  const { tree } = walk;
  const [file, pnpm] = [resolve(root, MANIFEST), resolve(root, 'pnpm-workspace.yaml')];
  const message = 'The list of packages that the check covers is changed.';
  const listed = (text: string) =>
    [
      ...(/^packages:.*(\n[ \t#-].*|\n$)*/m.exec(text)?.[0] ?? '').matchAll(/(?:^\s*-|[[,])\s*['"]?([^\s'",#\]]+)/gm),
    ].map(([, glob = '']) => glob);
  const readListed = (text: string) =>
    listed(text)
      .sort()
      .map((glob) => ({ line: 1, text: glob, key: `packages=${glob};` }));
  if (walk.isNew('workspaces', root)) {
    walk.watch({ file, message, read: only(json, /^workspaces(\.packages)?=/), harmless: { grows: /^/ } });
    walk.watch({ file: pnpm, message, read: readListed, harmless: { grows: /^/ } });
  }
  const { get } = jsonValuesIn(tree, file);
  const globs = [...get('workspaces'), ...get('workspaces.packages'), ...listed(tree.text(pnpm) ?? '')];
  const isMember = matcher(root, globs.length > 0 ? globs : ['*/**'], { contents: false });
  const all = [...tree.files.keys()]
    .filter((name) => name.endsWith(`/${MANIFEST}`) && !isFixture(name))
    .map(folderOf)
    .filter(isMember);
  if (filters.length === 0 || filters.some((filter) => /[*![{^]|\.\.\./.test(filter))) return all;
  return all.filter((folder) => {
    const [name = ''] = jsonValuesIn(tree, resolve(folder, MANIFEST)).get('name');
    return filters.some(
      (filter) => [name, posix.basename(name)].includes(filter) || `${folder}/`.startsWith(`${resolve(root, filter)}/`),
    );
  });
}

function packageManager(program: string): Tool {
  const filter = program === 'npm' ? anyOf(FILTER, /^-w$/) : FILTER;
  return (walk, args, start) => {
    const { operands, values } = parseArguments(args, anyOf(FOLDER, filter, /^--loglevel$/));
    const folder = resolve(start, values(FOLDER)[0] ?? '.');
    const root = nearest(walk.tree, folder, MANIFEST) ?? folder;
    const filters = [...values(filter), ...(operands[0] === 'workspace' ? operands.splice(0, 2).slice(1) : [])];
    const isEach = operands[0] === 'workspaces' && operands.splice(0, operands[1] === 'foreach' ? 2 : 1).length > 0;
    const isWide = isEach || filters.length + values(EVERY).length > 0;
    const isRun = RUN.test(operands[0] ?? '');
    const [name = 'install', ...rest] = operands.slice(isRun ? 1 : 0);
    const after = (word: string) => args.slice(args.indexOf(word) + 1);
    const isBare = after(name).length === 0 && !isWide && !args.includes('--if-present');

    const folders = isWide ? workspaces(walk, root, filters) : [root];
    for (const each of values(/^--include-workspace-root$/).length > 0 ? [root, ...folders] : folders) {
      if (!isRun && /^(exec|dlx|x)$/.test(name)) walk.command(['npx', ...after(name)], isWide ? each : folder);
      else if (!isRun && program === 'bun' && name === 'test') walk.command(['jest', ...rest], each);
      else if (!isRun && ALIASES[name]) for (const script of ALIASES[name]) runScript(walk, each, script);
      else if (runScript(walk, each, name, rest, isBare) || program === 'npm') continue;
      else walk.command([...(program === 'bun' && name.includes('.') ? ['node'] : []), name, ...after(name)], each);
    }
  };
}

/** `*` stays within one step of a name such as `test:unit:fast`, unless `isLoose`. */
function runMatching(walk: Walk, folder: string, task: string, isLoose = false): void {
  const root = nearest(walk.tree, folder, MANIFEST) ?? folder;
  const [glob = ''] = task.split(' ');
  const asPath = (name: string) => name.replace(/[:/]/g, isLoose ? '_' : '/');
  const matches = matcher('', [asPath(glob)], { contents: false });
  for (const name of jsonValuesIn(walk.tree, resolve(root, MANIFEST)).names) {
    const script = /^scripts\.(.+)/.exec(name)?.[1];
    if (script !== undefined && matches(asPath(script))) runScript(walk, root, script);
  }
}

const runAll: Tool = (walk, args, folder) => {
  for (const task of parseArguments(args, /^--max-parallel$/).operands) runMatching(walk, folder, task);
};

const concurrently: Tool = (walk, args, folder) => {
  for (const script of parseArguments(args, /^(-[ncpsm]|--(names|prefix(-colors)?|success|max-processes))$/).operands) {
    const task = /^(?:npm|pnpm|yarn|bun):(.+)/.exec(script)?.[1];
    if (task === undefined) walk.shell(script, folder);
    else runMatching(walk, folder, task, true);
  }
};

/** turbo, lerna and nx run a task in each package, after the tasks that it depends on. */
function taskRunner(configuration: string): Tool {
  return (walk, args, folder) => {
    const root = nearest(walk.tree, folder, configuration) ?? folder;
    const file = resolve(root, configuration);
    const { operands, values } = parseArguments(args, FILTER);
    const { names, get } = jsonValuesIn(walk.tree, file);
    const tasks = new Set([...operands, ...values(/^--targets?$/)].flatMap((word) => word.split(',')));
    const taskOf = (name: string) => /^(?:tasks|pipeline|targetDefaults)\.(?:[^#]*#)?([^.]+)/.exec(name)?.[1];
    for (const task of tasks) {
      const needs = names.filter((name) => taskOf(name) === task && name.endsWith('.dependsOn')).flatMap(get);
      for (const need of needs) tasks.add(need.replace(/^\^|.*#/, ''));
      if (names.some((name) => name.includes(`.//#${task}.`))) runScript(walk, root, task);
    }
    const read = (text: string) => json(text, file).filter((entry) => tasks.has(taskOf(nameOf(entry)) ?? ''));
    walk.watch({ file, read, message: 'A task that the check runs is changed.' });
    for (const each of workspaces(walk, root, values(FILTER))) for (const task of tasks) runScript(walk, each, task);
    if (configuration === 'nx.json') watchTargets(walk, tasks);
  };
}

/** nx also takes a task from a project's own file, and names one as `project:task`. */
function watchTargets(walk: Walk, tasks: ReadonlySet<string>): void {
  const targets = new Set([...tasks].flatMap((task) => [task, ...task.split(':').slice(1, 2)]));
  for (const file of walk.tree.files.keys()) {
    if (posix.basename(file) !== 'project.json' || isFixture(file)) continue;
    const had = new Set(jsonValuesIn(walk.tree, file).names.map(targetOf));
    const isRun = (target: string | undefined) => target !== undefined && targets.has(target) && had.has(target);
    const read = (text: string) => json(text, file).filter((entry) => isRun(targetOf(nameOf(entry))));
    walk.watch({ file, read, message: 'A task that the check runs is changed.' });
  }
}

const targetOf = (name: string) => /^targets\.([^.]+)/.exec(name)?.[1];

const composer: Tool = (walk, args, start) => {
  const { operands, values } = parseArguments(args, /^(-d|--working-dir)$/);
  const folder = resolve(start, values(/^(-d|--working-dir)$/)[0] ?? '.');
  const file = resolve(folder, 'composer.json');
  const [name = '', ...rest] = operands.slice(RUN.test(operands[0] ?? '') ? 1 : 0);
  if (name === 'exec') walk.command(rest, folder);
  if (jsonValuesIn(walk.tree, file).get(`scripts.${name}`).length === 0 || !walk.isNew(file, name)) return;
  for (const script of watchScript(walk, file, name)) {
    walk.shell(script.replace(/^@(?=php |composer )/, '').replace(/^@/, 'composer '), folder);
  }
};

const deno: Tool = (walk, args, folder) => {
  const [verb, name = ''] = parseArguments(args, /^(-c|--config)$/).operands;
  if (verb === 'run') walk.command(['node', name], folder);
  if (verb !== 'task') return;
  for (const file of ['deno.json', 'deno.jsonc'].map((base) => resolve(folder, base))) {
    if (!walk.tree.files.has(file) || !walk.isNew(file, name)) continue;
    for (const script of watchScript(walk, file, name, 'tasks')) walk.shell(script, folder);
  }
};

export const PACKAGE_TOOLS: Record<string, Tool> = {
  ...Object.fromEntries(['npm', 'pnpm', 'yarn', 'bun'].map((program) => [program, packageManager(program)])),
  ...Object.fromEntries(['turbo', 'lerna', 'nx'].map((program) => [program, taskRunner(`${program}.json`)])),
  'npm-run-all': runAll,
  'npm-run-all2': runAll,
  'run-s': runAll,
  'run-p': runAll,
  concurrently,
  composer,
  'composer.phar': composer,
  deno,
};
