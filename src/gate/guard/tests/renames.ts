import { namesIn } from './words';

const MOST_COMPARED = 200;
const LONGEST_BODY = 4000;
const ALIKE = 0.7;

export interface Declaration {
  name: string;
  /** The bare code of its file. */
  text: string;
  start: number;
}

/** The names that have gone, but whose code lives on under a name that is new. */
export function renamed(before: readonly Declaration[], after: readonly Declaration[]): string[] {
  const onlyIn = (side: readonly Declaration[], other: readonly Declaration[]) => {
    const names = new Set(other.map(({ name }) => name));
    return side.filter(({ name }) => !names.has(name)).slice(0, MOST_COMPARED);
  };
  const arrivals = onlyIn(after, before).map(namesUsedBy);
  return onlyIn(before, after)
    .filter((old) => {
      const used = [...namesUsedBy(old)];
      return arrivals.some(
        (names) => used.filter((name) => names.has(name)).length > ALIKE * Math.max(used.length, names.size),
      );
    })
    .map(({ name }) => name);
}

/** Goes by indentation, which serves for every language. */
function namesUsedBy({ name, text, start }: Declaration): Set<string> {
  const lineStart = text.lastIndexOf('\n', start) + 1;
  const depth = text.slice(lineStart, start + 1).search(/\S|$/);
  const [body = ''] = text.slice(start, start + LONGEST_BODY).split(new RegExp(`\\n[ \\t]{0,${depth}}[^\\s{)]`), 1);
  const names = namesIn(body);
  names.delete(name);
  return names;
}
