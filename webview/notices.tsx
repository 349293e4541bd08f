import { t } from '@vscode/l10n';
import type { ComponentChildren, JSX } from 'preact';
import { useContext } from 'preact/hooks';
import {
  MANAGE_TRUST,
  problemButtons,
  problemOutput,
  problemText,
  SHIP_BUTTONS,
  unsavedButton,
} from '../src/protocol/buttons';
import type { MovedBase, SidebarState } from '../src/protocol/folder-state';
import { repoLabel } from '../src/protocol/repo-label';
import { countNeedingUser, isFinished, isOpen, type Board } from '../src/sprint/board';
import type { Failure } from '../src/sprint/journal/attempt-schemas';
import type { Ending, Wait } from '../src/sprint/journal/events';
import { isSprintReviewOpen } from '../src/sprint/planning/sprint-review';
import type { Problem } from '../src/sprint/problem';
import { describeUnsaved } from '../src/sprint/stories/story-draft';
import { shorten } from '../src/sprint/text';
import { describeTracker, isIdling, WATCHING } from '../src/sprint/tracking/tracker-wording';
import { describeEnding, describeWait, withRepo, summarizeFailure } from '../src/sprint/wording';
import { Button, Buttons, Icon } from './controls';
import { useNow } from './hooks';
import { host } from './host';
import { LiveContext } from './live';

interface NoticesProps {
  state: SidebarState;
  /** The story whose form is open. The form shows its own errors. */
  editedStory?: string;
}

/** Notices about the whole sprint. Of its problems, only the one that the user must deal with first is shown. */
export function Notices({ state, editedStory }: NoticesProps): JSX.Element {
  const { board, problem, isTrusted, lastError, movedBases = [], repos } = state;
  const unsaved = state.unsaved?.find(({ story }) => story !== editedStory);
  const { hold } = useContext(LiveContext);
  const fault = problem ?? hold;
  return (
    <div aria-live="polite">
      {fault && <ProblemNotice problem={fault} />}
      {!fault && !isTrusted && (
        <Notice icon="shield" tone="warning" text={t`Nothing runs in Restricted Mode.`}>
          <Buttons actions={[MANAGE_TRUST]} />
        </Notice>
      )}
      {unsaved && (
        <Notice icon="edit" tone="warning" text={describeUnsaved(unsaved)}>
          <Buttons actions={[unsavedButton(unsaved)]} />
        </Notice>
      )}
      {!fault && isTrusted && board?.ending?.kind === 'refused' && lastError !== 'cleared' && (
        <LastErrorNotice ending={board.ending} mayBeFixed={lastError === 'may-be-fixed'} />
      )}
      {!fault && isTrusted && board && <RunNotice board={board} />}
      {!fault && movedBases.length > 0 && <BaseNotice bases={movedBases} repos={repos} />}
      {board && <TrackerNotice board={board} />}
      {board?.unsandboxed && (
        <Notice
          icon="unlock"
          tone="warning"
          text={
            board.running
              ? t`Agents run without a sandbox. ${board.unsandboxed.cause}`
              : t`The last run had no sandbox. ${board.unsandboxed.cause}`
          }
        >
          <Buttons actions={[{ title: t`How to Fix This`, command: 'doctor' }]} />
        </Notice>
      )}
      {board && board.warnings.length > 0 && <Warnings warnings={board.warnings} />}
    </div>
  );
}

/** Warnings last for the whole run, so they are collapsed to one line until the user expands them. */
function Warnings({ warnings }: { warnings: string[] }) {
  return (
    <section class="notice">
      <Icon name="info" tone="warning" />
      <details>
        <summary>
          {warnings.length === 1
            ? t`1 setting may not take effect`
            : t`${warnings.length} settings may not take effect`}
        </summary>
        {warnings.map((warning) => (
          <p key={warning}>{warning}</p>
        ))}
      </details>
    </section>
  );
}

function RunNotice({ board }: { board: Board }) {
  const { ending, phase } = board;
  const wait = board.wait ?? board.waitsAside[0];
  if (wait) return <WaitNotice wait={wait} />;
  if (phase) {
    const text = phase === 'setup' ? t`Setting up a lane to check the sprint branch…` : t`Checking the sprint branch…`;
    return <Notice icon="loading" tone="busy" text={text} />;
  }
  if (!ending) return null;
  const summary = describeEnding({ ...board, ending: { kind: 'finished' } }) ?? '';
  const stuck = countNeedingUser(board);
  // The user may have skipped the last stories since the run ended, so the stories decide this and not the ending.
  if (isFinished(board) && stuck === 0) {
    const isInDoubt = isSprintReviewOpen(board) || ending.kind === 'refused';
    return (
      <Notice icon={isInDoubt ? 'info' : 'pass-filled'} tone={isInDoubt ? 'quiet' : 'good'} text={summary}>
        <Buttons actions={SHIP_BUTTONS} />
      </Notice>
    );
  }
  // These are links, because the main action is the one on the stuck story.
  const isWithUser = board.cards.some((card) => card.reservation && isOpen(card));
  const links = stuck > 0 && !isWithUser && (
    <div class="buttons">
      {SHIP_BUTTONS.toReversed().map((action) => (
        <Button key={action.command} action={action} look="link" />
      ))}
    </div>
  );
  if (ending.kind === 'finished' || ending.kind === 'needs-you' || ending.kind === 'refused') {
    return links ? (
      <Notice icon="info" tone="quiet" text={summary}>
        {links}
      </Notice>
    ) : null;
  }
  const isAskedFor = ending.kind === 'paused' || ending.kind === 'stopped';
  const text = describeEnding(board) ?? '';
  return (
    <Notice icon={isAskedFor ? 'debug-pause' : 'warning'} tone={isAskedFor ? 'quiet' : 'warning'} text={text}>
      {links}
    </Notice>
  );
}

/** Some fixes cannot be seen from here, such as a sign-in. So this tells of the past, and can always be dismissed. */
function LastErrorNotice({
  ending,
  mayBeFixed,
}: {
  ending: Extract<Ending, { kind: 'refused' }>;
  mayBeFixed: boolean;
}) {
  const { problem, failure } = ending;
  return (
    <section class="notice last-error">
      <Icon name="history" tone={mayBeFixed ? 'quiet' : 'warning'} />
      {mayBeFixed ? (
        <details>
          <summary>{t`The error of the last run may be fixed now. Start the loop to find out.`}</summary>
          <p>{problem.cause}</p>
        </details>
      ) : (
        <div>
          <p>
            <strong>{t`The last run stopped with this error:`}</strong> {problemText(problem)}
          </p>
          <ProblemDetails problem={problem} failure={failure} />
        </div>
      )}
      <button
        type="button"
        class="button icon"
        title={t`Dismiss`}
        aria-label={t`Dismiss`}
        onClick={() => host.postMessage({ type: 'dismiss-error' })}
      >
        <Icon name="close" />
      </button>
    </section>
  );
}

function BaseNotice({ bases, repos }: { bases: MovedBase[]; repos: SidebarState['repos'] }) {
  const sentences = bases.map(({ repo, name, commits }) => {
    const base = withRepo(name, repoLabel(repos, { repo }));
    return commits === 1
      ? t`${base} has 1 commit that is not in the sprint branch.`
      : t`${base} has ${commits} commits that are not in the sprint branch.`;
  });
  return (
    <Notice icon="git-merge" tone="quiet" text={sentences.join(' ')}>
      <div class="buttons">
        <Button action={{ title: t`Update from Base`, command: 'updateFromBase' }} look="link" />
      </div>
    </Notice>
  );
}

function TrackerNotice({ board }: { board: Board }) {
  const text = describeTracker(board);
  if (text !== undefined) return <Notice icon="sync-ignored" tone="warning" text={text} />;
  return isIdling(board) ? <Notice icon="watch" tone="quiet" text={WATCHING} /> : null;
}

function WaitNotice({ wait }: { wait: Wait }) {
  const now = useNow();
  // The wait can outlast its end time, because a fallback agent's attempt is not stopped then.
  if (now > wait.until + 1000) return null;
  return (
    // A countdown would be read out each second.
    <div aria-live="off" title={wait.text}>
      <Notice icon="watch" tone="warning" text={describeWait(wait, now)}>
        <Buttons actions={[{ title: t`Retry Now`, command: 'retryNow' }]} />
      </Notice>
    </div>
  );
}

function ProblemNotice({ problem }: { problem: Problem }) {
  return (
    <Notice icon="error" tone="error" text={problemText(problem)}>
      <ProblemDetails problem={problem} />
    </Notice>
  );
}

function ProblemDetails({ problem, failure }: { problem: Problem; failure?: Failure }) {
  // The summary of such a failure would repeat the problem's own text.
  const output = failure && problem.kind !== 'blocked-path' ? summarizeFailure(failure) : problemOutput(problem);
  const actions = problemButtons(problem);
  return (
    <>
      {output && !problem.cause.includes(output.replace(/\.$/, '')) && <p class="code">{shorten(output, 400)}</p>}
      {actions.length > 0 && <Buttons actions={actions} />}
    </>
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
