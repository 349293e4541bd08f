import { fromHome } from '../process/program';
import type { AgentConfig } from '../sprint/config';
import type { Assignment } from './agent';
import { commandsOf } from './shell-commands';

export type ClaudeConfig = AgentConfig & { kind: 'claude' };

const WEB_TOOLS = ['WebSearch', 'WebFetch'];

type Access = Pick<Assignment, 'permissions' | 'scripts' | 'cwd' | 'root' | 'resume' | 'budgetUsd'>;

export function claudeArguments({ model, args = [] }: ClaudeConfig, access: Access, id: string): string[] {
  const { resume, budgetUsd } = access;
  return [
    ...[
      '--print',
      '--output-format',
      'stream-json',
      '--verbose',
      resume === undefined ? '--session-id' : '--resume',
      id,
    ],
    ...(budgetUsd === undefined ? [] : ['--max-budget-usd', (Math.ceil(budgetUsd * 100) / 100).toFixed(2)]),
    ...(model === undefined ? [] : ['--model', model]),
    ...(access.cwd === access.root ? [] : ['--add-dir', access.root]),
    ...permissionArguments(access),
    ...args.map(fromHome),
  ];
}

function permissionArguments({ permissions, scripts }: Access): string[] {
  const editAnd = (tools: string[]) => [
    ...['--permission-mode', 'acceptEdits'],
    ...(tools.length === 0 ? [] : ['--allowedTools', ...tools]),
  ];
  if (permissions.mode === 'all') {
    // Claude Code refuses to bypass its permissions as root, which is usual in a container.
    const isRoot = process.getuid?.() === 0;
    return isRoot
      ? editAnd(['Bash', 'Read', 'Edit', 'Write', ...WEB_TOOLS])
      : ['--permission-mode', 'bypassPermissions'];
  }
  // It judges each command of a compound line by itself.
  const prefixes = new Set([...scripts, ...permissions.allow].flatMap(commandsOf));
  const shell = [...prefixes].flatMap((prefix) => [`Bash(${prefix})`, `Bash(${prefix} *)`]);
  return permissions.web ? editAnd([...shell, ...WEB_TOOLS]) : [...editAnd(shell), '--disallowedTools', ...WEB_TOOLS];
}
