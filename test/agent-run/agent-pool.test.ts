import assert from 'node:assert/strict';
import { createProject, type Project } from '../support/engine/project';
import { projectWithClaude } from '../support/engine/recorded-claude';
import { describePosix } from '../support/platform';

/** An agent that signs its turns in `notes()`. */
const named = (name: string) => ({
  kind: 'command' as const,
  name,
  command: ['sh', '-c', `note ${name}; exec scripted-agent`],
});
const signed = (project: Project) =>
  project.stage.notes().map((note) => (note.startsWith('--print') ? 'claude' : note));
const LIMIT = `replay usage-limit 's/"resetsAt":[0-9]+/"resetsAt":4102444800/'`;

describePosix('the choice of agent', () => {
  it("goes by the builder's role, then a story's own agent, then escalation for the last attempt", async () => {
    const project = createProject({
      stories: ['A', { id: 'B', agent: named('own') }],
      agent: { A: ['botch', 'work'], B: ['botch', 'echo again >>src/B.txt', 'work'] },
      config: { agent: named('unused'), roles: { builder: named('builder') }, escalate: named('strong') },
    });
    await project.ralph('run').exits(0);
    assert.deepEqual(signed(project), ['builder', 'builder', 'own', 'own', 'strong']);
  });

  it('falls back while the usual agent is at its usage limit, and returns to it afterwards', async () => {
    const project = projectWithClaude({
      stories: ['A', 'B', 'C'],
      agent: { A: [`echo half >half.txt; ${LIMIT}`, 'work'], B: 'hold B; work' },
      config: { fallback: ['claude', named('spare')] },
    });
    const run = project.ralph('run');
    await project.stage.held('B');
    assert.match((await project.ralph('status').exits(0)).stdout, /Claude Code is at its usage limit/);
    await project.ralph('retry-now').exits(0);
    project.stage.release('B');
    await run.exits(0);
    assert.deepEqual(signed(project), ['claude', 'spare', 'spare', 'claude']);
    assert.match(project.stage.prompts('A')[1], /## Your story/);
    assert.deepEqual([project.landed('half.txt'), (await project.board()).A], ['half', 'done verified 1']);
  });

  it('lets a story with its own agent pass one that waits', async () => {
    const project = projectWithClaude({
      stories: ['A', { id: 'B', agent: named('own') }],
      agent: { A: [LIMIT, 'work'] },
    });
    const run = project.ralph('run');
    await run.prints(/B landed/);
    await project.ralph('retry-now').exits(0);
    await run.exits(0);
    assert.deepEqual(project.log(), ['B: Story B', 'A: Story A']);
  });

  it('is overridden for one run by --agent and --model', async () => {
    const project = projectWithClaude({
      stories: [{ id: 'A', agent: named('own') }, 'B'],
      config: { agent: named('usual') },
    });
    await project.refuses(['run', '--model', 'opus'], 'unsupported', 'usual');
    assert.match((await project.ralph('run', '--agent', 'clod').exits(2)).stderr, /Allowed choices are auto, claude/);
    const { stdout } = await project.ralph('run', '1', '--agent', 'claude', '--model', 'opus').exits(3);
    assert.match(stdout, /with Claude Code \(opus\)/);
    await project.ralph('run').exits(0);
    assert.deepEqual(signed(project), ['claude', 'usual']);
    assert.match(project.stage.notes()[0], /--model opus/);
  });

  it('refuses an agent that is not installed before any has run, and says where it is named', async () => {
    const missing = { kind: 'codex' as const, path: '/nowhere/codex' };
    const project = createProject({ stories: ['A', { id: 'B', agent: missing }] });
    await project.refuses('run', 'no-agent', '.ralph/stories.json:14', '/nowhere/codex');
    project.writeStories(['A']);
    project.configure({ fallback: [missing] });
    await project.refuses('run', 'no-agent', /\.ralph\/config\.json:\d+:\d+/, '/nowhere/codex');
    assert.deepEqual(project.stage.turns(), []);
  });

  it("finds an agent, and what it needs, on the PATH of the user's login shell", async () => {
    const project = createProject({ config: { agent: 'auto' } });
    project.write({
      '../home/tools/claude': '#!/usr/bin/env runtime\n',
      '../home/tools/runtime': '#!/bin/sh\nwork\n',
      // The whole PATH, lest the machine's own profile lead to a real agent.
      '../home/.profile': 'printf "Welcome"; PATH="$HOME/tools"; export PATH\n',
    });
    project.limitPrograms('git', 'sh', 'mkdir', 'grep', 'sed');
    await project.refuses('run', 'no-agent');
    project.env.SHELL = '/bin/sh';
    assert.match((await project.ralph('run').exits(0)).stdout, /with Claude Code/);
  });

  it('warns of a limit that an agent cannot be held to', async () => {
    const project = createProject({ stories: ['A', 'B'] });
    assert.doesNotMatch((await project.ralph('run', '1').exits(3)).stdout, /^!/m);
    project.configure({ limits: { costUsd: 5 } });
    const { stdout } = await project.ralph('run').exits(0);
    assert.match(
      stdout,
      /^! A command agent reports no cost\. The cost limit \("limits\.costUsd"\) cannot be enforced for this agent\.$/m,
    );
  });
});
