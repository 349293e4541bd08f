import type { Card } from '../sprint/board';
import type { Failure } from '../sprint/journal/attempt-schemas';
import { stillDenied } from '../sprint/journal/denials';
import type { Guidance } from '../sprint/journal/guidance';
import type { StoryRecord } from '../sprint/journal/story-record';
import { isImported, type Requirements } from '../sprint/planning/requirements';
import { UserError } from '../sprint/problem';
import { MAX_COMMENTS_LENGTH } from '../sprint/review/comments';
import type { AgentAccess } from '../sprint/settings/agent-access';
import type { Config } from '../sprint/settings/config';
import { checksOf } from '../sprint/settings/repos';
import type { Sprint, Story } from '../sprint/stories/stories';
import { abridge, listed, shorten } from '../sprint/text';
import { BROWSER_PROMPT_BYTES } from './browser-prompt';
import builtIn from './builder.md';
import loop from './loop.md';
import { describePermissions } from './permissions';
import { describeRequirements } from './requirements';
import resumed from './resumed.md';
import { bullets, fenced, fill, itemsThatFit, numbered, type Template, type TemplateValues } from './template';

export const BUILDER_TEMPLATE: string = builtIn;

/** The template for a prompt loop's checkpoint, whose description is the user's prompt. */
export const LOOP_TEMPLATE: string = loop;

/** The prompt for a resumed conversation, which already contains the full prompt. */
export const RESUMED_PROMPT: string = resumed;

/** The story's own text, an imported plan's context and the user's comments on its diff do not count towards this limit. */
const MAX_PROMPT_BYTES = 32_000;

/** The most characters for each part. All shrink when the prompt is too large, and the user's guidance shrinks last. */
const PART_LIMITS = {
  goal: 3000,
  requirements: 8000,
  guidance: 12_500,
  dependencies: 4000,
  learnings: 6000,
  failure: 9000,
  summary: 2000,
  findings: 2000,
  conflicts: 2000,
  meanwhile: 3000,
  commands: 3000,
  denied: 2000,
};

export interface BuilderBrief {
  sprint: Pick<Sprint, 'project' | 'description'>;
  story: Story;
  /** Of the tickets that the story was planned from. */
  requirements?: readonly Requirements[];
  record: Pick<StoryRecord, 'attempts' | 'guidance' | 'work' | 'failure' | 'chore' | 'account' | 'undone' | 'denials'>;
  dependencies: readonly Card[];
  /** The most useful first. */
  learnings: readonly string[];
  /** The settings, with the scripts of the story's repository. */
  config: Config;
  /** The name of the story's repository. `neighbours` has the other repositories' paths, relative to its folder. */
  repo?: string;
  neighbours?: readonly { name: string; folder: string }[];
  reportFile: string;
  /** Absent for work by hand, where the user may start any agent. */
  access?: AgentAccess;
  /** The values that only a prompt loop's template has. */
  loop?: { completionPromise: string; scratchpad: string };
  /** Whether the agent is in a terminal, with the user. */
  isWatched?: boolean;
}

export function builderPrompt(template: Template, brief: BuilderBrief): string {
  const { id, title, description, notes, acceptanceCriteria, mayChange, check = '' } = brief.story;
  const ownText = [id, title, description, notes, check, numbered(acceptanceCriteria), describeGlobs(mayChange)];
  const reserved = brief.story.browser ? BROWSER_PROMPT_BYTES : 0;
  const context = describeRequirements(brief.requirements?.filter(isImported) ?? [], 0);
  const room = MAX_PROMPT_BYTES - reserved + bytes([...ownText, context, ...latestComments(brief)].join(''));
  for (let scale = 1; scale > 0.02; scale *= 0.8) {
    const share = (part: keyof typeof PART_LIMITS) =>
      Math.floor(PART_LIMITS[part] * (part === 'guidance' ? Math.min(1, scale * 8) : scale));
    const prompt = fill(template, valuesOf(brief, share));
    if (bytes(prompt) <= room) return prompt;
  }
  throw new UserError({
    kind: 'too-large',
    place: { file: template.file },
    cause: `With this template, the prompt is over the limit of ${MAX_PROMPT_BYTES / 1000} KB.`,
    remedy:
      'Shorten the template, or move some of its text to a file in the project and tell the agent to read that file.',
  });
}

function valuesOf(brief: BuilderBrief, share: (part: keyof typeof PART_LIMITS) => number): TemplateValues {
  const { sprint, story, record, config } = brief;
  const { cause, requests = [] } = record.failure ?? {};
  const checks = checksOf(config, story);
  const hasRegressed = cause === 'story-check' && !record.work && record.undone?.recheck?.failure !== undefined;
  const findings = itemsThatFit(record.account?.findings ?? [], share('findings'));
  const commands = brief.access?.commands;
  const denied = commands ? stillDenied(record.denials ?? [], commands).map(({ command }) => command) : [];
  const dependencies = brief.dependencies.map(describeDependency);
  // One long paragraph of the user's must not crowd out all the others.
  const learnings = brief.learnings.map((learning) => shorten(learning, 2000));
  const guidance = record.guidance
    .filter(({ comments }) => !comments)
    .map(describeGuidance)
    .reverse();
  return {
    project: shorten(sprint.project, 200),
    goal: abridge(sprint.description.trim(), share('goal')),
    requirements: describeRequirements(brief.requirements ?? [], share('requirements')),
    id: story.id,
    title: story.title,
    description: story.description.trim(),
    criteria: numbered(story.acceptanceCriteria),
    notes: story.notes.trim(),
    establishesCheck: story.establishesCheck,
    undoes: record.chore?.undoes ?? '',
    mayChange: describeGlobs(story.mayChange),
    repo: brief.repo ?? '',
    neighbours: bullets((brief.neighbours ?? []).map(({ name, folder }) => `${name}: \`${folder}\``)),
    guidance: [...itemsThatFit(guidance, share('guidance')).reverse(), ...latestComments(brief)].join('\n\n'),
    dependencies: bullets(itemsThatFit(dependencies, share('dependencies'))),
    learnings: bullets(itemsThatFit(learnings, share('learnings'))),
    attempt: record.attempts + 1,
    attempts: Math.max(config.limits.attempts, record.attempts + 1),
    hasHistory: record.work !== undefined || record.failure !== undefined,
    hasWork: record.work !== undefined,
    conflicts: bullets(itemsThatFit(record.work?.conflicts ?? [], share('conflicts'))),
    meanwhile: bullets(itemsThatFit(record.work?.meanwhile?.toReversed() ?? [], share('meanwhile')).reverse()),
    failure: record.failure ? describeFailure(record.failure, story, share('failure')) : '',
    lastSummary:
      record.work && record.account?.summary ? fenced(shorten(record.account.summary, share('summary'))) : '',
    lastFindings: findings.length > 0 ? fenced(bullets(findings)) : '',
    hasRegressed,
    wasHeld: cause === 'guard',
    wasSentBack: cause === 'evidence',
    wasUnfinished: cause === 'unfinished',
    needsTest: requests.includes('test'),
    changesTests: requests.includes('changed-tests'),
    hasFault: cause !== undefined && !hasRegressed && !['guard', 'unfinished', 'evidence'].includes(cause),
    checks: checks.length === 0 ? '' : fenced(checks.join('\n')),
    setup: config.setupScript ?? '',
    permissions: describePermissions(brief.access ?? {}, share('commands'), brief.isWatched),
    denied: denied.length > 0 ? fenced(itemsThatFit(denied, share('denied')).join('\n')) : '',
    reportFile: brief.reportFile,
    ...brief.loop,
    isInCheckout: config.isolation === 'checkout',
    isWatched: brief.isWatched ?? false,
  };
}

/** Returns the latest comments that fit. The same limit applies when the user sends them, so new ones are never cut. */
function latestComments({ record }: BuilderBrief): string[] {
  let used = 0;
  const latestFirst = record.guidance.filter(({ comments }) => comments).reverse();
  return latestFirst
    .filter(({ text }) => (used += text.length) <= MAX_COMMENTS_LENGTH)
    .map(describeGuidance)
    .reverse();
}

function describeGlobs(globs: readonly string[]): string {
  return listed(
    globs.map((glob) => `\`${glob}\``),
    20,
  );
}

function describeDependency({ id, title, state, landed, need }: Card): string {
  const delivered = state === 'skipped' ? 'It was skipped, so do not rely on it.' : (landed?.summary ?? need?.detail);
  return `**${id}: ${shorten(title, 200)}**${delivered === undefined ? '' : ` ${shorten(delivered, 1000)}`}`;
}

export function describeGuidance({ question, text }: Guidance): string {
  return question === undefined ? text : `An earlier agent asked: ${question}\n\nThe user's answer: ${text}`;
}

/** A long output loses its middle, so the errors that were found in it come first. */
function describeFailure({ cause, headline, output, diagnostics }: Failure, { check }: Story, length: number): string {
  const isCut = output.length > length || output.includes('\n[…]\n');
  const errors = diagnostics.filter(({ severity }) => isCut && severity === 'error');
  const lines = errors.map(({ file, line, message }) => `${file}:${line}: ${message}`);
  const first = itemsThatFit(lines, Math.floor(length / 2)).join('\n');
  const parts = [first, abridge(output, length - first.length)].filter(Boolean);
  const command = cause === 'story-check' && check !== undefined ? ` The command is \`${shorten(check, 300)}\`.` : '';
  const silence = output === '' && cause.endsWith('check') ? ' It printed nothing.' : '';
  return [shorten(headline, 1000) + command + silence, ...parts.map(fenced)].join('\n\n');
}

function bytes(text: string): number {
  return new TextEncoder().encode(text).length;
}
