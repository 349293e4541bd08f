// Reads the teams, projects and workflow states of a Linear workspace.
import { t } from '@vscode/l10n';
import * as z from 'zod';
import { UserError } from '../../sprint/problem';
import type { LinearSettings } from '../../sprint/tracking/tracker-schemas';
import { PAGE_INFO, pageOf, type Linear } from './client';

const teamSchema = z.object({ id: z.string(), key: z.string(), name: z.string() });
const projectSchema = z.object({ id: z.string(), name: z.string() });
const stateSchema = z.object({ id: z.string(), type: z.string(), position: z.number() });

/** A team, or its part of a project. */
export type LinearScope = Pick<LinearSettings, 'teamId' | 'projectId'>;
export type LinearTeam = z.output<typeof teamSchema>;
export type LinearProject = z.output<typeof projectSchema>;

export function listTeams(linear: Linear): Promise<LinearTeam[]> {
  return linear.list(
    `query Teams($after: String) { teams(first: 100, after: $after) { nodes { id key name } ${PAGE_INFO} } }`,
    {},
    z.object({ teams: pageOf(teamSchema) }).transform(({ teams }) => teams),
  );
}

/** Lists the projects that are neither completed nor cancelled. */
export function listProjects(linear: Linear, team: string): Promise<LinearProject[]> {
  return linear.list(
    `query Projects($team: String!, $after: String) {
      team(id: $team) {
        projects(first: 100, after: $after, filter: { status: { type: { nin: ["completed", "canceled"] } } }) {
          nodes { id name } ${PAGE_INFO}
        }
      }
    }`,
    { team },
    z.object({ team: z.object({ projects: pageOf(projectSchema) }) }).transform(({ team }) => team.projects),
  );
}

/** Returns the team's first state of one of these types, tried in order. Teams rename states, so names are not used. */
export async function firstState(linear: Linear, team: string, ...types: string[]): Promise<string> {
  const states = await linear.list(
    `query States($team: String!, $after: String) {
      team(id: $team) { states(first: 100, after: $after) { nodes { id type position } ${PAGE_INFO} } }
    }`,
    { team },
    z.object({ team: z.object({ states: pageOf(stateSchema) }) }).transform(({ team }) => team.states),
  );
  states.sort((a, b) => a.position - b.position);
  const [state] = types.flatMap((wanted) => states.filter(({ type }) => type === wanted));
  if (state) return state.id;
  throw new UserError({
    kind: 'not-found',
    cause: t`In Linear, the team has no status of any of these kinds: ${types.join(', ')}.`,
    remedy: t`Add one in the team's settings.`,
  });
}

/** Throws if the key cannot see the team or the project. A filter on them would just find nothing. */
export async function requireScope(linear: Linear, { teamId, projectId }: LinearScope): Promise<void> {
  await linear.ask(
    `query Place($team: String!, $project: String!, $hasProject: Boolean!) {
      team(id: $team) { id }
      project(id: $project) @include(if: $hasProject) { id }
    }`,
    { team: teamId, project: projectId ?? '', hasProject: projectId !== undefined },
    z.unknown(),
  );
}
