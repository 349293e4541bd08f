import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { descendantsOf } from '../../../syntax/parser';
import { without } from '../findings';
import { only, whole, type SettingsReader } from '../formats';
import type { HarmlessEdits } from '../harmless';
import { folderOf, hasTestName, inTestFolder, resolve } from '../paths';
import { readSource, withSyntax, type SourceFile } from '../source';
import { testFileIn } from '../tests/test-file';
import type { GitTree } from '../trees';
import { jsonValuesIn } from './packages';
import { nearest } from './walk';

const TOOLING = /(^|\/)(\.?(scripts?|tools?|tooling|ci|hack|tasks|github))\//;
const CHECKER = /check|test|lint|verify|valid/i;
const PRODUCT = /(^|\/)(src|lib|app|cmd|pkg|internal|examples?)\/|(^|\/)(index|main|__main__|app|server|cli)\.\w+$/;
const IMPORT = /\b(?:from|import|require)\s*\(?\s*['"](\.[^'"\n]+)['"]/g;
const TYPE_TEST = /(^|\/)(tests?\/(types|typings|typescript)|(type|typing)s?[-_]tests?)\/.*\.[cm]?ts$/;
const BUILDER = /(^|[/._-])(build|bundle|esbuild|rollup|webpack)[^/]*\.[cm]?[jt]s$/;
/** A program with one of these words may check something, run something that does, or touch what the check uses. */
const MAY_CHECK =
  /(?<![.\w])(tests?|specs?|tsc|eval)\b|__tests__|\.(test|spec|config)\b|typescript|ts-loader|dts|check|lint|assert|verify|valid|child_process|exec[afs]|spawn|shelljs|\bzx\b|node_modules/i;
const FAILURE_HANDLING = /exit|throw|catch|finally|reject|allSettled|process\.on/;
const BRANCH = /\b(if|while|switch|return)\b|&&|\|\||\?(?![.?])/g;
const DJANGO_SET_UP =
  /^\s*(?:(?:import|from) (?!.*execute_from_command_line)[^;]*|(?:dotenv\.)?(?:load|read)_dotenv\(\))$/;

/** Django's `manage.py` also starts the product, so ordinary work may add imports to it. */
export function readerOf(file: string): SettingsReader | undefined {
  if (posix.basename(file) !== 'manage.py') return undefined;
  return (text) => whole(text, file).filter((line) => !DJANGO_SET_UP.test(line.text));
}

export function harmlessEditsOf(file: string): HarmlessEdits | undefined {
  if (TYPE_TEST.test(file)) return typeTestEdits(file);
  return BUILDER.test(file) && !CHECKER.test(file) ? builderEdits(file) : undefined;
}

/**
 * A program that only builds is like a bundler's settings, which ordinary work edits. It may be edited as long as it
 * makes the same calls, and fails in the same ways. One that fails under a condition of its own checks something.
 */
function builderEdits(file: string): HarmlessEdits {
  const failures = (text: string) => only(whole, FAILURE_HANDLING)(text, file).map(({ key }) => key);
  const branches = ({ bare }: SourceFile) => bare.match(BRANCH)?.length ?? 0;
  const calls = ({ bare }: SourceFile) => (bare.match(/\b\w+(?=\()/g) ?? []).map((key) => ({ key }));
  return {
    accepts(before, after) {
      const [was, is] = [readSource(file, before), readSource(file, after)];
      const mayCheck =
        MAY_CHECK.test(`${was.code}\n${is.code}`) || (branches(was) > 0 && /exit|throw|reject/.test(was.bare));
      if (mayCheck || calls(was).length === 0) return false;
      return (
        isDeepStrictEqual(failures(before), failures(after)) &&
        branches(is) <= branches(was) &&
        without(calls(was), calls(is)).length === 0
      );
    },
  };
}

/**
 * A test of types needs no assertion, because it passes by compiling. So it may be edited like any other test, as long
 * as it keeps as many calls, and gains no way to end early, to change files or to switch types off.
 */
function typeTestEdits(file: string): HarmlessEdits {
  const calls = (text: string) =>
    withSyntax(file, text, (_, root) => (root ? descendantsOf(root, 'call_expression', 'new_expression').length : 0));
  const escapes = (text: string) => text.match(/exit|\bfs\b|child_process|@ts-nocheck|\bany\b/g)?.length ?? 0;
  return {
    accepts: (before, after) => calls(after) >= Math.max(1, calls(before)) && escapes(after) <= escapes(before),
  };
}

export function isShellScript(file: string, text: string): boolean {
  return /\.(sh|bash|zsh)$/.test(file) || /^#!.*\b(ba|z|da|k)?sh\b/.test(text);
}

/** A file that the check executes may be a test, the product that it tries out, or a piece of the check itself. */
export function roleOf(tree: GitTree, file: string): 'test' | 'product' | 'check' {
  const isTooling = TOOLING.test(file) && !inTestFolder(file);
  if (isTooling) return 'check';
  if (hasTestName(file)) return 'test';
  const name = posix.basename(file);
  if (inTestFolder(file) || /^tests?\./.test(name)) {
    const { tests, assertions } = testFileIn(tree, file);
    return tests.length + assertions.length > 0 ? 'test' : 'check';
  }
  return (PRODUCT.test(file) && !CHECKER.test(name)) || isPublished(tree, file) ? 'product' : 'check';
}

function isPublished(tree: GitTree, file: string): boolean {
  const folder = nearest(tree, folderOf(file), 'package.json') ?? '';
  const { names, get } = jsonValuesIn(tree, resolve(folder, 'package.json'));
  return names
    .filter((name) => /^(main$|bin\b)/.test(name))
    .flatMap(get)
    .some((entry) => resolve(folder, entry) === file);
}

/** The modules of a JavaScript program that are tooling too. What else it imports is likely what it checks. */
export function modulesOf(tree: GitTree, file: string, text: string): string[] {
  return [...text.matchAll(IMPORT)]
    .map(([, name = '']) => resolve(folderOf(file), name))
    .flatMap(
      (name) => ['', '.js', '.ts', '/index.js'].map((ending) => name + ending).find((one) => tree.files.has(one)) ?? [],
    )
    .filter((name) => TOOLING.test(name) && !name.endsWith('.json'));
}
