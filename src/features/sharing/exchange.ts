// Exchanges a shared sprint's state with the remote. It needs no runner.
import { t } from '@vscode/l10n';
import type { RemoteAccess } from '../../git/remote';
import { readBoard, wakeRunner } from '../../project/board/live-board';
import { hasRunner } from '../../project/ownership/link';
import { openProject, type Project } from '../../project/project';
import { branchLabel } from '../../project/repos/repos';
import { recordOf } from '../../sprint/journal/sprint-state';
import { UserError } from '../../sprint/problem';
import type { Config } from '../../sprint/settings/config';
import { repoFor } from '../../sprint/settings/repos';
import { toShared } from '../../sprint/sharing/shared-story';
import { configError } from '../../store/config-file';
import { readSprint } from '../../store/stories-file';
import { workspaceId } from '../../store/workspace-id';
import { followUpUnseenComments } from '../review/comments';
import { Mirror, type MirrorCallbacks } from './mirror';

/** This many refs fit on any command line. */
const BATCH = 20;

export function requireSharable(workspace: string, { isolation }: Pick<Config, 'isolation'>): void {
  if (readSprint(workspace).promptLoop)
    throw new UserError({
      kind: 'prompt-loop',
      cause: t`A prompt loop runs one step at a time, and cannot be shared.`,
      remedy: t`Run it without a remote.`,
    });
  if (isolation === 'lanes') return;
  const cause = t`A shared sprint cannot run in your checkout, because its branch can move at any time.`;
  throw configError(workspace, {
    kind: 'unsupported',
    path: ['isolation'],
    cause,
    remedy: t`Remove "isolation": "checkout", or run without a remote.`,
  });
}

export function openMirrors(
  project: Project,
  remote: string,
  callbacks: Omit<MirrorCallbacks, 'id'>,
): Promise<Mirror[]> {
  const { workspace, config, repos } = project;
  requireSharable(workspace, config);
  const id = workspaceId(workspace);
  return Promise.all(repos.map((repo) => Mirror.open(project, repo, remote, { ...callbacks, id })));
}

/**
 * Runs the user's pre-push hook, if they have one. Returns false if it could not run because the remote's branch moved.
 */
export async function runPrePushHook(mirror: Mirror, tip: string, access: RemoteAccess): Promise<boolean> {
  const { repo, refs } = mirror;
  if (!(await repo.repository.hasHook('pre-push'))) return true;
  const hookOutput = await refs.runPrePushHook(tip, access);
  if (hookOutput === undefined) return true;
  await repo.branchLock.use(() => mirror.pull(access));
  if (await mirror.isAheadOf(tip)) return false;
  const cause = t`The pre-push hook rejected ${branchLabel(repo)}.`;
  throw new UserError({
    kind: 'hook-failed',
    cause,
    remedy: t`Fix the problems that the hook reports, and run again. The work is kept.`,
    output: hookOutput,
  });
}

/** Brings the local and the remote branch to the same commit. */
export async function syncBranch(mirror: Mirror, access: RemoteAccess): Promise<void> {
  const { branchLock } = mirror.repo;
  for (;;) {
    await branchLock.use(() => mirror.pull(access));
    const tip = mirror.unpushedTip;
    if (tip === undefined) return;
    if (await runPrePushHook(mirror, tip, access)) await branchLock.use(() => mirror.pushBranch(tip, access));
  }
}

/** Pushes local changes to stories that no runner is working on, such as an answer or the release of our own claim. */
export async function pushLocalChanges(
  project: Project,
  mirror: Mirror,
  isClaimedByUs: MirrorCallbacks['isClaimedByUs'],
  access: RemoteAccess,
): Promise<void> {
  const { workspace, repos, journal } = project;
  const [sprintState, ourId] = [journal.read(), workspaceId(workspace)];
  const due = readSprint(workspace).stories.filter((story) => {
    const { id } = story;
    // A landing that a crash interrupted may have reached the remote, and only a run can find that out.
    const { holder, landing, landed } = recordOf(sprintState, id);
    if (repoFor(repos, story) !== mirror.repo || isClaimedByUs(id) || holder || landing) return false;
    if (landed && mirror.unpushedTip !== undefined) return false;
    const { holder: claim, state } = mirror.entryOf(id) ?? {};
    if (claim?.id === ourId) return true;
    // A wrong clock can make a claim look expired, and overwriting it would stop its agent.
    return (!claim || state?.need !== undefined) && sprintState.stories.has(id) && !mirror.isInSync(id);
  });
  const entries = due.map(({ id }) => ({ story: id, state: toShared(recordOf(sprintState, id)) }));
  while (mirror.tip !== undefined && entries.length > 0)
    if (!(await mirror.push(entries.splice(0, BATCH), access))) return;
}

/** Syncs once, as a live runner does by itself. It never creates or moves the remote's branch. */
export async function syncSprint(workspace: string, given: string | undefined, access: RemoteAccess): Promise<void> {
  const project = await openProject(workspace, `sync-${process.pid}`);
  const remote = given ?? project.config.remote;
  if (remote === undefined)
    throw new UserError({
      kind: 'nothing-to-do',
      cause: t`The sprint is not shared.`,
      remedy: t`Specify a remote, or set "remote" in config.json.`,
    });
  if (await hasRunner(workspace)) return wakeRunner(workspace);
  // One fetch cannot time a claim, so this trusts the holder's clock. It ends no claim, so a mistake is only displayed.
  const hasExpired: MirrorCallbacks['hasExpired'] = ({ writtenAt }, { leaseSeconds }) =>
    Date.now() > writtenAt + 2000 * leaseSeconds;
  const isClaimedByUs = () => false;
  for (const mirror of await openMirrors(project, remote, { isClaimedByUs, hasExpired })) {
    await mirror.join(access);
    await mirror.pull(access);
    while (followUpUnseenComments(workspace, project.journal, await readBoard(workspace)));
    if (mirror.unpushedTip === undefined) await pushLocalChanges(project, mirror, isClaimedByUs, access);
  }
}
