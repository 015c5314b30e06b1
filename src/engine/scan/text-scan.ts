import type { Origin } from '../../model/record.js';
import type { Observer } from '../match/observe.js';
import { emptyTally, type Stream } from '../match/tally.js';
import type { Cutoffs } from '../timeline/cutoff.js';
import { type Block, BlockCutter, recycle } from './block-cutter.js';
import { appendBlock, type BlockResult } from './repeats.js';
import { Scanner } from './scanner.js';
import { type Selection, select, type Task } from './select.js';

/** How a run is split up. Findings do not depend on it. */
export interface Tuning {
  blockBytes?: number | undefined;
  /** How much of the input has every line read; beyond it, unexplained errors are sampled. */
  fullBytes?: number | undefined;
}

/** Sees each block of text once its stream's tally has it. The block's bytes are reused afterwards. */
export type OnScanned = (stream: Stream, block: Block, linesBefore: number) => void;

export interface ScanOptions extends Tuning {
  cutoffs?: Cutoffs | undefined;
  onScanned?: OnScanned | undefined;
}

const FULL_BYTES = 2 << 20;
const MOST_NOISES = 32;
const ALWAYS_SAMPLED = 16;
const SAMPLED_EVERY = 16;

/** Turns the streams of one run into tasks, and their results into tallies. */
export class TextScan {
  readonly streams: Stream[] = [];
  private readonly scanner: Scanner;
  private blocks = 0;
  private noise: readonly number[] = [];
  private budget: number;

  constructor(
    readonly observer: Observer,
    private readonly options: ScanOptions = {},
  ) {
    this.scanner = new Scanner(observer);
    this.budget = options.fullBytes ?? FULL_BYTES;
  }

  /** For input so large that what is read in full would be a small part anyway. */
  sampleOnly(): void {
    this.budget = this.options.fullBytes ?? 0;
  }

  open(origin: Origin): { stream: Stream; cutter: BlockCutter } {
    const stream = { origin, tally: emptyTally() };
    this.streams.push(stream);
    return { stream, cutter: new BlockCutter(this.options.blockBytes) };
  }

  taskFor(stream: Stream, block: Block): Task {
    const { node, namespace, pod, container } = stream.origin;
    const inFull = this.budget > 0;
    this.budget -= block.end - block.start;
    const isSampled = block.isFirst || ++this.blocks < ALWAYS_SAMPLED || this.blocks % SAMPLED_EVERY === 0;
    const place = { node, namespace, pod, container };
    return {
      block,
      stream: this.streams.lastIndexOf(stream),
      place,
      cutoff: this.options.cutoffs?.(stream.origin.source),
      inFull,
      isSampled,
      noise: this.noise,
    };
  }

  /** Adds the stream's next block to its tally, doing on this thread whatever another has not. */
  finish(task: Task, outcome: BlockResult | Selection = select(task, this.observer.rules)): void {
    const result = 'tally' in outcome ? outcome : this.scanner.scan(task, outcome);
    // A slice of a string keeps the whole text of its passage alive; a clone does not.
    const { sightings, unexplained, lastWords, recoveries } = result.tally;
    const holdsText = sightings.size + unexplained.size + lastWords.size + recoveries.size > 0;
    if (result !== outcome && !task.inFull && holdsText) result.tally = structuredClone(result.tally);
    const stream = this.streams[task.stream] as Stream;
    const linesBefore = stream.tally.lines;
    appendBlock(stream.tally, result);
    this.options.onScanned?.(stream, task.block, linesBefore);
    this.noise = [...new Set([...this.noise, ...result.noise])].slice(-MOST_NOISES);
    recycle(task.block.bytes.buffer);
  }

  /** Scans a stream that is all in memory. */
  add(origin: Origin, bytes: Uint8Array): void {
    const { stream, cutter } = this.open(origin);
    for (const block of cutter.push(bytes)) this.finish(this.taskFor(stream, block));
    this.finish(this.taskFor(stream, cutter.finish()));
  }
}
