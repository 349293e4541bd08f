import assert from 'node:assert/strict';
import { until } from '../../support/editor/condition';
import { cardOf, Keyboard, onTerminal, projectWithScreen } from '../../support/engine/terminal';
import { describeLinux } from '../../support/platform';

describeLinux('ralph-sprint in a plain terminal', () => {
  it('lends it to each agent, holds its own lines back, and offers to go on after a failure', async () => {
    const project = projectWithScreen({ stories: ['A', 'B'] });
    const run = onTerminal(project, 'run --interactive');
    const user = new Keyboard(run);
    const screen = (count: number) =>
      until(`screen ${count} is up`, () => run.stdout.split('Screen is up').length > count);
    await screen(1);
    await user.run(`[ -t 0 ] && [ -t 1 ] && botch; report '{}'`);
    await until('the title has the verdict', () => run.stdout.includes('\x1b]0;✗ A: The check failed.'));
    assert.doesNotMatch(run.stdout, /it is broken/);
    user.quit();
    await run.prints(/it is broken[^]*Continue the same conversation/);
    run.type('\r');

    await screen(2);
    assert.match(project.stage.notes().at(-1)!, /--resume/);
    await user.run(`work; report '{}'`);
    await cardOf(project, 'A', ({ state }) => state === 'done');
    user.quit();
    await screen(3);
    await user.run('trap "note interrupted" INT; work');
    run.type('\x03');
    await until('the agent has had Ctrl+C', () => project.stage.notes().includes('interrupted'));
    user.quit();
    assert.match((await run.exits(0)).stdout, /Sprint finished: 2 of 2/);
  });

  it('takes a story over from a run elsewhere', async () => {
    const project = projectWithScreen({ agent: { A: 'botch; hold A' } });
    const run = project.ralph('run');
    await project.stage.held('A');
    const user = new Keyboard(onTerminal(project, 'take-over A'));
    await user.terminal.prints(/Screen is up/);
    await user.run('work');
    user.quit();
    await Promise.all([user.terminal.exits(0), run.exits(0)]);
    assert.deepEqual(await project.board(), { A: 'done verified 1' });
  });

  it('forgets a take-over that the user has stopped waiting for', async () => {
    const project = projectWithScreen({ stories: ['A', 'B'], agent: { A: 'hold A; work' } });
    const run = project.ralph('run');
    await project.stage.held('A');
    const waiting = onTerminal(project, 'take-over B');
    await waiting.prints(/Waiting for the loop/);
    waiting.type('\x03');
    await waiting.exits(130);
    project.stage.release('A');
    await run.exits(0);
    assert.deepEqual(project.stage.turns(), ['A#1', 'B#1']);
  });

  it("puts the terminal back when a stop ends the agent's screen", async () => {
    const project = projectWithScreen();
    const user = new Keyboard(onTerminal(project, 'run --interactive'));
    await user.terminal.prints(/Screen is up/);
    await user.run('stty raw');
    await project.ralph('stop').exits(0);
    const { stdout } = await user.terminal.exits(130);
    assert.ok(stdout.includes('\x1b[?1049l'));
    assert.match(stdout, /Stopped. 0 of 1 story done\.\r\n/);
  });

  it('refuses a pipe', async () => {
    await projectWithScreen().refuses(['run', '--interactive'], 'needs-terminal');
  });
});
