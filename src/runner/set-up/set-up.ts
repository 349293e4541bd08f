import { existsSync } from 'node:fs';
import path from 'node:path';
import { findAgent } from '../../agents/catalogue';
import { Repository } from '../../git/repository';
import { childEnvironment } from '../../process/environment';
import type { Failure } from '../../sprint/events';
import { defaultBranch } from '../../sprint/stories';
import { listed, oneLine, plural } from '../../sprint/text';
import { describeFailure, PHASE_NAMES } from '../../sprint/wording';
import { readConfig, saveConfig } from '../../store/config-file';
import { CONFIG_FILE, ensureRunFolder, STORIES_FILE } from '../../store/paths';
import { createSprint } from '../../store/stories-file';
import { requireCommit, requireRepository } from '../preflight';
import { addFoundationStory, makeFirstCommit } from './foundation';
import { Cancelled, type Interviewer } from './interviewer';
import { askAgent, askPermissions, askScripts, askStarter, type Scripts } from './questions';
import { isEmptyFolder, projectFiles, suggestCopies, uncommittedFiles } from './survey';
import { suggestCommands } from './toolchains';
import { trial } from './trial';

export interface SetUpResult {
  /** Its name, if one is installed. */
  agent: string | undefined;
  trial: 'passed' | 'not-tried' | Failure;
  /** The id of the story that is to make the check pass. */
  foundation?: string;
}

/** Writes `.ralph/` from the user's answers. With `tries`, it then runs their commands once in a lane. */
export async function setUp(workspace: string, ask: Interviewer, { tries }: { tries: boolean }): Promise<SetUpResult> {
  const isNew = isEmptyFolder(workspace);
  if (isNew && tries) await offerRepository(workspace, ask);
  const repository = await requireRepository(workspace);
  await requireCommit(repository);

  const old = existsSync(path.join(workspace, CONFIG_FILE)) ? readConfig(workspace) : undefined;
  const agent = await askAgent(ask, workspace, old);
  const commands = isNew && !old ? await askStarter(ask) : suggestCommands(projectFiles(workspace, repository));
  const scripts = await askScripts(
    ask,
    old ?? {
      setupScript: commands.setup.join(' && '),
      checkScript: commands.check.join(' && '),
      copyFiles: await suggestCopies(workspace, repository),
    },
  );
  const permissions = await askPermissions(
    ask,
    old?.permissions ?? { mode: 'edit', allow: commands.allow, web: false },
  );
  saveConfig(workspace, { agent, ...scripts, permissions });
  ensureSprint(workspace);

  const unseen = (await uncommittedFiles(repository)).filter((name) => !scripts.copyFiles.includes(name));
  if (unseen.length > 0) {
    ask.warn(
      `Agents work from your last commit, so they will not see ${plural(unseen.length, 'uncommitted file')}: ${listed(unseen, 3)}.`,
    );
  }

  const found = findAgent(readConfig(workspace).agent, workspace);
  const outcome = !tries
    ? { trial: 'not-tried' as const }
    : isNew
      ? await offerFirstStory(workspace, ask)
      : await tryOut(workspace, ask, scripts);
  return { agent: 'cause' in found ? undefined : found.name, ...outcome };
}

async function offerRepository(workspace: string, ask: Interviewer): Promise<void> {
  const opened = await Repository.open(workspace, childEnvironment());
  const init = !(opened instanceof Repository);
  if (init ? opened.lacks !== 'repository' : await opened.head()) return;
  const agreed = await ask.choose(
    { title: 'Repository', hint: 'Stories land as commits, and this folder has none yet.' },
    [
      { value: true, label: init ? 'Run git init, and make an empty first commit' : 'Make an empty first commit' },
      { value: false, label: 'Not now' },
    ],
  );
  if (!agreed) throw new Cancelled();
  await makeFirstCommit(workspace, { init });
}

function ensureSprint(workspace: string): void {
  ensureRunFolder(workspace);
  if (existsSync(path.join(workspace, STORIES_FILE))) return;
  const project = path.basename(workspace);
  createSprint(workspace, { project, description: '', branchName: defaultBranch(project), stories: [] });
}

async function offerFirstStory(workspace: string, ask: Interviewer): Promise<Omit<SetUpResult, 'agent'>> {
  const title = 'First story';
  const agreed = await ask.choose({ title, hint: 'There is nothing to check yet.' }, [
    {
      value: true,
      label: 'Add a first story that starts the project',
      detail: 'It lands once the set-up and the check pass.',
    },
    { value: false, label: 'I will write it myself' },
  ]);
  if (!agreed) return { trial: 'not-tried' };
  const goal = await ask.text({ title, hint: 'What is the project, in a sentence?', value: '' });
  return { trial: 'not-tried', foundation: addFoundationStory(workspace, { goal: oneLine(goal) }) };
}

async function tryOut(workspace: string, ask: Interviewer, scripts: Scripts): Promise<Omit<SetUpResult, 'agent'>> {
  if (scripts.checkScript === null && !scripts.setupScript) return { trial: 'not-tried' };
  const failure = await ask.progress('Trying your commands in a lane', (say, signal) =>
    trial(workspace, { signal, onPhase: (phase) => say(PHASE_NAMES[phase]) }),
  );
  if (!failure) return { trial: 'passed' };

  const next = await ask.choose({ title: 'The trial failed', hint: describeFailure(failure) }, [
    { value: 'story', label: 'Add a first story that makes it pass', detail: 'Every other story waits for that one.' },
    { value: 'edit', label: 'Change the commands, and try again' },
    { value: 'leave', label: 'Show the output', detail: 'The loop will not start while this fails.' },
  ] as const);
  if (next !== 'edit')
    return { trial: failure, foundation: next === 'story' ? addFoundationStory(workspace) : undefined };
  const changed = await askScripts(ask, scripts);
  saveConfig(workspace, changed);
  return tryOut(workspace, ask, changed);
}

/** What Set Up found, and what to do next. */
export function describeSetUp({ agent, trial: outcome, foundation }: SetUpResult): string {
  const tried = { passed: 'Your commands pass in a lane.', 'not-tried': '' };
  return [
    agent === undefined
      ? 'Ralph Sprint is set up, but no agent is installed yet.'
      : `Ralph Sprint is set up with ${agent}.`,
    typeof outcome === 'string' ? tried[outcome] : outcome.headline,
    foundation === undefined ? '' : `${foundation} goes first, and makes the check pass.`,
  ]
    .filter(Boolean)
    .join(' ');
}
