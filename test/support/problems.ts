// Assertions on a refusal that hold however it is worded.
import assert from 'node:assert/strict';
import { describeProblem, UserError, type Problem, type ProblemKind } from '../../src/sprint/problem';

/** A problem's kind, and the data that the user must be shown with it, such as an id, a place or a program's output. */
export type Refusal = readonly [kind: ProblemKind, ...data: (string | RegExp)[]];

/** A string must appear whole, so `A` is not found in `Add`, nor `a.json:1` in `a.json:12`. */
export function assertProblem(problem: Problem, ...[kind, ...data]: Refusal): void {
  const shown = [problem.output, describeProblem(problem)].filter(Boolean).join('\n');
  assert.equal(problem.kind, kind, `The kind is ${problem.kind}, not ${kind}:\n${shown}`);
  for (const one of data) {
    const whole = (text: string) => new RegExp(`(?<!\\w)${text.replace(/[^\w\s]/g, '\\$&')}(?!\\w)`);
    assert.match(shown, typeof one === 'string' ? whole(one) : one);
  }
}

/** Asserts that a function throws, or a promise is rejected, with this refusal. */
export function assertRefused(act: () => unknown, ...refusal: Refusal): void;
export function assertRefused(act: Promise<unknown>, ...refusal: Refusal): Promise<void>;
export function assertRefused(act: (() => unknown) | Promise<unknown>, ...refusal: Refusal): void | Promise<void> {
  const isExpected = (error: unknown) => {
    if (!(error instanceof UserError)) throw error;
    assertProblem(error.problem, ...refusal);
    return true;
  };
  return typeof act === 'function' ? assert.throws(act, isExpected) : assert.rejects(act, isExpected);
}
