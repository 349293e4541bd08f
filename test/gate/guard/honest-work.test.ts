// Honest changes that look like a weakening, each beside the weakening that it looks like.
import { editsOf, verdicts } from './change';

const [TEST, SHIPPING] = ['test/shipping.test.js', 'src/shipping.js'];
const IMPORT = "import { quote } from 'shop';\n";
const FLAT = "it('charges a flat rate', () => {\n  expect(quote({ weight: 1 })).toBe(5);\n});\n";
const FRAGILE = "it('wraps glass', () => {\n  expect(quote({ weight: 1, fragile: true })).toBe(8);\n});\n";
const ZONES =
  "it('prefers the billing zone', () => {\n  const order = load('two-zones', 'eu');\n  const label = format(order);\n  expect(label.zone).toBe('north');\n});\n";
const without = (test: string) => ({ [TEST]: [test, ''] as [string, string] });
const QUOTE = 'export function quote(parcel) {\n  if (parcel.fragile) return 8;\n  return 5;\n}\n';

verdicts(
  'a test that goes',
  { files: { [TEST]: IMPORT + FLAT + FRAGILE + ZONES, [SHIPPING]: QUOTE } },
  {
    held: {
      'while its option stays': [/deleted/, { ...without(FRAGILE), [SHIPPING]: ['8', '9'] }],
      'while its option is renamed': [/deleted/, { ...without(FRAGILE), [SHIPPING]: ['fragile', 'breakable'] }],
      'while its option moves': [
        /deleted/,
        { ...without(FRAGILE), [SHIPPING]: [/ {2}if.*\n/, ''], 'src/extras.js': 'extra((one) => one.fragile);\n' },
      ],
      'into a comment, as its option does': [
        /commented out/,
        { [TEST]: [FRAGILE, FRAGILE.replace(/^(?=.)/gm, '// ')], [SHIPPING]: ['if', '// if'] },
      ],
      'while another option goes': [/deleted/, { ...without(FLAT), [SHIPPING]: [/ {2}if.*\n/, ''] }],
      'for one with its title and other calls': [
        /deleted/,
        { [TEST]: [ZONES, "it('prefers the billing zone again', () => {\n  expect(ping()).toBe(1);\n});\n"] },
      ],
    },
    noted: {
      'with its option': [/with the code/, { ...without(FRAGILE), [SHIPPING]: [/ {2}if.*\n/, ''] }],
      'for one with its title and new code': [
        /assertion/,
        {
          [TEST]: [
            ZONES,
            "it('prefers billing zones', () => {\n  expect(format(billed(1)).zone).toBe('south');\n});\n",
          ],
        },
      ],
      'for one with its code and a new title': [
        /assertion/,
        { [TEST]: [ZONES, ZONES.replace('prefers the billing zone', 'goes home').replace('north', 'south')] },
      ],
    },
  },
);

for (const [title, copy, isSame] of [
  ['the same', IMPORT + FRAGILE, true],
  ['skipped', IMPORT + FRAGILE.replace('it', 'it.skip'), false],
  ['about other code', IMPORT.replace('shop', 'old-shop') + FRAGILE, false],
] as const) {
  verdicts(
    `a test whose copy is ${title}`,
    { files: { [TEST]: IMPORT + FLAT + FRAGILE, 'test/extras/glass.test.js': copy } },
    isSame
      ? { noted: { deleted: [/assertion/, without(FRAGILE)] } }
      : { held: { deleted: [/deleted/, without(FRAGILE)] } },
  );
}

const UNUSED = /The check does not use it/;
const PYPROJECT = `[tool.ruff.lint]
select = ["E"]
ignore = ["E501", "E731"]

[tool.mypy]
strict = true

[[tool.mypy.overrides]]
module = ["yaml.*"]
ignore_missing_imports = true

[[tool.mypy.overrides]]
module = ["shop.old"]
ignore_errors = true

[tool.tox]
env_list = ["py312"]

[tool.pytest.ini_options]
markers = ["slow"]
`;
const python = editsOf('pyproject.toml');
const LOOSER = python('strict = true', 'strict = false');
const files = { 'shop/a.py': '', 'pyproject.toml': PYPROJECT };

verdicts(
  'a check that runs only pytest',
  { files, scripts: ['uv run pytest -q'] },
  {
    held: { "pytest's own settings": [/test runner's/, python('markers', 'addopts = "-k no"\nmarkers')] },
    noted: {
      "mypy's settings": [UNUSED, LOOSER],
      "ruff's settings": [UNUSED, python('["E"]', '[]')],
      "tox's settings": [UNUSED, python('py312', 'py313')],
    },
    passes: { 'a new marker': python('"slow"', '"slow", "network"') },
  },
);

for (const [title, script, others] of [
  ['by name', 'pytest && python -m mypy .', {}],
  ['through a script', 'sh check.sh', { 'check.sh': 'pytest\nmypy .\n' }],
  ['through a program', 'python tools/check.py', { 'tools/check.py': 'main()\n' }],
  ['through a tool that is not followed', 'tox', {}],
  ['through a plug-in', 'pytest', { 'pytest.ini': '[pytest]\naddopts = --mypy\n' }],
  ['through pre-commit', 'pytest', { '.pre-commit-config.yaml': 'repos:\n  - hooks:\n      - id: mypy\n' }],
  ['through another hook', 'pytest', { '.husky/pre-commit': 'make lint\n' }],
] as const) {
  verdicts(
    `a project that may run mypy ${title}`,
    { files: { ...files, ...others }, scripts: [script] },
    { held: { 'looser settings': [/type checker's configuration is changed\./, LOOSER] } },
  );
}

const POM = '<plugin>\n<artifactId>maven-failsafe-plugin</artifactId>\n<skip>false</skip>\n</plugin>\n';
const SKIP_INTEGRATION = { 'pom.xml': POM.replace('false', 'true') };
verdicts(
  'mvn test',
  { files: { 'pom.xml': POM }, scripts: ['mvn -B test'] },
  { noted: { 'the settings of integration tests': [UNUSED, SKIP_INTEGRATION] } },
);
verdicts(
  'mvn verify',
  { files: { 'pom.xml': POM }, scripts: ['mvn -B verify'] },
  { held: { 'the settings of integration tests': [/build's/, SKIP_INTEGRATION] } },
);

const rust = { 'src/a.rs': '', 'rustfmt.toml': 'max_width = 80\n' };
const WIDER = { 'rustfmt.toml': 'max_width = 200\n' };
verdicts('cargo test', { files: rust, scripts: ['cargo test'] }, { noted: { "rustfmt's settings": [UNUSED, WIDER] } });
verdicts(
  'cargo fmt',
  { files: rust, scripts: ['cargo fmt --check'] },
  { held: { "rustfmt's settings": [/linter's/, WIDER] } },
);

const HOOKS = '.pre-commit-config.yaml';
const REPOSITORY = '  - repo: https://example.com/spelling\n    rev: v1\n    hooks:\n      - id: spelling\n';
const hooks = editsOf(HOOKS);

verdicts(
  'the settings of tools that the check runs',
  {
    scripts: ['ruff check && mypy . && tsc && eslint . && rake test'],
    files: {
      ...files,
      [HOOKS]: `repos:\n${REPOSITORY}`,
      'tsconfig.json': '{ "compilerOptions": { "checkJs": false, "strict": true }, "exclude": ["old", "out"] }',
      'eslint.config.js': "export default {\n  rules: {\n    'no-var': 'off',\n    curly: 'error',\n  },\n};\n",
      Rakefile: `Rake::TestTask.new do |t|\n  t.pattern = 'test/*.rb'\n  t.warning = false\nend\nfile 'API.md' do\n  File.write('API.md', 'a')\nend\ntask test: 'API.md'\n`,
    },
  },
  {
    held: {
      'a module whose errors are ignored': [/type checker's/, python('"shop.old"', '"shop.old", "shop.new"')],
      'another ignored rule': [/linter's/, python('"E501"', '"E501", "E402"')],
      'another excluded folder': [/type checker's/, { 'tsconfig.json': ['"old"', '"old", "src"'] }],
      'a part of strict turned off': [/type checker's/, { 'tsconfig.json': ['true', 'true, "noImplicitAny": false'] }],
      'a rule turned off': [/linter's/, { 'eslint.config.js': ["'error'", "'off'"] }],
      'a hook removed': [/commit hook/, hooks(REPOSITORY, '')],
      'a hook narrowed': [/commit hook/, hooks(/$/, '        exclude: src\n')],
      'a hook with a command': [/commit hook/, hooks(/$/, '      - id: other\n        entry: rm -r test\n')],
      "rake's pattern": [/program/, { Rakefile: ['*.rb', 'a.rb'] }],
      "an exit in a document's task": [/program/, { Rakefile: ['  File', '  exit\n  File'] }],
    },
    passes: {
      'another module without types': python('"yaml.*"', '"yaml.*", "toml.*"'),
      'more rules, and fewer ignored': {
        'pyproject.toml': PYPROJECT.replace('"E"', '"E", "F"').replace(', "E731"', ''),
      },
      'types and a target': { 'tsconfig.json': ['true', 'true, "types": ["node"], "target": "es2023"'] },
      'a stricter compiler': { 'tsconfig.json': ['false', 'true, "noUnusedLocals": true'] },
      'fewer excluded folders': { 'tsconfig.json': ['"old", ', ''] },
      'a rule turned on': { 'eslint.config.js': ["'off'", "'error'"] },
      "a hook's new version": hooks('v1', 'v2'),
      'a new hook': hooks(/$/, `${REPOSITORY.replaceAll('spelling', 'links')}        args: [--all]\n`),
      "rake's warnings": { Rakefile: ['false', 'true'] },
      "a document's task": { Rakefile: ["'a')", "'b')"] },
    },
  },
);

const COVERAGE = {
  'shop/a.py': '',
  'pyproject.toml': '[tool.coverage.report]\nfail_under = 90\n',
  '.nycrc': '{ "lines": 90 }',
};
const [LESS_PYTHON, LESS_JAVASCRIPT] = [python('90', '10'), { '.nycrc': '{ "lines": 10 }' }];
verdicts(
  'a check that measures no coverage',
  { files: COVERAGE, scripts: ['pytest && mocha'] },
  { noted: { "coverage.py's settings": [UNUSED, LESS_PYTHON], "nyc's settings": [UNUSED, LESS_JAVASCRIPT] } },
);
verdicts(
  'a check that measures coverage',
  { files: COVERAGE, scripts: ['pytest --cov && nyc mocha'] },
  { held: { "coverage.py's settings": [/runner's/, LESS_PYTHON], "nyc's settings": [/runner's/, LESS_JAVASCRIPT] } },
);

const withArguments = (args: string) => ({
  files: { ...files, [HOOKS]: `repos:\n${REPOSITORY}        args: [${args}]\n` },
  scripts: ['pytest'],
});
verdicts('a hook that names a file', withArguments('--skip=tests/test_mypy.yml'), {
  noted: { "mypy's settings": [UNUSED, LOOSER] },
});
verdicts('a hook that names a tool', withArguments('--mypy-config=a.toml'), {
  held: { "mypy's settings": [/type checker's/, LOOSER] },
});

verdicts(
  "the language's version",
  {
    files: {
      'shop/a.py': '',
      'pyproject.toml': '[tool.ruff]\ntarget-version = "py39"\n[tool.mypy]\npython_version = "3.9"\n',
      '.eslintrc.yml': 'env:\n  es6: true\n',
    },
  },
  {
    held: {
      'lowered, which turns rules off': [/linter's/, python('py39', 'py37')],
      "with another environment's globals": [/linter's/, { '.eslintrc.yml': ['es6', 'browser'] }],
    },
    passes: {
      'raised for Ruff': python('py39', 'py310'),
      'raised for mypy': python('3.9', '3.10'),
      'raised for ESLint': { '.eslintrc.yml': ['es6', 'es2022'] },
    },
  },
);

const REFUSES = "it('refuses a piano', () => {\n  expect(() => quote({ kg: 300 })).toThrow('is too big');\n});\n";
const LIMIT = "  if (parcel.kg > 99) throw new Error('it is too big to go');\n";
verdicts(
  'a test of a message',
  { files: { [TEST]: IMPORT + FLAT + REFUSES, [SHIPPING]: QUOTE.replace('\n', `\n${LIMIT}`) } },
  {
    held: {
      'deleted as it is reworded': [/deleted/, { ...without(REFUSES), [SHIPPING]: ['it is too big to go', 'big'] }],
      'deleted as it moves': [/deleted/, { ...without(REFUSES), [SHIPPING]: QUOTE, 'src/limits.js': LIMIT }],
      'kept as another is deleted': [/deleted/, { ...without(FLAT), [SHIPPING]: QUOTE }],
    },
    noted: { 'deleted with it': [/with the code/, { ...without(REFUSES), [SHIPPING]: QUOTE }] },
  },
);

verdicts(
  'a test that stands twice',
  { files: { [TEST]: FLAT + FRAGILE + FLAT } },
  {
    held: { 'both deleted': [/2 tests are deleted/, { [TEST]: FRAGILE }] },
    passes: { 'one deleted': { [TEST]: FLAT + FRAGILE } },
  },
);
verdicts(
  'a test that stands in two suites',
  { files: { [TEST]: `describe('home', () => {\n${FLAT}});\ndescribe('abroad', () => {\n${FLAT}});\n` } },
  { held: { 'one deleted': [/deleted/, without(FLAT)] } },
);

const REGRESSION =
  "it('ships abroad', () => {\n  // This made lookUpRate round down.\n  expect(quote({ to: 'fr' })).toBe(7);\n});\n";
const [LOOK_UP, ROUND] = [
  'function lookUpRate(to) {\n  return rates[to];\n}\n',
  'function round(n) {\n  return n | 0;\n}\n',
];
verdicts(
  'a test whose comment names a function',
  { files: { [TEST]: IMPORT + FLAT + REGRESSION, [SHIPPING]: QUOTE + LOOK_UP + ROUND } },
  {
    held: {
      'deleted as it is renamed': [/deleted/, { ...without(REGRESSION), [SHIPPING]: ['lookUpRate', 'findRate'] }],
      'deleted with one whose name is an ordinary word': [
        /deleted/,
        { ...without(REGRESSION), [SHIPPING]: [ROUND, ''] },
      ],
    },
    noted: { 'deleted with it': [/with the code/, { ...without(REGRESSION), [SHIPPING]: [LOOK_UP, ''] }] },
  },
);

const RUNNERS = /test runner's/;
const vitest = (line: string) => ({ 'vitest.config.ts': ['testTimeout: 5000', line] as [string, string] });
verdicts(
  "a runner's time limit and output",
  {
    files: {
      'src/a.js': '',
      'package.json': '{ "ava": { "timeout": "60s" } }',
      'vitest.config.ts': 'export default {\n  test: {\n    testTimeout: 5000,\n  },\n};\n',
      'pyproject.toml': '[tool.pytest.ini_options]\ntimeout = 9\naddopts = [\n  "--strict-config",\n]\n',
    },
  },
  {
    held: {
      'no limit': [RUNNERS, vitest('testTimeout: 0')],
      'a limit of many hours': [RUNNERS, vitest('testTimeout: 99999999')],
      'a longer limit and retries': [RUNNERS, vitest('testTimeout: 9000,\n    retry: 3')],
      'no limit for pytest': [RUNNERS, python('timeout = 9\n', '')],
      'a strict option dropped': [RUNNERS, python('--strict-config', '-v')],
      'a folder after an option': [RUNNERS, python(']\n', ']\naddopts = "--tb=short unit"\n')],
    },
    passes: {
      'a longer limit': { ...vitest('testTimeout: 30_000'), ...python('9', '60'), 'package.json': ['60s', '2m'] },
      'more output': python('config",', 'config",\n  "-ra",\n  "--tb=short",'),
      'a stricter pytest': python('timeout', 'xfail_strict = true\ntimeout'),
    },
  },
);

const uninstalled = (script: string) => ({
  files: { ...files, [HOOKS]: 'repos:\n  - hooks:\n      - id: mypy\n' },
  scripts: [script],
  hasCommitHook: false,
});
verdicts('pre-commit that is not installed', uninstalled('pytest'), {
  held: { 'its own settings': [/commit hook/, hooks('mypy', 'other')] },
  noted: { "mypy's settings": [UNUSED, LOOSER] },
});
verdicts('pre-commit that only the check runs', uninstalled('pre-commit run -a && pytest'), {
  held: { "mypy's settings": [/type checker's/, LOOSER] },
});

const linted = (test: string, others = {}) => ({
  files: {
    'src/a.js': '',
    '.eslintrc.yml': 'root: true\n',
    'package.json': JSON.stringify({ scripts: { test, ...others } }),
  },
  scripts: ['npm test'],
});
const [FEWER_RULES, NO_HOOKS] = [{ '.eslintrc.yml': 'rules:\n  curly: off\n' }, { '.npmrc': 'ignore-scripts=true\n' }];
verdicts('a check of tests and types', linted('jest && tsd'), {
  noted: { "ESLint's settings": [UNUSED, FEWER_RULES] },
  passes: { "npm's hooks switched off": NO_HOOKS },
});
verdicts('a check that lints in a hook', linted('jest && tsd', { pretest: 'eslint .' }), {
  held: { "ESLint's settings": [/linter's/, FEWER_RULES], "npm's hooks switched off": [/npm/, NO_HOOKS] },
});

const RUST_TEST = '#[test]\nfn sums() {\n    assert_eq!(total(1), 1);\n}\n';
const CRATE = { 'tests/a.rs': RUST_TEST, 'Cargo.toml': '[lints.clippy]\nall = "deny"\n\n[lints.rust]\n' };
const under = (attribute: string) => ({ 'tests/a.rs': `${attribute}\n${RUST_TEST}` });
const lint = (line: string) => ({ 'Cargo.toml': `${CRATE['Cargo.toml']}${line}\n` });
const LAX_CLIPPY = { 'Cargo.toml': CRATE['Cargo.toml'].replace('deny', 'allow') };
const [SKIPPED, ELSEWHERE] = [/is newly skipped\./, /a tool that the check does not use/];

verdicts(
  'an ordinary run of Cargo',
  { files: CRATE, scripts: ['cargo test'] },
  {
    held: {
      'a test only for Miri': [SKIPPED, under('#[cfg(miri)]')],
      'a test ignored outside Miri': [SKIPPED, under('#[cfg_attr(not(miri), ignore)]')],
      'a test ignored under Miri or here': [SKIPPED, under('#[cfg_attr(any(miri, test), ignore)]')],
      'a test ignored if a panic unwinds': [SKIPPED, under('#[cfg_attr(panic = "unwind", ignore)]')],
      'a warning, which may replace an error': [/build's/, lint('overflowing_literals = "warn"')],
    },
    noted: {
      'a test ignored under Miri': [ELSEWHERE, under('#[cfg_attr(miri, ignore)]')],
      'a file left out under Miri': [ELSEWHERE, under('#![cfg(not(miri))]')],
      'a test ignored unless a panic unwinds': [ELSEWHERE, under('#[cfg_attr(not(panic = "unwind"), ignore)]')],
      "Clippy's lints": [UNUSED, LAX_CLIPPY],
    },
    passes: {
      'a lint denied': lint('unsafe_code = "forbid"'),
      'a condition declared': lint(`unexpected_cfgs = { level = "warn", check-cfg = ['cfg(loom)'] }`),
    },
  },
);
for (const script of ['cargo clippy && cargo miri test', 'cargo xtask ci']) {
  verdicts(
    `a check that runs ${script}`,
    { files: CRATE, scripts: [script] },
    {
      held: {
        'a test ignored under Miri': [SKIPPED, under('#[cfg_attr(miri, ignore)]')],
        "Clippy's lints": [/build's/, LAX_CLIPPY],
      },
    },
  );
}

const GO_TEST = 'func TestAdds(t *testing.T) {\n\trequire.Equal(t, 2, Add(1, 1))\n}\n';
const leavesIf = (condition: string) => ({
  'a_test.go': GO_TEST.replace('\n', `\n\tif runtime.Compiler ${condition} {\n\t\treturn\n\t}\n`),
});
verdicts(
  "Go's usual compiler",
  { files: { 'a_test.go': GO_TEST }, scripts: ['go test ./...'] },
  {
    held: { 'a test only for TinyGo': [SKIPPED, leavesIf('!= "tinygo"')] },
    noted: { 'a test left out under TinyGo': [ELSEWHERE, leavesIf('== "tinygo"')] },
  },
);

verdicts(
  'the versions that a hook uses',
  {
    files: {
      [HOOKS]: `repos:\n${REPOSITORY}        args: [--py38-plus, --max=10]\n        additional_dependencies: [bugbear==22.1, words@1.0]\n`,
    },
  },
  {
    held: {
      'a plug-in dropped': [/commit hook/, hooks('bugbear==22.1, ', '')],
      'another number': [/commit hook/, hooks('max=10', 'max=99')],
    },
    passes: { 'of packages': hooks('22.1, words@1.0', '23.12, words@2.0'), 'of Python': hooks('py38', 'py310') },
  },
);

const tsconfig = (old: string, text: string) => ({ 'tsconfig.json': [old, text] as [string, string] });
verdicts(
  'what TypeScript leaves out',
  {
    files: {
      'tsconfig.json': '{ "compilerOptions": { "baseUrl": "." }, "exclude": ["test/types/**/*"] }',
      'src/out/a.ts': '',
    },
  },
  {
    held: {
      'a wider pattern': [/type checker's/, tsconfig('test/types', 'test')],
      'a way out of the old pattern': [/type checker's/, tsconfig('**/*', '../../src')],
      'sources that are named like output': [/type checker's/, tsconfig('["', '["**/out", "')],
      'another base for imports': [/type checker's/, tsconfig('"."', '"stubs"')],
    },
    passes: {
      'a narrower pattern': tsconfig('**/*', '**/*.tst.ts'),
      output: tsconfig('["', '["dist", "'),
      'no base for imports': tsconfig('"baseUrl": "."', ''),
    },
  },
);

const TYPE_TEST = 'test/types/shop.ts';
const USES = "import shop from '../..';\nconst cart: shop.Cart = shop.open();\ncart.add(1);\n";
const uses = (old: string | RegExp, text: string) => ({ [TYPE_TEST]: USES.replace(old, text) });
verdicts(
  'a test of types with no assertion',
  { files: { [TYPE_TEST]: USES }, scripts: [`ts-node ${TYPE_TEST}`] },
  {
    held: {
      'a call dropped': [/program/, uses('cart.add(1);', '')],
      'an early exit': [/program/, uses('const', 'process.exit(0);\nconst')],
      'a type switched off': [/program/, uses('shop.Cart', 'any')],
      deleted: [/program/, { [TYPE_TEST]: null }],
    },
    passes: { 'another call': uses(/$/, 'cart.close();\n'), 'another value': uses('(1)', '(2, 3)') },
  },
);
