// Removes the refs that hold each version of a story's work, once the base branch has its whole sprint.
import path from 'node:path';
import { t } from '@vscode/l10n';
import { hasLandedWork, openBranches, type BranchIn, type Followed } from '../../project/board/follow-branches';
import { SAVED_WORK_SUBJECT } from '../../project/lanes/saved-work';
import { baseBranchOf } from '../../project/repos/base-branch';
import { isOpen, toBoard } from '../../sprint/board';
import { describeProblem, toProblem } from '../../sprint/problem';
import { STORY_TRAILER, type Sprint } from '../../sprint/stories/stories';
import { withRepo } from '../../sprint/wording';
import { listArchive } from '../../store/archive';
import { Journal } from '../../store/journal';
import { safeName } from '../../store/paths';
import { readSprint } from '../../store/stories-file';
import type { Sweep } from './sweep';

/** Only closed sprints are looked at, and only the refs of their done stories are removed. */
export async function sweepRefs(workspace: string, sweep: Sweep): Promise<void> {
  const closed = listArchive(workspace).flatMap((one) => ('sprint' in one ? one.sprint : []));
  // The archive lists the latest copy of a sprint first.
  for (const sprint of closed.filter((one) => closed.find(({ branch }) => branch === one.branch) === one)) {
    const name = t`The refs of ${sprint.branch}`;
    try {
      if (sprint.branch === readSprint(workspace).branch) continue;
      const journal = new Journal(workspace, sprint.branch);
      const project = { workspace, journal, repos: await openBranches(workspace, journal) };
      for (const repo of project.repos) await sweepSprint(project, repo, sprint, withRepo(name, repo.name), sweep);
    } catch (error) {
      sweep.options.signal.throwIfAborted();
      sweep.keep(name, describeProblem(toProblem(error)));
    }
  }
}

async function sweepSprint(
  project: Followed,
  repo: BranchIn,
  sprint: Sprint,
  name: string,
  sweep: Sweep,
): Promise<void> {
  const { repository } = repo;
  const sprintState = project.journal.read();
  const { cards } = toBoard(sprint, sprintState, false);
  const prefix = `refs/ralph/${safeName(sprint.branch)}/`;
  const done = new Set(cards.filter((card) => card.landed && !isOpen(card)).map(({ id }) => safeName(id)));
  const format = `--format=%(refname)%00%(subject)%00%(trailers:key=${STORY_TRAILER},separator=%x2C)`;
  const refs = (await repository.git.run(['for-each-ref', format, prefix])).split('\n').flatMap((line) => {
    const [ref = '', subject = '', trailer = ''] = line.split('\0');
    // Any other commit holds what was no part of the story, such as the user's edits in its lane after it had landed.
    const isVersion = subject.startsWith(SAVED_WORK_SUBJECT) || trailer !== '';
    return isVersion && done.has(ref.slice(prefix.length, ref.lastIndexOf('/'))) ? ref : [];
  });
  if (refs.length === 0) return;

  const base = await baseBranchOf(repo, sprintState, sprint);
  const upstream = base.upstream?.commit === undefined ? undefined : await repository.revision(base.upstream.commit);
  for (const tip of [base.tip, upstream]) {
    if (!tip || !(await hasLandedWork(project, repo, tip))) continue;
    const files = refs.map((ref) => path.join(repository.commonFolder, ref));
    await sweep.remove(name, files, async () => {
      await repository.git.run(['update-ref', '--stdin'], { input: refs.map((ref) => `delete ${ref}\n`).join('') });
    });
    return;
  }
  sweep.keep(name, t`${base.name} does not have all of that sprint's work.`);
}
