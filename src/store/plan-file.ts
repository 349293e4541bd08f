// plan.json, which exists while a plan awaits the user, and the edit that it makes to stories.json.
import { existsSync, rmSync } from 'node:fs';
import path from 'node:path';
import type { Node } from 'jsonc-parser';
import { planSchema, type Plan, type PlanEffect } from '../sprint/planning/plan';
import { oneLine } from '../sprint/text';
import { insertItem, removeItem, setProperty } from './json-edits';
import { JsonFile } from './json-file';
import { PLAN_FILE, STORIES_FILE } from './paths';
import { editStories, readSprint } from './stories-file';
import { readTextFile } from './text-file';
import { writeAtomically } from './whole-file';

/** A crash may leave the file of a plan whose stories have joined the sprint. That plan no longer awaits anybody. */
export function readPlan(workspace: string): Plan | undefined {
  const text = readTextFile(workspace, PLAN_FILE);
  const plan = text === undefined ? undefined : new JsonFile(PLAN_FILE, text).parse(planSchema);
  const [id, first] = [plan?.approvedAs?.[0], plan?.stories[0]];
  if (id === undefined || !first) return plan;
  return readSprint(workspace).stories.some((story) => story.id === id && story.title === oneLine(first.title))
    ? undefined
    : plan;
}

/** It is true of a file that cannot be read too, which may hold the user's edits. */
export function hasPlanFile(workspace: string): boolean {
  return existsSync(path.join(workspace, PLAN_FILE));
}

export function writePlan(workspace: string, plan: Plan): void {
  writeAtomically(path.join(workspace, PLAN_FILE), `${JSON.stringify(plan, null, 2)}\n`);
}

export function removePlan(workspace: string): void {
  rmSync(path.join(workspace, PLAN_FILE), { force: true });
}

/** Applies the plan in one write. New stories take the position of the story that they split, or else go last. */
export function applyToStories(workspace: string, { splits }: Plan, { added, removed, rewired }: PlanEffect): void {
  editStories(workspace, ({ sprint, json: { text: old } }) => {
    const indexes = new Map(sprint.stories.map(({ id }, index) => [id, index]));
    const gone = new Set(removed);
    const needs = new Map(rewired);

    // Stories are edited from last to first, so that the offsets of the remaining ones stay correct.
    const list = listIn(old);
    let text = old;
    for (const [index, { id }] of [...sprint.stories.entries()].reverse()) {
      const node = list.children?.[index];
      if (node && gone.has(id)) text = removeItem(text, node);
      else if (node && needs.has(id)) text = setDependencies(text, index, node, needs.get(id) ?? []);
    }
    const first = (splits === undefined ? undefined : indexes.get(splits)) ?? indexes.size - gone.size;
    for (const [offset, story] of added.entries()) text = insertItem(text, listIn(text), first + offset, story);
    return text;
  });
}

function setDependencies(text: string, index: number, story: Node, ids: string[]): string {
  const has = (key: string) => story.children?.some((property) => property.children?.[0]?.value === key);
  if (!has('depends_on')) return setProperty(text, story, 'dependsOn', ids);
  const edited = setProperty(text, story, 'depends_on', ids);
  return has('dependsOn') ? setProperty(edited, listIn(edited).children?.[index] ?? story, 'dependsOn', []) : edited;
}

function listIn(text: string): Node {
  const list = new JsonFile(STORIES_FILE, text).nodeAt(['stories']);
  if (!list) throw new Error(`There are no stories in ${STORIES_FILE}.`);
  return list;
}
