// Formats the journal's events as lines of the run's log.
import { shellWord } from '../../process/terminal-text';
import { describeEvidence } from '../../sprint/history/concerns';
import type { BlockReason, Phase } from '../../sprint/journal/attempt-schemas';
import type { SprintEvent } from '../../sprint/journal/events';
import { recordOf, type SprintState } from '../../sprint/journal/sprint-state';
import { isApproval } from '../../sprint/review/review';
import type { AttemptFailure } from '../../sprint/scheduling/verdict';
import { describeUnsandboxed } from '../../sprint/settings/sandbox-wording';
import { duration, oneLine, shortCommit, shorten } from '../../sprint/text';
import { describeAdvice, describeWait, GLYPHS, PHASE_NAMES, WATCHER } from '../../sprint/wording';

export const MAX_LINE_LENGTH = 400;

const FAILURE_LINES = 12;

function describeTipPhase(phase: Phase, repo = 'the branch'): string {
  if (phase === 'setup') return `Setting up ${repo} before any change`;
  return phase === 'commit' ? `Trying a commit on ${repo} before any change` : `Checking ${repo} before any change`;
}

export function describeEvent(
  event: SprintEvent,
  sprintState: SprintState,
  at: number,
  prefix: string,
): string | undefined {
  switch (event.type) {
    case 'phase':
      return (
        prefix + (event.story === undefined ? describeTipPhase(event.phase, event.repo) : PHASE_NAMES[event.phase])
      );
    case 'agent-started':
      return `${prefix}Iteration ${sprintState.iterations + sprintState.otherIterations}: ${event.agent}${event.guidance?.length ? ', with your guidance' : ''}`;
    case 'watching':
      return `  [${WATCHER}] Iteration ${sprintState.iterations + sprintState.otherIterations}: ${event.task}`;
    case 'reviewed':
      return isApproval(event.review) ? `${prefix}${event.review.agent} reviewed and approved the change` : undefined;
    case 'sprint-review-started':
      return `  Iteration ${sprintState.iterations + sprintState.otherIterations}: ${event.agent} is reviewing the sprint against its requirements`;
    case 'sprint-reviewed': {
      const { agent, summary, unmet } = event.result;
      return `${unmet.length > 0 ? GLYPHS['needs-you'] : GLYPHS.done} ${agent} has reviewed the sprint: ${shorten(oneLine(summary), MAX_LINE_LENGTH)}`;
    }
    case 'sprint-review-failed':
      return `${GLYPHS['needs-you']} The sprint could not be reviewed. ${shorten(oneLine(event.detail), 2 * MAX_LINE_LENGTH)}`;
    case 'waiting':
      return `${GLYPHS.blocked} ${describeWait(event.wait, at)}`;
    case 'unsandboxed':
      return `${GLYPHS['needs-you']} ${describeUnsandboxed(event)}`;
    case 'warned':
      return event.warnings.map((warning) => `${GLYPHS['needs-you']} ${warning}`).join('\n');
    case 'asked':
      return [
        `${GLYPHS['needs-you']} ${event.story} asks for permission: ${shorten(oneLine(event.ask.text), MAX_LINE_LENGTH)}`,
        `  Reply within ${duration(event.ask.until - at)}, in the editor or with: ralph-sprint permit ${shellWord(event.story)} once, always or no`,
      ].join('\n');
    case 'replied':
      return `${prefix}${{ once: 'Allowed once', always: 'Allowed', no: 'Denied', none: 'Denied: nobody answered' }[event.reply ?? 'none']}`;
    case 'reserved':
      return `  You have taken over ${event.story}, in ${event.folder}`;
    case 'handed-back':
      return `  ${event.story} was handed back to the loop`;
    case 'attempt-ended':
      return describeVerdict({ ...event, need: recordOf(sprintState, event.story).need });
    case 'landed': {
      const { landed, review } = recordOf(sprintState, event.story);
      if (!landed) return undefined;
      const commit = shortCommit(landed.commit);
      const what = landed.changed
        ? `${event.story} landed as ${commit}`
        : `${event.story} was already done at ${commit}`;
      const proof = landed.verified
        ? landed.flaky
          ? ', flaky: the same files also failed the check'
          : ''
        : `, unverified: ${!landed.changed && review ? 'only the reviewer confirmed it' : 'there is no check'}`;
      const notes = (landed.notes ?? []).map((note) => `  Note: ${shorten(note, MAX_LINE_LENGTH)}`);
      const evidence = describeEvidence(landed.evidence).map(
        ({ text }) => `  ${shorten(oneLine(text), MAX_LINE_LENGTH)}`,
      );
      return [`${GLYPHS.done} ${what}${proof}`, ...evidence, ...notes].join('\n');
    }
    case 'noted':
      return `${GLYPHS['needs-you']} ${event.story}: ${event.note}`;
    case 'published':
      if (!event.failure) return `  ${event.story} is published`;
      return [
        describeVerdict({ story: event.story, failure: event.failure }),
        `${GLYPHS['needs-you']} Stories that depend on ${event.story} are waiting. Fix the script, and retry ${event.story} or run again.`,
      ].join('\n');
    case 'story-checked':
      return event.failure && describeVerdict({ story: event.story, failure: event.failure });
    case 'unlanded':
      return event.isUnsure
        ? `${GLYPHS['needs-you']} ${event.story} is no longer verified: its commit is no longer on the branch, and its work may be missing too`
        : `${GLYPHS['needs-you']} ${event.story} is no longer done: its work is no longer on the branch`;
    case 'relanded':
      return `  ${event.story} is on the branch in ${shortCommit(event.commit)}`;
    case 'unticked':
      return `${GLYPHS['needs-you']} stories.json was reverted to an older version, but ${event.story} is still done. To build it again: ralph-sprint retry ${shellWord(event.story)}`;
    case 'replaced':
      return `  ${event.story} is now a different story, and starts with no history`;
    case 'reopened':
      return recordOf(sprintState, event.story).report ? undefined : `  ${event.story} is open again`;
    case 'retried':
      return event.guidance === undefined
        ? `  ${event.story} has a new set of attempts`
        : `  ${event.story} has a new set of attempts, and your guidance`;
    case 'followed-up':
      return `  ${event.story} was done before an agent saw your comments, so they became the new story ${event.as}`;
    case 'write-ended':
      return event.isDropped ? undefined : `  ${sprintState.tracker.latest ?? ''}`;
    case 'guided':
      return event.story === undefined
        ? '  Your guidance is saved for every story'
        : `  Your guidance is saved for ${event.story}`;
    default:
      return undefined;
  }
}

/** Returns the end of the output, after the cause if that was printed earlier. */
function endWithCause(output: readonly string[], cause = ''): string[] {
  const end = output.slice(-FAILURE_LINES);
  return oneLine(end.join(' ')).includes(cause) ? end : [cause, ...output.slice(1 - FAILURE_LINES)];
}

function describeVerdict({ story, failure, need }: Omit<AttemptFailure, 'counts'> & { story: string }): string {
  if (!failure) {
    if (need?.reason === 'review')
      return `${GLYPHS['needs-you']} ${story} passed the check, and is waiting for your review: ${shorten(oneLine(need.detail), MAX_LINE_LENGTH)}`;
    if (need?.reason === 'question')
      return `${GLYPHS['needs-you']} ${story} needs you: ${need.detail.replaceAll('\n', `\n  ${GLYPHS.quote} `)}`;
    if (need) return `${GLYPHS['needs-you']} ${story} needs you: ${shorten(oneLine(need.detail), MAX_LINE_LENGTH)}`;
    return `  ${story} was interrupted. Its work is kept, and the attempt does not count.`;
  }
  const findings = failure.diagnostics.map(({ file, line, message }) => `${file}:${line}  ${oneLine(message)}`);
  const output = failure.output.split('\n');
  const lines =
    failure.findings || failure.cause === 'review'
      ? output
      : findings.length > 0
        ? findings
        : endWithCause(output, failure.summary);
  const advice = failure.requests
    ? 'The story goes back to an agent once. This does not use an attempt.'
    : describeAdvice(failure);
  return [
    `${GLYPHS.failed} ${story}: ${failure.headline}`,
    ...lines
      .slice(0, FAILURE_LINES)
      .filter(Boolean)
      .map((line) => `  ${GLYPHS.quote} ${shorten(line, MAX_LINE_LENGTH)}`),
    ...(advice === undefined ? [] : [`  ${advice}`]),
    ...(need ? [`${GLYPHS['needs-you']} ${story} needs you: ${whyStuck(need)}`] : []),
  ].join('\n');
}

function whyStuck({ reason, detail }: BlockReason): string {
  if (reason === 'denied')
    return `it has no attempts left, and was not allowed to run ${shorten(detail.replaceAll('\n', ', '), MAX_LINE_LENGTH)}`;
  return reason === 'guard' || reason === 'review' ? 'approve the change, or send it back' : 'it has no attempts left';
}
