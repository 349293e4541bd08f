import { t } from '@vscode/l10n';
import type { BlockedPath } from './journal/attempt-schemas';
import type { Problem, ProblemKind } from './problem';

/** One thing that Doctor looked at. */
export interface DoctorFinding {
  subject: string;
  /** A `warning` does not prevent a run. */
  status: 'ok' | 'warning' | 'failed';
  message: string;
  remedy?: string;
  place?: Problem['place'];
  kind?: ProblemKind;
  /** A command that the user can run to fix the problem. */
  command?: { title: string; line: string };
  /** The paths that the sandbox kept a script from. */
  blocked?: BlockedPath[];
  /** Relative to the workspace. */
  log?: string;
}

export function findingOf(subject: string, { cause, remedy, place, kind }: Problem): DoctorFinding {
  return { subject, status: 'failed', message: cause, remedy, place, kind };
}

export function summarizeDoctorFindings(findings: readonly DoctorFinding[]): string {
  const failed = findings.filter(({ status }) => status === 'failed').length;
  if (failed > 0) return failed === 1 ? t`1 problem needs to be fixed.` : t`${failed} problems need to be fixed.`;
  return findings.some(({ status }) => status === 'warning')
    ? t`There are warnings, but you can start a run.`
    : t`No problems found.`;
}
