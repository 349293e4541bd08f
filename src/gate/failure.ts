import type { ScriptResult } from '../project/executor';
import type { ScriptKind } from '../project/lanes/lane-repo';
import type { BlockedPath, Failure } from '../sprint/journal/attempt-schemas';
import type { EvidenceRequest, Measurement } from '../sprint/journal/evidence';
import type { GuardFinding } from '../sprint/journal/guard-finding';
import { describeObjections, type Review } from '../sprint/review/review';
import { describeBlockedPath } from '../sprint/settings/sandbox-wording';
import { abridge, duration, listed, oneLine, shorten } from '../sprint/text';
import { describeFinding } from '../sprint/wording';
import { withoutChatter } from './diagnostics/chatter';
import { readFailure, type CheckedCode } from './diagnostics/diagnostics';
import { errorLine } from './diagnostics/error-line';
import { withoutRoot } from './diagnostics/paths';

const OUTPUT_LENGTH = 8000;
const SUMMARY_LENGTH = 240;

const FAILED: Record<ScriptKind, string> = {
  setup: 'Set-up failed.',
  hook: 'The commit was refused by a hook.',
  check: 'The check failed.',
  'story-check': "The story's own check failed.",
  'after-land': 'Publishing with "afterLandScript" failed.',
};

const TIMED_OUT: Record<ScriptKind, (time: string) => string> = {
  setup: (time) => `Set-up did not finish within ${time} (limits.checkSeconds).`,
  hook: (time) => `The commit did not finish within ${time} (limits.checkSeconds).`,
  check: (time) => `The check did not finish within ${time} (limits.checkSeconds).`,
  'story-check': (time) => `The story's own check did not finish within ${time} (limits.checkSeconds).`,
  'after-land': (time) => `Publishing with "afterLandScript" did not finish within ${time} (limits.checkSeconds).`,
};

export function scriptFailure(cause: ScriptKind, result: ScriptResult, code: CheckedCode, log: string): Failure {
  const headline = result.cutOff ? TIMED_OUT[cause](duration(result.seconds * 1000)) : FAILED[cause];
  // The lane's path means nothing to the user, and the next attempt may be in another lane.
  const output = withoutChatter(withoutRoot(result.output, code.root).trim());
  const read = readFailure(result.output, code);
  return {
    cause,
    headline,
    summary: summaryOf(withoutRoot(read.cause, code.root)),
    output: abridge(output, OUTPUT_LENGTH),
    log,
    diagnostics: read.diagnostics,
  };
}

function summaryOf(text = ''): string | undefined {
  return shorten(oneLine(text), SUMMARY_LENGTH) || undefined;
}

/** Adds the paths that the sandbox blocked, if the script ran in a sandbox. */
export function withBlockedPaths(failure: Failure, blocked: BlockedPath[] | undefined): Failure {
  if (!blocked) return failure;
  const remarks = blocked.map(describeBlockedPath);
  const summary = (failure.diagnostics.length === 0 ? summaryOf(remarks[0]) : undefined) ?? failure.summary;
  return { ...withRemarks(failure, remarks), summary, blocked };
}

export function noChangeFailure(): Failure {
  return { cause: 'no-change', headline: 'The agent changed nothing.', output: '', diagnostics: [] };
}

/** The failure for a change that other stories have landed already. */
export function duplicateChangeFailure(): Failure {
  return { ...noChangeFailure(), headline: 'The branch already contains all of this change.' };
}

/** The failure for a check whose edits cannot be taken, because it would then judge other files again. */
export function rewriteFailure(files: readonly string[]): Failure {
  return {
    cause: 'check',
    headline: `The check keeps rewriting ${listed(files)}, so it has not tested what would land.`,
    output:
      'Make these files match what the check writes. If the check writes them differently each time, leave them unchanged.',
    diagnostics: atFirstLine(files, 'The check rewrites this file.'),
  };
}

export function leftOutFailure(sentences: readonly string[]): Failure {
  const advice =
    'The rest of the work is kept. Make it work without those files. If a tool writes them, add them to .gitignore. ' +
    'If one of the files must land, ask the user to list it in the story\'s "mayChange".';
  const output = [...sentences, advice].join('\n');
  return {
    cause: 'left-out',
    headline: 'The agent left files that must not land.',
    summary: summaryOf(sentences[0]),
    output,
    diagnostics: [],
  };
}

export function unsavedFailure(output: string): Failure {
  return {
    cause: 'unsaved',
    headline: 'The work could not be saved.',
    summary: summaryOf(errorLine(output)),
    output,
    diagnostics: [],
  };
}

export function notUndoneFailure(story: string, files: readonly string[]): Failure {
  return {
    cause: 'not-undone',
    headline: `The change of ${story} is still in ${listed(files)}.`,
    output:
      "Remove that change. If a later story needs a part of it, change that story's code so that it no longer needs that part.",
    diagnostics: atFirstLine(files, `This file still has the change of ${story}.`),
  };
}

export function conflictFailure(files: readonly string[]): Failure {
  const headline = `The change conflicts with the branch in ${listed(files)}.`;
  return {
    cause: 'conflict',
    headline,
    output: '',
    diagnostics: atFirstLine(files, 'This file conflicts with the branch.'),
  };
}

export function markersFailure(files: readonly string[]): Failure {
  return {
    cause: 'conflict',
    headline: `The change has conflict markers in ${listed(files)}.`,
    output: 'If a file is meant to contain conflict markers, the story must list the file in "mayChange".',
    diagnostics: atFirstLine(files, 'This file contains conflict markers.'),
  };
}

function atFirstLine(files: readonly string[], message: string): Failure['diagnostics'] {
  return files.map((file) => ({ file, line: 1, column: 1, severity: 'error', message }));
}

export function guardFailure(findings: GuardFinding[], commit: string): Failure {
  const files = [...new Set(findings.map(({ file }) => file))];
  const lines = findings.flatMap((finding) => [describeFinding(finding), ...finding.lines]);
  return {
    cause: 'guard',
    headline: `The guard held the change to ${listed(files)}, which may weaken the check.`,
    output: abridge(lines.join('\n'), OUTPUT_LENGTH),
    commit,
    findings,
    // A finding in a deleted file has no line to point at.
    diagnostics: findings.flatMap(({ file, line, message }) =>
      line === undefined ? [] : { file, line, column: 1, severity: 'warning', message },
    ),
  };
}

export function unfinishedFailure(left: string): Failure {
  return {
    cause: 'unfinished',
    headline: 'The builder says that the work is unfinished.',
    summary: summaryOf(left),
    output: left,
    diagnostics: [],
  };
}

/** The builder's prompt says what to do about each request. */
export function evidenceFailure(
  { detail, changedTests, oldFailures }: Measurement,
  requests: EvidenceRequest[],
): Failure {
  const [lacksTest, changesTests] = [requests.includes('test'), requests.includes('changed-tests')];
  const lines = [
    ...(lacksTest ? [detail] : []),
    ...(changesTests
      ? [`The old versions of these tests fail on the new code: ${listed(changedTests, 20)}`, ...oldFailures]
      : []),
  ];
  return {
    cause: 'evidence',
    headline: evidenceHeadline(lacksTest, changesTests),
    summary: summaryOf(lines[0]),
    output: abridge(lines.join('\n'), OUTPUT_LENGTH),
    requests,
    diagnostics: [],
  };
}

function evidenceHeadline(lacksTest: boolean, changesTests: boolean): string {
  if (!changesTests) return 'The check passed, but nothing tests the new code.';
  return lacksTest
    ? 'The check passed, but nothing tests the new code. The old tests also fail on the new code, and the report gives no reason.'
    : 'The check passed, but the old tests fail on the new code, and the report gives no reason.';
}

export function reviewFailure(review: Review, log: string): Failure {
  return {
    cause: 'review',
    headline: 'The reviewer requested changes.',
    output: abridge(describeObjections(review).join('\n'), OUTPUT_LENGTH),
    log,
    commit: review.commit,
    diagnostics: review.objections.flatMap(({ file, line = 1, text }) =>
      file === undefined ? [] : { file, line, column: 1, severity: 'warning', message: text },
    ),
  };
}

/** Appends remarks that may explain why a command failed here when it passed for the agent. */
export function withRemarks(failure: Failure, remarks: readonly string[]): Failure {
  return { ...failure, output: [failure.output, ...remarks].filter(Boolean).join('\n\n') };
}
