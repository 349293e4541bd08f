import { inspectChange } from '../gate/guard/guard';
import type { Revision } from '../git/repository';
import { isOpen, toBoard } from '../sprint/board';
import type { GuardFinding } from '../sprint/guard-finding';
import { recordOf } from '../sprint/ledger';
import { Refusal } from '../sprint/problem';
import type { Story } from '../sprint/stories';
import { describeFinding } from '../sprint/wording';
import { readSprint } from '../store/stories-file';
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
  const scripts = [config.checkScript, story.check, ...openChecks(run)].filter((script) => typeof script === 'string');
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

/** A story that weakened the check of a later one would let that one be verified with no work. */
function openChecks({ workspace, journal }: Run): (string | undefined)[] {
  try {
    const { cards } = toBoard(readSprint(workspace), journal.read(), true);
    return cards.filter(isOpen).map(({ check }) => check);
  } catch (error) {
    // The user is in the middle of an edit, which the next pick reports.
    if (error instanceof Refusal) return [];
    throw error;
  }
}

/** An approval covers each file as it was in the held commit, and no later edit to it. */
async function approvalOf({ repository, journal }: Run, story: Story, made: Revision) {
  const { approved } = recordOf(journal.read(), story.id);
  const tree = approved && (await repository.treeOf(approved));
  if (!tree) return undefined;
  const editedSince = new Set(await repository.changedFiles(tree, made.tree));
  return (file: string) => !editedSince.has(file);
}
