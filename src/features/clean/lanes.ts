// Removes the lanes that hold no unsaved work. `rm` treats a link or a junction as a file, so it never follows one.
import { existsSync, readdirSync, readlinkSync } from 'node:fs';
import { mkdtemp, rename, rm, rmdir } from 'node:fs/promises';
import path from 'node:path';
import { t } from '@vscode/l10n';
import { BorrowedCommit } from '../../git/lane/borrowed-commit';
import { removeAll } from '../../git/lane/files';
import { findHandWork } from '../../git/lane/hand-work';
import { STORES } from '../../git/lane/submodule-store';
import { surveyLane, type FoundRepo, type LaneSurvey } from '../../git/lane/survey';
import { childEnvironment } from '../../process/environment';
import { endTree } from '../../process/process-tree';
import { shellWord } from '../../process/terminal-text';
import { claimTerminal, hasLiveTerminal, terminalMark } from '../../project/lanes/terminal-claim';
import { listed, shortCommit } from '../../sprint/text';
import { isLink } from '../../store/links';
import { laneHome, lanesFolder, sandboxFolder } from '../../store/paths';
import { laneNumbers, readReserved } from '../../store/reserved-lanes';
import { messageOf, type Sweep } from './sweep';

/** This folder holds the claim on a lane, so it is removed last. */
const CLAIM_FOLDER = '.seat';
const IN_USE = 'A terminal or another command is using it.';

export async function sweepLanes(workspace: string, sweep: Sweep): Promise<void> {
  if (isLink(lanesFolder(workspace))) {
    sweep.keep(
      'The lanes',
      t`The folder ${lanesFolder(workspace)} is a link. To keep lanes elsewhere, set RALPH_STATE_DIR instead.`,
    );
    return;
  }
  for (const number of laneNumbers(workspace).sort((a, b) => a - b)) {
    const name = `Lane ${number}`;
    try {
      const reason = await sweepLane(workspace, number, name, sweep);
      if (reason !== undefined) sweep.keep(name, reason);
    } catch (error) {
      sweep.options.signal.throwIfAborted();
      sweep.keep(name, `It could not be read: ${messageOf(error)}.`);
    }
  }
  // The lanes use these, so they go only with the last lane.
  if (!laneNumbers(workspace).every((number) => sweep.hasRemoved(`Lane ${number}`))) return;
  const stores = path.join(lanesFolder(workspace), STORES);
  if (existsSync(stores)) await sweep.remove("The submodules' clones", [stores], () => removeAll(stores));
  const sandbox = sandboxFolder(workspace);
  if (existsSync(sandbox)) await sweep.remove("The sandbox's files", [sandbox], () => removeAll(sandbox));
}

/** Returns why the lane stays, if it does. */
async function sweepLane(workspace: string, number: number, name: string, sweep: Sweep): Promise<string | undefined> {
  const home = laneHome(workspace, number);
  const reserved = readReserved(workspace, number);
  if (reserved) return `It is reserved for ${reserved.story}. Hand that story back first.`;
  if (await hasLiveTerminal(workspace, number)) return IN_USE;
  if (isLink(home)) {
    await sweep.remove(`${name}, a link to ${readlinkSync(home)}`, [home], () => rm(home));
    return undefined;
  }
  if (sweep.options.dryRun) return sweepHome(home, name, sweep);

  // Owning the workspace does not keep the user from opening a lane by hand.
  const claim = await claimTerminal(workspace, number);
  if (!claim) return IN_USE;
  try {
    if (readReserved(workspace, number)) return IN_USE;
    await endTree({ mark: terminalMark(workspace, number) });
    return await sweepHome(home, name, sweep);
  } finally {
    claim.release();
    for (const folder of [path.join(home, CLAIM_FOLDER), home]) await rmdir(folder).catch(() => undefined);
  }
}

async function sweepHome(home: string, name: string, sweep: Sweep): Promise<string | undefined> {
  sweep.options.onStep?.(name);
  const survey = await surveyLane(home, childEnvironment(), !sweep.options.dryRun);
  if (survey.hasWorktree) return t`Version 0.1.0 created it. The next run, or "ralph-sprint clean", converts it first.`;
  const reason = await reasonToKeep(survey);
  if (reason !== undefined) return reason;

  const paths = allBut(home, [...survey.lost, path.join(home, CLAIM_FOLDER)]);
  if (paths.length > 0) {
    await sweep.remove(name, paths, async () => {
      // A partly deleted repository would look like the user's changes, so each is first moved away in one rename.
      const bin = await mkdtemp(path.join(home, '.removed-'));
      for (const [index, { files, lender }] of [...survey.repos.entries()].reverse()) {
        await rename(files.root, path.join(bin, String(index)));
        await new BorrowedCommit(lender, files.root).release();
      }
      for (const place of [...paths, bin]) await removeAll(place);
    });
  }
  for (const folder of survey.lost)
    sweep.keep(folder, t`git no longer tracks these files. Copy what you need, and delete the folder.`);
  return undefined;
}

async function reasonToKeep({ repos, lost, unknown }: LaneSurvey): Promise<string | undefined> {
  for (const found of repos) {
    const reason = await workIn(found, lost);
    if (reason !== undefined) return reason;
  }
  if (unknown.length === 0) return undefined;
  return t`git does not track ${listed(unknown, 3)}. Copy what you need, and delete the rest.`;
}

async function workIn(found: FoundRepo, lost: readonly string[]): Promise<string | undefined> {
  const { root } = found.files;
  const { turn } = found.memory;
  if (turn) return `Its work on ${turn.story} has not been saved. The next run that uses this lane saves the work.`;
  const aside = lost.find((folder) => isIn(root, folder));
  if (aside !== undefined)
    return t`git no longer tracks the files in ${aside}. Copy what you need, and delete that folder.`;

  const { files, commits } = await findHandWork(found);
  const [first] = commits;
  if (!first) {
    if (files.length === 0) return undefined;
    return t`There are changes in ${root} that are not saved in git: ${listed(files, 3)}. Copy what you need, and delete that folder.`;
  }
  const fetch = `git fetch ${shellWord(root)} ${first.commit}:refs/heads/from-lane`;
  const [place, remedy] =
    first.submodule === undefined
      ? [root, t`Run "${fetch}" in your checkout, or delete ${root}.`]
      : [path.join(root, first.submodule), t`Push the commit, or delete ${root}.`];
  const cause = t`The only copy of the commit ${shortCommit(first.commit)} is in ${place}.`;
  return `${cause} ${remedy}`;
}

/** Lists a folder's contents, except `spared` and the folders that contain them. */
function allBut(folder: string, spared: readonly string[]): string[] {
  return readdirSync(folder)
    .map((name) => path.join(folder, name))
    .filter((place) => !spared.includes(place))
    .flatMap((place) => (spared.some((one) => isIn(place, one)) ? allBut(place, spared) : place));
}

function isIn(folder: string, place: string): boolean {
  return place.startsWith(folder + path.sep);
}
