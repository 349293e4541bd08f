// Commits as the user would, with their hooks and signing, and finds out whether a failure is the story's fault.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { t } from '@vscode/l10n';
import { failedHook } from '../../git/commit-trace';
import { NO_HOOKS, QUIET } from '../../git/git';
import type { Revision } from '../../git/repository';
import { withSafePath, type Environment } from '../../process/environment';
import { hostExecutor, runScript, type ScriptResult } from '../../project/executor';
import { scriptLog, type Job, type LaneRepo, type LaneScript } from '../../project/lanes/lane-repo';
import { isEmpty } from '../../project/lanes/saved-work';
import type { Project } from '../../project/project';
import type { Failure } from '../../sprint/journal/attempt-schemas';
import { recordOf } from '../../sprint/journal/sprint-state';
import { FULL_DISK, toProblem, UserError } from '../../sprint/problem';
import { describeBlockedPath } from '../../sprint/settings/sandbox-wording';
import type { Story } from '../../sprint/stories/stories';
import { abridge } from '../../sprint/text';
import { configError } from '../../store/config-file';
import { CONFIG_FILE } from '../../store/paths';
import { commitMessage } from '../commit-message';
import { noChangeFailure } from '../failure';
import type { GateInput, GateStep, GateTools, StepStopped } from '../gate-step';
import { failureOf, setUpTree } from '../scripts';
import { choreEdits } from './chore-edits';

const AMEND = ['commit', '--quiet', '--no-gpg-sign', '--amend', '--no-edit', '--allow-empty', '--cleanup=verbatim'];
const RUN_HOOK = ['hook', 'run', '--ignore-missing'];
const MESSAGE_HOOKS = ['prepare-commit-msg', 'commit-msg'];

/** A linter takes almost a second for each message. Later stories' messages are tested only when they are committed. */
const MESSAGES_TRIED = 25;
/** A signer that takes longer is waiting for a person. */
const SIGNING_SECONDS = 60;

/** Puts the change in a clean lane and runs set-up. A lock file that set-up updates for it becomes part of it. */
export const setUpStep: GateStep = {
  when: 'each-base',
  async run({ change: { base, tree } }, { laneRepo, job }) {
    const failure = await setUpTree(laneRepo, 'check', { commit: base.commit, tree }, job);
    if (failure) return { kind: 'failed', failure };
    return { kind: 'passed', change: { base, tree: await laneRepo.withLockFiles(base.commit, tree), conflicts: [] } };
  },
};

/** From here on the change is the commit. So the Problems view opens it, and the next attempt continues from it. */
export const commitStep: GateStep = {
  when: 'each-base',
  async run(input, tools) {
    const { story, repo, change, report } = input;
    const { config, laneRepo, job } = tools;
    job.onPhase('commit', laneRepo.number);
    const hasNoHooks = repo.repository.hasUsualHooksFolder && !(await repo.repository.hasHooks());
    if (hasNoHooks && config.isolation === 'lanes')
      return { kind: 'passed', change: { ...change, commit: await commitDirectly(input, tools) } };
    const result = await commit(tools, laneRepo, story, report.summary, job);
    if (result.kind !== 'committed') return result;
    const committed = { ...change, ...result.revision };
    if (isEmpty(committed)) {
      // A hook has undone the whole change. Only a merge that git made by itself is still worth its commit.
      const isMerge = recordOf(tools.journal.read(), story.id).chore?.merges !== undefined;
      const edits = isMerge ? await choreEdits(tools, { ...input, change: committed }) : undefined;
      if (edits?.edited.length !== 0) return { kind: 'failed', failure: noChangeFailure() };
    }
    return { kind: 'passed', change: committed };
  },
};

/** With no hook to run, the commit needs no lane and no sandbox. */
async function commitDirectly({ story, repo, change, report }: GateInput, tools: GateTools): Promise<string> {
  const { journal, laneRepo, job } = tools;
  const other = recordOf(journal.read(), story.id).chore?.merges;
  const args = [...[change.base.commit, other ?? []].flat().flatMap((parent) => ['-p', parent]), change.tree];
  const input = messageFor(tools, story, report.summary);
  const made = (await repo.repository.isSigning())
    ? await commitTree(tools, laneRepo, job, ['--gpg-sign', ...args], { input })
    : await repo.repository.git.run(['commit-tree', '--no-gpg-sign', ...args], { input });
  await laneRepo.lane.holdCommit(made);
  return made;
}

async function commit(
  project: Project,
  laneRepo: LaneRepo,
  story: Story,
  summary: string | undefined,
  job: Job,
): Promise<{ kind: 'committed'; revision: Revision } | StepStopped> {
  const trace = laneRepo.lane.scratchFile('trace');
  const env = { GIT_TRACE2_EVENT: trace, GIT_TRACE2_PARENT_SID: undefined };
  const input = messageFor(project, story, summary);
  const other = recordOf(project.journal.read(), story.id).chore?.merges;
  const args = [
    'commit',
    '--quiet',
    '--no-gpg-sign',
    '--cleanup=whitespace',
    '--file=-',
    ...(other ? ['--allow-empty'] : []),
  ];
  const result = await laneRepo.commit(
    () => runGit(laneRepo, job, args, { input, env }),
    () => laneRepo.run('hook', job, { command: ['git', ...QUIET, ...NO_HOOKS, ...AMEND] }),
  );
  if (result.passed) return { kind: 'committed', revision: await finish(project, laneRepo, result, other, job) };

  const hook = existsSync(trace) ? failedHook(readFileSync(trace, 'utf8')) : undefined;
  if (hook === 'pre-commit') return { kind: 'failed', failure: await failureOf(laneRepo, 'hook', result, job) };
  if (hook === undefined || !MESSAGE_HOOKS.includes(hook)) throw cannotCommit(result, hook);
  await requireNotBlocked(laneRepo, result);
  // The summary is the agent's prose, and the commit is as good without it.
  if (summary !== undefined) return commit(project, laneRepo, story, undefined, job);
  const remedy = t`Change the story's title, or "commitMessage", and retry. No agent will run again.`;
  return {
    kind: 'needs-user',
    need: { reason: 'commit-message', detail: `${input.split('\n', 1).join('')}\n${outputOf(result)}\n${remedy}` },
  };
}

/**
 * Copies a commit with the user's signature and a merge's second parent, if it needs either. The hooks have run on
 * the original, so no hook gets the key, and a crash cannot leave a merge half done.
 */
async function finish(
  project: Project,
  laneRepo: LaneRepo,
  { commit: made, tree }: Revision,
  other: string | undefined,
  job: Job,
): Promise<Revision> {
  const { repository } = laneRepo.repo;
  const isSigning = await repository.isSigning();
  if (!isSigning && other === undefined) return { commit: made, tree };
  const format = ['--no-show-signature', '--no-mailmap', '--date=raw', '--format=%an%x00%ae%x00%ad%x00%B'];
  const [name, email, date, input] = (await repository.git.run(['log', '-1', ...format, made])).split('\0');
  const env = { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_AUTHOR_DATE: date };
  const parents = [`${made}^`, other ?? []].flat().flatMap((parent) => ['-p', parent]);
  const args = [...(isSigning ? ['--gpg-sign'] : []), ...parents, tree];
  const commit = await commitTree(project, laneRepo, job, args, { input, env });
  await laneRepo.lane.holdCommit(commit);
  return { commit, tree };
}

/** It runs in the user's own repository and outside the sandbox, where the signer is. It runs no hook. */
async function commitTree(
  { workspace, config, secrets }: Project,
  { repo }: LaneRepo,
  job: Job,
  args: readonly string[],
  { input, env, seconds = Infinity }: { input?: string; env?: Environment; seconds?: number },
): Promise<string> {
  const { git } = repo.repository;
  const result = await runScript(hostExecutor, {
    command: ['git', ...QUIET, 'commit-tree', ...args],
    cwd: git.cwd,
    env: { ...withSafePath(git.env, git.cwd), ...env },
    input,
    log: path.join(workspace, scriptLog('hook', job, '-signing')),
    mask: secrets.mask,
    seconds: Math.min(seconds, config.limits.checkSeconds),
    signal: job.signal,
  });
  const [commit] = /^[\da-f]{40,}$/m.exec(result.output) ?? [];
  if (!result.passed || commit === undefined) throw cannotCommit(result);
  return commit;
}

/** Throws if commit signing does not work, or if a hook would reject these stories' commit messages. */
export async function requireCommittable(
  project: Project,
  laneRepo: LaneRepo,
  tip: Revision,
  stories: readonly Story[],
  job: Job,
): Promise<void> {
  const { repository } = laneRepo.repo;
  if (await repository.isSigning())
    await commitTree(project, laneRepo, job, ['--gpg-sign', tip.tree], {
      input: 'Test of commit signing',
      seconds: SIGNING_SECONDS,
    });

  if (stories.length === 0 || !(await repository.hasHook('commit-msg'))) return;
  await laneRepo.prepare('work', tip.commit, tip.tree, job);
  for (const story of stories.slice(0, MESSAGES_TRIED)) {
    const message = messageFor(project, story);
    const result = await tryMessage(laneRepo, message, job);
    if (result.passed) continue;
    await requireNotBlocked(laneRepo, result);
    const { problem } = configError(project.workspace, {
      kind: 'commit-message',
      path: ['commitMessage'],
      cause: t`A git hook rejected the commit message "${message.split('\n', 1).join('')}".`,
      remedy: t`Set "commitMessage" to a format that the hook accepts, such as "feat: {title}", or change the story's title.`,
    });
    throw new UserError({ ...problem, output: outputOf(result) });
  }
}

/** Runs the pre-commit hook on the unchanged tip, and returns its failure, if any. */
export async function tryHook(laneRepo: LaneRepo, tip: Revision, job: Job): Promise<Failure | undefined> {
  const unprepared = await setUpTree(laneRepo, 'check', tip, job);
  if (unprepared) return unprepared;
  const { result } = await laneRepo.check(() => runGit(laneRepo, job, [...RUN_HOOK, 'pre-commit']));
  return result.passed ? undefined : failureOf(laneRepo, 'hook', result, job);
}

/** Runs both message hooks in git's order, since the first may add what the second requires. */
async function tryMessage(laneRepo: LaneRepo, message: string, job: Job): Promise<ScriptResult> {
  const file = laneRepo.lane.scratchFile('message');
  const hook = (name: string, ...args: string[]) => runGit(laneRepo, job, [...RUN_HOOK, name, '--', file, ...args]);
  writeFileSync(file, message);
  const { result } = await laneRepo.check(async () => {
    const prepared = await hook('prepare-commit-msg', 'message');
    return prepared.passed ? hook('commit-msg') : prepared;
  });
  return result;
}

/** A hook that the sandbox has stopped would refuse any message. */
async function requireNotBlocked(laneRepo: LaneRepo, result: ScriptResult): Promise<void> {
  const blocked = (await laneRepo.blockedPaths(result.output)) ?? [];
  if (blocked.length === 0) return;
  const remedy = blocked.map(describeBlockedPath).join(' ');
  throw new UserError({
    kind: 'hook-failed',
    cause: t`A commit message hook failed.`,
    remedy,
    output: outputOf(result),
    place: { file: CONFIG_FILE },
  });
}

function messageFor({ config, secrets }: Project, story: Story, summary?: string): string {
  return commitMessage(config.commitMessage, { id: story.id, title: secrets.mask(story.title) }, summary);
}

/** Runs git with the user's hooks, whatever set-up has done to the lane's settings. */
function runGit(
  laneRepo: LaneRepo,
  job: Job,
  args: readonly string[],
  options: Omit<LaneScript, 'command'> = {},
): Promise<ScriptResult> {
  return laneRepo.lane.withHooks((folder) =>
    laneRepo.run('hook', job, { ...options, command: ['git', ...QUIET, '-c', `core.hooksPath=${folder}`, ...args] }),
  );
}

function cannotCommit(result: ScriptResult, hook?: string): UserError {
  const output = outputOf(result);
  if (toProblem(output) === FULL_DISK) return new UserError(FULL_DISK);
  const timedOut =
    hook === undefined
      ? t`Commit signing timed out, so no story can be committed.`
      : t`The ${hook} hook timed out, so no story can be committed.`;
  return new UserError({
    kind: 'git-failed',
    cause: result.cutOff ? timedOut : t`git could not sign or create a commit.`,
    remedy: t`Make sure that "git commit" works here without asking for a passphrase, and run again. The work so far is kept.`,
    output: output || undefined,
  });
}

function outputOf({ output }: ScriptResult): string {
  return abridge(output.trim(), 2000);
}
