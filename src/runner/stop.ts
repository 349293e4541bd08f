import { endTree } from '../process/process-tree';
import { joinRunner } from './link';
import { takeOwnership, wasOwned, workspaceMark } from './ownership';

/** Returns once the workspace's runner has gone, and whatever a killed one left running. Says whether there was one. */
export async function stopRunner(workspace: string): Promise<boolean> {
  const runner = await joinRunner(workspace);
  await runner?.ask('stop');
  await runner?.closed;

  const ownership = wasOwned(workspace) ? await takeOwnership(workspace, 'chore') : undefined;
  if (ownership) await endTree({ mark: workspaceMark(workspace) }).finally(() => ownership.release());
  return runner !== undefined;
}
