import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import Mocha from 'mocha';

/** VS Code calls this in the extension host. It runs the tests that run.mjs bundled beside this file. */
export async function run(): Promise<void> {
  const mocha = new Mocha({ ui: 'bdd', timeout: 120_000, slow: 10_000 });
  const files = readdirSync(__dirname).filter((name) => name.endsWith('.test.js'));
  for (const name of files.sort()) mocha.addFile(join(__dirname, name));

  let tests = 0;
  const failures = await new Promise<number>((resolve) => mocha.run(resolve).on('pass', () => tests++));
  if (failures > 0) throw new Error(`${failures} of the extension's tests failed.`);
  if (tests === 0) throw new Error('No test ran.');
}
