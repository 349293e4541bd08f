// The remotes that a pull request comes from and goes to, and the commands with which the user can open it manually.
import { t } from '@vscode/l10n';
import { pushRemoteOf, type Remote } from '../../git/remote';
import { shellLine } from '../../process/terminal-text';
import { UserError } from '../../sprint/problem';
import { aboutRepo } from '../../sprint/wording';
import { fullName } from '../../trackers/github/address';
import type { Hosted } from '../../trackers/github/sign-in';
import type { Shipment } from './shipment';

export interface Route {
  /** The remote that the sprint branch is pushed to. It may be a fork of `to`. */
  from: Remote;
  to: Remote;
  /** The base branch's name on `to`. */
  base: string;
}

/** Both ends of a route, on one GitHub server. */
export type RouteEnds = Record<'from' | 'to', Hosted>;

export async function routeOf({ repository, branch, base }: Shipment): Promise<Route | undefined> {
  const from = await pushRemoteOf(repository, branch.name);
  return from && { from, to: base.upstream?.remote ?? from, base: base.upstream?.name ?? base.name };
}

export async function requireRoute(shipment: Shipment): Promise<Route> {
  const route = await routeOf(shipment);
  if (route) return route;
  throw new UserError({
    kind: 'no-remote',
    cause: aboutRepo(t`There is no remote to push to.`, shipment.name),
    remedy: t`Add one with "git remote add origin URL", or merge locally instead.`,
  });
}

export function pushCommand({ repository, branch }: Shipment, { from }: Route): string {
  return shellLine(['git', '-C', repository.root, 'push', '--set-upstream', from.name, branch.name]);
}

export function manualPullRequest(
  { branch }: Shipment,
  { base }: Route,
  { from, to }: RouteEnds,
  { title, bodyFile }: { title: string; bodyFile: string },
): { command: string; url: string } {
  const head = fullName(from) === fullName(to) ? branch.name : `${from.owner}:${branch.name}`;
  const options = ['--repo', `${to.server.host}/${fullName(to)}`, '--base', base, '--head', head];
  const range = encodeURIComponent(`${base}...${head}`).replaceAll('%2F', '/').replaceAll('%3A', ':');
  return {
    command: shellLine(['gh', 'pr', 'create', ...options, '--title', title, '--body-file', bodyFile]),
    url: `${to.server.origin}/${fullName(to)}/compare/${range}?expand=1`,
  };
}
