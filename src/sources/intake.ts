import type { Reading } from '../diagnosis/conclude.js';
import type { Observer } from '../diagnosis/observe.js';
import type { SourceRead } from '../diagnosis/report.js';
import type { Block } from '../diagnosis/scan/block-cutter.js';
import { TextScan, type Tuning } from '../diagnosis/scan/text-scan.js';
import type { Stream } from '../diagnosis/tally.js';
import type { Reason } from '../evidence/input-error.js';
import type { Origin } from '../evidence/record.js';
import { State } from '../evidence/state.js';
import { type Chunks, counted } from './byte-stream.js';
import { readNextInto } from './destinations.js';
import { LIMITS, tooExpansive, tooManyEntries } from './limits.js';
import { type OnScanned, watchedScan } from './watched-scan.js';
import type { WorkerPool, WorkerReply } from './worker-pool.js';

export interface TextSink {
  source: string;
  write(chunk: Uint8Array): Promise<void>;
  end(): Promise<void>;
}

export interface IntakeOptions extends Tuning {
  /** Threads that scan large input; 0 scans on the calling thread. By default one for each other core, up to 2. */
  workers?: number | undefined;
  /** How much input is scanned before threads are worth starting. */
  workersAfterBytes?: number | undefined;
  /** The time by which a lone certificate is judged. By default, now. */
  now?: Date | undefined;
  onScanned?: OnScanned | undefined;
}

const WORKERS_AFTER_BYTES = 12 << 20;
const MOST_SKIPPED = 1000;

/** Where sources put what they read. It scans text as it comes, on worker threads once there is much. */
export class Intake {
  readonly state: State;
  readonly documents: SourceRead[] = [];
  private readonly skipped: Reading['skipped'] = [];
  private readonly scan: TextScan;
  /** Results are merged in the order of the input, whichever thread finishes first. */
  private readonly pending: Promise<WorkerReply>[] = [];
  private pool: WorkerPool | undefined;
  private scannedBytes = 0;
  private entries = 0;
  private packedBytes = 0;
  private expandedBytes = 0;

  constructor(
    observer: Observer,
    private readonly options: IntakeOptions = {},
  ) {
    this.scan = options.onScanned ? watchedScan(observer, options, options.onScanned) : new TextScan(observer, options);
    this.state = new State(options.now?.getTime() ?? Date.now());
  }

  openText(origin: Origin): TextSink {
    let opened: ReturnType<TextScan['open']> | undefined;
    let isOverlong = false;
    return {
      source: origin.source,
      write: async (chunk) => {
        if (!chunk.length) return;
        opened ??= this.scan.open(origin);
        isOverlong = true;
        for (const block of opened.cutter.push(chunk)) await this.submit(opened.stream, block);
        isOverlong = false;
        readNextInto(chunk, opened.cutter.room);
      },
      end: async () => opened && this.submit(opened.stream, opened.cutter.finish(isOverlong)),
    };
  }

  /** Starts the threads now, for input that is known to be large. */
  async expect(bytes: number): Promise<void> {
    if (this.pool || this.options.workers === 0 || bytes < (this.options.workersAfterBytes ?? WORKERS_AFTER_BYTES))
      return;
    this.scan.sampleOnly();
    const { WorkerPool } = await import('./worker-pool.js');
    this.pool = new WorkerPool(this.scan.observer, this.options.workers);
  }

  private async submit(stream: Stream, block: Block): Promise<void> {
    const task = this.scan.taskFor(stream, block);
    this.scannedBytes += block.end - block.start;
    await this.expect(this.scannedBytes);
    if (!this.pool) return this.scan.finish(task);
    await this.pool.poll();
    this.pending.push(this.pool.run(task));
    await this.mergeDownTo(this.pool.capacity);
  }

  private async mergeDownTo(length: number): Promise<void> {
    while (this.pending.length > length) {
      const { task, outcome } = await (this.pending.shift() as Promise<WorkerReply>);
      this.scan.finish(task, outcome);
    }
  }

  skip(source: string, reason: Reason): void {
    // A truncation fails the entry, the archive and its gzip in turn, and is one fact.
    const last = this.skipped.at(-1);
    if (last?.reason.en === reason.en && last.source.startsWith(`${source}/`)) this.skipped.pop();
    if (last?.reason.en === reason.en && last.source === source) return;
    if (this.skipped.length >= MOST_SKIPPED) this.skipped.pop();
    this.skipped.push({ source, reason });
  }

  skipFailedCollection(source: string, errors: string): void {
    const detail = errors
      .replace(/[\s"[\]{}\\]+/g, ' ')
      .trim()
      .slice(0, 300);
    if (detail && detail !== 'null')
      this.skip(source, {
        en: `the collector could not get this: ${detail}`,
        zh: `采集工具未能获取这部分内容：${detail}`,
      });
  }

  /** A container that has not started has no log to miss. */
  skipFailedLog(source: string, error: string): void {
    if (!/is waiting to start|rejected our request|not have a host assigned/.test(error))
      this.skipFailedCollection(source, error.split('\n')[0] ?? '');
  }

  /** Starts the count of entries and of expansion anew, for an input of this many bytes. */
  beginInput(bytes: number): void {
    this.entries = 0;
    this.packedBytes = bytes;
    this.expandedBytes = 0;
  }

  /** For a pipe, whose size is learnt as it is read. */
  countPacked(bytes: number): void {
    this.packedBytes += bytes;
  }

  countEntry(): void {
    if (++this.entries > LIMITS.entries) throw tooManyEntries();
  }

  expanded(chunks: Chunks): AsyncGenerator<Uint8Array> {
    return counted(chunks, (count) => {
      this.expandedBytes += count;
      if (this.expandedBytes > Math.max(LIMITS.expansionFloor, this.packedBytes * LIMITS.expansion))
        throw tooExpansive();
    });
  }

  async finish(): Promise<Reading> {
    await this.mergeDownTo(0);
    return { streams: this.scan.streams, state: this.state, documents: this.documents, skipped: this.skipped };
  }

  async close(): Promise<void> {
    await this.pool?.close();
  }
}
