import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { requireSharable, syncSprint } from '../../features/sharing/exchange';
import { forgetHolders } from '../../features/sharing/mirror';
import { remoteNames } from '../../git/remote';
import { openRepositories } from '../../project/repos/locations';
import { UserError } from '../../sprint/problem';
import { editConfig, readConfig } from '../../store/config-file';
import { Journal } from '../../store/journal';
import type { CommandHandlers } from '../commands/commands';
import type { EditorActions } from '../commands/editor-actions';
import { saveSprintFiles } from '../dialogs/documents';
import { tell, withProgress } from '../dialogs/messages';
import { askChoice } from '../dialogs/questions';

export function sharingCommands(actions: EditorActions): CommandHandlers<'shareSprint' | 'addWorkflow'> {
  return {
    async shareSprint(folder) {
      await saveSprintFiles(folder);
      const config = readConfig(folder.path);
      const [first] = await openRepositories(folder.path);
      const names = first ? await remoteNames(first.repository) : [];
      if (config.remote === undefined) requireSharable(folder.path, config);
      if (names.length === 0 && config.remote === undefined)
        throw new UserError({
          kind: 'no-remote',
          cause: t`The repository has no remote.`,
          remedy: t`Add one with "git remote add".`,
        });
      const detail = t`The sprint's branch, each story's state and work in progress are pushed there.`;
      const remote = await askChoice<string | undefined>(
        { title: t`Share Sprint`, placeHolder: t`Which remote should other machines use to work on the sprint?` },
        [
          ...names.map((name) => ({ value: name, label: name, detail })),
          ...(config.remote === undefined ? [] : [{ value: undefined, label: t`Stop sharing` }]),
        ],
      );
      if (remote !== undefined)
        await withProgress(t`Syncing with ${remote}`, (_, signal) =>
          syncSprint(folder.path, remote, { signal, user: 'editor' }),
        );
      editConfig(folder.path, [[['remote'], remote]]);
      if (remote === undefined && !folder.isRunning) forgetHolders(new Journal(folder.path, folder.readBoard().branch));
      const effect = remote === undefined ? t`The sprint is no longer shared.` : t`The board now follows ${remote}.`;
      tell('Information', folder.isRunning ? `${effect} ${t`This does not affect the loop that is running.`}` : effect);
    },

    async addWorkflow(folder) {
      const { file } = await actions.run('addWorkflow', folder);
      await vscode.window.showTextDocument(vscode.Uri.file(file));
      tell('Information', t`Follow the steps at the top of the workflow file.`);
    },
  };
}
