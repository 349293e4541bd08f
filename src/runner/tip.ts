import type { Tip } from '../git/branch';
import type { Failure } from '../sprint/events';
import { Refusal, type Problem } from '../sprint/problem';
import { shortCommit } from '../sprint/text';
import { configRefusal } from '../store/config-file';
import { RunEnd, type Run } from './context';
import { noteUnlanded } from './recovery';
import { shellWord } from './terminal-text';
import type { Job } from './workshop';

/** Reads the tip, and brings the journal in line with it: anyone may have moved the branch. */
export async function currentTip(run: Run): Promise<Tip> {
  const { branch } = run;
  const tip = await branch.tip();
  if (!tip) {
    const restore = `git branch ${shellWord(branch.name)} ${branch.lastSeen ?? 'HEAD'}`;
    const cause = `The branch ${branch.name} was deleted during the run.`;
    throw new Refusal({ cause, remedy: `Restore it with "${restore}", or run again to start it afresh from HEAD.` });
  }
  await noteUnlanded(run);
  return tip;
}

/** Ends the run unless the tip works as it is: otherwise every story would fail for something that it did not do. */
export async function requireGreenTip(run: Run, tip: Tip, job: Job): Promise<void> {
  const { checkScript } = run.config;
  if (checkScript !== null && run.workshop.hasPassed(tip, checkScript)) return;
  const failure = await run.workshop.verify(tip, job);
  if (failure) throw brokenTip(run, tip, failure);
}

export function brokenTip({ workspace, branch }: Run, tip: Tip, failure: Failure): RunEnd {
  const isSetup = failure.cause === 'setup';
  const { problem: found } = configRefusal(workspace, {
    path: [isSetup ? 'setupScript' : 'checkScript'],
    cause: `${failure.headline.replace(/\.$/, '')} on ${branch.name} (${shortCommit(tip.commit)}), before any story had changed it.`,
    remedy: isSetup
      ? 'Mend "setupScript", or list the untracked files that it needs in "copyFiles".'
      : 'Commit a mend to that branch, add a story with "establishesCheck", or see that "setupScript" and "copyFiles" give a lane all that the check needs.',
  });
  const problem: Problem = { ...found, kind: 'red-check', output: failure.output };
  return new RunEnd({ kind: 'refused', problem, failure });
}
