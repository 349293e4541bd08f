import { holdsUp, type Board, type Card } from './board';

/** For a stable sort or search, which leaves ties in file order. */
export function byPriority(a: Card, b: Card): number {
  return (a.priority ?? Number.MAX_VALUE) - (b.priority ?? Number.MAX_VALUE);
}

export function nextStory(cards: readonly Card[]): Card | undefined {
  const ready = cards.filter((card) => card.state === 'ready');
  return ready.reduce((best, card) => (best && byPriority(best, card) <= 0 ? best : card), ready[0]);
}

/** The order in which stories would run if each landed. Those that wait for the user are left out. */
export function plannedOrder(board: Board): Card[] {
  const holding = new Set(board.cards.filter((card) => holdsUp(card) && card.state !== 'running').map(({ id }) => id));
  const waiting = board.cards.filter((card) => card.state === 'ready' || card.state === 'blocked').sort(byPriority);
  const order: Card[] = [];
  for (;;) {
    const index = waiting.findIndex((card) => !card.blockedBy.some((id) => holding.has(id)));
    if (index < 0) return order;
    for (const card of waiting.splice(index, 1)) {
      order.push(card);
      holding.delete(card.id);
    }
  }
}
