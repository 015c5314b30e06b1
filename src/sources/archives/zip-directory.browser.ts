// fflate reads a zip only from front to back, which means guessing where an entry ends if its header does not say.
// The offsets here are those of PKWARE's APPNOTE, sections 4.3.7 to 4.3.16 and 4.5.3.
import { Inflate } from 'fflate';
import { damaged } from '../../text/failure.js';
import { bytesOfBlob, chunksOfBlob } from '../bytes/blobs.js';
import { counted } from '../bytes/byte-stream.js';
import { LIMITS, tooManyListed } from '../bytes/limits.js';
import type { ArchiveEntry } from './archive-entry.js';
import { inflated } from './inflate.js';
import type * as node from './zip-directory.js';
import { entryOf, type OnRead } from './zip-entry.js';

const [LOCAL, LISTED, END, LOCATOR_64] = [0x04034b50, 0x02014b50, 0x06054b50, 0x07064b50];
const END_BYTES = 22;
const LOCATOR_BYTES = 20;
const LONGEST_COMMENT = 0xffff;
const SEE_64 = 0xffffffff;
/** Far more than the most entries that are read can take. */
const LARGEST_DIRECTORY = 256 << 20;

const uint64 = (bytes: Buffer, at: number): number => bytes.readUInt32LE(at) + bytes.readUInt32LE(at + 4) * 2 ** 32;

interface Directory {
  headers: Buffer;
  count: number;
}

async function directoryOf(zip: Blob): Promise<Directory | undefined> {
  const most = LOCATOR_BYTES + END_BYTES + LONGEST_COMMENT;
  const tail = await bytesOfBlob(zip, Math.max(0, zip.size - most), most);
  let at = tail.length - END_BYTES;
  while (at >= 0 && !(tail.readUInt32LE(at) === END && tail.readUInt16LE(at + 20) === tail.length - at - END_BYTES))
    at--;
  if (at < 0) return undefined;
  let [count, size, offset] = [tail.readUInt16LE(at + 10), tail.readUInt32LE(at + 12), tail.readUInt32LE(at + 16)];
  if (at >= LOCATOR_BYTES && tail.readUInt32LE(at - LOCATOR_BYTES) === LOCATOR_64) {
    const end = await bytesOfBlob(zip, uint64(tail, at - 12), 56);
    [count, size, offset] = [uint64(end, 32), uint64(end, 40), uint64(end, 48)];
  }
  // A zip that is cut short may end with the directory of another that it holds.
  const gap = zip.size - (tail.length - at) - offset - size;
  if (size > LARGEST_DIRECTORY || gap < 0 || gap >= 1024) return undefined;
  return { headers: await bytesOfBlob(zip, offset, size), count };
}

/** An entry's size, packed size and offset. Those too large for their own fields follow each other in an extra one. */
function extentOf(header: Buffer, extra: Buffer): number[] {
  let at = 0;
  while (at + 4 <= extra.length && extra.readUInt16LE(at) !== 1) at += 4 + extra.readUInt16LE(at + 2);
  let taken = 0;
  return [24, 20, 42]
    .map((field) => header.readUInt32LE(field))
    .map((value) => (value === SEE_64 ? uint64(extra, at + 4 + 8 * taken++) : value));
}

async function* bytesOf(zip: Blob, header: Buffer, extra: Buffer, onRead: OnRead): AsyncGenerator<Uint8Array> {
  try {
    const [size, packed = 0, offset = 0] = extentOf(header, extra);
    const local = await bytesOfBlob(zip, offset, 30);
    if (local.readUInt32LE(0) !== LOCAL) throw new Error('invalid local file header signature');
    const start = offset + 30 + local.readUInt16LE(26) + local.readUInt16LE(28);
    const chunks = counted(chunksOfBlob(zip.slice(start, start + packed)), onRead);
    let given = 0;
    for await (const chunk of header.readUInt16LE(10) ? inflated(chunks, new Inflate()) : chunks) {
      given += chunk.length;
      yield chunk;
    }
    if (given !== size) throw new Error(`${given} bytes in place of ${size}`);
  } catch (error) {
    throw damaged(error);
  }
}

async function* entriesOf(zip: Blob, { headers, count }: Directory, onRead: OnRead): AsyncGenerator<ArchiveEntry> {
  if (count > LIMITS.entries) throw tooManyListed();
  for (let header = headers; header.length; ) {
    if (header.length < 46 || header.readUInt32LE(0) !== LISTED) throw damaged(new Error('invalid central directory'));
    const extraAt = 46 + header.readUInt16LE(28);
    const commentAt = extraAt + header.readUInt16LE(30);
    const listed = {
      fileName: header.toString('utf8', 46, extraAt),
      generalPurposeBitFlag: header.readUInt16LE(8),
      compressionMethod: header.readUInt16LE(10),
      externalFileAttributes: header.readUInt32LE(38),
    };
    yield entryOf(listed, bytesOf(zip, header, header.subarray(extraAt, commentAt), onRead));
    header = header.subarray(commentAt + header.readUInt16LE(32));
  }
}

export const indexedZipEntries: typeof node.indexedZipEntries = async (zip, onRead) => {
  if (typeof zip === 'string') return undefined;
  const directory = await directoryOf(zip).catch(() => undefined);
  return directory && entriesOf(zip, directory, onRead);
};
