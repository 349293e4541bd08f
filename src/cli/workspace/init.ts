import * as prompts from '@clack/prompts';
import { describeSetUp, setUp } from '../../features/setup/setup';
import { printable } from '../../process/terminal-text';
import { EXIT } from '../../protocol/exit-codes';
import { Cancelled, type Prompter } from '../../protocol/prompter';
import { UserError } from '../../sprint/problem';
import { CONFIG_FILE, STORIES_FILE } from '../../store/paths';
import { print } from '../terminal/output';
import { canAsk, commandPrompter, terminalPrompter, wrap } from '../terminal/prompter';
import { runInterruptible } from '../terminal/signals';

export function init(workspace: string, yes: boolean): Promise<number> {
  const asks = !yes && canAsk();
  if (asks) prompts.intro('Set up Ralph Sprint');
  return runInterruptible(async (signal) => {
    // With no terminal and no --yes, the suggestions are saved, and nothing is run.
    const result = await setUp(workspace, asks ? terminalPrompter(signal) : acceptingPrompter(signal), {
      tries: asks || yes,
    });
    const output = typeof result.trial === 'string' ? [] : [result.trial.output];
    const summary = `${describeSetUp(result)} The settings are in ${CONFIG_FILE}.`;
    const next = `Plan stories with "ralph-sprint quick-plan", or write them in ${STORIES_FILE}. Then start the loop with "ralph-sprint run".`;
    if (asks) {
      for (const text of [...output, wrap(summary)]) prompts.log.message(printable(text));
      prompts.outro(next);
    } else {
      print(`\n${[...output, `${summary}\n${next}`].join('\n\n')}`);
    }
    return typeof result.trial === 'string' || result.foundation !== undefined ? EXIT.ok : EXIT.failed;
  });
}

/** Returns a prompter that accepts and prints every suggestion. */
function acceptingPrompter(signal: AbortSignal): Prompter {
  const asked = new Set<string>();
  return {
    ...commandPrompter(() => signal),
    text: ({ title, value = '', details = [] }) => {
      // A question is asked again only if its suggestion was not a usable answer.
      if (asked.has(title)) {
        const cause = `Set Up has no suggestion for "${title}".`;
        throw new UserError({
          kind: 'invalid-input',
          cause,
          remedy: 'Run "ralph-sprint init" in a terminal, and enter it yourself.',
        });
      }
      asked.add(title);
      print(`${title}: ${value || 'none'}`);
      for (const line of details) print(`  ${line}`);
      return Promise.resolve(value);
    },
    choose: ({ title }, choices) => {
      const suggested = choices.find(({ asksAgain }) => !asksAgain) ?? choices[0];
      if (!suggested) throw new Cancelled();
      print(`${title}: ${suggested.label}`);
      return Promise.resolve(suggested.value);
    },
    warn: print,
    progress: (title, work) => {
      print(`\n${title}`);
      return work((step, line) => {
        if (line === undefined) print(`  ${step}…`);
      }, signal);
    },
  };
}
