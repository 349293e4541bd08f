import { shellWord } from '../../process/terminal-text';
import { isOpen, progressOf, type Board, type Card } from '../../sprint/board';
import { groupBy } from '../../sprint/group-by';
import { describeEvidence } from '../../sprint/history/concerns';
import { deniedCommands } from '../../sprint/journal/denials';
import { hasTerminal } from '../../sprint/journal/reservation';
import { describeUnsandboxed } from '../../sprint/settings/sandbox-wording';
import { listed, oneLine, plural, shortCommit, shorten } from '../../sprint/text';
import {
  ASKING,
  describeAdvice,
  describeBlock,
  describeDelivery,
  describeFailure,
  describeNeed,
  describeReservation,
  describeUsage,
  describeWait,
  evidenceWords,
  GLYPHS,
  PHASE_NAMES,
  UNPUBLISHED,
} from '../../sprint/wording';

const TITLE_WIDTH = 48;
const DETAIL_LINES = 8;

/** `repos` are the names that the settings list. */
export function boardText(board: Board, repos: readonly string[] = []): string {
  const { done, total } = progressOf(board);
  const facts = [`${done}/${total} done`, plural(board.iterations, 'iteration', 'iterations'), ...describeUsage(board)];
  const heading = `${oneLine(board.project) || 'Sprint'} on ${board.branch}: ${facts.join(' · ')}`;
  const widest = (of: (card: Card) => string) => board.cards.reduce((most, card) => Math.max(most, of(card).length), 0);
  const idWidth = widest((card) => card.id);
  const titleWidth = Math.min(
    TITLE_WIDTH,
    widest((card) => card.title),
  );
  const repoOf = (card: Card) => (repos.length > 1 ? `${card.repo ?? repos[0] ?? ''}  ` : '');
  const repoWidth = widest(repoOf);
  const unpublished = new Set(board.cards.filter((card) => card.unpublished).map(({ id }) => id));
  const rows = board.cards.map((card) => {
    const title = shorten(card.title, titleWidth).padEnd(titleWidth);
    return `${GLYPHS[card.state]} ${card.id.padEnd(idWidth)}  ${repoOf(card).padEnd(repoWidth)}${title}  ${[remark(card, unpublished), ...describeUsage(card)].join(' · ')}`;
  });
  return [
    heading + (board.running ? ' · running' : ''),
    ...rows,
    ...noticeLines(board),
    ...board.cards.flatMap(needText),
  ].join('\n');
}

/** Returns the warnings, waits, guidance and notes, none of which blocks the run. */
function noticeLines({ guidance, cards, warnings, unsandboxed, waitsAside }: Board): string[] {
  const guidanceLines = (to: string, all: Card['guidance'], isOver: boolean) =>
    all.map((one) => `${describeDelivery(one, isOver)} (for ${to}): ${shorten(oneLine(one.text), 100)}`);
  const lines = [
    ...warnings,
    ...(unsandboxed ? [describeUnsandboxed(unsandboxed)] : []),
    ...waitsAside.map((wait) => describeWait(wait, Date.now())),
    ...guidanceLines('every story', guidance, !cards.some(isOpen)),
    ...cards.flatMap((card) => [
      ...guidanceLines(
        card.id,
        isOpen(card) ? card.guidance : card.guidance.filter(({ heardIn }) => !heardIn),
        !isOpen(card),
      ),
      ...(hasTerminal(card.reservation) && !card.attempt ? terminalNote(card) : []),
    ]),
    ...cards.flatMap(({ id, landed }) =>
      describeEvidence(landed?.evidence)
        .filter(({ isConcern }) => isConcern)
        .map(({ text }) => shorten(oneLine(`${id} · ${text}`), 400)),
    ),
    ...noteLines(cards),
  ];
  return lines.length === 0 ? [] : ['', ...lines];
}

/** A note that several stories have is said once. */
function noteLines(cards: readonly Card[]): string[] {
  const notes = cards.flatMap(({ id, noted }) => noted.map((note) => ({ id, note })));
  return [...groupBy(notes, ({ note }) => note)].map(
    ([note, stories]) => `Note on ${listed(stories.map(({ id }) => id))}: ${shorten(note, 300)}`,
  );
}

function terminalNote({ id, state, failure }: Card): string[] {
  if (state === 'done')
    return [`${id}'s terminal is still open. An interactive run continues when you close that terminal.`];
  return failure ? [`${id}: ${describeFailure(failure)}`] : [];
}

function uncapitalized(text: string): string {
  return text.replace(/^./, (first) => first.toLowerCase());
}

function remark(card: Card, unpublished: ReadonlySet<string>): string {
  const { state, attempt, need, landed, verified, blockedBy } = card;
  if (attempt) return `${PHASE_NAMES[attempt.phase].toLowerCase()}, attempt ${attempt.number} of ${attempt.of}`;
  if (need) return 'needs you';
  if (card.holder) return uncapitalized(describeReservation(card));
  if (state === 'running') return 'you are working on it in a terminal';
  const landedBlockers = blockedBy.filter((id) => unpublished.has(id));
  if (state === 'blocked') return uncapitalized(describeBlock(card, landedBlockers));
  if (state !== 'done') return state;
  return [
    landed && shortCommit(landed.commit),
    !verified && 'unverified',
    ...evidenceWords(card),
    landed?.flaky && 'flaky',
    card.unpublished && 'not published',
  ]
    .filter(Boolean)
    .join(', ');
}

function needText(card: Card): string[] {
  const { id, need, failure, attempt, unpublished } = card;
  if (attempt?.ask) {
    const next = `  Next: ralph-sprint permit ${shellWord(id)} once, always or no`;
    return ['', `${GLYPHS['needs-you']} ${id}: ${ASKING}`, `  ${GLYPHS.quote} ${oneLine(attempt.ask.text)}`, next];
  }
  if (unpublished?.failure) {
    const { output, log = '' } = unpublished.failure;
    const quoted = output.split('\n').filter(Boolean).slice(-DETAIL_LINES).map(quote);
    const next = `  Next: ralph-sprint retry ${shellWord(id)}, or run again`;
    return ['', `${GLYPHS['needs-you']} ${id}: ${UNPUBLISHED}`, ...quoted, `  Log: ${log}`, next];
  }
  if (!need) return [];
  const detail = need.reason === 'denied' && failure ? `${failure.headline}\n${failure.output}` : need.detail;
  const lines = detail.split('\n').filter((line) => line.trim() !== '');
  const shown = ['guard', 'review'].includes(need.reason)
    ? lines.slice(0, 40)
    : [...lines.slice(0, 1), ...lines.slice(1).slice(-DETAIL_LINES)];
  const word = shellWord(id);
  const approveOrNot = `approve ${word}, or send it back with: ralph-sprint answer ${word} "your guidance"`;
  const commands: Partial<Record<typeof need.reason, string>> = {
    question: `answer ${word} "…"`,
    'already-done': `approve ${word}`,
    guard: approveOrNot,
    review: approveOrNot,
    'commit-message': `retry ${word}`,
    checkout: `retry ${word}`,
    regressed: `retry ${word} to fix it, or change its "check" if the check is out of date`,
    gone: card.chore
      ? `restore ${word}, or skip it`
      : `restore ${word}, or build it again with: ralph-sprint retry ${word}`,
    reserved: `${card.reservation?.terminal === 'closed' ? `take-over ${word}, ` : ''}check-now ${word}, or hand-back ${word}`,
  };
  const usual = commands[need.reason] ?? `answer ${word} "your guidance", or retry or skip it`;
  const allow = need.allow && ['allow', word, ...need.allow.map(shellWord)].join(' ');
  const [next, other] = need.reason === 'denied' ? [allow ?? usual, usual] : [usual, allow];
  const advice = failure && describeAdvice(failure);
  return [
    '',
    `${GLYPHS['needs-you']} ${id}: ${describeNeed(need, card)}`,
    ...(need.reason === 'question' ? lines.map((line) => `  ${GLYPHS.quote} ${line}`) : shown.map(quote)),
    ...deniedCommands(need).map((command) => `  Denied: ${command}`),
    ...(advice === undefined ? [] : [`  ${advice}`]),
    ...(need.reason === 'review' && card.work !== undefined
      ? [`  See it with: git show ${shortCommit(card.work)}`]
      : []),
    ...(failure?.log === undefined ? [] : [`  Log: ${failure.log}`]),
    `  Next: ralph-sprint ${next}`,
    ...(other === undefined ? [] : [`  Or: ralph-sprint ${other}`]),
  ];
}

function quote(line: string): string {
  return `  ${GLYPHS.quote} ${shorten(line, 1000)}`;
}
