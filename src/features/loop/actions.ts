import { t } from '@vscode/l10n';
import * as z from 'zod';
import { readBoard, record, wakeRunner } from '../../project/board/live-board';
import { stopRunner } from '../../project/ownership/stop';
import { isWaiting } from '../../protocol/commands/loop';
import { UserError } from '../../sprint/problem';
import { describeLanes } from '../../sprint/wording';
import { LANES_REMEDY, parseLanes, requireAdjustableLanes, setLanes } from '../../store/config-file';
import { action } from '../action';

export const loopActions = {
  stopLoop: action({}, async (_, { workspace }) =>
    (await stopRunner(workspace)) ? 'Stopped.' : 'Nothing is running.',
  ),

  setLanes: action({ count: z.string().optional() }, async ({ count }, { workspace, prompt }) => {
    count ??= await prompt.text({
      title: t`Set Lanes`,
      hint: t`How many agents may work at once? A running loop uses the new number. Agents that are already running finish first.`,
      value: String(requireAdjustableLanes(workspace)),
      validate: (typed) => (parseLanes(typed) === undefined ? LANES_REMEDY : undefined),
    });
    const lanes = setLanes(workspace, count);
    await wakeRunner(workspace);
    return describeLanes(lanes);
  }),

  retryNow: action({}, async (_, { workspace }) => {
    const board = await readBoard(workspace);
    if (!isWaiting(board))
      throw new UserError({
        kind: 'nothing-to-do',
        cause: t`The loop is not waiting.`,
        remedy: t`If it is not running, start it.`,
      });
    await record(workspace, board, { type: 'wait-ended' });
    return 'The wait is over.';
  }),
};
