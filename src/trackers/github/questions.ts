// The questions that lead from the repository's remotes to an issue to start from.
import { t } from '@vscode/l10n';
import { currentBranch } from '../../git/checkout';
import { namedRemote, remoteNames, remoteOf } from '../../git/remote';
import type { Repository } from '../../git/repository';
import { requireYes, type PromptChoice, type Prompter } from '../../protocol/prompter';
import { UserError } from '../../sprint/problem';
import { Secrets } from '../../sprint/secrets';
import { defaultBranch } from '../../sprint/stories/stories';
import { duration, listed, oneLine, shorten } from '../../sprint/text';
import type { GitHubSource } from '../../sprint/tracking/tracker-schemas';
import { readConfig } from '../../store/config-file';
import type { QuestionContext, SprintDraft } from '../definition';
import { NOTHING_KNOWN } from '../tracker';
import { fullName, PUBLIC_HOST } from './address';
import { withUserErrors } from './client';
import { signInTo } from './connect';
import type { GitHubIssue, Issues } from './issues';
import { requireIssue } from './scope';
import { locate, type SignIn } from './sign-in';
import { githubSettings } from './source';
import { GitHubTracker } from './tracker';

const TITLE = t`Start from GitHub Issue`;

export interface IssueChoices {
  /** The owner and name of a repository that a remote leads to. */
  repo?: string;
  number?: number;
  /** Whether the issue with that number is a PRD. */
  prd?: boolean;
  /** Whether to take every issue that has the label. */
  labelled?: boolean;
}

/** Asks for whatever `choices` leave open, and reads the issues. */
export async function draftSprint(
  context: QuestionContext,
  repository: Repository | undefined,
  { repo: name, number, prd, labelled }: IssueChoices,
): Promise<SprintDraft> {
  const repo = await whichRepo(repository ? await findRepos(repository, context.signIn) : [], context.prompt, name);
  if (number) return readDraft(context, { ...repo, [prd ? 'prd' : 'issue']: number });
  return readDraft(context, labelled ? repo : await whichIssue(context, repo));
}

function readDraft(context: QuestionContext, source: GitHubSource): Promise<SprintDraft> {
  const settings = githubSettings(readConfig(context.workspace));
  return readWithProgress(context, source, async (issues) => {
    const number = source.issue ?? source.prd;
    const issue = number === undefined ? undefined : await requireIssue(issues, number);
    if (issue?.state === 'closed')
      throw new UserError({
        kind: 'closed-issue',
        cause: t`#${issue.number} is closed.`,
        remedy: t`Reopen it, or start from another issue.`,
      });
    const { items, goal } = await new GitHubTracker(issues, source, settings).list(NOTHING_KNOWN);
    if (!issue) return { project: `Issues of ${source.repo}`, branchName: 'ralph/issues', tracker: source, items };
    const project = oneLine(issue.title);
    const branchName = defaultBranch(`${issue.number} ${project}`);
    return { project, description: goal, branchName, tracker: source, items };
  });
}

function readWithProgress<T>(
  { prompt, signIn }: QuestionContext,
  source: GitHubSource,
  work: (issues: Issues) => Promise<T>,
): Promise<T> {
  return prompt.progress(`Reading ${source.repo}`, async (report, signal) => {
    const onWait = (seconds: number) => report(`Waiting ${duration(seconds * 1000)} for GitHub's rate limit`);
    const connect = await signInTo({ secrets: new Secrets({}) }, source, { signal, onWait }, signIn);
    return withUserErrors(work(connect(signal)));
  });
}

/** Finds the GitHub repositories behind the remotes, with the usual remote's first. It contacts no server. */
async function findRepos(repository: Repository, signIn: SignIn): Promise<GitHubSource[]> {
  const found = new Map<string, GitHubSource>();
  const usual = await remoteOf(repository, await currentBranch(repository));
  const names = await remoteNames(repository);
  for (const remote of [usual, ...(await Promise.all(names.map((name) => namedRemote(repository, name))))]) {
    const hosted = remote && (await locate(remote, signIn, new AbortController().signal));
    if (!hosted) continue;
    const { host, origin } = hosted.server;
    const repo = fullName(hosted);
    found.set(`${host}/${repo}`, { kind: 'github', repo, ...(host !== PUBLIC_HOST && { server: origin }) });
  }
  return [...found.values()];
}

async function whichRepo(repos: GitHubSource[], prompt: Prompter, wanted?: string): Promise<GitHubSource> {
  const [first] = repos;
  if (!first) {
    const remedy = t`Add one with "git remote add origin URL", or start from a Markdown file.`;
    throw new UserError({ kind: 'no-remote', cause: t`This repository has no remote on GitHub.`, remedy });
  }
  if (wanted !== undefined) {
    const named = repos.find(({ repo }) => repo.toLowerCase() === wanted.toLowerCase());
    if (named) return named;
    const remedy = `Add one with "git remote add", or use ${listed(repos.map(({ repo }) => repo))}.`;
    throw new UserError({ kind: 'no-remote', cause: `No remote points to ${wanted}.`, remedy });
  }
  if (repos.length === 1 || !prompt.canAsk) return first;
  const choices = repos.map((value) => ({ value, label: value.repo, detail: value.server }));
  return prompt.choose({ title: TITLE, hint: t`Which repository has the issues?` }, choices);
}

async function whichIssue(context: QuestionContext, repo: GitHubSource): Promise<GitHubSource> {
  const { workspace, prompt } = context;
  if (!prompt.canAsk)
    throw new UserError({
      kind: 'needs-terminal',
      cause: 'Cannot ask which issue to start from, because there is no terminal.',
      remedy: 'Specify an issue number, a file or --labelled.',
    });
  const { label } = githubSettings(readConfig(workspace));
  const choicesOf = async (labels?: string) =>
    (await readWithProgress(context, repo, (issues) => issues.list({ labels, state: 'open' }))).map(issueChoice);
  const queue = {
    value: undefined,
    label: t`Every issue labelled ${label}`,
    detail: t`This includes issues that get the label later.`,
  };

  let choices: PromptChoice<number | undefined>[] = await choicesOf(label);
  if (choices.length > 0) choices.push(queue);
  else {
    const hint = t`No open issue of ${repo.repo} is labelled ${label}.`;
    await requireYes(prompt, { title: TITLE, hint }, { label: t`Show all open issues` });
    choices = await choicesOf();
  }
  if (choices.length === 0)
    throw new UserError({
      kind: 'nothing-to-do',
      cause: t`${repo.repo} has no open issue.`,
      remedy: t`Create an issue there first.`,
    });
  const answer = await prompt.choose({ title: TITLE, hint: t`Which issue of ${repo.repo}?` }, choices);
  if (answer === undefined) return repo;

  const kind = await prompt.choose<'issue' | 'prd'>({ title: TITLE, hint: t`What is #${answer}?` }, [
    {
      value: 'issue',
      label: t`A single issue`,
      detail: t`Each unticked box is a story. An issue with no boxes is one story.`,
    },
    {
      value: 'prd',
      label: t`A PRD`,
      detail: t`Uses its sub-issues, and the labelled issues that name it under "## Parent".`,
    },
  ]);
  return { ...repo, [kind]: answer };
}

function issueChoice({ number, title, body }: GitHubIssue): PromptChoice<number> {
  const opening = oneLine(body.slice(0, 1000).replace(/^#+ .*|^\s*[-*+] \[[ xX]\].*/gm, ''));
  return { value: number, label: `#${number} ${oneLine(title)}`, detail: shorten(opening, 100) || undefined };
}
