import { t } from '@vscode/l10n';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { FINDING_STATES } from '../../../src/sprint/watcher/view';
import type { Finding } from '../../../src/sprint/watcher/watch';
import { Button, Icon } from '../../controls';
import { useBoardContext } from '../desk';
import { Pending } from '../detail/fold';
import { useReply } from '../requests';
import { Link } from '../tool';

const ICONS = { Bug: 'bug', Improvement: 'lightbulb', Feature: 'sparkle' };

export function Findings({ findings, onStory }: { findings: Finding[]; onStory: (id: string) => void }): JSX.Element {
  return (
    <ul class="findings">
      {findings.map((finding) => (
        <Row key={finding.id} finding={finding} onStory={onStory} />
      ))}
    </ul>
  );
}

function Row({ finding, onStory }: { finding: Finding; onStory: (id: string) => void }) {
  const { options, cards } = useBoardContext();
  const [isOpen, setOpen] = useState(false);
  const { id, title, type, route, state, filed } = finding;
  const mayApprove = options.canAct && (state === 'inbox' || (state === 'dismissed' && !filed));
  return (
    <li aria-label={`${id}: ${title}, ${FINDING_STATES[state]}`}>
      <div class="line headline">
        <button type="button" class="line unfold" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <Icon name={isOpen ? 'chevron-down' : 'chevron-right'} />
          <Icon name={state === 'fixed' ? 'pass' : ICONS[type]} tone={state === 'fixed' ? 'good' : 'quiet'} />
          <span class="quiet id">{id}</span>
          <span class="title">
            {title} <span class="quiet repo">{route}</span>
          </span>
        </button>
        <div class="buttons">
          {state !== 'inbox' && <span class="quiet">{FINDING_STATES[state]}</span>}
          {filed && cards.has(filed.story) && (
            <Link text={t`Story ${filed.story}`} onPress={() => onStory(filed.story)} />
          )}
          {mayApprove && (
            <Button
              look={state === 'inbox' ? 'primary' : 'link'}
              action={{ title: t`Approve`, command: 'approveFindings', finding: id }}
            />
          )}
          {mayApprove && state === 'inbox' && (
            <Button look="secondary" action={{ title: t`Dismiss`, command: 'dismissFindings', finding: id }} />
          )}
        </div>
      </div>
      {isOpen && <FindingDetails finding={finding} />}
    </li>
  );
}

function FindingDetails({ finding }: { finding: Finding }) {
  const { id, type, domain, urgency, epic, viewports, steps, expected, evidence, screenshots, failedFixes } = finding;
  return (
    <div class="particulars">
      <p class="quiet">{[type, domain, urgency, epic, ...viewports].join(' · ')}</p>
      {failedFixes.length > 0 && (
        <p>{t`These stories landed, but did not fix the problem: ${failedFixes.join(', ')}.`}</p>
      )}
      <h3>{t`Steps`}</h3>
      <ol>
        {steps.map((step, index) => (
          <li key={index}>{step}</li>
        ))}
      </ol>
      <h3>{t`Expected`}</h3>
      <p>{expected}</p>
      <h3>{t`Evidence`}</h3>
      <p class="prose">{evidence}</p>
      <div class="screenshots">
        {screenshots.map((name) => (
          <Screenshot key={name} finding={id} name={name} />
        ))}
      </div>
    </div>
  );
}

function Screenshot({ finding, name }: { finding: string; name: string }) {
  const { act } = useBoardContext();
  const params = { finding, name };
  const reply = useReply('evidence', params);
  return (
    <button type="button" title={t`Open the screenshot`} onClick={() => void act('openEvidence', params)}>
      {reply?.value === undefined ? <Pending reply={reply} /> : <img src={reply.value} alt={t`A screenshot`} />}
    </button>
  );
}
