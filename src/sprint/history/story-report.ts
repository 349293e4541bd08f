// What the sprint report says of one story.
import type { Card } from '../board';
import type { Failure } from '../journal/attempt-schemas';
import type { Landed } from '../journal/story-record';
import { code, fenced, inline, quote } from '../markdown';
import { isApproval, type Review } from '../review/review';
import { abridge, duration, listed, plural, shortCommit, shorten } from '../text';
import {
  ASKING,
  describeAdvice,
  describeDenied,
  describeFinding,
  describeNeed,
  describeUsage,
  GLYPHS,
  RECHECK_DUE,
  STATE_NAMES,
  UNPUBLISHED,
} from '../wording';
import { hasNoCode, testState } from './concerns';
import { timeSpent, type PastAttempt } from './history';

const LINE_LENGTH = 400;
const PASSAGE_LENGTH = 1500;
const MOST_ITEMS = 20;
const MOST_FILES = 8;

/** A part of the report. Its details are dropped when space is short. */
export interface ReportSection {
  brief: string;
  details: string[];
}

export interface ReportedStory {
  card: Card;
  attempts: readonly PastAttempt[];
}

/** Turns untrusted text into Markdown. It masks before it shortens, since half a key would not be recognised. */
export class ReportFormatter {
  constructor(private readonly mask: (text: string) => string) {}

  line = (text: string): string => inline(shorten(this.mask(text), LINE_LENGTH));
  code = (text: string): string => code(shorten(this.mask(text), LINE_LENGTH));
  passage = (text = ''): string => quote(shorten(this.mask(text), PASSAGE_LENGTH));
  output = (text: string): string => (text.trim() === '' ? '' : fenced(abridge(this.mask(text), PASSAGE_LENGTH)));

  list(items: readonly string[]): string {
    const more = items.length > MOST_ITEMS ? [`and ${items.length - MOST_ITEMS} more`] : [];
    return [...items.slice(0, MOST_ITEMS), ...more].map((item) => `- ${this.line(item)}`).join('\n');
  }
}

/** Returns undefined unless the story waits for the user. */
export function needSection(card: Card, formatter: ReportFormatter): ReportSection | undefined {
  const { need, failure, attempt, unpublished } = card;
  const section = (why: string, ...details: string[]) => ({
    brief: `### ${formatter.line(`${card.id}: ${card.title}`)}\n\n${formatter.line(`${why}.`)}`,
    details,
  });
  if (attempt?.ask) return section(ASKING, formatter.output(attempt.ask.text));
  if (unpublished?.failure) return section(UNPUBLISHED, ...failureDetails(unpublished.failure, formatter));
  if (!need) return undefined;

  const why = describeNeed(need, card);
  const denied = describeDenied(need);
  const more = denied === undefined ? [] : [formatter.line(denied)];
  if (['question', 'already-done', 'gone'].includes(need.reason))
    return section(why, formatter.passage(need.detail), ...more);
  const isFailure = failure && ['attempts', 'denied', 'guard', 'review', 'conflict', 'regressed'].includes(need.reason);
  return section(why, ...(isFailure ? failureDetails(failure, formatter) : [formatter.output(need.detail)]), ...more);
}

function failureDetails(failure: Failure, formatter: ReportFormatter): string[] {
  const { headline, findings = [], output } = failure;
  const lead = [headline, describeAdvice(failure)].filter(Boolean).join(' ');
  return [
    formatter.line(lead),
    findings.length > 0 ? formatter.list(findings.map(describeFinding)) : formatter.output(output),
  ];
}

export function storySection(
  story: ReportedStory,
  repo: string | undefined,
  now: number,
  formatter: ReportFormatter,
): ReportSection {
  const { card, attempts } = story;
  const { landed, noted, review } = card;
  // A retry resets the story's own count, so count from the history too. Gate runs without an agent are left out.
  const count = Math.max(card.attempts, attempts.filter(({ counts, agent }) => counts && agent).length);
  const facts = [
    repo !== undefined && `in ${repo}`,
    landed && `${landed.changed ? 'commit' : 'already done at'} ${shortCommit(landed.commit)}`,
    count > 0 && plural(count, 'attempt', 'attempts'),
    timeOn(story, now) > 0 && duration(timeOn(story, now)),
    ...describeUsage(card),
    review && `${review.agent} ${isApproval(review) ? 'approved' : 'objected'}`,
  ].filter((fact) => typeof fact === 'string');
  const [status, reason] = statusOf(card);
  const heading = `### ${GLYPHS[card.state]} ${formatter.line(`${card.id}: ${card.title}`)}`;
  const state = testState(card);
  const lead = [
    `**${status}**${reason === undefined ? '' : ` (${formatter.line(reason)})`}`,
    ...(state ? [state === 'tested' ? '**Tested**' : '**Not tested**'] : []),
    ...(hasNoCode(card) ? ['**No code**'] : []),
  ];
  return {
    brief: `${heading}\n\n${[...lead, ...facts.map(formatter.line)].join(' · ')}`,
    details: [
      formatter.passage(landed?.summary),
      ...(landed ? [criteriaList(card, formatter), changeList(landed, formatter)] : []),
      ...(noted.length > 0 ? ['Notes:', formatter.list(noted)] : []),
      ...(review ? reviewDetails(review, formatter) : []),
    ],
  };
}

/** A test is shown only if it exists. That it covers the criterion is its builder's word. */
function criteriaList({ acceptanceCriteria, landed }: Card, formatter: ReportFormatter): string {
  const { criteria = [] } = landed?.facts ?? {};
  const hasCode = testState({ landed }) !== undefined;
  const items = acceptanceCriteria.slice(0, MOST_ITEMS).map((criterion, index) => {
    const tests = criteria
      .filter(({ number }) => number === index + 1)
      .map(({ test, file, line, needsCode }) => {
        const proof = needsCode ? ', which fails without the code' : '';
        return `${formatter.code(test)} in ${formatter.code(`${file}:${line}`)}${proof}`;
      });
    const notes = tests.length === 0 && hasCode ? ['The builder named no test for this criterion'] : tests;
    return [`${index + 1}. ${formatter.line(criterion)}`, ...notes.map((note) => `    - ${note}.`)].join('\n');
  });
  return items.join('\n');
}

function changeList({ evidence, facts, verified }: Landed, formatter: ReportFormatter): string {
  if (!evidence || !facts) return '';
  const { files, totals, checks } = facts;
  const lines = ({ added, removed }: { added: number; removed: number }) => `+${added} −${removed}`;
  const shown = files.slice(0, MOST_FILES).map((one) => `${formatter.code(one.file)} ${lines(one)}`);
  const more =
    totals.files > shown.length ? `, and ${totals.files - shown.length} more (${lines(totals)} in total)` : '';
  return [
    `- **Evidence:** ${formatter.line(evidence.detail)}`,
    ...(shown.length > 0 ? [`- **Files:** ${shown.join(', ')}${more}`] : []),
    ...(verified ? [`- **Passed:** ${checks.map(formatter.code).join(' and ')}`] : []),
  ].join('\n');
}

/** Joins a sentence to its detail with a colon, which replaces its full stop. */
export function withDetail(sentence: string, detail: string): string {
  return `${sentence.replace(/\.$/, '')}: ${detail}`;
}

export function timeOn({ card, attempts }: ReportedStory, now: number): number {
  return card.sharedMs ?? timeSpent(attempts, now);
}

function statusOf({ state, verified, landed, blockedBy }: Card): [standing: string, reason?: string] {
  if (state !== 'done') return [STATE_NAMES[state], state === 'blocked' ? `by ${listed(blockedBy)}` : undefined];
  if (verified) return ['Verified', landed?.flaky ? 'flaky: the same files also failed the check' : undefined];
  if (landed?.failedCleanOn !== undefined) return ['Not verified', 'the branch failed a check without the cache'];
  if (landed?.missing) return ['Not verified', 'its commit is no longer on the branch'];
  if (landed?.isRecheckDue) return ['Not verified', RECHECK_DUE];
  if (landed?.verified) return ['Not verified', 'the story has been rewritten since it landed'];
  if (landed) return ['Not verified', landed.changed ? 'no check ran' : 'no check proves it'];
  return ['Not verified', 'marked as done, with no commit'];
}

function reviewDetails(
  { agent, summary, criteria, objections, remarks = [] }: Review,
  formatter: ReportFormatter,
): string[] {
  const points = [
    ...objections.map(({ file, line, text }) => {
      const place = [file, line].filter(Boolean).join(':');
      return `${GLYPHS.failed} ${place && `${place}: `}${text}`;
    }),
    ...criteria.map(
      ({ criterion, met, evidence }) => `${met ? GLYPHS.done : GLYPHS.failed} ${withDetail(criterion, evidence)}`,
    ),
    ...remarks.map((remark) => `Remark: ${remark}`),
  ];
  return [formatter.line(`Review by ${agent}: ${summary}`), formatter.list(points)];
}
