import * as vscode from 'vscode';
import { progressOf } from '../sprint/board';
import { CONFIG_FILE } from '../store/paths';
import type { Commands } from './commands';
import { openPlace } from './documents';
import type { Folders } from './folders';
import { askChoice } from './questions';
import type { SprintFolder } from './sprint-folder';

type Names = 'chooseFolder' | 'openConfig' | 'openProblem' | 'openSourceControl' | 'manageTrust';

export function workspaceCommands(folders: Folders): Commands<Names> {
  return {
    async chooseFolder() {
      const withSprints = folders.all.filter((folder) => folder.hasSprint);
      await folders.choose(await askFolder('Choose Folder', withSprints));
    },

    openConfig: (folder) => openPlace(folder, { file: CONFIG_FILE }),

    async openProblem(folder) {
      const { problem, board } = folder.state;
      const place = problem?.place ?? (board?.ending?.kind === 'refused' ? board.ending.problem.place : undefined);
      if (place) await openPlace(folder, place);
    },

    openSourceControl: async () => vscode.commands.executeCommand('workbench.view.scm'),

    manageTrust: async () => vscode.commands.executeCommand('workbench.trust.manage'),
  };
}

export function askFolder(title: string, among: readonly SprintFolder[]): Promise<SprintFolder> {
  const choices = among.map((folder) => {
    const { board } = folder.state;
    const { done, total } = board ? progressOf(board) : { done: 0, total: 0 };
    const facts = board ? [board.project, `${done}/${total} done`, board.running && 'running'] : [];
    return { value: folder, label: folder.workspaceFolder.name, description: facts.filter(Boolean).join(' · ') };
  });
  return askChoice({ title, placeHolder: 'Which folder?' }, choices);
}
