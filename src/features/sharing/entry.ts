// The content of a story's ref on the remote.
import { randomUUID } from 'node:crypto';
import { t } from '@vscode/l10n';
import * as z from 'zod';
import type { RefNote } from '../../git/shared-refs';
import { UserError } from '../../sprint/problem';
import { holderSchema, sharedStorySchema } from '../../sprint/sharing/shared-schemas';

/** These values are passed to git, which must not mistake one for an option. */
const isCommit = (text: string) => /^[\da-f]{40,64}$/.test(text);

const entrySchema = z
  .object({ version: z.literal(1), story: z.string(), state: sharedStorySchema, holder: holderSchema.optional() })
  .refine(({ state }) =>
    [...commitsOf(state), state.work?.base, state.chore?.seed.base, state.landed?.commit].every(
      (one) => !one || isCommit(one),
    ),
  );
export type SharedEntry = Omit<z.infer<typeof entrySchema>, 'version'>;

/** Returns the commits that another runner needs to continue the story. */
export function commitsOf({ work, failure, review, approved, chore }: z.infer<typeof sharedStorySchema>): string[] {
  const commits = [work?.commit, failure?.commit, review?.commit, approved, chore?.seed.commit, chore?.merges];
  return [...new Set(commits)].filter((one) => one !== undefined);
}

/** The nonce makes every text different, so writing a claim again renews it. */
export function serializeSharedEntry(entry: SharedEntry): string {
  return `${JSON.stringify({ version: 1, ...entry, nonce: randomUUID() })}\n`;
}

export function parseSharedEntry({ text, commit }: RefNote, remote: string): SharedEntry {
  try {
    return entrySchema.parse(JSON.parse(text));
  } catch {
    throw new UserError({
      kind: 'newer-format',
      cause: t`A story's state on ${remote} (${commit}) could not be read. A newer version of Ralph Sprint wrote it, or it was edited.`,
      remedy: t`Use the same version of Ralph Sprint on every machine.`,
    });
  }
}
