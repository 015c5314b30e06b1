import { closeSync, createReadStream, fstatSync, openSync, readSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { inflateRawSync } from 'node:zlib';
import { type Entry, fromRandomAccessReaderPromise, RandomAccessReader, type ZipFile } from 'yauzl';
import { damaged } from '../../text/failure.js';
import { LIMITS, tooManyListed } from '../bytes/limits.js';
import type { ArchiveEntry } from './archive-entry.js';
import { entryOf, type OnRead } from './zip-entry.js';

/** Up to this size, setting up an entry's streams would take longer than reading it. */
const SMALL_BYTES = 64 << 10;

/** Reads headers without the thread pool, whose round trips are most of the time in a zip of many files. */
class ZipSource extends RandomAccessReader {
  readonly descriptor: number;

  constructor(
    private readonly path: string,
    readonly onRead: OnRead,
  ) {
    super();
    this.descriptor = openSync(path, 'r');
  }

  override read(
    buffer: Buffer,
    offset: number,
    length: number,
    position: number,
    done: (error: Error | null, bytesRead?: number) => void,
  ): void {
    try {
      setImmediate(done, null, readSync(this.descriptor, buffer, offset, length, position));
    } catch (error) {
      setImmediate(done, error as Error);
    }
  }

  override _readStreamForRange(start: number, end: number): Readable {
    return createReadStream(this.path, { start, end: end - 1 }).on('data', ({ length }) => this.onRead(length));
  }
}

/** Reads a file by its directory. Undefined if it has none, as when it is cut short. */
export async function indexedZipEntries(
  path: string | Blob,
  onRead: OnRead,
): Promise<AsyncGenerator<ArchiveEntry> | undefined> {
  if (typeof path !== 'string') return undefined;
  const source = new ZipSource(path, onRead);
  const options = { autoClose: false, decodeStrings: false };
  const { size } = fstatSync(source.descriptor);
  const zip = await fromRandomAccessReaderPromise(source, size, options).catch(() => closeSync(source.descriptor));
  return zip ? entriesOf(zip, source) : undefined;
}

/** Undefined for an entry that is large or damaged: a stream then gives as much of it as there is. */
async function wholeOf(entry: Entry, zip: ZipFile, source: ZipSource): Promise<Buffer | undefined> {
  const { compressedSize, uncompressedSize, compressionMethod } = entry;
  if (Math.max(compressedSize, uncompressedSize) > SMALL_BYTES) return undefined;
  try {
    const { fileDataStart } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
    const room = Buffer.allocUnsafeSlow(compressedSize);
    const packed = room.subarray(0, readSync(source.descriptor, room, 0, compressedSize, fileDataStart));
    const bytes = compressionMethod ? inflateRawSync(packed, { maxOutputLength: SMALL_BYTES }) : packed;
    if (bytes.length !== uncompressedSize) return undefined;
    source.onRead(compressedSize);
    return bytes;
  } catch {
    return undefined;
  }
}

async function* bytesOf(entry: Entry, zip: ZipFile, source: ZipSource): AsyncGenerator<Uint8Array> {
  try {
    const whole = await wholeOf(entry, zip, source);
    if (!whole) yield* await zip.openReadStreamPromise(entry);
    else if (whole.length) yield whole;
  } catch (error) {
    throw damaged(error);
  }
}

async function* entriesOf(zip: ZipFile, source: ZipSource): AsyncGenerator<ArchiveEntry> {
  try {
    if (zip.entryCount > LIMITS.entries) throw tooManyListed();
    for await (const entry of zip.eachEntry()) yield entryOf(entry, bytesOf(entry, zip, source));
  } catch (error) {
    throw damaged(error);
  } finally {
    zip.close();
    closeSync(source.descriptor);
  }
}
