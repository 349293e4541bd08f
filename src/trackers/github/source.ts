// These functions read a sprint's source and the settings. They make no request to GitHub.
import { t } from '@vscode/l10n';
import { githubSettingsSchema, type GitHubSettings, type GitHubSource } from '../../sprint/tracking/tracker-schemas';
import type { TrackerProject } from '../tracker';
import { PUBLIC_HOST, serverAt, type Server } from './address';

export function githubSettings({ tracker }: TrackerProject['config']): GitHubSettings {
  return tracker?.kind === 'github' ? tracker : githubSettingsSchema.parse({ kind: 'github' });
}

export function serverOfSource({ server = PUBLIC_HOST }: GitHubSource): Server | undefined {
  return serverAt(server);
}

export function describeWrites({ repo, issue, prd }: GitHubSource, config: TrackerProject['config']): string {
  const { closeBy } = githubSettings(config);
  return [
    t`Ralph Sprint will write to ${repo} on GitHub, as you.`,
    issue
      ? t`It will tick the boxes of #${issue} as their work lands.`
      : prd
        ? t`It will tick the boxes of each child of #${prd} as their work lands.`
        : t`It will tick the boxes of each labelled issue as their work lands.`,
    closeBy === 'runner'
      ? t`When all boxes are ticked, it will list the commits in a comment, and close the issue.`
      : t`When all boxes are ticked, it will list the commits in a comment, and leave the issue for the pull request to close.`,
    prd && t`It will do the same for #${prd} when every child issue is finished.`,
    t`An undo clears the box and reopens the issue.`,
  ]
    .filter(Boolean)
    .join(' ');
}
