// The branch may have been wound back since the last run. Nothing here writes, since the user may be about to put that
// right. It runs git, so the workspace must be trusted.
import { Branch } from '../git/branch';
import { Repository } from '../git/repository';
import { childEnvironment } from '../process/environment';
import { withoutCommits, type Board } from '../sprint/board';
import { readBoard } from './decisions';

/** The board as the next run would find it. */
export async function readConfirmedBoard(workspace: string): Promise<Board> {
  const board = await readBoard(workspace);
  return withoutCommits(board, await lostCommits(workspace, board));
}

/** The landed commits that are no longer on the branch. A live runner journals them itself. */
export async function lostCommits(workspace: string, board: Board): Promise<string[]> {
  const commits = board.cards.flatMap(({ landed }) => landed?.commit ?? []);
  if (board.running || commits.length === 0) return [];
  const repository = await Repository.open(workspace, childEnvironment());
  const branch = repository instanceof Repository ? new Branch(repository, board.branch) : undefined;
  // A branch that has gone may well have been merged.
  if (!branch || !(await branch.tip())) return [];
  const onBranch = await branch.holding(commits);
  return commits.filter((commit) => !onBranch.has(commit));
}
