import type { Board, Card } from '../sprint/board';
import { plannedOrder } from '../sprint/schedule';
import { Secrets } from '../sprint/secrets';
import { readConfig } from '../store/config-file';
import { Journal } from '../store/journal';
import { readSprint } from '../store/stories-file';
import { brief, readBuilderTemplate } from './briefing';
import { readBoard, requireRunnable } from './decisions';
import {
  requireBranch,
  requireCommit,
  requireIdentity,
  requireOneRepository,
  requireRepository,
  requireStories,
} from './preflight';
import { hireFor, storiesIn, type Scope } from './start';

export interface Preview {
  board: Board;
  agent: string;
  order: Card[];
  firstPrompt: string | undefined;
}

/** What a run would do. It refuses what a run would refuse at its start, and writes nothing. */
export async function preview(workspace: string, scope: Scope = {}): Promise<Preview> {
  const { story: only, interactive } = scope;
  const board = await readBoard(workspace);
  const config = readConfig(workspace);
  requireStories(workspace, readSprint(workspace));
  requireOneRepository(workspace, config);
  const agent = (await hireFor(workspace, config, storiesIn(board, scope), scope)).usual.name;
  const repository = await requireRepository(workspace);
  const branch = await requireBranch(workspace, repository, board.branch);
  if (!(await branch.tip())) await requireCommit(repository);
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
    firstPrompt: first && sources.secrets.mask(brief(sources, board, first, ledger, interactive !== undefined).prompt),
  };
}
