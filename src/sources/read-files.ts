import type { Reading } from '../diagnosis/conclude.js';
import { counted } from './byte-stream.js';
import type { Intake } from './intake.js';
import { type Entry, readEntry } from './read-entry.js';

export interface Progress {
  source: string;
  bytes: number;
  /** Undefined when reading from a pipe. */
  totalBytes: number | undefined;
}

export interface OpenFile extends Omit<Entry, 'depth' | 'onRead'> {
  /** Undefined for a pipe. */
  size?: number | undefined;
}

/** Reads the files in turn, and closes the intake. This and all that it calls also run in the page. */
export async function readFiles(
  files: readonly OpenFile[],
  intake: Intake,
  onProgress?: (progress: Progress) => void,
): Promise<Reading> {
  const knownBytes = files.reduce((sum, { size = 0 }) => sum + size, 0);
  const totalBytes = files.every(({ size }) => size !== undefined) ? knownBytes : undefined;
  let bytes = 0;
  try {
    await intake.expect(knownBytes);
    for (const { source, file, size, chunks } of files) {
      const before = bytes;
      const streamed = counted(chunks, (count) => {
        bytes += count;
        if (size === undefined) intake.countPacked(count);
        onProgress?.({ source, bytes, totalBytes });
      });
      // A zip's head is read twice, to tell its format and then by its directory.
      const onRead = (count: number): void => {
        bytes = Math.min(bytes + count, before + (size ?? 0));
        onProgress?.({ source, bytes, totalBytes });
      };
      intake.beginInput(size ?? 0);
      await readEntry({ source, chunks: streamed, depth: 0, ...(size !== undefined && { file, onRead }) }, intake);
      bytes = size === undefined ? bytes : before + size;
    }
    return await intake.finish();
  } finally {
    await intake.close();
  }
}
