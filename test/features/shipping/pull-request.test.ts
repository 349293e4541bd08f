import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import type { Nodes } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { BRANCH, createProject, type Project } from '../../support/engine/project';
import { onTerminal } from '../../support/engine/terminal';
import { twoRepos } from '../../support/engine/two-repos';
import { onGitHub, publish, SHOP } from '../../support/github/fixture';
import { TOKEN } from '../../support/github/server';
import { itLinux } from '../../support/platform';

const CREATE = /^POST .*pulls$/;

async function close(project: Project, code: number): Promise<string> {
  const { stdout, stderr } = await project.ralph('close', '--create-pr').exits(code);
  assert.ok(!(stdout + stderr).includes(TOKEN));
  return stdout + stderr;
}

function flatten(node: Nodes): Nodes[] {
  return [node, ...('children' in node ? node.children.flatMap(flatten) : [])];
}

describe('close --create-pr', () => {
  it('goes on after each failure, forces nothing, and ends with one pull request', async () => {
    const project = createProject({ agent: { A: 'work; note "agent has [$GH_TOKEN]"' } });
    const { github, signIn } = await onGitHub(project);
    signIn();
    await project.ralph('run').exits(0);
    assert.deepEqual(project.stage.notes(), ['agent has []']);
    const tip = project.git('rev-parse', BRANCH);

    project.env.GH_TOKEN = '';
    const unsigned = await close(project, 1);
    assert.match(unsigned, /not signed in[^]*prompts disabled[^]*push --set-upstream origin ralph\/test/);
    assert.match(unsigned, /gh pr create --repo '127.*acme\/shop' --base main --head ralph\/test --title Test/);
    assert.match(project.read(/--body-file (\S+)/.exec(unsigned)![1]), /### ✓ A: Story A/);

    signIn();
    project.write({ '.git/hooks/pre-push': '#!/bin/sh\necho "Not on a Friday, $GH_TOKEN"; exit 1' });
    assert.match(await close(project, 1), /could not push[^]*Not on a Friday, \[hidden\]/);
    project.write({ '.git/hooks/pre-push': '#!/bin/sh\nhold push' });
    const stopped = project.ralph('close', '--create-pr');
    await project.stage.held('push');
    await project.ralph('close', '--archive').exits(4);
    await stopped.signal('SIGINT').exits(130);
    assert.deepEqual([github.tipOf(SHOP, BRANCH), await project.processes()], [undefined, []]);

    const theirs = project.git('commit-tree', '-p', 'main', '-m', 'Theirs', 'main^{tree}');
    project.git('push', github.bare(SHOP), `${theirs}:refs/heads/${BRANCH}`);
    project.git('config', 'remote.origin.push', '+refs/heads/*:refs/heads/*');
    assert.match(await close(project, 1), /never force-pushes/);
    assert.equal(github.tipOf(SHOP, BRANCH), theirs);
    project.git('push', github.bare(SHOP), `:${BRANCH}`);

    github.fail({ on: CREATE, status: 403, body: { message: `Not for ${TOKEN}` } });
    assert.match(await close(project, 1), /Pushed .* answered 403[^]*\/compare\/main\.\.\.ralph\/test\?expand=1/);
    assert.deepEqual([github.tipOf(SHOP, BRANCH), await github.pulls(SHOP)], [tip, []]);
    assert.equal((await project.status()).stories.length, 1);

    github.requests.length = 0;
    github.fail({ on: CREATE, status: 502, isLate: true });
    const said = await close(project, 0);
    const [pull, ...others] = await github.pulls(SHOP);
    assert.ok(said.includes(`Opened pull request #1 for ralph/test. ${pull.html_url}`));
    assert.deepEqual([others, github.requests.filter((line) => CREATE.test(line)).length], [[], 1]);
    assert.deepEqual([pull.title, pull.head.ref, pull.base.ref], ['Test', BRANCH, 'main']);
    assert.ok(pull.body.includes(`**Verified** · **No code** · commit ${tip.slice(0, 7)} · 1 attempt`));
    const [archived] = readdirSync(project.path('.ralph/archive'));
    assert.ok(project.read(`.ralph/archive/${archived}/report.md`).includes(pull.html_url));
    assert.match(await close(project, 2), /has not started/);
  });

  it('links each finding to a new issue that holds its text, and invariant 10: keeps that text inert', async () => {
    const odd = 'Tax) is 5% + 1 & "more" (é 😀 a_b *c* [d] \\ ?labels=bug&x=#y <img src=x> ![i](i.png) for @all in #1';
    const findings = ['Totals overflow.', odd, '語'.repeat(2000), 'It logs correct-horse-9'];
    const project = createProject({ agent: { A: 'work; cp "$STAGE/report.json" "$RALPH_REPORT"' } });
    project.write({ '../stage/report.json': JSON.stringify({ findings }) });
    project.env.DB_PASSWORD = 'correct-horse-9';
    const { github, signIn } = await onGitHub(project);
    signIn();
    await project.ralph('run').exits(0);
    await close(project, 0);

    const [{ body }] = await github.pulls(SHOP);
    const links = flatten(fromMarkdown(body)).flatMap((node) => (node.type === 'link' ? new URL(node.url) : []));
    for (const { href, origin, pathname, searchParams } of links) {
      assert.equal(origin + pathname, `${github.origin}/${SHOP}/issues/new`);
      assert.deepEqual([...searchParams.keys()], ['title', 'body']);
      // GitHub answers a longer address with 414.
      assert.ok(href.length < 8191, `${href.length} bytes`);
    }
    assert.deepEqual(
      links.map(({ searchParams }) => searchParams.get('title')),
      ['Totals overflow.', `${odd.slice(0, 79)}…`, `${'語'.repeat(79)}…`, 'It logs [hidden]'],
    );
    const issues = links.map(({ searchParams }) => flatten(fromMarkdown(searchParams.get('body') ?? '')));
    assert.deepEqual(
      issues.map((nodes) => nodes.map((node) => ('value' in node ? node.value : '')).join('')),
      ['Totals overflow.', odd, `${'語'.repeat(499)}…`, 'It logs [hidden]'],
    );
    for (const node of issues.flat()) {
      assert.match(node.type, /^(root|paragraph|text|inlineCode)$/);
      if (node.type === 'text') assert.doesNotMatch(node.value, /@\w|#\d/);
    }
  });

  it("opens one from a fork with a token that cannot let the base's maintainers edit the branch", async () => {
    const project = createProject();
    const { github, signIn } = await onGitHub(project);
    signIn();
    await publish(project, github, 'tester/shop', { remote: 'fork' });
    project.git('config', 'remote.pushDefault', 'fork');
    github.mayGrantEdits = false;
    await project.ralph('run').exits(0);
    await close(project, 0);
    assert.deepEqual(
      (await github.pulls(SHOP)).map(({ head }) => head.label),
      [`tester:${BRANCH}`],
    );
  });

  it("gives each repository its own, from a fork too, and keeps people's words in one that is open", async () => {
    const { project, lib } = twoRepos({});
    const { github } = await onGitHub(project);
    await publish(project, github, 'acme/lib', { folder: '../lib', remote: 'upstream' });
    await publish(project, github, 'tester/lib', { folder: '../lib' });
    lib('branch', '--set-upstream-to=upstream/main');
    project.stage.install('gh', `[ "$*" = "auth token --hostname ${new URL(github.origin).host}" ] && echo ${TOKEN}`);
    await project.ralph('run').exits(0);
    project.commit({ 'later.txt': 'later\n' });
    project.git('push', github.bare(SHOP), 'main');

    github.fail({ on: /^GET \/repos\/acme\/lib$/, status: 404 });
    assert.match(
      await close(project, 1),
      /✓ Opened pull request #1 for ralph\/test \(app\)[^]*--head 'tester:ralph\/test'/,
    );
    const [first] = await github.pulls(SHOP);
    const edited = `Mine.\n${first.body.replace('Story APP', 'Stale')}\nAlso mine.`;
    await github.api('PATCH', `/repos/${SHOP}/pulls/1`, { body: edited });
    assert.match(await close(project, 0), /Updated pull request #1 .* \(app\)[^]*Opened pull request #1 .* \(lib\)/);

    const [[app, ...others], [library]] = await Promise.all([github.pulls(SHOP), github.pulls('acme/lib')]);
    assert.deepEqual([app.body, others], [`Mine.\n${first.body}\nAlso mine.`, []]);
    assert.match(app.body, /the merged result has not passed the check[^]*Story APP/);
    assert.doesNotMatch(app.body, /Story LIB/);
    assert.doesNotMatch(library.body, /Story APP|has not passed/);
    assert.deepEqual([library.head.label, github.tipOf('acme/lib', BRANCH)], [`tester:${BRANCH}`, undefined]);
  });

  itLinux(
    "pushes by the user's ssh command, password or helper, and sends no token to a server that it is not for",
    async () => {
      const project = createProject();
      const { github, signIn } = await onGitHub(project);
      await project.ralph('run').exits(0);
      project.stage.install('ssh', '[ "$*" = "-G -- work" ] && echo "hostname 127.0.0.1"');
      project.stage.install('my-ssh', `cd '${project.folder}/github' && for last; do :; done && exec sh -c "$last"`);
      Object.assign(project.env, { GIT_SSH_COMMAND: 'my-ssh', GIT_SSH_VARIANT: 'simple' });
      project.git('remote', 'set-url', 'origin', github.bare(SHOP));
      assert.match(
        await close(project, 1),
        /Pushed ralph\/test to origin, but did not open a pull request[^]*close --archive/,
      );
      assert.equal(github.tipOf(SHOP, BRANCH), project.git('rev-parse', BRANCH));

      project.git('remote', 'set-url', 'origin', `${github.origin}/${SHOP}.git`);
      project.git('config', 'credential.username', 'me');
      const terminal = onTerminal(project, 'close --create-pr');
      for (const prompt of [/Password/, /Password[^]*Password/]) {
        await terminal.prints(prompt);
        terminal.type(`${TOKEN}\n`);
      }
      assert.match((await terminal.exits(1)).stdout, /Pushed/);

      // git signs in by the user's own helper, and the tokens are another host's.
      project.git('config', 'credential.helper', `!f() { echo username=me; echo password=${TOKEN}; }; f`);
      project.stage.install('gh', 'echo "$GH_ENTERPRISE_TOKEN"');
      Object.assign(project.env, { GH_TOKEN: TOKEN, GH_ENTERPRISE_TOKEN: TOKEN });
      assert.match(await close(project, 1), /Pushed .* not a GitHub server that you are signed in to/);
      assert.deepEqual(github.requests, []);

      signIn();
      project.git('remote', 'set-url', 'origin', `git@work:${SHOP}.git`);
      assert.match(await close(project, 0), /Opened pull request #1/);
    },
  );
});
