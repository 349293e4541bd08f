import * as vscode from 'vscode';
import { Branch } from '../git/branch';
import { switchBranch } from '../git/checkout';
import { changesBetween } from '../git/history';
import type { Repository } from '../git/repository';
import { requireRepository } from '../runner/preflight';
import { Cancelled } from '../runner/set-up/interviewer';
import type { Board } from '../sprint/board';
import { Refusal } from '../sprint/problem';
import { shortCommit } from '../sprint/text';
import { CONFIG_FILE, STORIES_FILE } from '../store/paths';
import type { Commands } from './commands';
import { tell } from './messages';
import { askChoice } from './questions';
import { revisionUri } from './revisions';

interface Range {
  title: string;
  from: string;
  to: string;
}

export const branchCommands: Commands<'openChanges' | 'switchToSprintBranch'> = {
  async openChanges(folder, id) {
    const repository = await requireRepository(folder.path);
    const board = folder.readBoard();
    const range = id === undefined ? await sprintRange(repository, board) : storyRange(board, id);
    const changes = range ? await changesBetween(repository, range.from, range.to) : [];
    if (!range || changes.length === 0) {
      tell('Information', id === undefined ? `Nothing has landed on ${board.branch} yet.` : `${id} changed nothing.`);
      return;
    }
    const side = (file: string | undefined, commit: string, label: string) =>
      file === undefined ? undefined : revisionUri(folder, file, commit, label);
    const label = id ?? shortCommit(range.to);
    const resources = changes.map(({ before, after }) => {
      const sides = [side(before, range.from, label), side(after, range.to, label)];
      return [sides[1] ?? sides[0], ...sides];
    });
    await vscode.commands.executeCommand('vscode.changes', range.title, resources);
  },

  async switchToSprintBranch(folder) {
    const repository = await requireRepository(folder.path);
    const { branch, baseline } = folder.readBoard();
    const tip = await new Branch(repository, branch).tip();
    if (!tip) {
      const cause =
        baseline === undefined ? `There is no branch ${branch} yet.` : `The branch ${branch} has been deleted.`;
      throw new Refusal({ cause, remedy: 'Start the loop, which makes it from your last commit.' });
    }
    await confirmSprintFiles(repository, branch, tip.commit);
    const output = await switchBranch(repository, branch);
    if (output === undefined) return;
    throw new Refusal({ cause: `git did not switch to ${branch}.`, remedy: 'Do as it says, and try again.', output });
  },
};

/** If `.ralph/` was committed after the sprint began, a switch takes it away. */
async function confirmSprintFiles(repository: Repository, branch: string, tip: string): Promise<void> {
  const changed = await repository.changedFiles('HEAD', tip);
  const file = [STORIES_FILE, CONFIG_FILE].find((name) => changed.includes(repository.prefix + name));
  if (file === undefined) return;
  const placeHolder = `${file} is committed here, and differs on ${branch}. Merging that branch keeps yours.`;
  const isSure = await askChoice({ title: 'Switch to Sprint Branch', placeHolder }, [
    { value: false, label: 'Stay here' },
    { value: true, label: 'Switch anyway', detail: 'The sprint is back as it was when you switch back.' },
  ]);
  if (!isSure) throw new Cancelled();
}

/** To the tip, or to the last landing once the branch has been merged and deleted. */
async function sprintRange(repository: Repository, { branch, baseline, cards }: Board): Promise<Range | undefined> {
  const landings = cards.flatMap(({ landed }) => landed ?? []).sort((a, b) => a.at - b.at);
  const to = ((await new Branch(repository, branch).tip()) ?? landings.at(-1))?.commit;
  return to !== undefined && baseline !== undefined ? { title: branch, from: baseline, to } : undefined;
}

/** Its commit, or else its work so far. */
function storyRange({ cards }: Board, id: string): Range | undefined {
  const card = cards.find((other) => other.id === id);
  const to = card?.landed?.changed ? card.landed.commit : card?.work;
  return card && to !== undefined ? { title: `${id}: ${card.title}`, from: `${to}^`, to } : undefined;
}
