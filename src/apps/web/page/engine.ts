import type { Progress } from '../../../sources/files/read-files.js';
import type { Calls, Reply } from './protocol.js';

let script: string | undefined;

/** A page from `file://` may not load another file, so the worker's code is kept in the page as text. */
function workerUrl(): string {
  script ??= URL.createObjectURL(
    new Blob([document.getElementById('engine')?.textContent ?? ''], { type: 'text/javascript' }),
  );
  return script;
}

/** The engine, in a worker of its own. It holds one reading. */
export class Engine {
  private worker: Worker | undefined;
  private readonly waiting = new Map<number, { resolve: (result: never) => void; reject: (error: Error) => void }>();
  private calls = 0;

  constructor(private readonly onProgress?: (progress: Progress) => void) {}

  call<Name extends keyof Calls>(name: Name, argument: Parameters<Calls[Name]>[0]): ReturnType<Calls[Name]> {
    return new Promise((resolve, reject) => {
      this.worker ??= this.start();
      this.waiting.set(++this.calls, { resolve, reject });
      this.worker.postMessage({ id: this.calls, name, argument });
    }) as ReturnType<Calls[Name]>;
  }

  /** Ends the work at once, and frees what was read. No call is answered after this. */
  stop(): void {
    this.worker?.terminate();
    this.waiting.clear();
  }

  private start(): Worker {
    const worker = new Worker(workerUrl());
    worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if ('progress' in data) {
        if (this.waiting.size) this.onProgress?.(data.progress);
        return;
      }
      const call = this.waiting.get(data.id);
      this.waiting.delete(data.id);
      if ('failure' in data) call?.reject(new Error(data.failure));
      else call?.resolve(data.result as never);
    };
    worker.onerror = ({ message }) => {
      for (const { reject } of this.waiting.values()) reject(new Error(message ?? 'the worker did not start'));
    };
    return worker;
  }
}
