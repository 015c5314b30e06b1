import { Decompress } from 'fzstd';
import { damaged } from '../../text/failure.js';
import type { Chunks } from '../bytes/byte-stream.js';

/** Small, because four bytes can stand for 128 KiB, and all that a slice gives is held at once. */
const SLICE = 2048;

export async function* unzstd(chunks: Chunks): AsyncGenerator<Uint8Array> {
  const out: Uint8Array[] = [];
  const stream = new Decompress((data) => out.push(data.slice()));
  function* push(slice: Uint8Array): Generator<Uint8Array> {
    try {
      stream.push(slice, !slice.length);
    } catch (error) {
      throw damaged(error);
    } finally {
      yield* out.splice(0);
    }
  }
  for await (const chunk of chunks)
    for (let at = 0; at < chunk.length; at += SLICE) yield* push(chunk.subarray(at, at + SLICE));
  yield* push(new Uint8Array());
}
