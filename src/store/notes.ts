// progress.md and learnings.md: the two files that are written for people and later agents to read.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { Landing } from '../sprint/events';
import type { Story } from '../sprint/stories';
import { itemsOf } from './markdown-items';
import { LEARNINGS_FILE, PROGRESS_FILE } from './paths';
import { readTextFile } from './text-file';

export function noteBaseline(workspace: string, branch: string, commit: string): void {
  noteProgress(workspace, `## ${branch}`, [`Baseline: ${commit}`]);
}

export function noteLanding(
  workspace: string,
  story: Pick<Story, 'id' | 'title'>,
  landing: Landing & { at: number },
): void {
  const facts = [
    `${landing.changed ? 'Commit' : 'Already done at'} ${landing.commit}`,
    new Date(landing.at).toISOString(),
    landing.verified ? 'passed the check' : 'not checked',
  ];
  const summary = landing.summary === undefined ? [] : [landing.summary.replace(/^/gm, '> ')];
  noteProgress(workspace, `### ${story.id}: ${story.title}`, [facts.join(' · '), ...summary]);
}

/** Safe to repeat, as a start does after a crash. */
function noteProgress(workspace: string, heading: string, paragraphs: string[]): void {
  const file = path.join(workspace, PROGRESS_FILE);
  const old = existsSync(file) ? readFileSync(file, 'utf8') : '';
  const section = `\n${[heading, ...paragraphs].join('\n\n')}\n`;
  if (!old.replaceAll('\r', '').includes(section)) append(file, old, '# Progress\n', section);
}

/** The list items of learnings.md, oldest first. A paragraph that the user wrote without a bullet counts as one. */
export function readLearnings(workspace: string): string[] {
  return itemsOf(readTextFile(workspace, LEARNINGS_FILE) ?? '');
}

export function addLearnings(workspace: string, learnings: readonly string[]): void {
  if (learnings.length === 0) return;
  const old = readTextFile(workspace, LEARNINGS_FILE) ?? '';
  const known = new Set(itemsOf(old));
  const items = [...new Set(learnings)].filter((learning) => !known.has(learning)).map((item) => `- ${item}\n`);
  if (items.length > 0) append(path.join(workspace, LEARNINGS_FILE), old, '# Learnings\n\n', items.join(''));
}

/** Appends with the file's own line ends, after the title if the file is new. */
function append(file: string, old: string, title: string, text: string): void {
  const before = old === '' ? title : old.endsWith('\n') ? '' : '\n';
  appendFileSync(file, (before + text).replaceAll('\n', old.includes('\r\n') ? '\r\n' : '\n'));
}
