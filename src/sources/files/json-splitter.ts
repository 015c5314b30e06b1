import { LIMITS, objectTooLarge } from '../bytes/limits.js';

export interface JsonPiece {
  text: string;
  /** Where it starts. */
  line: number;
  /** An element of a list; otherwise a whole document, with its list emptied. */
  isItem: boolean;
  /** The kind of the list, if that came before its items. */
  listKind?: string | undefined;
}

const [NEWLINE, QUOTE, BACKSLASH, OPEN_BRACKET, CLOSE_BRACKET, OPEN_BRACE, CLOSE_BRACE] = [
  10, 34, 92, 91, 93, 123, 125,
];

/** Splits one JSON document into the items of its list as its bytes arrive, so that only one item is held at a time. */
export class JsonSplitter {
  isDone = false;
  private depth = 0;
  private inString = false;
  private isEscaped = false;
  /** The depth inside the array of items, while in it. */
  private listDepth = 0;
  private listKind: string | undefined;
  private readonly shell: Uint8Array[] = [];
  private item: Uint8Array[] | undefined;
  private heldBytes = 0;
  private itemLine = 0;
  private readonly firstLine: number;

  constructor(
    public line: number,
    private readonly emit: (piece: JsonPiece) => void,
  ) {
    this.firstLine = line;
  }

  /** Returns how many bytes it took: fewer than all once the document has ended. */
  push(chunk: Uint8Array): number {
    let from = 0;
    const keep = (to: number): void => {
      const parts = this.item ?? (this.listDepth ? undefined : this.shell);
      if (parts) this.heldBytes += to - from;
      if (this.heldBytes > LIMITS.objectBytes) throw objectTooLarge();
      parts?.push(chunk.subarray(from, to));
      from = to;
    };
    for (let i = this.skipPlain(chunk, 0); i < chunk.length; i = this.skipPlain(chunk, i + 1)) {
      const byte = chunk[i];
      if (byte === OPEN_BRACE || byte === OPEN_BRACKET) {
        if (this.listDepth && this.depth === this.listDepth) {
          keep(i);
          this.item = [];
          this.itemLine = this.line;
        }
        if (++this.depth > 2 || this.listDepth || byte !== OPEN_BRACKET) continue;
        keep(i + 1);
        this.enterIfList();
        continue;
      }
      if (this.depth === this.listDepth) {
        keep(i);
        this.listDepth = 0;
      }
      if (--this.depth === this.listDepth && this.item) {
        keep(i + 1);
        this.emit({
          text: Buffer.concat(this.item).toString(),
          line: this.itemLine,
          isItem: true,
          listKind: this.listKind,
        });
        this.item = undefined;
        this.heldBytes = 0;
      } else if (this.depth <= 0) {
        keep(i + 1);
        this.isDone = true;
        this.emit({ text: Buffer.concat(this.shell).toString(), line: this.firstLine, isItem: false });
        return i + 1;
      }
    }
    keep(chunk.length);
    return chunk.length;
  }

  /** What was held of a document that never ended. */
  rest(): JsonPiece {
    const text = Buffer.concat(this.item ?? this.shell).toString();
    return { text, line: this.item ? this.itemLine : this.firstLine, isItem: false };
  }

  private enterIfList(): void {
    const ending = Buffer.concat(this.shell.slice(-64)).subarray(-2048).toString();
    if (this.depth !== 1 && !/"items"\s*:\s*\[$/.test(ending)) return;
    this.listDepth = this.depth;
    this.listKind = /"kind"\s*:\s*"(\w+)List"/.exec(ending)?.[1];
  }

  /** Moves to the next bracket or brace outside a string. */
  private skipPlain(chunk: Uint8Array, from: number): number {
    let { inString, isEscaped, line } = this;
    let i = from;
    for (; i < chunk.length; i++) {
      const byte = chunk[i] as number;
      if (byte === NEWLINE) line++;
      if (isEscaped) isEscaped = false;
      else if (byte === QUOTE) inString = !inString;
      else if (inString) isEscaped = byte === BACKSLASH;
      else if (byte === OPEN_BRACE || byte === CLOSE_BRACE || byte === OPEN_BRACKET || byte === CLOSE_BRACKET) break;
    }
    this.inString = inString;
    this.isEscaped = isEscaped;
    this.line = line;
    return i;
  }
}
