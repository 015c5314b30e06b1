const strictUtf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
const NEWLINE = 0x0a;

/** How the bytes of a stream must be treated, judged from its first few thousand. */
export type Encoding = 'bytes' | 'utf-16le' | 'utf-16be' | 'binary';

export function sniffEncoding(head: Uint8Array): Encoding {
  if (head[0] === 0xff && head[1] === 0xfe) return 'utf-16le';
  if (head[0] === 0xfe && head[1] === 0xff) return 'utf-16be';
  const size = Math.min(head.length, 4096);
  let evenZeros = 0;
  let oddZeros = 0;
  let controls = 0;
  for (let i = 0; i < size; i++) {
    const byte = head[i] as number;
    if (byte === 0 && i % 2) oddZeros++;
    else if (byte === 0) evenZeros++;
    else if (byte < 7 || (byte > 13 && byte < 27)) controls++;
  }
  if (oddZeros > size / 10 && evenZeros < oddZeros / 10) return 'utf-16le';
  if (evenZeros > size / 10 && oddZeros < evenZeros / 10) return 'utf-16be';
  // Zeros alone prove nothing: a crash or a truncating rotation leaves runs of them in ordinary logs.
  return controls > (size - evenZeros - oddZeros) / 32 ? 'binary' : 'bytes';
}

/** Decodes UTF-8, and line by line whatever is not: one file may mix encodings. */
export function decodeText(bytes: Uint8Array): string {
  try {
    return strictUtf8.decode(bytes);
  } catch {
    const lines: string[] = [];
    for (let start = 0; start <= bytes.length; ) {
      const found = bytes.indexOf(NEWLINE, start);
      const end = found < 0 ? bytes.length : found;
      lines.push(decodeLine(bytes.subarray(start, end)));
      start = end + 1;
    }
    return lines.join('\n');
  }
}

const lenientDecoders = new Map<string, TextDecoder>();

function decodeAs(encoding: string, bytes: Uint8Array): string {
  const decoder = lenientDecoders.get(encoding) ?? new TextDecoder(encoding);
  lenientDecoders.set(encoding, decoder);
  return decoder.decode(bytes);
}

/** Windows-1252's quotes, dashes and ellipsis, which some Node versions decode as Latin-1 controls. */
const WINDOWS_PUNCTUATION: Record<string, string> = {
  '\x85': '…',
  '\x91': '‘',
  '\x92': '’',
  '\x93': '“',
  '\x94': '”',
  '\x96': '–',
  '\x97': '—',
};

function decodeLine(bytes: Uint8Array): string {
  const utf8 = decodeAs('utf-8', bytes);
  if (!utf8.includes('\ufffd')) return utf8;
  if (looksLikeGb18030(bytes)) return decodeAs('gb18030', bytes);
  return decodeAs('windows-1252', bytes).replace(/[\x85\x91-\x97]/g, (mark) => WINDOWS_PUNCTUATION[mark] ?? mark);
}

/** Everyday Chinese has both bytes high; a Western accent or quote is one high byte among ASCII. */
function looksLikeGb18030(bytes: Uint8Array): boolean {
  const isDigit = (at: number): boolean => (bytes[at] ?? 0) >= 0x30 && (bytes[at] ?? 0) <= 0x39;
  let balance = 0;
  for (let i = 0; i < bytes.length; i++) {
    const byte = bytes[i] as number;
    if (byte < 0x80) continue;
    const isPair = byte >= 0xa1 && (bytes[i + 1] ?? 0) >= 0xa1;
    const isQuad = isDigit(i + 1) && (bytes[i + 2] ?? 0) > 0x80 && isDigit(i + 3);
    balance += isPair || isQuad ? 1 : -1;
    i += isQuad ? 3 : Number(isPair);
  }
  return balance > 0;
}
