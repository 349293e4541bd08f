import { existsSync } from 'node:fs';
import path from 'node:path';
import { t } from '@vscode/l10n';
import { howToSignIn } from '../../agent-run/interruptions';
import { findAgent } from '../../agents/catalogue';
import { Repository } from '../../git/repository';
import { childEnvironment } from '../../process/environment';
import { locateRepos } from '../../project/repos/locations';
import { requireCommit } from '../../project/repos/preflight';
import { uncommittedWarnings } from '../../project/repos/uncommitted';
import { requireYes, type Prompter } from '../../protocol/prompter';
import { defaultBranch } from '../../sprint/stories/stories';
import { oneLine } from '../../sprint/text';
import { aboutRepo } from '../../sprint/wording';
import { editConfig, readConfig } from '../../store/config-file';
import { readUnfinishedConfig } from '../../store/config-settings';
import { ensureRunFolder, STORIES_FILE } from '../../store/paths';
import { createSprint } from '../../store/stories-file';
import { healthOf } from '../doctor/agents';
import { editsFor } from './answers';
import { addFoundationStory, makeFirstCommit } from './foundation';
import { interview } from './interview';
import { chooseRepos, locateEntries, type RepoOffer } from './repo-choice';
import { isEmptyFolder } from './survey';
import { tryOut, type TrialOutcome } from './try-out';

export interface SetUpResult extends TrialOutcome {
  /** The agent's name, if one is installed. */
  agent: string | undefined;
  /** How to sign in, if the agent says that it is not signed in. */
  signIn?: string;
}

export interface SetUpOptions {
  /** Whether to run the user's commands once in a lane. */
  tries: boolean;
  offer?: RepoOffer;
  /** A planner comes next, so a new project needs no first story from here. */
  isToBePlanned?: boolean;
}

/** Writes `.ralph/` from the user's answers. */
export async function setUp(workspace: string, ask: Prompter, options: SetUpOptions): Promise<SetUpResult> {
  const { tries, offer, isToBePlanned } = options;
  const old = readUnfinishedConfig(workspace);
  const entries = await chooseRepos(workspace, old, offer);
  const isEmpty = isEmptyFolder(workspace);
  const isNew = isEmpty && entries.length === 0;
  if (tries && (isNew || (isEmpty && entries.some((entry) => entry.path === '.'))))
    await offerRepository(workspace, ask);
  const locations = await locateEntries(workspace, entries);
  for (const { repository, name } of locations) await requireCommit(repository, name);

  editConfig(workspace, editsFor(old, await interview(ask, { workspace, old, entries, locations, isNew })));
  ensureSprint(workspace);

  const config = readConfig(workspace);
  for (const warning of await uncommittedWarnings(config, await locateRepos(workspace, config))) ask.warn(warning);
  const found = findAgent(config.agent, workspace);
  const outcome =
    !tries || (isNew && isToBePlanned)
      ? { trial: 'not-tried' as const }
      : isNew
        ? await offerFirstStory(workspace, ask)
        : await tryOut(workspace, ask);
  if ('cause' in found) return { agent: undefined, ...outcome };
  const isSignedOut =
    tries &&
    found.config.kind !== 'command' &&
    (await healthOf(found, workspace, config.useApiKey)).isSignedIn === false;
  return { agent: found.name, ...(isSignedOut && { signIn: howToSignIn(found) }), ...outcome };
}

async function offerRepository(workspace: string, ask: Prompter): Promise<void> {
  const opened = await Repository.open(workspace, childEnvironment());
  const init = !(opened instanceof Repository);
  if (init ? opened.lacks !== 'repository' : await opened.head()) return;
  await requireYes(
    ask,
    { title: t`Repository`, hint: t`Stories land as commits, and this folder has no commits yet.` },
    { label: init ? t`Run git init, and make an empty first commit` : t`Make an empty first commit` },
  );
  await makeFirstCommit(workspace, { init });
}

function ensureSprint(workspace: string): void {
  ensureRunFolder(workspace);
  if (existsSync(path.join(workspace, STORIES_FILE))) return;
  const project = path.basename(workspace);
  createSprint(workspace, { project, description: '', branchName: defaultBranch(project), stories: [] });
}

async function offerFirstStory(workspace: string, ask: Prompter): Promise<TrialOutcome> {
  const title = t`First story`;
  const agreed = await ask.choose({ title, hint: t`There is nothing to check yet.` }, [
    {
      value: true,
      label: t`Add a first story that starts the project`,
      detail: t`The story lands when the set-up and the check pass.`,
    },
    { value: false, label: t`I will write it myself` },
  ]);
  if (!agreed) return { trial: 'not-tried' };
  const goal = await ask.text({ title, hint: t`What is the project, in a sentence?`, value: '' });
  return { trial: 'not-tried', foundation: addFoundationStory(workspace, undefined, { goal: oneLine(goal) }) };
}

/** Returns a summary of Set Up's result. */
export function describeSetUp({ agent, signIn, trial: outcome, foundation, advice = '' }: SetUpResult): string {
  const tried = { passed: signIn === undefined ? t`Your commands pass.` : '', 'cannot-fail': '', 'not-tried': '' };
  return [
    agent === undefined
      ? t`Ralph Sprint is set up, but no agent is installed yet.`
      : signIn === undefined
        ? t`Ralph Sprint is set up with ${agent}.`
        : `${t`${agent} is not signed in, so no story can run yet.`} ${signIn}`,
    typeof outcome === 'string' ? tried[outcome] : aboutRepo(outcome.headline, outcome.repo),
    foundation === undefined ? '' : t`${foundation} runs first, and makes the check pass.`,
    advice,
  ]
    .filter(Boolean)
    .join(' ');
}
