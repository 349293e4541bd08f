import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { BRANCH, createProject, type Project } from '../../support/engine/project';

const hook = (script: string) => `#!/bin/sh\n${script}\n`;

/** Real SSH signing, through a program that first runs `$STAGE/signer` if there is one. */
function signWithSsh(project: Project): void {
  const key = project.path('../key');
  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key]);
  project.stage.install('signer', '[ ! -e "$STAGE/signer" ] || . "$STAGE/signer"; exec ssh-keygen "$@"');
  const settings = {
    'commit.gpgsign': 'true',
    'gpg.format': 'ssh',
    'gpg.ssh.program': 'signer',
    'user.signingkey': key,
  };
  for (const [name, value] of Object.entries(settings)) project.git('config', name, value);
}

describe('a commit', () => {
  for (const [name, script, data] of [
    ['fails', 'echo "the card is not in" >&2; exit 1', 'the card is not in'],
    ['waits for a passphrase', 'hold signer', 'timed out'],
  ] as const) {
    it(`invariant 6: goes to the user when the signer ${name}, and is signed in the next run with no more agents`, async () => {
      const project = createProject({
        agent: { A: `work; echo '${script}' >"$STAGE/signer"` },
        config: { limits: { checkSeconds: 3 } },
      });
      signWithSsh(project);
      project.write({ '.git/hooks/pre-commit': hook('git status; git no-such-command; true') });
      await project.refuses('run', 'git-failed', data, /sign/);
      assert.deepEqual([await project.board(), await project.processes()], [{ A: 'ready 0' }, []]);

      project.write({ '../stage/signer': '' });
      await project.ralph('run').exits(0);
      assert.deepEqual(project.stage.turns(), ['A#1']);
      assert.match(project.git('cat-file', 'commit', BRANCH), /^gpgsig -----BEGIN SSH SIGNATURE/m);
    });
  }

  it('invariant 6: is not paid for when the signer fails from the start', async () => {
    const project = createProject();
    signWithSsh(project);
    project.write({ '../stage/signer': 'exit 1' });
    await project.refuses('run', 'git-failed', 'sign');
    assert.deepEqual(project.stage.turns(), []);
  });

  it('goes back to the agent when a pre-commit hook does not end', async () => {
    const project = createProject({ config: { limits: { checkSeconds: 2 } } });
    project.write({ '.git/hooks/pre-commit': hook('hold hook') });
    await project.ralph('run').exits(0);
    assert.match(project.stage.prompts('A')[1], /The commit did not finish within/);
    assert.deepEqual(await project.processes(), []);
  });

  it('invariant 6: ends the run, and gives the attempts back, when the pre-commit hook is broken on the tip', async () => {
    const project = createProject({ stories: ['A', 'B'], config: { limits: { attempts: 2 } } });
    project.write({ '.git/hooks/pre-commit': hook('no-such-linter') });
    await project.refuses('run', 'hook-failed', 'no-such-linter', 'pre-commit', 'ralph/test');
    assert.deepEqual(await project.board(), { A: 'ready 0', B: 'ready 0' });

    project.write({ '.git/hooks/pre-commit': hook('[ ! -e src/B.txt ]') });
    await project.ralph('run').exits(1);
    assert.deepEqual(await project.board(), { A: 'done verified 1', B: 'needs-you attempts 2' });
  });

  describe('whose message a hook limits', () => {
    const limited = (project: Project) =>
      project.write({
        '.git/hooks/prepare-commit-msg': hook('printf "T-1 %s\\n" "$(cat "$1")" >"$1"'),
        '.git/hooks/commit-msg': hook(
          'grep -q ^T-1 "$1" && ! grep -q forbidden "$1" || { echo "not that word"; exit 1; }',
        ),
      });

    it("invariant 6: refuses the run for a later story's title, before any agent", async () => {
      const project = createProject({ stories: ['A', { id: 'B', title: 'forbidden' }] });
      limited(project);
      await project.refuses('run', 'commit-message', 'not that word', '"B: forbidden"', '"commitMessage"');
      assert.deepEqual(project.stage.turns(), []);
    });

    it("invariant 6: drops the agent's summary, and asks the user about a story that is added in mid-run", async () => {
      const project = createProject({ agent: { A: `hold A; work; report '{"summary": "forbidden"}'` } });
      limited(project);
      const run = project.ralph('run');
      await project.stage.held('A');
      project.writeStories(['A', { id: 'B', title: 'forbidden' }, 'C']);
      project.stage.release('A');
      await run.exits(1);
      assert.deepEqual(await project.board(), {
        A: 'done verified 1',
        B: 'needs-you commit-message 0',
        C: 'done verified 1',
      });

      project.writeStories(['A', 'B', 'C']);
      await project.ralph('retry', 'B').exits(0);
      await project.ralph('run').exits(0);
      assert.deepEqual(project.log(), ['T-1 A: Story A', 'T-1 C: Story C', 'T-1 B: Story B']);
      assert.deepEqual(project.stage.turns(), ['A#1', 'B#1', 'C#1']);
    });
  });
});
