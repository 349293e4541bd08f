import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { repoLabel } from '../../protocol/repo-label';
import { countNeedingUser, progressOf } from '../../sprint/board';
import { UserError } from '../../sprint/problem';
import { CONFIG_FILE } from '../../store/paths';
import type { CommandHandlers } from '../commands/commands';
import { openPlace } from '../dialogs/documents';
import { askChoice, askFolder } from '../dialogs/questions';
import type { Folders } from './folders';

type Names =
  | 'chooseFolder'
  | 'filterByRepo'
  | 'clearFilter'
  | 'openConfig'
  | 'openProblem'
  | 'openSourceControl'
  | 'manageTrust'
  | 'getStarted';

const WALKTHROUGH = 'ralph-sprint.ralph-sprint#firstSprint';

export function workspaceCommands(folders: Folders): CommandHandlers<Names> {
  return {
    async chooseFolder() {
      const withSprints = folders.all.filter((folder) => folder.hasSprint);
      await folders.choose(await askFolder(t`Choose Folder`, withSprints));
    },

    async filterByRepo(folder) {
      const { board, repos = [] } = folder.state;
      if (!board || repos.length < 2)
        throw new UserError({
          kind: 'nothing-to-do',
          cause: t`The sprint has only one repository.`,
          remedy: t`Run Set Up to add more repositories.`,
        });
      const choices = [...repos.map(({ name }) => name), undefined].map((name) => {
        const cards = board.cards.filter((card) => name === undefined || repoLabel(repos, card) === name);
        const { done, total } = progressOf({ cards });
        const stuck = countNeedingUser({ ...board, cards });
        const needing = stuck === 1 ? t`1 needs you` : t`${stuck} need you`;
        const description = [t`${done}/${total} done`, ...(stuck > 0 ? [needing] : [])].join(' · ');
        return { value: name, label: name ?? t`All repositories`, description };
      });
      await folder.filterTo(
        await askChoice(
          { title: t`Filter by Repository`, placeHolder: t`Select the repository whose stories you want to see` },
          choices,
        ),
      );
    },

    clearFilter: (folder) => folder.filterTo(undefined),

    openConfig: (folder) => openPlace(folder, { file: CONFIG_FILE }),

    async openProblem(folder) {
      const { problem, board } = folder.state;
      const place = problem?.place ?? (board?.ending?.kind === 'refused' ? board.ending.problem.place : undefined);
      if (place) await openPlace(folder, place);
    },

    openSourceControl: async () => vscode.commands.executeCommand('workbench.view.scm'),

    manageTrust: async () => vscode.commands.executeCommand('workbench.trust.manage'),

    async getStarted() {
      // VS Code loads extensions' walkthroughs on the first walkthrough command, too late for that command. So we first
      // send a command for a step that does not exist, and ignore its error.
      await vscode.commands
        .executeCommand('welcome.markStepIncomplete', `${WALKTHROUGH}#none`)
        .then(undefined, () => undefined);
      await vscode.commands.executeCommand('workbench.action.openWalkthrough', WALKTHROUGH);
    },
  };
}
