/** Just enough of a language to tell its code from its comments and strings. */
export interface Syntax {
  files: RegExp;
  comments: RegExp[];
  /** Each accepts a missing end, so that no text is scanned twice. */
  strings: RegExp[];
  /** The parts of a comment that tools obey, and that so count as code. */
  directive?: RegExp;
  /** Whether indentation has meaning. */
  indented?: boolean;
  /** What ends a statement, besides a line's end and a closing bracket. */
  separators?: string;
}

const SLASHES = [/\/\/.*/, /\/\*[^]*?(?:\*\/|(?![^]))/];
const DOUBLE = /"(?:[^"\\\n]|\\[^])*"?/;
const SINGLE = /'(?:[^'\\\n]|\\[^])*'?/;
const LONG_DOUBLE = /"(?:[^"\\]|\\[^])*"?/;
const LONG_SINGLE = /'(?:[^'\\]|\\[^])*'?/;
const TRIPLE = /"""[^]*?(?:"""|(?![^]))|'''[^]*?(?:'''|(?![^]))/;
const CHARACTER = /'(?:[^'\\\n]|\\.[^'\n]{0,8})'/;
const TEMPLATE = /`(?:\$\{(?:[^`{}]|`[^`]{0,500}`|\{[^`{}]{0,500}\}){0,500}\}|[^`\\]|\\[^])*`?/;
const PATTERN = /\/(?<=(?:[(,=:[!&|?;~]|=>|\breturn)\s{0,40}\/)(?:\[(?:[^\]\\\n]|\\.){0,99}\]|[^/[\\\n]|\\.){1,400}\//;
const HERE_DOCUMENT = /<<[<~-]?['"]?(?<end>[A-Z_]{2,})\b[^]*?(?:^[ \t]*\k<end>\b|(?![^]))/;

export const SYNTAXES = {
  // An apostrophe after a letter is text in JSX.
  javascript: {
    files: /\.([cm]?[jt]sx?|json5|vue|svelte)$/,
    comments: SLASHES,
    strings: [DOUBLE, new RegExp(`(?<!\\w)${SINGLE.source}`), TEMPLATE, PATTERN],
    separators: ';,',
  },
  python: { files: /\.pyi?$/, comments: [/#.*/], strings: [TRIPLE, DOUBLE, SINGLE], indented: true },
  go: {
    files: /\.go$/,
    comments: SLASHES,
    strings: [DOUBLE, CHARACTER, /`[^`]*`?/],
    directive: /^\/\/(?:go:| \+)build .*/,
  },
  rust: {
    files: /\.rs$/,
    comments: SLASHES,
    strings: [/\bb?r(?<fence>#*)"[^]*?(?:"\k<fence>|(?![^]))/, LONG_DOUBLE, CHARACTER],
  },
  java: {
    files: /\.(java|kts?|gradle|groovy|scala|cs|swift|c|cc|cpp|h|hpp)$/,
    comments: SLASHES,
    strings: [TRIPLE, DOUBLE, SINGLE],
  },
  php: {
    files: /\.php$/,
    comments: [...SLASHES, /#(?!\[).*/],
    strings: [HERE_DOCUMENT, LONG_DOUBLE, LONG_SINGLE],
    directive: /(?<=\*\s+)@(?:test|requires)\b/g,
  },
  ruby: {
    files: /\.(rb|rake)$|(^|\/)Rakefile$/,
    comments: [/#.*/, /^=begin[^]*?(?:^=end|(?![^]))/],
    strings: [HERE_DOCUMENT, DOUBLE, SINGLE, PATTERN, /%[qQwi]?(?:\([^()]*\)|\[[^[\]]*\]|\{[^{}]*\})/],
  },
  yaml: { files: /\.ya?ml$/, comments: [/(?<!\S)#.*/], strings: [DOUBLE, SINGLE], indented: true },
  xml: { files: /\.xml(\.dist)?$/, comments: [/<!--[^]*?(?:-->|(?![^]))/], strings: [/"[^"\n]*"/] },
} satisfies Record<string, Syntax>;

/** Shell scripts, Makefiles, TOML, ignore files and all else. */
export const PLAIN: Syntax = { files: /^/, comments: [/(?<!\S)#.*/], strings: [DOUBLE, SINGLE], directive: /^#!.*/ };

export function syntaxOf(file: string): Syntax {
  return Object.values<Syntax>(SYNTAXES).find(({ files }) => files.test(file)) ?? PLAIN;
}

export function isCode(file: string): boolean {
  return syntaxOf(file) !== PLAIN || /\.(ba)?sh$/.test(file);
}
