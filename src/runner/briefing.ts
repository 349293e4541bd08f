import { BUILDER_TEMPLATE, builderPrompt } from '../prompts/builder-prompt';
import type { Template } from '../prompts/template';
import type { Board } from '../sprint/board';
import type { Config } from '../sprint/config';
import type { StoryRecord } from '../sprint/ledger';
import type { Story } from '../sprint/stories';
import { readLearnings } from '../store/notes';
import { PROMPTS_FOLDER } from '../store/paths';
import { readTextFile } from '../store/text-file';

/** Where an agent writes its report, relative to its working folder. */
export const REPORT_FILE = '.ralph/report.json';

export function readBuilderTemplate(workspace: string): Template {
  const file = `${PROMPTS_FOLDER}/builder.md`;
  const own = readTextFile(workspace, file)?.replace(/^\uFEFF/, '');
  return { file, text: own?.trim() ? own : BUILDER_TEMPLATE };
}

interface Sources {
  workspace: string;
  config: Config;
  template: Template;
}

/** The prompt for a story's next attempt. */
export function brief(
  { workspace, config, template }: Sources,
  board: Board,
  story: Story,
  record: StoryRecord,
): string {
  return builderPrompt(template, {
    sprint: board,
    story,
    record,
    dependencies: board.cards.filter((card) => story.dependsOn.includes(card.id)),
    learnings: readLearnings(workspace).reverse(),
    config,
    reportFile: REPORT_FILE,
  });
}
