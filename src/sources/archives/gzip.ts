import { Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { damaged } from '../../text/failure.js';
import type { Chunks } from '../bytes/byte-stream.js';

/** Inflates on Node's thread pool, beside the scan. */
export async function* gunzip(chunks: Chunks): AsyncGenerator<Uint8Array> {
  const inflater = createGunzip({ chunkSize: 1 << 20 });
  const source = Readable.from(chunks, { objectMode: false });
  const held: Uint8Array[] = [];
  let failure: unknown;
  let isOver = false;
  let wake = (): void => {};
  const finish = (error?: unknown): void => {
    failure ??= error;
    isOver = true;
    wake();
  };
  // Node's own iterator drops what is buffered when the stream fails, and that is the end of a truncated log.
  inflater.on('data', (chunk: Uint8Array) => {
    if (held.push(chunk) >= 4 && !inflater.writableEnded) inflater.pause();
    wake();
  });
  inflater.on('end', finish).on('error', finish);
  source.on('error', (error) => {
    failure = error;
    inflater.end();
  });
  // With `end`, pipe looks at process.stdout, and so loads Node's network code.
  source.on('end', () => inflater.end()).pipe(inflater, { end: false });
  try {
    while (held.length || !isOver) {
      const chunk = held.shift();
      if (chunk) {
        inflater.resume();
        yield chunk;
      } else {
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      }
    }
    if (failure) throw damaged(failure);
  } finally {
    source.destroy();
    inflater.destroy();
  }
}
