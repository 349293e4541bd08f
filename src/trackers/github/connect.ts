// Signs in to the GitHub repository that a sprint's `tracker` names.
import { t } from '@vscode/l10n';
import { UserError } from '../../sprint/problem';
import type { GitHubSource } from '../../sprint/tracking/tracker-schemas';
import type { Filing } from '../filing';
import type { FilingAccess, Tracker, TrackerAccess, TrackerProject } from '../tracker';
import { GitHub } from './client';
import { githubFiling } from './filing';
import { Issues } from './issues';
import { ResponseCache } from './response-cache';
import { commandSignIn, type SignIn } from './sign-in';
import { githubSettings, serverOfSource } from './source';
import { GitHubTracker } from './tracker';

export async function open(project: TrackerProject, source: GitHubSource, access: TrackerAccess): Promise<Tracker> {
  const connect = await signInTo(project, source, access);
  return new GitHubTracker(connect(access.signal), source, githubSettings(project.config));
}

export async function openFiling(project: TrackerProject, source: GitHubSource, access: FilingAccess): Promise<Filing> {
  const { label } = githubSettings(project.config);
  const { signal } = new AbortController();
  return githubFiling(await signInTo(project, source, { ...access, signal }), { label, prd: source.prd });
}

/** Returns a function that connects. Each connection works until its signal aborts. */
export async function signInTo(
  { secrets }: Pick<TrackerProject, 'secrets'>,
  source: GitHubSource,
  { onWait, ...access }: TrackerAccess,
  signIn: SignIn = commandSignIn(),
): Promise<(signal: AbortSignal) => Issues> {
  const server = serverOfSource(source);
  if (!server) {
    const remedy = t`Set "server" to a URL such as "https://github.example.com".`;
    throw new UserError({
      kind: 'invalid-input',
      cause: t`"${source.server ?? ''}" is not the address of a server.`,
      remedy,
    });
  }
  const token = access.token ?? (await signIn.tokenFor(server, access.signal));
  if (token === undefined) {
    const remedy =
      source.server === undefined
        ? t`Sign in to GitHub in the editor, run "gh auth login", or set GH_TOKEN.`
        : t`Sign in to GitHub in the editor, run "gh auth login", or set GH_TOKEN and GITHUB_SERVER_URL.`;
    throw new UserError({ kind: 'no-token', cause: t`You are not signed in to ${server.host}.`, remedy });
  }
  secrets.learnToken(token);
  const [owner = '', repo = ''] = source.repo.split('/');
  const cache = new ResponseCache();
  return (signal) => new Issues(new GitHub({ server, token, signal, onWait, cache }), { owner, repo });
}
