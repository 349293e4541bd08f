import { t } from '@vscode/l10n';
import { followStories } from '../../project/board/follow-stories';
import type { Project } from '../../project/project';
import { requireReposOf } from '../../project/repos/repos';
import { toBoard, type Board } from '../../sprint/board';
import { catchUserError, UserError } from '../../sprint/problem';
import type { Sprint } from '../../sprint/stories/stories';
import { keepLastStories } from '../../store/archive';
import { countLearnings } from '../../store/learnings-file';
import { STORIES_FILE } from '../../store/paths';
import { noteLanding } from '../../store/progress';
import { readSprint, requireRightKeys, setStoryFlag, sprintError } from '../../store/stories-file';
import { fileStamp } from '../../store/text-file';
import type { RunPlugin } from '../plugin';

/** Something that keeps every story from starting. The run waits for the user to fix it, unless `endsRun` is set. */
export interface IntakeProblem {
  error: UserError;
  endsRun?: true;
}

/** Reads the user's stories at the start of each round, updates them to match the journal, and builds the board. */
export class Intake {
  private followed: string | undefined;

  constructor(
    private readonly project: Project,
    private latest: Board,
  ) {}

  get board(): Board {
    return this.latest;
  }

  /** Call it just before `read`, with nothing awaited in between, or a `git stash` would reopen stories. */
  async followStories(): Promise<void> {
    const { workspace, journal } = this.project;
    // An attempt's end counts too, since a story is left alone during its attempt.
    const stamp = () =>
      `${fileStamp(workspace, STORIES_FILE)} ${[...journal.read().stories.values()].filter(({ attempt }) => attempt).length}`;
    while (this.followed !== stamp()) {
      this.followed = stamp();
      await followStories(workspace, journal).catch((error: unknown) => {
        if (!(error instanceof UserError)) throw error; // `read` reports it.
      });
    }
  }

  read(plugins: readonly RunPlugin[]): IntakeProblem | undefined {
    const { workspace, journal } = this.project;
    // This restores .ralph/ if it was deleted, and tells the journal's listeners about the user's decisions.
    journal.read();
    journal.spares?.saveFiles();
    const sprint = catchUserError(() => readSprint(workspace));
    if (sprint instanceof UserError) return { error: sprint };
    if (sprint.branch !== journal.branch) return { error: changedBranch(this.project, sprint), endsRun: true };
    this.latest = refresh(this.project, sprint);
    if (plugins.some((plugin) => plugin.addStory?.())) return this.read(plugins);
    catchUserError(() => keepLastStories(workspace, journal.branch));
    const fault = catchUserError(() => {
      requireReposOf(this.project, this.board.cards);
      requireRightKeys(workspace, this.board);
    });
    return fault instanceof UserError ? { error: fault } : undefined;
  }
}

function changedBranch({ workspace, journal }: Project, sprint: Sprint): UserError {
  return sprintError(workspace, {
    kind: 'branch-changed',
    path: ['branchName'],
    cause: t`The sprint's branch was changed from ${journal.branch} to ${sprint.branch} during the run.`,
    remedy: t`Run again to start on the new branch.`,
  });
}

/** Ends the waits that are over, and returns the board. */
function refresh(project: Project, sprint: Sprint): Board {
  const { journal } = project;
  const passes = writeLandings(project, sprint);
  // This uses the wall clock, which keeps running while the machine sleeps.
  for (const { key, until } of journal.read().run?.waits ?? [])
    if (Date.now() >= until) journal.append({ type: 'wait-ended', key });

  const stories = sprint.stories.map((story) =>
    passes.has(story.id) ? { ...story, passes: passes.get(story.id) } : story,
  );
  return toBoard({ ...sprint, stories }, journal.read(), true);
}

/** Writes what has landed, or been taken back, to progress.md and stories.json. Returns each `passes` that it has set. */
export function writeLandings({ workspace, journal }: Project, sprint: Sprint): Map<string, boolean> {
  const { stories: records } = journal.read();
  const landings = sprint.stories.flatMap((story) => {
    const { landed, learnings = [], chore } = records.get(story.id) ?? {};
    return landed?.ticked === false ? { story, landed, learnings, undoes: chore?.undoes } : [];
  });
  const passes = new Map<string, boolean>();
  const set = (story: string, value: boolean) => {
    setStoryFlag(workspace, story, 'passes', value);
    passes.set(story, value);
    journal.append({ type: value ? 'ticked' : 'reopened', story });
  };
  for (const { story, landed, learnings, undoes } of landings.sort((a, b) => a.landed.at - b.landed.at)) {
    noteLanding(workspace, story, landed);
    // In a shared sprint, the remote has that story's latest state. It may have landed again since.
    const isDue = (id: string) => records.get(id)?.isUndone ?? !records.get(id)?.shared;
    if (undoes !== undefined && isDue(undoes) && sprint.stories.some(({ id }) => id === undoes)) set(undoes, false);
    set(story.id, true);
    countLearnings(workspace, learnings, 'landed');
  }
  for (const { id } of sprint.stories) {
    const { isUndone, landed } = records.get(id) ?? {};
    if (isUndone) set(id, false);
    // A file that git has put back is left as it is for as long as possible, so that "git stash pop" still works.
    else if (landed?.isUnticked && passes.size > 0) set(id, true);
  }
  return passes;
}
