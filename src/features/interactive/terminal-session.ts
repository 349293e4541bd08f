// Runs an agent's own screen in this process's terminal. It needs no runner, so it keeps going when a run ends.
import path from 'node:path';
import { t } from '@vscode/l10n';
import { AgentPool } from '../../agent-run/agent-pool';
import { serverLogOf } from '../../agent-run/browser/browser';
import { withDevServer } from '../../agent-run/browser/dev-server';
import { launchOptionsFor } from '../../agent-run/launch-options';
import { canResume, type ResolvedAgent } from '../../agent-run/resolved-agent';
import { FIRST_MESSAGES, noTerminalError } from '../../agent-run/terminal';
import { marked, type Environment } from '../../process/environment';
import { laneEnvironment } from '../../project/lanes/lane-environment';
import { claimTerminal, terminalMark } from '../../project/lanes/terminal-claim';
import { locateRepos } from '../../project/repos/locations';
import { Sandbox } from '../../project/sandbox/sandbox';
import type { Resumable } from '../../sprint/journal/attempt-schemas';
import { recordOf } from '../../sprint/journal/sprint-state';
import { UserError } from '../../sprint/problem';
import { Secrets } from '../../sprint/secrets';
import { readConfig } from '../../store/config-file';
import { Journal } from '../../store/journal';
import { readReserved, type ReservedLane } from '../../store/reserved-lanes';

/** An agent that fails sooner than this has not got as far as its screen. */
const FALSE_START_SECONDS = 15;

/** `taken` means that the lane has a terminal already. */
export type TerminalSessionEnd = 'ended' | 'failed' | 'taken';

export interface TerminalUser {
  signal: AbortSignal;
  /** Called when a conversation cannot be resumed. One that was closed before its first message was never stored. */
  wantsFreshStart(): Promise<boolean>;
}

/** Returns when the user has left the agent, and all its processes have ended. */
export async function runTerminalSession(
  workspace: string,
  lane: number,
  user: TerminalUser,
): Promise<TerminalSessionEnd> {
  const reserved = readReserved(workspace, lane);
  if (!reserved?.seat) {
    throw new UserError({
      kind: 'nothing-to-do',
      cause: t`No agent is waiting for a terminal in this lane.`,
      remedy: t`Use Take Over on the story.`,
    });
  }
  const claim = await claimTerminal(workspace, lane);
  if (!claim) return 'taken';

  const { story, seat } = reserved;
  const journal = new Journal(workspace, reserved.branch);
  try {
    const config = { ...readConfig(workspace), agent: seat.agent, roles: {}, fallback: [], escalate: undefined };
    const { defaultAgent: agent } = await AgentPool.resolve(workspace, config);
    const repos = await locateRepos(workspace, config);
    const repo = repos.find(({ repository }) => repository.folder === seat.userFolder) ?? repos[0];
    const env = laneEnvironment(repo.repository.git.env, { workspace, lane, repo, repos });
    const sandbox = new Sandbox(workspace, config, repos, seat.sandboxMode);
    const signal = AbortSignal.any([user.signal, claim.closeRequested]);
    const session = { ...reserved, seat, journal, env, sandbox, signal };
    const { resumable } = recordOf(journal.read(), story);
    return await withApp(session, async () => {
      if (resumable?.isUsers && canResume(agent, resumable, lane)) {
        if ((await open(agent, session, resumable)) === 'ended' || !(await user.wantsFreshStart())) return 'ended';
      }
      return open(agent, session);
    });
  } finally {
    journal.append({ type: 'left', story });
    claim.release();
  }
}

type Session = ReservedLane &
  Required<Pick<ReservedLane, 'seat'>> & { journal: Journal; env: Environment; sandbox: Sandbox; signal: AbortSignal };

/** For a story marked `browser`, the app runs for as long as the screen is open. */
async function withApp(session: Session, work: () => Promise<TerminalSessionEnd>): Promise<TerminalSessionEnd> {
  const { workspace, lane, seat, browser, sandbox, signal } = session;
  if (!browser) return work();
  const env = marked(session.env, terminalMark(workspace, lane));
  const log = path.join(workspace, browser.logs, serverLogOf('builder'));
  try {
    return await withDevServer(
      browser.app,
      { executor: sandbox.laneExecutor(lane), cwd: seat.cwd, env, log, mask: new Secrets(process.env).mask, signal },
      work,
    );
  } catch (error) {
    if (error === signal.reason) return 'ended';
    throw error;
  }
}

async function open(agent: ResolvedAgent, session: Session, resumed?: Resumable): Promise<TerminalSessionEnd> {
  const { workspace, lane, story, seat, journal, browser, sandbox, signal } = session;
  if (!agent.inTerminal) throw noTerminalError(agent.name);
  const { attempts, reservation } = recordOf(journal.read(), story);
  const options = await launchOptionsFor(agent, seat, {
    workspace,
    sandbox,
    lane,
    role: 'builder',
    story,
    attempt: attempts + 1,
    env: session.env,
  });
  const sentence = !resumed ? 'start' : reservation?.submitted === undefined ? 'takeOver' : 'again';
  const { env, conversation, ...call } = agent.inTerminal(
    { ...options, resume: resumed?.conversation },
    FIRST_MESSAGES[sentence],
  );

  const recordOpened = (id: string | undefined) => {
    const totals = (id === resumed?.conversation ? resumed : undefined) ?? { costUsd: 0, tokens: 0 };
    const resumable =
      id === undefined ? undefined : { ...totals, conversation: id, program: agent.program, lane, isUsers: true };
    journal.append({ type: 'seated', story, pid: process.pid, resumable });
  };
  const first = resumed?.conversation ?? conversation;
  const since = Date.now();
  recordOpened(first);
  const write = browser?.folder === undefined ? [] : [browser.folder];
  const exit = await sandbox.laneExecutor(lane, { agent, write }).launchInTerminal({
    ...call,
    env: { ...options.env, ...env },
    cwd: seat.cwd,
    signal,
  });
  const last = agent.latestConversation?.(options, since) ?? first;
  if (last !== first) recordOpened(last);
  return !exit.cutOff && exit.code !== 0 && exit.seconds < FALSE_START_SECONDS ? 'failed' : 'ended';
}
