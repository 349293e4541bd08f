// What a new project, or one with a red check, needs before other stories can run.
import { execa } from 'execa';
import { childEnvironment } from '../../process/environment';
import { Refusal } from '../../sprint/problem';
import { nextStoryId } from '../../sprint/stories';
import { readConfig } from '../../store/config-file';
import { addStory, readSprint } from '../../store/stories-file';

export async function makeFirstCommit(workspace: string, { init }: { init: boolean }): Promise<void> {
  const git = execa({ cwd: workspace, env: childEnvironment(), extendEnv: false, reject: false, all: true });
  for (const args of [
    ...(init ? [['init']] : []),
    ['commit', '--allow-empty', '--only', '--message=Start the project'],
  ]) {
    const { failed, all } = await git('git', args);
    if (!failed) continue;
    const cause = 'git could not make the first commit.';
    throw new Refusal({ cause, remedy: 'Do as it says, and run Set Up again.', output: all });
  }
}

/** Adds the story that makes the check pass, unless one is open already, and returns its id. */
export function addFoundationStory(workspace: string, newProject?: { goal: string }): string {
  const { stories } = readSprint(workspace);
  const open = stories.find((story) => story.establishesCheck && !story.passes && !story.skip);
  if (open) return open.id;

  const { checkScript } = readConfig(workspace);
  const id = nextStoryId(stories);
  const passes = `\`${checkScript ?? 'The set-up'}\` passes on a fresh clone`;
  const story = newProject
    ? {
        title: 'Start the project',
        description: `Make the smallest skeleton that later stories can build on. ${newProject.goal}`.trim(),
        acceptanceCriteria: [passes, 'At least one real test runs'],
      }
    : {
        title: 'Make the check pass',
        description: 'The check fails before any change. Find out why, and mend the cause.',
        acceptanceCriteria: [passes, 'No test or rule is removed, skipped or weakened'],
      };
  addStory(workspace, { id, ...story, establishesCheck: true }, 'first');
  return id;
}
