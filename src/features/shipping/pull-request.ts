// Pushes one repository's sprint branch, and opens its pull request. Every step is safe to repeat.
import path from 'node:path';
import { t } from '@vscode/l10n';
import type { RemoteAccess } from '../../git/remote';
import { branchLabel } from '../../project/repos/repos';
import { sprintReport, type ReportFacts, type ReportScope } from '../../sprint/history/sprint-report';
import { inline, withoutClosing } from '../../sprint/markdown';
import type { NewProblem } from '../../sprint/problem';
import { shortCommit, duration, oneLine, shorten } from '../../sprint/text';
import { Journal } from '../../store/journal';
import { repoSuffix, sprintFolder } from '../../store/paths';
import { fullName, isRunByGitHub } from '../../trackers/github/address';
import { GitHub, GitHubError } from '../../trackers/github/client';
import { bodyWith, ensurePullRequest } from '../../trackers/github/pulls';
import { locate, type Hosted, type SignIn } from '../../trackers/github/sign-in';
import { closingLines } from './closes';
import { push } from './push';
import { writeReport } from './report';
import { manualPullRequest, pushCommand, requireRoute, type Route, type RouteEnds } from './route';
import type { Shipment, ShipResult } from './shipment';

const TITLE_LENGTH = 200;

export interface ShipContext extends Pick<RemoteAccess, 'signal' | 'user'> {
  signIn: SignIn;
  say: (step: string) => void;
}

export async function shipAsPullRequest(
  workspace: string,
  shipment: Shipment,
  facts: ReportFacts,
  context: ShipContext,
): Promise<ShipResult> {
  const { signal, user, signIn, say } = context;
  const named = branchLabel(shipment);
  const route = await requireRoute(shipment);
  const { ends, token } = await findGitHub(route, context);
  const accessTo = (end: Hosted | undefined): RemoteAccess => {
    const login = end?.isHttp && token !== undefined ? { origin: end.server.origin, token } : undefined;
    return { signal, user, login };
  };

  say(`Pushing ${named} to ${route.from.name}`);
  const pushed = await push(shipment, route, { from: accessTo(ends?.from), to: accessTo(ends?.to) });
  const { warnings } = pushed;
  if (pushed.kind === 'refused') return { kind: 'left', problem: pushed.problem };
  if (pushed.kind === 'has-it')
    return { kind: 'shipped', text: t`${route.base} on ${route.to.name} already has the work of ${named}.` };

  if (pushed.kind === 'pushed') {
    const text = t`Pushed ${named} (${shortCommit(shipment.tip.commit)}) to ${route.from.name}.`;
    new Journal(workspace, shipment.branch.name).append({ type: 'shipped', text });
  }

  const onWait = (seconds: number) => say(`Waiting ${duration(seconds * 1000)} for GitHub's rate limit`);
  // Only the first repository's pull request closes the issues.
  const closing =
    ends && token !== undefined && shipment.name === facts.repos[0]?.name
      ? await closingLines(workspace, facts.board, shipment, ends.to, { signIn, signal, onWait })
      : '';
  const { title, report } = titleAndBody(shipment, facts, { warnings, closing, home: ends?.to });
  const leaveToUser = (problem: NewProblem): ShipResult => {
    const file = `${sprintFolder(shipment.branch.name)}/pull-request${repoSuffix(shipment.name)}.md`;
    writeReport(workspace, file, bodyWith(report));
    const opening = ends && manualPullRequest(shipment, route, ends, { title, bodyFile: path.join(workspace, file) });
    const commands = [
      ...(pushed.kind === 'pushed' ? [] : [pushCommand(shipment, route)]),
      opening?.command ?? `# On your git server, request a merge into ${route.base}, with the text in ${file}`,
    ];
    return { kind: 'left', problem, warnings, commands, url: pushed.kind === 'pushed' ? opening?.url : undefined };
  };
  if (pushed.kind === 'failed') {
    const { problem } = pushed;
    const lacksLogin = ends?.from.isHttp && token === undefined;
    const cause = t`${problem.cause} You are not signed in to ${ends?.from.server.host ?? ''}.`;
    return leaveToUser(lacksLogin ? { ...problem, cause, remedy: signIn.remedy } : problem);
  }
  if (!ends) {
    const cause = t`Pushed ${named} to ${route.from.name}, but did not open a pull request: the remote is not a GitHub server that you are signed in to.`;
    return leaveToUser({ kind: 'no-token', cause, remedy: t`Open the pull request yourself.` });
  }
  const { server } = ends.to;
  if (token === undefined) {
    const cause = t`Pushed ${named} to ${route.from.name}, but did not open a pull request: you are not signed in to ${server.host}.`;
    return leaveToUser({ kind: 'no-token', cause, remedy: signIn.remedy });
  }

  say(`Opening a pull request for ${named}`);
  try {
    const { number, url, isNew } = await ensurePullRequest(new GitHub({ server, token, signal, onWait }), {
      title,
      report,
      head: { ...ends.from, branch: shipment.branch.name },
      base: { ...ends.to, branch: route.base },
    });
    return {
      kind: 'shipped',
      text: isNew ? t`Opened pull request #${number} for ${named}.` : t`Updated pull request #${number} for ${named}.`,
      url,
      warnings,
    };
  } catch (error) {
    if (!(error instanceof GitHubError)) throw error;
    const cause = t`Pushed ${named} to ${route.from.name}, but could not open a pull request. ${error.message}`;
    return leaveToUser({ kind: 'server-refused', cause, remedy: remedyFor(error, signIn) });
  }
}

/** Returns `ends` only if both remotes are on the same server, and that is known to be GitHub. */
async function findGitHub(
  route: Route,
  { signIn, signal }: ShipContext,
): Promise<{ ends?: RouteEnds; token?: string }> {
  const [from, to] = await Promise.all([route.from, route.to].map((remote) => locate(remote, signIn, signal)));
  if (!from || from.server.host !== to?.server.host) return {};
  const token = await signIn.tokenFor(to.server, signal);
  const isNamed = signIn.servers.some(({ host }) => host === to.server.host);
  return token !== undefined || isNamed || isRunByGitHub(to.server) ? { ends: { from, to }, token } : {};
}

function titleAndBody(
  { name, branch }: Shipment,
  facts: ReportFacts,
  { warnings, closing, home }: { warnings: readonly string[]; closing: string; home?: RouteEnds['to'] },
) {
  const repos = facts.repos.map((repo) => ({ ...repo, warnings: [...repo.warnings, ...warnings] }));
  const lead = closing && `${closing}\n`;
  const ticketLink: ReportScope['ticketLink'] = home && (({ text }) => newIssueLink(home, facts.mask(text)));
  return {
    title: withoutClosing(shorten(oneLine(facts.mask(facts.board.project)), TITLE_LENGTH)) || branch.name,
    report: (room: number) =>
      lead + sprintReport({ ...facts, repos }, { repo: name, room: room - lead.length, ticketLink }),
  };
}

/** GitHub refuses an address of about 8 KB. A finding has at most 500 characters, which always fit. */
function newIssueLink(home: RouteEnds['to'], finding: string): string {
  const query = new URLSearchParams({ title: shorten(finding, 80), body: inline(finding) });
  return `${home.server.origin}/${fullName(home)}/issues/new?${String(query)}`;
}

function remedyFor({ status, isUnclear }: GitHubError, signIn: SignIn): string {
  if (isUnclear) return t`Close the sprint again later. If the pull request was already opened, it is reused.`;
  if (status === 401) return signIn.remedy;
  return status === 403 || status === 404
    ? t`Make sure that your token has permission to open pull requests there, and close the sprint again.`
    : t`Fix the problem, and close the sprint again.`;
}
