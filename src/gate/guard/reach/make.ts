import { posix } from 'node:path';
import { matcher } from '../../../git/paths';
import { resolve } from '../paths';
import { anyOf } from '../text-formats';
import { parseMakefile, type Statement } from './makefile';
import { parseArguments, type Tool } from './walk';

const FOLDER = /^(-C|--directory|--working-directory)$/;
const FILE = /^(-f|--file|--makefile|--justfile)$/;
/** These decide how every recipe runs, and whether its failure counts. */
const GLOBAL = ['SHELL', '.SHELLFLAGS', 'MAKEFLAGS', 'PATH', '.IGNORE', '.ONESHELL', '.RECIPEPREFIX'];
const REFERENCE = /\$[({](?:call )?([\w.-]+)(?::%?([^=(){}]*)=%?([^(){}]*)|,[^(){}]*)?[)}]|\{\{ ?([\w-]+) ?\}\}/g;
const MENTION = /(?:\$[({](?:call )?|\$\$|\{\{ ?)([\w.-]+)/g;
const LONGEST_VALUE = 20_000;

const wordsOf = (text: string) => text.split(/[\s|]+/).filter(Boolean);

/** `names` are the files that the program looks for, in its order. */
function maker(names: string[], recipe: RegExp): Tool {
  return (walk, args, start) => {
    const { tree } = walk;
    const split = args.flatMap((word) => /^(-[Cf])(.+)/.exec(word)?.slice(1) ?? word);
    const { operands, values } = parseArguments(split, anyOf(FOLDER, FILE));
    const folder = values(FOLDER).reduce(resolve, start);
    const candidates = (values(FILE).length > 0 ? values(FILE) : names).map((name) => resolve(folder, name));
    const main = candidates.find((file) => tree.files.has(file));
    const goals = operands.filter((word) => !/=|^\d+$|^\$/.test(word));
    if (main === undefined || !walk.isNew(main, folder, ...goals)) return;
    for (const file of candidates.slice(0, candidates.indexOf(main))) {
      walk.watch({ file, message: `A file that overrides ${posix.basename(main)} is changed.` });
    }

    const variables = new Map([
      ['MAKE', 'make'],
      ['CURDIR', `/${folder}`],
    ]);
    const files = new Set([main]);
    const statements: Statement[] = [];
    for (const file of files) {
      for (const statement of parseMakefile(tree.text(file) ?? '', recipe)) {
        statements.push(statement);
        if (statement.kind === 'variable') {
          const { name, value, appends } = statement;
          variables.set(name, (appends ? `${variables.get(name) ?? ''} ${value}` : value).slice(0, LONGEST_VALUE));
        } else if (statement.kind === 'include') {
          const isIncluded = matcher(
            folder,
            wordsOf(expand(statement.value.replace(/\$\(wildcard ([^()]*)\)/g, '$1'), variables)),
            { contents: false },
          );
          for (const name of tree.files.keys()) if (isIncluded(name)) files.add(name);
        }
      }
    }

    const defaultGoal = (all: Statement[]) =>
      all.findLast((one) => one.kind === 'variable' && one.name === '.DEFAULT_GOAL') ??
      all.find((one) => one.kind === 'rule' && !/^\.|%/.test(one.targets));
    const first = defaultGoal(statements);
    const wanted =
      goals.length > 0
        ? goals
        : wordsOf(expand(first?.kind === 'rule' ? first.targets : (first?.value ?? ''), variables)).slice(0, 1);
    const isReached = reachedFrom(wanted, statements, variables);

    for (const file of files) {
      const read = (text: string) => {
        const all = parseMakefile(text, recipe);
        const goal = goals.length === 0 && file === main ? defaultGoal(all) : undefined;
        // The order of rules and variables is free; that of one rule's lines, or one variable's values, is not.
        const owner = (one: Statement) => ('name' in one ? one.name : 'targets' in one ? one.targets : '');
        const reached = all.filter(isReached).sort((a, b) => owner(a).localeCompare(owner(b)));
        return goal
          ? [{ ...goal, key: `default ${goal.kind === 'rule' ? goal.targets : goal.value}` }, ...reached]
          : reached;
      };
      walk.watch({ file, read, message: 'A target or variable that the check uses is changed.' });
    }
    for (const statement of statements.filter(isReached)) {
      const script = expand(statement.value, variables).replaceAll('$(shell ', '$(').replaceAll('$$', '$');
      if (statement.kind === 'recipe') walk.shell(script.replace(/^[@+\s-]+/, ''), folder);
      else if (statement.value.includes('$(shell ')) walk.shell(`: ${script}`, folder);
    }
  };
}

/** Returns a predicate for the statements that the goals depend on, in this version of the files or in another. */
function reachedFrom(goals: string[], statements: Statement[], variables: ReadonlyMap<string, string>) {
  const [targets, names] = [new Set([...goals, ...GLOBAL]), new Set(GLOBAL)];
  const isWanted = (target: string) => {
    const [head = '', tail] = target.split('%');
    if (tail === undefined) return targets.has(target);
    return [...targets].some((name) => !GLOBAL.includes(name) && name.startsWith(head) && name.endsWith(tail));
  };
  const isReached = (statement: Statement) => {
    if (statement.kind === 'include') return true;
    if (statement.kind === 'variable') return statement.exported || names.has(statement.name);
    return wordsOf(expand(statement.targets, variables)).some(isWanted);
  };
  // Each pass goes at least one step further along the prerequisites.
  for (let size = 0, pass = 0; size < targets.size + names.size && pass < 30; pass++) {
    size = targets.size + names.size;
    for (const statement of statements.filter(isReached)) {
      for (const [, name = ''] of statement.key.matchAll(MENTION)) names.add(name);
      for (const [, name = ''] of statement.key.matchAll(/\bifn?def (\w+)/g)) names.add(name);
      if (statement.kind === 'rule') for (const need of wordsOf(expand(statement.value, variables))) targets.add(need);
    }
  }
  return isReached;
}

/** Variables may refer to each other without end, so this stops after a few levels, or once the text is long. */
function expand(text: string, variables: ReadonlyMap<string, string>): string {
  let [result, room] = [text, LONGEST_VALUE];
  for (let level = 0; level < 8; level++) {
    result = result.replace(REFERENCE, (reference, name?: string, suffix?: string, other?: string, braced?: string) => {
      const value = variables.get(name ?? braced ?? '');
      if (value === undefined || (room -= value.length) < 0) return reference;
      if (braced !== undefined) return value.replace(/^["']|["']$/g, '');
      return suffix ? `${value} `.replaceAll(`${suffix} `, `${other ?? ''} `) : value;
    });
  }
  return result;
}

const make = maker(['GNUmakefile', 'makefile', 'Makefile'], /^\t/);

export const MAKE_TOOLS: Record<string, Tool> = {
  make,
  gmake: make,
  just: maker(['justfile', 'Justfile', '.justfile'], /^\s/),
};
