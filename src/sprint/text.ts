export function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, ' ').trim();
}

export function unlessBlank(text: string | null | undefined): string | undefined {
  const trimmed = text?.trim();
  return trimmed === '' ? undefined : trimmed;
}

export function shorten(text: string, length: number): string {
  return text.length <= length ? text : `${startOf(text, length - 1)}…`;
}

/** Keeps the start and the end, since a compiler's first error matters most and a test summary comes last. */
export function abridge(text: string, length: number): string {
  if (text.length <= length) return text;
  const gap = '\n[…]\n';
  const head = Math.floor(length / 3);
  const tail = length - head - gap.length;
  if (tail <= 0) return shorten(text, length);
  return startOf(text, head) + gap + text.slice(-tail).replace(/^[\uDC00-\uDFFF]/, '');
}

/**
 * Fits texts, each with a line break, into `length`. They get equal shares, and what a short one does not need goes to
 * the longer ones. If a share would be less than `least`, the last texts are left out, but never the first.
 */
export function shortenAll(
  texts: readonly string[],
  length: number,
  least: number,
  cut: (text: string, length: number) => string = abridge,
): string[] {
  let needed = 0;
  const kept = texts.filter((text, index) => (needed += Math.min(text.length, least) + 1) <= length || index === 0);
  const shortestFirst = [...kept.entries()].sort(([, a], [, b]) => a.length - b.length);
  let room = length;
  for (const [done, [index, text]] of shortestFirst.entries()) {
    kept[index] = cut(text, Math.floor(room / (kept.length - done)) - 1);
    room -= kept[index].length + 1;
  }
  return kept;
}

/** Never cuts a surrogate pair in half. */
function startOf(text: string, length: number): string {
  return text.slice(0, Math.max(0, length)).replace(/[\uD800-\uDBFF]$/, '');
}

/** Returns the smallest replacement that turns `old` into `text`, so that an editor keeps its cursor and folds. */
export function replacementBetween(old: string, text: string): { start: number; end: number; newText: string } {
  const shortest = Math.min(old.length, text.length);
  let [start, fromEnd] = [0, 0];
  while (start < shortest && old[start] === text[start]) start++;
  while (fromEnd < shortest - start && old.at(-1 - fromEnd) === text.at(-1 - fromEnd)) fromEnd++;
  return { start, end: old.length - fromEnd, newText: text.slice(start, text.length - fromEnd) };
}

/** Joins whole sentences, and leaves out those that do not apply. */
export function sentences(...all: (string | false | undefined)[]): string {
  return all.filter(Boolean).join(' ');
}

/** A count with its unit: "3 stories". A sentence that is translated has a whole form for one, and another for many. */
export function plural(count: number, noun: string, many: string): string {
  return `${count} ${count === 1 ? noun : many}`;
}

/** "a, b, c and 4 more" */
export function listed(items: readonly string[], most = 5): string {
  const more = items.length - most;
  return more > 0 ? `${items.slice(0, most).join(', ')} and ${more} more` : items.join(', ');
}

export function duration(milliseconds: number): string {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  const minutes = Math.floor(seconds / 60);
  const padded = (number: number) => String(number % 60).padStart(2, '0');
  if (seconds < 60) return `${seconds}s`;
  return minutes < 60 ? `${minutes}m ${padded(seconds)}s` : `${Math.floor(minutes / 60)}h ${padded(minutes)}m`;
}

export function shortCommit(commit: string): string {
  return commit.slice(0, 7);
}

export function dollars(amount: number): string {
  return amount > 0 && amount < 0.005 ? '<$0.01' : `$${amount.toFixed(2)}`;
}
