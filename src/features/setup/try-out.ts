// Tries the user's commands, and asks what to do about the result.
import { t } from '@vscode/l10n';
import { describeUnreadTests } from '../../gate/guard/unread-languages';
import { describeLacks, type LaneLack } from '../../project/lanes/lane-lacks';
import { locateRepos } from '../../project/repos/locations';
import { Cancelled, type PromptChoice, type Prompter } from '../../protocol/prompter';
import type { BlockedPath } from '../../sprint/journal/attempt-schemas';
import { repoFor, repoSettings, type RepoSetting } from '../../sprint/settings/repos';
import { duration, listed } from '../../sprint/text';
import { describeFailure, aboutRepo, withRepo } from '../../sprint/wording';
import { editConfig, openInSandbox, readConfig } from '../../store/config-file';
import { scriptEdits, settingEdit } from './answers';
import { addFoundationStory } from './foundation';
import { askScripts } from './questions';
import { openingChoices, settleSandbox } from './sandbox-trial';
import { inSeries } from './series';
import { testPartIn } from './survey';
import type { TestWarning } from './test-trial';
import { passesInCheckout, progressCallbacks, trial, type TrialFailure } from './trial';

const EDIT = { value: 'edit', label: t`Change the commands, and try again`, asksAgain: true } as const;

export interface TrialOutcome {
  trial: 'passed' | 'cannot-fail' | 'not-tried' | TrialFailure;
  /** The id of the story that is to make the check pass. */
  foundation?: string;
  /** What the user still has to fix. */
  advice?: string;
}

export async function tryOut(workspace: string, ask: Prompter): Promise<TrialOutcome> {
  const repos = repoSettings(readConfig(workspace));
  if (repos.every(({ scripts }) => scripts.checkScript === null && !scripts.setupScript)) return { trial: 'not-tried' };
  const result = await ask
    .progress(t`Trying your commands`, (say, signal) =>
      trial(workspace, { signal, ...progressCallbacks(say) }, { triesTestScript: true }),
    )
    .catch((error: unknown) => {
      if (error instanceof Cancelled) return error;
      throw error;
    });

  if (result instanceof Cancelled) {
    const hint = t`A check must end by itself, so do not use a command that watches for changes.`;
    const keep = {
      value: 'keep',
      label: t`Keep them`,
      detail: t`The loop tries the commands when it starts.`,
    } as const;
    const next = await ask.choose({ title: t`The trial was cancelled`, hint }, [EDIT, keep]);
    return next === 'edit' ? tryOthers(workspace, ask, repos) : { trial: 'not-tried' };
  }
  if (result.kind === 'passed') {
    const advice: string[] = [];
    for (const warning of result.warnings) {
      const repo = repoFor(repos, warning) ?? repos[0];
      const next = await askAboutWarning(ask, warning);
      if (next === 'edit') return tryOthers(workspace, ask, [repo]);
      if (next === 'keep') advice.push(aboutRepo(`${warning.headline}. ${warning.reason}`, warning.repo));
      else
        editConfig(
          workspace,
          scriptEdits(readConfig(workspace), repo.name, { ...repo.scripts, testScript: undefined }),
        );
    }
    for (const { name, repository } of await locateRepos(workspace, readConfig(workspace))) {
      const unread = describeUnreadTests(await repository.files());
      if (unread !== undefined) ask.warn(aboutRepo(unread, name));
    }
    for (const cache of result.caches) await offerCache(workspace, ask, cache, result.seconds);
    await settleSandbox(workspace, ask);
    return { trial: 'passed', ...(advice.length > 0 && { advice: advice.join(' ') }) };
  }
  if (result.kind === 'cannot-fail') {
    const keep = {
      value: 'keep',
      label: t`Keep it`,
      detail: t`A story that breaks the code would be verified.`,
    } as const;
    const title = withRepo(t`The check passes even on broken code`, result.repo);
    const next = await ask.choose({ title, hint: result.cause }, [EDIT, keep]);
    if (next === 'edit') return tryOthers(workspace, ask, [repoFor(repos, result) ?? repos[0]]);
    return { trial: 'cannot-fail', advice: aboutRepo(result.cause, result.repo) };
  }
  if (result.failure.log !== undefined) await ask.show?.(result.failure.log);
  return afterFailure(workspace, ask, repoFor(repos, result.failure) ?? repos[0], result);
}

async function askAboutWarning(ask: Prompter, warning: TestWarning): Promise<'edit' | 'keep' | 'whole-check'> {
  const { repo, script, headline, reason, log } = warning;
  const keep = { value: 'keep', label: t`Keep it`, detail: t`A story that breaks a test could be verified.` } as const;
  const whole = {
    value: 'whole-check',
    label: t`Run the whole check instead`,
    detail: t`This removes "testScript" from the settings.`,
  } as const;
  await ask.show?.(log);
  return ask.choose({ title: withRepo(headline, repo), hint: reason }, [EDIT, script === 'checkScript' ? keep : whole]);
}

type NextStep = 'copy' | 'edit' | 'compare' | 'checkout' | 'story' | 'leave' | BlockedPath;

/** `passesForUser` is known once the user has let the check run in their own folder. */
async function afterFailure(
  workspace: string,
  ask: Prompter,
  repo: RepoSetting,
  result: { failure: TrialFailure; lacks: readonly LaneLack[] },
  passesForUser?: boolean,
): Promise<TrialOutcome> {
  const { failure } = result;
  const config = readConfig(workspace);
  const lacks = passesForUser === false ? [] : result.lacks;
  const copies = lacks
    .flatMap(({ copyFiles = [] }) => copyFiles)
    .filter((one) => !repo.scripts.copyFiles.includes(one));
  // A story cannot fix a check that fails only because of what a lane lacks.
  const isLanesFault = passesForUser ?? lacks.some(({ sandbox }) => sandbox !== 'unknown');
  const choices: (PromptChoice<NextStep> | false)[] = [
    ...openingChoices(failure),
    copies.length > 0 && {
      value: 'copy',
      label: t`Copy ${listed(copies, 3)} into lanes, and try again`,
      detail: t`They are never committed.`,
    },
    EDIT,
    config.isolation === 'lanes' &&
      passesForUser === undefined &&
      !failure.blocked?.length &&
      failure.cause === 'check' && {
        value: 'compare',
        label: t`Try the check in my own folder`,
        detail: t`This shows whether the problem is in the code or in the lane. Set-up is not run there.`,
        asksAgain: true,
      },
    (passesForUser === true || lacks.some(({ isOutside }) => isOutside)) && {
      value: 'checkout',
      label: t`Work in my own folder, and not in lanes`,
      detail: t`Stories run one at a time. Checks do not run on a clean copy, and you cannot work in the folder during a run.`,
      asksAgain: true,
    },
    !isLanesFault && {
      value: 'story',
      label: t`Add a first story that makes it pass`,
      detail: t`All other stories wait for this story.`,
    },
    { value: 'leave', label: t`Leave it for now`, detail: t`The loop will not start while this fails.` },
  ];
  const compared = passesForUser ? t`The check passes in your own folder.` : t`The check fails in your own folder too.`;
  const advice = [passesForUser !== undefined && compared, describeLacks(lacks)].filter(Boolean).join(' ');
  const isAdviceSure = passesForUser === true || lacks.some(({ isGuess }) => !isGuess);
  const question = {
    title: withRepo(t`The trial failed`, repo.name),
    // The editor cuts a long hint off, so the likeliest cause comes first.
    hint: (isAdviceSure ? `${advice} ${describeFailure(failure)}` : `${describeFailure(failure)} ${advice}`).trim(),
  };

  const next = await ask.choose(
    question,
    choices.filter((choice) => choice !== false),
  );
  if (typeof next === 'object') {
    openInSandbox(workspace, next);
    return tryOut(workspace, ask);
  }
  switch (next) {
    case 'copy':
      editConfig(workspace, [settingEdit(config, repo.name, 'copyFiles', [...repo.scripts.copyFiles, ...copies])]);
      return tryOut(workspace, ask);
    case 'edit':
      return tryOthers(workspace, ask, [repo]);
    case 'compare': {
      const passes = await ask.progress(t`Trying the check in your folder`, (say, signal) =>
        passesInCheckout(workspace, repo.name, { signal, ...progressCallbacks(say) }),
      );
      return afterFailure(workspace, ask, repo, result, passes);
    }
    case 'checkout':
      editConfig(workspace, [[['isolation'], 'checkout']]);
      return tryOut(workspace, ask);
    case 'story':
      return { trial: failure, foundation: addFoundationStory(workspace, repo.name) };
    case 'leave':
      return { trial: failure, advice };
  }
}

async function offerCache(
  workspace: string,
  ask: Prompter,
  { repo, paths }: { repo: string; paths: string[] },
  seconds: number,
): Promise<void> {
  const hint = t`Your commands took ${duration(seconds * 1000)}, and every check starts without a cache.`;
  const isWanted = await ask.choose({ title: withRepo(t`Cache`, repo), hint }, [
    {
      value: true,
      label: t`Keep ${listed(paths)} between checks`,
      detail: t`Each run then ends with one check without the cache.`,
    },
    { value: false, label: t`Run every check without a cache` },
  ]);
  if (isWanted) editConfig(workspace, [settingEdit(readConfig(workspace), repo, 'cache', paths)]);
}

async function tryOthers(workspace: string, ask: Prompter, repos: readonly RepoSetting[]): Promise<TrialOutcome> {
  const locations = await locateRepos(workspace, readConfig(workspace));
  for (const { name, scripts } of repos) {
    const { repository } = repoFor(locations, { repo: name }) ?? locations[0];
    const help = { isSaved: true, testPartOf: testPartIn(repository) };
    const changed = await inSeries(ask, (step) => askScripts(step, scripts, name, help));
    editConfig(workspace, scriptEdits(readConfig(workspace), name, changed));
  }
  return tryOut(workspace, ask);
}
