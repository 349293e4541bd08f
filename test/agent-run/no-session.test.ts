import assert from 'node:assert/strict';
import { Interruptions } from '../../src/agent-run/interruptions';
import { resolveAgent } from '../../src/agent-run/resolved-agent';
import { openProject } from '../../src/project/project';
import { createProject } from '../support/engine/project';
import { assertRefused } from '../support/problems';

const MUTE = { kind: 'acp' as const, name: 'Mute', command: ['sh', '-c', 'cat > /dev/null'] };

describe('an ACP agent that opens no session', () => {
  it('invariant 6: costs no story an attempt, and ends the run with the cause', async () => {
    const project = createProject({ stories: ['A', 'B'], config: { agent: MUTE, limits: { idleSeconds: 1 } } });
    const { stderr } = await project.ralph('run').exits(2);
    assert.match(stderr, /Mute did not open a session\. The agent did not respond[^]*Start the agent in a terminal/);
    assert.deepEqual(await project.board(), { A: 'ready 0', B: 'ready 0' });
  });

  it("invariant 6: as the reviewer, leaves the story's work waiting for the gate", async () => {
    const reviewer = { ...MUTE, command: ['sh', '-c', 'echo Unknown flag >&2; exit 64'] };
    const project = createProject({ config: { review: { agent: true }, roles: { reviewer } } });
    await project.refuses('run', 'no-session', 'Mute', 'Unknown flag');
    assert.deepEqual([await project.board(), project.stage.turns()], [{ A: 'ready 0' }, ['A#1']]);
  });

  it('is waited for only once, unless it has worked in the run, where lanes that wait together count once', async () => {
    const project = createProject();
    const opened = await project.within(() => openProject(project.workspace, 'test'));
    const agent = resolveAgent(MUTE, project.workspace);
    const miss = (interruptions: Interruptions, seconds: number) => () =>
      interruptions.handle(agent, 'A', { kind: 'no-session', text: '', seconds });
    assertRefused(miss(new Interruptions(opened), 50), 'no-session');

    const interruptions = new Interruptions(opened);
    interruptions.noteProgress('builder', agent);
    for (const seconds of [50, 50, 50, 0]) miss(interruptions, seconds)();
    assertRefused(miss(interruptions, 0), 'no-session');
  });
});
