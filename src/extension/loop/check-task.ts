import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { EXIT } from '../../protocol/exit-codes';
import { GLYPHS } from '../../sprint/wording';
import { toEntries } from '../status/diagnostics';
import type { SprintFolder } from '../workspace/sprint-folder';
import { createTask, TASK_TYPE } from './task-definition';
import { taskTerminal, type TaskOutput } from './task-terminal';

/** Runs the check on the window's own files, which may be a lane's. What it finds stays in Problems until it is run there again. */
export class CheckTasks implements vscode.Disposable {
  private readonly collections = new Map<string, vscode.DiagnosticCollection>();
  private readonly lifetime = new AbortController();

  task(folder: SprintFolder): vscode.Task {
    const terminal = () => taskTerminal((screen) => this.check(folder, screen));
    const task = createTask(folder, { type: TASK_TYPE, command: 'check' }, t`Check`, terminal);
    task.group = vscode.TaskGroup.Test;
    return task;
  }

  dispose(): void {
    this.lifetime.abort();
    for (const collection of this.collections.values()) collection.dispose();
  }

  private async check(folder: SprintFolder, screen: TaskOutput): Promise<number> {
    const interrupter = new AbortController();
    screen.onInterrupt(() => interrupter.abort());
    const signal = AbortSignal.any([interrupter.signal, screen.closed, this.lifetime.signal]);
    try {
      const print = (lines: string[]) => screen.print(lines.join('\n'));
      const { checkFiles } = await import('../../features/check/check-files');
      const lane =
        folder.lane === undefined ? undefined : { number: folder.lane, folder: folder.workspaceFolder.uri.fsPath };
      const { passed, diagnostics, fileOf } = await checkFiles({ workspace: folder.path, lane }, signal, print);
      const placed = diagnostics.map((finding) => ({ ...finding, file: fileOf(finding) }));
      const collection = this.collectionOf(folder);
      collection.clear();
      collection.set(toEntries(placed, 'Ralph check', (file) => vscode.Uri.file(file)));
      const failed =
        diagnostics.length === 1
          ? t`${GLYPHS.failed} The check failed. The Problems view lists 1 finding.`
          : t`${GLYPHS.failed} The check failed. The Problems view lists ${diagnostics.length} findings.`;
      screen.print(`\n${passed ? t`${GLYPHS.done} The check passed.` : failed}`);
      return passed ? EXIT.ok : EXIT.failed;
    } catch (error) {
      if (signal.aborted) return EXIT.stopped;
      throw error;
    }
  }

  private collectionOf({ id }: SprintFolder): vscode.DiagnosticCollection {
    const collection = this.collections.get(id) ?? vscode.languages.createDiagnosticCollection();
    this.collections.set(id, collection);
    return collection;
  }
}
