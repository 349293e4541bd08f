import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { COMMAND_NAMES, COMMANDS, type CommandArguments, type CommandName } from '../../protocol/commands/catalogue';
import type { CommandSpec } from '../../protocol/commands/command';
import { Cancelled } from '../../protocol/prompter';
import { toProblem, UserError } from '../../sprint/problem';
import { CommandDrafts } from '../dialogs/drafts';
import { showProblem, tell } from '../dialogs/messages';
import { folderOf } from '../review/revisions';
import { requireTrust } from '../trust';
import type { Folders } from '../workspace/folders';
import type { SprintFolder } from '../workspace/sprint-folder';
import { commandId } from './command-ids';

/**
 * A handler throws a `UserError` to tell the user of a problem, and `Cancelled` when they back out. `raw` is the
 * argument as it came. From a diff's menus, that is a tab's address, a comment or a reply.
 */
export type CommandHandler = (folder: SprintFolder, args: CommandArguments, raw?: unknown) => unknown;
export type CommandHandlers<Name extends CommandName> = Record<Name, CommandHandler>;

export function registerCommands(
  folders: Folders,
  load: () => Promise<(name: CommandName) => CommandHandler>,
): vscode.Disposable {
  let loading: ReturnType<typeof load> | undefined;
  const register = (name: CommandName) =>
    vscode.commands.registerCommand(commandId(name), async (args?: CommandArguments & Partial<vscode.CommentReply>) => {
      const id = args?.folder ?? folderOf(args);
      const folder = id === undefined ? folders.current : folders.find(id);
      const { onlyShows }: CommandSpec = COMMANDS[name];
      const drafts = new CommandDrafts(`${name} ${folder?.id ?? ''}`);
      try {
        if (!folder)
          throw new UserError({
            kind: 'not-found',
            cause: t`No folder is open.`,
            remedy: t`Open your project's folder.`,
          });
        // A key binding can call a command that Restricted Mode hides.
        if (!onlyShows) requireTrust();
        const handlerOf = await (loading ??= load());
        await drafts.keepUntilDone(() => handlerOf(name)(folder, args ?? {}, args));
      } catch (error) {
        if (!(error instanceof Cancelled)) showProblem(toProblem(error), folder);
        else if (drafts.hasText) {
          const press = () => vscode.commands.executeCommand(commandId(name), args);
          tell('Information', t`What you typed is kept until this window closes or reloads.`, {
            title: t`Continue`,
            press,
          });
        }
      }
      await folder?.refresh();
    });
  return vscode.Disposable.from(...COMMAND_NAMES.map(register));
}
