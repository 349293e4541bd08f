import { t } from '@vscode/l10n';
import type { JSX } from 'preact';
import { repoLabel } from '../../../src/protocol/repo-label';
import type { Card } from '../../../src/sprint/board';
import { isMirrored } from '../../../src/sprint/stories/story-edit';
import { nameTracker } from '../../../src/sprint/tracking/tracker-wording';
import { STATE_NAMES } from '../../../src/sprint/wording';
import { Icon } from '../../controls';
import { markOf } from '../../story/marks';
import { focusOn, useBoardContext } from '../desk';
import { Link, ToolButton } from '../tool';
import { Select } from './elements';
import { Criteria, Flag, TextField, useChoice } from './fields';

/** The most related stories that are listed. The graph shows them all. */
const MAX_RELATED = 50;

export function Form({ card }: { card: Card }): JSX.Element {
  const { board, cards, options, act } = useBoardContext();
  const { id: story } = card;
  const dependants = board.cards.filter(({ dependsOn }) => dependsOn.includes(story));
  const canLink = options.canAct && !isMirrored(card, 'dependsOn');
  return (
    <>
      <Origin card={card} />
      <TextField card={card} name="description" label={t`Description`} placeholder={t`What you want, and why`} />
      <Criteria card={card} />
      <section class="field" aria-label={t`Depends on`}>
        <h3>{t`Depends on`}</h3>
        <Related
          cards={card.dependsOn.flatMap((id) => cards.get(id) ?? [])}
          onRemove={canLink ? (dependency) => act('link', { story, dependency, isWanted: false }) : undefined}
        />
        {canLink && <Link text={t`Choose Dependencies…`} onPress={() => act('pickDependencies', { story })} />}
      </section>
      {dependants.length > 0 && (
        <section class="field" aria-label={t`Needed by`}>
          <h3>{t`Needed by`}</h3>
          <Related cards={dependants} />
        </section>
      )}
      <TextField card={card} name="notes" label={t`Notes`} placeholder={t`Anything else that the agent should know`} />
      <TextField
        card={card}
        name="priority"
        label={t`Priority`}
        placeholder={t`The lowest number runs first`}
        isOneLine
      />
      <Repository card={card} />
      <TextField
        card={card}
        name="check"
        label={t`Story check`}
        look="command"
        placeholder={t`An extra command that must pass for this story`}
        isOneLine
      />
      <TextField
        card={card}
        name="mayChange"
        label={t`Guarded files that this story may change`}
        look="command"
        placeholder={t`One glob pattern per line`}
      />
      <div class="field">
        <Flag card={card} name="browser" label={t`Give this story's agents the app and a browser`} />
        <Flag card={card} name="establishesCheck" label={t`This story sets up the check, and runs first`} />
      </div>
    </>
  );
}

function Origin({ card: { mirrors } }: { card: Card }) {
  const { tracker } = useBoardContext().board;
  if (mirrors === undefined) return null;
  const name = tracker ? nameTracker(tracker.source) : mirrors;
  // The sentence is translated whole, and then split where the link goes.
  const [before, after] =
    t`The story's title, description, criteria, priority and dependencies come from ${'\0'}, so change them there.`.split(
      '\0',
    );
  return (
    <p class="origin quiet prose">
      {before}
      {/^https?:\/\//.test(mirrors) ? (
        <a href={mirrors} title={mirrors}>
          {name}
        </a>
      ) : (
        name
      )}
      {after}
    </p>
  );
}

function Related({ cards, onRemove }: { cards: Card[]; onRemove?: (id: string) => unknown }) {
  const { select } = useBoardContext();
  const visit = (story: string) => {
    select({ story });
    focusOn('.detail header');
  };
  return (
    <ul class="rows">
      {cards.slice(0, MAX_RELATED).map((card) => (
        <li key={card.id}>
          <button
            type="button"
            aria-label={`${card.id}: ${card.title}, ${STATE_NAMES[card.state]}`}
            onClick={() => visit(card.id)}
          >
            <Icon name={markOf(card).icon} tone={markOf(card).tone} />
            <span class="id quiet clipped">{card.id}</span>
            <span class="clipped">{card.title}</span>
          </button>
          {onRemove && (
            <ToolButton icon="close" title={t`Remove the Dependency on ${card.id}`} onPress={() => onRemove(card.id)} />
          )}
        </li>
      ))}
      {cards.length > MAX_RELATED && <li class="quiet">{t`and ${cards.length - MAX_RELATED} more`}</li>}
    </ul>
  );
}

function Repository({ card }: { card: Card }) {
  const { repos = [], options } = useBoardContext();
  const choose = useChoice(card, 'repo');
  const current = repoLabel(repos, card);
  if (current === undefined) return null;
  return (
    <div class="field">
      <h3 aria-hidden="true">{t`Repository`}</h3>
      <Select
        label={t`Repository`}
        value={current}
        options={[...new Set([...repos.map(({ name }) => name), current])]}
        isDisabled={!options.canAct}
        onChoose={choose}
      />
    </div>
  );
}
