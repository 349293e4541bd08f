// Gathers the facts for the sprint report. It runs git, so the workspace must be trusted.
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { describeUnreadTests } from '../../gate/guard/unread-languages';
import { Branch } from '../../git/branch';
import { readFollowedBoard } from '../../project/board/follow-git';
import { openRepositories, type RepoLocation } from '../../project/repos/locations';
import { branchLabel } from '../../project/repos/repos';
import type { Board } from '../../sprint/board';
import type { ReportFacts } from '../../sprint/history/sprint-report';
import { Secrets } from '../../sprint/secrets';
import { shortCommit } from '../../sprint/text';
import { aboutRepo } from '../../sprint/wording';
import { HistoryReader } from '../../store/history-reader';
import { Journal } from '../../store/journal';
import { ensureRunFolder } from '../../store/paths';
import { writeAtomically } from '../../store/whole-file';

export async function readReportFacts(workspace: string): Promise<ReportFacts> {
  const board = await readFollowedBoard(workspace);
  const history = new HistoryReader(workspace, board.branch).read();
  // Both sources are needed: other machines' attempts are not in this history, and an undone story has no `landed`.
  const { stories, passedCommits } = new Journal(workspace, board.branch).read();
  const landings = [
    ...history.attempts.map(({ landing }) => landing),
    ...[...stories.values()].map(({ landed }) => (landed?.landedAs === undefined ? landed : undefined)),
  ];
  const gated = new Set([...passedCommits, ...landings.flatMap((landing) => landing?.commit ?? [])]);
  const repos = await Promise.all(
    (await openRepositories(workspace)).map(async (repo) => ({
      name: repo.name,
      warnings: await branchWarnings(repo, board, gated),
    })),
  );
  const now = board.running ? Date.now() : history.latest;
  return { board, history, repos, now, mask: new Secrets(process.env).mask };
}

/** `file` is relative to the workspace. */
export function writeReport(workspace: string, file: string, text: string): void {
  ensureRunFolder(workspace);
  mkdirSync(path.dirname(path.join(workspace, file)), { recursive: true });
  writeAtomically(path.join(workspace, file), text);
}

async function branchWarnings(
  { name, repository }: Pick<RepoLocation, 'name' | 'repository'>,
  board: Board,
  gated: ReadonlySet<string>,
): Promise<string[]> {
  const baseline = new Map(board.baselines).get(name);
  if (baseline === undefined) return [];
  const branch = new Branch(repository, board.branch);
  const [tip, named] = [await branch.tip(), branchLabel({ name, branch })];
  if (!tip) return [`The branch ${named} has been deleted.`];
  const isGated = tip.commit === baseline || gated.has(tip.commit);
  const unread = describeUnreadTests(await repository.git.list(['ls-tree', '-r', '-z', '--name-only', tip.commit]));
  return [
    ...(isGated ? [] : [`The last commit on ${named}, ${shortCommit(tip.commit)}, did not go through the gate.`]),
    ...(unread === undefined ? [] : [aboutRepo(unread, name)]),
  ];
}
