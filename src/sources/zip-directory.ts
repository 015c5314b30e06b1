import { promisify } from 'node:util';
import { type Entry, type Options, open, type ZipFile } from 'yauzl';
import type { ArchiveEntry } from './archive-entry.js';
import { damaged } from './failure.js';
import { entryOf } from './zip-entry.js';

/** Reads a file by its directory. Undefined if it has none, as when it is cut short. */
export async function indexedZipEntries(path: string | Blob): Promise<AsyncGenerator<ArchiveEntry> | undefined> {
  if (typeof path !== 'string') return undefined;
  const options = { lazyEntries: true, autoClose: false, decodeStrings: false };
  const zip = await promisify<string, Options, ZipFile>(open)(path, options).catch(() => undefined);
  return zip && entriesOf(zip);
}

async function* entriesOf(zip: ZipFile): AsyncGenerator<ArchiveEntry> {
  const next = (): Promise<Entry | undefined> =>
    new Promise((resolve, reject) => {
      zip.removeAllListeners().on('entry', resolve).on('end', resolve).on('error', reject).readEntry();
    });
  async function* bytesOf(entry: Entry): AsyncGenerator<Uint8Array> {
    try {
      yield* await promisify<Entry, AsyncIterable<Uint8Array>>(zip.openReadStream).call(zip, entry);
    } catch (error) {
      throw damaged(error);
    }
  }
  try {
    for (let entry = await next(); entry; entry = await next()) yield entryOf(entry, bytesOf(entry));
  } catch (error) {
    throw damaged(error);
  } finally {
    zip.close();
  }
}
