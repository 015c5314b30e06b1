const utf8 = new TextDecoder('utf-8', { ignoreBOM: true });

/** Sources emit UTF-8 alone. A damaged character becomes U+FFFD, and those around it stay as they are. */
export const decodeText = (bytes: Uint8Array): string => utf8.decode(bytes);

/** Judged from the first few thousand bytes of what should be UTF-8. */
export function isBinary(head: Uint8Array): boolean {
  const size = Math.min(head.length, 4096);
  let zeros = 0;
  let controls = 0;
  for (let i = 0; i < size; i++) {
    const byte = head[i] as number;
    if (byte === 0) zeros++;
    else if (byte < 7 || (byte > 13 && byte < 27)) controls++;
  }
  // Zeros alone prove nothing: a crash or a truncating rotation leaves runs of them in ordinary logs.
  return controls > (size - zeros) / 32;
}
