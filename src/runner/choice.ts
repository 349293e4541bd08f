// What the loop does next.
import { isOpen, type Card } from '../sprint/board';
import { recordOf, type Ledger } from '../sprint/ledger';
import { hasTerminal } from '../sprint/reservation';
import { nextStory } from '../sprint/schedule';
import type { Choice } from './attempt';
import type { Run } from './context';

/** `attend` is to keep a terminal company, and `wait` is for an agent that cannot be started yet. */
export function choose(run: Run, cards: readonly Card[], ledger: Ledger): Choice | 'attend' | 'wait' | 'nothing' {
  const { crew, interactive } = run;
  const ready = cards.filter(({ state }) => state === 'ready');
  // The user is waiting for these.
  for (const story of ready) {
    const { reservation, report, takeOver } = recordOf(ledger, story.id);
    if (reservation) return report && !reservation.due ? { story } : 'attend';
    const agent = takeOver && crew.latestOn(story, ledger);
    if (agent?.inTerminal) return { story, agent, screen: takeOver };
  }
  if (cards.some((card) => card.reservation?.due && (isOpen(card) || card.reservation.terminal === 'closed')))
    return 'attend';

  // An interactive run opens one terminal at a time, and none for a user who has walked away from the last.
  const isOneByOne = interactive !== undefined && ready.length > 0;
  if (cards.some((card) => hasTerminal(card.reservation) && (isOpen(card) || isOneByOne))) return 'attend';
  const isInThisRun = (at = 0) => at >= (ledger.run?.since ?? Infinity);
  const isLeft = ({ reservation }: Card) => reservation?.terminal === 'closed' && isInThisRun(reservation.leftAt);
  if (ready.length === 0 || (isOneByOne && cards.some((card) => isOpen(card) && isLeft(card)))) return 'nothing';

  const story = nextStory(ready.filter((card) => recordOf(ledger, card.id).report ?? crew.pick(card, ledger)));
  if (!story) return 'wait';
  const { report, handedBackAt } = recordOf(ledger, story.id);
  if (report) return { story };
  const agent = crew.pick(story, ledger);
  // An agent with no screen, such as a story's own or a stand-in, works headless as it always does.
  return { story, agent, screen: agent?.inTerminal && !isInThisRun(handedBackAt) ? interactive : undefined };
}
