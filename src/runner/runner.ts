import type { Branch, Tip } from '../git/branch';
import type { Repository } from '../git/repository';
import { awakeTimer } from '../process/awake-timer';
import { childEnvironment, marked } from '../process/environment';
import { endTree } from '../process/process-tree';
import type { Live } from '../protocol/socket';
import { toBoard } from '../sprint/board';
import type { Ending } from '../sprint/events';
import { toProblem } from '../sprint/problem';
import type { Sprint } from '../sprint/stories';
import { duration, oneLine } from '../sprint/text';
import { readConfig } from '../store/config-file';
import { Journal } from '../store/journal';
import { noteBaseline } from '../store/notes';
import { readSprint, sprintRefusal } from '../store/stories-file';
import { readBuilderTemplate } from './briefing';
import { RunEnd, type Run } from './context';
import { Controls } from './controls';
import { requireRunnable } from './decisions';
import { serve } from './link';
import { loop } from './loop';
import { Narrator, type Line } from './narrator';
import { takeOwnership, workspaceMark } from './ownership';
import {
  requireAgent,
  requireBranch,
  requireCommit,
  requireIdentity,
  requireRepository,
  requireStories,
} from './preflight';
import { recover } from './recovery';
import { Workshop } from './workshop';

export interface RunOptions {
  /** In place of `limits.iterations`. */
  iterations?: number;
  /** Run this story and no other. */
  story?: string;
  /** Stops the run. */
  signal: AbortSignal;
  onChange: (live: () => Live, line?: Line) => void;
}

/** Runs the workspace's sprint in this process. When it returns, all that it started has gone. */
export async function runSprint(workspace: string, options: RunOptions): Promise<Ending | { kind: 'busy' }> {
  const sprint = readSprint(workspace);
  const ownership = await takeOwnership(workspace, 'run');
  if (!ownership) return { kind: 'busy' };

  try {
    const controls = new Controls();
    const narrator = new Narrator(workspace, (line) => {
      announce();
      options.onChange(live, line);
    });
    const live = (): Live => ({ activities: [...narrator.activities], winding: controls.winding, hold: controls.hold });
    const stop = () => {
      if (controls.winding !== 'stopping') narrator.say('Stopping…');
      controls.end({ kind: 'stopped' });
    };
    const pause = () => {
      if (!controls.winding) narrator.say('Pausing after this story…');
      controls.pause();
    };
    const announce = serve(ownership.server, { live, stop, pause, wake: () => controls.wake() });
    if (options.signal.aborted) stop();
    options.signal.addEventListener('abort', stop);

    const journal = new Journal(workspace, sprint.branch);
    journal.append({ type: 'run-started', onlyStory: options.story });
    journal.onEntry = (entry, ledger) => narrator.tellEntry(entry, ledger);
    const ending = await work({ workspace, journal, narrator }, sprint, controls, options).catch(toEnding);
    journal.append({ type: 'run-ended', ending });
    return ending;
  } finally {
    ownership.release();
  }
}

async function work(
  { workspace, journal, narrator }: Pick<Run, 'workspace' | 'journal' | 'narrator'>,
  sprint: Sprint,
  controls: Controls,
  options: RunOptions,
): Promise<Ending> {
  const mark = workspaceMark(workspace);
  await endTree({ mark });

  const config = readConfig(workspace);
  requireStories(workspace, sprint);
  const repository = await requireRepository(workspace, marked(childEnvironment(), mark));
  const branch = await requireBranch(workspace, repository, sprint.branch);
  const agent = requireAgent(workspace, config);
  await requireIdentity(repository);
  const template = readBuilderTemplate(workspace);
  if (options.story !== undefined) requireRunnable(toBoard(sprint, journal.read(), false), options.story);

  const tip = (await branch.tip()) ?? (await startBranch(workspace, repository, branch));
  if (journal.read().baseline === undefined) {
    noteBaseline(workspace, branch.name, tip.commit);
    journal.append({ type: 'baseline', commit: tip.commit });
  }
  narrator.say(`Running ${oneLine(sprint.project) || 'the sprint'} on ${branch.name} with ${agent.name}`);

  const workshop = await Workshop.open({ workspace, repository, config }, tip.commit);
  const run: Run = { workspace, repository, config, agent, template, branch, journal, narrator, workshop };
  await recover(run);

  const { runSeconds } = config.limits;
  const clock = awakeTimer(runSeconds, () => controls.end({ kind: 'limit', limit: duration(runSeconds * 1000) }));
  try {
    const iterations = options.iterations ?? config.limits.iterations;
    return await loop(run, controls, { ...config.limits, iterations }, options.story);
  } finally {
    clock.cancel();
  }
}

async function startBranch(workspace: string, repository: Repository, branch: Branch): Promise<Tip> {
  const head = await requireCommit(repository);
  const said = await branch.create(head.commit);
  if (said === undefined) return head;
  const cause = `git could not make the branch ${branch.name} (${oneLine(said)}).`;
  throw sprintRefusal(workspace, { path: ['branchName'], cause, remedy: 'Choose another name.' });
}

function toEnding(error: unknown): Ending {
  return error instanceof RunEnd ? error.ending : { kind: 'refused', problem: toProblem(error) };
}
