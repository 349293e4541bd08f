import { t } from '@vscode/l10n';
import type { JSX } from 'preact';
import type { History } from '../../../src/sprint/history/history';
import { laneSteps, type LaneStep } from '../../../src/sprint/history/lane-steps';
import {
  OUTCOME_NAMES,
  timeByUse,
  type AttemptOutline,
  type Bar,
  type LaneRow,
} from '../../../src/sprint/history/timeline';
import { dollars, duration } from '../../../src/sprint/text';
import { PHASE_NAMES } from '../../../src/sprint/wording';
import { Icon } from '../../controls';
import { OUTCOME_MARKS } from '../../story/marks';
import { menuContext } from '../../story/menu';
import { elementId, useBoardContext } from '../desk';
import { box } from '../viewport';
import { clock, rectangle, type Scale } from './scale';

/** The height of one line of a lane. */
export const LINE_HEIGHT = 28;
/** Waiting bars are drawn below the others, because a lane may work on one story while an earlier one waits to land. */
const WORK = { top: 7, height: 18 };
const FAILURE = { top: 3, height: 3 };
const WAIT = { top: 26, height: 3 };

interface LaneProps {
  row: LaneRow;
  scale: Scale;
  /** The most lines that it may use. */
  maxLines: number;
  stalls: (History['waits'][number] & { to: number })[];
  current: AttemptOutline | undefined;
  /** Whether the current attempt began here. */
  isHome: boolean;
}

export function Lane({ row: { lane, bars }, scale, maxLines, stalls, current, isHome }: LaneProps): JSX.Element {
  const { cards, select, isShown } = useBoardContext();
  const { x, left, right } = scale;
  const steps = laneSteps(bars, maxLines, scale);
  const lines = Math.max(1, Math.min(maxLines, steps.size));
  const lineOf = (attempt: AttemptOutline) => steps.get(attempt)?.line ?? 0;
  const paths = new Map<string, { d: string; end: number; line: number }>();
  const draw = (look: string, line: number, from: number, to: number, { top, height }: typeof WORK) => {
    const path = paths.get(look) ?? { d: '', end: -Infinity, line };
    const [start, end] = [Math.round(Math.max(left, from)), Math.round(Math.min(right, to))];
    if (end === path.end && line === path.line && end - start <= 1) return;
    const last = Math.max(start + 1, end - Number(end - start > 3));
    paths.set(look, { d: path.d + rectangle(start, last, line * LINE_HEIGHT + top, height), end, line });
  };
  for (const bar of bars) {
    const [from, to] = [x(bar.from), x(bar.to)];
    if (to < left || from > right) continue;
    const { story, outcome } = bar.attempt;
    const line = lineOf(bar.attempt);
    draw(`${bar.use} ${isShown(story) ? '' : 'sifted'}`, line, from, to, bar.use === 'waiting' ? WAIT : WORK);
    if (bar.isLast && outcome === 'failed' && isShown(story)) draw('failed', line, Math.min(from, to - 4), to, FAILURE);
  }
  for (const { from, to } of stalls)
    if (x(to) >= left && x(from) <= right) draw('waiting ', lines - 1, x(from), x(to), WAIT);
  const labelled = [...steps.values()].filter(({ label }) => label && label.to >= left && label.from <= right);

  const hitTest = ({ clientX, clientY, currentTarget, target }: MouseEvent & { currentTarget: HTMLElement }) => {
    const { left: start, top } = currentTarget.getBoundingClientRect();
    const isHit = ({ from, to }: { from: number; to: number }) =>
      x(from) - 1 <= clientX - start && clientX - start <= x(to) + 1;
    const line = Math.min(lines - 1, Math.max(0, Math.floor((clientY - top - FAILURE.top) / LINE_HEIGHT)));
    const isLow = clientY - top - line * LINE_HEIGHT > WORK.top + WORK.height;
    const named = target instanceof Element ? target.closest<HTMLElement>('[data-serial]')?.dataset.serial : undefined;
    const bar =
      bars.findLast((one) => lineOf(one.attempt) === line && (one.use === 'waiting') === isLow && isHit(one)) ??
      bars.find(({ attempt }) => String(attempt.serial) === named);
    return { bar, stall: stalls.find(isHit) };
  };
  const onPointerMove = (event: MouseEvent & { currentTarget: HTMLElement }) => {
    const { bar, stall } = hitTest(event);
    const card = bar && cards.get(bar.attempt.story);
    const why =
      stall &&
      `${stall.agent}: ${stall.reason === 'outage' ? 'outage' : t`usage limit`}, ${duration(stall.to - stall.from)}`;
    event.currentTarget.title = bar ? describeBar(bar, card?.title) : (why ?? '');
    event.currentTarget.dataset.vscodeContext = card ? menuContext(card) : '{}';
  };
  const choose = (event: MouseEvent & { currentTarget: HTMLElement }) => {
    const { story, serial } = hitTest(event).bar?.attempt ?? {};
    if (event.isTrusted) select({ story, serial });
  };

  const { agent, check, waiting } = timeByUse(bars);
  const summary = t`agent ${duration(agent)}, check ${duration(check)}, waiting ${duration(waiting)}`;
  const related = bars.filter(({ attempt, use }) => attempt.story === current?.story && use !== 'waiting');
  const card = cards.get(current?.story ?? '');
  return (
    <div
      class="track lane"
      style={{ height: `${lines * LINE_HEIGHT + 6}px` }}
      role="group"
      aria-label={t`Lane ${lane}: ${summary}`}
    >
      <div class="name" title={summary} aria-hidden="true">
        {t`Lane ${lane}`}
        <span class="quiet">{duration(agent + check)}</span>
      </div>
      <div class="plot" role="none" onPointerMove={onPointerMove} onClick={choose} onContextMenu={choose}>
        <svg aria-hidden="true">
          {[...paths].map(([look, { d }]) => (
            <path key={look} class={look} d={d} />
          ))}
        </svg>
        {labelled.map((step) => (
          <Label key={step.attempt.serial} step={step} />
        ))}
        {joinAdjacent(related).map(({ attempt, from, to }, index, all) => {
          const isNamed = isHome && attempt === current && all.findIndex((one) => one.attempt === current) === index;
          const option = isNamed && {
            id: elementId(attempt.story),
            role: 'option' as const,
            'aria-selected': true,
            'aria-label': describeAttempt(attempt, card?.title),
            'data-vscode-context': card && menuContext(card),
          };
          return (
            <div
              key={`${attempt.serial} ${from}`}
              class={`chosen ${attempt === current ? '' : 'other'}`}
              style={box(
                x(from),
                lineOf(attempt) * LINE_HEIGHT + WORK.top,
                Math.max(2, x(to) - x(from) - 1),
                WORK.height,
              )}
              {...option}
            />
          );
        })}
      </div>
    </div>
  );
}

function Label({ step: { attempt, line, label, isLast } }: { step: LaneStep }) {
  const { cards, isShown } = useBoardContext();
  if (!label) return null;
  const { story, serial, outcome } = attempt;
  const width = label.to - label.from;
  return (
    <div
      class={`label ${label.side} ${isShown(story) ? '' : 'sifted'}`}
      style={box(label.from, line * LINE_HEIGHT + WORK.top, width, WORK.height)}
      aria-hidden="true"
    >
      {isLast && outcome !== 'running' && width > 56 && (
        <Icon name={OUTCOME_MARKS[outcome].icon} tone={OUTCOME_MARKS[outcome].tone} />
      )}
      <span class="clipped" data-serial={serial}>
        {width > 100 ? `${story} ${cards.get(story)?.title ?? ''}` : story}
      </span>
    </div>
  );
}

/** Bars of one attempt that touch are joined. */
function joinAdjacent(bars: readonly Bar[]): Bar[] {
  const joined: Bar[] = [];
  for (const bar of bars) {
    const last = joined.at(-1);
    if (last?.attempt === bar.attempt && bar.from - last.to < 1000) last.to = bar.to;
    else joined.push({ ...bar });
  }
  return joined;
}

function describeBar({ attempt, phase, from, to }: Bar, title = ''): string {
  return `${attempt.story}: ${title}\n${PHASE_NAMES[phase]} · ${t`${duration(to - from)} from ${clock(from)}`} · ${OUTCOME_NAMES[attempt.outcome]}`;
}

/** Returns the text for a screen reader. A running attempt's duration is left out, or it would be read each second. */
function describeAttempt({ story, outcome, from, to, costUsd }: AttemptOutline, title = ''): string {
  const parts = [
    `${story}: ${title}`,
    OUTCOME_NAMES[outcome],
    t`from ${clock(from)}`,
    to && duration(to - from),
    costUsd > 0 && dollars(costUsd),
  ];
  return parts.filter(Boolean).join(', ');
}
