// Unknown keys are legal in stories.json, so a misspelt key would be ignored without a word. This finds the likely ones.
import { t } from '@vscode/l10n';
import { distance } from 'fastest-levenshtein';
import type { Fault } from '../problem';

/** Without one of these, a story would land out of order, or without its criteria. Each has its other spelling. */
const ESSENTIAL: Partial<Record<string, string>> = {
  dependsOn: 'depends_on',
  acceptanceCriteria: 'acceptance_criteria',
};
/** Other tools' words for the same thing. They may also mean something else, so they only get a warning. */
const SYNONYMS = new Map([
  ...['dependencies', 'deps', 'blockedby'].map((word) => [word, 'dependsOn'] as const),
  ...['criteria', 'acceptance'].map((word) => [word, 'acceptanceCriteria'] as const),
]);

export interface Misspelling {
  key: string;
  meant: string;
  /** Whether the object has the real key too. */
  isBesideIt: boolean;
  /** Whether a run must not begin the story. */
  isError: boolean;
}

export function findMisspellings(keys: readonly string[], known: readonly string[]): Misspelling[] {
  return keys.flatMap((key) => {
    if (known.includes(key)) return [];
    const typed = key.toLowerCase().replace(/[-_ ]/g, '');
    const near = known.find((name) => isNear(typed, name.toLowerCase()));
    const meant = near ?? known.find((name) => name === SYNONYMS.get(typed));
    if (meant === undefined) return [];
    const isBesideIt = keys.some((other) => other === meant || other === ESSENTIAL[meant]);
    return { key, meant, isBesideIt, isError: near !== undefined && meant in ESSENTIAL && !isBesideIt };
  });
}

/** `owner` is a story's id, or the file's name for a key at the top. */
export function describeMisspelling(
  owner: string,
  { key, meant, isBesideIt }: Misspelling,
): Pick<Fault, 'cause' | 'remedy'> {
  return {
    cause: t`The key "${key}" in ${owner} is not known, so it has no effect.`,
    remedy: isBesideIt ? t`Move its value to "${meant}", or rename the key.` : t`Change it to "${meant}".`,
  };
}

/** One wrong letter makes another word of a short key, as "step" is to "skip", or "types" to "notes". */
function isNear(typed: string, name: string): boolean {
  const isPlural = (word: string, of: string) => word === `${of}s` || word === `${of}es`;
  const sorted = (word: string) => Array.from(word).sort().join('');
  if (
    isPlural(typed, name) ||
    isPlural(name, typed) ||
    (name.length > 3 && typed[0] === name[0] && sorted(typed) === sorted(name))
  )
    return true;
  return distance(typed, name) <= (name.length >= 8 ? 2 : name.length >= 6 ? 1 : 0);
}
