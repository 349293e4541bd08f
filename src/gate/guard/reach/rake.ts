import { childrenOf, descendantsOf, type Node } from '../../../syntax/parser';
import { linesOf } from '../formats';
import { isInert, resolve } from '../paths';
import { gapsIn, spanOf, withSyntax } from '../source';
import { overlapping } from '../tests/outline';
import { argumentsOf, fieldOf, pathOf } from '../tests/syntax-tree';
import type { Tool } from './walk';

/** Rake itself, Rails or a gem may call these. */
const USUAL_TASKS = ['default', 'test', 'spec'];
/** These settings of a test task only change what it prints. */
const OUTPUT_SETTING = /^\w+\.(warning|verbose) = (true|false)$/;
/** The ways in which one task can affect the others. */
const SIDE_EFFECT = /\b(exit|abort|at_exit|exec|system|sh|ruby|eval|load|require|rm\w*|delete|ENV|Rake)\b|`|%x|\.rb\b/;
const LOADS_TASKS = /\bload_tasks\b|(?<![\w.])(import|load|require_relative)\b/;

const wordsIn = (text: string) => text.match(/\w+/g) ?? [];

/** A Rakefile is a program, so all of it counts, except the tasks that nothing which runs names. */
export const rake: Tool = (walk, args, folder) => {
  const file = resolve(folder, 'Rakefile');
  if (!walk.tree.files.has(file)) {
    walk.runsUnknownProgram();
    return;
  }
  const read = (text: string) =>
    withSyntax(file, text, (source, root) => {
      const idle = root ? idleCode(root, args).map(spanOf) : [];
      return gapsIn(text, idle).flatMap((span) => linesOf(file, source, span));
    });
  walk.watch({ file, read, message: 'A program that the check runs is changed.' });

  const text = walk.tree.text(file) ?? '';
  walk.mention(wordsIn(text));
  const hasMoreTasks = LOADS_TASKS.test(text) || [...walk.tree.files.keys()].some((name) => name.endsWith('.rake'));
  if (hasMoreTasks) walk.runsUnknownProgram();
};

/** The code that has no effect on the check, in order. */
function idleCode(root: Node, args: string[]): Node[] {
  const statements = childrenOf(root).filter(({ type }) => type !== 'comment');
  const texts = statements.filter((node) => pathOf(node) === 'desc()' || writesDocument(node));
  const unreached = new Map(statements.map((node) => [node, taskName(node)]));
  for (const node of texts) unreached.delete(node);

  const named = new Set([...USUAL_TASKS, ...args.flatMap(wordsIn)]);
  for (let size = Infinity; unreached.size < size;) {
    size = unreached.size;
    for (const [node, name] of unreached) {
      if (name !== undefined && !named.has(name)) continue;
      unreached.delete(node);
      for (const word of wordsIn(node.text)) named.add(word);
    }
  }

  const byPlace = (a: Node, b: Node) => a.startIndex - b.startIndex;
  const idle = [...texts, ...unreached.keys()].sort(byPlace);
  const spans = idle.map(spanOf);
  const settings = descendantsOf(root, 'assignment').filter(
    (node) => OUTPUT_SETTING.test(node.text) && overlapping(spans, spanOf(node)).length === 0,
  );
  return [...idle, ...settings].sort(byPlace);
}

/** The first word of the name of a task or a namespace. Undefined for other code. */
function taskName(node: Node): string | undefined {
  if (!/^(task|namespace)\(\)$/.test(pathOf(node))) return undefined;
  return /^[:"']?(\w+)/.exec(argumentsOf(node)[0]?.text ?? '')?.[1];
}

/** Whether it is a file task that makes a document, and does nothing else. */
function writesDocument(node: Node): boolean {
  if (pathOf(node) !== 'file()') return false;
  const [first] = argumentsOf(node);
  const target = (fieldOf(first, 'key') ?? first)?.text.slice(1, -1) ?? '';
  // Ruby files may be read, but any other mention of one could change a test.
  const body = fieldOf(node, 'block')?.text.replace(/\b(foreach|read|readlines)\(?\s*["'][^"']*["']/g, '') ?? '';
  return (isInert(target) || target.endsWith('.rdoc')) && !SIDE_EFFECT.test(body);
}
