const COMMAND = /(?:'[^']*'|"(?:[^"\\]|\\.)*"|\\.|\$\([^()]*\)|[<>]&|&>|[^;&|()\n])+/gs;

/** The commands of a shell line: `npm run lint && npm test` has two. */
export function commandsOf(script: string): string[] {
  const joined = script.replace(/[ \t]*\\\r?\n[ \t]*/g, ' ');
  return (joined.match(COMMAND) ?? []).map((command) => command.trim()).filter(Boolean);
}
