import { endTree } from '../process/process-tree';
import { laneNumbers } from '../store/reserved-lanes';
import type { Ownership } from './claims';
import { hauntOf } from './lane-strays';
import { FIRST_HAND_LANE } from './lanes';
import { workspaceMark } from './ownership';

/** Ends whatever a killed owner of the workspace left running. */
export function endOrphans(workspace: string, { predecessor }: Ownership): Promise<void> {
  const lanes = laneNumbers(workspace).filter((number) => number < FIRST_HAND_LANE);
  const haunt = predecessor && hauntOf(workspace, lanes, predecessor.started);
  return endTree({ mark: workspaceMark(workspace), haunt });
}
