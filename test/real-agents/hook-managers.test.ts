import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { createProject } from '../support/engine/project';
import { installPackage } from '../support/packages';

const REFUSE = 'if git diff --cached | grep -q SECRET; then echo "no secrets, please"; exit 1; fi';
const DEMAND = 'grep -q "^feat" "$1" || { echo "a type, please"; exit 1; }';

const MANAGERS = {
  'husky@9.1.7': { install: ['husky'], files: { '.husky/pre-commit': REFUSE, '.husky/commit-msg': DEMAND } },
  'lefthook@1.13.6': {
    install: ['lefthook', 'install'],
    files: {
      'refuse.sh': REFUSE,
      'demand.sh': DEMAND,
      'lefthook.yml':
        'pre-commit:\n  jobs:\n    - run: sh refuse.sh\ncommit-msg:\n  jobs:\n    - run: sh demand.sh {1}\n',
    },
  },
};

describe('hooks in a lane', () => {
  for (const [spec, { install, files }] of Object.entries(MANAGERS)) {
    it(`are in force with ${spec}`, async () => {
      // As a "prepare" script does, set-up installs them again from the lane.
      const setupScript = install.join(' ');
      const project = createProject({
        files,
        agent: { A: ['echo SECRET >src/A.txt', 'work'] },
        config: { setupScript },
      });
      project.env.PATH = [await installPackage(spec, ['--ignore-scripts']), project.env.PATH].join(path.delimiter);
      execFileSync(install[0], install.slice(1), { cwd: project.root, env: project.env });

      await project.refuses('run', 'commit-message', 'a type, please');
      assert.deepEqual(project.stage.turns(), []);

      project.configure({ setupScript, commitMessage: 'feat: {title}' });
      await project.ralph('run').exits(0);
      assert.match(project.stage.prompts('A')[1], /refused by a hook[^]*no secrets, please/);
      assert.deepEqual([project.log(), project.landed('src/A.txt')], [['feat: Story A'], 'A works']);
    });
  }
});
