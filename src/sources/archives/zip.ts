import { Unzip, UnzipInflate } from 'fflate';
import { damaged, truncated } from '../../text/failure.js';
import type { Chunks } from '../bytes/byte-stream.js';
import type { ArchiveEntry } from './archive-entry.js';
import { METHODS, UNSUPPORTED } from './zip-entry.js';

/** Small, because one slice may inflate to a thousand times its size at once. */
const SLICE = 16 << 10;
const END_OF_DIRECTORY = Buffer.from('PK\x05\x06', 'latin1');

/** Reads a zip from front to back, for one that is nested, piped or cut short. */
export async function* streamedZipEntries(chunks: Chunks): AsyncGenerator<ArchiveEntry> {
  const events: ({ name: string; isReadable: boolean } | Uint8Array | 'end')[] = [];
  let failure: unknown;
  const unzip = new Unzip((file) => {
    const isReadable = METHODS.includes(file.compression);
    events.push({ name: file.name.replaceAll('\\', '/'), isReadable });
    file.ondata = (error, data, isLast) => {
      failure ??= error;
      if (data?.length) events.push(data.slice());
      if (isLast) events.push('end');
    };
    if (isReadable) file.start();
  });
  unzip.register(UnzipInflate);

  async function* pump(): AsyncGenerator<(typeof events)[number]> {
    let tail = Buffer.alloc(0);
    for await (const chunk of chunks) {
      for (let at = 0; at < chunk.length; at += SLICE) {
        try {
          unzip.push(chunk.subarray(at, at + SLICE));
        } catch (error) {
          failure ??= error;
        }
        yield* events.splice(0);
        if (failure) throw damaged(failure);
      }
      tail = Buffer.concat([tail.subarray(-(1 << 16)), chunk.subarray(-(1 << 16))]);
    }
    if (!tail.includes(END_OF_DIRECTORY)) throw truncated();
  }
  const stream = pump();
  async function* bytes(): AsyncGenerator<Uint8Array> {
    for (let step = await stream.next(); step.value instanceof Uint8Array; step = await stream.next()) yield step.value;
  }
  try {
    for (let step = await stream.next(); !step.done; step = await stream.next()) {
      if (step.value instanceof Uint8Array || step.value === 'end') continue;
      const { name, isReadable } = step.value;
      yield name.endsWith('/') ? { name } : isReadable ? { name, chunks: bytes() } : { name, refusal: UNSUPPORTED };
    }
  } finally {
    await stream.return(undefined);
  }
}
