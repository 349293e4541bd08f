// Reads a ralphctl sprint. It spans several files, and its repositories are in a project file two folders up.
import { t } from '@vscode/l10n';
import { importError, type ImportedRepo, type ImportResult, type ImportSource } from './reading';
import { readItems } from './task-items';
import { joinCommands } from './task-list';
import { fieldsOf, listOf, paragraphs, textOf, textsOf, type Fields } from './values';

export function readRalphctl(source: ImportSource, value: unknown): ImportResult | undefined {
  const json = (file: string) => {
    const text = source.read(file);
    return text === undefined ? undefined : source.parseJson(file, text);
  };
  const top = fieldsOf(value);
  const list = Array.isArray(top.tickets) && 'status' in top ? json('tasks.json') : value;
  const items = listOf(Array.isArray(list) ? list : fieldsOf(list).tasks);
  const tasks = items.map(fieldsOf);
  if (!tasks.some((task) => 'name' in task && ('projectPath' in task || 'repositoryId' in task))) return undefined;

  const sprint = fieldsOf(json('sprint.json'));
  const tickets = new Map(listOf(sprint.tickets).map((ticket) => [fieldsOf(ticket).id, fieldsOf(ticket)]));
  const projects = tasks.some((task) => 'repositoryId' in task)
    ? source.list('../../projects').flatMap((name) => (name.endsWith('.json') ? [json(`../../projects/${name}`)] : []))
    : listOf(json('../../projects.json'));
  const known = projects.flatMap((project) => listOf(fieldsOf(project).repositories)).map(fieldsOf);

  const { drafts, remarks } = readItems(source, items, ['projectPath', 'repositoryId', 'ticketId']);
  const repos = new Map<string, ImportedRepo>();
  const isSpread = new Set(tasks.map((task) => task.repositoryId)).size > 1;
  for (const [index, draft] of drafts.entries()) {
    const { projectPath, repositoryId, ticketId } = tasks[index] ?? {};
    const entry = known.find(({ id, path }) => (repositoryId ? id === repositoryId : path === projectPath));
    draft.repo = textOf(entry?.path ?? projectPath);
    if (draft.repo !== undefined) repos.set(draft.repo, toRepo(draft.repo, entry ?? {}));
    else if (isSpread) {
      const cause = t`The tasks are for several repositories, but no project lists "${textOf(repositoryId) ?? ''}".`;
      throw importError(
        source,
        'not-found',
        cause,
        t`Import the file from its original location in ralphctl's folder, which also contains the projects.`,
      );
    }
    const requirements = textOf(tickets.get(ticketId)?.requirements);
    draft.notes = paragraphs(draft.notes, requirements && `The requirements of its ticket:\n${requirements}`);
  }

  return {
    format: 'a ralphctl sprint',
    project: textOf(sprint.name),
    branchName: textOf(sprint.branch ?? fieldsOf(json('execution.json')).branch),
    drafts,
    repos: [...repos.values()],
    remarks:
      repos.size > 0 ? remarks : ["The sprint's project file was not found, so the stories are for this folder."],
  };
}

function toRepo(path: string, entry: Fields): ImportedRepo {
  const gates = textsOf(listOf(entry.verifyGates).map((gate) => fieldsOf(gate).command));
  return {
    name: textOf(entry.slug ?? entry.name) ?? path.split(/[\\/]/).findLast(Boolean) ?? 'repo',
    path,
    checkScript: joinCommands(gates) ?? textOf(entry.verifyScript ?? entry.checkScript),
    setupScript: textOf(entry.setupScript),
  };
}
