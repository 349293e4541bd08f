// Writes a finding as Markdown. Its text comes from an agent that read the app's pages, so all of it is escaped.
import { code, fenced, inline } from '../markdown';
import { listed, sentences } from '../text';
import type { NewFinding } from './events';

/** `screenshots` has the Markdown for each screenshot. */
export function describeFinding(finding: NewFinding, screenshots: readonly string[]): string {
  const { route, category, epic, viewports, steps, expected, evidence, failedFixes } = finding;
  return [
    sentences(
      `The Watcher found this on ${code(route)}, while testing ${inline(epic)} for ${inline(category)}.`,
      viewports.length > 0 && `It shows at the ${viewports.join(' and ')} size.`,
    ),
    failedFixes.length > 0 && `The problem was still there after ${inline(listed(failedFixes))} had landed to fix it.`,
    `**Steps**\n\n${steps.map((step, index) => `${index + 1}. ${inline(step)}`).join('\n')}`,
    `**Expected**\n\n${inline(expected)}`,
    `**Evidence**\n\n${fenced(evidence)}`,
    screenshots.length > 0 && `**Screenshots**\n\n${screenshots.join('\n\n')}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function criterionOf({ route, expected }: NewFinding): string {
  return `On ${code(route)}, after the steps: ${inline(expected)}`;
}

/** `folder` is the path prefix of the screenshots, for a page that is not in their folder. */
export function findingPage(finding: NewFinding, folder = ''): string {
  const { id, title, type, domain, urgency, screenshots } = finding;
  const pictures = screenshots.map((name) => `![A screenshot](${folder}${name})`);
  return `# ${id}: ${inline(title)}\n\n${type} · ${domain} · ${urgency}\n\n${describeFinding(finding, pictures)}\n`;
}
