import { t } from '@vscode/l10n';
import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { longestChain, withDependencies } from '../../../src/sprint/graph/chains';
import { withDependants } from '../../../src/sprint/graph/graph';
import { NODE, type Point } from '../../../src/sprint/graph/graph-cluster';
import { layOut, neighbourOf, type Direction } from '../../../src/sprint/graph/graph-layout';
import { listed } from '../../../src/sprint/text';
import { elementId, reveal, useBoardContext } from '../desk';
import { drag, pan } from '../drag';
import { handleKey } from '../keys';
import { box, useViewport } from '../viewport';
import { useZoom } from '../zoom';
import { Links, overlaps, RemoveLinkButtons, type Marks } from './links';
import { NodeView, type Side } from './node';

const MARGIN = 28;
/** Below this scale no text could be read, and a story is only a coloured block. */
const LEGIBLE = 0.25;
/** The size of a story's text in the layout, and the least size on the screen, in pixels. */
const TEXT = { usual: 12, least: 11 };

export function Graph(): JSX.Element {
  const { sprint, board, cards, selection, select, isShown, options, act, announce } = useBoardContext();
  const structure = useMemo(
    () => JSON.stringify(board.cards.map(({ id, dependsOn }) => [id, dependsOn])),
    [board.cards],
  );
  const layout = useMemo(() => layOut(board.cards), [structure]);
  const story = cards.get(selection.story ?? '')?.id;
  const chain = useMemo(() => longestChain(board.cards), [board.cards]);
  const lit = useMemo(
    () =>
      story === undefined
        ? undefined
        : { before: withDependencies(board.cards, story), after: withDependants(board.cards, story) },
    [structure, story],
  );
  const marks: Marks = { lit, steps: new Map(chain.map((id, index) => [id, index + 1])) };

  const scroller = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLDivElement>(null);
  const view = useViewport(scroller);
  const [width, height] = [layout.width + 2 * MARGIN, layout.height + 2 * MARGIN];
  const fit = Math.min(1, view.width / width || 1, view.height / height || 1);
  const zoom = useZoom(`graph zoom ${sprint}`, scroller, {
    min: Math.min(fit, 0.3),
    max: 2,
    fit,
    inset: 0,
    isVertical: true,
  });
  const { scale } = zoom;
  const inLayout = (at: number) => at / scale - MARGIN;
  const sight = {
    left: inLayout(view.left),
    top: inLayout(view.top),
    right: inLayout(view.right),
    bottom: inLayout(view.bottom),
  };
  useLayoutEffect(() => reveal(story, scroller.current), [story, layout]);

  const [pulled, setPulled] = useState<{ points: Point[]; over?: string }>();
  const onPull = (start: PointerEvent, id: string, side: Side) => {
    const { x, y } = layout.corners.get(id) ?? { x: 0, y: 0 };
    const fixed = { x: side === 'right' ? x + NODE.width : x, y: y + NODE.height / 2 };
    const overOf = ({ clientX, clientY }: PointerEvent) =>
      document.elementFromPoint(clientX, clientY)?.closest<HTMLElement>('.node')?.dataset.story;
    const onMove = (pointer: PointerEvent) => {
      const { left = 0, top = 0 } = canvas.current?.getBoundingClientRect() ?? {};
      const loose = { x: (pointer.clientX - left) / scale, y: (pointer.clientY - top) / scale };
      setPulled({ points: side === 'right' ? [fixed, loose] : [loose, fixed], over: overOf(pointer) });
    };
    const onEnd = (pointer: PointerEvent | undefined) => {
      setPulled(undefined);
      const other = pointer && overOf(pointer);
      if (other === undefined || other === id) return;
      const link = side === 'right' ? { story: other, dependency: id } : { story: id, dependency: other };
      void act('link', { ...link, isWanted: true }).then(
        (isDone) => isDone && announce(t`${link.story} now depends on ${link.dependency}.`),
      );
    };
    start.stopPropagation();
    drag(start, { onMove, onEnd, scroller: scroller.current });
  };

  const onKeyDown = (event: KeyboardEvent) => {
    const shown = [...layout.corners.keys()].filter(isShown);
    const go = (direction: Direction) => () =>
      select({ story: story === undefined ? shown[0] : (neighbourOf(layout, story, direction, isShown) ?? story) });
    handleKey(event, {
      ArrowLeft: go('left'),
      ArrowRight: go('right'),
      ArrowUp: go('up'),
      ArrowDown: go('down'),
      Home: () => select({ story: shown[0] }),
      End: () => select({ story: shown.at(-1) }),
      ...zoom.keys,
    });
  };

  const isLegible = scale >= LEGIBLE;
  const fontSize = Math.min(0.8 * NODE.height, Math.max(TEXT.usual, TEXT.least / scale));
  const text = { '--text': `${fontSize}px`, '--lines': String(fontSize <= 0.42 * NODE.height ? 2 : 1) };
  const nodes: JSX.Element[] = [];
  for (const [id, corner] of layout.corners) {
    const card = cards.get(id);
    if (!card || (id !== story && !overlaps(sight, corner, { x: corner.x + NODE.width, y: corner.y + NODE.height })))
      continue;
    const isLit = lit && (lit.before.has(id) || lit.after.has(id));
    const look = id === pulled?.over ? 'aimed' : !isShown(id) ? 'sifted' : isLit ? 'lit' : lit ? 'unlit' : '';
    nodes.push(
      <NodeView
        key={id}
        card={card}
        corner={corner}
        look={look}
        isLegible={isLegible}
        onPull={onPull}
        step={marks.steps.get(id)}
        isSelected={id === story}
      />,
    );
  }
  return (
    <>
      <div
        ref={scroller}
        class="graph"
        data-layout
        role="listbox"
        aria-label={t`Stories by dependency`}
        aria-activedescendant={story && elementId(story)}
        tabIndex={0}
        onKeyDown={onKeyDown}
        onWheel={zoom.onWheel}
        onPointerDown={(event) => event.target !== scroller.current && pan(event, scroller.current)}
      >
        <div
          class="room"
          role="none"
          onClick={({ target }) => target instanceof Element && !target.closest('.node, .unlink') && select({})}
        >
          <div role="none" style={box(0, 0, width * scale, height * scale)}>
            <div
              ref={canvas}
              class="canvas"
              role="none"
              style={{ ...box(MARGIN * scale, MARGIN * scale), ...text, scale: String(scale) }}
            >
              <Links links={layout.links} sight={sight} marks={marks} pulled={pulled?.points} />
              {nodes}
              {options.canAct && isLegible && story !== undefined && (
                <RemoveLinkButtons links={layout.links} sight={sight} story={story} />
              )}
            </div>
          </div>
        </div>
      </div>
      <footer class="line legend">
        {chain.length > 0 && (
          <span class="line" title={listed(chain, 30)}>
            <span class="swatch chain" />
            <span class="clipped">
              {chain.length === 1
                ? t`Longest remaining chain: 1 story`
                : t`Longest remaining chain: ${chain.length} stories`}
            </span>
          </span>
        )}
        <span class="hint clipped">{options.canAct && t`Drag from a story's side to link it, or press D`}</span>
        {zoom.tools}
      </footer>
    </>
  );
}
