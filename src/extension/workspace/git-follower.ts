import { readFileSync } from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { TABLE_LIST } from '../../git/ref-tables';
import type { FolderState } from '../../protocol/folder-state';
import type { Board } from '../../sprint/board';
import { STORIES_FILE } from '../../store/paths';
import { wasCleaned } from '../../store/spare-copies';
import { fileStamp } from '../../store/text-file';

/** Has the journal follow git, whenever the branch or the stories may have changed. */
export class GitFollower {
  /** git moves the sprint's branch by replacing one of these files. */
  refFiles: string[] = [];
  private asked: unknown;
  private stories = '';
  private isBusy = false;
  private opened: { repos: FolderState['repos']; gitFolders: Promise<string[]> } | undefined;

  constructor(private readonly workspace: string) {}

  /** Returns whether the files may have changed, and should be read again. */
  async update(board: Board | undefined, repos: FolderState['repos']): Promise<boolean> {
    if (this.isBusy) return false;
    this.isBusy = true;
    try {
      return wasCleaned(this.workspace)
        ? await this.restore()
        : board !== undefined && (await this.follow(board, repos));
    } finally {
      this.isBusy = false;
    }
  }

  private async restore(): Promise<boolean> {
    if (this.asked === 'restore') return false;
    this.asked = 'restore';
    await (await import('../engine')).restoreIfCleaned(this.workspace);
    return true;
  }

  private async follow(board: Board, repos: FolderState['repos']): Promise<boolean> {
    if (board.baselines.length === 0 && !board.cards.some(({ state, need }) => state === 'done' || need)) return false;
    const folders = await this.gitFolders(repos);
    const branchFiles = folders.map((folder) => path.join(folder, 'refs', 'heads', board.branch));
    this.refFiles = [
      ...branchFiles,
      ...folders.flatMap((folder) => ['packed-refs', TABLE_LIST].map((name) => path.join(folder, name))),
    ];
    // A live runner follows the stories itself, and a branch that it has just moved needs no look.
    if (board.running && branchFiles.every((file) => isAtLatestLanding(file, board))) return false;
    const question = [board.branch, this.refFiles.map((file) => fileStamp(this.workspace, file))];
    const stories = board.running ? this.stories : fileStamp(this.workspace, STORIES_FILE);
    const hasMoved = !isDeepStrictEqual(question, this.asked);
    if (!hasMoved && stories === this.stories) return false;
    [this.asked, this.stories] = [question, stories];
    await (await import('../engine')).followGit(this.workspace, { onlyStories: !hasMoved });
    return true;
  }

  private gitFolders(repos: FolderState['repos']): Promise<string[]> {
    if (this.opened && isDeepStrictEqual(this.opened.repos, repos)) return this.opened.gitFolders;
    const gitFolders = import('../engine')
      .then(({ openRepositories }) => openRepositories(this.workspace))
      .then((all) => all.map(({ repository }) => repository.commonFolder));
    gitFolders.catch(() => (this.opened = undefined));
    this.opened = { repos, gitFolders };
    return gitFolders;
  }
}

function isAtLatestLanding(branchFile: string, { cards }: Board): boolean {
  const latest = cards.reduce<{ at: number; commit?: string }>(
    (last, { landed }) => (landed && landed.at >= last.at ? landed : last),
    { at: 0 },
  );
  try {
    return readFileSync(branchFile, 'utf8').trim() === latest.commit;
  } catch {
    return false;
  }
}
