import { t } from '@vscode/l10n';
import { awakeTimer } from '../../process/awake-timer';
import { signalProcess } from '../../process/process-tree';
import { UserError } from '../../sprint/problem';
import { laneNumbers, readReserved } from '../../store/reserved-lanes';
import { closeTerminal } from '../lanes/terminal-claim';
import { joinRunner, type RunnerLink } from './link';
import { endOrphans } from './orphans';
import { runnerProcess, takeOwnership, wasOwned } from './ownership';

/** A runner answers while it waits for git or a process, so only one that is stuck is silent for this long. */
const SILENT_SECONDS = 60;
const ASK_EVERY_MS = 1000;

/** Stops the workspace's runner, and ends any processes that a killed one left. Returns whether there was either. */
export async function stopRunner(workspace: string, silentSeconds: number = SILENT_SECONDS): Promise<boolean> {
  const runner = await joinRunner(workspace);
  if (runner) await stopOrKill(workspace, runner, silentSeconds).finally(() => runner.close());

  const ownership = wasOwned(workspace) ? await takeOwnership(workspace, 'chore') : undefined;
  if (ownership) await endOrphans(workspace, ownership).finally(() => ownership.release());
  if (!ownership?.predecessor) return runner !== undefined;
  // A runner that stops closes its agents' terminals. A killed one could not.
  for (const lane of laneNumbers(workspace))
    if (readReserved(workspace, lane)?.seat) await closeTerminal(workspace, lane);
  return true;
}

/** Waits for the runner to stop as long as it answers, and otherwise kills it. The next run then saves its work. */
async function stopOrKill(workspace: string, runner: RunnerLink, silentSeconds: number): Promise<void> {
  const identity = runnerProcess(workspace);
  let expire: (isStuck: boolean) => void = () => undefined;
  const expired = new Promise<boolean>((resolve) => (expire = resolve));
  const silence = awakeTimer(silentSeconds, () => expire(true));
  let isAnswered = true;
  const ask = () => {
    if (isAnswered) {
      isAnswered = false;
      void runner.ask('stop').then(() => {
        isAnswered = true;
        silence.restart();
      });
    } else if (identity) {
      // The runner may be suspended. If it is not, this signal does nothing.
      signalProcess(identity, 'SIGCONT').catch(() => undefined);
    }
  };
  const asking = setInterval(ask, ASK_EVERY_MS);
  ask();
  const isStuck = await Promise.race([runner.closed.then(() => false), expired]);
  clearInterval(asking);
  silence.cancel();
  if (!isStuck) return;

  if (!identity || !(await signalProcess(identity, 'SIGKILL')))
    throw new UserError({
      kind: 'unreachable',
      cause: t`The runner is not responding.`,
      remedy: t`End its process yourself, and stop again.`,
    });
  await runner.closed;
}
