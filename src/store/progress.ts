// progress.md, which is written for people to read. A clone that has no journal learns from it what has landed.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { Landing } from '../sprint/journal/attempt-schemas';
import { unlessUserError } from '../sprint/problem';
import { maskSecretPatterns } from '../sprint/secrets';
import { isAlike } from '../sprint/stories/identity';
import { SOLE_REPO, type Story } from '../sprint/stories/stories';
import { PROGRESS_FILE } from './paths';
import { appendText, readTextFile } from './text-file';

export function noteBaseline(workspace: string, branch: string, commit: string, repo?: string): void {
  noteProgress(workspace, repo ? `## ${branch} in ${repo}` : `## ${branch}`, [`Baseline: ${commit}`]);
}

export function noteLanding(
  workspace: string,
  story: Pick<Story, 'id' | 'title'>,
  landing: Landing & { at: number },
): void {
  const facts = [
    `${landing.changed ? 'Commit' : 'Already done at'} ${landing.commit}`,
    new Date(landing.at).toISOString(),
    landing.verified ? `passed the check${landing.flaky ? ' on a rerun' : ''}` : 'not checked',
  ];
  const summary = landing.summary === undefined ? [] : [landing.summary.replace(/^/gm, '> ')];
  const notes = landing.notes?.length ? [landing.notes.map((note) => `- ${note}`).join('\n')] : [];
  noteProgress(workspace, headingOf(story), [facts.join(' · '), ...summary, ...notes]);
}

export interface Progress {
  baselineOf(branch: string, repo: string): string | undefined;
  landingOf(story: Pick<Story, 'id' | 'title'>): { commit: string; at: number; verified: boolean } | undefined;
}

/** The last section with a heading counts. */
export function readProgress(workspace: string): Progress {
  const text = unlessUserError(() => readTextFile(workspace, PROGRESS_FILE))?.replaceAll('\u00A0', ' ') ?? '';
  const sections = new Map(
    Array.from(text.matchAll(/^(#.*?)\s*[\r\n]\s*([^#\s].*)/gm), ([, heading, first]) => [heading, first]),
  );
  return {
    baselineOf: (branch, repo) =>
      /^Baseline: (\w+)/.exec(sections.get(repo === SOLE_REPO ? `## ${branch}` : `## ${branch} in ${repo}`) ?? '')?.[1],
    landingOf(story) {
      const lead = `### ${story.id}: `;
      // A typo in the title may have been fixed since.
      const heading = sections.has(headingOf(story))
        ? headingOf(story)
        : [...sections.keys()].findLast((one) => one?.startsWith(lead) && isAlike(one.slice(lead.length), story.title));
      const [, commit, date = '', result] =
        /^Commit ([\da-f]{40,}) · (\S+) · (passed)?/.exec(sections.get(heading) ?? '') ?? [];
      return commit === undefined ? undefined : { commit, at: Date.parse(date) || 0, verified: result !== undefined };
    },
  };
}

function headingOf({ id, title }: Pick<Story, 'id' | 'title'>): string {
  return maskSecretPatterns(`### ${id}: ${title}`);
}

/** Safe to repeat, which a run does when it starts after a crash. */
function noteProgress(workspace: string, heading: string, paragraphs: string[]): void {
  const file = path.join(workspace, PROGRESS_FILE);
  const old = existsSync(file) ? readFileSync(file, 'utf8') : '';
  const section = `\n${[heading, ...paragraphs].join('\n\n')}\n`;
  const plain = old.replaceAll('\r', '');
  if (plain.includes(section)) return;
  // A power cut may have left only the start of the section. If so, the rest is appended.
  const last = plain.slice(Math.max(0, plain.lastIndexOf('\n#')));
  if (last.length > 1 && section.startsWith(last)) appendFileSync(file, section.slice(last.length));
  else appendText(file, old, '# Progress\n', section);
}
