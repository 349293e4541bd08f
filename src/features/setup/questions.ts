import { t } from '@vscode/l10n';
import { parseArgsStringToArgv } from 'string-argv';
import { findAgent, knownAgents } from '../../agents/catalogue';
import type { PromptChoice, QuestionPrompter } from '../../protocol/prompter';
import type { AgentConfig } from '../../sprint/settings/agent-config';
import type { Config, ConfigFile } from '../../sprint/settings/config';
import { listed, unlessBlank } from '../../sprint/text';
import { withRepo } from '../../sprint/wording';
import { describeLeftOut } from './ci/left-out';
import type { CiReport } from './ci/suggestion';
import { STARTERS, type SuggestedCommands } from './toolchains';

export type ScriptAnswers = Pick<Config, 'checkScript' | 'testScript' | 'setupScript' | 'copyFiles'>;

/** What Set Up knows about the commands that it offers. */
export interface ScriptHelp {
  /** They are the user's own settings, and not suggestions. */
  isSaved: boolean;
  ci?: CiReport;
  testPartOf(check: string): Promise<string | undefined>;
}

export const OWN_PROGRAM: Omit<PromptChoice<unknown>, 'value'> = {
  label: t`Use a program of my own`,
  detail: t`It gets the prompt on standard input.`,
};

/** Returns undefined if the configured agent is found, so that the setting stays unchanged. */
export async function askAgent(ask: QuestionPrompter, workspace: string, old?: Config): Promise<ConfigFile['agent']> {
  if (old && !('cause' in findAgent(old.agent, workspace))) return undefined;
  const [first, ...others] = knownAgents(workspace).flatMap(({ kind, agent, program }) =>
    program === undefined ? [] : { value: kind, label: agent.name, detail: program },
  );
  if (first && others.length === 0) return first.value;
  if (first)
    return ask.choose({ title: t`Agent`, hint: t`Which agent should build your stories?` }, [first, ...others]);

  const kind = await ask.choose({ title: t`Agent`, hint: t`No agent was found on the PATH.` }, [
    {
      value: 'auto',
      label: t`Continue without an agent, and install one later`,
      detail: t`For example: npm install -g @anthropic-ai/claude-code`,
    },
    { value: 'command', ...OWN_PROGRAM },
  ]);
  return (kind === 'command' ? await askOwnProgram(ask) : undefined) ?? 'auto';
}

/** Returns undefined if the user enters no program. */
export async function askOwnProgram(ask: Pick<QuestionPrompter, 'text'>): Promise<AgentConfig | undefined> {
  const line = await ask.text({ title: t`Agent`, hint: t`Enter the program and its arguments.`, value: '' });
  const command = parseArgsStringToArgv(line);
  return command.length === 0 ? undefined : { kind: 'command', command };
}

export function askStarter(ask: QuestionPrompter): Promise<SuggestedCommands> {
  const other = { value: { setup: [], check: [], allow: [] }, label: t`Something else` };
  const [first = other, ...rest] = Object.entries(STARTERS).map(([label, value]) => ({
    label,
    value,
    detail: value.check.join(' && '),
  }));
  return ask.choose<SuggestedCommands>({ title: t`Toolchain`, hint: t`What will the project be built with?` }, [
    first,
    ...rest,
    other,
  ]);
}

/** A suggested check of null means that the user chose earlier to run with no check. */
export async function askScripts(
  ask: QuestionPrompter,
  suggested: ScriptAnswers,
  repo: string,
  help: ScriptHelp,
): Promise<ScriptAnswers> {
  const setup = await ask.text({
    title: withRepo(t`Set-up command`, repo),
    hint: t`Installs what a fresh clone needs. Leave it empty if there is nothing to install.`,
    value: suggested.setupScript ?? '',
  });
  const checkScript = await askCheck(ask, withRepo(t`Check command`, repo), suggested.checkScript, help.ci);
  const testScript = await askTests(ask, withRepo(t`Test command`, repo), checkScript, suggested, help);
  const copies = await ask.text({
    title: withRepo(t`Files to copy`, repo),
    hint: t`Untracked files that the check needs, such as .env, separated by commas. They are never committed.`,
    value: suggested.copyFiles.join(', '),
  });
  return {
    setupScript: setup.trim() || null,
    checkScript,
    ...(testScript && { testScript }),
    copyFiles: splitList(copies),
  };
}

async function askCheck(
  ask: QuestionPrompter,
  title: string,
  suggested: string | null,
  ci?: CiReport,
): Promise<string | null> {
  const value = suggested ?? '';
  const enter = { value: false, label: t`Enter a check` };
  const none = { value: true, label: t`Run with no check` };
  const purpose = t`A story is done only when this passes. It runs after each attempt, so it should be quick, and must end by itself.`;
  for (;;) {
    const check = await ask.text({
      title,
      hint: [purpose, ...(ci ? describeCi(ci, 2) : [])].join(' '),
      details: ci && describeCi(ci, 5),
      value,
    });
    if (check.trim() !== '') return check.trim();
    const hint = t`With no check, every change lands, and none is verified.`;
    if (await ask.choose({ title, hint }, suggested === null ? [none, enter] : [enter, none])) return null;
  }
}

/** Returns sentences on where the suggested check comes from, and on what it lacks. */
function describeCi({ files, usesToolchain, leftOut }: CiReport, mostNames: number): string[] {
  const reasons = describeLeftOut(leftOut, mostNames);
  return [
    ...(files.length > 0 ? [t`Taken from ${listed(files, mostNames)}.`] : []),
    ...(usesToolchain ? [t`No tests could be taken from your CI.`] : []),
    ...(reasons.length > 0 ? [t`These CI steps are not included: ${reasons.join('; ')}.`] : []),
  ];
}

/** Asks only if the check has a part that runs the tests, or the user has named one before. */
async function askTests(
  ask: QuestionPrompter,
  title: string,
  check: string | null,
  before: ScriptAnswers,
  help: ScriptHelp,
): Promise<string | undefined> {
  if (check === null) return undefined;
  const part = await help.testPartOf(check);
  if (part === undefined && !before.testScript) return undefined;
  // A saved check keeps its setting, even an empty one.
  const value = (help.isSaved && check === before.checkScript ? before.testScript : part) ?? '';
  const hint = [
    t`The part of the check that runs the tests, with any build that they need.`,
    t`It shows whether a story's tests need its code. Leave it empty to use the whole check.`,
    ...(value === '' && part !== undefined ? [t`For example: ${part}`] : []),
  ].join(' ');
  return unlessBlank(await ask.text({ title, hint, value }));
}

/** The first choice is the present setting, so that accepting every suggestion never adds a cost. */
export function askReviewer(ask: QuestionPrompter, isOn: boolean): Promise<boolean> {
  const off = { value: false, label: t`No reviewer`, detail: t`No extra cost.` };
  const on = {
    value: true,
    label: t`Have an agent review each change`,
    detail: t`It costs one more agent run for each change, and one more attempt if the reviewer rejects the change.`,
  };
  const hint = t`A reviewer can find unmet criteria and hard-coded answers.`;
  return ask.choose({ title: t`Reviewer`, hint }, isOn ? [on, off] : [off, on]);
}

export async function askPermissions(
  ask: QuestionPrompter,
  suggested: Pick<Config['permissions'], 'mode' | 'allow'>,
): Promise<Partial<Config['permissions']>> {
  const choices: PromptChoice<Config['permissions']['mode']>[] = [
    {
      value: 'sandboxed',
      label: t`Run any command, inside the sandbox`,
      detail: t`If the sandbox does not work here, only the commands that you list next run.`,
    },
    {
      value: 'edit',
      label: t`Edit files, and run only some commands`,
      detail: t`The agent may run the check, the set-up and the commands that you list next.`,
    },
    {
      value: 'all',
      label: t`Anything`,
      detail: t`Without a sandbox, the agent can then access all of your files and keys.`,
    },
  ];
  const isSuggested = ({ value }: (typeof choices)[number]) => Number(value === suggested.mode);
  const mode = await ask.choose(
    { title: t`Permissions`, hint: t`What may the agent do while you are away?` },
    choices.toSorted((a, b) => isSuggested(b) - isSuggested(a)),
  );
  if (mode === 'all') return { mode };
  const value = suggested.allow.join(', ');
  const form = t`Enter the prefixes of the allowed commands, separated by commas.`;
  const allow = await ask.text({
    title: t`Allowed commands`,
    hint: mode === 'sandboxed' ? t`${form} This list is used only on a machine where the sandbox does not work.` : form,
    value,
  });
  // A saved entry may have a comma in it.
  return { mode, allow: allow === value ? suggested.allow : splitList(allow) };
}

/** A comma between braces is part of a glob. */
export function splitList(text: string): string[] {
  return (text.match(/(?:\{[^}]*\}|[^,])+/g) ?? []).map((item) => item.trim()).filter(Boolean);
}
