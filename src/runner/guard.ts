import { inspectChange } from '../gate/guard/guard';
import type { Revision } from '../git/repository';
import type { GuardFinding } from '../sprint/guard-finding';
import { recordOf } from '../sprint/ledger';
import type { Story } from '../sprint/stories';
import { describeFinding } from '../sprint/wording';
import type { Run } from './context';

/** What the guard holds a commit for, and what it only notes, by the user's settings and approvals. */
export async function guard(
  run: Run,
  story: Story,
  base: Revision,
  made: Revision,
): Promise<{ holds: GuardFinding[]; notes: string[] }> {
  const { repository, config, secrets } = run;
  if (config.guard.mode === 'off') return { holds: [], notes: [] };
  const scripts = [config.checkScript, story.check].filter((script) => typeof script === 'string');
  const isApproved = await approvalOf(run, story, made);
  const rules = { scripts, protect: config.guard.protect, mayChange: story.mayChange, isApproved };
  const { holds, notes } = await inspectChange(repository, { from: base.tree, to: made.tree }, rules);

  const mayLand = config.guard.mode === 'warn' || story.establishesCheck;
  const noted = (mayLand ? [...holds, ...notes] : notes).map((finding) => secrets.mask(describeFinding(finding)));
  return {
    holds: mayLand ? [] : holds.map((finding) => ({ ...finding, lines: finding.lines.map(secrets.mask) })),
    notes: isApproved ? ['You approved a change that the guard had held.', ...noted] : noted,
  };
}

/** An approval covers each file as it was in the held commit, and no later edit to it. */
async function approvalOf({ repository, journal }: Run, story: Story, made: Revision) {
  const { approved } = recordOf(journal.read(), story.id);
  const tree = approved && (await repository.treeOf(approved));
  if (!tree) return undefined;
  const editedSince = new Set(await repository.changedFiles(tree, made.tree));
  return (file: string) => !editedSince.has(file);
}
