/** Words that tell nothing of what a test is about. */
const NOISE =
  /^(_+|(assert|expect|refute|must_|wont_)\w*|to[A-Z]\w*|\w*[eE]qual|eq|be|is|to|not|ok|should|t|it|test|testing|T|self|this|true|false|null|nil|none|undefined|async|await|function|func|fn|def|void|public|const|let|var|new|do|end|if|return|pass|done|console|log|print|println|puts|Fatalf?|Errorf|System|out|a|an|the)$/i;

export function namesIn(code: string): Set<string> {
  return new Set(code.match(/[\p{L}_][\p{L}\d_]*/gu)?.filter((word) => !NOISE.test(word)));
}

/** Split at underscores and capitals, so that a name can change its style. */
export function wordsIn(code: string): Set<string> {
  return namesIn(
    [...namesIn(code.replace(/\btest(?=[A-Z_])/gi, ''))]
      .join(' ')
      .replace(/_|(?<=[a-z])(?=[A-Z])/g, ' ')
      .toLowerCase(),
  );
}
