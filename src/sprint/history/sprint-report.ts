// Writes the sprint report in Markdown. It is also a pull request's description, and tells a maintainer what to read.
import { countedCards, isOpen, progressOf, type Board, type Card } from '../board';
import { code } from '../markdown';
import { describeSprintReview } from '../planning/sprint-review';
import { repoFor } from '../settings/repos';
import { duration, listed, plural, shorten } from '../text';
import { describeEnding, describeNeed, describeUsage, withRepo, STATE_NAMES } from '../wording';
import { concernsAbout, testState } from './concerns';
import type { History } from './history';
import { needSection, ReportFormatter, storySection, timeOn, withDetail, type ReportSection } from './story-report';

const GAP = '\n\n';
/** Kept free for the line that says what was left out. */
const CUT_LENGTH = 200;
const MOST_FINDINGS = 100;
const ALL_CLEAR =
  'Nothing is flagged: each story that changes code has a test that fails without it, and no old test was seen to fail.';
const LABELS =
  '_Verified_: its commit passed the check. _Tested_: one of its tests, or its own check, fails without its code.';
const FINDINGS_LEAD = '## Findings\n\nThe agents found these problems outside their stories, and did not fix them.';

export interface ReportFacts {
  board: Board;
  history: Pick<History, 'byStory'>;
  /** The repositories in the order of the settings, each with warnings about its branch. */
  repos: readonly { name: string; warnings: readonly string[] }[];
  /** The end time to use for attempts that are still running. */
  now: number;
  mask: (text: string) => string;
}

export interface ReportScope {
  /** Only this repository's stories. */
  repo?: string;
  /** The report's maximum length, in characters. */
  room?: number;
  /** Returns the address that makes a ticket of a builder's finding. Without it, the report gives a command. */
  ticketLink?: (finding: { story: string; number: number; text: string }) => string;
}

export function sprintReport(facts: ReportFacts, { repo, room = Infinity, ticketLink }: ReportScope = {}): string {
  const { board, history, repos, now } = facts;
  const formatter = new ReportFormatter(facts.mask);
  const repoOf = (card: Card) => repoFor(repos, card)?.name ?? card.repo;
  const cards = board.cards.filter((card) => repo === undefined || repoOf(card) === repo);
  const stories = cards.map((card) => ({ card, attempts: history.byStory.get(card.id) ?? [] }));
  const isMixed = repo === undefined && repos.length > 1;

  const warnings = [
    ...repos.flatMap(({ name, warnings }) => (name === (repo ?? name) ? warnings : [])),
    ...boardWarnings(board, cards, repo === undefined),
  ];
  const needs = cards.flatMap((card) => needSection(card, formatter) ?? []);
  const findings = cards.flatMap((card) => findingLines(card, formatter, ticketLink));
  const spent = stories.reduce((total, one) => total + timeOn(one, now), 0);
  const title = `# ${formatter.line(withRepo(board.project || 'Sprint', repos.length > 1 ? repo : undefined))}`;
  const sections = [
    {
      brief: title + GAP + totals(facts, cards, spent, formatter),
      details: [
        formatter.passage(board.description),
        formatter.line(board.sprintReview ? (describeSprintReview(board) ?? '') : ''),
      ],
    },
    plain('## Read these first'),
    ...readFirst(facts, cards, warnings, formatter).map(plain),
    ...(needs.length > 0 ? [plain('## Needs you'), ...needs] : []),
    { brief: '## Stories', details: [cards.some(({ landed }) => landed?.evidence) ? LABELS : ''] },
    ...stories.map((one) => storySection(one, isMixed ? repoOf(one.card) : undefined, now, formatter)),
  ];
  // Their links are long, so findings take only the room that is spare, or a third if there is less.
  const spare = Math.max(room / 3, room - fit(Infinity, sections).length - CUT_LENGTH);
  return fit(room, findings.length > 0 ? [...sections, findingsSection(findings, spare)] : sections);
}

function readFirst(
  { board }: ReportFacts,
  cards: readonly Card[],
  warnings: readonly string[],
  formatter: ReportFormatter,
): string[] {
  const about = ({ id, title }: Card, text: string) => `${id} (${shorten(title, 60)}): ${text}`;
  const open = cards
    .filter(isOpen)
    .map((card) => about(card, card.need ? describeNeed(card.need, card) : STATE_NAMES[card.state]));
  const unmet = [
    ...(board.sprintReview?.unmet ?? []).map(({ requirement, detail }) => withDetail(requirement, detail)),
    ...(board.pendingSprintReview ? [describeSprintReview(board) ?? ''] : []),
  ];
  const lists: [heading: string, items: readonly string[]][] = [
    ['Not done', open],
    ...concernsAbout(cards).map(({ heading, items }): [string, string[]] => [
      heading,
      items.map(({ card, text }) => about(card, text)),
    ]),
    ['Requirements that are not met', unmet],
    ['The branch', warnings],
  ];
  const shown = lists.filter(([, items]) => items.length > 0);
  if (shown.length > 0) return shown.map(([heading, items]) => `**${heading}**${GAP}${formatter.list(items)}`);
  const isMeasured = cards.every(({ landed }) => !landed?.changed || landed.evidence);
  return [
    isMeasured
      ? ALL_CLEAR
      : 'Nothing is flagged. Some stories landed with no record of whether their tests need their code.',
  ];
}

function findingLines(card: Card, formatter: ReportFormatter, linkFor: ReportScope['ticketLink']): string[] {
  return (card.landed?.facts?.findings ?? []).map((text, index) => {
    const url = linkFor?.({ story: card.id, number: index + 1, text });
    const command = formatter.code(`ralph-sprint finding-ticket ${card.id} ${index + 1}`);
    const action =
      url === undefined
        ? command
        : `[Create a ticket](${url.replace(/[()]/g, (mark) => (mark === '(' ? '%28' : '%29'))})`;
    return `- ${formatter.line(`${card.id}: ${text}`)} ${action}`;
  });
}

function findingsSection(lines: readonly string[], room: number): ReportSection {
  let used = FINDINGS_LEAD.length;
  const shown = lines.slice(0, MOST_FINDINGS).filter((line) => (used += line.length + 1) <= room);
  const more = shown.length < lines.length ? [`- and ${lines.length - shown.length} more`] : [];
  return plain(FINDINGS_LEAD + GAP + [...shown, ...more].join('\n'));
}

function plain(brief: string): ReportSection {
  return { brief, details: [] };
}

function totals({ board, mask }: ReportFacts, cards: Card[], spent: number, formatter: ReportFormatter): string {
  const { done, total } = progressOf({ cards });
  const elsewhere = board.cards.length - cards.length;
  const sum = (key: 'costUsd' | 'tokens') => cards.reduce((amount, card) => amount + card[key], 0);
  const lines = (key: 'added' | 'removed') =>
    cards.reduce((count, { landed }) => count + (landed?.facts?.totals[key] ?? 0), 0);
  const usage = elsewhere > 0 ? { ...board, costUsd: sum('costUsd'), tokens: sum('tokens') } : board;
  const facts = [
    `${countedCards({ cards }).filter(({ verified }) => verified).length} verified`,
    ...(['tested', 'not-tested'] as const).flatMap((state) => {
      const count = cards.filter((card) => testState(card) === state).length;
      return count > 0 ? `${count} ${state.replace('-', ' ')}` : [];
    }),
    ...(cards.some(({ landed }) => landed?.unclean === 'checkout')
      ? ["the checks were not clean: they ran in the project's own folder"]
      : []),
    ...(lines('added') + lines('removed') > 0 ? [`lines: +${lines('added')} −${lines('removed')}`] : []),
    ...(spent > 0 ? [`${duration(spent)} of work`] : []),
    ...describeUsage(usage),
    ...(elsewhere > 0 ? [`${plural(elsewhere, 'more story', 'more stories')} in other repositories`] : []),
    ...(board.running ? ['still running'] : []),
  ];
  const tally = `**${done} of ${plural(total, 'story', 'stories')} done** on ${code(mask(board.branch))}`;
  return [tally, ...facts.map(formatter.line)].join(' · ');
}

/** One repository's report omits the run's ending: a pull request does not need it, and it may concern another one. */
function boardWarnings(board: Board, cards: readonly Card[], withEnding: boolean): string[] {
  const isCutShort = withEnding && ['refused', 'limit', 'crashed'].includes(board.ending?.kind ?? '');
  const unverified = cards.filter(({ state, verified }) => state === 'done' && !verified).map(({ id }) => id);
  const cached = cards.filter(({ verified, landed }) => verified && landed?.unclean === 'cache').map(({ id }) => id);
  return [
    ...(isCutShort ? [describeEnding(board) ?? ''] : []),
    ...(unverified.length > 0 ? [`Done, but not verified: ${listed(unverified, 20)}.`] : []),
    ...(cached.length > 0 ? [`Checked with the cache, and not yet without it: ${listed(cached, 20)}.`] : []),
  ];
}

/** Fits the report in `room`. Details are dropped first, then the last sections. Nothing is cut in the middle. */
function fit(room: number, sections: readonly ReportSection[]): string {
  const whole = ({ brief, details }: ReportSection) => [brief, ...details.filter(Boolean)].join(GAP);
  const all = `${sections.map(whole).join(GAP)}\n`;
  if (all.length <= room) return all;

  let left = room - CUT_LENGTH;
  const over = sections.findIndex(({ brief }) => (left -= brief.length + GAP.length) < 0);
  const kept = sections.slice(0, over < 0 ? undefined : over).map((section) => {
    const extra = whole(section).length - section.brief.length;
    if (extra > left) return section.brief;
    left -= extra;
    return whole(section);
  });
  const notice =
    over < 0
      ? 'Some details are left out, because the report is too long.'
      : 'The details and the remaining stories are left out, because the report is too long.';
  return `${[...kept, `_${notice} The sprint's archive has the whole report._`].join(GAP)}\n`;
}
