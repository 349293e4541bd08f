// Giving a prepared lane to the user.
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Lane } from '../../git/lane';
import type { Board } from '../../sprint/board';
import type { Screen } from '../../sprint/events';
import type { Story } from '../../sprint/stories';
import { markReserved } from '../../store/reserved-lanes';
import { brief } from '../briefing';
import type { Run } from '../context';
import type { Member } from '../crew';
import { announce } from '../iteration';
import { clearReport } from '../report-file';
import { grantFor } from '../terms';
import type { Change } from '../work';
import type { Job } from '../workshop';
import { PROMPT_FILE } from './sentences';

interface Offer {
  agent: Member;
  screen: Screen;
  /** What the lane holds. */
  start: Change;
}

/** Reserves the runner's lane for a story's agent. Whoever has the screen opens it there. */
export async function reserveForTerminal(run: Run, board: Board, story: Story, offer: Offer, job: Job): Promise<void> {
  const { workspace, journal, workshop } = run;
  const { lane, number } = workshop;
  const briefing = brief(run, board, story, journal.read(), true);
  await lane.beginTurn({ branch: journal.branch, story: story.id, base: offer.start.base.commit });
  clearReport(lane);
  writePrompt(lane, briefing.prompt);
  announce(run, offer.agent, story, briefing, briefing.prompt, job);
  const seat = { agent: offer.agent.config, ...grantFor(run, story) };
  markReserved({ workspace, branch: journal.branch, story: story.id, lane: number, seat });
  journal.append({
    type: 'reserved',
    story: story.id,
    lane: number,
    folder: lane.folder,
    tree: offer.start.tree,
    screen: offer.screen,
  });
}

export function writePrompt({ folder }: Lane, prompt: string): void {
  const file = path.join(folder, PROMPT_FILE);
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, prompt, { mode: 0o600 });
}
