import type { Board, Card } from '../sprint/board';
import { plannedOrder } from '../sprint/schedule';
import { Secrets } from '../sprint/secrets';
import { readConfig } from '../store/config-file';
import { Journal } from '../store/journal';
import { readSprint } from '../store/stories-file';
import { brief, readBuilderTemplate } from './briefing';
import { readBoard, requireRunnable } from './decisions';
import {
  requireAgent,
  requireBranch,
  requireCommit,
  requireIdentity,
  requireRepository,
  requireStories,
} from './preflight';

export interface Preview {
  board: Board;
  agent: string;
  order: Card[];
  firstPrompt: string | undefined;
}

/** What a run would do. It refuses what a run would refuse at its start, and writes nothing. */
export async function preview(workspace: string, only?: string): Promise<Preview> {
  const board = await readBoard(workspace);
  const config = readConfig(workspace);
  requireStories(workspace, readSprint(workspace));
  const repository = await requireRepository(workspace);
  const branch = await requireBranch(workspace, repository, board.branch);
  if (!(await branch.tip())) await requireCommit(repository);
  const agent = requireAgent(workspace, config).name;
  await requireIdentity(repository);
  if (only !== undefined) requireRunnable(board, only);

  const order = plannedOrder(board).filter(({ id }) => only === undefined || id === only);
  const [first] = order;
  const ledger = new Journal(workspace, board.branch).read();
  const sources = { workspace, config, template: readBuilderTemplate(workspace), secrets: new Secrets(process.env) };
  return {
    board,
    agent,
    order,
    firstPrompt: first && sources.secrets.mask(brief(sources, board, first, ledger).prompt),
  };
}
