// Files the Watcher's findings and epics as GitHub issues.
import { t } from '@vscode/l10n';
import { UserError } from '../../sprint/problem';
import { abridge, oneLine, shorten } from '../../sprint/text';
import { FINDING_LABEL, type Epic, type EpicDraft, type FiledFinding, type Filing } from '../filing';
import { withUserErrors } from './client';
import { markOf, withoutMarks } from './comments';
import { hasLabel, isDismissed, type GitHubIssue, type Issues } from './issues';
import { MAX_BODY_LENGTH } from './pulls';
import { EPIC_LABEL, requireIssue } from './scope';
import { PRIORITY_LABELS, storyId } from './stories';

const [TITLE_LENGTH, LABEL_LENGTH, CRITERIA_LENGTH] = [256, 50, 20_000];

export interface FilingQueue {
  /** The label of the issues that are ready for an agent. */
  label: string;
  /** The PRD whose children the builders take, if they take only those. */
  prd?: number;
}

export function githubFiling(connect: (signal: AbortSignal) => Issues, { label, prd }: FilingQueue): Filing {
  const connectToQueue = async (signal: AbortSignal) => {
    const issues = connect(signal);
    if (prd === undefined || (await withUserErrors(requireIssue(issues, prd))).state === 'open') return issues;
    throw new UserError({
      kind: 'closed-issue',
      cause: t`The PRD #${prd} is closed, so findings cannot be filed under it.`,
      remedy: t`Reopen it.`,
    });
  };
  return {
    async epics(signal) {
      const issues = await connectToQueue(signal);
      return (await withUserErrors(issues.list({ labels: EPIC_LABEL, state: 'open' }))).map(toEpic);
    },

    async makeEpic(draft, signal) {
      return toEpic(await withUserErrors(ensure(connect(signal), draft, [EPIC_LABEL])));
    },

    async findings(signal) {
      const issues = await connectToQueue(signal);
      const all = await withUserErrors(issues.list({ labels: FINDING_LABEL, state: 'all' }));
      return all.filter((issue) => !hasLabel(issue, EPIC_LABEL)).map(toFinding);
    },

    async file(draft, signal) {
      const issues = await connectToQueue(signal);
      const epic = Number(/^#(\d+)$/.exec(draft.epic ?? '')?.[1]) || undefined;
      const lead = [prd && `## Parent\n\n#${prd}\n\n## Finding`, epic && `Part of #${epic}.`].filter(Boolean);
      const boxes = abridge(
        draft.criteria.map((criterion) => `- [ ] ${oneLine(criterion)}`).join('\n'),
        CRITERIA_LENGTH,
      );
      const labels = [FINDING_LABEL, ...draft.labels, label, PRIORITY_LABELS[draft.priority - 1] ?? []].flat();
      const description = [...lead, draft.description].join('\n\n');
      const issue = await withUserErrors(ensure(issues, { ...draft, description }, labels, boxes));
      if (epic) await withUserErrors(issues.github.retrying(() => issues.addSubIssue(epic, issue)));
      return toFinding(issue);
    },
  };
}

/** Creates the issue, unless one with its key exists among the newest issues or under the first label. */
function ensure(
  issues: Issues,
  { key, title, description }: EpicDraft,
  labels: string[],
  boxes = '',
): Promise<GitHubIssue> {
  const mark = markOf('filed', key);
  const end = `\n\n${boxes && `## Acceptance criteria\n\n${boxes}\n\n`}${mark}`;
  const fields = {
    title: shorten(oneLine(title), TITLE_LENGTH),
    body: abridge(description, MAX_BODY_LENGTH - end.length) + end,
    labels: [...new Set(labels.map((name) => shorten(oneLine(name), LABEL_LENGTH)))],
  };
  return issues.github.retrying(async () => {
    // GitHub drops the labels of someone who may not push, and says nothing.
    const candidates = [...(await issues.newest(100)), ...(await issues.list({ labels: labels[0], state: 'all' }))];
    return candidates.find(({ body }) => body.includes(mark)) ?? issues.create(fields);
  });
}

function toEpic({ number, title, body }: GitHubIssue): Epic {
  return { id: `#${number}`, title, description: withoutMarks(body) };
}

function toFinding(issue: GitHubIssue): FiledFinding {
  const state = issue.state === 'open' ? 'open' : isDismissed(issue) ? 'dismissed' : 'done';
  return { story: storyId(issue), title: issue.title, state, url: issue.html_url };
}
