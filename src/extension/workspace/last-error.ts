// Decides whether the error that ended the last run still applies.
import { statSync } from 'node:fs';
import path from 'node:path';
import type * as vscode from 'vscode';
import type { BranchStatus } from '../../project/repos/branch-status';
import type { FolderState } from '../../protocol/folder-state';
import { isOpen, type Board } from '../../sprint/board';
import type { Ending } from '../../sprint/journal/events';
import type { Problem } from '../../sprint/problem';
import { CONFIG_FILE, journalFile } from '../../store/paths';
import { SignInFollower } from './sign-in-follower';

type Refusal = Extract<Ending, { kind: 'refused' }>;

const GIT_SETUP: readonly Problem['kind'][] = ['no-repository', 'no-commit', 'no-identity'];

export class LastError {
  readonly signIn: SignInFollower;
  /** The start time of the run whose error is fixed or dismissed is stored under this key. */
  private readonly storageKey: string;

  constructor(
    private readonly workspace: string,
    private readonly memory: vscode.Memento,
    onChange: () => void,
  ) {
    this.signIn = new SignInFollower(workspace, onChange);
    this.storageKey = `cleared error:${workspace}`;
  }

  stateOf(board: Board, branches: readonly BranchStatus[]): FolderState['lastError'] {
    const { ending, since = 0, cards } = board;
    if (ending?.kind !== 'refused') return undefined;
    const { kind, place } = ending.problem;
    const isCleared =
      this.memory.get(this.storageKey) === since ||
      (kind === 'no-stories' && cards.length > 0) ||
      (kind === 'red-check' && cards.some((card) => card.establishesCheck && isOpen(card)));
    if (isCleared) return 'cleared';
    // The settings choose the agent and the scripts, so a change there may fix any error.
    const isEdited = [CONFIG_FILE, ...(place ? [place.file] : [])].some((file) => this.changedAt(file) > since);
    const mayBeFixed = isEdited || hasNewCommits(board, ending, branches) || this.mayHaveSignedIn(board);
    return mayBeFixed ? 'may-be-fixed' : undefined;
  }

  async clear({ since }: Board): Promise<void> {
    await this.memory.update(this.storageKey, since);
  }

  /** Asks git or the agent whether the error is fixed. Returns whether to read the state again. Needs a trusted workspace. */
  async update({ board, lastError }: FolderState): Promise<boolean> {
    const kind = board?.ending?.kind === 'refused' ? board.ending.problem.kind : undefined;
    if (!board || lastError === 'cleared') return false;
    if (kind === 'signed-out' || kind === 'billing') {
      const hasAsked = await this.signIn.update(board);
      if (this.signIn.statusOf(board)?.isFixed) await this.clear(board);
      return hasAsked;
    }
    if (!GIT_SETUP.includes(kind)) return false;
    for (const { repository } of await (await import('../engine')).openRepositories(this.workspace))
      if (!(await (kind === 'no-identity' ? repository.hasIdentity() : repository.head()))) return false;
    await this.clear(board);
    return true;
  }

  /** An agent with an expired token or a billing problem still says that it is signed in, so its word proves nothing. */
  private mayHaveSignedIn(board: Board): boolean {
    const status = this.signIn.statusOf(board);
    if (!status) return false;
    const endedAt = this.changedAt(journalFile(board.branch));
    return status.wasTried || status.files.some((file) => this.changedAt(file) > endedAt);
  }

  private changedAt(file: string): number {
    try {
      return Math.floor(statSync(path.resolve(this.workspace, file)).mtimeMs);
    } catch {
      return 0;
    }
  }
}

/** Whether the next run would check another commit than the one that failed. */
function hasNewCommits({ cards }: Board, { failure, repo }: Refusal, branches: readonly BranchStatus[]): boolean {
  const branch = branches.find((one) => one.repo === repo) ?? branches[0];
  if (failure?.commit === undefined || !branch) return false;
  const followsBase = !cards.some(({ landed }) => landed?.changed);
  return branch.tip !== failure.commit || (followsBase && (branch.bases[0]?.behind ?? 0) > 0);
}
