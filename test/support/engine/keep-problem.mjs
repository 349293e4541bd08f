// Runs the built command in this process, and writes the problem that it threw, if any, to a file as JSON.
//   node keep-problem.mjs FILE CLI [ARGUMENT ...]
import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';

const [, file] = process.argv.splice(1, 2);
const problem = await createRequire(import.meta.url)(process.argv[1]).ended;
if (problem) writeFileSync(file, JSON.stringify(problem));
