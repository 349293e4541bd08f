// Starting and stopping the Watcher, and deciding on its findings.
import { t } from '@vscode/l10n';
import * as z from 'zod';
import { readBoard } from '../../project/board/live-board';
import { hasRunner } from '../../project/ownership/link';
import { COMMANDS } from '../../protocol/commands/catalogue';
import { UserError } from '../../sprint/problem';
import { listed } from '../../sprint/text';
import { inboxOf } from '../../sprint/watcher/view';
import { readConfig } from '../../store/config-file';
import { WatcherReader } from '../../store/watcher-reader';
import { action, type ActionContext } from '../action';
import { describeStatus } from '../loop/continue-loop';
import { decideFindings, joinWatcher, stopWatcher } from './decisions';
import { requireWatchable } from './preflight';

const findingsInput = { finding: z.string().optional(), findings: z.array(z.string()).optional() };

export const watcherActions = {
  /** The front end gives the `logins`, because each has its own place to keep them. */
  startWatcher: action(
    {
      logins: z.record(z.string(), z.string()),
      url: z.string().optional(),
      afresh: z.boolean().optional(),
      iterations: z.number().optional(),
    },
    async ({ iterations, ...watcher }, { workspace, loop }): Promise<{ kind: 'joined' | 'started' }> => {
      await requireWatchable(workspace, readConfig(workspace), watcher);
      if (iterations !== undefined && (await hasRunner(workspace)))
        throw new UserError({
          kind: 'unsupported',
          cause: 'The iteration limit cannot be changed while the loop is running.',
          remedy: 'Run the command without N, or stop the loop.',
        });
      if (await joinWatcher(workspace, watcher)) return { kind: 'joined' };
      await loop.start({ iterations, watcher });
      return { kind: 'started' };
    },
  ),

  stopWatcher: action({}, async (_, { workspace }) =>
    (await stopWatcher(workspace)) ? 'The Watcher is stopped.' : 'The Watcher is not running.',
  ),

  /** This never starts the loop. */
  approveFindings: action(findingsInput, async (input, context) => {
    const { workspace } = context;
    const ids = await decideFindings(
      workspace,
      await chooseFindings(input, COMMANDS.approveFindings.title, context),
      true,
    );
    return `Approved ${listed(ids)}. ${describeStatus((await hasRunner(workspace)) ? 'running' : 'stopped')}`;
  }),

  dismissFindings: action(findingsInput, async (input, context) => {
    const chosen = await chooseFindings(input, COMMANDS.dismissFindings.title, context);
    return `Dismissed ${listed(await decideFindings(context.workspace, chosen, false))}.`;
  }),
};

async function chooseFindings(
  { finding, findings }: { finding?: string; findings?: string[] },
  title: string,
  { workspace, prompt }: ActionContext,
): Promise<string[]> {
  if (findings) return findings;
  if (finding !== undefined) return [finding];
  const inbox = inboxOf(new WatcherReader(workspace).read(await readBoard(workspace)));
  if (inbox.length === 0)
    throw new UserError({
      kind: 'nothing-to-do',
      cause: t`The inbox is empty.`,
      remedy: t`To see the other findings, run "Ralph: Watcher Actions… > Show Coverage".`,
    });
  return prompt.chooseSeveral(
    { title, hint: t`Which findings?` },
    inbox.map((one) => ({
      value: one.id,
      label: `${one.id}: ${one.title}`,
      description: t`${one.type} on ${one.route}`,
      detail: t`Expected: ${one.expected}`,
    })),
  );
}
