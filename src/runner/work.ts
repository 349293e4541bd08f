// A story's work between attempts: kept under a ref, and moved along as the branch moves.
import { Branch } from '../git/branch';
import type { Turn } from '../git/lane-memory';
import type { Revision } from '../git/repository';
import type { Snapshot } from '../git/snapshot';
import type { Work } from '../sprint/events';
import { recordOf } from '../sprint/ledger';
import type { Report } from '../sprint/report';
import { safeName } from '../store/paths';
import type { Run } from './context';

type Keeper = Pick<Run, 'repository' | 'journal'>;

/** Work, or none, as a tree to put in a lane. */
export interface Change {
  base: Revision;
  tree: string;
  conflicts: string[];
}

export function isEmpty({ base, tree }: Change): boolean {
  return tree === base.tree;
}

/** Keeps a change under a ref and journals it. With a report, it awaits the gate. */
export async function saveChange(
  run: Keeper,
  story: string,
  change: Change,
  report?: Report,
): Promise<Work | undefined> {
  const { repository, journal } = run;
  const base = change.base.commit;
  let work: Work | undefined;
  if (!isEmpty(change)) {
    const commit = await repository.commitTree(change.tree, base, `Work in progress on ${story}`);
    await keep(run, story, commit);
    work = { base, commit, conflicts: change.conflicts };
  }
  journal.append({ type: 'work-saved', story, work, report });
  return work;
}

export async function keep({ repository, journal }: Keeper, story: string, commit: string): Promise<void> {
  await repository.keep(commit, `${safeName(journal.branch)}/${safeName(story)}`);
}

/** What a turn's work sits on. */
export async function baseOf({ repository }: Pick<Run, 'repository'>, turn: Turn | undefined): Promise<Revision> {
  const commit = turn?.base ?? '';
  return { commit, tree: (await repository.treeOf(commit)) ?? '' };
}

/** Keeps what a lane held after its story had done with it, and returns the commit. */
export async function keepLeftover(run: Keeper, { story, base }: Turn, tree: string): Promise<string> {
  const commit = await run.repository.commitTree(tree, base, `Left in the lane after ${story}`);
  await keep(run, story, commit);
  return commit;
}

/** Tells a file that must not be copied into the repository. */
export function secretTest({ secrets }: Pick<Run, 'secrets'>): (text: string) => boolean {
  return (text) => secrets.mask(text) !== text;
}

/** Saves what an agent left in the lane. Commits that it put on the sprint branch have passed no gate, and come off. */
export async function saveSnapshot(
  run: Keeper,
  story: string,
  base: Revision,
  { tree, commits }: Snapshot,
  report?: Report,
): Promise<Change> {
  const { repository, journal } = run;
  await new Branch(repository, journal.branch).takeOff(commits, base.commit, (commit) => keep(run, story, commit));
  const hadConflicts = Boolean(recordOf(journal.read(), story).work?.conflicts.length);
  const change = { base, tree, conflicts: hadConflicts ? await repository.withMarkers(base.commit, tree) : [] };
  await saveChange(run, story, change, report);
  return change;
}

/** The story's work so far, made again on the tip if that has moved. */
export async function changeOn(run: Keeper, story: string, tip: Revision): Promise<Change> {
  const { repository, journal } = run;
  const { work, report } = recordOf(journal.read(), story);
  // The user may have deleted the ref, and git the commit.
  const tree = work && (await repository.treeOf(work.commit));
  if (!work || tree === undefined) return { base: tip, tree: tip.tree, conflicts: [] };
  if (work.base === tip.commit) return { base: tip, tree, conflicts: work.conflicts };

  const replayed = await repository.replay(work, tip);
  const change = {
    base: tip,
    tree: replayed.tree,
    conflicts: [...new Set([...work.conflicts, ...replayed.conflicts])],
  };
  await saveChange(run, story, change, report);
  return change;
}
