import type { FrameLocator, Locator } from 'playwright-core';

/** The Ralph Sprint view, found by roles and names as a screen reader would find it. */
export class SprintView {
  readonly tree: Locator;
  readonly header: Locator;
  readonly notice: Locator;

  constructor(readonly frame: FrameLocator) {
    this.tree = frame.getByRole('tree');
    this.header = frame.locator('header');
    this.notice = frame.locator('.notice');
  }

  /** A story's row, once its name for a screen reader holds this text, such as "Done". */
  story(id: string, state = ''): Locator {
    return this.row(`${id}: `).and(this.frame.getByRole('treeitem', { name: state }));
  }

  row(start: string): Locator {
    return this.tree.locator(`[role="treeitem"][aria-label^=${JSON.stringify(start)}]`);
  }

  button(name: string, within: Locator | FrameLocator = this.frame): Locator {
    return within.getByRole('button', { name, exact: true });
  }

  /** What a screen reader says of each row, from the top. */
  async labels(): Promise<(string | null)[]> {
    return this.tree.getByRole('treeitem').evaluateAll((rows) => rows.map((row) => row.getAttribute('aria-label')));
  }

  /** The same, of the row that has the keyboard. */
  async focused(): Promise<string | null | undefined> {
    return this.tree.evaluate((tree) =>
      document.getElementById(tree.getAttribute('aria-activedescendant') ?? '')?.getAttribute('aria-label'),
    );
  }
}
