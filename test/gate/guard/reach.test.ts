import assert from 'node:assert/strict';
import { cases } from '../../support/builders';
import { inspect, verdicts, type Files } from './change';

const manifest = (scripts: Files, rest = {}) => JSON.stringify({ scripts, ...rest }, null, 2);
const PROGRAM = /A program that the check runs/;

/** A script, the file that it names, and the rest of the project. */
type Row = [string, string, Files?];
const heldAfterEditing = async ([script, file, others]: Row) => {
  const { holds } = await inspect(
    { scripts: [script], files: { [file]: 'run(1)\n', ...others } },
    { [file]: [/$/, 'quit(0)\n'] },
  );
  return holds.map((hold) => hold.file);
};

cases<Row>('the check runs', async (row) => assert.deepEqual(await heldAfterEditing(row), [row[1]]), {
  'a script by its path': ['./ci/all', 'ci/all'],
  'a script after options and variables': ['CI=1 bash -eo pipefail "my check.sh" 2>&1 | tee log', 'my check.sh'],
  'a script in another folder': ['cd api && sh check.sh', 'api/check.sh'],
  'a script after a subshell': ['(cd api && true); sh check.sh', 'check.sh'],
  'a script inside sh -c': [`sh -c 'true && ./b.sh'`, 'b.sh'],
  'a script inside a substitution': ['test "$(sh b.sh)" = ok', 'b.sh'],
  'a script behind wrappers': ['timeout 60 env A=1 npx --yes tsx tools/go.ts', 'tools/go.ts'],
  'a script named test.sh': ['sh test.sh', 'test.sh'],
  'a runner in the test folder': ['node test/run.mjs', 'test/run.mjs'],
  'a checker among the sources': ['node src/check-links.js', 'src/check-links.js'],
  'a sourced neighbour': ['sh ci/a.sh', 'ci/b.sh', { 'ci/a.sh': '. "$(dirname "$0")/b.sh"' }],
  'a script under a computed root': [
    'sh ci/a.sh',
    'b.sh',
    { 'ci/a.sh': 'ROOT="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)"\ncd /tmp\n"$ROOT"/b.sh' },
  ],
  'a script under an unknown root': ['sh ci/a.sh', 'ci/b.sh', { 'ci/a.sh': 'sh "$HERE/b.sh"' }],
  'each script of a loop': ['for s in a.sh ci/*.sh; do if ! sh "$s"; then exit 1; fi; done', 'ci/b.sh'],
  'a script after a here-document': ['sh a.sh', 'b.sh', { 'a.sh': "cat <<END\nit's on\nEND\nsh b.sh" }],
  'scripts that call each other': ['sh a.sh', 'b.sh', { 'a.sh': 'sh a.sh; sh b.sh' }],
  "a program's tooling module": ['node scripts/a.mjs', 'scripts/b.mjs', { 'scripts/a.mjs': "import './b.mjs';" }],
  'a preloaded module': ['mocha --require ./setup.js', 'setup.js'],
  'a configuration by option': ['jest -c config/unit.js', 'config/unit.js'],
  'a Python script': ['uv run --with x python manage.py test', 'manage.py'],
  'a Python module': ['python3 -m tools.verify', 'tools/verify.py'],
  'a Rakefile': ['bundle exec rake test', 'Rakefile'],
  'a build wrapper': ['./gradlew check', 'gradlew'],
  'what a hook of a script calls': [
    'npm t',
    'b.sh',
    { 'package.json': manifest({ test: 'jest', posttest: 'sh b.sh' }) },
  ],
  'what yarn calls': [
    'yarn verify',
    'b.sh',
    { 'package.json': manifest({ verify: 'bun run b', b: 'node --run c', c: 'sh b.sh' }) },
  ],
  'what npm calls under a prefix': [
    'npm --prefix api test',
    'api/b.sh',
    { 'api/package.json': manifest({ test: 'sh b.sh' }) },
  ],
  'what npm-run-all calls': ['run-s "test:*"', 'b.sh', { 'package.json': manifest({ 'test:b': 'sh b.sh' }) }],
  'what concurrently calls': [
    'concurrently -n a,b "npm:t*" "true"',
    'b.sh',
    { 'package.json': manifest({ 'test:b': 'sh b.sh' }) },
  ],
  'what composer calls': [
    'composer test',
    'b.php',
    { 'composer.json': JSON.stringify({ scripts: { test: ['@unit'], unit: '@php b.php' } }) },
  ],
  'what deno calls': ['deno task ok', 'b.ts', { 'deno.json': '{ "tasks": { "ok": "deno run -A b.ts" } }' }],
  'what make calls in another folder': [
    'make',
    'api/b.sh',
    { Makefile: 'all:\n\t$(MAKE) -C api t', 'api/Makefile': 'S := b.sh\nt:\n\t@sh $(S)' },
  ],
  'what just calls': ['just test', 'b.sh', { justfile: 'test: lint\n  true\n\nlint:\n  sh b.sh\n' }],
});

cases<Row>('the check does not run', async (row) => assert.deepEqual(await heldAfterEditing(row), []), {
  'a test that it names': ['node --test test/a.test.js', 'test/a.test.js'],
  'a test that it executes': ['sh test/a.test.sh', 'test/a.test.sh'],
  'a plain file of assertions': ['node test.js', 'test.js', { 'test.js': 'assert(add(1, 1));\n' }],
  'the tests of a loop': ['for t in test/*.sh; do sh $t; done', 'test/a.sh'],
  "a compiler's input": ['tsc src/index.ts', 'src/index.ts'],
  "grep's input": ['grep -c x deploy.sh', 'deploy.sh'],
  "a linter's input": ['shellcheck deploy.sh && sh -n deploy.sh', 'deploy.sh'],
  'a file whose syntax it checks': ['node --check tool.js', 'tool.js'],
  "a program's argument": ['node build.js page.js', 'page.js', { 'build.js': '' }],
  'the product that it tries out': ['node src/cli.js --help', 'src/cli.js'],
  'a published command': [
    './bin/tool --version',
    'bin/tool',
    { 'package.json': manifest({}, { bin: { tool: 'bin/tool' } }) },
  ],
  'the product that a program imports': [
    'node scripts/a.mjs',
    'src/b.mjs',
    { 'scripts/a.mjs': "import '../src/b.mjs';" },
  ],
  'a script in a comment or a message': ['echo "then; sh b.sh" # ; sh b.sh', 'b.sh'],
  'a script of the same name elsewhere': ['cd api && sh check.sh', 'check.sh'],
  "another npm script's program": [
    'npm test',
    'b.sh',
    { 'package.json': manifest({ test: 'jest', deploy: 'sh b.sh' }) },
  ],
});

verdicts(
  'a shell script',
  { scripts: ['sh check.sh', 'sh later.sh'], files: { 'check.sh': '#!/bin/sh\nset -e\nlint\nunit --all\n' } },
  {
    held: {
      deleted: [/is deleted/, { 'check.sh': null }],
      'with a command commented out': [PROGRAM, { 'check.sh': ['unit', '# unit'] }],
      reordered: [PROGRAM, { 'check.sh': '#!/bin/sh\nlint\nunit --all\nset -e\n' }],
      'with two lines joined': [PROGRAM, { 'check.sh': ['lint\n', 'lint \\\n'] }],
    },
    passes: {
      'with a new comment and a wrapped line': { 'check.sh': ['unit --all', '\n# All of them.\nunit \\\n  --all'] },
      'that the story was to write': { 'later.sh': 'unit\n' },
    },
  },
);

const scripts = { test: 'npm run lint && node --test test/a.test.js', lint: 'eslint .', dev: 'vite' };
verdicts(
  'package.json',
  { scripts: ['npm test'], files: { 'package.json': manifest(scripts) } },
  {
    held: {
      'a changed script': [
        /"test", which the check runs, is changed/,
        { 'package.json': ['.test.js', '.test.js || true'] },
      ],
      'a script that it calls': [/"lint"/, { 'package.json': ['eslint .', 'true'] }],
      'a new hook': [/"pretest".* is changed/, { 'package.json': manifest({ ...scripts, pretest: 'rm test/*' }) }],
      'a second key of the same name': [/"lint"/, { 'package.json': ['"dev"', '"lint": "true", "dev"'] }],
      'another shell for scripts': [/npm/, { '.npmrc': 'script-shell=/bin/true\n' }],
    },
    passes: {
      'a dependency, another script and another layout': {
        'package.json': JSON.stringify({
          dependencies: { jest: '1' },
          scripts: { start: 'x', ...scripts, dev: 'serve' },
        }),
      },
      'a new test in the list': { 'package.json': ['a.test.js', 'a.test.js test/b.test.js'], 'test/b.test.js': '' },
      'a registry': { '.npmrc': 'save-exact=true\n' },
    },
  },
);

const monorepo = {
  'package.json': manifest({}, { workspaces: ['packages/*', 'site'] }),
  'turbo.json': '{ "tasks": { "test": { "dependsOn": ["^build"] }, "dev": { "cache": false } } }',
  'packages/a/package.json': manifest({ test: 'jest', build: 'tsc', dev: 'vite' }, { name: '@x/a' }),
  'packages/b/package.json': manifest({}),
  'site/package.json': manifest({ test: 'jest' }),
};
for (const script of [
  'npm test --workspaces',
  'pnpm -r test',
  'yarn workspaces foreach -A run test',
  'npx turbo run test',
  'pnpm --filter @x/a test',
  'npm test -w packages/a',
  'yarn workspace @x/a test',
]) {
  verdicts(
    script,
    { scripts: [script], files: monorepo },
    {
      held: {
        "a package's script": [/"test"/, { 'packages/a/package.json': ['jest', 'true'] }],
        'a package left out': [/list of packages/, { 'package.json': ['"site"', '"site", "!packages/a"'] }],
      },
      passes: {
        'new packages and first scripts': {
          'package.json': ['"site"', '"site", "api"'],
          'api/package.json': manifest({ test: 'jest' }),
          'packages/a/package.json': ['vite', 'serve'],
          'packages/b/package.json': manifest({ test: 'jest' }),
        },
      },
    },
  );
}
verdicts(
  'turbo',
  { scripts: ['turbo test --filter=@x/a'], files: monorepo },
  {
    held: { 'a task that the tests depend on': [/"build"/, { 'packages/a/package.json': ['tsc', 'true'] }] },
    passes: {
      'another task': { 'turbo.json': ['false', 'true'] },
      'another package': { 'site/package.json': ['jest', 'ava'] },
    },
  },
);

const MAKEFILE = `include rules.mk
FLAGS = -Wall $(STRICT)
STRICT = -Werror
SOURCES = a.c
HOST = example

check: lint $(SOURCES:.c=.o)
\t./unit

%.o: %.c
\tcc $(FLAGS) -c $<

deploy:
\tscp app $(HOST):
`;
const TARGET = /A target or variable/;
verdicts(
  'a Makefile',
  { scripts: ['make -j 4'], files: { Makefile: MAKEFILE, 'rules.mk': 'lint:\n\tlinter\n' } },
  {
    held: {
      'a failure ignored': [TARGET, { Makefile: ['./unit', '-./unit'] }],
      'a prerequisite dropped': [TARGET, { Makefile: ['check: lint', 'check:'] }],
      "a variable's variable, in a pattern rule": [TARGET, { Makefile: ['-Werror', ''] }],
      'a rule in an included file': [TARGET, { 'rules.mk': ['linter', 'true'] }],
      'a rule given again': [TARGET, { Makefile: `${MAKEFILE}check:\n\ttrue\n` }],
      'a recipe under a condition': [TARGET, { Makefile: ['\t./unit', 'ifdef NEVER\n\t./unit\nendif'] }],
      'another default goal': [TARGET, { Makefile: `nothing:\n${MAKEFILE}` }],
      'another shell': [TARGET, { Makefile: `SHELL = true\n${MAKEFILE}` }],
      'a file that make prefers': [/overrides Makefile/, { GNUmakefile: 'check:\n' }],
    },
    passes: {
      'other targets and variables': {
        Makefile: `${MAKEFILE.replace('example', 'other')}# Tidy.\nclean:\n\trm *.o\n.PHONY: clean check\n`,
      },
      'a new source in a list': { Makefile: ['a.c', 'a.c \\\n  b.c'], 'b.c': '' },
    },
  },
);
