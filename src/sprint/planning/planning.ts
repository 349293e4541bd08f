// The tickets and the plan, as every screen shows them.
import { t } from '@vscode/l10n';
import type { NewProblem } from '../problem';
import type { Story } from '../stories/stories';
import { listed, oneLine } from '../text';
import type { CheckChange } from './check-proposal';
import type { Plan, PlanEffect } from './plan';
import type { Ticket } from './ticket';
import type { TicketProgress } from './ticket-schema';

/** Stands for the plan in a list of ticket ids, such as `Planning.busy`. No ticket id starts with a dot. */
export const PLAN_SUBJECT = '.plan';

export type ShownTicket = TicketProgress & Pick<Ticket, 'id' | 'title' | 'state'> & { problem?: NewProblem };
export type ShownPlan = Pick<Plan, 'summary' | 'splits' | 'tickets' | 'fromReview'> &
  Pick<PlanEffect, 'order' | 'removed' | 'rewired' | 'faults'> & {
    /** An approval sends this back, to identify the version of the plan that the user saw. */
    digest: string;
    checks?: CheckChange[];
  };

export interface Planning {
  tickets: ShownTicket[];
  /** Set while a plan is waiting for the user's decision. */
  plan?: ShownPlan | { problem: NewProblem };
  /** The tickets, and the plan, that an agent is at work on. */
  busy: string[];
}

/** A labelled part of what the user approves. */
export interface ApprovalDetail {
  label: string;
  text: string;
  isCode?: boolean;
}

/** Returns what the user approves with a story, other than its text. Commands and globs are never shortened. */
export function approvalDetails(story: Story): ApprovalDetail[] {
  const { repo, dependsOn, establishesCheck, check, mayChange, browser } = story;
  return [
    ...(repo === undefined ? [] : [{ label: t`In`, text: repo }]),
    ...(dependsOn.length > 0 ? [{ label: t`After`, text: dependsOn.join(', ') }] : []),
    ...(establishesCheck
      ? [{ label: t`Goes first`, text: t`to make the check pass, and may change any guarded file` }]
      : []),
    ...(browser ? [{ label: t`Gets`, text: t`the dev server, and a browser` }] : []),
    ...(check === undefined ? [] : [{ label: t`Runs`, text: revealInvisible(check), isCode: true }]),
    ...mayChange.map((glob) => ({ label: t`May change`, text: revealInvisible(glob), isCode: true })),
  ];
}

export function checkHeading({ repo }: CheckChange): string {
  return repo === '' ? t`The plan proposes a new check` : t`The plan proposes a new check for ${repo}`;
}

/** Returns what the user approves with a proposed check. */
export function checkDetails({ reason, current, checkScript, testScript }: CheckChange): ApprovalDetail[] {
  const command = (label: string, text: string) => ({ label, text: revealInvisible(text), isCode: true });
  return [
    { label: t`Why`, text: revealInvisible(oneLine(reason)) },
    current === null ? { label: t`Now`, text: t`no check` } : command(t`Now`, current),
    command(t`Proposed`, checkScript),
    testScript === undefined ? { label: t`Tests`, text: t`the whole check` } : command(t`Tests`, testScript),
  ];
}

/** An approval takes the proposed checks only if it gives this code, which is shown with them and changes with them. */
export function checkCode({ digest }: Pick<ShownPlan, 'digest'>): string {
  return digest.slice(0, 8);
}

/** Writes invisible and text-reordering characters as <U+XXXX>, since a shell acts on what the user could not see. */
function revealInvisible(code: string): string {
  const nameOf = (character: string) => character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0') ?? '';
  return code.replace(/(?![\t\n])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{DI}]/gu, (character) => `<U+${nameOf(character)}>`);
}

/** Describes what the plan does to the sprint's existing stories. */
export function describeRemovals({ splits, removed, rewired }: ShownPlan): string | undefined {
  if (removed.length === 0) return undefined;
  if (splits === undefined)
    return t`The plan removes ${listed(removed, 20)}. A copy of the current sprint is saved in the archive.`;
  const dependants = listed(rewired.map(([id]) => id));
  return dependants
    ? t`These stories replace ${splits}, also in the dependencies of ${dependants}.`
    : t`These stories replace ${splits}.`;
}
