import unbzip2 from '@openpgp/unbzip2-stream';
import type { Chunks } from '../bytes/byte-stream.js';
import { through } from './web-stream.js';

export const bunzip2 = (chunks: Chunks): AsyncGenerator<Uint8Array> => through(chunks, unbzip2);
