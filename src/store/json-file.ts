import {
  findNodeAtLocation,
  getNodeValue,
  parseTree,
  printParseErrorCode,
  visit,
  type Node,
  type ParseError,
} from 'jsonc-parser';
import type * as z from 'zod';
import { Refusal, type Fault, type Problem } from '../sprint/problem';
import { toFault } from './schema-faults';

const MAX_DEPTH = 100;

const SYNTAX: Record<ReturnType<typeof printParseErrorCode>, string> = {
  InvalidSymbol: 'This is not JSON: names and text go in straight double quotes',
  InvalidNumberFormat: 'This is not a number',
  PropertyNameExpected: 'A name in double quotes is missing',
  ValueExpected: 'A value is missing',
  ColonExpected: 'A colon is missing',
  CommaExpected: 'A comma is missing before this',
  CloseBraceExpected: 'A closing } is missing',
  CloseBracketExpected: 'A closing ] is missing',
  EndOfFileExpected: 'There is more text after the last }',
  InvalidCommentToken: 'This comment is malformed',
  UnexpectedEndOfComment: 'This comment is not closed',
  UnexpectedEndOfString: 'This text has no closing quote on its line; a line break is written \\n',
  UnexpectedEndOfNumber: 'This number is cut short',
  InvalidUnicode: 'This \\u escape needs four hex digits',
  InvalidEscapeCharacter: 'This text has a lone backslash; a backslash is written \\\\',
  InvalidCharacter: 'This text holds a control character; a tab is written \\t',
  '<unknown ParseErrorCode>': 'This is not JSON',
};

/** What comes along with JSON that is copied from a chat or a web page. */
const PASTED = [
  { start: /^```/, cause: 'This is a Markdown code fence, and not JSON.', remedy: 'Remove the lines with ```.' },
  { start: /^\u00A0/, cause: 'This is a no-break space.', remedy: 'Replace each one with a plain space.' },
];

/** A JSON file of the user's, with comments and trailing commas, that knows the line of each value. */
export class JsonFile {
  readonly root: Node;

  constructor(
    readonly file: string,
    readonly text: string,
  ) {
    const errors: ParseError[] = [];
    // A space in place of the byte-order mark keeps every offset true.
    const source = text.replace(/^\uFEFF/, ' ');
    this.refuseDeepNesting(source);
    const root = parseTree(source, errors, { allowTrailingComma: true });
    const [error] = errors;
    if (text.trim() === '') throw this.refusalAt(0, 'The file is empty.', 'Restore it, or delete it and run Set Up.');
    if (error || !root) {
      const offset = error?.offset ?? 0;
      const pasted = PASTED.find(({ start }) => start.test(source.slice(offset)));
      if (pasted) throw this.refusalAt(offset, pasted.cause, pasted.remedy);
      const cause = SYNTAX[error ? printParseErrorCode(error.error) : 'ValueExpected'];
      throw this.refusalAt(offset, `${cause}.`, 'Correct the JSON there.');
    }
    this.root = root;
    this.refuseRepeatedKeys(root);
  }

  parse<T>(schema: z.ZodType<T>): T {
    const result = schema.safeParse(getNodeValue(this.root), { reportInput: true });
    if (result.success) return result.data;
    throw this.refusal(toFault(result.error.issues, schema));
  }

  nodeAt(path: Fault['path']): Node | undefined {
    return findNodeAtLocation(
      this.root,
      path.filter((step) => typeof step !== 'symbol'),
    );
  }

  /** Where a value's key is, or else the nearest value that holds it. */
  placeOf(path: Fault['path']): Problem['place'] {
    const node = this.nodeAt(path);
    if (!node) return this.placeOf(path.slice(0, -1));
    return this.placeAt(node.parent?.type === 'property' ? node.parent.offset : node.offset);
  }

  refusal({ path, cause, remedy }: Fault): Refusal {
    return new Refusal({ cause, remedy, place: this.placeOf(path) });
  }

  private refusalAt(offset: number, cause: string, remedy: string): Refusal {
    return new Refusal({ cause, remedy, place: this.placeAt(offset) });
  }

  private placeAt(offset: number): Problem['place'] {
    const lines = this.text
      .slice(0, offset)
      .replace(/^\uFEFF/, '')
      .split(/\r\n?|\n/);
    return { file: this.file, line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
  }

  /** The parser recurses, and would overflow the stack. */
  private refuseDeepNesting(source: string): void {
    let depth = 0;
    const enter = (offset: number) => {
      if (++depth <= MAX_DEPTH) return;
      throw this.refusalAt(offset, `This is nested more than ${MAX_DEPTH} levels deep.`, 'Flatten it.');
    };
    const leave = () => depth--;
    visit(source, { onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave });
  }

  /** Readers disagree on which of two values wins, and an edit would change only one of them. */
  private refuseRepeatedKeys(node: Node): void {
    const keys = new Set<unknown>();
    for (const child of node.children ?? []) {
      const key: unknown = child.type === 'property' ? child.children?.[0]?.value : child;
      if (keys.has(key)) throw this.refusalAt(child.offset, `"${String(key)}" is given twice.`, 'Remove one.');
      keys.add(key);
      this.refuseRepeatedKeys(child);
    }
  }
}
