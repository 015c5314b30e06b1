import type { Chunks } from '../bytes/byte-stream.js';
import type { ArchiveEntry } from './archive-entry.js';

export const UNSUPPORTED = {
  en: 'it is encrypted, or compressed with other than deflate. Unpack the archive first',
  zh: '该条目已加密，或使用了 deflate 之外的压缩算法。请先自行解压',
};
const FILE_TYPE = 0o170000;
const SYMBOLIC_LINK = 0o120000;
/** Stored, and deflated. */
export const METHODS = [0, 8];

/** Told how many more of a zip's own bytes have been read by seeking. */
export type OnRead = (bytes: number) => void;

/** What a zip's directory says of an entry. */
export interface Listed {
  fileName: string;
  generalPurposeBitFlag: number;
  compressionMethod: number;
  externalFileAttributes: number;
}

export function entryOf(listed: Listed, chunks: Chunks): ArchiveEntry {
  const name = String(listed.fileName).replaceAll('\\', '/');
  if (name.endsWith('/') || ((listed.externalFileAttributes >>> 16) & FILE_TYPE) === SYMBOLIC_LINK) return { name };
  const isEncrypted = listed.generalPurposeBitFlag & 1;
  return isEncrypted || !METHODS.includes(listed.compressionMethod) ? { name, refusal: UNSUPPORTED } : { name, chunks };
}
