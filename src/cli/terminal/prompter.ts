import { styleText } from 'node:util';
import * as prompts from '@clack/prompts';
import { printable } from '../../process/terminal-text';
import {
  Cancelled,
  requireWords,
  type PromptChoice,
  type Prompter,
  type PromptQuestion,
  type TextQuestion,
} from '../../protocol/prompter';
import { UserError } from '../../sprint/problem';
import { GLYPHS } from '../../sprint/wording';
import { isTerminal, print } from './output';

/** The columns that the prompts' frame takes, and a margin. */
const FRAME_WIDTH = 6;

export function canAsk(): boolean {
  return process.stdin.isTTY && isTerminal(process.stdout);
}

/** Puts questions to a person at a terminal. */
export function terminalPrompter(signal: AbortSignal): Prompter {
  return {
    ...commandPrompter(() => signal),
    warn: (message) => prompts.log.warn(wrap(message)),
    progress: (title, work) => {
      prompts.log.step(title);
      return work((step, line) => {
        if (line === undefined) prompts.log.message(`${step}…`, { spacing: 0 });
      }, signal);
    },
  };
}

/** Asks questions at a terminal, and throws if there is none. Everything else is printed as plain lines. */
export function commandPrompter(signal: () => AbortSignal): Prompter {
  async function ask<T>(
    question: PromptQuestion,
    show: (options: { message: string; signal: AbortSignal }) => Promise<T | symbol>,
  ): Promise<T> {
    if (!canAsk())
      throw new UserError({
        kind: 'needs-terminal',
        cause: question.hint,
        remedy: question.withoutAsking ?? 'Run this in a terminal.',
      });
    const answer = await show({ message: `${printable(question.title)}\n${wrap(question.hint)}`, signal: signal() });
    if (typeof answer === 'symbol') throw new Cancelled();
    return answer;
  }
  const optionsOf = (choices: readonly PromptChoice<unknown>[]) =>
    choices.map(({ label, description, detail = description }, value) => ({
      value,
      label: printable(label),
      hint: detail && printable(detail),
    }));

  const text = ({ value, placeholder, isSecret, validate, ...question }: TextQuestion) =>
    ask<string>(question, ({ message, signal }) =>
      (isSecret ? prompts.password : prompts.text)({
        // Unlike a choice, a text prompt does not draw the frame beside its later lines.
        message: message.replaceAll('\n', `\n${styleText('gray', prompts.S_BAR)}  `),
        initialValue: value,
        placeholder,
        validate: (typed) => validate?.(typed ?? ''),
        signal,
      }),
    );
  return {
    canAsk: canAsk(),
    text,
    async choose(question, choices) {
      const chosen =
        choices[await ask<number>(question, (shown) => prompts.select({ ...shown, options: optionsOf(choices) }))];
      if (!chosen) throw new Cancelled();
      return chosen.value;
    },
    async chooseSeveral(question, choices) {
      // A hint shows only on the row under the cursor, and the user must see what each box stands for.
      const options = optionsOf(choices).map(({ value, label, hint }) => ({
        value,
        label: hint === undefined ? label : `${label}: ${hint}`,
      }));
      const ticked = await ask<number[]>(question, (shown) =>
        prompts.multiselect({ ...shown, options, required: false }),
      );
      return choices.filter((_, index) => ticked.includes(index)).map(({ value }) => value);
    },
    async confirm(question, yes) {
      if (!(await ask<boolean>(question, (shown) => prompts.confirm({ ...shown, active: yes })))) throw new Cancelled();
    },
    markdownFile: (title, usual) => text({ title, hint: 'Which file?', value: usual, validate: requireWords }),
    preview(_, text, ask) {
      print(`${text}\n`);
      return ask();
    },
    tell: print,
    warn: (message) => print(`${GLYPHS['needs-you']} ${message}`),
    progress: (_, work) =>
      work((step, line) => {
        if (line === undefined) print(`${step}…`);
      }, signal()),
  };
}

/** Wraps text between words. The terminal's own wrapping would split words and break the prompt's frame. */
export function wrap(text: string): string {
  const width = Math.max(20, (process.stdout.columns || 80) - FRAME_WIDTH);
  return (printable(text).match(new RegExp(`\\S.{0,${width}}(?=\\s|$)|\\S+`, 'gu')) ?? []).join('\n');
}
