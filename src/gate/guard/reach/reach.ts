import { posix } from 'node:path';
import { matcher } from '../../../git/paths';
import { anyOf } from '../text-formats';
import type { Part } from '../parts';
import { folderOf, hasTestName, inTestFolder, resolve } from '../paths';
import type { GitTree } from '../trees';
import { callsInTurn, mayBranch } from './chains';
import { MAKE_TOOLS } from './make';
import { PACKAGE_TOOLS } from './packages';
import { harmlessEditsOf, isShellScript, modulesOf, readerOf, roleOf } from './programs';
import { rake } from './rake';
import { commandsOf } from './shell';
import { parseArguments, type Walk } from './walk';

const MOST_STEPS = 5000;
const DEEPEST = 60;
const LINK = '120000';

const TOOLS = new Map(Object.entries({ ...PACKAGE_TOOLS, ...MAKE_TOOLS, rake }));
/** These run the command that follows their own options. */
const WRAPPER =
  /^(env|exec|command|time|timeout|nice|nohup|sudo|xargs|xvfb-run|npx|pnpx|bunx|uvx|corepack|cross-env|dotenv|c8|nyc|call)$/;
const WRAPPER_WITH_VERB = /^((uv|poetry|pipenv|pdm|hatch|pixi|rye|coverage) run|bundle exec)$/;
const WRAPPER_VALUED = /^(-[euInkp]|--(package|with|extra|group|python|reporter|source))$/;
const SHELL = /^((ba|z|da|k)?sh|source|\.)$/;
const INTERPRETER = /^(node|tsx|ts-node|zx|python[\d.]*|py|ruby|php|perl|pwsh|powershell|lua|Rscript)$/;
const PRELOAD = /^(-r|--require|--import|--loader)$/;
const TEST_RUNNER = /^(mocha|jest|vitest|ava|tap|tape|pytest|rspec|bats|phpunit|prove)$/;
const TAKES_SHORT_OPTION = /^(tsc|vue-tsc|eslint|jest|vitest|playwright|pytest|phpunit|phpstan|rubocop|golangci-lint)$/;
const CONFIGURATION = /^--(config(-file|uration)?|project|rcfile|ignore-path)$/;
/** Only a part of these files is configuration, or they have edits that are harmless. */
const HAS_OWN_RULE = /(^|\/)(tsconfig[^/]*\.json|pyproject\.toml|setup\.cfg|package\.json|vite\.config\.\w+)$/;
/** These run no linter, type checker or test runner but the one that their words name. */
const SELF_CONTAINED = [
  /^(mocha|jest|vitest|ava|tap|tape|pytest|unittest|rspec|phpunit|playwright|tsc|vue-tsc|esbuild|prettier|gofmt) /,
  /^(tsd|tstyche|borp|jasmine|uvu|rimraf) /,
  /^(eslint|biome|oxlint|ruff|flake8|pylint|black|isort|mypy|pyright|rubocop|golangci-lint|staticcheck|shellcheck) /,
  /^(go (test|vet|build|fmt|mod)|cargo (test|nextest|build|check|clippy|fmt|doc)|uv sync|(pip|bundle|poetry) install) /,
  /^(echo|printf|true|false|:|set|exit|test|\[|cat|grep|diff|mkdir|rm|cp|mv|touch|dirname|pwd|git) /,
];
/** Task runners whose files are programs, or are not taken apart here. */
const TASK_FILES = new Map(
  Object.entries({
    task: 'Taskfile.yml',
    nox: 'noxfile.py',
    invoke: 'tasks.py',
    mage: 'magefile.go',
    gulp: 'gulpfile.js',
  }),
);

/** What the check runs. */
export interface Reach {
  parts: Part[];
  /** The names of the programs that it calls. */
  tools: Set<string>;
  /** All the words of its commands. */
  words: Set<string>;
  /** Whether it is known that the check runs no tool that `words` does not name. */
  isComplete: boolean;
  /** The tests that it executes as programs, whatever they are named. */
  tests: Set<string>;
  /** The globs that it finds tests by. */
  finders: ((file: string) => boolean)[];
}

export function reachOf(tree: GitTree, workspace: string, scripts: readonly string[]): Reach {
  const reach: Reach = {
    parts: [],
    tools: new Set(),
    words: new Set(),
    isComplete: scripts.length > 0,
    tests: new Set(),
    finders: [],
  };
  const seen = new Set<string>();
  let depth = 0;
  let hasBranches = false;
  // Whether only plain calls of scripts lead to this point, and how many scripts and commands have been met.
  let isInTurn = new Set(scripts).size === 1;
  let steps = 0;
  const isNew = (...key: string[]) => seen.size < MOST_STEPS && seen.size < seen.add(key.join('\0')).size;
  const watch = (part: Part) => void reach.parts.push(part);
  const mention = (words: string[]) => words.forEach((word) => reach.words.add(word));
  const runsUnknownProgram = () => void (reach.isComplete = false);
  const walk: Walk = {
    tree,
    watch,
    isNew,
    shell,
    command,
    mention,
    runsUnknownProgram,
    hasBranches: () => hasBranches,
    markEnd() {
      const [wasInTurn, end] = [isInTurn, steps];
      return () => wasInTurn && steps === end;
    },
  };

  function shell(script: string, start: string, file?: string): void {
    steps++;
    if (depth >= DEEPEST) runsUnknownProgram();
    if (depth >= DEEPEST || !isNew('script', script, start, file ?? '')) return;
    hasBranches ||= mayBranch(script);
    depth++;
    const wasInTurn = isInTurn;
    for (const { words, folder } of commandsOf(script, start, file)) {
      steps++;
      isInTurn = wasInTurn && callsInTurn(script, words.join(' '));
      command(words, folder, file);
    }
    isInTurn = wasInTurn;
    depth--;
  }

  function command(words: string[], folder: string, caller?: string): void {
    if (!isNew('command', folder, caller ?? '', ...words)) return;
    const [first = '', ...args] = unwrapped(words);
    const name = posix.basename(first).replace(/@[^@]*$|\.(exe|cmd)$/, '');
    const run = (word: string, asShell = false) => execute(word, folder, caller, asShell);
    reach.tools.add(name);
    mention(words);
    const isFollowed = (TOOLS.has(name) && name !== 'nx') || SHELL.test(name) || INTERPRETER.test(name);
    if (first.includes('/') || /\.(sh|bat|cmd)$/.test(first)) run(first);
    else if (!isFollowed && !SELF_CONTAINED.some((known) => known.test(`${name} ${args[0] ?? ''} `)))
      runsUnknownProgram();
    TOOLS.get(name)?.(walk, args, folder);
    const taskFile = TASK_FILES.get(name);
    if (taskFile !== undefined) run(taskFile);

    for (const file of configurationsOf(name, args).map((word) => resolve(folder, word))) {
      if (tree.files.has(file) && !HAS_OWN_RULE.test(file))
        watch({ file, message: 'A configuration file that the check names is changed.' });
    }

    if (SHELL.test(name)) {
      const [script = ''] = parseArguments(args, /^-\w*o$/).operands;
      const options = args.slice(0, args.indexOf(script)).join(' ');
      if (/(^| )-[a-z]*c/.test(options)) shell(script, folder);
      else if (!/(^| )-[a-z]*n/.test(options)) run(script, true);
    } else if (INTERPRETER.test(name) || TEST_RUNNER.test(name)) interpret(name, args, folder, run);
    else if (name === 'go' && args[0] === 'run') run(args.find((word) => word.endsWith('.go')) ?? '');
  }

  /** Follows a call of an interpreter or a test runner. `run` follows a file that it executes. */
  function interpret(name: string, args: string[], folder: string, run: (word: string) => void): void {
    const { operands, values } = parseArguments(args, anyOf(PRELOAD, /^(-[mIWXd]|--run)$/));
    const [module] = values(/^-m$/);
    const hasInlineCode = /^(-[ceplr]|--(check|eval|print))$/.test(args[0] ?? '') && values(PRELOAD).length === 0;
    for (const word of values(PRELOAD)) run(word);
    for (const script of values(/^--run$/)) command(['npm', 'run', script], folder);
    if (TEST_RUNNER.test(name) || args.includes('--test')) for (const word of operands) find(word, folder);
    else if (module !== undefined) {
      const file = `${module.replaceAll('.', '/')}.py`;
      if (tree.files.has(resolve(folder, file))) run(file);
      command(args.slice(args.indexOf('-m') + 1), folder);
    } else if (hasInlineCode) runsUnknownProgram();
    else run(operands[0] ?? '');
  }

  /** The files that a word names. A glob that has tests among them is how the check finds its tests. */
  function find(word: string, folder: string): string[] {
    if (!word.includes('*')) return [resolve(folder, word)].filter((file) => tree.files.has(file));
    const matches = matcher(word.startsWith('/') ? '' : folder, [word], { contents: false });
    const files = [...tree.files.keys()].filter(matches);
    if (files.some((file) => hasTestName(file) || inTestFolder(file))) reach.finders.push(matches);
    return files;
  }

  function execute(word: string, folder: string, caller: string | undefined, asShell: boolean): void {
    // A folder that cannot be worked out is most often the script's own, or the project's.
    const known = word.replace(/^.*\$[^/]*\//, '');
    const places = known === word ? [folder] : [folderOf(caller ?? ''), folder, workspace];
    const files = places.map((place) => find(known, place)).find(({ length }) => length > 0) ?? [];
    if (files.length === 0) runsUnknownProgram();
    for (const file of files.filter((one) => isNew('file', one, folder))) {
      const role = word.includes('*') && inTestFolder(file) ? 'test' : roleOf(tree, file);
      if (role === 'test') reach.tests.add(file);
      if (role !== 'check') continue;
      watch({
        file,
        read: readerOf(file),
        harmless: harmlessEditsOf(file),
        message: 'A program that the check runs is changed.',
      });
      const text = tree.text(file) ?? '';
      if (tree.files.get(file)?.mode === LINK) execute(`/${resolve(folderOf(file), text)}`, folder, caller, asShell);
      else if (asShell || isShellScript(file, text)) shell(text, folder, file);
      else {
        runsUnknownProgram();
        for (const module of modulesOf(tree, file, text)) execute(`/${module}`, folder, file, false);
      }
    }
  }

  for (const script of new Set(scripts)) shell(script, workspace);
  if (seen.size >= MOST_STEPS) runsUnknownProgram();
  return reach;
}

/** The files of settings that a command's options name. */
function configurationsOf(program: string, args: string[]): string[] {
  const option = TAKES_SHORT_OPTION.test(program) ? anyOf(CONFIGURATION, /^-[cp]$/) : CONFIGURATION;
  return parseArguments(args, option).values(option);
}

function unwrapped(words: string[]): string[] {
  let at = 0;
  for (;;) {
    if (WRAPPER_WITH_VERB.test(words.slice(at, at + 2).join(' '))) at += 2;
    else if (WRAPPER.test(posix.basename(words[at] ?? ''))) at += 1;
    else return words.slice(at);
    // The `-m` of `coverage run` is Python's.
    if (words[at] === '-m') return ['python', ...words.slice(at)];
    while (/^(-|\w+=|\d+[smh]?$)/.test(words[at] ?? '')) at += WRAPPER_VALUED.test(words[at] ?? '') ? 2 : 1;
  }
}
