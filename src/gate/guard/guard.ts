import { existsSync } from 'node:fs';
import path from 'node:path';
import { differences } from '../../git/history';
import { matcher } from '../../git/paths';
import type { Repository } from '../../git/repository';
import type { GuardFinding } from '../../sprint/journal/guard-finding';
import type { Inspection } from './findings';
import { droppedMembers } from './members';
import { withoutMoved } from './moves';
import { compare, ignoringListedFiles, protectedChange } from './parts';
import { isInert } from './paths';
import { reachOf } from './reach/reach';
import { isRevert } from './reverts';
import { inheritedSettings, settingsIn, toolsInUse, type GuardPlaces } from './settings';
import { newSuppressions } from './suppressions';
import { changesProduct } from './tests/removed-code';
import { inspectTests } from './tests/tests';
import { Trees } from './trees';

export type { Inspection };

const MAX_FINDINGS = 50;

export interface GuardRules {
  /** The check, and those of the open stories. They run in the workspace folder. */
  scripts: readonly string[];
  /** Globs, relative to the workspace folder. */
  protect: readonly string[];
  mayChange: readonly string[];
  /** Whether the user has approved the change to a file, which is relative to the repository. */
  isApproved?: (file: string) => boolean;
}

export interface GuardedChange {
  from: string;
  to: string;
  /** The commit that the change was made on. With it, a change that undoes an earlier commit is recognised. */
  history?: string;
}

/** Finds where a change may have weakened the check. It reads git's objects, and runs nothing of the project's. */
export async function inspectChange(
  repository: Pick<Repository, 'git' | 'root' | 'subfolder' | 'hooksFolder'>,
  trees: GuardedChange,
  rules: GuardRules,
): Promise<Inspection> {
  const { git, root, subfolder, hooksFolder } = repository;
  const places = {
    workspace: subfolder,
    hooks: path.relative(root, hooksFolder).replaceAll(path.sep, '/'),
    hasCommitHook: existsSync(path.join(hooksFolder, 'pre-commit')),
  };
  const changes = new Map((await differences(git, trees.from, trees.to)).map(({ file, after }) => [file, after]));
  const isProtected = matcher(places.workspace, rules.protect);
  if ([...changes.keys()].every((file) => isInert(file) && !isProtected(file))) return { holds: [], notes: [] };
  const sides = await Trees.read(git, trees.from, changes);
  const { history } = trees;
  const undoesCommit = async (tests: string[]) =>
    history !== undefined && (await isRevert(git, { ...trees, history }, sides, tests));
  return inspectTrees(sides, places, rules, undoesCommit);
}

export async function inspectTrees(
  trees: Trees,
  places: GuardPlaces,
  rules: GuardRules,
  undoesCommit?: (tests: string[]) => Promise<boolean>,
): Promise<Inspection> {
  const { workspace } = places;
  const isProtected = matcher(workspace, rules.protect);
  const isListed = matcher(workspace, rules.mayChange);
  const mayChange = (file: string) => isListed(file) || (rules.isApproved?.(file) ?? false);
  const reach = await trees.settle(() => reachOf(trees.from, workspace, rules.scripts));
  const settings = await trees.settle(() => {
    const use = toolsInUse(trees.from, reach, places);
    return [...withoutMoved(settingsIn(trees, use, places), trees, workspace, reach), ...inheritedSettings(trees, use)];
  });
  const changesTo = (isUnused: boolean) =>
    settings.filter((part) => (part.isUnused ?? false) === isUnused).flatMap((part) => compare(trees, part));
  const ignoring = ignoringListedFiles(trees);

  // The number of bytes read is limited, and files are read in order, so checks that can hold a change come first.
  const { holds, notes, losses } = await trees.settle(() => {
    const run = reach.parts.flatMap((part) => compare(trees, part, ignoring));
    const configured = [...changesTo(false), ...droppedMembers(trees)];
    const tests = inspectTests(trees, reach);
    const guarded = trees.changed.filter((file) => isProtected(file) && !mayChange(file)).slice(0, MAX_FINDINGS);
    return {
      holds: [...run, ...configured, ...guarded.map((file) => protectedChange(trees, file)), ...tests.holds],
      notes: [...tests.notes, ...changesTo(true), ...newSuppressions(trees)],
      losses: tests.losses,
    };
  });
  const isUndo =
    losses.length > 0 &&
    (await trees.settle(() => changesProduct(trees))) &&
    (await undoesCommit?.(losses.map(({ file }) => file)));
  const undone = isUndo ? losses : [];
  const forbidden = holds.filter((hold) => !mayChange(hold.file) && !undone.includes(hold));
  const explained = undone.map((loss) => ({
    ...loss,
    message: 'Tests are removed by undoing the commit that added them.',
  }));
  return { holds: forDisplay(forbidden, trees), notes: forDisplay([...explained, ...notes], trees) };
}

/** Removes duplicates, limits the count, and moves each finding to a line that exists in the changed file. */
function forDisplay(findings: GuardFinding[], { to }: Trees): GuardFinding[] {
  const seen = new Set<string>();
  const isFirst = ({ file, lines }: GuardFinding) => seen.size < seen.add([file, ...lines].join('\n')).size;
  return findings
    .filter(isFirst)
    .slice(0, MAX_FINDINGS)
    .map(({ line = 1, ...rest }) => {
      if (!to.files.has(rest.file)) return rest;
      return { ...rest, line: Math.min(line, to.text(rest.file)?.trimEnd().split('\n').length ?? 1) };
    });
}
