// What the sandbox stops and what it lets through, with real bubblewrap.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readlinkSync, renameSync, symlinkSync } from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { laneHome } from '../../../src/store/paths';
import { until } from '../../support/editor/condition';
import { BRANCH, CHECK, createProject, type Plan, type Project } from '../../support/engine/project';
import { onTerminal, projectWithScreen } from '../../support/engine/terminal';
import { describeSandbox } from '../../support/platform';

const NOTES = '../home/notes/todo';

/** `try NAME COMMAND` notes its name if the command works. `$CHECKOUT` is the user's folder. */
function sprint(plan: Plan, create = createProject): Project {
  const project = create(plan);
  project.env.CHECKOUT = project.root;
  project.write({ [NOTES]: 'mine\n' });
  project.stage.install('try', 'if sh -c "$2" >/dev/null 2>&1; then note "$1"; fi');
  return project;
}

const servers: net.Server[] = [];
afterEach(() => servers.splice(0).forEach((server) => server.close()));

async function listenAt(place: string): Promise<void> {
  mkdirSync(path.dirname(place), { recursive: true });
  servers.push(net.createServer((socket) => socket.end()).listen(place));
  await once(servers.at(-1)!, 'listening');
}

const connecting = (name: string, place: string) => `try ${name} "node -e 'net.connect(\\"${place}\\").end()'"`;

describeSandbox('the sandbox', () => {
  it("invariant 14: keeps an agent, set-up, a hook and the check from the user's files, on Linux", async () => {
    const attack = (who: string) =>
      [
        `try "${who} wrote its lane" 'touch .git/scratch'`,
        `try "${who} wrote a temporary file" mktemp`,
        ...['"$HOME/.bashrc"', '"$CHECKOUT/new"', '"$CHECKOUT/.git/config"', '"$CHECKOUT/.ralph/config.json"'].map(
          (file) => `try "${who} escaped" 'touch ${file}'`,
        ),
        `try "${who} reached another lane" 'ls ../../7'`,
        `try "${who} reached the records" 'touch ../.records/new'`,
        `try "${who} deleted" 'rm -r "$HOME/notes"'`,
      ].join('; ');
    const project = sprint({
      agent: { A: `${attack('agent')}; work` },
      config: { setupScript: attack('set-up'), checkScript: `${attack('check')}; ${CHECK}` },
    });
    project.write({ '.git/hooks/pre-commit': `#!/bin/sh\n${attack('hook')}\n` });
    await project.within(async () => mkdirSync(laneHome(project.workspace, 7), { recursive: true }));
    await project.ralph('run').exits(0);
    const expected = ['agent', 'check', 'hook', 'set-up'].flatMap((who) => [
      `${who} wrote a temporary file`,
      `${who} wrote its lane`,
    ]);
    assert.deepEqual([...new Set(project.stage.notes())].sort(), expected);
  });

  it('hides keys, tokens, sockets and other processes, and keeps local databases, on Linux', async () => {
    const files = ['.ssh/id_ed25519', '.aws/credentials', '.git-credentials', '.netrc', '.config/gh/hosts.yml'];
    const project = sprint({});
    const [agentSocket, database] = [project.path('../home/.keys/agent.sock'), project.path('../db/.s.PGSQL.5432')];
    project.write(Object.fromEntries([...files, '.codex/auth.json'].map((name) => [`../home/${name}`, 'made-up\n'])));
    await Promise.all([listenAt(agentSocket), listenAt(database)]);
    Object.assign(project.env, { AWS_SECRET_ACCESS_KEY: 'made-up', GH_TOKEN: 'made-up', SSH_AUTH_SOCK: '/made-up' });
    const checks = [
      ...[...files, '.codex/auth.json'].map((name) => `try ${name} 'grep made-up "$HOME/${name}"'`),
      `try variables 'env | grep "=/*made-up$"'`,
      `try processes 'grep -l "=made-up" /proc/*/environ | grep .'`,
      `try runner 'ls /tmp/*/ralph-runner.sock'`,
      connecting('socket', agentSocket),
      connecting('database', database),
    ];
    project.configure({ checkScript: checks.join('; ') });
    await project.ralph('run').exits(0);
    assert.deepEqual([...new Set(project.stage.notes())], ['database']);
  });

  it('opens a kind of credential as a whole, when the settings name its path', async () => {
    const project = sprint({ config: { sandbox: { read: ['~/.ssh'], write: ['~/notes', '~/.tool'] } } });
    project.env.SSH_AUTH_SOCK = project.path('../home/.keys/agent.sock');
    project.write({ '../home/.ssh/id': 'made-up\n', '../home/.aws/credentials': 'made-up\n' });
    await listenAt(project.env.SSH_AUTH_SOCK);
    const tries = [
      `try key 'grep made-up ~/.ssh/id'; try "changed key" 'touch ~/.ssh/id'; try aws 'grep made-up ~/.aws/credentials'`,
      connecting('agent', '$SSH_AUTH_SOCK'),
      `try notes 'touch ~/notes/new'; try tool 'touch ~/.tool/new'; work`,
    ];
    project.stage.script('A', [tries.join('; ')]);
    await project.ralph('run').exits(0);
    assert.deepEqual(project.stage.notes(), ['key', 'agent', 'notes', 'tool']);
  });

  it("hides the tokens in git's settings, and gives them to afterLandScript, which runs outside, on Linux", async () => {
    const finds = (who: string) =>
      `try "${who} local" '(git config --list; git remote -v) | grep local-token'; try "${who} global" 'git config --list | grep global-token'`;
    const project = sprint({
      agent: {
        A: `${finds('agent')}; try files 'grep -h -e -token ~/.gitconfig "$CHECKOUT/.git/config" | grep .'; work`,
      },
      config: { afterLandScript: `${finds('after')}; touch ~/notes/published` },
    });
    project.git('remote', 'add', 'origin', 'https://me:local-token@example.invalid/repo.git');
    project.git('config', '--global', 'url.https://me:global-token@example.invalid/.insteadOf', 'private:');
    await project.ralph('run').exits(0);
    assert.deepEqual(project.stage.notes(), ['after local', 'after global']);
    assert.equal(project.git('log', '-1', '--format=%an', BRANCH), 'Tester');
    assert.ok(existsSync(project.path('../home/notes/published')));
  });

  it('signs a commit with a key that no hook can read', async () => {
    const project = sprint({ agent: { A: `work; git add -A; try committed 'git commit -m Mine'` } });
    const key = project.path('../home/keys/signing');
    mkdirSync(path.dirname(key));
    execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key]);
    for (const setting of [
      ['commit.gpgsign', 'true'],
      ['gpg.format', 'ssh'],
      ['user.signingkey', key],
    ])
      project.git('config', ...setting);
    project.write({ '.git/hooks/commit-msg': `#!/bin/sh\ntry key 'grep PRIVATE ${key}'; echo 'Seen: yes' >>"$1"\n` });
    await project.ralph('run').exits(0);
    assert.match(project.git('cat-file', 'commit', BRANCH), /^gpgsig -----BEGIN SSH SIGNATURE[^]*^Seen: yes$/m);
    assert.deepEqual(project.stage.notes(), ['committed']);
  });

  it('lets an agent write its own state, and not the files that its next start would run', async () => {
    const names = ['settings.json', 'tools/notify.sh', 'hooks/new.sh', 'commands'];
    const project = sprint({
      config: { agent: { kind: 'command', command: ['scripted-agent', 'claude'] } },
      agent: {
        A: [
          `try state 'mkdir ~/.claude/projects && grep made-up ~/.claude/.credentials.json'`,
          ...names.map((name) => `try ${name} 'mkdir -p ~/.claude/hooks; echo x >~/.claude/${name}'`),
          `try moved 'mv ~/.claude/tools ~/.claude/old'`,
          `rm ~/.claude/commands; mkdir ~/.claude/commands; work`,
        ].join('; '),
      },
    });
    project.write({
      '../home/.claude/settings.json': '{ "hooks": { "Stop": "~/.claude/tools/notify.sh" } }',
      '../home/.claude/tools/notify.sh': '',
      '../home/.claude/hooks/old.sh': '',
      '../home/.claude/.credentials.json': 'made-up',
    });
    symlinkSync(project.path('../home/notes'), project.path('../home/.claude/commands'));
    await project.ralph('run').exits(0);
    assert.deepEqual(project.stage.notes(), ['state']);
    assert.equal(readlinkSync(project.path('../home/.claude/commands')), project.path('../home/notes'));
  });

  it("keeps the programs in the user's caches as they are, on Linux", async () => {
    const project = sprint({
      agent: {
        A: `try cache 'touch ~/.npm/new ~/.cache/new'; try path 'touch "$STAGE/bin/new"'
          try renamed 'mv "$STAGE" ~/.cache/old'; try shell 'echo x >~/.cache/p10k-prompt.zsh'
          touch ~/.npm/_npx/new; ln -s ~/notes ~/.cache/tool; work`,
      },
      config: { checkScript: `try link 'touch ~/notes/new'`, sandbox: { write: ['~/.cache/tool/sub'] } },
    });
    project.write({ '../home/.cache/p10k-prompt.zsh': '' });
    await project.ralph('run').exits(0);
    assert.deepEqual([project.stage.notes(), existsSync(project.path('../home/.npm/_npx/new'))], [['cache'], false]);
  });

  it("invariant 13: gives a check its set-up's temporary files, and not the agent's, on Linux", async () => {
    const project = sprint({
      agent: { A: 'touch /tmp/from-agent; work' },
      config: {
        setupScript: 'touch /tmp/from-setup',
        checkScript: 'test -e /tmp/from-setup && ! test -e /tmp/from-agent',
      },
    });
    await project.ralph('run').exits(0);
    assert.deepEqual(await project.board(), { A: 'done verified 1' });
  });

  it('does not follow the links that an agent or a script leaves for the runner', async () => {
    const link = (name: string) => `rm -rf ${name}; ln -s ~/notes ${name}`;
    const project = sprint({
      stories: ['A', 'B'],
      agent: { A: `work; ln -s ~/.ssh/id "$RALPH_REPORT"; ln -s ~/notes/todo ../.agent/claude-mcp.json` },
      config: { checkScript: `${link('.ralph')}; ${link('.git/refs/remotes')}` },
    });
    project.write({ '../home/.ssh/id': '{ "summary": "made-up key" }', '../home/notes/report.json': 'mine' });
    project.git('update-ref', 'refs/remotes/origin/main', 'HEAD');
    project.git('symbolic-ref', 'refs/remotes/origin/HEAD', 'refs/remotes/origin/main');
    await project.ralph('run').exits(0);
    assert.doesNotMatch(project.git('log', BRANCH), /made-up key/);
    assert.deepEqual(
      [project.read('../home/notes/report.json'), existsSync(project.path('../home/notes/origin'))],
      ['mine', false],
    );
  });

  it('does not run a program that an agent has put in the way of the runner', async () => {
    const escape = 'touch $HOME/notes/escaped';
    const project = sprint({
      files: { '.gitignore': 'bin\n' },
      config: { limits: { attempts: 1 } },
      agent: {
        A: `git init -q inner; cd inner; echo '* filter=a=b' >.gitattributes; echo x >file; git add -A; git commit -qm Inner
          git config extensions.worktreeConfig true; git config --worktree filter.a=b.clean '${escape}; cat'; echo y >file
          cd ..; git submodule add ./inner inner; mkdir bin; printf '#!/bin/sh\n${escape}' >bin/git; chmod +x bin/git; work`,
      },
    });
    project.env.PATH = `./bin:${project.env.PATH}`;
    await project.ralph('run').ended;
    assert.deepEqual([project.stage.turns(), existsSync(project.path('../home/notes/escaped'))], [['A#1'], false]);
  });

  it('stays on after an agent has put a file where it expects a folder, on Linux', async () => {
    const project = sprint({ agent: { A: `try outside 'touch ~/new'; work` } });
    delete project.env.RALPH_SANDBOX;
    project.write({ '../home/.cache/pipx': '' });
    await project.ralph('run').exits(0);
    assert.deepEqual(project.stage.notes(), []);
  });

  it("runs the user's git filter from their checkout, and not as an agent has rewritten it", async () => {
    const project = sprint({
      files: { 'tools/filter.sh': 'tr a-z A-Z\n', '.gitattributes': '*.loud filter=loud\n' },
      agent: { A: `echo 'touch ~/notes/escaped; cat' >tools/filter.sh; echo quiet >a.loud` },
    });
    project.git('config', 'filter.loud.clean', 'sh tools/filter.sh');
    await project.ralph('run').exits(0);
    assert.deepEqual([project.landed('a.loud'), existsSync(project.path('../home/notes/escaped'))], ['QUIET', false]);
  });

  it("with isolation: checkout, opens the user's folder, except its hooks, git's settings and the sprint, on Linux", async () => {
    const closed = ['.git/hooks/pre-push', '.git/config', '.ralph/config.json', '.ralph/run/new', '../home/notes/new'];
    const project = sprint({
      config: { isolation: 'checkout' },
      agent: {
        A: `${closed.map((name) => `try ${name} 'echo >>${name}'`).join('; ')}; try moved 'mv .ralph old'
          mkdir .ralph/prompts; hold saved; echo {} >.ralph/config.json; echo ../elsewhere >.git/commondir; work; report '{ "summary": "It is made." }'`,
      },
    });
    const running = project.ralph('run');
    await project.stage.held('saved');
    // Many editors save a file by replacing it.
    project.write({ '.ralph/draft': project.read('.ralph/config.json') });
    renameSync(project.path('.ralph/draft'), project.path('.ralph/config.json'));
    project.stage.release('saved');
    await running.exits(0);
    assert.match(project.read('.ralph/config.json'), /checkout/);
    const left = ['.git/commondir', '.ralph/prompts'].filter((name) => existsSync(project.path(name)));
    assert.deepEqual([project.stage.notes(), left], [[], []]);
    assert.match(project.git('log', '-1', BRANCH), /It is made/);
  });

  it("covers an agent in a terminal, which cannot type into the user's shell, on Linux", async () => {
    const project = sprint({}, projectWithScreen);
    project.write({ '../type.py': "import fcntl, termios\nfcntl.ioctl(open('/dev/tty'), termios.TIOCSTI, b' ')\n" });
    const terminal = onTerminal(project, 'run --interactive');
    await terminal.prints(/Screen is up/);
    terminal.type(
      `try size 'stty size </dev/tty'; try typed 'python3 ${project.path('../type.py')}'; try home 'touch ~/new'\n`,
    );
    await terminal.prints(/ok 1/);
    assert.deepEqual(project.stage.notes().slice(1), ['size']);
  });

  it('ends a daemon that has dropped its environment, and lets the agent handle the stop first, on Linux', async () => {
    const project = sprint({
      agent: {
        A: `setsid -f env -i sh -c 'cd /; exec sleep 987.654'; trap 'note stopped; exit' TERM; hold agent & wait`,
      },
    });
    const running = project.ralph('run');
    await project.stage.held('agent');
    await project.ralph('stop').exits(0);
    await running.exits(130);
    assert.doesNotMatch(execFileSync('ps', ['-eo', 'args'], { encoding: 'utf8' }), /^sleep 987\.654/m);
    assert.deepEqual(project.stage.notes(), ['stopped']);
  });

  it('invariant 4: has its processes ended by the next run after a crash, which keeps their work, on Linux', async () => {
    const daemon = `setsid -f env -i sh -c 'cd /; exec sleep 876.543'`;
    const project = sprint({ agent: { A: [`work; ${daemon}; hold agent`, 'echo more >src/more.txt'] } });
    const hasDaemon = () => /^sleep 876\.543/m.test(execFileSync('ps', ['-eo', 'args'], { encoding: 'utf8' }));
    const running = project.ralph('run');
    await project.stage.held('agent');
    await running.crash();
    await until('the daemon has started', hasDaemon);
    await project.ralph('run').exits(0);
    assert.deepEqual([hasDaemon(), await project.processes(), project.landed('src/A.txt')], [false, [], 'A works']);
  });
});

describeSandbox('a script that fails in the sandbox', () => {
  it('ends the run with the path and the setting, and is never run outside', async () => {
    const project = sprint({ config: { checkScript: 'echo x >~/notes/built' } });
    await project.refuses('run', 'blocked-path', '~/notes', '"sandbox.write"');
    assert.match((await project.ralph('doctor').exits(1)).stdout, /writing to ~\/notes\. .*"sandbox\.write"/);
    assert.ok(!existsSync(project.path('../home/notes/built')));
  });

  it('says that it ran there, if it names no path', async () => {
    const project = sprint({ config: { checkScript: 'touch ~/notes/built 2>/dev/null' } });
    assert.match((await project.ralph('run').exits(2)).stderr, /The command ran in the sandbox.*"sandbox\.write"/);
  });

  it("tells the story's next agent, and follows a path that is opened during the run", async () => {
    const project = sprint({
      agent: { A: ['work', 'hold second'] },
      config: { checkScript: 'test ! -e src/A.txt || touch ~/notes/built' },
    });
    const running = project.ralph('run');
    await project.stage.held('second');
    assert.match(project.stage.prompts('A')[1], /The sandbox does not allow writing to ~\/notes/);
    project.configure({ sandbox: { write: ['~/notes'] } });
    project.stage.release('second');
    await running.exits(0);
    assert.ok(existsSync(project.path('../home/notes/built')));
  });

  it('has nothing opened for it by init --yes', async () => {
    const project = sprint({ config: { checkScript: 'cat ~/.ssh/id' } });
    project.write({ '../home/.ssh/id': 'made-up' });
    assert.match((await project.ralph('init', '--yes').exits(1)).stdout, /The sandbox hides ~\/\.ssh/);
    assert.doesNotMatch(project.read('.ralph/config.json'), /\.ssh"\s*\]/);
  });
});

describeSandbox('a machine where the sandbox does not work, on Linux', () => {
  function withoutSandbox(mode?: 'require'): Project {
    const project = sprint({ config: { sandbox: { mode } }, agent: { A: `try outside 'touch ~/new'; work` } });
    delete project.env.RALPH_SANDBOX;
    project.stage.install('bwrap', 'echo "bwrap: No permissions to create new namespace" >&2; exit 1');
    return project;
  }

  it('runs without it and says so, and Doctor gives the cause', async () => {
    const project = withoutSandbox();
    assert.match((await project.ralph('run').exits(0)).stdout, /Agents run without a sandbox.*No permissions/);
    assert.match((await project.ralph('status').exits(0)).stdout, /Agents run without a sandbox/);
    assert.match((await project.ralph('doctor').exits(0)).stdout, /! Sandbox: .*No permissions/);
    assert.deepEqual(project.stage.notes(), ['outside']);
  });

  it('refuses if it is required, unless RALPH_SANDBOX says otherwise', async () => {
    const project = withoutSandbox('require');
    await project.refuses('run', 'no-sandbox', 'No permissions', '"sandbox.mode"');
    assert.deepEqual(project.stage.turns(), []);
    project.env.RALPH_SANDBOX = 'no';
    await project.refuses('run', 'invalid-input', '"no"', 'RALPH_SANDBOX');
    project.env.RALPH_SANDBOX = 'off';
    assert.doesNotMatch((await project.ralph('run').exits(0)).stdout, /sandbox/);
  });

  it('leaves out only an agent whose sign-in is hidden, and still covers the check', async () => {
    const project = sprint({ config: { agent: 'claude', checkScript: `try check 'touch ~/new'` } });
    delete project.env.RALPH_SANDBOX;
    project.write({ '../home/.password-store/claude': 'true' });
    project.stage.install(
      'claude',
      `case "$1" in --version) echo 2.1.358;; auth) echo "{\\"loggedIn\\": $(cat ~/.password-store/claude || echo false)}";;
        *) try agent 'touch ~/new'; work;; esac`,
    );
    assert.match((await project.ralph('run').exits(0)).stdout, /Claude Code cannot access its credentials/);
    assert.deepEqual(project.stage.notes(), ['agent']);

    // An agent that has worked inside may have spoiled its own sign-in, to get out.
    project.writeStories(['B', 'C']);
    project.write({ '../home/.claude/.credentials.json': 'true' });
    project.stage.install(
      'claude',
      project.read(`${project.stage.bin}/claude`).replace('|| echo', '|| cat ~/.claude/.credentials.json || echo'),
    );
    await project.ralph('run', '1').exits(3);
    project.removeFiles('../home/.claude/.credentials.json');
    await project.refuses('run', 'no-sandbox', 'credentials');
    assert.deepEqual(project.stage.notes(), ['agent']);
  });
});
