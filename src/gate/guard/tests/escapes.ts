// Ways in which a test's own code can keep its assertions from failing it.
import { childrenOf, descendantsOf, type Node } from '../../../syntax/parser';
import { spanOf, type SourceSpan } from '../source';
import { skipKind, statement } from './conditions';
import { overlapping, type FoundTest, type Switch } from './outline';
import { ancestorsOf, fieldOf, isFunction, type ParsedFile } from './syntax-tree';

const EMPTY_RETURN = /^return(?: Ok\(\(\)\)| None)?\s*;?$/;
const LOGGING = /\b(?:console\.\w+|print\w*|System\.\w+\.print\w*|\w+\.printStackTrace)\(.*\)|\b(?:pass|return)\b/g;
const ALWAYS_FAILS = /^(?:\w+\.)*fail\(|^assert False\b|^assert\w+\((?:"_*", ?)?(?:true, ?)?false\)/i;
/** A handler that names no type, or one of these, also catches a failed assertion. In Java, that is no `Exception`. */
const JAVA_CATCHES_FAILURE = /\b(Throwable|\w*Error|\w*Failure)\b/;
const PYTHON_CATCHES_FAILURE = /^except\s*:|\b(AssertionError|(Base)?Exception|Failed|failureException)\b/;

/** Each `return` that a test can reach before its first assertion. */
export function earlyReturns(file: ParsedFile, tests: readonly FoundTest[], assertions: SourceSpan[]): Switch[] {
  const returns = descendantsOf(file.root, 'return_statement', 'return_expression', 'return');
  return returns.flatMap((node) => {
    const { start, end } = spanOf(node);
    const [test] = overlapping(tests, { start, end });
    if (!test || !node.isNamed || !EMPTY_RETURN.test(node.text)) return [];
    const isEarly = overlapping(assertions, { start: test.start, end: start }).length === 0;
    if (!isEarly || !/\b(?!end\b)\w/.test(file.source.bare.slice(end, test.end))) return [];
    const functions = ancestorsOf(node).filter((outer) => outer.startIndex >= test.start && isFunction(outer));
    if (functions.length > 1) return [];
    return statement(skipKind(file, node) === 'other-platform' ? 'other-platform' : 'conditional', node);
  });
}

/** Each `try` around an assertion whose handler does nothing with a failure, except perhaps print it. */
export function swallowedFailures(
  { root, source }: ParsedFile,
  tests: readonly FoundTest[],
  assertions: SourceSpan[],
): Switch[] {
  const isIdle = (block: Node | null) =>
    block !== null && ignoresFailure(source.bare.slice(block.startIndex, block.endIndex));
  return descendantsOf(root, 'try_statement').flatMap((node) => {
    const body = spanOf(fieldOf(node, 'body') ?? node);
    const handler = childrenOf(node).find(({ type }) => /^(catch|except)_clause$/.test(type));
    const hasAssertion = overlapping(assertions, body).some(({ start }) => start >= body.start);
    if (!handler || !hasAssertion || overlapping(tests, body).length === 0) return [];
    if (expectsException(node, source.bare, assertions)) return [];
    return isIdle(fieldOf(handler, 'body') ?? handler.lastNamedChild) ? statement('swallow', node, body) : [];
  });
}

/** Whether a `try` fails the test if its code throws nothing, which is how tests in Java and Python often expect an error. */
function expectsException(node: Node, bare: string, assertions: SourceSpan[]): boolean {
  const last = childrenOf(fieldOf(node, 'body')).findLast(({ type }) => !type.endsWith('comment'));
  if (!last || !ALWAYS_FAILS.test(bare.slice(last.startIndex, last.endIndex))) return false;
  // The handler would also hide an error in the code that an earlier assertion calls.
  const earlier = { start: node.startIndex, end: last.startIndex - 1 };
  if (overlapping(assertions, earlier).length > 0) return false;
  return childrenOf(node).every((child) => {
    if (child.type === 'except_clause')
      return !PYTHON_CATCHES_FAILURE.test(bare.slice(child.startIndex, child.lastNamedChild?.startIndex));
    if (child.type !== 'catch_clause') return true;
    const parameter = childrenOf(child).find(({ type }) => type === 'catch_formal_parameter');
    return parameter !== undefined && !JAVA_CATCHES_FAILURE.test(parameter.text);
  });
}

/** `handler` is the bare code of a `catch` block. */
export const ignoresFailure = (handler: string): boolean => !/\w/.test(handler.replace(LOGGING, ''));
