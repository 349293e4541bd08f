import { t } from '@vscode/l10n';
import { awakeTimer } from '../process/awake-timer';
import { inhibitorFor, keepAwake } from '../process/keep-awake';
import { withShellLifeline } from '../process/lifeline';
import { openBranches } from '../project/board/follow-branches';
import { followRename } from '../project/board/follow-rename';
import { restoreSprintFiles } from '../project/board/restore-files';
import type { Ownership } from '../project/ownership/claims';
import { hasRunner, serve } from '../project/ownership/link';
import { endOrphans } from '../project/ownership/orphans';
import { newRunMark, takeOwnership } from '../project/ownership/ownership';
import type { LiveStatus, WatchRequest } from '../protocol/socket';
import type { Ending } from '../sprint/journal/events';
import { asUserError, toProblem } from '../sprint/problem';
import { Secrets } from '../sprint/secrets';
import { MAX_ERRORS } from '../sprint/stories/checkpoints';
import type { Sprint } from '../sprint/stories/stories';
import { duration } from '../sprint/text';
import { GLYPHS } from '../sprint/wording';
import { readConfig } from '../store/config-file';
import { Journal } from '../store/journal';
import { RUN_FOLDER } from '../store/paths';
import { lacksFiles } from '../store/spare-copies';
import { readSprint } from '../store/stories-file';
import { RunControls } from './controls';
import { makeLastChecks } from './landing/last-check';
import { recheckStories } from './landing/story-checks';
import { Notifier, notifyOfError } from './log/notifier';
import { RunLog, type LogLine } from './log/run-log';
import { loop } from './loop/loop';
import { RunEnd, type Run } from './run';
import { recover } from './start/recovery';
import { startRun, type PluginFactory, type RunContext, type RunScope } from './start/start';

export interface RunOptions extends RunScope {
  /** Overrides `limits.iterations`. */
  iterations?: number;
  createPlugins: PluginFactory;
  /** Stops the run. */
  signal: AbortSignal;
  onChange: (live: () => LiveStatus, line?: LogLine) => void;
}

/** Runs the workspace's sprint in this process. When it returns, every process that it started has ended. */
export async function runWithPlugins(workspace: string, options: RunOptions): Promise<Ending | { kind: 'busy' }> {
  const restored = lacksFiles(workspace) ? await restoreSprintFiles(workspace) : undefined;
  await requireReadableSprint(workspace);
  // Nothing may be awaited between taking the workspace and journalling the run's start: the editor reads that at once.
  let renamed = (await hasRunner(workspace)) ? undefined : await followNewName(workspace);
  const ownership = await takeOwnership(workspace, 'run');
  if (!ownership) return { kind: 'busy' };

  try {
    const controls = new RunControls();
    const secrets = new Secrets(process.env);
    const runLog = new RunLog(workspace, secrets.mask, (line) => {
      notifyClients();
      options.onChange(live, line);
    });
    const live = (): LiveStatus => ({
      activities: [...runLog.activities],
      winding: controls.winding,
      hold: controls.hold,
    });
    const stop = () => {
      if (controls.winding !== 'stopping') runLog.write('Stopping…');
      controls.end({ kind: 'stopped' });
    };
    const pause = () => {
      if (!controls.winding)
        runLog.write(runLog.showsStoryIds ? 'Pausing after the running stories…' : 'Pausing after this story…');
      controls.pause();
    };
    const watch = (request?: WatchRequest) => {
      controls.watcher = request;
      controls.wake();
    };
    controls.watcher = options.watcher;
    const notifyClients = serve(ownership.server, { live, stop, pause, watch, wake: () => controls.wake() });
    if (options.signal.aborted) stop();
    options.signal.addEventListener('abort', stop);

    if (restored !== undefined) runLog.write(`${GLYPHS['needs-you']} ${restored}`);

    for (;;) {
      if (renamed !== undefined) runLog.write(`The sprint's branch has been renamed to ${renamed}`);
      const sprint = readSprint(workspace);
      const context = { workspace, journal: new Journal(workspace, sprint.branch), runLog, secrets };
      const ending = await runAndRecord(context, sprint, ownership, controls, options);
      const wasRenamed = ending.kind === 'refused' && ending.problem.kind === 'renamed';
      renamed = wasRenamed ? await followNewName(workspace) : undefined;
      if (renamed === undefined) return ending;
      controls.forgetFailure();
    }
  } finally {
    ownership.release();
  }
}

/** A fault in the settings is left for the run to report. */
async function followNewName(workspace: string): Promise<string | undefined> {
  const journal = new Journal(workspace, readSprint(workspace).branch);
  const follow = async () => followRename({ workspace, journal, repos: await openBranches(workspace, journal) });
  const name = journal.size === 0 ? undefined : await follow().catch(asUserError);
  return typeof name === 'string' ? name : undefined;
}

async function requireReadableSprint(workspace: string): Promise<void> {
  try {
    readSprint(workspace);
  } catch (error) {
    // A live runner waits for the file to be fixed, so in that case no run has ended.
    if (!(await hasRunner(workspace))) await notifyOfError(workspace, error);
    throw error;
  }
}

/** Puts the run's start and its end in the journal, however it ends. */
async function runAndRecord(
  context: RunContext,
  sprint: Sprint,
  ownership: Ownership,
  controls: RunControls,
  options: RunOptions,
): Promise<Ending> {
  const { workspace, journal, runLog } = context;
  let notifier: Notifier | undefined;
  const [onlyStory, ...stories] = options.stories ?? [];
  journal.append({ type: 'run-started', onlyStory, interactive: options.interactive, watch: options.watch });
  if (stories.length > 0) journal.append({ type: 'run-widened', stories });
  journal.onEntry = (entry, sprintState) => {
    runLog.writeEntry(entry, sprintState);
    notifier?.notify(entry, sprintState);
  };
  // Whoever deleted the run folder may have meant to end the run, and its logs are gone.
  journal.onRestore = () => {
    const cause = t`The folder ${RUN_FOLDER} was deleted during the run. The sprint has been restored from a backup.`;
    controls.end({ kind: 'refused', problem: { kind: 'deleted', cause, remedy: t`Run again to continue.` } });
  };

  let ending: Ending;
  try {
    await endOrphans(workspace, ownership);
    const config = readConfig(workspace);
    if (sprint.promptLoop) config.limits.attempts = MAX_ERRORS;
    notifier = config.notifyScript === undefined ? undefined : new Notifier(context, config.notifyScript, sprint);
    const mark = newRunMark(workspace);
    ending = await withShellLifeline(mark, async () =>
      recoverAndLoop(await startRun(context, config, sprint, { ...options, mark }, controls), controls, options),
    );
  } catch (error) {
    ending = error instanceof RunEnd ? error.ending : { kind: 'refused', problem: toProblem(error) };
  }
  journal.append({ type: 'run-ended', ending });
  await notifier?.delivered;
  return ending;
}

async function recoverAndLoop(run: Run, controls: RunControls, { iterations }: RunOptions): Promise<Ending> {
  const { limits, keepAwake: isWanted } = run.config;
  const clock = awakeTimer(limits.runSeconds, () =>
    controls.end({ kind: 'limit', limit: duration(limits.runSeconds * 1000) }),
  );
  const inhibitor = isWanted ? inhibitorFor(process.platform) : undefined;
  const letSleep =
    inhibitor &&
    keepAwake(inhibitor, () =>
      run.runLog.write(`${GLYPHS['needs-you']} Could not prevent this machine from sleeping.`),
    );
  try {
    await recover(run, run.plugins);
    for (const plugin of run.plugins) await plugin.onStart?.();
    const ending = await loop(run, controls, { ...limits, iterations: iterations ?? limits.iterations });
    await makeLastChecks(run, controls.signal);
    return await recheckStories(run, ending, controls.signal);
  } catch (error) {
    if (error instanceof RunEnd && error.ending.kind === 'stopped')
      for (const plugin of run.plugins) await plugin.onStop?.();
    throw error;
  } finally {
    clock.cancel();
    await Promise.all(run.plugins.map(async (plugin) => plugin.close?.()));
    await letSleep?.();
    await run.lanes.close();
  }
}
