import * as vscode from 'vscode';
import { Branch } from '../git/branch';
import { switchBranch } from '../git/checkout';
import { changesBetween } from '../git/history';
import type { Repository } from '../git/repository';
import { requireRepository } from '../runner/preflight';
import type { Board } from '../sprint/board';
import { Refusal } from '../sprint/problem';
import { shortCommit } from '../sprint/text';
import type { Commands } from './commands';
import { tell } from './messages';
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
    const { branch } = folder.readBoard();
    if (!(await new Branch(repository, branch).tip())) {
      throw new Refusal({ cause: `There is no branch ${branch} yet.`, remedy: 'Start the loop, which makes it.' });
    }
    const output = await switchBranch(repository, branch);
    if (output === undefined) return;
    throw new Refusal({ cause: `git did not switch to ${branch}.`, remedy: 'Do as it says, and try again.', output });
  },
};

async function sprintRange(repository: Repository, { branch, baseline }: Board): Promise<Range | undefined> {
  const tip = await new Branch(repository, branch).tip();
  return tip && baseline !== undefined ? { title: branch, from: baseline, to: tip.commit } : undefined;
}

/** Its commit, or else its work so far. */
function storyRange({ cards }: Board, id: string): Range | undefined {
  const card = cards.find((other) => other.id === id);
  const to = card?.landed?.changed ? card.landed.commit : card?.work;
  return card && to !== undefined ? { title: `${id}: ${card.title}`, from: `${to}^`, to } : undefined;
}
