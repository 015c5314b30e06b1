import type { Gunzip, Inflate } from 'fflate';
import type { Chunks } from '../bytes/byte-stream.js';

/** Small, because one slice may inflate to a thousand times its size at once. */
const SLICE = 64 << 10;

/** Runs one of fflate's streams. What came out before a failure is given before it is thrown. */
export async function* inflated(
  chunks: Chunks,
  stream: Gunzip | Inflate,
  onData?: (data: Uint8Array) => void,
): AsyncGenerator<Uint8Array> {
  const out: Uint8Array[] = [];
  stream.ondata = (data) => {
    if (!data.length) return;
    onData?.(data);
    out.push(data);
  };
  function* push(slice: Uint8Array): Generator<Uint8Array> {
    try {
      stream.push(slice, !slice.length);
    } finally {
      yield* out.splice(0);
    }
  }
  for await (const chunk of chunks)
    for (let at = 0; at < chunk.length; at += SLICE) yield* push(chunk.subarray(at, at + SLICE));
  yield* push(new Uint8Array());
}
