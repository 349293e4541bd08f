import { existsSync } from 'node:fs';
import path from 'node:path';
import { t } from '@vscode/l10n';
import { homeIn, xdgFolder, type Environment } from '../process/environment';
import { findProgram, fromHome } from '../process/program';
import type { Fault } from '../sprint/problem';
import type { AgentConfig, AgentSetting } from '../sprint/settings/agent-config';
import { KNOWN_KINDS, type KnownKind } from '../sprint/settings/choices';
import { acpAgent } from './acp/acp';
import type { Agent, AgentFiles, KnownAgent } from './agent';
import { textOf } from './agent-files';
import { amp } from './amp/amp';
import { claude } from './claude/claude';
import { codex } from './codex/codex';
import { commandAgent } from './command/command';
import { copilot } from './copilot/copilot';
import { gemini } from './gemini/gemini';
import { kiro } from './kiro/kiro';
import { opencode } from './opencode/opencode';

/** A `command` or an `acp` agent is only ever chosen by the user. */
const KNOWN: Record<KnownKind, KnownAgent> = {
  claude,
  codex,
  gemini,
  copilot,
  opencode,
  amp,
  kiro,
};

/** The folders with these names belong to the system or to a toolchain. */
const NOT_AN_AGENT =
  /^(|(ba|z)?sh|fish|node|npm|pnpm|yarn|bun|deno|python\d*|uv|pipx|cargo|go|docker|ssh|local|config)$/;

/** A larger file is a program of its own, and not a script around another agent. */
const MAX_SCRIPT_BYTES = 64_000;

export interface AgentListing extends Pick<KnownAgent, 'install' | 'isUntried'> {
  kind: KnownKind;
  agent: Agent;
  /** Undefined when it is not installed. */
  program: string | undefined;
}

/** Every agent that is known by name, in the order that `auto` tries them. */
export function knownAgents(workspace: string): AgentListing[] {
  return KNOWN_KINDS.map((kind) => {
    const known = KNOWN[kind];
    const program = findProgram(known.programs[0], workspace);
    const { install, isUntried } = known;
    return { kind, install, isUntried, program, agent: known.create({ kind }, program ?? known.programs[0]) };
  });
}

export interface FoundAgent extends Agent {
  /** The setting in its long form, with `auto` resolved. */
  config: AgentConfig;
}

/** The agent that a setting names, or why it cannot run. `at` is where the setting is in its file. */
export function findAgent(setting: AgentSetting, workspace: string, at: Fault['path'] = ['agent']): FoundAgent | Fault {
  if (setting === 'auto') {
    const first = knownAgents(workspace).find(({ program }) => program !== undefined);
    const remedy = t`Install an agent, such as Claude Code (${claude.install}), or set a program in "agent".`;
    if (!first) return { kind: 'no-agent', path: at, cause: t`No agent was found on the PATH.`, remedy };
    return { ...first.agent, config: { kind: first.kind } };
  }

  const config: AgentConfig = typeof setting === 'string' ? { kind: setting } : setting;
  const missing = (name: string, key: string, how = ''): Fault => ({
    kind: 'no-agent',
    path: [...at, key],
    cause: t`The agent's program "${name}" was not found, or is not executable.`,
    remedy: how === '' ? t`Install it, or give its full path.` : t`Install it (${how}), or give its full path.`,
  });
  if ('command' in config) {
    const [name = ''] = config.command;
    const program = findProgram(name, workspace);
    if (program === undefined) return missing(name, 'command');
    const agent = config.kind === 'acp' ? acpAgent(config, program) : commandAgent(config, program);
    const files = [program, ...config.command.slice(1).map((word) => path.resolve(workspace, fromHome(word)))];
    const scripts = files.map((file) => textOf(file, MAX_SCRIPT_BYTES)).join('\n');
    return { ...agent, config, files: (env) => filesOfOwnProgram(config.command, scripts, env) };
  }
  const known = KNOWN[config.kind === 'q' ? 'kiro' : config.kind];
  const program = firstProgram(config.path === undefined ? known.programs : [config.path], workspace);
  if (program !== undefined) return { ...known.create(config, program), config };
  return config.path === undefined ? missing(known.programs[0], 'path', known.install) : missing(config.path, 'path');
}

function firstProgram(names: readonly string[], workspace: string): string | undefined {
  return names.map((name) => findProgram(name, workspace)).find(Boolean);
}

export function knownAgentFiles(env: Environment): (AgentFiles & { kind: KnownKind })[] {
  return KNOWN_KINDS.map((kind) => ({ kind, ...KNOWN[kind].create({ kind }, kind).files(env) }));
}

/**
 * The user's own program gets the files of each known agent that its command names, or else that a script in its command
 * names. It also gets the usual folders of its own name, if they exist.
 */
function filesOfOwnProgram(command: readonly string[], scripts: string, env: Environment): AgentFiles {
  // Such a program gets no GitHub token from the environment.
  const all = knownAgentFiles({ ...env, GH_TOKEN: undefined, GITHUB_TOKEN: undefined });
  const line = command.map((word) => path.basename(word)).join(' ');
  const namedIn = (text: string) => all.filter(({ kind }) => namesAgent(text, kind));
  const known = namedIn(line).length > 0 ? namedIn(line) : namedIn(scripts);
  const [name = ''] = path.basename(command[0] ?? '').split(/\W/);
  const usual = [
    path.join(homeIn(env), `.${name}`),
    path.join(xdgFolder(env, 'DATA'), name),
    path.join(xdgFolder(env, 'STATE'), name),
  ];
  const own = NOT_AN_AGENT.test(name) ? [] : usual.filter((folder) => existsSync(folder));
  return {
    folders: [...known.flatMap(({ folders }) => folders), ...own],
    settings: known.flatMap(({ settings }) => settings),
    firstTexts: Object.fromEntries(known.flatMap(({ firstTexts = {} }) => Object.entries(firstTexts))),
    optionalSettings: known.flatMap(({ optionalSettings = [] }) => optionalSettings),
    separate: known.flatMap(({ separate = [] }) => separate),
    signIn: known.flatMap(({ signIn }) => signIn),
    needs: known.flatMap(({ needs = [] }) => needs),
    // This takes the program out of the sandbox, so it is not enough that a script names the agent.
    keyringInstead: namedIn(path.basename(command[0] ?? ''))[0]?.keyringInstead,
    variables: Object.fromEntries(known.flatMap(({ variables = {} }) => Object.entries(variables))),
  };
}

/** Matches a program or a package, such as `claude-agent-acp`, but not a model, such as `claude-opus-4`. */
function namesAgent(text: string, kind: KnownKind): boolean {
  return new RegExp(`(?<![\\w.&-])${kind}(-(code|cli|agent|acp|sdk|ai))*(?![\\w/-]|\\.md)`).test(text);
}
