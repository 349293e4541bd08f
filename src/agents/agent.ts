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
  /** `command` is the shell line, if that is what was denied. */
  | { type: 'denied'; text: string; command?: string }
  | { type: 'billing'; isSubscription: boolean }
  /** Totals for the conversation so far. */
  | { type: 'usage'; costUsd: number; tokens: number }
  /** The program's own report that its run failed. */
  | { type: 'error'; text: string };

/** Why a run failed, when the program's own error events say. Prose and tool output are never read for this. */
export interface Trouble {
  kind: 'usage-limit' | 'outage' | 'login' | 'billing' | 'context' | 'budget' | 'lost-conversation';
  text: string;
  /** When a usage limit ends, in milliseconds since 1970. */
  resetsAt?: number;
}

export interface AgentExit extends Exit {
  trouble?: Trouble;
}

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
  /** The id of a conversation to go on with. */
  resume?: string;
  /** What this run may spend. */
  budgetUsd?: number;
  seconds: number;
  idleSeconds: number;
  signal: AbortSignal;
  /** Its output, for a person to read. */
  onLines: (lines: string[]) => void;
  /** Its output as it printed it, if that is meant for a program. */
  onRawLines: (lines: string[]) => void;
  onEvent: (event: AgentEvent) => void;
}

export interface Agent {
  /** For the screen. */
  name: string;
  /** Returns when the agent and all that it started have gone. */
  run(assignment: Assignment): Promise<AgentExit>;
  /** Absent when we know nothing of how it is paid for. */
  account?: Account;
}

export interface Account {
  /** The program and arguments that sign the user in, in a terminal. */
  signIn: readonly [string, ...string[]];
  /** The variable that has the agent billed by use, whatever else the user has. */
  keyVariable: string;
  /** Whether the user would be on a subscription in this environment. */
  isSubscriber(env: Environment, cwd: string): Promise<boolean>;
}
