import type { Chunks } from '../bytes/byte-stream.js';

/** Formats that hold one stream of bytes. */
export type Packing = 'gzip' | 'xz' | 'zstd' | 'bzip2' | 'journal';

/** `file` is set where the chunks are a file of their own. Each library is loaded when its format is met. */
export async function unpack(packing: Packing, chunks: Chunks, file: string | Blob | undefined): Promise<Chunks> {
  switch (packing) {
    case 'gzip':
      return (await import('./gzip.js')).gunzip(chunks);
    case 'xz':
      return (await import('./xz.js')).unxz(chunks);
    case 'zstd':
      return (await import('./zstd.js')).unzstd(chunks);
    case 'bzip2':
      return (await import('./bzip2.js')).bunzip2(chunks);
    case 'journal':
      return (await import('./journal.js')).journalText(file);
  }
}
