import xz from 'xz-decompress';
import { InputError } from '../../text/input-error.js';
import { asBuffer, type Chunks } from '../bytes/byte-stream.js';
import { through } from './web-stream.js';

/** The end of one stream and the start of the next, as `cat a.xz b.xz` leaves them. */
const JOINT = Buffer.from('YZ\xfd7zXZ\0', 'latin1');

/** The library decodes one file at a time, and of that only its first stream. */
export async function* unxz(chunks: Chunks): AsyncGenerator<Uint8Array> {
  let isJoined = false;
  const watched = (async function* () {
    let tail: Uint8Array = new Uint8Array();
    for await (const chunk of chunks) {
      isJoined ||=
        Buffer.concat([tail, chunk.subarray(0, JOINT.length)]).includes(JOINT) || asBuffer(chunk).includes(JOINT);
      tail = chunk.subarray(-JOINT.length);
      yield chunk;
    }
  })();
  yield* through(
    { [Symbol.asyncIterator]: () => ({ next: () => watched.next() }) },
    (input) => new xz.XzReadableStream(input),
  );
  while (!(await watched.next()).done);
  if (isJoined)
    throw new InputError({
      en: 'it is several xz files in one, and only the first was read. Run: xz -dc FILE | kubevet',
      zh: '它由多个 xz 文件拼接而成，只读取了第一个。请执行：xz -dc FILE | kubevet',
    });
}
