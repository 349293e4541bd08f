import type { Tip } from '../git/branch';
import type { Failure } from '../sprint/events';
import { Refusal } from '../sprint/problem';
import { shortCommit } from '../sprint/text';
import { configRefusal } from '../store/config-file';
import { logsFolder } from '../store/logs';
import { tryHook } from './commit';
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
  if (tip.commit !== branch.lastSeen) await noteUnlanded(run);
  branch.lastSeen = tip.commit;
  return tip;
}

/** Ends the run unless the tip works as it is: otherwise every story would fail for something that it did not do. */
export async function requireGreenTip(run: Run, tip: Tip, job: Job): Promise<void> {
  const { checkScript } = run.config;
  if (checkScript !== null && run.workshop.hasPassed(tip, checkScript)) return;
  const failure = await run.workshop.verify(tip, job);
  if (failure) throw brokenTip(run, tip, failure);
}

/** A story has failed for the last time. If the tip now fails too, the machine was to blame: a database died, say. */
export async function requireSoundMachine(run: Run, story: string, tip: Tip, last: Failure, job: Job): Promise<void> {
  run.workshop.forgetPasses();
  const onTip = { ...job, logs: logsFolder(run.branch.name) };
  const failure = await (last.cause === 'hook' ? tryHook(run, tip, onTip) : run.workshop.verify(tip, onTip));
  if (!failure) return;
  run.journal.append({ type: 'refunded', story });
  if (failure.cause === 'hook') {
    throw new Refusal({
      cause: `The pre-commit hook fails on ${run.branch.name} (${shortCommit(tip.commit)}) with nothing changed.`,
      remedy: `Mend the hook, or have "setupScript" install what it needs, and run again. ${story} has its attempts back.`,
      output: failure.output,
    });
  }
  const remedy = `It passed earlier, so look for what has changed on this machine, and run again. ${story} has its attempts back.`;
  throw brokenTip(run, tip, failure, remedy);
}

/** With a `remedy`, the fault is known not to be in the code or the settings. */
export function brokenTip({ workspace, branch, journal }: Run, tip: Tip, failure: Failure, remedy?: string): RunEnd {
  const isSetup = failure.cause === 'setup';
  const { isOwnBranch, iterations } = journal.read();
  const commit = isOwnBranch && iterations === 0 ? 'commit a mend' : 'commit a mend to that branch';
  const usual = isSetup
    ? 'Mend "setupScript", or list the untracked files that it needs in "copyFiles".'
    : `Correct "checkScript", ${commit}, or add a story with "establishesCheck". A lane has only what is committed, set up or in "copyFiles".`;
  const { problem } = configRefusal(workspace, {
    path: [isSetup ? 'setupScript' : 'checkScript'],
    cause: `${failure.headline.replace(/\.$/, '')} on ${branch.name} (${shortCommit(tip.commit)}), before any story had changed it.`,
    remedy: remedy ?? usual,
  });
  const kind = remedy === undefined ? 'red-check' : 'broken-machine';
  return new RunEnd({ kind: 'refused', problem: { ...problem, kind, output: failure.output }, failure });
}
