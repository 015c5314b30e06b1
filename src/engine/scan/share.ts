import type { Observer } from '../match/observe.js';
import type { BlockResult } from './repeats.js';
import { Scanner } from './scanner.js';
import { type Selection, select, type Task } from './select.js';

/** Each thread that reads records pays for compiling that code, so a few records are left to the one that merges. */
const MOST_BYTES_LEFT = 128 << 10;

/** So are the first blocks, which hold much that turns out to be noise and is never selected again. */
const FIRST_BLOCKS = 2;

/** One thread's share of a scan. */
export class Share {
  private readonly scanner: Scanner;
  private blocks = 0;

  constructor(private readonly observer: Observer) {
    this.scanner = new Scanner(observer);
  }

  /** What the block holds, or only the passages that are still to be read. */
  take(task: Task): BlockResult | Selection {
    const selection = select(task, this.observer.rules);
    const bytes = selection.passages.reduce((sum, [from, to]) => sum + to - from, 0);
    return ++this.blocks <= FIRST_BLOCKS || bytes <= MOST_BYTES_LEFT ? selection : this.scanner.scan(task, selection);
  }
}
