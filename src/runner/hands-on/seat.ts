// An agent's own screen, in the terminal that this process has. It needs no runner, so it outlives any.
import type { Invocation } from '../../agents/agent';
import { childEnvironment } from '../../process/environment';
import { launchInTerminal } from '../../process/terminal';
import type { Resumable } from '../../sprint/events';
import { recordOf } from '../../sprint/ledger';
import { Refusal } from '../../sprint/problem';
import { readConfig } from '../../store/config-file';
import { Journal } from '../../store/journal';
import { readReserved, type ReservedLane } from '../../store/reserved-lanes';
import { Crew, type Member } from '../crew';
import { termsOf } from '../terms';
import { claimSeat, seatMark } from './seat-claim';
import { SENTENCES } from './sentences';

/** An agent that fails sooner than this has not got as far as its screen. */
const FALSE_START_SECONDS = 15;

/** `taken` is a lane that has a terminal already. */
export type Sitting = 'ended' | 'failed' | 'taken';

/** Returns when the user has left the agent, and all that it started has gone. */
export async function sit(workspace: string, lane: number, signal: AbortSignal): Promise<Sitting> {
  const reserved = readReserved(workspace, lane);
  if (!reserved?.seat) {
    throw new Refusal({ cause: 'No agent is waiting for a terminal in this lane.', remedy: 'Take the story over.' });
  }
  const claim = await claimSeat(workspace, lane);
  if (!claim) return 'taken';

  const { story, seat } = reserved;
  const journal = new Journal(workspace, reserved.branch);
  try {
    const config = { ...readConfig(workspace), agent: seat.agent, roles: {}, fallback: [], escalate: undefined };
    const { usual: agent } = await Crew.hire(workspace, config);
    const { resumable } = recordOf(journal.read(), story);
    const earlier = resumable?.isUsers && resumable.agent === agent.key && resumable.lane === lane;
    const open = async (resumed?: Resumable) => {
      const { command, env, input, conversation, terms } = invocationOf(agent, reserved, journal, resumed);
      const seated = (id?: string) => {
        const fresh =
          id === undefined ? undefined : { conversation: id, agent: agent.key, lane, costUsd: 0, tokens: 0 };
        const latest = id === resumed?.conversation ? resumed : fresh;
        journal.append({ type: 'seated', story, pid: process.pid, resumable: latest && { ...latest, isUsers: true } });
      };
      const first = resumed?.conversation ?? conversation;
      seated(first);
      const since = Date.now();
      const stop = AbortSignal.any([signal, claim.askedToGo]);
      const exit = await launchInTerminal({
        command,
        input,
        env,
        cwd: seat.cwd,
        mark: seatMark(workspace, lane),
        signal: stop,
      });
      const last = agent.latestConversation?.(terms, since) ?? first;
      if (last !== first) seated(last);
      return !exit.cutOff && exit.code !== 0 && exit.seconds < FALSE_START_SECONDS ? 'failed' : 'ended';
    };
    // A conversation that was closed before its first message was never stored.
    if (earlier && !agent.lacks.resume && (await open(resumable)) === 'ended') return 'ended';
    return await open();
  } finally {
    journal.append({ type: 'left', story });
    claim.release();
  }
}

function invocationOf(agent: Member, reserved: ReservedLane, journal: Journal, resumed?: Resumable) {
  const { workspace, lane, story, seat } = reserved;
  if (!agent.inTerminal || !seat) throw noScreen(agent.name);
  const { attempts, reservation } = recordOf(journal.read(), story);
  const terms = termsOf(agent, seat, { workspace, lane, story, attempt: attempts + 1 }, childEnvironment());
  const isTakeOver = reservation?.submitted === undefined;
  const sentence = !resumed ? SENTENCES.start : isTakeOver ? SENTENCES.takeOver : SENTENCES.again;
  const invocation: Invocation = agent.inTerminal({ ...terms, resume: resumed?.conversation }, sentence);
  return { ...invocation, env: { ...terms.env, ...invocation.env }, terms };
}

export function noScreen(agent: string): Refusal {
  return new Refusal({
    cause: `${agent} has no screen of its own to open in a terminal.`,
    remedy: 'Run it headless, choose another agent, or use Open Lane to work on a story by hand.',
  });
}
