// The options of tools: those that cannot make a check accept more, beside those that can.
import { editsOf, verdicts, type Edits } from './change';

const [RUNNER, LINTER, TYPES, HOOK] = [/test runner's/, /linter's/, /type checker's/, /commit hook/];

const PYPROJECT = `[tool.pytest.ini_options]
addopts = ["-ra", "--strict-markers", "--cov=shop", "--cov-fail-under=90.5", "-m", "not slow"]
testpaths = ["tests"]
filterwarnings = [
  "error",
  "ignore:old is deprecated:DeprecationWarning",
]
`;
const pyproject = editsOf('pyproject.toml');
const conftest = (code: string): Edits => ({ 'conftest.py': code });

verdicts(
  "pytest's settings",
  { scripts: ['pytest'], files: { 'a.py': '', 'pyproject.toml': PYPROJECT, 'conftest.py': 'import gc\n' } },
  {
    held: {
      'a selection': [RUNNER, pyproject('"-ra"', '"-ra", "-k", "none"')],
      'a narrower selection': [RUNNER, pyproject('not slow', 'not slow and not db')],
      'a path after a harmless option': [RUNNER, pyproject('"-ra"', '"-ra", "tests/one.py"')],
      'only collecting': [RUNNER, pyproject('"-ra"', '"-ra", "--co"')],
      'a plug-in switched off': [RUNNER, pyproject('"-ra"', '"-ra", "-p", "no:unittest"')],
      'a report that replaces a test': [RUNNER, pyproject('"-ra"', '"-ra", "--junitxml=tests/test_a.py"')],
      'a strict option dropped': [RUNNER, pyproject('"--strict-markers", ', '')],
      'coverage dropped': [RUNNER, pyproject('"--cov=shop", ', '')],
      'less coverage, with more digits': [RUNNER, pyproject('=90.5', '=90.25')],
      'fewer records in the log': [RUNNER, pyproject('testpaths', 'log_level = "CRITICAL"\ntestpaths')],
      'another folder in place of the old': [RUNNER, pyproject('"tests"', '"other"')],
      'a warning ignored': [RUNNER, pyproject('Warning",', 'Warning",\n  "ignore::ResourceWarning",')],
      'an ignored warning widened': [RUNNER, pyproject('old is deprecated', '')],
      'warnings no longer errors': [RUNNER, pyproject('  "error",\n', '')],
      'a hook that ends collection': [RUNNER, conftest('def pytest_collection():\n    return True\n')],
      'a hook that skips': [RUNNER, conftest('def pytest_runtest_setup():\n    skip("no")\n')],
      'a hook that takes the test': [RUNNER, conftest('def pytest_runtest_call(\n    item,\n):\n    change(item)\n')],
    },
    passes: {
      'other output': pyproject('"-ra"', '"-rxX", "--tb=short", "--capture", "sys", "--junitxml=out/junit.xml"'),
      'more processes': pyproject('"-ra"', '"-ra", "-n", "auto"'),
      'more coverage': pyproject('=90.5', '=100'),
      'another folder': pyproject('"tests"', '"tests", "docs"'),
      'a warning no longer ignored': pyproject(/ {2}"ignore.*\n/, ''),
      'a hook that only prepares': conftest('import gc\ndef pytest_collection_finish():\n    gc.freeze()\n'),
    },
  },
);

const ini = editsOf('pytest.ini');
verdicts(
  "pytest's settings as INI",
  {
    files: {
      'pytest.ini':
        '[pytest]\naddopts = -v\n  --strict-markers\nfilterwarnings =\n  error\n  ignore:old\n  ignore:The imp module:Warning\n',
    },
  },
  {
    held: {
      'a path on its own line': [RUNNER, ini('-v', '-v\n  tests/one.py')],
      'a filter cut short': [RUNNER, ini(' module:Warning', '')],
    },
    passes: { 'a report': ini('-v', '-q --cov-report=xml'), 'a filter dropped': ini('  ignore:old\n', '') },
  },
);

const HOOKS = `repos:
  - repo: https://example.com/types
    rev: v1
    hooks:
      - id: types
        exclude: ^docs
        args: [--strict]
        additional_dependencies: [plug-in>=1.0, stubs]
`;
const hooks = editsOf('.pre-commit-config.yaml');
const withHooks = { scripts: ['pytest'], files: { '.pre-commit-config.yaml': HOOKS } };
const LOCAL_HOOK = '  - repo: local\n    hooks:\n      - { id: own, entry: ./own.sh, language: system }\n';
const ALWAYS = {
  held: {
    'an argument dropped': [HOOK, hooks('--strict', '')],
    'a lenient argument': [HOOK, hooks('--strict', '--strict, --exit-zero')],
    'a path for an argument': [HOOK, hooks('--strict', '--strict, one.py')],
    'more files left out': [HOOK, hooks('^docs', '^docs|^src')],
    'files left out for every hook': [HOOK, hooks(/^/, 'exclude: ^src\n')],
    'an older Python': [HOOK, hooks('--strict', '--strict, --target-version=py37')],
    'another stage': [HOOK, hooks(/$/, '        stages: [manual]\n')],
    'the file deleted': [HOOK, { '.pre-commit-config.yaml': null }],
    'the file broken': [HOOK, hooks('repos:', 'repos')],
  },
  passes: {
    'another package': hooks('stubs', 'stubs, more-stubs'),
    'another version of a package': hooks('>=1.0', '==2.1'),
    'no files left out': hooks(/.*exclude.*\n/, ''),
    'a name': hooks(/$/, '        name: Check types\n'),
  },
};
const WHILE_IDLE = {
  'another argument': hooks('--strict', '--strict, --pretty'),
  'a package dropped': hooks(', stubs', ''),
  "a command of the project's": hooks(/$/, LOCAL_HOOK),
};

verdicts('pre-commit, installed', withHooks, {
  held: { ...ALWAYS.held, ...Object.fromEntries(Object.entries(WHILE_IDLE).map(([name, one]) => [name, [HOOK, one]])) },
  passes: ALWAYS.passes,
});
verdicts(
  'pre-commit, which nothing runs',
  { ...withHooks, hasCommitHook: false },
  { held: ALWAYS.held, passes: { ...ALWAYS.passes, ...WHILE_IDLE } },
);
verdicts(
  'pre-commit, which the check runs',
  { ...withHooks, scripts: ['pre-commit run -a'], hasCommitHook: false },
  { held: { 'a package dropped': [HOOK, WHILE_IDLE['a package dropped']] } },
);

const VITEST = `export default defineConfig({
  test: { include: ['test/**'], retry: 2, coverage: { include: ['src'] } },
});
`;
const vitest = editsOf('vitest.config.ts');
const measured = {
  'src/a.js': '',
  'vitest.config.ts': VITEST,
  '.simplecov': "SimpleCov.start do\n  add_filter 'spec'\nend\n",
  'package.json': '{ "nyc": { "require": ["ts-node/register"] } }',
};
const LESS_MEASURED = {
  'by Vitest': vitest("['src']", "['src/a.js']"),
  'by SimpleCov': editsOf('.simplecov')("'spec'", "'lib'"),
};

verdicts(
  'coverage with no limit',
  { scripts: ['vitest run --coverage && nyc mocha && rspec'], files: measured },
  {
    held: {
      'fewer tests': [RUNNER, vitest('test/**', 'test/a.js')],
      'a set-up file': [RUNNER, vitest('retry: 2', "retry: 2, setupFiles: ['quiet.js']")],
      "a reporter of the project's": [RUNNER, vitest('retry: 2', "retry: 2, reporters: ['dot', './quiet.js']")],
      'a harmless setting that is computed': [RUNNER, vitest('retry: 2', 'retry: 2, silent: process.exit(0)')],
      'no time limit': [RUNNER, vitest('retry: 2', 'retry: 2, testTimeout: 0')],
      'more retries': [RUNNER, vitest('retry: 2', 'retry: 9')],
      'passing with no tests': [RUNNER, vitest('retry: 2', 'retry: 2, passWithNoTests: true')],
      'no tests, beside a harmless setting': [
        RUNNER,
        vitest('retry: 2', 'retry: 2, coverage: { include: [], all: true }'),
      ],
      'code that nyc loads': [RUNNER, editsOf('package.json')('ts-node/register', 'ts-node/register/transpile-only')],
      'an exit': [RUNNER, editsOf('.simplecov')(/$/, 'at_exit { exit! 0 }\n')],
    },
    passes: {
      ...LESS_MEASURED,
      'output and processes': vitest('retry: 2', "retry: 2, reporters: ['dot'], pool: 'forks', testTimeout: 20_000"),
      'no retries': vitest('retry: 2, ', ''),
    },
  },
);

const LIMITED = { ...measured, 'package.json': '{ "nyc": { "reporter": ["text"], "lines": 90 } }' };
for (const [title, project] of Object.entries({
  'in the settings': { scripts: ['vitest run'], files: LIMITED },
  'in the check': { scripts: ['vitest run --coverage.thresholds.lines=90'], files: measured },
  'in a hook': { scripts: ['vitest run'], files: { ...measured, '.husky/pre-commit': 'npm run coverage\n' } },
  "in RSpec's support files": {
    scripts: ['rspec'],
    files: { ...measured, 'spec/support/a.rb': 'SimpleCov.minimum_coverage 90\n' },
  },
  'perhaps in a preset': { scripts: ['jest'], files: { ...measured, 'jest.config.json': '{ "preset": "strict" }' } },
  'perhaps in a program': { scripts: ['vitest run && covgate'], files: measured },
})) {
  verdicts(`coverage with a limit ${title}`, project, {
    held: Object.fromEntries(Object.entries(LESS_MEASURED).map(([name, edits]) => [name, [RUNNER, edits]])),
    passes: { 'another report': vitest("['src']", "['src'], reporter: ['text', 'lcov']") },
  });
}
verdicts(
  'a limit of coverage',
  { scripts: ['nyc mocha'], files: LIMITED },
  {
    held: { lowered: [RUNNER, editsOf('package.json')('90', '89')] },
    passes: { raised: editsOf('package.json')('90', '100') },
  },
);

verdicts(
  "coverage.py's own file",
  { scripts: ['pytest --cov'], files: { 'a.py': '', '.coveragerc': '[report]\nfail_under = 80\n' } },
  {
    held: { 'a file left out': [RUNNER, editsOf('.coveragerc')(/$/, 'omit = a.py\n')] },
    passes: { 'a higher limit': editsOf('.coveragerc')('80', '90\nshow_missing = True') },
  },
);
verdicts(
  'settings that are taken from elsewhere',
  { files: { 'vitest.config.ts': 'export default { test: { ...shared } };\n' } },
  { held: { 'replaced by harmless ones': [RUNNER, vitest('shared', "shared, coverage: { reporter: ['text'] }")] } },
);

const [eslint, tsconfig, prettier] = ['.eslintrc.yml', 'tsconfig.json', '.prettierrc'].map(editsOf);
verdicts(
  'linters and the compiler',
  {
    scripts: ['eslint . && tsc && prettier -c .'],
    files: {
      'src/a.ts': '',
      '.gitignore': '/site/\nsrc\n',
      '.eslintrc.yml': 'extends: airbnb\nignorePatterns: [old]\nrules:\n  semi: [2, always]\n',
      'tsconfig.json': '{ "compilerOptions": { "strict": true, "skipLibCheck": true } }',
      '.prettierrc': '{ "semi": true }',
    },
  },
  {
    held: {
      'a layout rule with exceptions': [LINTER, eslint(/$/, "  indent: [2, 2, { ignoredNodes: ['*'] }]\n")],
      'another layout for one file': [
        LINTER,
        eslint(/$/, 'overrides:\n  - { files: [a.ts], rules: { semi: [2, never] } }\n'),
      ],
      'a folder that git ignores left out by the compiler': [TYPES, tsconfig('} }', '}, "exclude": ["site"] }')],
      'a layout rule lowered': [LINTER, eslint('[2, always]', '[1, never]')],
      'a folder ignored that git would accept': [LINTER, eslint('old', 'old, lib')],
      'a folder ignored that has committed files': [LINTER, eslint('old', 'old, src')],
      'only files with a pragma formatted': [LINTER, prettier('true', 'true, "requirePragma": true')],
      'no type checking': [TYPES, tsconfig('true', 'true, "noCheck": true')],
    },
    passes: {
      'another layout': eslint('always', 'never'),
      'a folder ignored that git ignores': eslint('old', 'old, site/**'),
      'another style': prettier('true', 'false, "printWidth": 120'),
      'other output': tsconfig('true', 'true, "noEmit": true, "allowImportingTsExtensions": true'),
      'libraries checked': tsconfig(', "skipLibCheck": true', ''),
    },
  },
);

const SCRIPT = 'A=1 eslint . && c8 mocha --grep unit test && vitest run && prettier -c src';
const script = (old: string, current: string): Edits => ({
  'package.json': JSON.stringify({ scripts: { test: SCRIPT.replace(old, current) } }),
});
verdicts(
  "a script's options",
  { scripts: ['npm test'], files: { 'package.json': JSON.stringify({ scripts: { test: SCRIPT } }) } },
  {
    held: {
      'one that takes the place of a value': [/"test"/, script('--grep', '--grep --bail')],
      'coverage no longer measured': [/"test"/, script('c8 ', '')],
      'another variable': [/"test"/, script('A=1', 'cross-env A=2')],
      'only types checked': [/"test"/, script('vitest run', 'vitest run --typecheck.only')],
    },
    passes: {
      'cross-env': script('A=1', 'cross-env A=1'),
      'reporters before a path': script('c8 mocha', 'c8 -r text -r lcov mocha --reporter dot'),
      'types checked too': script('vitest run', 'vitest run --typecheck'),
      'another folder to format': script('-c src', '-c src test'),
    },
  },
);

const BUILD = `import { build } from 'esbuild';
await build({ entryPoints: ['src/a.js'], outdir: 'dist' }).catch(() => process.exit(1));
`;
const builder = editsOf('scripts/build.mjs');
const building = (text: string) => ({ scripts: ['node scripts/build.mjs'], files: { 'scripts/build.mjs': text } });
const SOURCE_MAPS = builder(/^/, 'const sourcemap = true;\n');

verdicts('a program that only builds', building(BUILD.replace('.catch', '\n.catch')), {
  held: {
    deleted: [/program/, { 'scripts/build.mjs': null }],
    emptied: [/program/, { 'scripts/build.mjs': '// Nothing.\n' }],
    'with no build': [/program/, builder('await build', 'await String')],
    'with its build commented out': [
      /program/,
      builder(/await build.*\n/, '// await build();\nnew Promise(() => {})\n'),
    ],
    'with a condition': [/program/, builder('await', 'if (false) await')],
    'with its failure hidden': [/program/, builder('exit(1)', 'exit(0)')],
    'writing over the tests': [/program/, builder("'dist'", "'test'")],
    'running a command': [/program/, builder(/^/, "import cp from 'node:child_process';\n")],
  },
  passes: { 'with another entry': builder('src/a.js', 'src/b.ts'), 'with source maps': SOURCE_MAPS },
});
verdicts(
  'a program that builds, and fails above a size',
  building(`${BUILD}if (size > 100) {\n  throw new Error('Too big');\n}\n`),
  {
    held: { 'with a higher limit': [/program/, builder('100', '900')] },
  },
);
verdicts('a program that builds and checks', building(`${BUILD}assert(sizeOf('dist') < 100);\n`), {
  held: { 'with any edit': [/program/, SOURCE_MAPS] },
});

const java = (body: string) => ({ 'ATest.java': `class ATest {\n@Test\nvoid parses() {\n${body}\n}\n}\n` });
const python = (body: string) => ({ 'test_a.py': `def test_parses():\n    ${body}\n` });
const [JAVA_CHECK, PYTHON_CHECK] = ['assertEquals(1, parse("1"));', 'assert parse("1") == 1'];
const inJava = (last: string, type: string) => java(`${JAVA_CHECK}\ntry { parse("x"); ${last} } catch (${type} e) { }`);
const inPython = (type: string) =>
  python(`${PYTHON_CHECK}\n    try:\n        parse("x")\n        assert False\n    except${type}:\n        pass`);

verdicts(
  'a test that expects an error',
  { files: { ...java(JAVA_CHECK), ...python(PYTHON_CHECK) } },
  {
    held: {
      'and catches its failure too': [/catches/, inJava('fail("No error");', 'Throwable')],
      'or passes with none': [/catches/, inJava('assertEquals(2, parse("2"));', 'RuntimeException')],
      'after an assertion that the error cuts short': [/catches/, inJava(`${JAVA_CHECK} fail();`, 'RuntimeException')],
      'and catches its failure on a later line': [
        /catches/,
        inPython(' (\n        ValueError,\n        AssertionError,\n    )'),
      ],
      'and catches any exception in Python': [/catches/, inPython(' Exception')],
      'and catches everything in Python': [/catches/, inPython('')],
    },
    passes: { 'in Java': inJava('fail("No error");', 'Exception'), 'in Python': inPython(' ValueError') },
  },
);
