#!/usr/bin/env node
import { Command, CommanderError, InvalidArgumentError } from 'commander';
import { version } from '../../package.json';
import { toProblem } from '../sprint/problem';
import { findWorkspace } from '../store/paths';
import { check } from './check';
import { allow, answer, approve, guide, retry, retryNow, skip, stop } from './decisions';
import { EXIT, EXIT_CODES_HELP } from '../runner/exit-codes';
import { init } from './init';
import { printProblem } from './output';
import { dryRun, run } from './run';
import { status } from './status';

const workspace = findWorkspace(process.cwd());
const program = new Command('ralph-sprint')
  .description('Runs AI coding agents through a sprint of stories. Done means a commit that passed your check.')
  .version(version)
  .showHelpAfterError('Run "ralph-sprint --help" for the commands.')
  .enablePositionalOptions()
  .exitOverride();

/** An action for commander, from a command that returns an exit code. */
function exiting<Args extends unknown[]>(command: (...args: Args) => Promise<number>) {
  return async (...args: Args) => {
    process.exitCode = await command(...args);
  };
}

function wholeNumber(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number of iterations, 1 or more.');
  return Number(text);
}

program
  .command('init')
  .description('set the workspace up: find the agent, choose the check, and try it in a lane')
  .option('-y, --yes', 'take every suggestion without asking')
  .action(exiting((options: { yes?: true }) => init(workspace, options.yes ?? false)));

program
  .command('run')
  .description('run the sprint until nothing more can start')
  .argument('[N]', 'N iterations at most', wholeNumber)
  .option('--story <ID>', 'run only this story')
  .option('--dry-run', 'show the order and the first prompt, and run nothing')
  .addHelpText('after', EXIT_CODES_HELP)
  .action(
    exiting((iterations: number | undefined, { story, ...options }: { story?: string; dryRun?: true }) =>
      options.dryRun ? dryRun(workspace, story) : run(workspace, { iterations, story }),
    ),
  );

program
  .command('status')
  .description('show the board')
  .option('--json', 'print JSON')
  .action(exiting((options: { json?: true }) => status(workspace, options.json ?? false)));

program
  .command('stop')
  .description("stop the workspace's runner, and return once it has gone")
  .action(() => stop(workspace));

program
  .command('retry')
  .description('give a story a new set of attempts')
  .argument('<ID>')
  .action((id: string) => retry(workspace, id));

program
  .command('answer')
  .description('the same, with your answer or guidance in its later prompts')
  .argument('<ID>')
  .argument('<TEXT...>')
  // An answer may well start with a dash: "--force is fine".
  .allowUnknownOption()
  .action((id: string, words: string[]) => answer(workspace, id, words.join(' ')));

program
  .command('guide')
  .description("add to every story's later prompts, or to one's")
  .argument('<TEXT...>')
  .option('--story <ID>', 'only for this story')
  .action((words: string[], { story }: { story?: string }) => guide(workspace, story, words.join(' ')));

program
  .command('allow')
  .description("let agents run what a story's agent was denied, and retry it")
  .argument('<ID>')
  .argument('[PREFIX...]', 'how the commands start, each in quotes; by default, as status suggests')
  .action((id: string, prefixes: string[]) => allow(workspace, id, prefixes));

program
  .command('retry-now')
  .description('end the wait for a usage limit or an outage')
  .action(() => retryNow(workspace));

program
  .command('skip')
  .description('leave a story out; it then holds up nothing')
  .argument('<ID>')
  .action((id: string) => skip(workspace, id));

program
  .command('approve')
  .description('accept what waits for your yes')
  .argument('<ID>')
  .action((id: string) => approve(workspace, id));

program
  .command('check')
  .description('run the check in your checkout')
  .option('--json', 'print JSON, with diagnostics')
  .action(exiting((options: { json?: true }) => check(workspace, options.json ?? false)));

// A reader that has gone, as in `run | head` or a closed terminal, must not crash a run that has work to save.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);

program.parseAsync().catch((error: unknown) => {
  if (!(error instanceof CommanderError)) printProblem(toProblem(error));
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.ok : EXIT.refused;
});
