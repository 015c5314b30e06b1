import { Announcements } from '../secrets/announcements.js';
import { IndentedLines, KeyLines, outlineOf, valueNamedNext } from '../secrets/blocks.js';
import { secretsInLine } from '../secrets/in-line.js';
import { randomValues } from '../secrets/randomness.js';
import { joined, MASK, masked, type Span, shifted } from '../secrets/spans.js';
import { SecretColumns } from '../secrets/tables.js';
import { secretsAcross } from '../secrets/wrapping.js';

const PUBLIC_PEM = /-----BEGIN (?:CERTIFICATE|PUBLIC KEY|X509 CRL)/;
const ESCAPED_LINE = /(?:\\{1,8}r)?\\{1,8}n|#012/;

/** Finds secrets line by line, with those that only the lines around give away. */
export class SecretLines {
  private readonly key = new KeyLines();
  private readonly indented = new IndentedLines();
  private readonly announcements = new Announcements();
  private readonly columns = new SecretColumns();
  /** The rest of a secret that began on the line before. */
  private carried: Span[] = [];
  private lengthBefore = 0;
  private isInCertificate = false;

  /** The lines have no line feed. `next` shows whether a secret was wrapped onto it. */
  spansIn(written: string, next = ''): Span[] {
    const [line = '', following = ''] = [written, next].map((one) => (one.endsWith('\r') ? one.slice(0, -1) : one));
    const isPublic = this.isPublic(line);
    const [cut, rest] = isPublic ? [[], []] : secretsAcross(line, following, this.lengthBefore);
    const outline = outlineOf(line);
    const isAwaited = this.announcements.isAwaitedValue(outline);
    const hasLines = line.includes('\\n') || line.includes('#012');
    const spans = [
      this.carried,
      cut,
      this.key.secretsIn(line),
      this.indented.secretsIn(outline),
      this.announcements.secretsIn(line, outline),
      valueNamedNext(outline, line, following),
      this.columns.secretsIn(line),
      secretsInLine(line),
      hasLines ? inEscapedLines(line) : isPublic ? [] : randomValues(line),
    ].flat();
    // A long token fills whole lines, which do not show what they are part of.
    const goesOn = this.carried.some(([, end]) => end === line.length) && line.length === this.lengthBefore;
    const run = goesOn && /^[\w.+/=-]+(?![\w:])/.exec(following)?.[0];
    this.carried = run ? [...rest, [0, run.length]] : rest;
    this.lengthBefore = line.length;
    if (!hasLines) this.key.note(line);
    this.indented.note(outline, isAwaited);
    return joined(spans.filter(([start]) => !line.startsWith(MASK, start)));
  }

  mask(line: string, next?: string): string {
    return masked(line, this.spansIn(line, next));
  }

  /** A certificate looks random, and is evidence. */
  private isPublic(line: string): boolean {
    const begins = line.includes('-----BEGIN') && PUBLIC_PEM.test(line);
    const isInside = begins || (this.isInCertificate && /(?:^|\s)[A-Za-z\d+/=]+\s?$|^\s*$/.test(line.slice(-200)));
    this.isInCertificate = isInside && !line.includes('-----END');
    return isInside;
  }
}

function spansInParts(text: string, separator: RegExp): Span[] {
  const lines = new SecretLines();
  const parts = text.split(new RegExp(`(${separator.source})`));
  let offset = 0;
  return parts.flatMap((part, i) => {
    offset += part.length;
    return i % 2 ? [] : shifted(lines.spansIn(part, parts[i + 2]), offset - part.length);
  });
}

/** A file or an output that a log has quoted on one line. */
const inEscapedLines = (line: string): Span[] => spansInParts(line, ESCAPED_LINE);

/** The secrets of a whole text, in order. */
export const secretsIn = (text: string): Span[] =>
  text.includes('\n') ? spansInParts(text, /\n/) : new SecretLines().spansIn(text);
