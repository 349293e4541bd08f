import { styleText } from 'node:util';
import * as prompts from '@clack/prompts';
import { Cancelled, type Interviewer, type Question } from '../runner/set-up/interviewer';
import { describeSetUp, setUp } from '../runner/set-up/set-up';
import { printable } from '../runner/terminal-text';
import { Refusal } from '../sprint/problem';
import { CONFIG_FILE, STORIES_FILE } from '../store/paths';
import { EXIT } from '../runner/exit-codes';
import { isTerminal, print } from './output';
import { interruption } from './signals';

/** The columns that the prompts' frame takes, and a margin. */
const FRAME_WIDTH = 6;

export async function init(workspace: string, yes: boolean): Promise<number> {
  const signal = interruption();
  const canAsk = !yes && process.stdin.isTTY && isTerminal(process.stdout);
  if (canAsk) prompts.intro('Set up Ralph Sprint');
  try {
    // With nobody to ask and no --yes, the suggestions are written down, and nothing is run.
    const result = await setUp(workspace, canAsk ? asking(signal) : assuming(signal), { tries: canAsk || yes });
    const output = typeof result.trial === 'string' ? [] : [result.trial.output];
    const summary = `${describeSetUp(result)} The settings are in ${CONFIG_FILE}.`;
    const next = `Write stories in ${STORIES_FILE}, then "ralph-sprint run".`;
    if (canAsk) {
      for (const text of [...output, wrap(summary)]) prompts.log.message(printable(text));
      prompts.outro(next);
    } else {
      print(`\n${[...output, `${summary}\n${next}`].join('\n\n')}`);
    }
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
    text: async (question) => {
      // Unlike a choice, a text prompt does not draw the frame beside its later lines.
      const message = wording(question).replaceAll('\n', `\n${styleText('gray', prompts.S_BAR)}  `);
      return unlessCancelled<string>(await prompts.text({ message, initialValue: question.value, signal }));
    },
    choose: async (question, choices) => {
      const options = choices.map((choice, value) => ({ value, label: choice.label, hint: choice.detail }));
      const index = unlessCancelled<number>(await prompts.select({ message: wording(question), options, signal }));
      return (choices[index] ?? choices[0]).value;
    },
    warn: (message) => prompts.log.warn(wrap(message)),
    progress: (title, work) => {
      prompts.log.step(title);
      return work((step) => prompts.log.message(`${step}…`, { spacing: 0 }), signal);
    },
  };
}

function wording({ title, hint }: Question): string {
  return `${title}\n${wrap(hint)}`;
}

/** Breaks between words, where the terminal would break inside them and inside the frame. */
function wrap(text: string): string {
  const width = Math.max(20, (process.stdout.columns || 80) - FRAME_WIDTH);
  return (printable(text).match(new RegExp(`\\S.{0,${width}}(?=\\s|$)|\\S+`, 'gu')) ?? []).join('\n');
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
