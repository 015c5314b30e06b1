import { decodeText } from '../../text/decode.js';

export const isAscii = (bytes: Uint8Array): boolean => !/[^\0-\x7f]/.test(decodeText(bytes));
