// Finds out whether the user has signed in to the agent since a run stopped for that.
import path from 'node:path';
import * as vscode from 'vscode';
import type { Board } from '../../sprint/board';

/** Among an agent's sign-in files, these change only with the sign-in. Others, such as its settings, change with use. */
const CREDENTIALS = /cred|auth|secret/;

export interface SignInStatus {
  /** The agent said that it was signed out, and now says that it is signed in. */
  isFixed: boolean;
  /** The user has finished Sign In, and the agent cannot say whether that helped. */
  wasTried: boolean;
  /** The files that a sign-in writes. Empty while the agent says that it is signed out. */
  files: string[];
}

/** Asking starts the agent's program, so it is asked only after something that could have been a sign-in. */
export class SignInFollower implements vscode.Disposable {
  private known: { since: number | undefined; wasSignedOut: boolean; status: SignInStatus } | undefined;
  private isDue = false;
  private signInTerminal: vscode.Terminal | undefined;
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly workspace: string,
    onDue: () => void,
  ) {
    const askAgain = () => {
      this.isDue = true;
      if (this.known) onDue();
    };
    this.subscriptions = vscode.Disposable.from(
      vscode.window.onDidCloseTerminal(askAgain),
      vscode.window.onDidEndTerminalShellExecution(askAgain),
      vscode.window.onDidChangeWindowState(({ focused, active }) => focused && active && askAgain()),
    );
  }

  /** Takes the terminal of the Sign In command. */
  follow(terminal: vscode.Terminal): void {
    this.signInTerminal = terminal;
  }

  statusOf({ since }: Board): SignInStatus | undefined {
    return this.known?.since === since ? this.known?.status : undefined;
  }

  /** Returns whether it asked the agent. Call it only in a trusted workspace. */
  async update(board: Board): Promise<boolean> {
    if (this.statusOf(board) && !this.isDue) return false;
    if (!this.known || this.known.since !== board.since) {
      this.known = { since: board.since, wasSignedOut: false, status: { isFixed: false, wasTried: false, files: [] } };
      this.signInTerminal = undefined;
    }
    this.isDue = false;
    const { known } = this;
    const { isSignedIn, files } = await (await import('../setup/sign-in')).readSignIn(this.workspace, board);
    const isSignedOut = isSignedIn === false;
    known.wasSignedOut ||= isSignedOut;
    known.status = {
      isFixed: known.wasSignedOut && isSignedIn === true,
      wasTried: !isSignedOut && this.signInTerminal?.exitStatus?.code === 0,
      files: isSignedOut ? [] : files.filter((file) => CREDENTIALS.test(path.basename(file))),
    };
    return true;
  }

  dispose(): void {
    this.subscriptions.dispose();
  }
}
