#!/usr/bin/env node
import '../protocol/translation';
import { CommanderError } from 'commander';
import { EXIT } from '../protocol/exit-codes';
import { toProblem, type Problem } from '../sprint/problem';
import { findWorkspace } from '../store/paths';
import { reservedAround } from '../store/reserved-lanes';
import { wasCleaned } from '../store/spare-copies';
import { compileGrammarsQuickly } from '../syntax/quick-compile';
import { configureFetch } from './network/global-fetch';
import { programFor } from './program';
import { printProblem } from './terminal/output';

/** A reserved lane may hold a copy of `.ralph/`, which is not the sprint's. */
const workspace = reservedAround(process.cwd())?.workspace ?? findWorkspace(process.cwd());

async function main(): Promise<void> {
  const program = programFor(workspace);
  program.hook('preAction', async (_, command) => {
    if (!wasCleaned(workspace) || command.name() === 'init') return;
    const restored = await (await import('../project/board/restore-files')).restoreSprintFiles(workspace);
    if (restored !== undefined) process.stderr.write(`${restored}\n`);
  });
  // Left to itself, commander drops one argument too few on Electron, which is what desktop VS Code runs this with.
  await program.parseAsync(process.argv, { from: 'node' });
}

function fail(error: unknown): Problem | undefined {
  const problem = error instanceof CommanderError ? undefined : toProblem(error);
  if (problem) printProblem(problem);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.ok : EXIT.refused;
  return problem;
}

// Run by the editor's own program, Node would take an .asar file in a lane for a folder, and fail to remove it.
Object.assign(process, { noAsar: true });

// A reader that has gone, as in `run | head` or a closed terminal, must not crash a run that has work to save.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);

configureFetch();
compileGrammarsQuickly();

/** Resolves when the command ends, with the problem that it threw, if any. */
export const ended: Promise<Problem | undefined> = main().then(() => undefined, fail);
