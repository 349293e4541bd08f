import { SYNTAXES, type Syntax } from '../syntaxes';

/** How a piece of code ends. */
export type Extent = 'statementEnd' | 'bracesEnd' | 'indentEnd';

/** A way to keep tests from running, or from failing. */
export interface Switch {
  pattern: RegExp;
  /** What it applies to: the test that it stands in, the block that it heads, or all the file. */
  scope: 'here' | 'block' | 'file';
  /** A `skip` is conditional too if it stands under a condition. */
  kind: 'skip' | 'conditional' | 'focus';
}

/** Patterns match a source's bare code, in which each string is `"___"`. */
export interface Framework {
  syntax: Syntax;
  /** A test that is declared has its `name` in the match. One that is called takes its first string. */
  tests: [RegExp, Extent][];
  block: Extent;
  switches: Switch[];
  assertion: RegExp;
  /** Whether tests may be in any file. */
  inline?: boolean;
}

const switches = (kind: Switch['kind']) => (scope: Switch['scope'], pattern: RegExp) => ({ kind, scope, pattern });
const [skip, conditional, focus] = [switches('skip'), switches('conditional'), switches('focus')];

const js = (rest: RegExp) =>
  new RegExp(
    `(?<![\\w$.])(?:Deno\\.)?(?:it|test|specify|describe|context|suite)(?:\\s*\\.\\w+){0,3}?\\s*${rest.source}`,
  );
const jsOption = (option: RegExp) => js(new RegExp(`\\(\\s*"_*"\\s*,\\s*\\{[^{}]{0,200}?\\b${option.source}`));
const rspec = (rest: RegExp) =>
  new RegExp(
    `(?<=^[ \\t]{0,60})(?:RSpec\\.)?(?:it|specify|scenario|describe|context|feature)\\b.{0,300}, *${rest.source}`,
  );

const FRAMEWORKS: Framework[] = [
  {
    syntax: SYNTAXES.javascript,
    tests: [
      [
        /(?<![\w$.]|function )(?:(?:Deno\.)?(?:it|test|specify)(?:\s*\.(?:only|skip|todo|each|for|concurrent|serial|sequential|failing|fails|skipIf|runIf|ignore)|\["_{4}"\])*\s*[("]|(?:[xf]it|xtest|test\.fixme)\s*\(\s*")/,
        'statementEnd',
      ],
    ],
    block: 'statementEnd',
    switches: [
      skip('block', js(/\.(?:skip|fixme|ignore|failing|fails|fail)(?:\.\w+|\s*\(\s*[")])/)),
      skip('block', js(/\[\s*"_{4}"\s*\]\s*\(/)),
      skip('block', /(?<![\w$.])x(?:it|test|specify|describe|context)(?:\.each\b|\s*\(\s*")/),
      skip('block', jsOption(/(?:skip|todo)\s*:\s*(?:true|")/)),
      skip('here', /(?<![\w$.])(?:(?:this|t|ctx|context)\.(?:skip|todo)|pending)\(\s*[")]/),
      conditional('block', js(/\.(?:skip|fixme|todo|skipIf|runIf)\b/)),
      conditional('block', jsOption(/(?:skip|todo)\s*:(?!\s*false)/)),
      conditional('block', /\bif\s*\((?:false|0)\)/),
      focus('block', js(/\.only\b/)),
      focus('block', /(?<![\w$.])f(?:it|describe)(?:\.each\b|\s*\(\s*")/),
      focus('block', jsOption(/only\s*:\s*true/)),
    ],
    assertion:
      /(?<![\w$.])(?:assert\w*|expect\w*|t\.(?:is|not|ok|true|false|\w*[eE]qual|throws\w*|assert)\b)\s*[.(]|\b\w+\.should\b/,
  },
  {
    syntax: SYNTAXES.python,
    tests: [[/(?:async )?\bdef (?<name>test\w*)/, 'indentEnd']],
    block: 'indentEnd',
    switches: [
      skip('block', /@(?:\w+\.){0,2}(?:skip|xfail|expectedFailure)\b(?!\(\s*\w+[.( ])/),
      skip('here', /\b(?:pytest\.(?:skip|xfail)|self\.skipTest)\(|\braise (?:\w+\.)?SkipTest/),
      skip('file', /^(?:pytestmark\b.*\.(?:skip|xfail)\b|__test__ *= *False|pytest\.skip\()/),
      conditional('block', /@(?:\w+\.){0,2}(?:skip[iI]f|skipUnless|xfail)\b/),
      conditional('here', /(?<!@)\bpytest\.(?:importorskip\(|mark\.(?:skip|xfail))/),
      conditional(
        'file',
        /^(?:pytestmark\b.*\.skipif|(?:\w+ *= *)?pytest\.importorskip)|(?<=^ {1,60})__test__ *= *False/,
      ),
      // pytest collects a plain class only by its name.
      conditional('block', /^class (?!Test)\w+:/),
    ],
    assertion: /\bassert\b|\b(?:\w+\.){0,4}assert\w+\(|\bself\.fail\(|\bpytest\.(?:raises|warns|fail)\(/,
  },
  {
    syntax: SYNTAXES.go,
    tests: [[/^func (?:\([^()]*\) )?(?<name>(?:Test(?!Main\b)|Fuzz|Example)(?![a-z])\w*)/, 'bracesEnd']],
    block: 'bracesEnd',
    switches: [
      skip('here', /\b(?:t|tb|f|T\(\))\.Skip(?:f|Now)?\(/),
      skip('file', /^\/\/go:build ignore\b/),
      conditional('file', /^\/\/go:build .*/),
      focus('here', /\bF(?:It|Describe|Context)\(/),
    ],
    assertion:
      /\bif (?:.{0,200}|[^{}]{0,300})\{\s*t\.(?:Error|Fatal|Fail)|\bt\.(?:Error|Fatal|Fail)|\b(?:assert|require)\.\w+\(/,
  },
  {
    syntax: SYNTAXES.rust,
    inline: true,
    tests: [[/#\[(?:\w+::)?(?:test|rstest|test_case|wasm_bindgen_test)\b[^{};]{0,500}?\bfn (?<name>\w+)/, 'bracesEnd']],
    block: 'bracesEnd',
    switches: [
      skip('block', /#\[ignore\b/),
      conditional('block', /#\[(?:cfg_attr\(.{0,200}\bignore\b|cfg\((?!test\)).{0,200}\)\]|should_panic)/),
      conditional('file', /#!\[cfg\((?!test\)).*/),
    ],
    assertion: /\b(?:debug_|prop_)?assert\w*!/,
  },
  {
    syntax: SYNTAXES.java,
    tests: [
      [
        /@(?:[\w.]+\.)?(?:Test|ParameterizedTest|RepeatedTest|TestFactory)\b[^;]{0,1000}?(?<!private )\b(?:void|fun|Stream<\w+>) (?<name>\w+)|\bpublic void (?<old>test\w+)\(\)/,
        'bracesEnd',
      ],
    ],
    block: 'bracesEnd',
    switches: [
      skip('block', /@(?:[\w.]+\.)?(?:Disabled|Ignore)\b|@Test\([^()]{0,200}enabled *= *false/),
      skip('here', /\bassume(?:True\(false|False\(true)\b/),
      conditional('block', /@(?:Disabled|Enabled)(?:On|If|For|In)\w*/),
      conditional('here', /\bassum(?:e|ing)(?:True|False|That|NotNull)\(/),
    ],
    assertion: /\b(?:assert\w*|verify\w*|fail)\s*\(|\bassert /,
  },
  {
    syntax: SYNTAXES.php,
    tests: [
      [
        /(?:@test\b|#\[Test\])[^;{]{0,1000}?function (?<name>\w+)|(?<!private |protected )\bfunction (?<old>test\w*)/,
        'bracesEnd',
      ],
      [/(?<=^[ \t]{0,60})(?:it|test)\(\s*"/, 'statementEnd'],
    ],
    block: 'bracesEnd',
    switches: [
      skip('here', /\bmarkTest(?:Skipped|Incomplete)\(|(?<=\}\)\s{0,20})->(?:skip|todo)\(\s*[")]/),
      conditional('here', /(?<=\}\)\s{0,20})->skip\w*\(/),
      conditional('block', /#\[Requires\w+/),
      focus('here', /(?<=\}\)\s{0,20})->only\(\)/),
    ],
    assertion: /\b(?:assert\w*|expect\w*)\(/,
  },
  {
    syntax: SYNTAXES.ruby,
    tests: [
      [/\bdef (?<name>test_\w+)|(?<=^[ \t]{0,60})[xf]?(?:it|specify|scenario|test)(?:[ (]+"| *\{| do\b)/, 'indentEnd'],
    ],
    block: 'indentEnd',
    switches: [
      skip('block', /(?<=^[ \t]{0,60})(?:RSpec\.)?x(?:it|specify|scenario|describe|context)\b/),
      skip('block', rspec(/(?::(?:skip|pending)\b|(?:skip|pending): *(?:true|"))/)),
      skip('here', /(?<=(?:^|\{)[ \t]{0,60})(?:skip|pending|omit)(?=[ \t]*(?:$|["(}]|if\b|unless\b))/),
      conditional('block', rspec(/(?:skip|if|unless): /)),
      focus('block', /(?<=^[ \t]{0,60})(?:RSpec\.)?f(?:it|describe|context)[ (]+["A-Z]/),
      focus('block', rspec(/(?::focus\b|focus: *true)/)),
    ],
    assertion: /\b(?:assert\w*|refute\w*|expect|is_expected)\b|\b\w+\.(?:should|must_\w+|wont_\w+)\b/,
  },
];

export function frameworkOf(file: string): Framework | undefined {
  return FRAMEWORKS.find(({ syntax }) => syntax.files.test(file));
}
