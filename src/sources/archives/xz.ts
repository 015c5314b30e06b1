import xz from 'xz-decompress';
import type { Chunks } from '../bytes/byte-stream.js';
import { through } from './web-stream.js';

/** The library decodes one file at a time: a second waits until the first has ended. */
export const unxz = (chunks: Chunks): AsyncGenerator<Uint8Array> =>
  through(chunks, (input) => new xz.XzReadableStream(input));
