import type { Observer } from '../diagnosis/observe.js';
import type { Block } from '../diagnosis/scan/block-cutter.js';
import { TextScan, type Tuning } from '../diagnosis/scan/text-scan.js';
import type { Stream } from '../diagnosis/tally.js';

/** Sees each block of text once its stream's tally has it. The block's bytes are reused afterwards. */
export type OnScanned = (stream: Stream, block: Block, linesBefore: number) => void;

export function watchedScan(observer: Observer, tuning: Tuning, onScanned: OnScanned): TextScan {
  class WatchedScan extends TextScan {
    override finish(...[task, ...rest]: Parameters<TextScan['finish']>): void {
      const stream = this.streams[task.stream] as Stream;
      const linesBefore = stream.tally.lines;
      super.finish(task, ...rest);
      onScanned(stream, task.block, linesBefore);
    }
  }
  return new WatchedScan(observer, tuning);
}
