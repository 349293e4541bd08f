import { closeSync, mkdirSync, openSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';

const HEAD_LENGTH = 1_500_000;
const TAIL_LENGTH = 500_000;

/** A process's output on disk. Of a flood it keeps the start and the end, so neither disk nor memory fills. */
export class OutputLog {
  private readonly descriptor: number;
  private head = '';
  private tail = '';
  private pastHead = 0;

  constructor(file: string) {
    mkdirSync(path.dirname(file), { recursive: true });
    this.descriptor = openSync(file, 'w');
  }

  write(lines: readonly string[]): void {
    const text = `${lines.join('\n')}\n`;
    const room = this.pastHead > 0 ? 0 : boundary(text, HEAD_LENGTH - this.head.length);
    if (room > 0) this.head += this.keep(text.slice(0, room));
    if (text.length <= room) return;
    this.pastHead += text.length - room;
    this.tail += text.slice(room);
    if (this.tail.length > 2 * TAIL_LENGTH)
      this.tail = this.tail.slice(boundary(this.tail, this.tail.length - TAIL_LENGTH));
  }

  /** Returns all that was kept. */
  close(): string {
    try {
      const tail = this.tail.slice(boundary(this.tail, Math.max(0, this.tail.length - TAIL_LENGTH)));
      const lost = this.pastHead - tail.length;
      return this.head + this.keep(lost > 0 ? `\n[… ${lost} characters left out …]\n${tail}` : tail);
    } finally {
      closeSync(this.descriptor);
    }
  }

  private keep(text: string): string {
    const plain = stripVTControlCharacters(text);
    writeFileSync(this.descriptor, plain);
    return plain;
  }
}

/** The nearest place to cut that is not between the halves of a character. */
function boundary(text: string, at: number): number {
  return /[\uDC00-\uDFFF]/.test(text.charAt(at)) ? at + 1 : at;
}
