// What a new project, or one whose check fails, needs before other stories can run.
import { t } from '@vscode/l10n';
import { makeEmptyCommit } from '../../git/checkout';
import { childEnvironment } from '../../process/environment';
import { UserError } from '../../sprint/problem';
import { repoFor, repoSettings } from '../../sprint/settings/repos';
import { isToDo, SOLE_REPO } from '../../sprint/stories/stories';
import { withRepo } from '../../sprint/wording';
import { readConfig } from '../../store/config-file';
import { addStory, readSprint } from '../../store/stories-file';
import { newStoryId } from '../../store/story-ids';

export async function makeFirstCommit(workspace: string, { init }: { init: boolean }): Promise<void> {
  const output = await makeEmptyCommit({ cwd: workspace, env: childEnvironment() }, 'Start the project', { init });
  if (output === undefined) return;
  const cause = t`git could not create the first commit.`;
  throw new UserError({
    kind: 'git-failed',
    cause,
    remedy: t`Fix the problem that git reports, and run Set Up again.`,
    output,
  });
}

/** Adds the story that makes a repository's check pass, unless one is open already, and returns its id. */
export function addFoundationStory(workspace: string, name: string | undefined, newProject?: { goal: string }): string {
  const { branch, stories } = readSprint(workspace);
  const repos = repoSettings(readConfig(workspace));
  const repo = repoFor(repos, { repo: name }) ?? repos[0];
  const open = stories.find((story) => story.establishesCheck && isToDo(story) && repoFor(repos, story) === repo);
  if (open) return open.id;

  const { checkScript } = repo.scripts;
  const id = newStoryId(workspace, branch, stories);
  const passes = `\`${checkScript ?? 'The set-up'}\` passes on a fresh clone`;
  const story = newProject
    ? {
        title: 'Start the project',
        description: `Make the smallest skeleton that later stories can build on. ${newProject.goal}`.trim(),
        acceptanceCriteria: [passes, 'At least one real test runs'],
      }
    : {
        title: withRepo('Make the check pass', repo.name),
        description: 'The check fails before any change. Find out why, and fix the cause.',
        acceptanceCriteria: [passes, 'No test or rule is removed, skipped or weakened'],
      };
  addStory(
    workspace,
    { id, ...story, ...(repo.name !== SOLE_REPO && { repo: repo.name }), establishesCheck: true },
    'first',
  );
  return id;
}
