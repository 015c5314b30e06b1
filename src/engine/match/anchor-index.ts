import { SHORTEST_ANCHOR } from '../../rules/pattern.js';

const BUCKETS = 1 << 16;
/** How much of an anchor a line must show before it was cut for the rest to be presumed. */
const SHORTEST_STUMP = 20;

/** Each step shifts the oldest character out, so the hash depends on the last seven alone. */
const roll = (hash: number, code: number): number => ((hash << 4) ^ (((code * 0x9e5) >>> 4) & 0xff)) & 0xfffffff;
const bucketOf = (hash: number): number => Math.imul(hash, 0x9e3779b1) >>> 16;

/**
 * Where each anchor goes in the index: the bucket of seven of its characters, times 16, plus their offset in it; or -1
 * if it is too short. They are the seven that the fewest anchors share, and lie within any stump.
 */
export function slotsOf(anchors: readonly string[]): number[] {
  const windowsOf = (anchor: string): string[] =>
    Array.from({ length: anchor.length - SHORTEST_ANCHOR + 1 }, (_, at) => anchor.slice(at, at + SHORTEST_ANCHOR));
  const shares = new Map<string, number>();
  for (const window of anchors.flatMap(windowsOf)) shares.set(window, (shares.get(window) ?? 0) + 1);
  return anchors.map((anchor) => {
    const windows = windowsOf(anchor.slice(0, SHORTEST_STUMP));
    const counts = windows.map((window) => shares.get(window) as number);
    const offset = counts.indexOf(Math.min(...counts));
    const hash = windows[offset]?.split('').reduce((sum, character) => roll(sum, character.charCodeAt(0)), 0);
    return hash === undefined ? -1 : bucketOf(hash) * 16 + offset;
  });
}

/** Finds every anchor in a squeezed text in one pass, whatever their number. Anchors are known by their numbers. */
export class AnchorIndex {
  private readonly first = new Int32Array(BUCKETS);
  /** A bit for each bucket in use. Unlike the buckets, it stays in the processor's nearest cache. */
  private readonly used = new Int32Array(BUCKETS / 32);
  private readonly next: Int32Array;
  /** Too short to hash, and few: Chinese complaints, and some of a team's own patterns. */
  private readonly short: number[] = [];

  constructor(private readonly table: AnchorTable) {
    this.next = new Int32Array(table.anchors.length + 1);
    const { first, next, used } = this;
    for (let index = 0; index < table.slots.length; index++) {
      const bucket = (table.slots[index] as number) >> 4;
      if (bucket < 0) {
        this.short.push(index);
        continue;
      }
      next[index + 1] = first[bucket] as number;
      first[bucket] = index + 1;
      used[bucket >> 5] = (used[bucket >> 5] as number) | (1 << bucket);
    }
  }

  /** The anchors in the text, in the table's order. */
  find(text: string, withShort: boolean): number[] {
    const { anchors, slots } = this.table;
    const { first, next, used } = this;
    const { imul } = Math;
    const found: number[] = [];
    let hash = 0;
    for (let i = 0; i < text.length; i++) {
      // `roll` and `bucketOf`, written out: a paste is over before the compiler would inline them.
      hash = ((hash << 4) ^ (((text.charCodeAt(i) * 0x9e5) >>> 4) & 0xff)) & 0xfffffff;
      const bucket = imul(hash, 0x9e3779b1) >>> 16;
      if (!((used[bucket >> 5] as number) & (1 << bucket))) continue;
      for (let entry = first[bucket] as number; entry; entry = next[entry] as number) {
        const anchor = anchors[entry - 1] as string;
        const start = i + 1 - SHORTEST_ANCHOR - ((slots[entry - 1] as number) & 15);
        const last = anchor.length - 1;
        if (start < 0 || start + last >= text.length || text.charCodeAt(start + last) !== anchor.charCodeAt(last))
          continue;
        if (text.startsWith(anchor, start) && !found.includes(entry - 1)) insertInOrder(found, entry - 1);
      }
    }
    for (const index of withShort ? this.short : [])
      if (text.includes(anchors[index] as string)) insertInOrder(found, index);
    return found;
  }

  /** The anchors of which the text ends with at least half, each with the part that is missing. */
  findCut(text: string): { anchor: number; missing: string }[] {
    const found: { anchor: number; missing: string }[] = [];
    let hash = 0;
    for (let i = Math.max(0, text.length - 160); i < text.length; i++) {
      hash = roll(hash, text.charCodeAt(i));
      for (let entry = this.first[bucketOf(hash)] as number; entry; entry = this.next[entry] as number) {
        const anchor = this.table.anchors[entry - 1] as string;
        const stump = text.slice(Math.max(0, i + 1 - SHORTEST_ANCHOR - ((this.table.slots[entry - 1] as number) & 15)));
        const isEnough = stump.length >= Math.max(SHORTEST_STUMP, anchor.length / 2) && stump.length < anchor.length;
        if (isEnough && anchor.startsWith(stump))
          found.push({ anchor: entry - 1, missing: anchor.slice(stump.length) });
      }
    }
    return found;
  }
}

function insertInOrder(list: number[], value: number): void {
  let at = list.length;
  for (; at > 0 && (list[at - 1] as number) > value; at--) list[at] = list[at - 1] as number;
  list[at] = value;
}

export interface AnchorTable {
  anchors: string[];
  /** For each anchor, `recogniser * TRIGGERS_PER_RULE + trigger`. */
  targets: readonly number[] | Int32Array;
  /** For each anchor, its place in the index. */
  slots: readonly number[] | Int32Array;
}
