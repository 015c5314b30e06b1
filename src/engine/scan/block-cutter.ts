import { InputError } from '../../text/input-error.js';
import { beginsRecord, NEWLINE, startOfNextLine } from './boundaries.js';

/** Whole records from `start` to `end`, with a margin on each side that is only their neighbourhood. */
export interface Block {
  bytes: Uint8Array<ArrayBuffer>;
  start: number;
  end: number;
  isFirst: boolean;
  isLast: boolean;
}

export const BLOCK_BYTES = 2 << 20;
export const LONGEST_LINE = 4 << 20;
/** How far past its size a block may grow to end between records. */
const REACH = 48 << 10;
const MARGIN = 16 << 10;
const DESCRIBE_HEAD = [...'Name: '].map((character) => character.charCodeAt(0));

const spare: ArrayBuffer[] = [];
const POOLED_BYTES = BLOCK_BYTES + REACH + 2 * MARGIN;

/** Fresh buffers cost page faults and pile up until collected, so a scanned block's buffer serves again. */
export function recycle(buffer: ArrayBuffer): void {
  if (buffer.byteLength === POOLED_BYTES && spare.length < 16) spare.push(buffer);
}

const allocate = (size: number): Uint8Array<ArrayBuffer> =>
  new Uint8Array((size <= POOLED_BYTES && spare.pop()) || new ArrayBuffer(Math.max(size, POOLED_BYTES)));

/** Cuts a stream into blocks at places that its content alone decides, however its bytes arrive. */
export class BlockCutter {
  private bytes = allocate(0);
  private start = 0;
  private filled = 0;
  private isFirst = true;
  /** How many bytes must be there before the next attempt at a cut. */
  private wanted: number;

  constructor(private readonly size = BLOCK_BYTES) {
    this.wanted = size + REACH + MARGIN;
  }

  *push(chunk: Uint8Array): Generator<Block> {
    for (let offset = 0; offset < chunk.length; ) {
      const piece = chunk.subarray(offset, offset + this.wanted - this.filled);
      this.bytes.set(piece, this.filled);
      this.filled += piece.length;
      offset += piece.length;
      if (this.filled < this.wanted) return;
      const end = this.findEnd();
      if (end) yield this.cutAt(end);
      else this.grow();
    }
  }

  /** The rest. With `wholeLines`, without a last line that has no end. */
  finish(wholeLines = false): Block {
    const bytes = this.bytes.subarray(0, this.filled);
    const end = wholeLines ? Math.max(this.start, bytes.lastIndexOf(NEWLINE) + 1) : this.filled;
    return { bytes: bytes.subarray(0, end), start: this.start, end, isFirst: this.isFirst, isLast: true };
  }

  private findEnd(): number | undefined {
    const bytes = this.bytes.subarray(0, this.filled);
    const limit = this.filled - MARGIN;
    const first = startOfNextLine(bytes, this.start + this.size - 1);
    for (let line = first; line < limit; line = startOfNextLine(bytes, line)) {
      if (beginsRecord(bytes, line) || DESCRIBE_HEAD.every((byte, i) => bytes[line + i] === byte)) return line;
    }
    return first < limit ? first : undefined;
  }

  private grow(): void {
    if (this.filled - this.bytes.lastIndexOf(NEWLINE, this.start + this.size - 1) > LONGEST_LINE + MARGIN) {
      throw new InputError({
        en: 'it has a line longer than 4 MiB, and was read only up to there. Break its lines up, which loses nothing: fold -s -w 100000 FILE | kubevet',
        zh: '其中有一行超过 4 MiB，只读到了这一行之前。可以先折行，不会丢失内容：fold -s -w 100000 FILE | kubevet',
      });
    }
    this.wanted += BLOCK_BYTES / 4;
    const bytes = allocate(this.wanted);
    bytes.set(this.bytes.subarray(0, this.filled));
    this.bytes = bytes;
  }

  private cutAt(end: number): Block {
    const block = {
      bytes: this.bytes.subarray(0, this.filled),
      start: this.start,
      end,
      isFirst: this.isFirst,
      isLast: false,
    };
    const kept = this.bytes.subarray(Math.max(0, end - MARGIN), this.filled);
    this.start = Math.min(end, MARGIN);
    this.filled = kept.length;
    this.wanted = Math.max(this.filled, this.start + this.size + REACH + MARGIN);
    this.bytes = allocate(this.wanted);
    this.bytes.set(kept);
    this.isFirst = false;
    return block;
  }
}
