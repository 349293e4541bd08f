// Each group in the palette opens a list of those of its commands that can work now.
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { COMMANDS, GROUP_NAMES, membersOf, type GroupName } from '../../protocol/commands/catalogue';
import { isAvailable, type CommandSpec } from '../../protocol/commands/command';
import { UserError } from '../../sprint/problem';
import { askChoice } from '../dialogs/questions';
import { requireTrust } from '../trust';
import type { Folders } from '../workspace/folders';
import { execute } from './command-ids';
import type { CommandHandler, CommandHandlers } from './commands';
import { editorState } from './context-keys';

export function groupCommands(folders: Folders): CommandHandlers<GroupName> {
  const handlerOf =
    (group: GroupName): CommandHandler =>
    async (folder, args) => {
      await folder.refresh();
      const state = editorState(folder, folders.all);
      const canWork = (spec: CommandSpec) =>
        isAvailable(spec, state) && (spec.onlyShows === true || vscode.workspace.isTrusted);
      const choices = membersOf(group)
        .filter((name) => canWork(COMMANDS[name]))
        .map((name) => ({ value: name, label: COMMANDS[name].title }));
      if (choices.length === 0) {
        requireTrust();
        throw new UserError({
          kind: 'nothing-to-do',
          cause: t`None of these commands can be used now.`,
          remedy: t`The Ralph Sprint view shows the next step.`,
        });
      }
      const title = COMMANDS[group].title.replace(/…$/, '');
      const name = await askChoice({ title, placeHolder: t`What do you want to do?` }, choices);
      await execute(name, { ...args, folder: folder.id });
    };
  return Object.fromEntries(GROUP_NAMES.map((group) => [group, handlerOf(group)])) as CommandHandlers<GroupName>;
}
