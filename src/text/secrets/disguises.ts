import type { Span } from './spans.js';

const MAY_BE_DISGUISED = /[^ -~\t]|[\\&%*]/;
const DISGUISE =
  /&(?:amp;){0,4}(?:(quot|apos|lt|gt|nbsp|amp)|#(\d{2,3}|x[\da-f]{2}));|\\{1,16}u00([2-7][\da-f])|%(2[0267cf]|3[adf]|40|7[bd])|\\{1,16}(["'/_t])|(?<!\*)\*\*(?!\*)|[“”„＂「」『』‘’：＝，；（）。、\xa0\u3000]|(?<= )[–—](?=[a-z])/gi;
const PLAIN: Record<string, string> = {
  quot: '"',
  apos: "'",
  lt: '<',
  gt: '>',
  nbsp: ' ',
  amp: '&',
  t: '\t',
  '**': '',
};
const [FANCY, SIMPLE] = ['“”„＂「」『』‘’：＝，；（）。、\xa0\u3000–—', `""""""""'':=,;()。,  --`];

function plainOf([whole, entity, number, unicode, percent, escaped]: RegExpExecArray): string {
  const code = number ? Number(`0${number}`) : Number.parseInt(unicode ?? percent ?? '', 16);
  // An encoded space or ampersand is part of a value, and must not end it.
  if (percent && /^2[06]/.test(percent)) return whole;
  if (code) return String.fromCharCode(code);
  const name = entity?.toLowerCase() ?? escaped ?? whole;
  return PLAIN[name] ?? escaped ?? (SIMPLE[FANCY.indexOf(whole)] as string);
}

/**
 * Searches a line as it was before HTML, JSON, a URL, Markdown or a Chinese keyboard changed its punctuation, and
 * gives the places in the line as it is.
 */
export function undisguised(line: string, find: (plain: string) => Span[]): Span[] {
  const disguises = MAY_BE_DISGUISED.test(line) ? [...line.matchAll(DISGUISE)] : [];
  if (!disguises.length) return find(line);
  const origins = new Int32Array(line.length + 1);
  let [plain, from] = ['', 0];
  const append = (text: string, origin: number): void => {
    for (let i = 0; i < text.length; i++) origins[plain.length + i] = origin + i;
    plain += text;
  };
  for (const match of disguises) {
    append(line.slice(from, match.index), from);
    append(plainOf(match), match.index);
    from = match.index + match[0].length;
  }
  append(line.slice(from), from);
  origins[plain.length] = line.length;
  return find(plain).map(([start, end]) => [origins[start] as number, origins[end] as number]);
}
