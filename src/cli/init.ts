import * as prompts from '@clack/prompts';
import { Cancelled, type Interviewer } from '../runner/set-up/interviewer';
import { describeSetUp, setUp } from '../runner/set-up/set-up';
import { printable } from '../runner/terminal-text';
import { Refusal } from '../sprint/problem';
import { CONFIG_FILE, STORIES_FILE } from '../store/paths';
import { EXIT } from '../runner/exit-codes';
import { isTerminal, print } from './output';
import { interruption } from './signals';

export async function init(workspace: string, yes: boolean): Promise<number> {
  const signal = interruption();
  const canAsk = !yes && process.stdin.isTTY && isTerminal(process.stdout);
  try {
    // With nobody to ask and no --yes, the suggestions are written down, and nothing is run.
    const result = await setUp(workspace, canAsk ? asking(signal) : assuming(signal), { tries: canAsk || yes });
    if (typeof result.trial !== 'string') print(`\n${result.trial.output}`);
    print(`\n${describeSetUp(result)}`);
    print(`The settings are in ${CONFIG_FILE}. Write stories in ${STORIES_FILE}, then "ralph-sprint run".`);
    return typeof result.trial === 'string' || result.foundation !== undefined ? EXIT.ok : EXIT.failed;
  } catch (error) {
    if (error instanceof Cancelled || signal.aborted) return EXIT.stopped;
    throw error;
  }
}

function asking(signal: AbortSignal): Interviewer {
  const unlessCancelled = <T>(answer: T | symbol): T => {
    if (typeof answer === 'symbol') throw new Cancelled();
    return answer;
  };
  return {
    ...assuming(signal),
    text: async ({ title, hint, value }) =>
      unlessCancelled<string>(await prompts.text({ message: `${title}. ${hint}`, initialValue: value, signal })),
    choose: async ({ title, hint }, choices) => {
      const options = choices.map((choice, value) => ({ value, label: choice.label, hint: choice.detail }));
      const index = unlessCancelled<number>(
        await prompts.select({ message: printable(`${title}. ${hint}`), options, signal }),
      );
      return (choices[index] ?? choices[0]).value;
    },
    warn: (message) => prompts.log.warn(printable(message)),
  };
}

/** Takes every suggestion, and says so. */
function assuming(signal: AbortSignal): Interviewer {
  const asked = new Set<string>();
  return {
    text: ({ title, value }) => {
      // A question that comes back is one that the suggestion did not settle.
      if (asked.has(title)) {
        const cause = `Set Up has no suggestion for the ${title.toLowerCase()}.`;
        throw new Refusal({ cause, remedy: 'Run "ralph-sprint init" in a terminal, and enter one.' });
      }
      asked.add(title);
      print(`${title}: ${value || 'none'}`);
      return Promise.resolve(value);
    },
    choose: ({ title }, [first]) => {
      print(`${title}: ${first.label}`);
      return Promise.resolve(first.value);
    },
    warn: print,
    progress: (title, work) => {
      print(`\n${title}`);
      return work((step) => print(`  ${step}…`), signal);
    },
  };
}
