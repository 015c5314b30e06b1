import { extract } from 'tar-stream';
import { damaged } from '../../text/failure.js';
import type { Chunks } from '../bytes/byte-stream.js';
import type { ArchiveEntry } from './archive-entry.js';

export async function* tarEntries(chunks: Chunks): AsyncGenerator<ArchiveEntry> {
  const archive = extract();
  let failure: unknown;
  let isClosed = false;
  let wake = (): void => {};
  archive.on('error', () => {});
  archive.on('drain', () => wake());
  archive.on('close', () => {
    isClosed = true;
    wake();
  });
  // Ending the archive when its source fails, rather than destroying it, lets the bytes already written be read.
  const feeding = (async () => {
    try {
      for await (const chunk of chunks) {
        if (isClosed) return;
        if (archive.write(chunk)) continue;
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      }
    } catch (error) {
      failure = error;
    }
    archive.end(undefined);
  })();
  try {
    for await (const entry of archive) {
      const { name, type } = entry.header;
      const bytes = entry[Symbol.asyncIterator]() as AsyncIterator<Uint8Array>;
      // No `return`: a reader that stops early must not destroy the entry, and the archive with it.
      const next = (): Promise<IteratorResult<Uint8Array>> =>
        bytes.next().catch((error: unknown) => Promise.reject(damaged(failure ?? error)));
      yield type === 'file' || type === 'contiguous-file'
        ? { name, chunks: { [Symbol.asyncIterator]: () => ({ next }) } }
        : { name };
      while (!(await next()).done);
    }
    await feeding;
    if (failure) throw failure;
  } catch (error) {
    throw damaged(failure ?? error);
  } finally {
    archive.destroy();
  }
}
