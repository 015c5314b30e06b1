import { closeSync, openSync, readdirSync, readSync, realpathSync, type Stats, statSync } from 'node:fs';
import { sep } from 'node:path';
import { reasonFor } from '../../text/failure.js';
import type { Reason } from '../../text/input-error.js';
import { LIMITS, tooManyEntries } from '../bytes/limits.js';
import type { OpenFile } from './read-files.js';

export interface FoundFile {
  path: string;
  /** Undefined for a pipe or a device. */
  size: number | undefined;
}

const CHUNK_BYTES = 256 << 10;
const OUTSIDE: Reason = {
  en: 'it is a link out of the folder, and was not followed. Name its target to read it',
  zh: '这是指向目录之外的链接，没有跟随。如需读取，请直接指定其目标',
};

/** Reads without a stream, which is quicker both to start and per byte. */
function* chunksOfDescriptor(descriptor: number, size = Number.POSITIVE_INFINITY): Generator<Uint8Array> {
  for (;;) {
    const room = Buffer.allocUnsafeSlow(size && size < CHUNK_BYTES ? Math.max(size, 4096) : CHUNK_BYTES);
    const chunk = room.subarray(0, readSync(descriptor, room));
    if (!chunk.length) return;
    yield chunk;
  }
}

export function* chunksOfFile({ path, size }: FoundFile): Generator<Uint8Array> {
  const descriptor = openSync(path, 'r');
  try {
    yield* chunksOfDescriptor(descriptor, size);
  } finally {
    closeSync(descriptor);
  }
}

export async function* chunksOfStandardInput(): AsyncGenerator<Uint8Array> {
  try {
    yield* chunksOfDescriptor(0);
  } catch (error) {
    // A pipe that its writer left non-blocking needs the event loop.
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'EAGAIN') yield* process.stdin;
    else if (code !== 'EOF') throw error;
  }
}

/** Finds the files at and under paths, each once however many names it has. */
export class FileFinder {
  private readonly seen = new Set<string>();

  constructor(private readonly skip: (source: string, reason: Reason) => void) {}

  find(path: string): FoundFile[] {
    const found: FoundFile[] = [];
    try {
      const stats = statSync(path);
      if (!this.isNew(stats)) return found;
      if (stats.isDirectory()) this.walk(path.endsWith(sep) ? path : path + sep, realpathSync(path), found);
      else found.push({ path, size: stats.isFile() ? stats.size : undefined });
    } catch (error) {
      this.skip(path, reasonFor(error));
    }
    return found;
  }

  private isNew({ dev, ino }: Stats): boolean {
    return !ino || this.seen.size < this.seen.add(`${dev}:${ino}`).size;
  }

  private walk(folder: string, root: string, found: FoundFile[]): void {
    for (const entry of readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1))) {
      if (found.length >= LIMITS.entries) throw tooManyEntries();
      const path = folder + entry.name;
      try {
        // An unpacked bundle is untrusted, and a link within it leads to a file that the walk reaches anyway.
        if (entry.isSymbolicLink()) {
          if (!(realpathSync(path) + sep).startsWith(root.endsWith(sep) ? root : root + sep)) this.skip(path, OUTSIDE);
        } else if (entry.isDirectory()) {
          this.walk(path + sep, root, found);
        } else if (entry.isFile()) {
          const stats = statSync(path);
          if (this.isNew(stats)) found.push({ path, size: stats.size });
        }
      } catch (error) {
        if (found.length >= LIMITS.entries) throw error;
        this.skip(path, reasonFor(error));
      }
    }
  }
}

/** The files at and under the paths, ready to be read. */
export function filesAt(path: string, finder: FileFinder): OpenFile[] {
  return finder
    .find(path)
    .map((file) => ({ source: file.path, file: file.path, size: file.size, chunks: chunksOfFile(file) }));
}
