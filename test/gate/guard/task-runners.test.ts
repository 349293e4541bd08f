import { verdicts } from './change';

const PROGRAM = /A program that the check runs/;

for (const script of ['nx run-many -t test', 'npx nx run a:test']) {
  verdicts(
    script,
    {
      scripts: [script],
      files: {
        'libs/a/project.json': '{ "targets": { "test": { "command": "vitest" }, "serve": { "command": "vite" } } }',
        'libs/b/project.json': '{ "targets": {} }',
      },
    },
    {
      held: { "a project's target": [/A task/, { 'libs/a/project.json': ['vitest', 'true'] }] },
      passes: {
        'another target': { 'libs/a/project.json': ['"vite"', '"serve"'] },
        'a first target': { 'libs/b/project.json': ['{}', '{ "test": { "command": "vitest" } }'] },
      },
    },
  );
}

const RAKEFILE = `task :lint do
  sh 'rubocop'
end

task :audit do
  sh 'brakeman'
end

task :deploy do
  sh 'scp'
end

task default: [:lint, :spec]
`;
verdicts(
  'a Rakefile',
  { scripts: ['bundle exec rake && rake audit'], files: { Rakefile: RAKEFILE } },
  {
    held: {
      'a prerequisite dropped': [PROGRAM, { Rakefile: [', :spec', ''] }],
      "a prerequisite's body": [PROGRAM, { Rakefile: ['rubocop', 'true'] }],
      'a task that the command names': [PROGRAM, { Rakefile: ['brakeman', 'true'] }],
      'code outside a task': [PROGRAM, { Rakefile: `${RAKEFILE}Rake::Task[:spec].clear\n` }],
    },
    passes: {
      'another task': { Rakefile: ['scp', 'rsync'] },
      'a new task': { Rakefile: `${RAKEFILE}\ndesc 'Seed it'\ntask :seed do\n  load 'db/seed.rb'\n\n  puts 1\nend\n` },
    },
  },
);

verdicts(
  "Django's manage.py",
  {
    scripts: ['python manage.py test'],
    files: { 'manage.py': 'from django import execute_from_command_line\nexecute_from_command_line(argv)\n' },
  },
  {
    held: { 'another command line': [PROGRAM, { 'manage.py': ['django', 'fake'] }] },
    passes: { 'an import': { 'manage.py': [/^/, 'import dotenv\ndotenv.load_dotenv()\n'] } },
  },
);
