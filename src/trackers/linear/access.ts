// Linear's address and key come from the user's environment, so that no file in a repository can send the key
// elsewhere.
import { t } from '@vscode/l10n';
import { UserError } from '../../sprint/problem';
import { unlessBlank } from '../../sprint/text';
import type { LinearSettings, LinearSource } from '../../sprint/tracking/tracker-schemas';
import { isLoopback, type TrackerProject } from '../tracker';

export const KEY_VARIABLE = 'LINEAR_API_KEY';
/** The key's name in the editor's secret storage. */
export const KEY_SECRET = 'linear.apiKey';
const URL_VARIABLE = 'LINEAR_API_URL';
const USUAL_URL = 'https://api.linear.app/graphql';

type Variables = Readonly<Record<string, string | undefined>>;

export function urlIn(env: Variables): URL {
  const url = URL.parse(unlessBlank(env[URL_VARIABLE]) ?? USUAL_URL);
  const isSafe = url?.protocol === 'https:' || (url?.protocol === 'http:' && isLoopback(url));
  if (url && isSafe && !url.username && !url.password) return url;
  throw new UserError({
    kind: 'invalid-input',
    cause: t`Linear's address is not valid: ${URL_VARIABLE} must be an https URL with no password, or an http URL of this machine.`,
    remedy: t`Fix the value, or unset it to use ${USUAL_URL}.`,
  });
}

/** A key must be valid in an HTTP header. An OAuth token is given as "Bearer …". */
export function looksLikeKey(text: string): boolean {
  return /^(Bearer )?[!-~]{1,500}$/.test(text);
}

/** A sprint keeps the team and project that it began with, even if the user has connected others since. */
export function linearSettings(
  { tracker }: TrackerProject['config'],
  { teamId, projectId }: LinearSource,
): LinearSettings | undefined {
  if (tracker?.kind !== 'linear') return undefined;
  return teamId === undefined ? tracker : { ...tracker, teamId, projectId };
}
