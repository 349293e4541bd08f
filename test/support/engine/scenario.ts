// A small sprint with most of what a crash can interrupt: a failed attempt, carried work, a landing and the tick.
import assert from 'node:assert/strict';
import { audit, auditInterrupted, createAuditedProject, type AuditedProject } from './audit';
import type { Command } from './command';
import type { Plan } from './project';

/** Only the first attempt adds a file that git ignores, and only the second has something to teach. */
const AGENT = `sign
  if [ "$RALPH_ATTEMPT" = 1 ]; then
    botch; [ -e src/tried ] || { touch src/forced.gen && git add --force src/forced.gen && touch src/tried; }
  else
    work; report '{ "summary": "It works", "learnings": ["Mind the gap"] }'
  fi`;

export function createScenario(plan: Plan = {}): AuditedProject {
  return createAuditedProject({ agent: { A: AGENT }, ...plan });
}

/** Runs again, and expects what a run with no fault leaves. At most one agent may have had to go again. */
export async function finishScenario(project: AuditedProject): Promise<void> {
  await project.ralph('run').exits(0);
  await audit(project, { A: 'done verified 2' }, ['A']);
  assert.ok(project.files().includes('src/forced.gen'), 'A file that the agent added by force was lost.');
  assert.equal(project.read('.ralph/learnings.md'), '# Learnings\n\n- Mind the gap\n');
  assert.ok(project.stage.turns().length <= 3, `Too many turns: ${project.stage.turns().join(', ')}`);
}

/** The run has come through, or else has stopped with these words. Either way the next one ends as it should. */
export async function stopsClearly(project: AuditedProject, run: Command, words: RegExp): Promise<void> {
  if ((await run.ended) !== 0) assert.match((await run.exits(2)).stderr, words);
  assert.deepEqual(await project.processes(), []);
  auditInterrupted(project);
  await finishScenario(project);
}
