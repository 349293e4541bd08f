import { statSync } from 'node:fs';
import { readRange } from './tail';

/**
 * What must come before the next line of a journal: nothing, unless a crash tore its last. The mark spoils a torn line
 * that lacks only its end. Nobody acted on it, so it must not come true later.
 */
export function afterTear(file: string): string {
  const { size } = statSync(file);
  return size > 0 && readRange(file, size - 1, size).toString() !== '\n' ? '~\n' : '';
}
