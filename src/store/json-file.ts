import { t } from '@vscode/l10n';
import {
  findNodeAtLocation,
  getNodeValue,
  parseTree,
  printParseErrorCode,
  visit,
  type JSONPath,
  type Node,
  type ParseError,
} from 'jsonc-parser';
import type * as z from 'zod';
import { UserError, type Fault, type Problem, type ProblemKind } from '../sprint/problem';
import { MAX_DEPTH, MAX_ITEMS, plainValue } from './plain-json';
import { describeLongList, toFault } from './schema-faults';

/** A file with no `version` is in format 1. */
const FORMAT_VERSION = 1;

const SYNTAX: Record<ReturnType<typeof printParseErrorCode>, string> = {
  InvalidSymbol: 'The file is not valid JSON: names and text must be in straight double quotes.',
  InvalidNumberFormat: 'A number is not valid.',
  PropertyNameExpected: 'A name in double quotes is missing.',
  ValueExpected: 'A value is missing.',
  ColonExpected: 'A colon is missing.',
  CommaExpected: 'A comma is missing.',
  CloseBraceExpected: 'A closing } is missing.',
  CloseBracketExpected: 'A closing ] is missing.',
  EndOfFileExpected: 'There is more text after the last }.',
  InvalidCommentToken: 'A comment is not valid.',
  UnexpectedEndOfComment: 'A comment is not closed.',
  UnexpectedEndOfString: 'A string has no closing quote on its line. A line break is written \\n.',
  UnexpectedEndOfNumber: 'A number is incomplete.',
  InvalidUnicode: 'A \\u escape needs four hex digits.',
  InvalidEscapeCharacter: 'A string has a backslash that is not escaped. A backslash is written \\\\.',
  InvalidCharacter: 'A string contains a control character. A tab is written \\t.',
  '<unknown ParseErrorCode>': 'The file is not valid JSON.',
};

/** Common mistakes in JSON that is copied from a chat or a web page. */
const PASTED = [
  {
    start: /^```/,
    cause: t`The file has a Markdown code fence, which is not JSON.`,
    remedy: t`Remove the lines with \`\`\`.`,
  },
  {
    start: /^\u00A0/,
    cause: t`The file has a no-break space, which JSON does not allow.`,
    remedy: t`Replace each one with a plain space.`,
  },
];

/** A JSON file of the user's, with comments and trailing commas, that knows the line of each value. */
export class JsonFile {
  private readonly value: unknown;
  private tree: Node | undefined;

  /** A `foreign` file comes from an agent or another tool, so its `version` is not checked against our format. */
  constructor(
    readonly file: string,
    readonly text: string,
    origin: 'ours' | 'foreign' = 'ours',
  ) {
    this.value = plainValue(this.source);
    if (this.value === undefined) {
      this.rejectOversized();
      this.rejectRepeatedKeys(this.root);
      this.value = getNodeValue(this.root);
    }
    if (origin === 'ours') this.rejectNewerFormat();
  }

  /** The syntax tree. For strict JSON it is built only when a position or an edit needs it. */
  get root(): Node {
    return (this.tree ??= this.parseTree());
  }

  parse<T>(schema: z.ZodType<T>): T {
    const result = schema.safeParse(this.value, { reportInput: true });
    if (result.success) return result.data;
    throw this.userError(toFault(result.error.issues, schema));
  }

  nodeAt(path: Fault['path']): Node | undefined {
    return findNodeAtLocation(
      this.root,
      path.filter((step) => typeof step !== 'symbol'),
    );
  }

  /** Returns the position of a value's key, or of its nearest existing parent. */
  placeOf(path: Fault['path']): Problem['place'] {
    const node = this.nodeAt(path);
    if (!node) return this.placeOf(path.slice(0, -1));
    return this.placeAt(node.parent?.type === 'property' ? node.parent.offset : node.offset);
  }

  userError({ kind, path, cause, remedy }: Fault): UserError {
    return new UserError({ kind, cause, remedy, place: this.placeOf(path) });
  }

  /** Replacing the byte-order mark with a space keeps every offset correct. */
  private get source(): string {
    return this.text.replace(/^\uFEFF/, ' ');
  }

  private parseTree(): Node {
    const { source } = this;
    const errors: ParseError[] = [];
    const root = parseTree(source, errors, { allowTrailingComma: true });
    const [error] = errors;
    if (source.trim() === '')
      throw this.errorAt(0, 'empty', t`The file is empty.`, t`Restore it, or delete it and run Set Up.`);
    if (root && !error) return root;
    const offset = error?.offset ?? 0;
    const pasted = PASTED.find(({ start }) => start.test(source.slice(offset)));
    if (pasted) throw this.errorAt(offset, 'invalid-syntax', pasted.cause, pasted.remedy);
    const cause = SYNTAX[error ? printParseErrorCode(error.error) : 'ValueExpected'];
    throw this.errorAt(offset, 'invalid-syntax', cause, t`Fix the JSON syntax.`);
  }

  private errorAt(offset: number, kind: ProblemKind, cause: string, remedy: string): UserError {
    return new UserError({ kind, cause, remedy, place: this.placeAt(offset) });
  }

  private placeAt(offset: number): Problem['place'] {
    const lines = this.text
      .slice(0, offset)
      .replace(/^\uFEFF/, '')
      .split(/\r\n?|\n/);
    return { file: this.file, line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
  }

  private rejectNewerFormat(): void {
    const { version } = Object(this.value) as { version?: unknown };
    if (typeof version !== 'number' || version <= FORMAT_VERSION) return;
    throw new UserError({
      kind: 'newer-format',
      cause: t`The file is in format ${version}, from a newer version of Ralph Sprint. This version reads format ${FORMAT_VERSION}.`,
      remedy: t`Update Ralph Sprint. The file has not been changed.`,
      place: this.placeOf(['version']),
    });
  }

  /** Rejects deep nesting, which would overflow the parser's stack, and huge lists, which take seconds to parse. */
  private rejectOversized(): void {
    /** The enclosing lists and objects. A list has its item count, and an object the offset of its latest key. */
    const around: { offset: number; items?: number; key?: number }[] = [];
    const onValue = (pathOf: () => JSONPath) => {
      const list = around.at(-1);
      if (list?.items === undefined || ++list.items <= MAX_ITEMS) return;
      const cause = describeLongList(pathOf().slice(0, -1), MAX_ITEMS);
      throw this.errorAt(around.at(-2)?.key ?? list.offset, 'too-large', cause, t`Move some items to another file.`);
    };
    const enter = (offset: number, pathOf: () => JSONPath, items?: number) => {
      onValue(pathOf);
      if (around.push({ offset, items }) <= MAX_DEPTH) return;
      throw this.errorAt(
        offset,
        'too-large',
        t`A value is nested more than ${MAX_DEPTH} levels deep.`,
        t`Use fewer levels of nesting.`,
      );
    };
    const leave = () => around.pop();
    visit(this.source, {
      onObjectBegin: (offset, _length, _line, _column, pathOf) => enter(offset, pathOf),
      onArrayBegin: (offset, _length, _line, _column, pathOf) => enter(offset, pathOf, 0),
      onLiteralValue: (_value, _offset, _length, _line, _column, pathOf) => onValue(pathOf),
      onObjectProperty: (_name, key) => Object.assign(around.at(-1) ?? {}, { key }),
      onObjectEnd: leave,
      onArrayEnd: leave,
    });
  }

  /** Parsers disagree on which of two values wins, and an edit would change only one of them. */
  private rejectRepeatedKeys(node: Node): void {
    const keys = new Set<unknown>();
    for (const child of node.children ?? []) {
      const key: unknown = child.type === 'property' ? child.children?.[0]?.value : child;
      if (keys.has(key))
        throw this.errorAt(
          child.offset,
          'duplicate',
          t`The key "${String(key)}" appears twice.`,
          t`Remove one of them.`,
        );
      keys.add(key);
      this.rejectRepeatedKeys(child);
    }
  }
}
