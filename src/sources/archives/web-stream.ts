import { damaged } from '../../text/failure.js';
import type { Chunks } from '../bytes/byte-stream.js';

type Bytes = ReadableStream<Uint8Array>;

/** Runs chunks through a decompressor that is written for web streams. */
export async function* through(chunks: Chunks, decompress: (input: Bytes) => Bytes): AsyncGenerator<Uint8Array> {
  const source = (async function* () {
    yield* chunks;
  })();
  const input = new ReadableStream<Uint8Array>(
    {
      async pull(controller) {
        const { done, value } = await source.next();
        if (done) controller.close();
        else controller.enqueue(value);
      },
    },
    { highWaterMark: 0 },
  );
  const output = decompress(input).getReader();
  try {
    for (let step = await output.read(); !step.done; step = await output.read()) yield step.value;
  } catch (error) {
    throw damaged(error);
  } finally {
    await output.cancel().catch(() => {});
  }
}
