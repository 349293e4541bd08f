// OpenCode has flags for little. It takes the rest from variables, which it lays over the user's own files.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'jsonc-parser';
import * as z from 'zod';
import { unset, type Environment } from '../process/environment';
import type { Terms } from './agent';
import { writePlugin } from './opencode-plugin';
import { allowedPrefixes } from './shell-commands';

/** Left by an OpenCode session that started us, with the settings that were meant for it. */
const OUTER_SESSION = /^(AGENT|OPENCODE|OPENCODE_(PID|PERMISSION|CONFIG_CONTENT|PURE|PRINT_LOGS|LOG_LEVEL))$/;

/** With no command allowed it would have no shell at all, and we would not learn what it wanted to run. */
const ALWAYS_ALLOWED = ['pwd', 'ls', 'git status', 'git diff'];

const section = z.record(z.string(), z.unknown()).catch({});
const inheritedSchema = z
  .looseObject({ mcp: section, experimental: section, plugin: z.array(z.unknown()).catch([]) })
  .catch({ mcp: {}, experimental: {}, plugin: [] });

export function opencodeEnvironment(terms: Terms, place: 'headless' | 'terminal'): Environment {
  const { env, permissions, scratch } = terms;
  const cleared = env.OPENCODE_PID === undefined ? {} : unset(env, OUTER_SESSION);
  const inherited = inheritedSchema.parse(parse({ ...env, ...cleared }.OPENCODE_CONFIG_CONTENT ?? '{}'));
  const settings = {
    ...inherited,
    mcp: { ...inherited.mcp, ...mcpSettings(terms) },
    plugin: [...inherited.plugin, writePlugin(scratch, place)],
    ...(place === 'headless' && {
      // Otherwise the first request that nobody is there to answer ends the run, as if it were done.
      experimental: { ...inherited.experimental, continue_loop_on_deny: true },
    }),
  };
  const isAll = permissions.mode === 'all';
  return {
    ...cleared,
    OPENCODE_CONFIG_CONTENT: JSON.stringify(settings),
    ...(!isAll && { OPENCODE_PERMISSION: JSON.stringify(editRules(terms, place === 'headless' ? 'deny' : 'ask')) }),
    // Without this, only its makers' own models are offered a search.
    ...((isAll || permissions.web) && { OPENCODE_ENABLE_EXA: env.OPENCODE_ENABLE_EXA ?? '1' }),
  };
}

/** The last rule that matches wins. With "deny", the model is told the rules, and so what it may run instead. */
function editRules(terms: Terms, otherwise: 'deny' | 'ask') {
  const allowing = (patterns: string[]) => Object.fromEntries(patterns.map((pattern) => [pattern, 'allow']));
  // It judges each command of a compound line by itself, and "!" is no part of one.
  const prefixes = allowedPrefixes(terms).map((prefix) => prefix.replace(/^! +/, ''));
  const web = terms.permissions.web ? 'allow' : 'deny';
  return {
    edit: 'allow',
    bash: {
      '*': otherwise,
      ...allowing([...ALWAYS_ALLOWED, ...prefixes.flatMap((prefix) => [prefix, `${prefix} *`])]),
    },
    external_directory: allowing([path.join(terms.root, '*')]),
    webfetch: web,
    websearch: web,
    ...allowing(Object.keys(terms.mcpServers).map((name) => `${name}_*`)),
  };
}

/** What may hold a key goes in a file, because every command that the agent runs inherits these settings. */
function mcpSettings({ mcpServers, scratch }: Terms): Record<string, object> {
  let count = 0;
  const inFile = (value: string) => {
    const file = path.join(scratch, `opencode-mcp-${count++}.txt`);
    writeFileSync(file, value, { mode: 0o600 });
    return `{file:${file.replaceAll(path.sep, '/')}}`;
  };
  const inFiles = (values: Record<string, string>) =>
    Object.fromEntries(Object.entries(values).map(([name, value]) => [name, inFile(value)]));
  return Object.fromEntries(
    Object.entries(mcpServers).map(([name, server]) => [
      name,
      'url' in server
        ? { type: 'remote', enabled: true, url: inFile(server.url), headers: inFiles(server.headers) }
        : { type: 'local', enabled: true, command: [server.command, ...server.args], environment: inFiles(server.env) },
    ]),
  );
}
