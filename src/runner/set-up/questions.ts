import { parseArgsStringToArgv } from 'string-argv';
import { findAgent, knownAgents } from '../../agents/catalogue';
import { adoptLoginPath } from '../../process/login-path';
import type { Config, ConfigFile } from '../../sprint/config';
import type { Interviewer } from './interviewer';
import { STARTERS, type Commands } from './toolchains';

export type Scripts = Pick<Config, 'checkScript' | 'setupScript' | 'copyFiles'>;

/** Undefined leaves a setting that works as it is. */
export async function askAgent(ask: Interviewer, workspace: string, old?: Config): Promise<ConfigFile['agent']> {
  await adoptLoginPath();
  if (old && !('cause' in findAgent(old.agent, workspace))) return undefined;
  const [first, ...others] = knownAgents(workspace).flatMap(({ kind, agent, program }) =>
    program === undefined ? [] : { value: kind, label: agent.name, detail: program },
  );
  if (first && others.length === 0) return first.value;
  if (first) return ask.choose({ title: 'Agent', hint: 'Which one is to build your stories?' }, [first, ...others]);

  const kind = await ask.choose({ title: 'Agent', hint: 'No agent was found on the PATH.' }, [
    { value: 'auto', label: 'I will install one', detail: 'Such as: npm install -g @anthropic-ai/claude-code' },
    { value: 'command', label: 'Use a program of my own', detail: 'It gets the prompt on standard input.' },
  ]);
  if (kind === 'auto') return 'auto';
  const line = await ask.text({ title: 'Agent', hint: 'The program and its arguments.', value: '' });
  const command = parseArgsStringToArgv(line);
  return command.length === 0 ? 'auto' : { kind: 'command', command };
}

export function askStarter(ask: Interviewer): Promise<Commands> {
  const other = { value: { setup: [], check: [], allow: [] }, label: 'Something else' };
  const [first = other, ...rest] = Object.entries(STARTERS).map(([label, value]) => ({
    label,
    value,
    detail: value.check.join(' && '),
  }));
  return ask.choose<Commands>({ title: 'Toolchain', hint: 'What will the project be built with?' }, [
    first,
    ...rest,
    other,
  ]);
}

export async function askScripts(ask: Interviewer, suggested: Scripts): Promise<Scripts> {
  const setup = await ask.text({
    title: 'Set-up command',
    hint: 'Installs what a fresh clone needs. Leave it empty if there is nothing to install.',
    value: suggested.setupScript ?? '',
  });
  const checkScript = await askCheck(ask, suggested.checkScript ?? '');
  const copies = await ask.text({
    title: 'Files to copy',
    hint: 'Untracked files that the check needs, such as .env, with commas between them. They are never committed.',
    value: suggested.copyFiles.join(', '),
  });
  return { setupScript: setup.trim() || null, checkScript, copyFiles: splitList(copies) };
}

async function askCheck(ask: Interviewer, value: string): Promise<string | null> {
  const title = 'Check command';
  for (;;) {
    const check = await ask.text({ title, hint: 'A story is done only when this passes.', value });
    if (check.trim() !== '') return check.trim();
    const without = await ask.choose({ title, hint: 'With no check, every change lands, and none is verified.' }, [
      { value: false, label: 'Enter a check' },
      { value: true, label: 'Run with no check' },
    ]);
    if (without) return null;
  }
}

export async function askPermissions(
  ask: Interviewer,
  suggested: Config['permissions'],
): Promise<ConfigFile['permissions']> {
  const edit = {
    value: 'edit',
    label: 'Edit files, and run only some commands',
    detail: 'The check, the set-up and those that you list next.',
  } as const;
  const all = { value: 'all', label: 'Anything', detail: 'Any command, as you. A lane is no sandbox.' } as const;
  const question = { title: 'Permissions', hint: 'What may the agent do while you are away?' };
  const mode = await ask.choose<'edit' | 'all'>(question, suggested.mode === 'all' ? [all, edit] : [edit, all]);
  if (mode === 'all') return { mode };
  const allow = await ask.text({
    title: 'Allowed commands',
    hint: 'How such commands start, with commas between them. These add packages and run single tests.',
    value: suggested.allow.join(', '),
  });
  return { mode, allow: splitList(allow), ...(suggested.web && { web: true }) };
}

/** A comma between braces is part of a glob. */
export function splitList(text: string): string[] {
  return (text.match(/(?:\{[^}]*\}|[^,])+/g) ?? []).map((item) => item.trim()).filter(Boolean);
}
