import type { Terms } from './agent';

const COMMENT_OR_COMMAND = /#[^\n]*|(?:'[^']*'|"(?:[^"\\]|\\.)*"|\\.|\$\([^()]*\)|[<>]&|&>|(?!\s#)[^;&|()\n])+/gs;

/** The commands of a shell line: `npm run lint && npm test` has two. */
export function commandsOf(script: string): string[] {
  const joined = script.replace(/[ \t]*\\\r?\n[ \t]*/g, ' ');
  return (joined.match(COMMENT_OR_COMMAND) ?? [])
    .map((part) => part.trim())
    .filter((part) => part !== '' && !part.startsWith('#'));
}

/** How each command that an agent may run in the mode "edit" starts. */
export function allowedPrefixes({ scripts, permissions }: Pick<Terms, 'scripts' | 'permissions'>): string[] {
  return [...new Set([...scripts, ...permissions.allow].flatMap(commandsOf))];
}

/** An agent can do without these: it has tools of its own for reading. */
const LOOKS_ONLY =
  /^(cat|cd|diff|echo|env|false|file|find|grep|head|ls|printenv|printf|pwd|rg|sleep|sort|stat|tail|tree|true|uniq|wc|which|git (add|blame|commit|diff|log|show|status))( |$)/;

/** The words that name what a command does: "npm install" for `npm install left-pad`, and "make" for `make -j4`. */
const PREFIX =
  /^(?:\w+=\S* +)*(?:(?:npm|pnpm|yarn|bun|uv|poetry) (?:run|exec) [\w@:./-]+|python[\d.]* -m [\w.]+|(?:mkdir|rm|mv|cp|touch)(?= )|\S+(?: [a-z][a-z-]*(?= |$))?)/;

/** What `permissions.allow` lacks for a shell line to be allowed, leaving out what no story needs. */
export function missingPrefixes(line: string, allowed: readonly string[]): string[] {
  const known = allowed.flatMap(commandsOf);
  return commandsOf(line)
    .filter((command) => !LOOKS_ONLY.test(command) && !known.some((prefix) => `${command} `.startsWith(`${prefix} `)))
    .flatMap((command) => PREFIX.exec(command)?.[0] ?? []);
}

/** The entries for `permissions.allow` that cover each command of a shell line. */
export function prefixesOf(line: string): string[] {
  return [...new Set(commandsOf(line).flatMap((command) => PREFIX.exec(command)?.[0] ?? []))];
}
