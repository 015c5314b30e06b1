import type { Evidence, Facts } from '../../model/report/report.js';
import { printable } from '../../text/clean.js';
import { withoutCutEnd, withoutCutStart } from '../../text/masking/cut.js';
import { MASK, mask, redact } from '../../text/masking/redact.js';
import type { Sample } from '../match/tally.js';

const LONGEST_EVIDENCE = 2000;
const EXCERPT = 240;

function window(text: string, phrase: string, size: number): string {
  if (text.length <= size) return text;
  const at = Math.max(0, text.indexOf(phrase));
  const lead = Math.max(20, Math.floor((size - phrase.length) / 2));
  const start = Math.max(0, Math.min(at - lead, text.length - size));
  const part = text.slice(start, start + size);
  const opened = start ? `…${withoutCutStart(part.replace(/^\S{1,19}(?= )/, '')).trimStart()}` : part;
  return start + size < text.length ? `${withoutCutEnd(opened.replace(/(?<= )\S{1,19}$/, '')).trimEnd()}…` : opened;
}

/** A sample, made safe to show. */
export function quote(
  source: string,
  sample: Pick<Sample, 'line' | 'text' | 'written'> & { phrase?: string },
): Evidence {
  const { text, secrets } = redact(printable(sample.text));
  const { phrase = '' } = sample;
  // Entities or colour codes in the original could hide a secret from the mask, so such a line is shown cleaned.
  const written = secrets.length ? text : mask(printable(sample.written).trim());
  const brief = text.replace(/\s+/g, ' ').replace(/\b([0-9a-f]{12})[0-9a-f]{52}\b/g, '$1…');
  return {
    source: mask(printable(source)),
    line: sample.line,
    text: window(written, phrase, LONGEST_EVIDENCE),
    excerpt: window(brief, phrase.replace(/\s+/g, ' ').slice(0, 40), EXCERPT),
  };
}

/** A fact is cut from its line without the words that mark it as a secret, so the line decides what to mask. */
export function maskValue(value: string, secrets: readonly string[]): string {
  const isPartOfSecret = value.length >= 6 && secrets.some((secret) => secret.includes(value));
  const whole = secrets.filter((secret) => secret.length >= 4);
  return isPartOfSecret ? MASK : mask(printable(whole.reduce((text, secret) => text.replaceAll(secret, MASK), value)));
}

export function maskedFacts(sample: Sample): Facts {
  const { secrets } = redact(sample.text);
  return Object.fromEntries(Object.entries(sample.facts).map(([name, value]) => [name, maskValue(value, secrets)]));
}
