import { sha256 } from '@noble/hashes/sha2';
import { bytesToHex } from '@noble/hashes/utils';

/** Rules also run in a browser, whose own SHA-256 is asynchronous. */
export const checksumOf = (content: string | Uint8Array): string => bytesToHex(sha256(content));
