import { SYNTAXES } from '../syntaxes';
import { conditional, focus, skip, type Framework } from './framework';
import { JAVASCRIPT } from './javascript';

const rspec = (rest: RegExp) =>
  new RegExp(
    `(?<=^[ \\t]{0,60})(?:RSpec\\.)?(?:it|specify|scenario|describe|context|feature)\\b[^{\\n]{0,300}, *${rest.source}`,
  );

const FRAMEWORKS: Framework[] = [
  JAVASCRIPT,
  {
    syntax: SYNTAXES.python,
    tests: [[/(?:async )?\bdef (?<name>test\w*)/, 'indentEnd']],
    block: 'indentEnd',
    switches: [
      skip(
        'block',
        /@(?:\w+\.){0,2}(?:skip\b|expectedFailure\b|xfail\b(?!\(\s*(?!(?:reason|strict|raises|run)\b)[\w(]))/,
      ),
      skip('here', /\b(?:pytest\.(?:skip|xfail)|self\.skipTest)\(|\braise (?:\w+\.)?SkipTest/),
      skip('file', /^(?:pytestmark\b(?:.|\n(?=[ \t])){0,500}?\.(?:skip|xfail)\b|__test__ *= *False|pytest\.skip\()/),
      conditional('block', /@(?:\w+\.){0,2}(?:skip[iI]f|skipUnless|xfail)\b/),
      conditional('here', /(?<!@)\bpytest\.(?:importorskip\(|mark\.(?:skip|xfail))/),
      conditional(
        'file',
        /^(?:pytestmark\b(?:.|\n(?=[ \t])){0,500}?\.skipif|(?:\w+ *= *)?pytest\.importorskip)|(?<=^ {1,60})__test__ *= *False/,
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
      skip('here', /(?<![\w.])[XP](?:It|Specify|Describe|DescribeTable|Context|When|Entry)\(\s*"/),
      skip('file', /^\/\/(?:go:| \+)build ignore\b/),
      // A TestMain that neither runs its argument nor hands it on.
      skip('file', /^func TestMain\((\w+) [^()]{0,40}\)(?=(?:(?!\b\1\b)[^]){0,2000}?(?:^\}|\}\s*(?![^])))/),
      conditional('file', /^\/\/(?:go:| \+)build .*/),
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
      skip('here', /\bAssumptions\.abort\(|\bthrow new (?:Skip|TestAborted|AssumptionViolated)Exception\b/),
      // Tests may move to a class that is named as a base for others.
      conditional('block', /\babstract class (?!\w*(?:Abstract|Base|Contract))\w+Tests?\b/),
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
      conditional('block', /#\[Requires\w+|@requires\b/),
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
