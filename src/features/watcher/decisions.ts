// What the user decides about the Watcher, from the command or the editor.
import { setTimeout as sleep } from 'node:timers/promises';
import { t } from '@vscode/l10n';
import { readBoard, wakeRunner } from '../../project/board/live-board';
import { hasRunner, joinRunner } from '../../project/ownership/link';
import type { WatchRequest } from '../../protocol/socket';
import { UserError } from '../../sprint/problem';
import { listed } from '../../sprint/text';
import type { Finding } from '../../sprint/watcher/watch';
import { readConfig } from '../../store/config-file';
import { readSprint } from '../../store/stories-file';
import { WatchJournal } from '../../store/watch-journal';
import { FindingFiler } from './finding-filer';
import { trackerFor } from './places';

const POLL_MS = 50;

/**
 * Asks a live runner to start the Watcher, and waits for that. Returns false if there is no runner or it ends first.
 */
export async function joinWatcher(workspace: string, request: WatchRequest): Promise<boolean> {
  const runner = await joinRunner(workspace);
  if (!runner) return false;
  try {
    const journal = new WatchJournal(workspace);
    const { startCount, isOn } = journal.read();
    const winding = (await runner.ask('live'))?.winding;
    if (winding)
      throw new UserError({
        kind: 'busy',
        cause: winding === 'pausing' ? t`The loop is pausing.` : t`The loop is stopping.`,
        remedy: t`Start the Watcher after the loop ends.`,
      });
    const { onlyStories } = await readBoard(workspace);
    if (onlyStories !== undefined)
      throw new UserError({
        kind: 'busy',
        cause: t`The loop is running only ${listed(onlyStories)}.`,
        remedy: t`Start the Watcher after the loop ends.`,
      });
    if (isOn && !request.afresh && request.url === undefined) return true;
    if ((await runner.ask('watch', request)) === undefined && (await hasRunner(workspace)))
      throw new UserError({
        kind: 'unsupported',
        cause: t`The loop was started by an older version of Ralph Sprint.`,
        remedy: t`Stop the loop, and try again.`,
      });
    return await whileRunning(workspace, () => journal.read().startCount > startCount);
  } finally {
    runner.close();
  }
}

/** Waits until its agent, browser and server have exited. Builders continue. Returns false if it was not running. */
export async function stopWatcher(workspace: string): Promise<boolean> {
  const runner = await joinRunner(workspace);
  if (!runner) return false;
  const journal = new WatchJournal(workspace);
  const { isOn } = journal.read();
  await runner.ask('watch');
  runner.close();
  await whileRunning(workspace, () => !journal.read().isOn);
  return isOn;
}

export function requireFinding(workspace: string, id: string): Finding {
  const { findings } = new WatchJournal(workspace).read();
  const finding = findings.get(id.toUpperCase());
  if (finding) return finding;
  const ids = listed([...findings.keys()].reverse(), 10);
  throw new UserError({
    kind: 'not-found',
    cause: t`No finding has the id "${id}".`,
    remedy: ids ? t`Use one of ${ids}.` : t`Start the Watcher.`,
  });
}

/** Approves or dismisses findings, and returns their ids. Only the loop files in a tracker, now or in its next run. */
export async function decideFindings(
  workspace: string,
  ids: readonly string[],
  isApproved: boolean,
): Promise<string[]> {
  const findings = ids.map((id) => requireFinding(workspace, id));
  for (const { id, filed, state } of findings) {
    if (filed)
      throw new UserError({
        kind: 'wrong-state',
        cause: t`${id} has been filed as ${filed.story}.`,
        remedy: t`Skip or retry that story.`,
      });
    if (state === 'due' && !isApproved)
      throw new UserError({
        kind: 'wrong-state',
        cause: t`${id} is about to be filed.`,
        remedy: t`Skip its story after it is filed.`,
      });
  }
  const [journal, config] = [new WatchJournal(workspace), readConfig(workspace)];
  const isFiledHere = isApproved && !trackerFor(workspace, config);
  for (const { id } of findings) journal.append({ type: 'decided', finding: id, isApproved });
  // A live runner writes stories.json too, so the filing is left to it.
  if (await hasRunner(workspace)) await wakeRunner(workspace);
  else if (isFiledHere) {
    const { signal } = new AbortController();
    await new FindingFiler(workspace, journal, config).fileDue(readSprint(workspace).branch, signal, () => undefined);
  }
  return findings.map(({ id }) => id);
}

/** Waits until `condition` is true. Returns false if the runner exits first. */
async function whileRunning(workspace: string, condition: () => boolean): Promise<boolean> {
  while (!condition()) {
    if (!(await hasRunner(workspace))) return condition();
    await sleep(POLL_MS);
  }
  return true;
}
