import { Branch } from '../git/branch';
import { Repository } from '../git/repository';
import { childEnvironment } from '../process/environment';
import { toBoard, type Board } from '../sprint/board';
import { enter } from '../sprint/ledger';
import { Journal } from '../store/journal';
import { readSprint } from '../store/stories-file';
import { readBoard } from './decisions';

/**
 * The board as the next run would find it, where the branch has been wound back since the last. It writes nothing,
 * since the user may be about to put the branch right. It runs git, so the workspace must be trusted.
 */
export async function readConfirmedBoard(workspace: string): Promise<Board> {
  const board = await readBoard(workspace);
  const commits = board.cards.flatMap(({ landed }) => landed?.commit ?? []);
  if (board.running || commits.length === 0) return board;
  const repository = await Repository.open(workspace, childEnvironment());
  const branch = repository instanceof Repository ? new Branch(repository, board.branch) : undefined;
  // A branch that has gone may well have been merged.
  if (!branch || !(await branch.tip())) return board;

  const onBranch = await branch.holding(commits);
  const gone = board.cards.filter(({ landed }) => landed && !onBranch.has(landed.commit));
  if (gone.length === 0) return board;
  const ledger = gone.reduce(
    (before, { id }) => enter(before, { at: Date.now(), event: { type: 'unlanded', story: id } }),
    new Journal(workspace, board.branch).read(),
  );
  return toBoard(readSprint(workspace), ledger, false);
}
