import { t } from '@vscode/l10n';
import type { Fault, ProblemKind } from '../problem';
import type { Story } from '../stories/stories';
import { listed } from '../text';

/** The message for a long cycle names this many stories from each end. */
const CYCLE_ENDS = 10;

/** One dependency of the story at an index. */
export interface Edge {
  index: number;
  dependency: string;
}

export type GraphFault = Omit<Fault, 'kind'> &
  ({ kind: 'duplicate'; index: number } | { kind: 'unknown' | 'cycle' | 'late-foundation'; edges: Edge[] });

const PROBLEM_KINDS: Record<GraphFault['kind'], ProblemKind> = {
  duplicate: 'duplicate',
  unknown: 'not-found',
  cycle: 'dependency-cycle',
  'late-foundation': 'invalid-value',
};

/** The first duplicate id, unknown dependency or cycle. */
export function findGraphFault(stories: readonly Story[]): Fault | undefined {
  for (const { kind, path, cause, remedy } of graphFaults(stories))
    return { kind: PROBLEM_KINDS[kind], path, cause, remedy };
  return undefined;
}

/** Yields every fault, lazily. A duplicated id refers to the first story that has it. */
export function* graphFaults(stories: readonly Story[]): Generator<GraphFault> {
  const indexes = new Map<string, number>();
  for (const [index, { id }] of stories.entries()) {
    if (!indexes.has(id)) {
      indexes.set(id, index);
      continue;
    }
    const cause = t`Two stories have the id "${id}".`;
    yield { kind: 'duplicate', index, path: ['stories', index, 'id'], cause, remedy: t`Change one of the ids.` };
  }

  for (const [index, { id, dependsOn }] of stories.entries()) {
    for (const dependency of dependsOn.filter((other) => !indexes.has(other))) {
      yield {
        kind: 'unknown',
        edges: [{ index, dependency }],
        path: ['stories', index, 'dependsOn'],
        cause: t`${id} depends on "${dependency}", but no story has that id.`,
        remedy: t`Correct the id or remove it.`,
      };
    }
  }

  yield* cycles(stories, indexes);
  yield* blockedCheckStories(stories);
}

/** The fault for a story whose `repo` is not listed in the settings. */
export function unknownRepoFault(story: Pick<Story, 'id' | 'repo'>, index: number, names: readonly string[]): Fault {
  return {
    kind: 'not-found',
    path: ['stories', index, 'repo'],
    cause: t`${story.id} is for "${story.repo ?? ''}", but "repos" in config.json has no such repository.`,
    remedy:
      names.length > 0
        ? t`Use one of ${listed(names, 10)}, or add the repository to "repos".`
        : t`Add the repository to "repos", or remove "repo" from the story.`,
  };
}

/** Finds `establishesCheck` stories that depend on an ordinary open story. Each would wait for the other. */
function* blockedCheckStories(stories: readonly Story[]): Generator<GraphFault> {
  const isOpen = (story: Story) => !story.passes && !story.skip;
  const waiting = new Set(stories.filter((story) => isOpen(story) && !story.establishesCheck).map(({ id }) => id));
  for (const [index, story] of stories.entries()) {
    if (!story.establishesCheck || !isOpen(story)) continue;
    for (const dependency of story.dependsOn.filter((id) => waiting.has(id))) {
      yield {
        kind: 'late-foundation',
        edges: [{ index, dependency }],
        path: ['stories', index, 'dependsOn'],
        cause: t`${story.id} has "establishesCheck", so it must run first, but it depends on ${dependency}.`,
        remedy: t`Remove that dependency, or give ${dependency} "establishesCheck" instead.`,
      };
    }
  }
}

/** A story on the depth-first path, with the dependency that is being followed from it. */
interface Step extends Edge {
  id: string;
  untried: Iterator<string, undefined>;
}

/**
 * Yields one cycle for each back edge of a depth-first search. Removing those edges would remove every cycle. It uses a
 * loop, because recursion would overflow on a sprint that is one long chain.
 */
function* cycles(stories: readonly Story[], indexes: ReadonlyMap<string, number>): Generator<GraphFault> {
  const walk: Step[] = [];
  const depths = new Map<number, number | 'left'>();
  const enter = (index: number) => {
    const story = stories[index];
    if (!story || depths.has(index)) return;
    depths.set(index, walk.length);
    walk.push({ index, id: story.id, dependency: '', untried: story.dependsOn.values() });
  };

  for (const start of stories.keys()) {
    enter(start);
    for (let step = walk.at(-1); step; step = walk.at(-1)) {
      const dependency = step.untried.next().value;
      if (dependency === undefined) {
        depths.set(step.index, 'left');
        walk.pop();
        continue;
      }
      step.dependency = dependency;
      const next = indexes.get(dependency);
      if (next === undefined) continue;
      const depth = depths.get(next);
      if (typeof depth === 'number') yield cycleFault(walk, depth);
      else enter(next);
    }
  }
}

/** The walk's last step has led back to the one at `depth`. */
function cycleFault(walk: readonly Step[], depth: number): GraphFault {
  const hidden = walk.length - depth + 1 - 2 * CYCLE_ENDS;
  const head = hidden > 1 ? walk.slice(depth, depth + CYCLE_ENDS) : walk.slice(depth);
  const tail = hidden > 1 ? walk.slice(1 - CYCLE_ENDS) : [];
  const ids = (steps: Step[]) => steps.map(({ id }) => id);
  // The walk follows dependencies backwards. As in the graph, an arrow points to the story that waits.
  const names = [...ids(head), ...(hidden > 1 ? [`${hidden} more`] : []), ...ids(tail), head[0]?.id].reverse();
  return {
    kind: 'cycle',
    edges: [...head, ...tail].map(({ index, dependency }) => ({ index, dependency })),
    path: ['stories', head[0]?.index ?? 0, 'dependsOn'],
    cause: t`These stories wait for each other: ${names.join(' → ')}.`,
    remedy: t`Remove one of those dependencies.`,
  };
}

/** Returns the id, and the ids of all its direct and indirect dependants. */
export function withDependants(stories: readonly Story[], id: string): Set<string> {
  const dependants = new Map<string, string[]>([id, ...stories.map((story) => story.id)].map((key) => [key, []]));
  for (const story of stories) for (const needed of story.dependsOn) dependants.get(needed)?.push(story.id);
  const found = new Set([id]);
  for (const next of found) for (const dependant of dependants.get(next) ?? []) found.add(dependant);
  return found;
}

/** Returns, by id, the length of the longest chain that starts with each story. There must be no cycle. */
export function chainLengths(stories: readonly Story[]): Map<string, number> {
  const nodes = new Map(stories.map(({ id, dependsOn }) => [id, { dependsOn, length: 1, dependants: 0 }]));
  const needs = ({ dependsOn }: Pick<Story, 'dependsOn'>) => dependsOn.flatMap((id) => nodes.get(id) ?? []);
  for (const needed of stories.flatMap(needs)) needed.dependants++;

  // This works back from the ends of the chains. Recursion would overflow on a sprint that is one long chain.
  const measured = [...nodes.values()].filter(({ dependants }) => dependants === 0);
  for (const node of measured) {
    for (const needed of needs(node)) {
      needed.length = Math.max(needed.length, node.length + 1);
      if (--needed.dependants === 0) measured.push(needed);
    }
  }
  return new Map([...nodes].map(([id, { length }]) => [id, length]));
}
