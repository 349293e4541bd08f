import { t } from '@vscode/l10n';
import type { JSX } from 'preact';
import type { SidebarState } from '../../src/protocol/folder-state';
import { isFinished, type Board } from '../../src/sprint/board';
import { listed } from '../../src/sprint/text';
import { describeDelivery } from '../../src/sprint/wording';
import { Button, Icon } from '../controls';
import { LoopButtons, Progress } from '../loop';
import { WatcherLines } from './watcher';

export function Header({ state }: { state: SidebarState }): JSX.Element {
  const { folder, board, problem, isTrusted, lanes = 1 } = state;
  const name = [board?.project, folder?.name].find(Boolean);
  return (
    <header>
      <div class="line heading">
        <h1 class="clipped" title={[name, board?.description].filter(Boolean).join('\n\n')}>
          {name}
        </h1>
        {board && isTrusted && <LoopButtons board={board} canStart={!problem} />}
      </div>
      {board && board.cards.length > 0 && <Progress board={board} />}
      {board && lanes > 1 && <LanesLine lanes={lanes} canAct={isTrusted} />}
      {folder?.isOneOfMany && (
        <div class="line">
          <Icon name="root-folder" tone="quiet" />
          <Button look="link" label={folder.name} action={{ title: t`Choose Folder…`, command: 'chooseFolder' }} />
        </div>
      )}
      {state.watcher && <WatcherLines watcher={state.watcher} />}
      {board && <SprintGuidance board={board} />}
      {board && <BranchLine board={board} state={state} />}
    </header>
  );
}

function LanesLine({ lanes, canAct }: { lanes: number; canAct: boolean }) {
  const label = t`${lanes} lanes`;
  return (
    <div class="line quiet">
      <Icon name="layers" />
      {canAct ? <Button look="link" label={label} action={{ title: t`Set Lanes…`, command: 'setLanes' }} /> : label}
    </div>
  );
}

function SprintGuidance({ board }: { board: Board }) {
  const latest = board.guidance.at(-1);
  if (!latest) return null;
  return (
    <div class="line quiet" title={board.guidance.map(({ text }) => text).join('\n\n')}>
      <Icon name="person" />
      <span class="clipped">{describeDelivery(latest, isFinished(board))}</span>
    </div>
  );
}

function BranchLine({ board, state }: { board: Board; state: SidebarState }) {
  const { isOnBranch, checkedOutIn = [], isTrusted: canAct } = state;
  const hasLanded = board.cards.some(({ landed }) => landed?.changed);
  const landing = hasLanded ? t`Landed on ${board.branch}` : t`Lands on ${board.branch}`;
  const where = isOnBranch ? `${landing}, ${t`checked out`}` : landing;
  return (
    <>
      <div class="line quiet">
        <Icon name="git-branch" />
        <span class="clipped" title={where}>
          {where}
        </span>
      </div>
      {!isOnBranch && checkedOutIn.length > 0 && (
        <p class="quiet">{t`Checked out only in ${listed(checkedOutIn, 3)}`}</p>
      )}
      {hasLanded && canAct && (
        <div class="buttons">
          <Button look="link" action={{ title: t`Review Sprint`, command: 'reviewSprint' }} />
          {!isOnBranch && (
            <Button look="link" action={{ title: t`Switch to Sprint Branch`, command: 'switchToSprintBranch' }} />
          )}
        </div>
      )}
    </>
  );
}
