// A project's sandbox: whether it is used, and the executors that start programs in it.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { t } from '@vscode/l10n';
import type { Agent } from '../../agents/agent';
import { probe } from '../../agents/probe';
import { homeIn, without, withSafePath, type Environment } from '../../process/environment';
import type { Executor } from '../../process/launch';
import type { SandboxBackend } from '../../process/sandbox/rules';
import type { BlockedPath } from '../../sprint/journal/attempt-schemas';
import { asUserError, unlessUserError, UserError } from '../../sprint/problem';
import type { SandboxMode } from '../../sprint/settings/choices';
import type { Config } from '../../sprint/settings/config';
import { readConfig } from '../../store/config-file';
import { CONFIG_FILE, safeName, sandboxFolder } from '../../store/paths';
import { fileStamp } from '../../store/text-file';
import { confinedExecutor, hostExecutor, laneExecutor, startError, type Confine, type LaneExecutor } from '../executor';
import type { RepoLocations } from '../repos/locations';
import { explainFailedStart, explainOldVersion, findBackend, sandboxMode, type SandboxLack } from './availability';
import { findBlockedPaths } from './blocked-paths';
import { cachesIn } from './caches';
import { readGitSecrets } from './credentials';
import { preparePolicy, type Machine, type OpenedPaths, type Scope } from './policy';

/** These choose code for a program to load, and the program that makes the sandbox runs outside it. */
const LOADER_VARIABLE = /^((DY)?LD_\w+|GCONV_PATH)$/;

interface Working {
  backend: SandboxBackend;
  machine: Machine;
}

/** Nothing is tried until a program is about to start, so a command that starts none works without a sandbox. */
export class Sandbox {
  private opening: Promise<Working | SandboxLack> | undefined;
  private readonly nesting = new Map<boolean, Promise<boolean>>();
  private readonly agents = new Map<string, Promise<SandboxLack | undefined>>();
  private opened: { stamp: string; settings: Config['sandbox'] };

  /** `forcedMode` overrides both the settings and the environment. */
  constructor(
    private readonly workspace: string,
    private readonly config: Pick<Config, 'sandbox' | 'mcpServers' | 'browser'>,
    private readonly repos: RepoLocations,
    private readonly forcedMode?: SandboxMode,
  ) {
    this.opened = { stamp: fileStamp(workspace, CONFIG_FILE), settings: config.sandbox };
  }

  get mode(): SandboxMode {
    return this.forcedMode ?? sandboxMode(this.config.sandbox.mode);
  }

  /** Says why scripts, or this agent, cannot run in the sandbox although the mode asks for it. */
  async lack(agent?: Agent): Promise<SandboxLack | undefined> {
    if (this.mode === 'off') return undefined;
    const working = await (this.opening ??= this.open());
    if ('cause' in working) return working;
    if (!agent) return undefined;
    const known = this.agents.get(agent.name) ?? this.judgeAgent(working, agent);
    this.agents.set(agent.name, known);
    return known;
  }

  /** Whether scripts, or this agent, run in the sandbox. It throws if they cannot, and the mode requires that. */
  async covers(agent?: Agent): Promise<boolean> {
    const lack = await this.lack(agent);
    if (lack && (this.mode === 'require' || lack.isRefused)) {
      const remedy = `${lack.remedy} ${t`To run without the sandbox, set "sandbox.mode" to "off".`}`;
      throw new UserError({ kind: 'no-sandbox', cause: lack.cause, remedy, place: { file: CONFIG_FILE } });
    }
    return this.mode !== 'off' && !lack;
  }

  /** Whether scripts run in the sandbox, whatever the mode requires. */
  async isWorking(): Promise<boolean> {
    return (await this.working()) !== undefined;
  }

  /** Starts programs in a lane, in the sandbox if that covers them. */
  laneExecutor(lane: number, scope: Omit<Scope, 'lane'> = {}): LaneExecutor {
    return laneExecutor(this.workspace, lane, this.confinerFor({ ...scope, lane }));
  }

  /** Starts a program that needs no lane, such as one that is asked for its version. */
  executor(scope: Pick<Scope, 'write' | 'agent'> = {}): Executor {
    return confinedExecutor(this.confinerFor(scope));
  }

  /** Whether an agent's own sandbox can start inside this one. Seatbelt allows no second profile. */
  allowsInnerSandbox({ sandboxNeedsNoProc = false }: Agent): Promise<boolean> {
    if (process.platform !== 'linux') return Promise.resolve(false);
    const namespaces = ['--unshare-user', '--unshare-pid', '--unshare-net'];
    const mounts = ['--ro-bind', '/', '/', '--dev', '/dev', ...(sandboxNeedsNoProc ? [] : ['--proc', '/proc'])];
    const known =
      this.nesting.get(sandboxNeedsNoProc) ??
      probe(['bwrap', ...namespaces, ...mounts, 'true'], { executor: this.executor(), cwd: '/', env: this.env }).then(
        ({ code }) => code === 0,
        () => false,
      );
    this.nesting.set(sandboxNeedsNoProc, known);
    return known;
  }

  /** Returns the paths that a failed script seems to have needed, or undefined if it ran with no sandbox. */
  async blockedPaths(output: string, scope: Pick<Scope, 'lane' | 'isInPlace'>): Promise<BlockedPath[] | undefined> {
    const working = await this.working();
    if (!working) return undefined;
    const policy = preparePolicy(working.machine, scope, this.openedPaths());
    return findBlockedPaths(output, working.backend.rulesFor(policy), working.machine);
  }

  /** The git settings that a lane lacks because of the sandbox, for a script that runs outside it. */
  async hiddenGitSettings(): Promise<string[]> {
    return (await this.working())?.machine.git.settings ?? [];
  }

  private get env(): Environment {
    return this.repos[0].repository.git.env;
  }

  private async working(): Promise<Working | undefined> {
    const found = this.mode === 'off' ? undefined : await (this.opening ??= this.open());
    return found && 'backend' in found ? found : undefined;
  }

  private confinerFor(scope: Scope): Confine {
    return async (start) => {
      const working = (await this.covers(scope.agent)) && (await this.working());
      return working ? this.confine(working, scope)(start) : undefined;
    };
  }

  private confine({ backend, machine }: Working, scope: Scope): Confine {
    return ({ cwd, env: given, isOnTerminal }) => {
      const policy = preparePolicy(machine, scope, this.openedPaths());
      const { words, depth } = backend.wrap(policy, { cwd, isOnTerminal });
      const env = policy.environmentFor(given);
      const late = Object.keys(env).filter((name) => LOADER_VARIABLE.test(name) && env[name] !== undefined);
      const setLate = late.length === 0 ? [] : ['/usr/bin/env', ...late.map((name) => `${name}=${env[name] ?? ''}`)];
      return {
        wrapper: { words: [...words, ...setLate], depth },
        env: without(env, new Set(late)),
        finish: policy.finish,
      };
    };
  }

  /** A path that the user opens during a run holds from the next program on. No program in the sandbox can do that. */
  private openedPaths(): OpenedPaths {
    const { workspace } = this;
    const stamp = fileStamp(workspace, CONFIG_FILE);
    if (stamp !== this.opened.stamp)
      this.opened = { stamp, settings: unlessUserError(() => readConfig(workspace))?.sandbox ?? this.opened.settings };
    const absolute = (paths: string[]) =>
      paths.map((place) =>
        path.resolve(
          workspace,
          place.replace(/^~(?=$|\/)/, () => homeIn(this.env)),
        ),
      );
    return { write: absolute(this.opened.settings.write), read: absolute(this.opened.settings.read) };
  }

  private async open(): Promise<Working | SandboxLack> {
    const { workspace, repos, env } = this;
    const folder = sandboxFolder(workspace);
    const backend = await findBackend(folder, withSafePath(env, repos[0].repository.root));
    if ('cause' in backend) return backend;
    const git = await readGitSecrets(repos, folder);
    const { mcpServers, browser } = this.config;
    const machine = {
      workspace,
      repos,
      env,
      git,
      programSettings: { mcpServers, browser },
      caches: cachesIn(env),
      hasPrivateFolders: backend.hasPrivateFolders,
    };
    const working = { backend, machine };
    const output = await this.failureOf(this.confine(working, {}));
    if (output === undefined) return working;

    // Only the machine may be a reason to run without a sandbox. An agent can spoil a path that the policy names.
    const wrapper = backend.wrap({ rules: [], needed: [], openSockets: ['/'] }, { cwd: '/', isOnTerminal: false });
    const bare = await this.failureOf(() => ({ wrapper, env, finish: () => undefined }));
    if (bare !== undefined) return explainFailedStart(bare);
    const tooOld = await explainOldVersion(wrapper.words[0], env);
    if (tooOld) return tooOld;
    throw startError(output);
  }

  /** Returns what the sandbox printed if it cannot start a program. */
  private async failureOf(confine: Confine): Promise<string | undefined> {
    const options = { executor: confinedExecutor(confine), cwd: '/', env: this.env };
    const tried = await probe(['/bin/sh', '-c', ':'], options).catch(asUserError);
    if (tried instanceof UserError) return tried.problem.output ?? '';
    return tried.code === 0 ? undefined : tried.output;
  }

  /** An agent can spoil its own files, so one that has worked in the sandbox is never started outside instead. */
  private async judgeAgent(working: Working, agent: Agent): Promise<SandboxLack | undefined> {
    const lack = await this.tryAgent(working, agent);
    const marker = path.join(sandboxFolder(this.workspace), `worked-${safeName(agent.name)}`);
    if (lack) return { ...lack, isRefused: existsSync(marker) };
    mkdirSync(path.dirname(marker), { recursive: true });
    writeFileSync(marker, '');
    return undefined;
  }

  /** An agent's program or its sign-in may need something that is hidden, such as the system's keyring. */
  private async tryAgent(working: Working, agent: Agent): Promise<SandboxLack | undefined> {
    const { workspace: cwd, env } = this;
    const keyVariable = agent.files(env).keyringInstead;
    const signedOut = { cause: t`${agent.name} cannot access its credentials from the sandbox.` };
    if (keyVariable !== undefined && process.platform === 'linux')
      return {
        ...signedOut,
        remedy: t`The credentials are in the system's keyring. Set ${keyVariable} to a token instead.`,
      };
    if (agent.hasNoQuickHealth) return undefined;

    const inside = await agent.health({ executor: confinedExecutor(this.confine(working, { agent })), cwd, env });
    if (inside.version !== undefined && inside.isSignedIn !== false) return undefined;
    const outside = await agent.health({ executor: hostExecutor, cwd, env });
    const remedy = t`Add the path that the agent needs to "sandbox.read" or "sandbox.write".`;
    if (inside.version === undefined && outside.version !== undefined)
      return {
        cause: t`${agent.name} does not start in the sandbox.`,
        remedy: `${remedy} ${t`If the agent is a Snap package, install it in another way.`}`,
      };
    return inside.isSignedIn === false && outside.isSignedIn === true ? { ...signedOut, remedy } : undefined;
  }
}
