import type { Card } from '../../../src/sprint/board';
import { BoardReader } from '../../../src/store/board-reader';
import { until } from '../editor/condition';
import { CLI, Command } from './command';
import type { Plan, Project } from './project';
import { projectWithClaude } from './recorded-claude';

/** Its screen runs each line that is typed as a shell command, and then says "ok N". */
const SCREEN = `case "$1" in --print|auth|--version) exec headless-claude "$@";; esac
  note "screen $*"
  if [ -e "$STAGE/forgets" ] && [ "$2" = --resume ]; then exit 1; fi
  echo "Screen is up"; count=0
  while read -r line; do eval "$line"; count=$((count + 1)); echo "ok $count"; done`;

/** As `projectWithClaude`, with an agent that also has a screen of its own. */
export function projectWithScreen(plan: Plan = {}): Project {
  const project = projectWithClaude(plan);
  project.write({ [`${project.stage.bin}/headless-claude`]: project.read(`${project.stage.bin}/claude`) });
  project.stage.install('claude', SCREEN);
  return project;
}

/** The user at an agent's screen. */
export class Keyboard {
  private typed = 0;

  constructor(
    readonly terminal: Command,
    /** Where the agent works. */
    readonly folder = '',
  ) {}

  async run(line: string): Promise<void> {
    const before = this.terminal.stdout.length;
    this.terminal.type(`${line}\n`);
    const done = `ok ${++this.typed}`;
    await until(`"${line}" has run`, () => this.terminal.stdout.includes(done, before));
  }

  quit(): void {
    this.typed = 0;
    this.terminal.type('exit\n');
  }
}

/** The story as the board shows it while a runner lives, once it fits. */
export function cardOf(project: Project, id: string, fits: (card: Card) => unknown): Promise<Card> {
  return until(`${id} is as ${fits}`, () =>
    new BoardReader(project.workspace).read(true).cards.find((card) => card.id === id && fits(card)),
  );
}

/** Does what the editor does when a story's agent is waiting for a terminal. */
export async function openTerminal(project: Project, id: string): Promise<Keyboard> {
  const { reservation } = await cardOf(project, id, (card) => card.reservation?.terminal === 'editor');
  const terminal = new Command([process.execPath, CLI, 'seat'], reservation!.folder, project.env);
  await terminal.prints(/Screen is up/);
  return new Keyboard(terminal, reservation!.folder);
}

/** Starts `ralph-sprint` on a real pseudo-terminal. It takes util-linux's `script`. */
export function onTerminal(project: Project, args: string): Command {
  const line = `stty cols 120 rows 40; exec '${process.execPath}' '${CLI}' ${args}`;
  return new Command(['script', '-qec', line, '/dev/null'], project.workspace, { ...project.env, TERM: 'xterm' });
}
