// The form's controls from `@vscode-elements/elements`, with the changes that the page needs.
import '@vscode-elements/elements/dist/vscode-checkbox/index.js';
import '@vscode-elements/elements/dist/vscode-single-select/index.js';
import '@vscode-elements/elements/dist/vscode-textarea/index.js';
import { h, type JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

type Element<Name extends keyof HTMLElementTagNameMap> = HTMLElementTagNameMap[Name];

interface TextBoxProps {
  label: string;
  value: string;
  /** Starts with room for two lines, and not one. */
  isTall?: boolean;
  placeholder?: string;
  isReadOnly?: boolean;
  isInvalid?: boolean;
  onText?: (text: string) => void;
  onKeyDown?: (event: KeyboardEvent) => unknown;
}

export function TextBox({
  isTall = false,
  isReadOnly = false,
  isInvalid = false,
  onText,
  ...props
}: TextBoxProps): JSX.Element {
  const ref = useRef<Element<'vscode-textarea'>>(null);
  useLayoutEffect(() => {
    const element = ref.current;
    void element?.updateComplete.then(() => {
      // The element has no setting that makes it grow with its text. As a part, the page's styles can do that.
      element.wrappedElement.part.add('text');
      element.wrappedElement.ariaInvalid = String(isInvalid);
    });
  }, [isInvalid]);
  const onInput = () => onText?.(ref.current?.value ?? '');
  return h('vscode-textarea', {
    ...props,
    ref,
    rows: 1,
    class: isTall ? 'tall' : '',
    readonly: isReadOnly,
    invalid: isInvalid,
    onInput,
  });
}

interface ChoiceProps<Value> {
  label: string;
  value: Value;
  isDisabled: boolean;
  /** Resolves to false if the change was refused. The control then shows its old value again. */
  onChoose: (value: Value) => Promise<boolean>;
}

export function Checkbox({ label, value, isDisabled, onChoose }: ChoiceProps<boolean>): JSX.Element {
  const ref = useRef<Element<'vscode-checkbox'>>(null);
  // The element copies its label to itself, where ARIA does not allow one. Its input has the label already.
  useLayoutEffect(() => ref.current?.removeAttribute('aria-label'), [label]);
  // The element sets only the attribute of its hidden input, which an input ignores once it has been clicked.
  useLayoutEffect(() => {
    const input = ref.current?.shadowRoot?.querySelector('input');
    if (input) input.checked = value;
  }, [value]);
  const onChange = async () => {
    const box = ref.current;
    if (box && !(await onChoose(box.checked))) box.checked = value;
  };
  // A screen reader clicks the hidden input, and the element listens only to its label.
  const onClick = (event: MouseEvent) => {
    if (!(event.composedPath()[0] instanceof HTMLInputElement)) return;
    event.preventDefault();
    if (isDisabled || !ref.current) return;
    ref.current.checked = !ref.current.checked;
    void onChange();
  };
  const props = { ref, label, checked: value, disabled: isDisabled, 'aria-disabled': isDisabled, onChange, onClick };
  return h('vscode-checkbox', props);
}

export function Select({
  label,
  value,
  options,
  isDisabled,
  onChoose,
}: ChoiceProps<string> & { options: string[] }): JSX.Element {
  const ref = useRef<Element<'vscode-single-select'>>(null);
  const onChange = async () => {
    const select = ref.current;
    if (select && !(await onChoose(select.value))) select.value = value;
  };
  return h(
    'vscode-single-select',
    { ref, label, value, disabled: isDisabled, onChange },
    options.map((option) => h('vscode-option', { key: option, value: option, selected: option === value }, option)),
  );
}
