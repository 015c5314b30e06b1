import type { Observer } from '../match/observe.js';
import { type BlockResult, RepeatFinder } from './repeats.js';
import { scanBlock } from './scan-block.js';
import type { Selection, Task } from './select.js';
import { Skimmer } from './skimmer.js';

/** Reads blocks on one thread, and remembers what it has seen of the stream that the last was from. */
export class Scanner {
  private current: { stream: number; skimmer: Skimmer; repeats: RepeatFinder } | undefined;

  constructor(private readonly observer: Observer) {}

  scan(task: Task, selection: Selection): BlockResult {
    if (this.current?.stream !== task.stream)
      this.current = { stream: task.stream, skimmer: new Skimmer(this.observer), repeats: new RepeatFinder() };
    const { skimmer, repeats } = this.current;
    const tally = scanBlock(task, selection, this.observer, skimmer);
    return { tally, repeats: repeats.thin(tally), isLast: task.block.isLast, noise: [...skimmer.noise] };
  }
}
