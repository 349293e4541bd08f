import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { UserError, type NewProblem } from '../../sprint/problem';
import type { Folders } from '../workspace/folders';
import type { CheckTasks } from './check-task';
import type { RunTasks } from './run-task';
import { createTask, definitionSchema, TASK_TYPE } from './task-definition';
import { taskTerminal } from './task-terminal';

const BAD_TASK: NewProblem = {
  kind: 'invalid-input',
  place: { file: '.vscode/tasks.json' },
  cause: t`This "ralph" task is not valid.`,
  remedy: t`"command" must be "run" or "check". "story" must be an id in quotes. "iterations" must be a whole number, 1 or more.`,
};

/** Offers the loop and the check under Tasks: Run Task, and resolves the `ralph` tasks of `tasks.json`. */
export function provideTasks(folders: Folders, runs: RunTasks, checks: CheckTasks): vscode.Disposable {
  return vscode.tasks.registerTaskProvider(TASK_TYPE, {
    async provideTasks() {
      await Promise.all(folders.all.map((folder) => folder.refresh()));
      const withSprints = folders.all.filter((folder) => folder.hasSprint);
      return withSprints.flatMap((folder) => [runs.task(folder), checks.task(folder)]);
    },
    async resolveTask({ definition, scope, name }) {
      const folder = typeof scope === 'object' ? folders.find(scope.uri.toString()) : folders.current;
      if (!folder) return undefined;
      const { data } = definitionSchema.safeParse(definition);
      if (data?.command === 'follow') {
        const log = await runs.logTask(folder);
        return log && Object.assign(log, { definition, name });
      }
      const faulty = () =>
        createTask(folder, definition, name, () => taskTerminal(() => Promise.reject(new UserError(BAD_TASK))));
      const task = !data ? faulty() : data.command === 'check' ? checks.task(folder) : runs.task(folder, data, name);
      // VS Code identifies a resolved task by its definition, which must be the same object that it passed.
      return Object.assign(task, { definition, name });
    },
  });
}
