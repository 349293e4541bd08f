import type { JSX } from 'preact';
import { Icon } from '../controls';
import type { Row } from './rows';
import { describeStory, menuContext, Story, type StoryOptions } from './story';

export function elementId(key: string): string {
  return encodeURIComponent(key);
}

export function TreeRow({
  row,
  onClick,
  onFocus,
  ...options
}: StoryOptions & { row: Row } & Record<'onClick' | 'onFocus', (row: Row) => void>): JSX.Element {
  const twistie = row.isOpen !== undefined && <Icon name={row.isOpen ? 'chevron-down' : 'chevron-right'} />;
  return (
    <div
      id={elementId(row.key)}
      class={`row ${row.kind}`}
      role="treeitem"
      aria-label={labelOf(row)}
      aria-level={row.level}
      aria-posinset={row.position}
      aria-setsize={row.siblings}
      aria-expanded={row.isOpen}
      aria-selected={options.isFocused}
      data-vscode-context={row.kind === 'story' ? menuContext(row.card) : undefined}
      onClick={() => onClick(row)}
      onFocusIn={() => onFocus(row)}
    >
      {row.kind === 'group' && (
        <div class="line">
          {twistie}
          <span class="clipped">{row.text}</span>
          <span class="count">{row.count}</span>
        </div>
      )}
      {row.kind === 'story' && <Story card={row.card} twistie={twistie} {...options} />}
      {row.kind === 'detail' && (
        <div class={`line ${(row.action ?? row.leadsTo) ? 'pressable' : ''}`} title={row.action?.title}>
          <Icon name={row.mark.icon} tone={row.mark.tone} />
          <span class="prose">{row.text}</span>
        </div>
      )}
    </div>
  );
}

function labelOf(row: Row): string {
  switch (row.kind) {
    case 'group':
      return `${row.text}, ${row.count}`;
    case 'story':
      return describeStory(row.card);
    case 'detail':
      return `${row.label}: ${row.text}`;
  }
}
