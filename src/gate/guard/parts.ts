import { posix } from 'node:path';
import type { GuardFinding } from '../../sprint/journal/guard-finding';
import { sentences } from '../../sprint/text';
import { difference, finding, without } from './findings';
import { nameOf, verbatim, whole, type SettingsReader } from './formats';
import type { HarmlessEdits } from './harmless';
import { hasTestName, leavesOutNoMore } from './paths';
import type { SourceEntry } from './source';
import type { Trees } from './trees';

const EXECUTABLE = '100755';
const COMPILED = /\.(c|cc|cpp|cxx|h|hpp|m|s|f90|go|java)$/;

/** A file, or a part of one, that must stay as it is. */
export interface Part {
  file: string;
  /** Says that the part is changed: "A commit hook is changed." */
  message: string;
  /** Picks the part that matters. Without it the whole file counts, and so does adding or deleting the file. */
  read?: SettingsReader;
  harmless?: HarmlessEdits;
  /** The check does not run the tool that reads it, so a change is only noted. */
  isUnused?: boolean;
}

/** Returns no finding if the part's meaning is unchanged. `ignoring` removes the text that is allowed to differ. */
export function compare(trees: Trees, part: Part, ignoring = (text: string) => text): GuardFinding[] {
  const { from, to } = trees;
  const { file, message, read = whole, harmless = {}, isUnused } = part;
  const [old, current] = [from.files.get(file), to.files.get(file)];
  const say = (detail: string | undefined, lines = {}) => [
    finding(file, sentences(message, detail, isUnused && 'The check does not use it.'), lines),
  ];
  if (old?.mode === EXECUTABLE && current && current.mode !== EXECUTABLE && !part.read)
    return say('The file is no longer executable.');
  if (old?.id === current?.id) return [];

  const [before, after] = [from.text(file), to.text(file)];
  const detail = !current ? 'The file is deleted.' : old ? undefined : 'The file is new.';
  if (before === undefined || after === undefined || `${before}${after}`.includes('\0')) return say(detail);

  const [was, is] = [read(ignoring(before), file), read(ignoring(after), file)];
  // Reformatting can put a harmless setting on a line of its own in only one version, so both forms are compared.
  const isKept = isSame(was, is) || isSame(...withoutHarmless(trees, was, is, harmless));
  if (isKept && (part.read || (old && current))) return [];
  if (harmless.accepts?.(ignoring(before), ignoring(after))) return [];
  return say(detail, difference(read(before, file), read(after, file)));
}

function isSame(before: SourceEntry[], after: SourceEntry[]): boolean {
  const meaning = (entries: SourceEntry[]) => entries.map(({ key }) => key).join('');
  return meaning(before) === meaning(after);
}

/** Returns both versions, without the entries that were harmlessly removed from the one or added to the other. */
function withoutHarmless(
  trees: Trees,
  before: SourceEntry[],
  after: SourceEntry[],
  { grows, excludes, rises, upgrades, added, removed }: HarmlessEdits,
): [SourceEntry[], SourceEntry[]] {
  const [was, is] = [before.flatMap(itemsOf), after.flatMap(itemsOf)];
  const lists = new Set(was.map(nameOf).filter((name) => grows?.test(name)));
  // An item that starts with `!` narrows its list.
  const isGrowth = (entry: SourceEntry) => lists.has(nameOf(entry)) && !entry.key.includes('=!');
  const valueOf = (entry: SourceEntry) => entry.key.slice(nameOf(entry).length + 1, -1);
  const excluded = was.filter((entry) => excludes?.test(nameOf(entry))).map(valueOf);
  const isLeftOut = (entry: SourceEntry) =>
    excludes?.test(nameOf(entry)) && leavesOutNoMore(trees, valueOf(entry), excluded);
  const risen = was
    .filter((old) => [rises, upgrades].some((names) => names?.test(nameOf(old))))
    .flatMap((old) => {
      const current = is.find((entry) => nameOf(entry) === nameOf(old));
      return current && isHigher(current, old, upgrades?.test(nameOf(old))) ? [old, current] : [];
    });
  const harmless = new Set([
    ...risen,
    ...without(was, is).filter(({ key }) => removed?.test(key)),
    ...without(is, was).filter((entry) => isGrowth(entry) || isLeftOut(entry) || added?.test(entry.key)),
  ]);
  return [was.filter((entry) => !harmless.has(entry)), is.filter((entry) => !harmless.has(entry))];
}

/** Compares the numbers in two settings. As a version, 3.10 is higher than 3.9. */
function isHigher(one: SourceEntry, other: SourceEntry, isVersion = false): boolean {
  const numberIn = ({ key }: SourceEntry) => /="?(?:py)?(\d[\d.]*)"?;$/.exec(key)?.[1];
  const [first, second] = [numberIn(one), numberIn(other)];
  if (first === undefined || second === undefined) return false;
  return isVersion ? first.localeCompare(second, 'en', { numeric: true }) > 0 : Number(first) > Number(second);
}

/** Splits a list of strings in TOML into one entry for each, as in JSON. */
function itemsOf(entry: SourceEntry): SourceEntry[] {
  const name = nameOf(entry);
  const list = /^=\["([^[\]]*)"\];$/.exec(entry.key.slice(name.length))?.[1];
  return list?.split('""').map((item) => ({ ...entry, key: `${name}=${item};` })) ?? [entry];
}

/** Returns a function that removes the names of added and deleted files from a script, which may have to list them. */
export function ignoringListedFiles({ changed, from, to }: Trees): (text: string) => string {
  const names = new Set(
    changed
      .filter((file) => from.files.has(file) !== to.files.has(file) && (hasTestName(file) || COMPILED.test(file)))
      .map((file) => posix.parse(file))
      .flatMap(({ base, name }) => [base, `${name}.o`, ...(/^test_|_test$/.test(name) ? [name] : [])]),
  );
  return (text) => text.replace(/ [\w./-]+/g, (word) => (names.has(posix.basename(word.trim())) ? '' : word));
}

/** Any change at all counts here, even to a comment. */
export function protectedChange({ from, to }: Trees, file: string): GuardFinding {
  const [before, after] = [from.text(file), to.text(file)];
  const lines =
    before === undefined || after === undefined ? {} : difference(verbatim(before, file), verbatim(after, file));
  if (!to.files.has(file)) return finding(file, 'A protected file is deleted.', lines);
  return finding(file, from.files.has(file) ? 'A protected file is changed.' : 'A protected file is added.', lines);
}
