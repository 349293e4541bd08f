import * as vscode from 'vscode';
import type { CheckTasks } from './check-task';
import type { Folders } from './folders';
import type { RunTasks } from './run-task';
import { definitionSchema, TASK_TYPE } from './task-definition';

/** Offers the loop and the check under Tasks: Run Task, and resolves the `ralph` tasks of `tasks.json`. */
export function provideTasks(folders: Folders, runs: RunTasks, checks: CheckTasks): vscode.Disposable {
  return vscode.tasks.registerTaskProvider(TASK_TYPE, {
    async provideTasks() {
      await Promise.all(folders.all.map((folder) => folder.refresh()));
      const withSprints = folders.all.filter((folder) => folder.hasSprint);
      return withSprints.flatMap((folder) => [runs.task(folder), checks.task(folder)]);
    },
    resolveTask({ definition, scope, name }) {
      const folder = typeof scope === 'object' ? folders.find(scope.uri.toString()) : folders.current;
      const { data } = definitionSchema.safeParse(definition);
      if (!folder || !data) return undefined;
      const task = data.command === 'run' ? runs.task(folder, data) : checks.task(folder);
      // VS Code knows a resolved task by the very object that it passed.
      return Object.assign(task, { definition, name });
    },
  });
}
