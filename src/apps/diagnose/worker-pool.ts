import { availableParallelism } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { workerScript } from '#built-files';
import type { Observer } from '../../engine/match/observe.js';
import type { Task } from '../../engine/scan/select.js';
import { Share } from '../../engine/scan/share.js';
import type { TaskReply, Threads } from '../../engine/scan/text-intake.js';
import type { Recogniser } from '../../rules/rule.js';

export interface WorkerSetup {
  added: readonly Recogniser[];
}

interface Lane {
  worker: Worker;
  waiting: { resolve: (reply: TaskReply) => void; reject: (error: unknown) => void }[];
}

/** Each costs 40 to 60 MB, and a whole run is to stay under 300. */
const MOST_WORKERS = 2;
const TASKS_PER_WORKER = 3;

/** Workers, and the calling thread whenever they all have enough to do. */
export class WorkerPool implements Threads {
  private readonly lanes: Lane[];
  private readonly ownShare: Share;
  private started = 0;

  constructor(observer: Observer, size = Math.min(MOST_WORKERS, availableParallelism() - 1) || 1) {
    this.ownShare = new Share(observer);
    const workerData: WorkerSetup = { added: observer.rules.added };
    this.lanes = Array.from({ length: size }, () => {
      const { script, isCode } = workerScript();
      const worker = new Worker(script, {
        eval: isCode,
        workerData,
        execArgv: [],
        // The lower a heap's limit, the less garbage V8 lets it gather.
        resourceLimits: { maxYoungGenerationSizeMb: 12, maxOldGenerationSizeMb: 384 },
      });
      const lane: Lane = { worker, waiting: [] };
      worker.on('message', (reply: TaskReply) => lane.waiting.shift()?.resolve(reply));
      worker.on('error', (error) => {
        for (const { reject } of lane.waiting.splice(0)) reject(error);
      });
      return lane;
    });
  }

  /** How many tasks may be under way, which bounds the memory that they hold. It starts low, for later tasks learn from earlier ones. */
  get capacity(): number {
    return Math.min((this.lanes.length + 1) * TASKS_PER_WORKER, Math.max(this.lanes.length, this.started >> 1));
  }

  /** Takes in the replies that have come. Reading a file would otherwise never give them a turn. */
  async poll(): Promise<void> {
    await setImmediate();
  }

  run(task: Task): Promise<TaskReply> {
    this.started++;
    const lane = this.lanes.reduce((idlest, one) => (one.waiting.length < idlest.waiting.length ? one : idlest));
    if (lane.waiting.length >= Math.min(TASKS_PER_WORKER, this.capacity)) return this.takeHere(task);
    const result = new Promise<TaskReply>((resolve, reject) => lane.waiting.push({ resolve, reject }));
    lane.worker.postMessage(task, [task.block.bytes.buffer]);
    // Results are awaited in order, so a later one may fail before anything waits for it.
    result.catch(() => {});
    return result;
  }

  private takeHere(task: Task): Promise<TaskReply> {
    const outcome = this.ownShare.take(task);
    // A slice of a string keeps the whole text of its passage alive; a clone does not.
    return Promise.resolve({ task, outcome: 'tally' in outcome ? structuredClone(outcome) : outcome });
  }

  async close(): Promise<void> {
    await Promise.all(this.lanes.map(({ worker }) => worker.terminate()));
  }
}
