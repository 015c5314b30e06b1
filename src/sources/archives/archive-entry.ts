import type { Reason } from '../../text/input-error.js';
import type { Chunks } from '../bytes/byte-stream.js';

/** An entry is read, or left, before the next is asked for. Folders and links have neither bytes nor a refusal. */
export interface ArchiveEntry {
  name: string;
  chunks?: Chunks;
  refusal?: Reason;
}
