import type { Lane } from '../git/lane';
import { removeKeptLocks, removeLandingLock } from '../git/locks';
import { recordOf } from '../sprint/ledger';
import { Journal } from '../store/journal';
import { safeName } from '../store/paths';
import type { Run } from './context';
import { baseOf, keepLeftover, saveSnapshot, secretTest } from './work';
import type { Project } from './workshop';

/** Brings the journal in line with git, and saves what a killed runner left in its lane. Its orphans have been ended. */
export async function recover(run: Run): Promise<void> {
  const { repository, journal, branch } = run;
  const records = [...journal.read().stories];
  removeKeptLocks(repository, safeName(branch.name));
  for (const [, { landing }] of records) if (landing) removeLandingLock(repository, branch.name, landing.commit);
  for (const number of run.lanes.unreserved()) await saveInterruptedTurn(run, (await run.lanes.at(number)).lane);

  const onBranch = await branch.holding(records.flatMap(([, { landing }]) => landing?.commit ?? []));
  for (const [story, { attempt, landing }] of records) {
    if (landing && onBranch.has(landing.commit)) journal.append({ type: 'landed', story });
    else if (attempt) journal.append({ type: 'attempt-ended', story, counts: false });
  }
  await noteUnlanded(run);
}

/** A story whose commit has been wound off the branch is no longer verified. */
export async function noteUnlanded({ journal, branch }: Run): Promise<void> {
  const records = [...journal.read().stories];
  const onBranch = await branch.holding(records.flatMap(([, { landed }]) => landed?.commit ?? []));
  for (const [story, { landed }] of records) {
    if (landed && !onBranch.has(landed.commit)) journal.append({ type: 'unlanded', story });
  }
}

/** Moves the runner out of a lane that has been reserved, and back into one that has been released. */
export async function takeFreeLane(run: Run): Promise<void> {
  run.workshop = await run.lanes.free();
  await saveInterruptedTurn(run, run.workshop.lane);
}

export async function saveInterruptedTurn({ workspace, repository, secrets }: Project, lane: Lane): Promise<void> {
  if (!lane.turn) return;
  await lane.endTurn(async (snapshot, turn) => {
    // The turn may belong to another sprint than the current one.
    const journal = new Journal(workspace, turn.branch);
    if (turn.last !== undefined) {
      if (snapshot.tree !== turn.last) await keepLeftover({ repository, journal }, turn, snapshot.tree);
      return;
    }
    const base = await baseOf({ repository }, turn);
    const { report } = recordOf(journal.read(), turn.story);
    await saveSnapshot({ repository, journal }, turn.story, base, snapshot, report);
  }, secretTest({ secrets }));
}
