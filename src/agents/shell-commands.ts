const COMMAND = /(?:'[^']*'|"(?:[^"\\]|\\.)*"|\\.|[<>]&|[^;&|()\n])+/g;

/** The commands of a shell line: `npm run lint && npm test` has two. */
export function commandsOf(script: string): string[] {
  return (script.match(COMMAND) ?? []).map((command) => command.trim()).filter(Boolean);
}
