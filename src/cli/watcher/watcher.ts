import type { LoopRequest } from '../../features/action';
import { requireFinding } from '../../features/watcher/decisions';
import { loginsIn } from '../../features/watcher/logins';
import { readBoard } from '../../project/board/live-board';
import { EXIT } from '../../protocol/exit-codes';
import { findingPage } from '../../sprint/watcher/finding-text';
import { findingFolder, WatchJournal } from '../../store/watch-journal';
import { WatcherReader } from '../../store/watcher-reader';
import type { ActionAdapters } from '../adapter';
import { readEditorInput } from '../loop/editor-input';
import { print, printJson, printProblem } from '../terminal/output';
import { findingJson, watcherJson, watcherText } from './watcher-text';

export const watcherAdapters: ActionAdapters<'startWatcher'> = {
  async startWatcher(run, { workspace, loop }, { secretsOnStdin }) {
    const { logins, credential } = secretsOnStdin ? await readEditorInput() : { logins: loginsIn(process.env) };
    let exit: number = EXIT.ok;
    const start = async ({ iterations, watcher }: LoopRequest) => {
      exit = await (await import('../loop/run')).run(workspace, { iterations, watcher, credential });
    };
    if ((await run({ loop: { ...loop, start } }, { logins })).kind === 'joined') {
      print('The Watcher was added to the running loop. Follow it with "ralph-sprint findings".');
      return EXIT.ok;
    }
    const { trouble } = new WatchJournal(workspace).read();
    if (trouble === undefined || exit > EXIT.failed) return exit;
    printProblem({ kind: 'other', cause: 'The Watcher stopped because of a problem.', remedy: trouble });
    return EXIT.refused;
  },
};

export async function findings(workspace: string, id: string | undefined, json: boolean): Promise<void> {
  if (id !== undefined) {
    const finding = requireFinding(workspace, id);
    if (json) printJson(findingJson(finding));
    else print(findingPage(finding, `${findingFolder(finding.id)}/`).trimEnd());
    return;
  }
  const view = new WatcherReader(workspace).read(await readBoard(workspace));
  if (json) printJson(view ? watcherJson(view) : null);
  else print(view ? watcherText(view) : 'The Watcher has not run here. Start it with "ralph-sprint watch".');
}
