import type { Environment } from '../process/environment';
import type { Exit } from '../process/launch';
import type { Permissions } from '../sprint/config';

/** What any agent's output comes to. */
export type AgentEvent =
  | { type: 'conversation'; id: string }
  /** Its own words. */
  | { type: 'said'; text: string }
  /** What it is doing now, such as "Editing src/app.ts". */
  | { type: 'doing'; text: string }
  | { type: 'denied'; text: string }
  /** Totals for the conversation so far. */
  | { type: 'usage'; costUsd: number; tokens: number }
  /** The program's own report that its run failed. */
  | { type: 'error'; text: string };

/** One agent run. */
export interface Assignment {
  prompt: string;
  cwd: string;
  /** The lane that holds `cwd`, all of which the agent may edit. */
  root: string;
  env: Environment;
  permissions: Permissions;
  /** The scripts that it may run besides `permissions.allow`: the checks and the set-up. */
  scripts: string[];
  seconds: number;
  idleSeconds: number;
  signal: AbortSignal;
  /** Its output as it printed it. */
  onLines: (lines: string[]) => void;
  onEvent: (event: AgentEvent) => void;
}

export interface Agent {
  /** For the screen. */
  name: string;
  /** Returns when the agent and all that it started have gone. */
  run(assignment: Assignment): Promise<Exit>;
}
