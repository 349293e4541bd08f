import { t } from '@vscode/l10n';
import type { ComponentChildren, JSX } from 'preact';
import { useRef } from 'preact/hooks';
import type { Card } from '../../../src/sprint/board';
import type { TextKey } from '../../../src/sprint/stories/story-draft';
import { isMirrored, type Editable, type StoryEdit } from '../../../src/sprint/stories/story-edit';
import { focusOn, useBoardContext } from '../desk';
import { handleKey } from '../keys';
import { Link, ToolButton } from '../tool';
import { useField, type Field } from './drafts';
import { Checkbox, TextBox } from './elements';

interface FrameProps<Typed> {
  field: Field<Typed>;
  label?: string;
  look?: string;
  children: ComponentChildren;
}

/** Saves the field when the focus leaves it, and shows the error if saving fails. */
function Frame<Typed>({ field, label, look = '', children }: FrameProps<Typed>) {
  const { isDirty, error, theirs, save, overwrite, discard } = field;
  const onFocusOut = ({ currentTarget, relatedTarget }: FocusEvent & { currentTarget: HTMLElement }) => {
    if (!(relatedTarget instanceof Node && currentTarget.contains(relatedTarget))) save();
  };
  return (
    <div
      class={`field ${look}`}
      onFocusOut={onFocusOut}
      onKeyDown={(event) =>
        isDirty &&
        handleKey(event, { Escape: error === undefined ? save : discard, 'Ctrl+Enter': save, 'Ctrl+s': save })
      }
    >
      {label !== undefined && (
        <h3 aria-hidden="true">
          {label} {isDirty && <span class="dirty" title={t`Not saved yet`} />}
        </h3>
      )}
      {children}
      {error !== undefined && (
        <div class="invalid" role="alert">
          <p class="prose">{theirs === undefined ? error : describeChange([theirs].flat().join('\n'))}</p>
          <div class="buttons">
            {theirs === undefined ? (
              <Link text={t`Try Again`} onPress={save} />
            ) : (
              <Link text={t`Keep Mine`} onPress={overwrite} />
            )}
            <Link text={t`Discard Mine`} onPress={discard} />
          </div>
        </div>
      )}
    </div>
  );
}

interface TextProps {
  card: Card;
  name: TextKey;
  label: string;
  placeholder?: string;
  /** If set, Enter saves the field. */
  isOneLine?: boolean;
  look?: 'title' | 'command';
}

export function TextField({ card, name, label, placeholder, isOneLine, look }: TextProps): JSX.Element {
  const field = useField(card, name);
  const canAct = useBoardContext().options.canAct && !isMirrored(card, name);
  return (
    <Frame field={field} look={look} label={look === 'title' ? undefined : label}>
      <TextBox
        isTall={!isOneLine}
        label={label}
        isInvalid={field.error !== undefined}
        placeholder={canAct ? placeholder : t`None`}
        isReadOnly={!canAct}
        value={field.typed}
        onText={field.type}
        onKeyDown={(event) => isOneLine && handleKey(event, { Enter: field.save })}
      />
    </Frame>
  );
}

/** Shows a text box for each criterion, and an empty one for the next. */
export function Criteria({ card }: { card: Card }): JSX.Element {
  const field = useField(card, 'acceptanceCriteria');
  const canAct = useBoardContext().options.canAct && !isMirrored(card, 'acceptanceCriteria');
  const { typed } = field;
  const rows = canAct && typed.at(-1) !== '' ? [...typed, ''] : typed;
  const goTo = (index: number) => focusOn(`.criteria li:nth-child(${index + 1}) vscode-textarea`);
  const keysAt = (index: number) => ({
    Enter() {
      if (rows[index] === '') {
        field.save();
        return;
      }
      if (rows[index + 1] !== '') field.type(rows.toSpliced(index + 1, 0, ''));
      goTo(index + 1);
    },
    ...(rows[index] === '' && index > 0 && { Backspace: () => remove(index) }),
  });
  const remove = (index: number) => {
    // The focus moves first, so that it never leaves the list.
    document.querySelectorAll<HTMLElement>('.criteria vscode-textarea')[Math.max(0, index - 1)]?.focus();
    field.type(typed.toSpliced(index, 1));
  };
  return (
    <Frame field={field} label={t`Acceptance criteria`}>
      <ul class="criteria">
        {rows.map((criterion, index) => {
          const isNext = canAct && index === rows.length - 1;
          return (
            <li key={index}>
              <TextBox
                label={isNext ? t`New criterion` : t`Criterion ${index + 1}`}
                placeholder={isNext ? t`Add a criterion` : ''}
                isReadOnly={!canAct}
                value={criterion}
                onText={(text) => field.type(rows.with(index, text))}
                onKeyDown={(event) => canAct && !event.shiftKey && handleKey(event, keysAt(index))}
              />
              {canAct && !isNext && (
                <ToolButton
                  icon="close"
                  title={t`Remove Criterion ${index + 1}`}
                  onPress={() => {
                    remove(index);
                    field.save();
                  }}
                />
              )}
            </li>
          );
        })}
      </ul>
    </Frame>
  );
}

export function Flag({
  card,
  name,
  label,
}: {
  card: Card;
  name: 'browser' | 'establishesCheck';
  label: string;
}): JSX.Element {
  const { options } = useBoardContext();
  const choose = useChoice(card, name);
  return <Checkbox label={label} value={card[name]} isDisabled={!options.canAct} onChoose={choose} />;
}

/** Saves a choice at once. If the last choice is still being saved, the new one replaces that, and not the card's value. */
export function useChoice<Key extends keyof Editable>(card: Card, key: Key): (to: Editable[Key]) => Promise<boolean> {
  const { act } = useBoardContext();
  const pending = useRef<StoryEdit<Key>>(undefined);
  return async (to) => {
    const edit = { story: card.id, key, from: pending.current ? pending.current.to : card[key], to };
    pending.current = edit;
    const isSaved = await act('edit', edit);
    if (pending.current === edit) pending.current = undefined;
    return isSaved;
  };
}

function describeChange(value: string): string {
  return value === ''
    ? t`While you were editing, this field was cleared in stories.json.`
    : t`While you were editing, this field changed in stories.json to:\n${value}`;
}
