const COMMENT_OR_COMMAND = /#[^\n]*|(?:'[^']*'|"(?:[^"\\]|\\.)*"|\\.|\$\([^()]*\)|[<>]&|&>|(?!\s#)[^;&|()\n])+/gs;

/** The commands of a shell line: `npm run lint && npm test` has two. */
export function commandsOf(script: string): string[] {
  const joined = script.replace(/[ \t]*\\\r?\n[ \t]*/g, ' ');
  return (joined.match(COMMENT_OR_COMMAND) ?? [])
    .map((part) => part.trim())
    .filter((part) => part !== '' && !part.startsWith('#'));
}
