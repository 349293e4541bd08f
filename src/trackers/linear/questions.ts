// The questions of Connect Linear and Disconnect Linear. Neither writes to Linear.
import { t } from '@vscode/l10n';
import type { PromptChoice, Prompter, PromptQuestion } from '../../protocol/prompter';
import { UserError } from '../../sprint/problem';
import { Secrets } from '../../sprint/secrets';
import { listed, oneLine, plural } from '../../sprint/text';
import { readConfig } from '../../store/config-file';
import { readSprint } from '../../store/stories-file';
import type { ChosenConnection, QuestionContext } from '../definition';
import { NOTHING_KNOWN } from '../tracker';
import { KEY_SECRET, KEY_VARIABLE, looksLikeKey } from './access';
import type { Linear } from './client';
import { clientFor } from './connect';
import { listProjects, listTeams, type LinearProject, type LinearTeam } from './directory';
import { linearTracker } from './tracker';

const WRITES = t`A run changes each issue's status, and comments on it in your name.`;

/** A team or a project is given by its name or its id. A team may also be given by its key. */
export interface LinearChoices {
  team?: string;
  project?: string;
  wholeTeam?: boolean;
  /** Whether to leave the sprint as it is, and send only the Watcher's findings to Linear. */
  keepSprint?: boolean;
}

type Named = LinearProject & { key?: string };

/** Asks for whatever `choices` leave open. */
export async function chooseConnection(
  { workspace, prompt, keys }: QuestionContext,
  choices: LinearChoices,
): Promise<ChosenConnection> {
  const key = keys && (await whichKey(prompt, await keys.get(KEY_SECRET)));
  const [{ tracker: configured }, { tracker: current }] = [readConfig(workspace), readSprint(workspace)];
  const read = <T>(title: string, work: (linear: Linear) => Promise<T>) =>
    prompt.progress(title, (report, signal) => {
      const onWait = (seconds: number) => report(`Waiting ${plural(seconds, 'second', 'seconds')} for the rate limit`);
      return work(clientFor(new Secrets(), { token: key, signal, onWait }));
    });

  const teams = await read(t`Reading the teams in Linear`, listTeams);
  // Linear shows a key only once, so it is saved even if the user backs out after this.
  if (key !== undefined) await keys?.store(KEY_SECRET, key);
  const team = await whichTeam(teams, prompt, choices.team);
  const project = choices.wholeTeam
    ? undefined
    : await whichProject(
        await read(t`Reading the projects in Linear`, (it) => listProjects(it, team.id)),
        team,
        prompt,
        choices.project,
      );
  const name = oneLine((project ?? team).name);
  const source = { kind: 'linear', teamId: team.id, ...(project && { projectId: project.id }) } as const;
  const chosen = { name, source, settings: { ...source, projectId: project?.id, projectName: project?.name } };

  const followed = [current, configured].find((one) => one?.kind === 'linear' && one.teamId !== undefined) ?? source;
  const isSame = followed.kind === 'linear' && followed.teamId === team.id && followed.projectId === project?.id;
  if (current?.kind === 'linear' && isSame) return { ...chosen, writes: WRITES };
  if (!(await wantsSprint(name, current !== undefined, prompt, choices.keepSprint))) return chosen;
  const newSprint = await read(t`Reading the issues in Linear`, async (linear) => {
    const tracker = linearTracker(linear, source);
    return { tracker, listing: await tracker.list(NOTHING_KNOWN) };
  });
  return { ...chosen, writes: WRITES, newSprint };
}

/** Asks how to disconnect. It returns the saved key's name if the user wants that key forgotten. */
export async function askKeyToForget({ prompt, keys }: QuestionContext): Promise<string | undefined> {
  if (!keys) return undefined;
  const forget = {
    value: KEY_SECRET,
    label: t`Disconnect, and delete the saved key`,
    detail: t`Other folders can no longer use the key either.`,
  };
  return prompt.choose({ title: t`Disconnect Linear`, hint: t`The stories are kept, and nothing changes in Linear.` }, [
    { value: undefined, label: t`Disconnect this folder` },
    ...((await keys.get(KEY_SECRET)) ? [forget] : []),
  ]);
}

/** Returns undefined for the key in the environment, which is never saved. */
async function whichKey(prompt: Prompter, saved: string | undefined): Promise<string | undefined> {
  if (saved ?? process.env[KEY_VARIABLE]) {
    const isKept = await prompt.choose({ title: t`Key`, hint: t`Which API key?` }, [
      { value: true, label: saved ? t`Use the saved key` : t`Use ${KEY_VARIABLE}` },
      { value: false, label: t`Enter another key`, detail: t`All folders will use the new key.` },
    ]);
    if (isKept) return saved;
  }
  const typed = await prompt.text({
    title: t`Key`,
    hint: t`Create a personal API key with read and write access, under Security & Access in Linear's settings.`,
    placeholder: 'lin_api_…',
    isSecret: true,
    validate: (text) => (looksLikeKey(text.trim()) ? undefined : t`Paste only the key. A key has no spaces.`),
  });
  return typed.trim();
}

async function whichTeam(teams: LinearTeam[], prompt: Prompter, wanted?: string): Promise<LinearTeam> {
  if (wanted !== undefined) return named('team', teams, wanted);
  const [first] = teams;
  if (!first)
    throw new UserError({
      kind: 'not-found',
      cause: t`The key has no access to any team in Linear.`,
      remedy: t`Give the key access to a team.`,
    });
  if (teams.length === 1) return first;
  return choose(prompt, { title: t`Team`, hint: t`Which team's issues?` }, choicesOf(teams), '--team');
}

/** Returns undefined for the whole team. */
async function whichProject(
  projects: LinearProject[],
  team: LinearTeam,
  prompt: Prompter,
  wanted?: string,
): Promise<LinearProject | undefined> {
  if (wanted !== undefined) return named('project', projects, wanted);
  const whole = {
    value: undefined,
    label: t`All of ${oneLine(team.name)}`,
    detail: t`Includes issues in any project, and issues with no project.`,
  };
  const hint = t`Builders work on every to-do issue in the project, even if it is assigned to someone else.`;
  return choose(prompt, { title: t`Project`, hint }, [...choicesOf(projects), whole], '--project or --whole-team');
}

/** With no terminal, the error lists the choices, since the user needs one of them for `flags`. */
function choose<T>(prompt: Prompter, question: PromptQuestion, choices: PromptChoice<T>[], flags: string): Promise<T> {
  if (prompt.canAsk) return prompt.choose(question, choices);
  const labels = choices.map(({ label }) => `"${label}"`);
  const cause = `Cannot ask you to choose, because there is no terminal. The choices are ${listed(labels, 20)}.`;
  throw new UserError({ kind: 'needs-terminal', cause, remedy: `Use ${flags}.` });
}

/** A sprint that follows a tracker cannot be kept, as it needs the settings that are about to change. */
async function wantsSprint(
  name: string,
  hasTracker: boolean,
  prompt: Prompter,
  keepSprint?: boolean,
): Promise<boolean> {
  if (keepSprint && hasTracker) {
    const cause = t`The current sprint uses a tracker, so the tracker's settings cannot be changed.`;
    throw new UserError({ kind: 'unsupported', cause, remedy: t`Start another sprint first.` });
  }
  if (keepSprint || !prompt.canAsk) return !keepSprint;
  const begin = { value: true, label: t`Start a sprint from ${name}`, detail: WRITES };
  const keep = {
    value: false,
    label: t`Keep the current sprint`,
    detail: t`Linear is used only for the Watcher's findings.`,
  };
  const hint = t`A new sprint archives the current one, and you can switch back to it.`;
  return prompt.choose({ title: t`Sprint`, hint }, hasTracker ? [begin] : [begin, keep]);
}

function choicesOf<T extends Named>(all: readonly T[]): PromptChoice<T>[] {
  const choices = all.map((value) => ({ value, label: oneLine(value.name), detail: value.key }));
  return choices.sort((a, b) => a.label.localeCompare(b.label));
}

function named<T extends Named>(what: 'team' | 'project', all: readonly T[], wanted: string): T {
  const fits = (text?: string) => text?.toLowerCase() === wanted.toLowerCase();
  const byId = all.filter(({ id, key }) => fits(id) || fits(key));
  const found = byId.length > 0 ? byId : all.filter(({ name }) => fits(name));
  if (found[0] && found.length === 1) return found[0];
  const names = found.length > 0 ? found.map(({ id }) => id) : all.map(({ key, name }) => key ?? `"${oneLine(name)}"`);
  const kind = found.length > 0 ? 'ambiguous' : 'not-found';
  const causes = {
    team: {
      ambiguous: t`Linear has more than one team called "${wanted}".`,
      'not-found': t`Linear has no team called "${wanted}".`,
    },
    project: {
      ambiguous: t`Linear has more than one open project called "${wanted}".`,
      'not-found': t`Linear has no open project called "${wanted}".`,
    },
  };
  throw new UserError({
    kind,
    cause: causes[what][kind],
    remedy: names.length > 0 ? t`Use one of ${listed(names, 20)}.` : t`Make sure that the key has access to it.`,
  });
}
