import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { t } from '@vscode/l10n';
import { PAGE_MARK, titleOf, toTicket, type Ticket } from '../sprint/planning/ticket';
import { progressSchema, type TicketProgress } from '../sprint/planning/ticket-schema';
import { UserError } from '../sprint/problem';
import { defaultBranch } from '../sprint/stories/stories';
import { listed } from '../sprint/text';
import { JsonFile } from './json-file';
import { TICKETS_FOLDER } from './paths';
import { APPROVED_FOLDER } from './requirements';
import { readTextFile } from './text-file';
import { writeAtomically } from './whole-file';

/** There is a limit because a ticket goes into a prompt whole. */
const MAX_TICKET_LENGTH = 200_000;

const EARLIER_FOLDER = 'earlier';

export function ticketFile(id: string): string {
  return `${TICKETS_FOLDER}/${id}.md`;
}

/** Every Markdown file in the folder is a ticket. */
export function ticketIds(workspace: string): string[] {
  return markdownNamesIn(path.join(workspace, TICKETS_FOLDER));
}

function markdownNamesIn(folder: string): string[] {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  const ids = names.flatMap((name) => /^([^.].*)\.md$/.exec(name)?.[1] ?? []);
  return ids.sort(new Intl.Collator('en', { numeric: true }).compare);
}

export function findTicket(workspace: string, name: string): Ticket {
  return readTicket(workspace, findTicketId(workspace, name));
}

/** Finds a ticket by its id, or by the number that the id starts with. */
export function findTicketId(workspace: string, name: string): string {
  const ids = ticketIds(workspace);
  const [id, other] = ids.includes(name) ? [name] : ids.filter((one) => one.startsWith(`${name}-`));
  if (id !== undefined && other === undefined) return id;
  throw new UserError({
    kind: id === undefined ? 'not-found' : 'ambiguous',
    cause: id === undefined ? t`No ticket is called "${name}".` : t`Several tickets are called "${name}".`,
    remedy: ids.length > 0 ? t`Use one of ${listed(ids, 10)}.` : t`Add a ticket first.`,
  });
}

export function readTicket(workspace: string, id: string): Ticket {
  return toTicket(id, readTextFile(workspace, ticketFile(id)) ?? '', readProgress(workspace, id));
}

/** Reads the ticket's document again from the user's own folder, because it may not be committed. */
export function withDocument(workspace: string, ticket: Ticket): Ticket {
  const { document: file, id, page = '' } = ticket;
  const wish = file === undefined ? ticket.wish : `${ticket.wish}\n\n${readDocument(workspace, file)}`;
  requireSmall(wish + page, file ?? ticketFile(id));
  return { ...ticket, wish };
}

export function readDocument(workspace: string, file: string): string {
  const text = readTextFile(workspace, file)?.trim();
  if (!text)
    throw new UserError({
      kind: 'empty',
      cause: t`The file ${file} is missing or empty.`,
      remedy: t`Choose a Markdown file to plan from.`,
    });
  requireSmall(text, file);
  return text;
}

export function addTicket(workspace: string, wish: string, progress: Partial<TicketProgress> = {}): Ticket {
  if (wish.trim() === '')
    throw new UserError({ kind: 'empty', cause: t`The ticket is empty.`, remedy: t`Describe what you want.` });
  requireSmall(wish);
  // A deleted ticket's stories still use its approved copy, so its number is not free.
  const used = [...ticketIds(workspace), ...markdownNamesIn(path.join(workspace, APPROVED_FOLDER))];
  const last = used.reduce((most, id) => Math.max(most, Number(/^\d{1,9}(?=-)/.exec(id)?.[0] ?? 0)), 0);
  const id = `${last + 1}-${path.posix.basename(defaultBranch(titleOf(wish)))}`;
  mkdirSync(path.join(workspace, TICKETS_FOLDER), { recursive: true });
  // A deleted ticket of this name may have left its progress behind.
  writeProgress(workspace, id, progressSchema.parse(progress));
  writeFileSync(path.join(workspace, ticketFile(id)), `${wish.trim()}\n`, { flag: 'wx' });
  return readTicket(workspace, id);
}

/** Removes the ticket, its progress and its earlier pages. Its approved copy stays for its stories. */
export function deleteTicket(workspace: string, id: string): void {
  const folder = path.join(workspace, TICKETS_FOLDER);
  const earlier = markdownNamesIn(path.join(folder, EARLIER_FOLDER))
    .filter((name) => name.replace(/\.\d+$/, '') === id)
    .map((name) => `${EARLIER_FOLDER}/${name}.md`);
  for (const file of [`${id}.md`, `${id}.json`, ...earlier]) rmSync(path.join(folder, file), { force: true });
}

export function requireSmall(text: string, file?: string): void {
  if (text.length <= MAX_TICKET_LENGTH) return;
  throw new UserError({
    kind: 'too-large',
    place: file === undefined ? undefined : { file },
    cause: t`The text is over the limit of ${MAX_TICKET_LENGTH.toLocaleString('en')} characters for one ticket.`,
    remedy: t`Split the text, and plan one part at a time.`,
  });
}

export function amendProgress(workspace: string, id: string, changes: Partial<TicketProgress>): void {
  writeProgress(workspace, id, { ...readProgress(workspace, id), ...changes });
}

/** Keeps the user's text above the page, with its line endings. The old page is saved, as it may have their edits. */
export function writePage(workspace: string, id: string, page: string): void {
  const old = readTextFile(workspace, ticketFile(id)) ?? '';
  const [wish = '', ...earlier] = old.split(PAGE_MARK);
  const pointer =
    earlier.join('').trim() && `\n<!-- The page before this one is in ${keepEarlier(workspace, id, old)} -->\n`;
  const added = `\n\n${PAGE_MARK}\n\n${page.trim()}\n${pointer}`.replace(
    /\r?\n/g,
    old.includes('\r\n') ? '\r\n' : '\n',
  );
  writeAtomically(path.join(workspace, ticketFile(id)), wish.trimEnd() + added);
}

/** Returns the copy's name, relative to the tickets. */
function keepEarlier(workspace: string, id: string, text: string): string {
  const folder = path.join(workspace, TICKETS_FOLDER, EARLIER_FOLDER);
  mkdirSync(folder, { recursive: true });
  let count = 1;
  while (existsSync(path.join(folder, `${id}.${count}.md`))) count++;
  writeAtomically(path.join(folder, `${id}.${count}.md`), text);
  return `${EARLIER_FOLDER}/${id}.${count}.md`;
}

function readProgress(workspace: string, id: string): TicketProgress {
  const file = `${TICKETS_FOLDER}/${id}.json`;
  return new JsonFile(file, readTextFile(workspace, file) ?? '{}').parse(progressSchema);
}

function writeProgress(workspace: string, id: string, progress: TicketProgress): void {
  writeAtomically(path.join(workspace, TICKETS_FOLDER, `${id}.json`), `${JSON.stringify(progress, null, 2)}\n`);
}
