import { secretsInLine } from './in-line.js';
import { looksRandom } from './randomness.js';
import { joined, type Span } from './spans.js';

const USUAL_WIDTHS = [64, 72, 76, 79, 80, 100, 120, 132, 160];
const [NARROWEST, WIDEST] = [20, 400];
/** A log's header, a field, a prompt or a flag: never the rest of a word. */
const OPENING =
  /^(?:[IWEF]\d{4} |\d{4}[-/]\d\d|[A-Z][a-z]{2} +\d|[\w.-]+: |[\w.-]+:$|[A-Za-z_]+=[^=]|\W|[\w-]+@[\w.-]+[: ]\S*[#$])/;

/** Whether a terminal or a mail program may have cut a word between these two lines. */
function mayBeCut(first: string, second: string, lengthBefore: number): boolean {
  const { length } = first;
  if (length < NARROWEST || length > WIDEST || second.length > WIDEST || /\s$/.test(first) || !second.trim())
    return false;
  const rest = second.replace(/^[ >]+/, '');
  const isAtEdge = USUAL_WIDTHS.includes(length) || (length >= 40 && [lengthBefore, second.length].includes(length));
  if (isAtEdge && second.length <= length && /^[:@/._=+-]\S/.test(second) && !second.startsWith('--')) return true;
  if (OPENING.test(rest)) return false;
  const [word = ''] = /^[\w+/=]*/.exec(rest) ?? [];
  return (isAtEdge && second.length <= length) || (/\d/.test(word) && /[a-z]/i.test(word) && word.length >= 8);
}

/** The parts, in each line, of the secrets that the break between them has cut or parted from their names. */
export function secretsAcross(first: string, second: string, lengthBefore: number): [Span[], Span[]] {
  if (!mayBeCut(first, second, lengthBefore)) return [[], []];
  const indent = /^[ >]*/.exec(second)?.[0].length ?? 0;
  const rest = second.slice(indent);
  const seam = first.length;
  const whole = first + rest;
  const spans = secretsInLine(whole).filter(([start, end]) => end > seam && start < seam + 64);
  const [left = '', right = ''] = [/[\w+/-]*$/.exec(first.slice(-256))?.[0], /^[\w+/=-]*/.exec(rest)?.[0]];
  const isMixed = (part: string): boolean => /[A-Z]/.test(part) && /[a-z]/.test(part) && !part.includes('/');
  if (left && right && (isMixed(left) || isMixed(right)) && looksRandom(left + right))
    spans.push([seam - left.length, seam + right.length]);
  const all = joined(spans);
  return [
    all.filter(([start]) => start < seam).map(([start]) => [start, seam]),
    all.map(([start, end]) => [Math.max(start, seam) - seam + indent, end - seam + indent]),
  ];
}
