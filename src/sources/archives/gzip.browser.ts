import { FlateErrorCode, Gunzip } from 'fflate';
import { damaged } from '../../text/failure.js';
import type * as node from './gzip.js';
import { inflated } from './inflate.js';

const TAIL_BYTES = 128 << 10;
const CRC_TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  return crc;
});

function crcAfter(earlier: number, bytes: Uint8Array): number {
  let crc = ~earlier;
  for (let i = 0; i < bytes.length; i++) crc = (CRC_TABLE[(crc ^ (bytes[i] as number)) & 0xff] as number) ^ (crc >>> 8);
  return ~crc;
}

/**
 * The browser's own DecompressionStream refuses a second member, and drops what it holds when a file is cut short.
 * fflate does neither, but does not check the sum, which is the only sign of most damage.
 */
export const gunzip: typeof node.gunzip = async function* (chunks) {
  let tail = Buffer.alloc(0);
  async function* noted(): AsyncGenerator<Uint8Array> {
    for await (const chunk of chunks) {
      for (let at = 0; at < chunk.length; at += TAIL_BYTES / 2) {
        const part = chunk.subarray(at, at + TAIL_BYTES / 2);
        tail = Buffer.concat([tail.subarray(-TAIL_BYTES / 2), part]);
        yield part;
      }
    }
  }
  let crc = 0;
  let isNewMember = false;
  const stream = new Gunzip();
  stream.onmember = () => {
    isNewMember = true;
  };
  const isSummed = (): boolean => tail.includes(Buffer.from(Int32Array.of(crc).buffer));
  let failure: unknown;
  try {
    yield* inflated(noted(), stream, (data) => {
      crc = crcAfter(isNewMember ? 0 : crc, data);
      isNewMember = false;
    });
  } catch (error) {
    failure = error;
  }
  // Padding after a whole member is no fault, and zlib ignores it too.
  const isPadding = (failure as { code?: number } | undefined)?.code === FlateErrorCode.InvalidHeader;
  if (failure && !(isPadding && isSummed())) throw damaged(failure);
  if (!isSummed()) throw damaged(new Error('incorrect data check'));
};
