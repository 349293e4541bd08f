import { shellWord } from '../runner/terminal-text';
import { progressOf, type Board, type Card } from '../sprint/board';
import { listed, oneLine, plural, shortCommit, shorten } from '../sprint/text';
import { describeNeed, describeUsage, GLYPHS, PHASE_NAMES } from '../sprint/wording';

const TITLE_WIDTH = 48;
const DETAIL_LINES = 8;

export function boardText(board: Board): string {
  const { done, total } = progressOf(board);
  const facts = [`${done}/${total} done`, plural(board.iterations, 'iteration'), ...describeUsage(board)];
  const heading = `${oneLine(board.project) || 'Sprint'} on ${board.branch}: ${facts.join(' · ')}`;
  const widest = (of: (card: Card) => string) => board.cards.reduce((most, card) => Math.max(most, of(card).length), 0);
  const idWidth = widest((card) => card.id);
  const titleWidth = Math.min(
    TITLE_WIDTH,
    widest((card) => card.title),
  );
  const rows = board.cards.map((card) => {
    const title = shorten(card.title, titleWidth).padEnd(titleWidth);
    return `${GLYPHS[card.state]} ${card.id.padEnd(idWidth)}  ${title}  ${remark(card)}`;
  });
  return [heading + (board.running ? ' · running' : ''), ...rows, ...board.cards.flatMap(needText)].join('\n');
}

function remark(card: Card): string {
  const { state, attempt, need, landed, verified, blockedBy } = card;
  if (attempt) return `${PHASE_NAMES[attempt.phase].toLowerCase()}, attempt ${attempt.number} of ${attempt.of}`;
  if (need) return 'needs you';
  if (state === 'blocked') return `waits for ${listed(blockedBy, 3)}`;
  if (state !== 'done') return state;
  return [landed && shortCommit(landed.commit), !verified && 'unverified'].filter(Boolean).join(', ');
}

function needText(card: Card): string[] {
  const { id, need, failure } = card;
  if (!need) return [];
  const lines = need.detail.split('\n').filter((line) => line.trim() !== '');
  const shown = need.reason === 'question' ? lines : [...lines.slice(0, 1), ...lines.slice(1).slice(-DETAIL_LINES)];
  const word = shellWord(id);
  const commands: Partial<Record<typeof need.reason, string>> = {
    question: `answer ${word} "…"`,
    'already-done': `approve ${word}`,
    checkout: `retry ${word}`,
  };
  return [
    '',
    `${GLYPHS['needs-you']} ${id}: ${describeNeed(need, card)}`,
    ...shown.map((line) => `  ${GLYPHS.quote} ${shorten(line, 1000)}`),
    ...(failure?.log === undefined ? [] : [`  Log: ${failure.log}`]),
    `  Next: ralph-sprint ${commands[need.reason] ?? `answer ${word} "your guidance", or retry or skip it`}`,
  ];
}
