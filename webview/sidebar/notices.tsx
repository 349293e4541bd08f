import type { ComponentChildren, JSX } from 'preact';
import { useContext } from 'preact/hooks';
import { MANAGE_TRUST, problemActions } from '../../src/protocol/actions';
import type { SidebarState } from '../../src/protocol/sidebar';
import { isFinished, type Board } from '../../src/sprint/board';
import { describeProblem, type Problem } from '../../src/sprint/problem';
import { describeEnding, PHASE_NAMES } from '../../src/sprint/wording';
import { Buttons, Icon } from '../controls';
import { LiveContext } from './live';

/** What concerns the whole sprint. One thing shows at a time: the one that the user must deal with first. */
export function Notices({ state }: { state: SidebarState }): JSX.Element {
  const { board, problem, isTrusted } = state;
  const { hold } = useContext(LiveContext);
  const fault = problem ?? hold;
  return (
    <div aria-live="polite">
      {fault && <ProblemNotice problem={fault} />}
      {!fault && !isTrusted && (
        <Notice icon="shield" tone="warning" text="Nothing runs in Restricted Mode.">
          <Buttons actions={[MANAGE_TRUST]} />
        </Notice>
      )}
      {!fault && isTrusted && board && <RunNotice board={board} />}
    </div>
  );
}

function RunNotice({ board }: { board: Board }) {
  const { ending, phase } = board;
  if (phase) return <Notice icon="loading" tone="busy" text={`${PHASE_NAMES[phase]} the branch before any change…`} />;
  if (ending?.kind === 'refused') return <ProblemNotice problem={ending.problem} />;
  const text = describeEnding(board);
  if (text === undefined) return null;
  // After these two, the groups below say it all.
  if (ending?.kind === 'finished' || ending?.kind === 'needs-you') {
    return isFinished(board) ? <Notice icon="pass-filled" tone="good" text={text} /> : null;
  }
  const isAskedFor = ending?.kind === 'paused' || ending?.kind === 'stopped';
  return <Notice icon={isAskedFor ? 'debug-pause' : 'warning'} tone={isAskedFor ? 'quiet' : 'warning'} text={text} />;
}

function ProblemNotice({ problem }: { problem: Problem }) {
  const actions = problemActions(problem);
  return (
    <Notice icon="error" tone="error" text={describeProblem(problem)}>
      {actions.length > 0 && <Buttons actions={actions} />}
    </Notice>
  );
}

function Notice({
  icon,
  tone,
  text,
  children,
}: Record<'icon' | 'tone' | 'text', string> & { children?: ComponentChildren }) {
  return (
    <section class="notice">
      <Icon name={icon} tone={tone} />
      <div>
        <p>{text}</p>
        {children}
      </div>
    </section>
  );
}
