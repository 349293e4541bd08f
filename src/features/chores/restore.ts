// Restore Story: work that has left the branch goes through the gate again. It needs an agent only if it conflicts or fails.
import { t } from '@vscode/l10n';
import { describeCommits } from '../../git/history';
import { readBoard, wakeRunner } from '../../project/board/live-board';
import { openProject } from '../../project/project';
import { requireRepoOf } from '../../project/repos/repos';
import { COMMANDS } from '../../protocol/commands/catalogue';
import { requireStory } from '../../protocol/commands/command';
import { ownCommitOf, type Card } from '../../sprint/board';
import type { SprintEvent } from '../../sprint/journal/events';
import { NO_REPORT } from '../../sprint/journal/report';
import { recordOf } from '../../sprint/journal/sprint-state';
import { UserError } from '../../sprint/problem';
import { shortCommit } from '../../sprint/text';

/** Restores one story and those that it depends on, or with no `id` every story. Returns their ids. */
export async function restoreStories(workspace: string, id?: string): Promise<string[]> {
  const board = await readBoard(workspace);
  const gone = board.cards.filter(({ need }) => need?.reason === 'gone');
  const chosen = new Set<Card>(id === undefined ? gone : [requireStory(board, id, COMMANDS.restoreStory.story)]);
  for (const { dependsOn } of chosen) for (const card of gone) if (dependsOn.includes(card.id)) chosen.add(card);
  if (chosen.size === 0)
    throw new UserError({
      kind: 'nothing-to-do',
      cause: t`No story's work is missing from the branch.`,
      remedy: t`There is nothing to restore.`,
    });

  const project = await openProject(workspace, `chore-${process.pid}`);
  const events: SprintEvent[] = [];
  for (const card of chosen) {
    const { landed } = recordOf(project.journal.read(), card.id);
    const commit = landed ? ownCommitOf(landed) : '';
    const { repository, branch } = requireRepoOf(project, card);
    const [tip, remote] = [await branch.tip(), await branch.tipOnRemote()];
    // If the story was built in another clone, this one may only be behind.
    if (
      tip &&
      remote &&
      !recordOf(project.journal.read(), card.id).agent &&
      (await repository.ancestorsAmong([commit, tip.commit], remote.commit)).size === 2
    )
      throw new UserError({
        kind: 'wrong-state',
        cause: t`The work of ${card.id} is on the remote branch ${branch.name}.`,
        remedy: t`Pull that branch.`,
      });
    const base = (await describeCommits(repository, [commit])).get(commit)?.parent;
    if (base === undefined) {
      throw new UserError({
        kind: 'missing-commit',
        cause: t`This repository does not have ${shortCommit(commit)}, the commit of ${card.id}.`,
        remedy: t`Push the sprint's branch from where it was built, and fetch it here. Or retry the story, to build it again.`,
      });
    }
    const report = { ...NO_REPORT, summary: landed?.summary, isComplete: landed?.isComplete };
    events.push({ type: 'restore-asked', story: card.id, work: { base, commit, conflicts: [] }, report });
  }
  for (const event of events) project.journal.append(event);
  await wakeRunner(workspace);
  return [...chosen].map((card) => card.id);
}
