import { Checkout } from '../../git/in-place/checkout';
import { CheckoutError } from '../../git/in-place/checkout-error';
import { CheckoutLane } from '../../git/in-place/checkout-lane';
import { KEPT_REFS, Loan } from '../../git/in-place/loan';
import { removeKeptLocks } from '../../git/locks';
import { listed, shortCommit } from '../../sprint/text';
import { aboutRepo, GLYPHS } from '../../sprint/wording';
import { safeName } from '../../store/paths';
import type { Project } from '../project';
import type { RepoLocation } from '../repos/locations';
import { requireCommit } from '../repos/preflight';
import type { Repo } from '../repos/repos';
import { checkoutProblem, withCheckoutErrors } from './checkout-errors';
import { saveInterruptedTurns } from './interrupted';
import { LaneRepo } from './lane-repo';

export function checkoutOf(workspace: string, { repository, nested }: RepoLocation): Checkout {
  return new Checkout(repository, workspace, nested);
}

/** Throws unless a run could start in each repository's own folder. It changes nothing. */
export async function requireUsableCheckouts({
  workspace,
  repos,
}: Pick<Project, 'workspace' | 'repos'>): Promise<void> {
  for (const repo of repos) {
    const checkout = checkoutOf(workspace, repo);
    // The changes in a borrowed checkout are the runner's own, and the next run saves and removes them first.
    if (checkout.isBorrowed) continue;
    await requireCommit(repo.repository, repo.name);
    await withCheckoutErrors(() => checkout.requireFit(repo.tip));
  }
}

/** The repositories' own folders, which together are the one lane of `isolation: "checkout"`. */
export class Checkouts {
  readonly laneRepos: LaneRepo<CheckoutLane>[] = [];

  constructor(
    private readonly project: Project,
    private readonly log: (text: string) => void,
  ) {
    for (const repo of project.repos) {
      const lane = new CheckoutLane(checkoutOf(project.workspace, repo), (files, ref) =>
        log(
          `${GLYPHS['needs-you']} ${this.about(repo, "Undoing a script's changes.")} They are saved as ${ref}: ${listed(files)}`,
        ),
      );
      this.laneRepos.push(new LaneRepo(project, repo, lane, 1, this.laneRepos));
    }
  }

  /**
   * Saves and undoes what a killed runner left. An edit that may be the user's stays, and stops the run from starting.
   */
  async recover(): Promise<void> {
    for (const laneRepo of this.borrowed) {
      const { repo, lane } = laneRepo;
      const { loan } = lane;
      for (const name of [KEPT_REFS, safeName(loan.record.branch)]) removeKeptLocks(repo.repository, name);
      // The user may have staged something since.
      const { code, stdout: staged } = await lane.checkout.git.try(['write-tree']);
      for (const tree of new Set([loan.record.tree, ...(code === 0 ? [staged] : [])])) await loan.keep(tree);
      try {
        await this.giveBack(laneRepo);
        this.log(this.about(repo, 'The last run was interrupted. Its work is saved, and any later edits are kept.'));
      } catch (error) {
        if (!(error instanceof CheckoutError)) throw error;
        this.log(`${GLYPHS['needs-you']} ${checkoutProblem(error).cause}`);
      }
    }
  }

  /** Switches each checkout to the sprint branch. Call `requireUsableCheckouts` first. */
  switchToSprint(): Promise<void> {
    return withCheckoutErrors(async () => {
      for (const { repo, lane } of this.laneRepos) {
        const { commit, branch } = await lane.checkout.head.read();
        if (branch === repo.branch.name) continue;
        // A detached commit may be on no branch, so it is saved under a ref.
        if (branch === undefined && commit !== repo.tip.commit) await repo.repository.keep(commit, KEPT_REFS);
        await Loan.take(lane.checkout, repo.branch.name, false);
        await lane.loan.giveBack();
        this.log(
          this.about(repo, `Switched your checkout from ${branch ?? shortCommit(commit)} to ${repo.branch.name}.`),
        );
      }
    });
  }

  /** Runs `work` in the checkouts. However it ends, they are at the tip of the sprint branch afterwards. */
  borrow<T>(work: () => Promise<T>): Promise<T> {
    return withCheckoutErrors(async () => {
      try {
        for (const { repo, lane } of this.laneRepos) await Loan.take(lane.checkout, repo.branch.name, true);
        return await work();
      } finally {
        await this.giveAllBack();
      }
    });
  }

  /** Undoes set-up's edits, which have been kept from one story to the next. */
  async close(): Promise<void> {
    for (const { repo, lane } of this.laneRepos) {
      if (lane.checkout.memory.setupEdits.size === 0) continue;
      try {
        await Loan.take(lane.checkout, repo.branch.name, true);
        await lane.loan.giveBack({ undoesSetup: true });
      } catch (error) {
        // The user is working in the folder again. The next run still knows that set-up made those edits.
        if (!(error instanceof CheckoutError)) throw error;
      }
    }
  }

  private get borrowed(): LaneRepo<CheckoutLane>[] {
    return this.laneRepos.filter(({ lane }) => lane.checkout.isBorrowed);
  }

  /** An error in one checkout must not keep the others from being given back. */
  private async giveAllBack(): Promise<void> {
    const errors: unknown[] = [];
    for (const laneRepo of this.borrowed) await this.giveBack(laneRepo).catch((error: unknown) => errors.push(error));
    if (errors.length > 0) throw errors[0];
  }

  private async giveBack(laneRepo: LaneRepo<CheckoutLane>): Promise<void> {
    await saveInterruptedTurns(this.project, [laneRepo]);
    await laneRepo.lane.loan.giveBack();
  }

  private about({ name }: Repo, message: string): string {
    return aboutRepo(message, this.project.repos.length > 1 ? name : undefined);
  }
}
