// Reads which issues a sprint works through, and in what order. Nothing here is kept between calls.
import { t } from '@vscode/l10n';
import { UserError } from '../../sprint/problem';
import type { GitHubSource } from '../../sprint/tracking/tracker-schemas';
import { fullName } from './address';
import { byNumber, hasLabel, referenceTo, type GitHubIssue, type Issues } from './issues';

export const EPIC_LABEL = 'epic';

export interface IssueScope {
  /** Each issue comes after the members that block it. */
  members: GitHubIssue[];
  /** Maps each open member's number to the issues that block it on GitHub. */
  blockers: Map<number, GitHubIssue[]>;
  prd?: GitHubIssue;
  /** A sentence for each open child that the sprint cannot work on. */
  leftOut: string[];
}

export async function readScope(issues: Issues, source: GitHubSource, label: string): Promise<IssueScope> {
  if (source.issue !== undefined)
    return { members: [await requireIssue(issues, source.issue)], blockers: new Map(), leftOut: [] };
  if (source.prd !== undefined) return readPrd(issues, await requireIssue(issues, source.prd), label);

  const ready = await issues.list({ labels: label, state: 'open' });
  const parents = new Set(ready.map((issue) => issues.parentOf(issue)));
  const members = ready.filter(
    (one) => !hasLabel(one, EPIC_LABEL) && !hasOpenChildren(one) && !parents.has(one.number),
  );
  return { ...(await inOrder(issues, members)), leftOut: [] };
}

export async function requireIssue(issues: Issues, number: number): Promise<GitHubIssue> {
  const issue = await issues.get(number);
  if (issue) return issue;
  throw new UserError({
    kind: 'not-found',
    cause: t`${fullName(issues.repo)} has no issue #${number}.`,
    remedy: t`It may be a pull request, or have been moved or deleted. Start from another issue.`,
  });
}

async function readPrd(issues: Issues, prd: GitHubIssue, label: string): Promise<IssueScope> {
  // An issue that names the PRD must have been written or edited after the PRD was created.
  const labelled = await issues.list({ labels: label, state: 'all', since: prd.created_at });
  const naming = labelled.filter((issue) => issue.id !== prd.id && issues.parentOf(issue) === prd.number);
  const subIssues = await issues.subIssues(prd);
  const children = [...new Map([...naming, ...subIssues].map((one) => [one.id, one])).values()];
  if (children.length === 0) {
    throw new UserError({
      kind: 'nothing-to-do',
      cause: t`The PRD #${prd.number} has no child issues.`,
      remedy: t`Add sub-issues to it, or add the label ${label} to issues that name #${prd.number} under a "## Parent" heading. Or start from the PRD as a single issue.`,
    });
  }
  const open = children.filter(({ state }) => state === 'open');
  if (prd.state === 'closed' && open.length > 0)
    throw new UserError({
      kind: 'closed-issue',
      cause: t`The PRD #${prd.number} has been closed.`,
      remedy: t`Reopen it to continue.`,
    });

  const isElsewhere = (child: GitHubIssue) => child.repository_url !== prd.repository_url;
  const leftOut = open.filter((child) => isElsewhere(child) || hasOpenChildren(child));
  const members = children.filter((child) => !isElsewhere(child) && !leftOut.includes(child)).sort(byNumber);
  const describe = (child: GitHubIssue) =>
    isElsewhere(child)
      ? `${referenceTo(child, prd)} is in another repository, so it needs a sprint of its own. #${prd.number} stays open until that issue is closed.`
      : `${referenceTo(child, prd)} has sub-issues of its own, so it needs a sprint of its own. #${prd.number} stays open until that issue is closed.`;
  const hasHidden = hasOpenChildren(prd) && subIssues.length < (prd.sub_issues_summary?.total ?? 0);
  const hidden = hasHidden ? [`#${prd.number} has sub-issues that your token cannot see, so it stays open.`] : [];
  return { ...(await inOrder(issues, members)), prd, leftOut: [...leftOut.map(describe), ...hidden] };
}

async function inOrder(issues: Issues, all: readonly GitHubIssue[]): Promise<Pick<IssueScope, 'members' | 'blockers'>> {
  const blockers = new Map<number, GitHubIssue[]>();
  for (const issue of all) if (issue.state === 'open') blockers.set(issue.number, await issues.blockers(issue));
  const waiting = new Map(all.map((issue) => [issue.id, issue]));
  const place = ({ id }: GitHubIssue): GitHubIssue[] => {
    const issue = waiting.get(id);
    waiting.delete(id);
    return issue ? [...(blockers.get(issue.number) ?? []).toSorted(byNumber).flatMap(place), issue] : [];
  };
  return { members: all.flatMap(place), blockers };
}

function hasOpenChildren({ sub_issues_summary: summary }: GitHubIssue): boolean {
  return summary ? summary.completed < summary.total : false;
}
